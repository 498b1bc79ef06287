"""The page, in a real browser."""

import re
import shutil

import pytest
from conftest import GLOSSARY, LENDER, SHORE, TOPICS, toy_sentences
from playwright.sync_api import expect, sync_playwright
from serving import serving

MARKUP = "<img src=x onerror=alert(1)>"
CHROMIUM = shutil.which("chromium")  # or else the one that `playwright install` fetched
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "<i>.txt").write_text("\n".join(toy_sentences()), encoding="utf-8")
    words = TOPICS["money"].split()
    older = (line for line in toy_sentences(300) if not any(word in line for word in words))
    (folder / "old.txt").write_text("\n".join(older), encoding="utf-8")
    more = "".join(f"{word},noun,thing {n}\n" for word in words for n in range(5))
    (folder / "d.csv").write_text(f"{GLOSSARY}{more}flute,noun,a song {MARKUP}\n")
    options = "--vectors", toy / "vectors", "--probe", toy / "vectors", "--edits", folder / "edits"
    options += "--corpus", folder / "old.txt"
    with (
        serving(
            *options, "--corpus", folder / "<i>.txt", "--dictionary", folder / "d.csv"
        ) as address,
        sync_playwright() as playwright,
    ):
        yield playwright.chromium.launch(executable_path=CHROMIUM), address


@pytest.fixture
def page(site, request):
    """A phone's by default. No script may fail, nothing may overflow or come from afar."""
    (browser, address), width = site, getattr(request, "param", 360)
    context = browser.new_context(viewport={"width": width, "height": 700}, has_touch=True)
    page, faults = context.new_page(), []
    context.on("weberror", lambda error: faults.append(error.error))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request))
    page.goto(address)
    yield page
    assert page.evaluate("() => document.documentElement.scrollWidth") <= width
    assert (faults, page.locator("img").count()) == ([], 0)
    context.close()


def view(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    return page.locator(f"[data-view={name.lower()}]")


def retype(box, text):
    """With real keys: `fill` would pass a box that cancels them."""
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)


def test_a_sentence_can_be_typed_cut_pasted_and_left_by_tab(page):
    shown = view(page, "Define")
    box = shown.get_by_role("textbox")
    retype(box, "a loann")
    for key in ("Backspace", "ControlOrMeta+a", "ControlOrMeta+x", *["ControlOrMeta+v"] * 2, "Tab"):
        page.keyboard.press(key)
    expect(box).to_have_value("a loana loan")
    expect(box).not_to_be_focused()


def test_a_word_is_defined_by_keyboard_alone(page):
    shown = view(page, "Define")
    retype(shown.get_by_role("textbox"), f"😀 debt * bank loan {MARKUP}")
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(shown.locator(".gloss").first).to_have_text(LENDER)
    expect(shown.locator(".gloss").first).to_be_in_viewport()
    expect(shown.locator("dt").first).to_be_hidden()
    shown.get_by_text("Workings").click()
    expect(shown.locator("dt")).to_contain_text(
        ["all heads", "topic", "associates", "before", "after"]
    )
    expect(shown.locator("dd b").first).to_have_text("bank")
    expect(shown.locator("dd").first).to_contain_text(MARKUP)


@pytest.mark.parametrize("page", [360, 1200], indirect=True)
def test_a_text_is_read_by_touch_and_by_tab_and_exported(page):
    shown, text = page.locator("[data-view=read]"), f"😀 ﬁsh, river mud bank {MARKUP}\ncash bank"
    retype(shown.get_by_role("textbox"), text)
    shown.get_by_role("button", name="Read").tap()
    expect(shown.locator(".text")).to_have_text(text)
    shown.get_by_role("button", name="bank").first.tap()
    expect(shown.locator(".best .gloss")).to_have_text(SHORE)
    expect(shown.locator(".best .gloss")).to_be_in_viewport()
    for _ in ("cash", "bank"):
        page.keyboard.press("Tab")
    expect(shown.locator(".best .gloss")).to_have_text(LENDER)
    with page.expect_download() as download:
        shown.get_by_role("button", name="CSV").click()
    assert SHORE in download.value.path().read_text(encoding="utf-8")


