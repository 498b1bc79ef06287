"""From a text to the meanings worth learning, and on to a table or a deck."""

import csv
import time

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


def test_a_second_deck_replaces_neither_a_card_nor_an_edit(words, story, tmp_path):
    anki = Collection(str(tmp_path / "own.anki2"))

    def imported(text):
        story.write_text(text)
        found = words(out=tmp_path / "a.apkg", overwrite=True, level="B2", native="es")
        anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "a.apkg")))
        return found

    imported(STORY)
    (note,) = map(anki.get_note, anki.find_notes("Word:solace"))
    note["Hint"] = "my own words"
    anki.update_note(note)
    time.sleep(1.1)  # Anki tells a newer note by its second
    found = imported(STORY.replace("house", "cottage") + "He was a taciturn man.")
    assert anki.note_count() == len(found) and "taciturn" in found
    assert anki.get_note(note.id)["Hint"] == "my own words"
    (card,) = map(anki.get_card, anki.find_cards("Word:caprice"))
    assert "house" in card.question() and "capricho" in card.answer()
    assert found["caprice"].hint in card.answer() and found["caprice"].gloss in card.answer()
    for card in map(anki.get_card, anki.find_cards("")):
        (spoken,) = card.question_av_tags()
        assert (spoken.lang, spoken.field_text) == ("en_US", card.note()["Word"])
        assert "<b>nobody" not in card.question()
    anki.close()


def test_derivatives_and_cognates_come_after_words_worth_learning(tmp_path):
    (tmp_path / "a.txt").write_text("He judged unfairly. It was a catastrophe. She had to shrug.")
    found = glossator.find_vocabulary(tmp_path / "a.txt", dictionary="plain", native="es")
    assert [word.lemma for word in found.words[:1]] == ["shrug"] and len(found.words) == 3


def test_an_earlier_row_that_names_a_wordnet_sense_covers_its_whole_meaning(tmp_path, wordnet):
    (tmp_path / "a.txt").write_text("They had to abandon the old house.")
    given = {"dictionary": ["plain", wordnet], "level": "A2"}
    (row,) = glossator.find_vocabulary(tmp_path / "a.txt", **given).words[:1]
    senses = glossator.Tagger(dictionary=given["dictionary"]).dictionary.senses(row.lemma)
    other = next(own.id for own in senses if own.meaning.hint == row.hint and own.id != row.id)
    (tmp_path / "old.csv").write_text(f"lemma,id\n{row.lemma},{other}\n")
    found = glossator.find_vocabulary(tmp_path / "a.txt", known=tmp_path / "old.csv", **given)
    assert row.lemma == "abandon" and "abandon" not in [own.lemma for own in found.words]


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
