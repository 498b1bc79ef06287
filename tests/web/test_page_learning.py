"""Hints, translations, corrections and speech in a real browser, with the plain dictionary."""

import browsing
import pytest
from browsing import CHROMIUM, MARKUP, entered, opened, saved, view
from playwright.sync_api import expect, sync_playwright
from serving import serving

page = browsing.page
both_widths = pytest.mark.parametrize("page", [360, 1100], indirect=True)
BANK = "a business that keeps and lends money"
VOICES = """window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => window.voices;
speechSynthesis.speak = ({ text, voice }) => said.push([text, voice.name]);
window.voices = [{ name: "far", lang: "en-US" },
  { name: "other", lang: "es-ES", localService: true },
  { name: "near", lang: "en-GB", localService: true }];"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    lines = (f"The bank lent her {n} dollars in cash.\n" for n in range(2, 14))
    for name in ("old.txt", "new.txt"):
        (folder / name).write_text("".join(next(lines) for _ in range(6)))
    corpora = "--corpus", folder / "old.txt", "--corpus", folder / "new.txt"
    with (
        serving("--dictionary", "plain", "--edits", folder / "edits", *corpora) as address,
        sync_playwright() as playwright,
    ):
        yield playwright.chromium.launch(executable_path=CHROMIUM), address


def word(shown, text):
    return shown.locator(".text").get_by_role("button", name=text, exact=True)


def tab_to(page, control):
    """With real keys, and never by way of anything that is off the screen."""
    expect(control).to_be_visible()
    for _ in range(30):
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_be_in_viewport()
        if control.evaluate("node => node === document.activeElement"):
            return
    pytest.fail("Tab does not reach it.")


def press(page, shown, name):
    tab_to(page, shown.get_by_role("button", name=name).first)
    page.keyboard.press("Enter")


@both_widths
def test_an_unlisted_word_is_named_by_the_export_until_it_has_a_hint(page):
    shown = opened(page, f"The {page.viewport_size['width']} pies were very glorpy.")
    word(shown, "glorpy").press("Enter")
    expect(shown.locator(".answer")).to_contain_text("No dictionary here has this word.")
    assert "glorpy" not in saved(page, shown, "vocabulary", "CSV")
    expect(shown.locator(".left-out")).to_contain_text("fits them: glorpy.")
    word(shown, "glorpy").press("Enter")
    expect(shown.locator(".answer")).to_be_visible()
    tab_to(page, shown.get_by_label("A hint of your own"))
    page.keyboard.type(MARKUP)
    page.keyboard.press("Enter")
    expect(shown.locator(".best .gloss")).to_have_text(MARKUP)
    expect(word(shown, "glorpy")).to_be_focused()
    page.reload()
    expect(shown.locator(".hinted", has_text="glorpy")).to_have_attribute("data-hint", MARKUP)
    assert MARKUP in saved(page, shown, "vocabulary", "CSV")
    expect(shown.locator(".left-out")).to_be_hidden()
    assert "&lt;img" in saved(page, shown, "tags", "Glossed book")


def test_a_written_gloss_and_a_sense_that_does_not_fit_can_be_confirmed(page):
    def doubted(route):
        found = route.fetch().json()
        for own in found[0]:
            own["word"]["unfit"] = own["word"]["text"] == "bank"
        route.fulfill(json=found)

    def with_a_writer(route):
        found = route.fetch().json()
        gloss = {"text": "a borrower", "origin": "generated", "score": 0.5, "fields": {}}
        route.fulfill(json=found | {"glosses": found["glosses"] or [gloss]})

    page.route("**/define", with_a_writer)
    page.route("**/words?*", doubted, times=1)
    shown = opened(page, "The bank lent money to a zibbler.")
    for text, name in ("bank", f"Choose “{BANK}”"), ("zibbler", "Keep this gloss"):
        word(shown, text).press("Enter")
        press(page, shown, name)
        expect(shown.locator(".answer")).to_contain_text("You chose")
    expect(shown.locator(".best .badge")).to_have_text("machine-written")
    assert "a borrower" in saved(page, shown, "vocabulary", "CSV")


@both_widths
def test_a_phrase_is_taken_apart_corrected_and_joined_again(page):
    shown = opened(page, f"She was over the moon about the {page.viewport_size['width']} gifts.")
    word(shown, "over the moon").press("Enter")
    press(page, shown, "Take apart")
    word(shown, "moon").press("Enter")
    expect(shown.locator(".headword")).to_have_text("moon")
    press(page, shown, "All senses")
    other = shown.locator(".meanings li", has_not_text="the likeliest").first
    hint = other.locator(".gloss").inner_text()
    press(page, other, "Choose")
    expect(shown.locator(".best .gloss")).to_have_text(hint)
    page.reload()
    expect(word(shown, "moon")).to_have_attribute("title", hint)
    word(shown, "moon").press("Enter")
    press(page, shown, "Join again")
    expect(word(shown, "over the moon")).to_be_focused()


@both_widths
def test_the_text_comes_into_sight_and_a_reload_and_tab_keep_to_its_line(page):
    lines = "".join(f"Line {n} was over the moon about a drum.\n\n" for n in range(60))
    shown = page.locator("[data-view=read]")
    shown.get_by_role("textbox").fill(f"Chapter 1\n\n{lines}Chapter 2\n\nRain fell.")
    shown.get_by_role("button", name="Read").press("Enter")
    expect(shown.get_by_role("heading", name="Chapter 1")).to_be_in_viewport()
    expect(word(shown, "drum")).to_have_count(60)
    line = shown.locator(".text p").nth(30)
    page.keyboard.press("ArrowDown")
    page.wait_for_timeout(400)
    line.evaluate("node => node.scrollIntoView()")
    page.wait_for_timeout(400)
    page.reload()
    expect(word(shown, "drum")).to_have_count(60)
    assert abs(line.bounding_box()["y"]) < 40
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
        expect(page.locator(".word:focus")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(shown.get_by_role("button", name="I know this word")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".word:focus")).to_be_in_viewport()
    expect(shown.locator(".text p").nth(32)).to_be_in_viewport()


def test_hints_stand_over_hard_words_and_follow_the_readers_language(page):
    shown = opened(page, "The bank gave him a loan.")
    expect(word(shown, "loan")).to_be_visible()
    shown.get_by_label("Gloss").select_option("A1")
    page.get_by_label("Your language").press("e")
    page.reload()
    expect(shown.locator(".hinted", has_text="loan")).to_have_attribute("data-hint", "préstamo")
    expect(shown.locator(".text")).to_have_text("The bank gave him a loan.")
    shown.get_by_label("Hints over hard words").press("Space")
    expect(shown.locator(".hinted")).to_have_count(0)


def test_every_view_gives_the_hint_and_then_the_translation(page):
    def says(lines):
        expect(lines.locator(".gloss, .translation")).to_have_text([BANK, "banco"])

    page.get_by_label("Your language").select_option("fr")
    shown = view(page, "Define")
    entered(shown.get_by_role("textbox"), "The bank was short on cash")
    shown.get_by_role("button", name="bank").press("Enter")
    expect(shown.locator(".best .translation")).to_have_text("banque")
    page.get_by_label("Your language").select_option("es")
    says(shown.locator(".best"))
    shown = view(page, "Compare")
    shown.get_by_role("button", name="bank").last.press("Enter")
    expect(shown.locator(".which").last).to_have_text(f"Second: {BANK} · banco")
    shown = view(page, "Find")
    shown.get_by_label("Starts with").fill("bank")
    entered(shown.get_by_label("Description"), BANK)
    says(shown.get_by_role("listitem").first)
    shown = view(page, "Change")
    entered(shown.get_by_role("textbox"), "bank")
    says(shown.locator(".shift").first)
    shown.get_by_role("link", name="bank", exact=True).press("Enter")
    says(page.locator(".sense > .stored").first)


def test_a_word_and_its_sentence_are_spoken_by_a_local_voice_of_the_texts_language(page):
    page.add_init_script(VOICES)
    page.reload()
    shown = opened(page, "It rained. The bank was shut.")
    word(shown, "bank").press("Enter")
    press(page, shown, "Say it")
    press(page, shown, "Say the sentence")
    assert page.evaluate("said") == [["bank", "near"], ["The bank was shut.", "near"]]
    page.evaluate("() => (window.voices = [{ lang: 'es-ES' }])")
    page.keyboard.press("Enter")
    expect(shown.get_by_role("alert")).to_contain_text("no voice")


def test_a_text_in_a_language_that_is_not_downloaded_is_shown_and_can_be_given_another(page):
    shown = opened(page, "La niña lloraba porque no tenía dinero para comprar pan en la tienda.")
    expect(shown.get_by_role("alert")).to_contain_text("glossator download es")
    expect(shown.get_by_role("alert")).to_be_in_viewport()
    expect(shown.locator(".text")).to_have_attribute("lang", "es")
    shown.get_by_label("Language").press("ArrowUp")
    expect(word(shown, "pan")).to_be_visible()
    page.reload()
    expect(shown.get_by_label("Language")).to_have_value("en")


@pytest.mark.parametrize("lacks", [True, False])
def test_the_writer_is_offered_only_if_it_is_lacking(page, lacks):
    def status(route):
        found = route.fetch().json()
        assert found["lacks_writer"]
        route.fulfill(json=found | {"lacks_writer": lacks})

    page.route("**/api/status", status)
    page.reload()
    shown = opened(page, "The bank gave a loan to a zibbler.")
    word(shown, "zibbler").press("Enter")
    expect(shown.locator(".answer")).to_contain_text("No dictionary here has this word")
    expect(shown.get_by_text("glossator download writer")).to_be_visible(visible=lacks)