def test_a_file_is_read_or_refused(page):
    shown = page.locator("[data-view=read]")
    file = {"name": "a.txt", "mimeType": "text/plain"}
    shown.get_by_label("Open a file").set_input_files(file | {"buffer": b"A drum.\r\n" * 3})
    expect(shown.locator(".word")).to_have_text(["drum"] * 3)
    shown.get_by_label("Open a file").set_input_files(file | {"buffer": b"caf\xe9"})
    expect(shown.get_by_role("alert")).to_contain_text("not UTF-8")
    expect(shown.locator(".word")).to_have_count(0)


def test_a_phrase_is_picked_by_touch_and_its_answer_goes_with_its_sentence(page):
    shown = view(page, "Define")
    retype(shown.get_by_role("textbox"), "👩‍🍳 ﬁne ice cream")
    shown.get_by_role("button", name="ice", exact=True).tap()
    shown.get_by_role("button", name="the word after").tap()
    expect(shown.locator(".headword")).to_have_text("ice cream")
    expect(shown.locator(".best .gloss")).to_have_text("a cold sweet")
    shown.get_by_role("textbox").press("x")
    expect(shown.locator(".answer")).to_have_count(0)


def test_a_slow_reply_shows_work_and_never_replaces_a_newer_one(page):
    shown, held = view(page, "Define"), []
    page.route("**/api/define", lambda route: held.append(route), times=1)
    shown.get_by_role("button", name="river").click()
    expect(shown.locator("[aria-busy=true]")).to_be_visible()
    shown.get_by_role("button", name="bank").click()
    expect(shown.locator(".headword")).to_have_text("bank")
    with page.expect_response("**/api/define"):
        held[0].continue_()
    page.wait_for_timeout(200)
    assert shown.locator(".headword").inner_text() == "bank"


def test_one_click_compares_a_word_in_both_sentences(page):
    shown = view(page, "Compare")
    shown.get_by_role("button", name="bank").first.click()
    expect(shown).to_contain_text("Different senses")
    expect(shown.locator(".which")).to_have_text([f"First: {SHORE}", f"Second: {LENDER}"])
    expect(shown.locator(".best .gloss")).to_have_text([SHORE, LENDER])


def test_finding_a_word_and_an_error(page):
    shown = view(page, "Find")
    retype(shown.get_by_label("Description"), "qqq")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("alert")).to_contain_text("No word of the description")
    retype(shown.get_by_label("Description"), "a song")
    retype(shown.get_by_label("Starts with"), "fl")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("listitem")).to_contain_text([f"flutea song {MARKUP} · flute."])
    expect(shown.get_by_role("alert")).to_be_hidden()


def test_an_entry_is_regrouped_reworded_merged_and_exported(page):
    shown = view(page, "Entry")
    retype(shown.get_by_label("Headword"), "bank")
    page.keyboard.press("Enter")
    expect(shown.locator(".sense")).to_have_count(2)
    shown.get_by_label("Map of the uses").press("ArrowRight")
    expect(shown.locator("figcaption")).to_contain_text(re.compile("<i>.txt|old.txt"))
    retype(shown.get_by_label("Senses"), "3")
    page.keyboard.press("Enter")
    expect(shown.locator(".sense")).to_have_count(3)
    for number in (2, 3):
        shown.get_by_label(f"Merge sense {number}").check()
    # Leaving the box saves it, while the click that left it merges.
    retype(shown.get_by_label("Definition of sense 2"), MARKUP)
    shown.get_by_role("button", name="Merge ticked").click()
    expect(shown.locator(".sense")).to_have_count(2)
    page.reload()
    expect(shown.get_by_role("link", name="bank", exact=True)).to_be_visible()
    expect(
        shown.locator(".sense:has(.state:text-is('saved'))").get_by_role("textbox")
    ).to_have_value(MARKUP)
    with page.expect_download() as download:
        shown.locator(".result").get_by_role("link", name="TEI Lex-0").click()
    assert download.value.suggested_filename == "bank.xml"
    assert "<def>&lt;img src=x" in download.value.path().read_text(encoding="utf-8")


def opened(page, word):
    shown = view(page, "Entry")
    retype(shown.get_by_label("Headword"), word)
    page.keyboard.press("Enter")
    expect(shown.locator(".headword")).to_have_text(word)
    return shown, shown.get_by_label("Definition of sense 1")


