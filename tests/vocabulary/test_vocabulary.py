"""From a text to the meanings worth learning, and on to a table or a deck."""

import csv
import itertools
import time
from types import SimpleNamespace

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from conftest import refused

import glossator

STORY = """However, Mrs. Darby could make no sense of his caprice, and left the house at once.
She found some solace in the garden, where <b>nobody</b> came. [sound:x.mp3] It was a solace to her.
"""
TERMS = """term,definition,status
escrow,money that a third party holds until a sale is complete,approved
lien,a right to keep property until a debt is paid,deprecated
easement,a right to cross land that belongs to someone else,approved
"""


@pytest.fixture
def story(tmp_path):
    (path := tmp_path / "story.txt").write_text(STORY)
    return path


@pytest.fixture
def words(story, wordnet):
    def find(**options):
        found = glossator.find_vocabulary(story, dictionary=wordnet, **options)
        return {word.lemma: word for word in found.words}

    return find


def test_hard_meanings_are_listed_with_their_best_sentence(words):
    found = words()
    assert {"caprice", "solace"} <= found.keys() and not {"however", "make", "Darby"} & found.keys()
    example = found["solace"].examples[0]
    assert example.sentence[example.start : example.end] == "solace"
    assert found["solace"].level in ("B2", "C1", "C2")
    assert len(words(level="a1")) > len(found) > len(words(top=1))


@pytest.mark.parametrize(
    "known",
    [
        "Caprice\n\n",
        "#separator:tab\n#html:true\n#guid column:1\nabc\t<b>a caprice</b> (n.)\ta whim\n",
        "His {{c1::caprice::noun}} vexed her\ta whim\n",
    ],
)
def test_known_words_are_left_out(words, tmp_path, known):
    (tmp_path / "known.txt").write_text(known)
    assert words().keys() - words(known=tmp_path / "known.txt").keys() == {"caprice"}


@pytest.mark.parametrize("name", ["old.csv", "old.json"])
def test_an_earlier_vocabulary_is_known(words, tmp_path, name):
    assert words(out=tmp_path / name) and not words(known=tmp_path / name)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_printed_glossary_credits_its_dictionary_and_text_stays_text(words, tmp_path, name):
    words(out=tmp_path / name, level="A1")
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert "Princeton" in text and "nobody" in text and "<b>nobody" not in text


def test_anki_imports_a_deck_and_a_second_import_updates_it(words, story, tmp_path, monkeypatch):
    anki = Collection(str(tmp_path / "own.anki2"))
    # Anki tells a newer note by its second, so the two decks are made a minute apart.
    clock = SimpleNamespace(time=itertools.count(time.time() - 120, 60).__next__)
    monkeypatch.setattr("glossator.vocabulary.exports.time", clock)
    for text in (STORY, STORY.replace("house", "cottage")):
        story.write_text(text)
        found = words(out=tmp_path / "a.apkg", overwrite=True, level="C1")
        request = ImportAnkiPackageRequest(package_path=str(tmp_path / "a.apkg"))
        anki.import_anki_package(request)
    assert anki.note_count() == len(found)
    (card,) = map(anki.get_card, anki.find_cards("Word:caprice"))
    assert "cottage" in card.question() and found["caprice"].gloss in card.answer()
    cards = [anki.get_card(number) for number in anki.find_cards("")]
    assert not any(own.question_av_tags() or "<b>nobody" in own.question() for own in cards)
    anki.close()


def test_a_glossary_gives_a_report_of_its_terms(command, tmp_path):
    (tmp_path / "terms.csv").write_text(TERMS)
    (tmp_path / "a.txt").write_text(
        "The deposit stays in Escrow until the sale closes. The bank holds a lien on the property "
        "until the debt is paid. The agent released the money from escrow."
    )
    given = tmp_path / "a.txt", "--dictionary", tmp_path / "terms.csv"
    assert command("vocabulary", *given, "--out", tmp_path / "report.csv").code == 0
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["lemma"], row["count"], row["status"]) for row in csv.DictReader(file)]
    assert rows == [
        ("escrow", "2", "approved"),
        ("lien", "1", "deprecated"),
        ("easement", "0", "approved"),
    ]


def test_a_level_glosses_only_hard_words_and_shows_no_keys(command, story, wordnet, tmp_path):
    given = story, "--dictionary", wordnet
    command("tag", *given, "--level", "B1", "--out", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert ">caprice</span>" in page and ">house</span>" not in page and "%1:" not in page
    refused(command("vocabulary", *given, "--level", "D9"), "one of A1")
    refused(command("vocabulary", *given, "--out", tmp_path / "a.pdf"), ".apkg")
