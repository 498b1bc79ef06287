"""The view Entry, in a real browser."""

import re

import browsing
import pytest
from browsing import MARKUP, address_of, entered, retype, view
from playwright.sync_api import expect

site, page = browsing.site, browsing.page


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
    assert page.request.post(address_of(page) + "api/entry/reword", data=edit).ok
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
    tab.goto(address_of(page))
    return tab, *opened(tab, word)


def saved_wording(page, word):
    found = page.request.get(f"{address_of(page)}api/entry?word={word}").json()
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
    address = address_of(page)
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


def test_drafting_is_said_at_once_and_the_entry_opens_at_its_headword(page):
    shown, _ = opened(page, "song")
    page.keyboard.press("End")
    shown.locator(".sense").last.get_by_text("Uses (").click()
    held = []
    page.route("**/api/entry?word=cash", lambda route: held.append(route), times=1)
    page.goto(f"{address_of(page)}#entry?word=cash")
    expect(shown.get_by_text("Drafting “cash”…")).to_be_in_viewport()
    expect(shown.locator(".sense")).to_have_count(0)
    held[0].continue_()
    expect(shown.locator(".headword")).to_have_text("cash")
    expect(shown.locator(".headword")).to_be_in_viewport()
    entered(shown.get_by_label("Headword"), "zebra")
    expect(shown.get_by_role("alert")).to_have_text("The corpus has no use of 'zebra'.")
    expect(shown.locator(".sense")).to_have_count(0)


@pytest.mark.parametrize("page", [360, 1200], indirect=True)
def test_an_error_is_beside_its_box_and_moves_nothing(page):
    shown, box = opened(page, "debt")
    page.route("**/api/entry/reword", lambda route: route.abort(), times=1)
    box.evaluate("box => box.scrollIntoView({ block: 'center' })")
    retype(box, "what is owed")
    below = shown.locator(".sense blockquote").first
    before = box.bounding_box(), below.bounding_box()
    page.keyboard.press("Enter")
    expect(shown.locator(".sense").first.get_by_role("alert")).to_be_in_viewport()
    assert (box.bounding_box(), below.bounding_box()) == before
    expect(box).to_be_focused()
    page.keyboard.press("Escape")
    expect(shown.get_by_role("alert")).to_have_count(0)
    entered(shown.get_by_label("Senses"), "99")
    expect(shown.get_by_role("alert")).to_have_text("Give a whole number from 1 to 20.")


def test_two_tabs_edit_two_senses_and_each_then_sees_both(page):
    shown, box = opened(page, "loan")
    shown.get_by_role("button", name="Add a sense").click()
    added = shown.get_by_placeholder("Write a definition").last
    expect(added).to_be_focused()
    _, tab_shown, tab_box = another_tab(page, "loan")
    entered(box, "money lent")
    expect(shown.locator(".state").first).to_have_text("saved")
    entered(tab_shown.get_by_placeholder("Write a definition").last, "a borrowed word")
    expect(tab_box).to_have_value("money lent")
    entered(box, "a sum that is lent")
    expect(added).to_have_value("a borrowed word")
    assert saved_wording(page, "loan") == "a sum that is lent"
    assert shown.get_by_role("alert").count() == tab_shown.get_by_role("alert").count() == 0


def test_a_part_of_speech_is_set_by_keys_and_history_tells_its_rows_apart(page):
    shown, _ = opened(page, "coin")
    pos = shown.get_by_label("Part of speech of sense 1")
    for _ in ("verb", "adjective"):
        with page.expect_response("**/api/entry/pos"):
            pos.press("ArrowDown")
        expect(shown.locator("[aria-busy=true]")).to_have_count(0)
    expect(pos).to_be_focused()
    page.reload()
    expect(pos).to_have_value("adjective")
    shown.get_by_text("History").click()
    expect(shown.locator("li:has-text('Revision')")).to_have_text(
        [re.compile(row) for row in ("n 2 .* to adjective", "n 1 .* to verb", "n 0 .* drafted")]
    )
    shown.get_by_label("Restore revision 1").press("Enter")
    expect(pos).to_have_value("verb")


def test_a_merge_from_a_stale_tab_is_refused_and_not_made_of_other_senses(page):
    shown, box = opened(page, "wage")
    entered(shown.get_by_label("Senses"), "4")
    expect(shown.locator(".sense")).to_have_count(4)
    api, held = f"{address_of(page)}api/entry", []
    assert page.request.post(f"{api}/delete", data={"word": "wage", "revision": 1, "sense": 2}).ok
    for number in (2, 3):
        shown.get_by_label(f"Merge sense {number}").press("Space")
    # The wording's answer brings the other tab's edit, after the merge was asked for.
    page.route("**/api/entry/reword", lambda route: held.append(route), times=1)
    entered(box, "pay")
    shown.get_by_role("button", name="Merge ticked").press("Enter")
    held[0].continue_()
    expect(shown.get_by_role("alert")).to_contain_text("changed elsewhere")
    senses = page.request.get(f"{api}?word=wage").json()["entry"]["senses"]
    assert (len(senses), senses[0]["definition"]) == (3, "pay")


def test_a_part_of_speech_that_was_not_saved_is_not_shown(page):
    shown, _ = opened(page, "price")
    pos = shown.get_by_label("Part of speech of sense 1")
    before = pos.input_value()
    page.route("**/api/entry/pos", lambda route: route.abort(), times=1)
    pos.press("ArrowDown")
    expect(shown.get_by_role("alert")).to_contain_text("does not answer")
    expect(pos).to_have_value(before)