def test_the_first_click_on_export_all_brings_what_was_just_typed(page):
    shown, box = opened(page, "harp")
    retype(box, "strings in a frame")
    with page.expect_download() as download:
        shown.locator(".all").get_by_role("link", name="CSV").click(delay=400)
    assert "strings in a frame" in download.value.path().read_text(encoding="utf-8")


def test_the_headword_survives_a_reload_and_back(page):
    opened(page, "tune")
    shown, _ = opened(page, "chord")
    page.reload()
    expect(shown.locator(".headword")).to_have_text("chord")
    page.go_back()
    expect(shown.locator(".headword")).to_have_text("tune")


def test_text_is_kept_while_the_server_is_down(page):
    shown, box = opened(page, "choir")
    page.route("**/api/entry/reword", lambda route: route.abort(), times=1)
    retype(box, "many singers")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("alert")).to_contain_text("does not answer")
    page.reload()
    expect(box).to_have_value("many singers")
    shown.get_by_role("button", name="Save").click()
    expect(shown.locator(".state").first).to_have_text("saved")


def test_text_is_kept_when_another_tab_saved_first(page):
    shown, box = opened(page, "melody")
    edit = {"word": "melody", "revision": 0, "sense": 1, "definition": "theirs"}
    assert page.request.post(page.url.split("#")[0] + "api/entry/reword", data=edit).ok
    retype(box, "mine")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(box).to_have_value("mine")
    expect(shown).to_contain_text("The saved wording is: theirs")
    box.press("Enter")
    expect(shown.locator(".state").first).to_have_text("saved")
    shown.get_by_role("button", name="Undo").click()
    expect(box).to_have_value("theirs")


def another_tab(page, word):
    tab = page.context.new_page()
    tab.goto(page.url.split("#")[0])
    return tab, *opened(tab, word)


def entered(box, text):
    retype(box, text)
    box.press("Enter")


def saved_wording(page, word):
    found = page.request.get(f"{page.url.split('#')[0]}api/entry?word={word}").json()
    return found["entry"]["senses"][0]["definition"]


def test_each_tab_keeps_its_own_text_through_a_reload_and_after_it_is_closed(page):
    shown, box = opened(page, "boat")
    tab, tab_shown, tab_box = another_tab(page, "boat")
    entered(box, "first")
    expect(shown.locator(".state").first).to_have_text("saved")
    entered(tab_box, "from the tab")
    expect(tab_shown.get_by_role("alert")).to_contain_text("changed elsewhere")
    entered(box, "second")
    expect(shown.locator(".state").first).to_have_text("saved")
    tab.reload()
    expect(tab_box).to_have_value("from the tab")
    expect(tab_shown).to_contain_text("The saved wording is: second")
    tab.close()
    page.reload()
    expect(box).to_have_value("second")
    expect(shown.locator(".other .gloss")).to_have_text(["from the tab"])
    with page.expect_response("**/api/entry/reword"):
        shown.get_by_role("button", name="Save this one").press("Enter")
    assert saved_wording(page, "boat") == "from the tab"
    expect(shown.locator(".other")).to_have_count(0)


def test_text_for_a_deleted_blank_sense_does_not_land_on_the_next(page):
    shown, _ = opened(page, "reed")
    count = shown.locator(".sense").count()
    box = shown.get_by_label(f"Definition of sense {count + 1}")
    shown.get_by_role("button", name="Add a sense").click()
    page.route("**/api/entry/reword", lambda route: route.abort(), times=1)
    entered(box, "astray")
    expect(shown.get_by_role("alert")).to_contain_text("does not answer")
    shown.get_by_label(f"Delete sense {count + 1}").click()
    expect(box).to_have_count(0)
    shown.get_by_role("button", name="Add a sense").click()
    expect(box).to_have_value("")
    expect(shown.locator(".stray .gloss")).to_have_text("astray")


@pytest.mark.parametrize("links", [".result", ".all"])
def test_an_export_asks_before_it_leaves_out_a_wording(page, links):
    shown, box = opened(page, "mud")
    page.route("**/api/entry/reword", lambda route: route.abort(), times=1)
    entered(box, f"wet earth{links}")
    expect(shown.get_by_role("alert")).to_contain_text("does not answer")
    downloads, link = [], shown.locator(links).get_by_role("link", name="CSV")
    page.on("download", lambda download: downloads.append(download))
    page.once("dialog", lambda dialog: dialog.dismiss())
    link.click()
    expect(shown.get_by_role("alert")).to_contain_text("not saved: mud: wet earth")
    assert downloads == []
    shown.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as download:
        link.click()
    assert f"wet earth{links}" in download.value.path().read_text(encoding="utf-8")


