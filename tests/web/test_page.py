"""The views for words and for searches, in a real browser."""

import re

import browsing
from browsing import MARKUP, entered, retype, view
from conftest import LENDER, SHORE
from playwright.sync_api import expect

site, page = browsing.site, browsing.page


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


def marked(shown):
    return [
        " ".join(picker.locator("[aria-pressed=true]").all_inner_texts())
        for picker in shown.locator(".picker").all()
    ]


def test_a_phrase_is_marked_whole_in_both_sentences_and_no_mark_goes_stale(page):
    shown = view(page, "Compare")
    retype(shown.get_by_role("textbox", name="First sentence"), "a drum and an ice cream")
    retype(shown.get_by_role("textbox", name="Second sentence"), "cream, a song and two ice creams")
    first, second = shown.locator(".picker").all()
    first.get_by_role("button", name="cream", exact=True).press("Enter")
    expect(shown.locator(".verdict")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Shift+Enter")
    expect(shown.locator(".answer .headword")).to_have_text(["ice cream", "ice creams"])
    assert marked(shown) == ["ice cream", "ice creams"]
    first.get_by_role("button", name="drum").tap()
    expect(shown).to_contain_text("The other sentence has no “drum”")
    assert marked(shown) == ["drum", ""]
    second.get_by_role("button", name="song").tap()
    expect(shown.locator(".verdict")).to_contain_text("two different words: “drum” and “song”")


def test_a_name_a_written_gloss_and_a_wider_unit_are_said_to_be_so(page):
    def answer(route):
        found = route.fetch().json()
        written = found["glosses"][0] | {"origin": "generated", "id": None, "source": None}
        route.fulfill(json=found | {"kind": "name", "unit": [17, 25], "glosses": [written]})

    shown = view(page, "Define")
    page.route("**/api/define", answer)
    shown.get_by_role("button", name="bank").click()
    expect(shown.locator(".answer")).to_contain_text("This is a name")
    expect(shown.locator(".best .badge")).to_have_text("machine-written")
    assert marked(shown) == ["the bank"]


def test_finding_a_word_and_an_error(page):
    shown = view(page, "Find")
    shown.get_by_label("Description").press("Enter")
    expect(shown.get_by_role("alert")).to_have_text("Describe the word that you are looking for.")
    retype(shown.get_by_label("Description"), "qqq")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("alert")).to_contain_text("No word of the description")
    retype(shown.get_by_label("Description"), "a song")
    retype(shown.get_by_label("Starts with"), "fl")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("listitem")).to_have_text(
        [re.compile(rf"flutea song {re.escape(MARKUP)}$")]
    )
    expect(shown.get_by_role("alert")).to_be_hidden()


def test_a_texts_own_definition_is_marked_as_quoted(page):
    shown = view(page, "Define")
    retype(
        shown.get_by_role("textbox").first,
        "A florbix is a small boat of reed. We rowed the florbix.",
    )
    shown.get_by_role("button", name="florbix").last.click()
    expect(shown.locator(".best")).to_contain_text("a small boat of reed")
    expect(shown.locator(".best .badge")).to_contain_text("quoted from")
    expect(shown.locator(".best .score")).to_be_empty()


def test_gaps_and_change_lead_into_an_entry(page):
    shown = view(page, "Gaps")
    shown.get_by_role("button", name="Search").click()
    shown.get_by_role("link", name="river", exact=True).click()
    expect(page.locator("[data-view=entry] .headword")).to_have_text("river")
    shown = view(page, "Change")
    retype(shown.get_by_role("textbox"), "song, zebra, bank")
    page.keyboard.press("Enter")
    expect(shown.locator(".headword")).to_have_text(["bank", "song"])
    expect(shown.locator(".notice")).to_contain_text("no use of them: zebra.")
    expect(shown.locator(".shift").first).to_contain_text("→")
    shown.get_by_role("link", name="bank").click()
    expect(page.locator("[data-view=entry] .headword")).to_have_text("bank")


def test_a_search_has_an_address_goes_past_its_first_words_and_is_exported(page):
    shown = view(page, "Gaps")
    entered(shown.get_by_label("How many"), "2")
    expect(shown.locator(".headword")).to_have_count(2)
    first = page.url
    shown.get_by_role("button", name="Look for the first 50").press("Enter")
    expect(shown.locator(".headword").nth(2)).to_be_visible()
    page.goto(first)
    page.reload()
    expect(shown.locator(".headword")).to_have_count(2)
    expect(shown.get_by_label("How many")).to_have_value("2")
    with page.expect_download() as download:
        shown.get_by_role("button", name="CSV").click()
    rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert [row.split('"')[1] for row in rows[1:]] == shown.locator(".headword").all_inner_texts()


def test_a_search_shows_that_it_waits_and_how_far_it_is_through_a_reload_until_cancelled(page):
    """A toy search is over at once, so the server's side of this is in test_searches.py."""
    search = {"id": "a" * 12, "kind": "gaps", "asked": {"kind": "missing", "top": 20}}
    search |= {"time": "2020-01-01T00:00:00Z", "state": "waiting"}

    def answer(route):
        if route.request.url.endswith("/cancel"):
            search["state"] = "cancelled"
        route.fulfill(json=search)

    page.route(re.compile("/api/searches/"), answer)
    shown = view(page, "Gaps")
    shown.get_by_role("button", name="Search").press("Enter")
    expect(shown.get_by_role("status")).to_contain_text("Waiting")
    search |= {"state": "running", "stage": "Looking closer", "fraction": 0.25}
    page.reload()
    expect(shown.get_by_role("status")).to_have_text("Looking closer: 25%")
    shown.get_by_role("button", name="Cancel").press("Enter")
    expect(shown).to_contain_text("This search was cancelled.")


def test_a_probe_runs_and_shows_its_report(page):
    shown = view(page, "Probe")
    retype(shown.get_by_label("Steps"), "3")
    page.keyboard.press("Enter")
    expect(shown.frame_locator("iframe").locator("table").first).to_contain_text("spelling only")
