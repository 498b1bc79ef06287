"""Questions and searches keep their place through a reload and Back, in a real browser."""

import re

import browsing
from browsing import address_of, entered, retype, view
from conftest import LENDER, SHORE
from playwright.sync_api import expect

site, page = browsing.site, browsing.page


def test_a_sentence_has_an_address_that_no_request_carries(page):
    shown, sent, sentence = view(page, "Define"), [], "secret? cash & loan #1 bank"
    page.on("request", lambda own: sent.append(own.url.split("#")[0] + str(own.headers)))
    box, word = shown.get_by_role("textbox"), shown.locator(".headword")
    retype(box, sentence)
    page.reload()
    expect(box).to_have_value(sentence)
    for name in ("bank", "cash"):
        shown.get_by_role("button", name=name).press("Enter")
        expect(word).to_have_text(name)
    page.go_back()
    page.reload()
    expect(shown.locator(".best .gloss")).to_have_text(LENDER)
    view(page, "Find")
    view(page, "Define")
    page.reload()
    expect(word).to_have_text("bank")
    for _ in range(3):
        page.go_back()
    expect(box).to_have_value("They fished from the bank of the river")
    expect(word).to_have_count(0)
    assert sent and "secret" not in "".join(sent)


def test_a_comparison_has_an_address(page):
    shown = view(page, "Compare")
    retype(shown.get_by_role("textbox", name="Second sentence"), "a loan from a bank")
    shown.get_by_role("button", name="bank").first.press("Enter")
    expect(shown.locator(".best .gloss")).to_have_text([SHORE, LENDER])
    shown.get_by_role("button", name="river").press("Enter")
    expect(shown).to_contain_text("The other sentence has no “river”")
    page.reload()
    expect(shown).to_contain_text("The other sentence has no “river”")
    page.go_back()
    expect(shown.locator(".best .gloss")).to_have_text([SHORE, LENDER])
    expect(shown.get_by_role("textbox").last).to_have_value("a loan from a bank")


def test_a_description_has_an_address_and_a_space_after_its_prefix_is_no_part_of_it(page):
    shown = view(page, "Find")
    first = shown.locator(".name b").first
    retype(shown.get_by_label("Description"), "a song")
    for prefix, word in {"fl ": "flute", "dr": "drum"}.items():
        entered(shown.get_by_label("Starts with"), prefix)
        expect(first).to_have_text(word)
    page.reload()
    expect(first).to_have_text("drum")
    page.go_back()
    expect(first).to_have_text("flute")
    page.go_back()
    expect(shown.get_by_label("Description")).to_have_value("")


def test_a_running_search_is_seen_from_every_view_and_find_says_that_it_waits(page):
    search = {"id": "a" * 12, "kind": "gaps", "asked": {"kind": "missing", "top": 20}, "corpus": []}
    search |= {"time": "2020-01-01T00:00:00Z", "state": "running", "stage": "Reading"}
    search |= {"fraction": 0.25}
    page.route("**/api/searches", lambda route: route.fulfill(json=[search]))
    page.route("**/api/working", lambda route: route.fulfill(json=search))
    page.route("**/api/find", lambda route: None)
    shown, running = view(page, "Find"), page.get_by_role("link", name="Search: Reading: 25%")
    expect(running).to_be_in_viewport()
    expect(running).to_have_attribute("href", f"#gaps?search={search['id']}")
    entered(shown.get_by_label("Description"), "a song")
    expect(shown.get_by_role("status")).to_contain_text("A search of the corpus is running")
    search["state"] = "done"
    expect(running).to_be_hidden()


def test_a_word_that_one_corpus_lacks_is_no_failure(page):
    shown = view(page, "Change")
    entered(shown.get_by_role("textbox"), "cash")
    expect(shown.locator(".notice")).to_contain_text("no use of them: cash.")
    expect(shown.get_by_role("alert")).to_be_hidden()
    expect(shown).not_to_contain_text("failed")


def test_a_dead_bookmark_is_left_by_the_views_link_and_a_search_names_its_corpus(page):
    shown = view(page, "Gaps")
    entered(shown.get_by_label("How many"), "1")
    expect(shown.locator(".result")).to_contain_text("From old.txt and <i>.txt")
    page.goto(f"{address_of(page)}#gaps?search={'0' * 12}")
    expect(shown.get_by_role("alert")).to_contain_text("no such search")
    view(page, "Gaps")
    expect(shown.locator(".headword")).to_have_count(1)
    expect(shown.get_by_role("alert")).to_be_hidden()

    def of_another(route):
        route.fulfill(json=route.fetch().json() | {"corpus": ["law.txt"], "corpus_id": "1"})

    page.route(re.compile("/api/searches/"), of_another)
    page.reload()
    expect(shown.locator(".notice")).to_contain_text("from law.txt. This server has another")