@pytest.mark.parametrize("before", ["another entry", "another view", "another page"])
def test_going_back_saves_the_box(page, before):
    address = page.url.split("#")[0]
    if before == "another entry":
        opened(page, "fish")
    elif before == "another page":
        page.goto(f"{address}api/status")
    page.goto(f"{address}#entry?word=stream")
    expect(page.locator("[data-view=entry] .headword")).to_have_text("stream")
    retype(page.get_by_label("Definition of sense 1"), before)
    page.go_back()
    page.goto(address)
    for _ in range(100):  # the page that sent it cannot say when it has arrived
        if saved_wording(page, "stream") == before:
            break
        page.wait_for_timeout(100)
    assert saved_wording(page, "stream") == before


def test_regrouping_says_so_when_it_keeps_a_merge(page):
    shown, _ = opened(page, "shore")
    entered(shown.get_by_label("Senses"), "2")
    expect(shown.locator(".sense")).to_have_count(2)
    expect(shown.locator("[aria-busy=true]")).to_have_count(0)
    for number in (1, 2):
        shown.get_by_label(f"Merge sense {number}").check()
    shown.get_by_role("button", name="Merge ticked").click()
    expect(shown.locator(".sense")).to_have_count(1)
    entered(shown.get_by_label("Senses"), "2")
    expect(shown).to_contain_text("You asked for 2 and got 1")


def test_use_asks_before_it_replaces_a_wording(page):
    shown, box = opened(page, "drum")
    retype(box, "my own")
    card = shown.locator(".sense").first
    card.get_by_text("Candidate glosses").click()
    page.once("dialog", lambda dialog: dialog.dismiss())
    card.get_by_role("button", name="Use").first.click()
    expect(box).to_have_value("my own")
    gloss = card.locator(".gloss").first.inner_text()
    page.once("dialog", lambda dialog: dialog.accept())
    card.get_by_role("button", name="Use").first.click()
    expect(box).to_have_value(gloss)


def test_senses_are_added_filled_split_and_deleted_and_a_double_click_is_one(page):
    shown, _ = opened(page, "ferry")
    senses, count = shown.locator(".sense"), shown.locator(".sense").count()
    shown.get_by_role("button", name="Add a sense").dblclick()
    expect(senses).to_have_count(count + 1)
    senses.first.get_by_text("Uses (").click()
    for at in range(2):
        senses.first.locator(".uses input").nth(at).check()
    senses.first.get_by_label("Sense to move them to").select_option(index=count - 1)
    shown.get_by_role("button", name="Move ticked to").click()
    expect(senses.last).to_contain_text("Uses (2)")
    shown.get_by_label(f"Split sense {count + 1}").dblclick()
    expect(senses).to_have_count(count + 2)
    shown.get_by_label(f"Delete sense {count + 2}").click()
    expect(shown).to_contain_text("Uses of deleted senses (1)")
    shown.get_by_role("button", name="Undo").click()
    expect(senses).to_have_count(count + 2)
    shown.get_by_role("button", name="Redo").click()
    expect(senses).to_have_count(count + 1)
    expect(shown.get_by_role("alert")).to_be_hidden()


def test_gaps_and_change_lead_into_an_entry(page):
    shown = view(page, "Gaps")
    shown.get_by_role("button", name="Search").click()
    shown.get_by_role("link", name="river", exact=True).click()
    expect(page.locator("[data-view=entry] .headword")).to_have_text("river")
    shown = view(page, "Change")
    retype(shown.get_by_role("textbox"), "song, bank")
    page.keyboard.press("Enter")
    expect(shown.locator(".headword")).to_have_text(["bank", "song"])
    expect(shown.locator(".shift").first).to_contain_text("→")
    shown.get_by_role("link", name="bank").click()
    expect(page.locator("[data-view=entry] .headword")).to_have_text("bank")


def test_a_probe_runs_and_shows_its_report(page):
    shown = view(page, "Probe")
    retype(shown.get_by_label("Steps"), "3")
    page.keyboard.press("Enter")
    expect(shown.frame_locator("iframe").locator("table").first).to_contain_text("spelling only")
