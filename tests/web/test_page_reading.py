"""The Read view, in a real browser."""

import browsing
import pytest
from browsing import MARKUP, entered, opened, retype, saved
from conftest import LENDER, SHORE
from playwright.sync_api import expect

site, page = browsing.site, browsing.page


def test_a_typed_text_is_one_tab_stop_with_arrows_and_escape(page):
    shown, text = page.locator("[data-view=read]"), f"😀 ﬁsh, river mud bank {MARKUP}. Cash bank."
    retype(shown.get_by_role("textbox"), text)
    shown.get_by_role("button", name="Read").tap()
    expect(shown.locator(".text")).to_have_text(text)
    shown.get_by_role("button", name="bank").first.tap()
    expect(shown.locator(".best .gloss")).to_have_text(SHORE)
    expect(shown.locator(".best .gloss")).to_be_in_viewport()
    expect(shown.locator(".text [tabindex='0']")).to_have_count(1)
    page.keyboard.press("End")
    expect(shown.locator(".best .gloss")).to_have_text(LENDER)
    page.keyboard.press("ArrowLeft")
    expect(shown.locator(".headword")).to_have_text("Cash")
    page.keyboard.press("Escape")
    expect(shown.locator(".answer")).to_have_count(0)
    page.keyboard.press("Enter")
    shown.get_by_role("button", name="Close").tap()
    expect(shown.locator(".answer")).to_have_count(0)
    assert SHORE in saved(page, shown, "tags", "CSV")


@pytest.mark.parametrize("page", [360, 1100], indirect=True)
def test_choices_and_known_words_outlast_a_reload_and_reach_the_vocabulary(page):
    width = page.viewport_size["width"]
    shown = opened(page, f"The river mud bank had {width} fish. A drum.")
    shown.get_by_role("button", name="bank").click()
    shown.get_by_role("button", name="All senses").click()
    shown.get_by_role("button", name=f"Choose “{LENDER}”").click()
    expect(shown).to_contain_text(f"You chose: {LENDER}")
    page.keyboard.press("End")
    expect(shown.locator(".headword")).to_have_text("drum")
    shown.get_by_role("button", name="I know this word").click()
    expect(shown.get_by_role("button", name="after all")).to_be_visible()
    page.goto(page.url.split("#")[0])
    expect(shown.get_by_role("button", name="bank")).to_have_attribute("title", LENDER)
    expect(shown.get_by_role("button", name="drum", exact=True)).to_have_count(0)
    used = [row for row in saved(page, shown, "vocabulary", "CSV").split("\n") if "a.txt" in row]
    assert LENDER in "".join(used) and SHORE not in "".join(used) and "*drum*" not in "".join(used)
    page.request.post(page.url.split("#")[0] + "api/known", data={"lemma": "drum", "known": False})


def test_a_level_hides_easy_words(page):
    shown = opened(page, "The price of a flute.")
    expect(shown.locator(".word")).to_have_text(["price", "flute"])
    shown.get_by_label("Gloss").select_option("A2")
    expect(shown.locator(".word")).to_have_text(["flute"])
    page.reload()
    expect(shown.locator(".word")).to_have_text(["flute"])


def test_a_long_book_comes_in_parts_and_keeps_what_is_shown_when_one_fails(page):
    chapter = "The drum was by the river.\n\n" * 100
    book = "".join(f"# Chapter {n}\n\n{chapter}" for n in range(1, 61))
    page.route("**/words?first=4&*", lambda route: route.abort(), times=1)
    shown = opened(page, book, "book.md")
    expect(shown.get_by_role("alert")).to_contain_text("does not answer")
    expect(shown.get_by_role("button", name="drum")).to_have_count(3)
    shown.get_by_role("button", name="Try again").click()
    expect(shown.get_by_role("button", name="drum")).to_have_count(100)
    shown.get_by_role("button", name="Next part").click()
    expect(shown.locator(".text h3")).to_have_text("Chapter 2")
    page.reload()
    expect(shown.locator(".text h3")).to_have_text("Chapter 2")


def test_a_file_is_refused_by_its_own_name_and_a_text_can_be_removed(page):
    shown = opened(page, "A drum.", "mine.txt")
    expect(shown.locator(".word")).to_have_text(["drum"])
    opened(page, b"caf\xe9")
    expect(shown.get_by_role("alert")).to_contain_text("a.txt is not UTF-8")
    opened(page, b"%PDF-1.4 cut", "paper.pdf")
    expect(shown.get_by_role("alert")).to_contain_text("paper.pdf is damaged")
    expect(shown.locator(".word")).to_have_text(["drum"])
    page.on("dialog", lambda dialog: dialog.accept())
    shown.get_by_text("All texts").click()
    shown.get_by_role("button", name="Remove mine.txt").click()
    expect(shown.locator(".text")).to_have_count(0)


def test_known_words_are_listed_added_and_taken_back(page):
    shown = opened(page, "A coracle and a flute.")
    shown.get_by_role("button", name="coracle").press("Enter")
    shown.get_by_role("button", name="I know this word").press("Enter")
    expect(shown.get_by_role("button", name="after all")).to_be_visible()
    page.keyboard.press("Escape")
    expect(shown.locator(".word")).to_have_text(["flute"])
    shown.get_by_text("Known words (en): 1").press("Enter")
    entered(shown.get_by_label("A word that you know"), "flute ")
    expect(shown.locator(".word")).to_have_count(0)
    for word in ("coracle", "flute"):
        shown.get_by_role("button", name=f"Remove {word} from").press("Enter")
        expect(shown.get_by_role("button", name=word, exact=True)).to_be_visible()


def test_a_text_that_cannot_be_read_is_shown_when_its_file_is_opened_again(page):
    shown = opened(page, "A drum, a drum.")
    expect(shown.locator(".word")).to_have_count(2)
    damaged = {"status": 400, "json": {"error": "It is damaged."}}
    page.route("**/sentences?*", lambda route: route.fulfill(**damaged), times=1)
    page.reload()
    expect(shown.get_by_role("alert")).to_contain_text("damaged")
    expect(shown.get_by_text("All texts")).to_be_visible()
    opened(page, "A drum, a drum.")
    expect(shown.locator(".word")).to_have_count(2)
