"""A stored text's parts, corrections, language and exports, with the plain dictionary."""

import io
import json
import shutil
from pathlib import Path

import pytest
from books import parts_of, write_book
from fastapi.testclient import TestClient

from glossator.dictionary.formats import plain
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import ReadOptions
from glossator.tag import tagger
from glossator.web.server import application
from glossator.web.workbench import Workbench

SPANISH = "El banco estaba cerrado y la niña lloraba porque no tenía dinero para comprar pan."


def client(folder, *dictionaries):
    bench = Workbench(corpus=[], dictionary=["plain", *map(str, dictionaries)], edits=folder)
    return TestClient(application(bench), "http://localhost/api")


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    return client(tmp_path_factory.mktemp("edits"))


def added(api, data, name="a.txt"):
    return "texts/" + api.post("texts", params={"name": name}, content=data).json()["id"]


def words(api, text, number=0):
    (found,) = api.get(f"{text}/words?first={number}&end={number + 1}").json()
    return {own["word"]["text"]: own for own in found}


def at(own, sentence=0):
    return {"sentence": sentence, "start": own["word"]["start"]}


def cards(api, text):
    return {own["lemma"]: own for own in api.get(f"{text}/vocabulary?format=json").json()["words"]}


def outline(api, text):
    sentences = api.get(f"{text}/sentences?first=0&end=99").json()
    parts = [part["place"] for part in api.get(text).json()["parts"]]
    return parts, [own["text"] for own in sentences if own["is_heading"]]


def test_every_chapter_begins_a_part_however_short_and_whatever_its_name(api):
    names = ["One: The Sea", "Two", "Three: 10:30"]
    book = "".join(f"# {name}\n\nIt rained.\n\n" for name in names)
    assert outline(api, added(api, book, "a.md")) == (names, names)


def test_a_plain_texts_chapters_are_headings_and_its_table_of_contents_is_not(api):
    book = "Chapter 1\n\nChapter 2\n\nChapter 3\n\nChapter 1\n\nRain.\n\nChapter 2\n\nSnow.\n"
    assert outline(api, added(api, book)) == (
        ["", "Chapter 1", "Chapter 2"],
        ["Chapter 1", "Chapter 2"],
    )


def test_a_books_heading_need_not_be_its_name_in_the_contents(api, tmp_path):
    text = added(api, write_book(tmp_path / "a.epub").read_bytes(), "a.epub")
    assert outline(api, text) == (["Morning", "Evening"], ["A dismal morning", "Evening"])


def test_the_start_of_a_book_is_read_without_the_rest(api, monkeypatch):
    text, seen = added(api, "The bank was shut.\n\n" * 2000), []
    monkeypatch.setattr(tagger.EarlierNames, "in_next", lambda _, own: seen.append(own) or ())
    assert "bank" in words(api, text)
    assert len(seen) == 1


def test_the_glossed_book_has_own_hints_and_spares_known_words(api, tmp_path):
    book = write_book(tmp_path / "marsh.epub")
    text = added(api, book.read_bytes(), "marsh.epub")
    heron = words(api, text, 1)["heron"]
    api.post(f"{text}/choose", json=at(heron, 1) | {"hint": "<b>my\x01bird"})
    api.post("known", json={"lemma": "taciturn", "known": True})
    assert added(api, book.read_bytes(), "marsh.epub") == text
    answer = api.get(f"{text}/book?native=es")
    glossed = parts_of(io.BytesIO(answer.content))
    assert list(glossed) == list(parts_of(book))
    page = glossed["one.xhtml"].decode()
    assert "<rt>&lt;b&gt;my bird</rt>" in page and "A taciturn man" in page
    assert answer.headers["content-disposition"].endswith("marsh%20glossed.epub")


def test_any_other_text_becomes_a_page_without_known_words_or_ids(api):
    text = added(api, "He was glorpy and zibbly.")
    api.post("known", json={"lemma": "zibbly", "known": True})
    page = api.get(f"{text}/book").text
    assert ">glorpy</span>" in page and " and zibbly." in page and "<main class=dense>" not in page


def test_an_unlisted_word_and_an_easy_one_become_cards_by_the_readers_words(api):
    text = added(api, "The water was glorpy.")
    found = words(api, text)
    assert found["glorpy"]["word"]["origin"] == "unlisted" and not cards(api, text)
    api.post(f"{text}/choose", json=at(found["glorpy"]) | {"written": "thick and sticky"})
    api.post(f"{text}/choose", json=at(found["water"]) | {"hint": "the lake"})
    assert {lemma: (own["gloss"], own["origin"]) for lemma, own in cards(api, text).items()} == {
        "glorpy": ("thick and sticky", "generated"),
        "water": ("the lake", "own"),
    }
    assert api.get(f"{text}/vocabulary?format=apkg").content.startswith(b"PK")
    api.post(f"{text}/choose", json=at(found["water"]))
    assert list(cards(api, text)) == ["glorpy"]


def test_every_meaning_has_wiktionarys_too_and_any_can_be_chosen(tmp_path):
    row = {"word": "bank", "lang_code": "en", "pos": "noun", "senses": [{"glosses": ["A row."]}]}
    (tmp_path / "kaikki.jsonl").write_text(json.dumps(row) + "\n")
    api = client(tmp_path / "edits", tmp_path / "kaikki.jsonl")
    text = added(api, "The bank was short on cash.")
    bank = at(words(api, text)["bank"])
    found = {own["gloss"]: own["id"] for own in api.post(f"{text}/meanings", json=bank).json()}
    chosen = api.post(f"{text}/choose", json=bank | {"sense": found["A row."]}).json()
    assert len(found) > 2 and (chosen["word"]["gloss"], chosen["chosen"]) == ("A row.", True)
    assert api.post(f"{text}/choose", json=bank | {"sense": "none"}).status_code == 400


def stored_with(folder, sentence, choices):
    """A text as the last release kept it."""
    shutil.copytree(Path(__file__).parent.parent / "fixtures" / "page-v1", folder)
    (kept,) = folder.glob("texts/*/text.json")
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"choices": choices}))
    sentences = kept.with_name("sentences.json")
    sentences.write_text(sentences.read_text().replace("The river mud bank.", sentence))
    return f"texts/{kept.parent.name}"


def test_a_stored_wordnet_sense_finds_its_meaning_even_inside_a_new_phrase(tmp_path):
    senses = Dictionary([plain.FOLDER], ReadOptions()).senses
    shore, moon = "bank%1:17:01::", "moon%1:17:02::"
    choices = {"0:4": shore, "0:22": moon}
    text = stored_with(tmp_path / "edits", "The bank was over the moon about it.", choices)
    found = words(client(tmp_path / "edits"), text)
    for word, key in ("bank", shore), ("moon", moon):
        (meaning,) = (own.meaning for own in senses(word) if key in own.meaning.covers)
        assert (found[word]["word"]["meaning"], found[word]["chosen"]) == (meaning.id, True)
    assert found["moon"]["phrase"] == [13, 26]


def test_a_text_keeps_its_language_and_names_the_download_that_it_needs(api):
    text = added(api, SPANISH)
    assert api.get(text).json()["language"] == "es"
    assert "`glossator download es`" in api.get(f"{text}/words?first=0&end=1").json()["error"]
    api.post(f"{text}/language", json={"language": "en"})
    assert api.get(added(api, SPANISH)).json()["language"] == "en"
    assert api.post(f"{text}/define", json=at(words(api, text)["pan"])).json()["word"] == "pan"
    refusal = api.post("define", json={"sentence": SPANISH, "word": "banco"}).json()["error"]
    assert "--language" not in refusal and "Read" in refusal
