"""Wiktionary's rows as they are cleaned, and how they stand beside WordNet's senses."""

import gzip
import json
import lzma
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import write_lines, write_wordnet

from glossator import read_dictionary
from glossator.dictionary.formats.wiktionary import ROWS, Row, cleaned
from glossator.dictionary.index import Dictionary
from glossator.dictionary.offence import label_of
from glossator.dictionary.types import ReadOptions


def clean(*glosses):
    return list(cleaned(Row("blick", "Noun", gloss) for gloss in glosses))


def write_wiktionary(folder, rows):
    folder.mkdir()
    lines = (json.dumps(dict(zip(("word", "pos", "gloss"), row, strict=True))) for row in rows)
    (folder / ROWS).write_bytes(gzip.compress("\n".join(lines).encode()))
    return folder


@pytest.mark.parametrize(
    ("raw", "gloss"),
    [
        ("(countable) (US (Ohio), slang) A peg.", "A peg."),
        ("A salt of H<sub>2</sub>O &amp; tin.", "A salt of H2O & tin."),
        ("The curve <math>y < x</math>.", "The curve y < x."),
        ("A peg of any kind, especially:", "A peg of any kind"),
        ("A small peg; alternative form of plick.", "A small peg"),
        ("A rare form of measles.", "A rare form of measles."),
        ("A change in the spelling of names.", "A change in the spelling of names."),
        ("Form of address to a peg.", "Form of address to a peg."),
        ('Alternative form of plick ("a tent peg").', "a tent peg"),
        ("Clipping of blicker: one who pegs.", "blicker: one who pegs."),
    ],
)
def test_a_gloss_is_plain_text_that_states_a_meaning(raw, gloss):
    assert [entry.gloss for entry in clean(raw) if not entry.form_of] == [gloss]


@pytest.mark.parametrize(
    "raw",
    [
        "plural of plick",
        "plural of plick (a peg)",
        "simple past tense and past participle of plick",
        "Third-person singular simple present indicative form of plick",
        "(obsolete) Alternative form of plick.",
        "Deliberate misspelling of plick.",
        "Ireland, NZ and UK standard spelling of plick.",
    ],
)
def test_a_cross_reference_leads_to_its_word_and_is_no_gloss(raw):
    assert [(entry.form_of, entry.gloss) for entry in clean(raw)] == [("plick", "")]


def test_labels_are_fields_and_old_senses_weigh_less():
    usual, rare, old = clean(
        "(transitive, computing, slang) To peg.", "(now rare) To nail.", "(obsolete) To sew."
    )
    assert usual.fields == {"usage": "slang", "context": "computing", "grammar": "transitive"}
    assert 1 == usual.weight > rare.weight > old.weight > 0
    assert clean("(geology)", "(heading) Of pegs.") == []
    assert [e.form_of for e in clean("A peg.", "(obsolete) Alternative form of black.")] == [""]


def test_an_id_does_not_depend_on_other_senses():
    assert clean("A peg.")[0].id == clean("A nail.", "A peg.")[1].id != clean("A nail.")[0].id


@pytest.fixture
def both(tmp_path):
    rows = [
        ("goose", "noun", "(slang, now widely thought offensive) A bird of a person."),
        ("goose", "noun", "A tailor's iron."),
        ("icy", "adjective", "Alternative spelling of icey."),
        ("icey", "adjective", "(slang) Wearing jewels."),
        ("geese", "noun", "plural of gee"),
        ("gooze", "noun", "Misspelling of goose."),
        ("goozes", "noun", "plural of gooze"),
        *((f"peg{letter}", "noun", "A peg.") for letter in "abc"),
    ]
    return [write_wordnet(tmp_path / "wordnet"), write_wiktionary(tmp_path / "wiktionary", rows)]


def test_wiktionary_is_a_fallback_only_beside_a_wordnet(both, tmp_path):
    mine = write_lines(tmp_path / "mine.jsonl", [{"word": "goose", "gloss": "a valve"}])

    def roles(*paths):
        senses = Dictionary(paths, ReadOptions()).senses("goose")
        return {sense.source: (sense.special, sense.fallback) for sense in senses}

    assert roles(*both, mine) == {
        "wordnet": (False, False),
        "wiktionary": (False, True),
        "mine.jsonl": (True, False),
    }
    assert roles(both[1], mine) == {"wiktionary": (False, False), "mine.jsonl": (True, False)}


def test_wiktionarys_forms_serve_only_words_that_wordnet_lacks(both):
    dictionary = Dictionary(both, ReadOptions())
    assert dictionary.listed_readings("geese") == (("goose", "noun"),)
    assert ("goose", "noun") in dictionary.listed_readings("goozes")
    assert dictionary.listed_readings("icy") == dictionary.undefined("gooze") == ()
    assert [sense.gloss for sense in dictionary.senses("icy")] == ["very cold", "Wearing jewels."]


def test_a_dictionary_answers_threads_as_it_answers_one(both):
    words = ["goose", "icy", "pega", "none"] * 50
    shared, alone = Dictionary(both, ReadOptions()), Dictionary(both, ReadOptions())
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.senses, words)) == list(map(alone.senses, words))


def test_wiktionarys_label_marks_only_the_like_sense_of_wordnet(both):
    nouns = both[0] / "data.noun"
    nouns.write_text("  1 WordNet 3.0 Copyright\n" + nouns.read_text())
    assert list(map(label_of, Dictionary(both, ReadOptions()).senses("goose"))) == [
        "offensive",
        "offensive",
        "",
    ]
    nouns.write_text(nouns.read_text().replace("a bird", "an iron"))
    assert label_of(Dictionary(both, ReadOptions()).senses("goose")[0]) == ""


def test_only_wordnet_3_0_gives_synsets(both):
    assert {entry.synset for entry in read_dictionary(both[0])} == {None}
    nouns = both[0] / "data.noun"
    nouns.write_text("  1 WordNet 3.0 Copyright\n" + nouns.read_text())
    floe, *_, icy = read_dictionary(both[0])
    assert (floe.synset, floe.hypernyms, icy.synset) == ("00000002-n", ("ice floe",), "00000002-a")


def test_every_synset_is_princetons(wordnet, data):
    with lzma.open(data / "downloads/princeton-index.sense.xz", "rt") as file:
        rows = [line.split() for line in file]
    theirs = {key: f"{at}-{'nvara'[int(key.partition('%')[2][0]) - 1]}" for key, at, *_ in rows}
    assert {entry.id: entry.synset for entry in read_dictionary(wordnet)} == theirs


def test_kaikki_keeps_a_derived_words_own_sense_and_skips_a_space(tmp_path):
    sense = {"glosses": ["female equivalent of actor: actress"], "form_of": [{"word": "actor"}]}
    plural = {"glosses": ["inflection of actor:", "plural"], "form_of": [{"word": "actor"}]}
    records = [
        {"word": " ", "senses": [{"glosses": ["A word divider."]}]},
        {"word": "actor", "senses": [{"glosses": ["actor"], "tags": ["masculine", "dated"]}]},
        {"word": "actriz", "senses": [sense]},
        {"word": "actores", "senses": [plural]},
    ]
    path = write_lines(tmp_path / "kaikki.jsonl", [own | {"lang_code": "es"} for own in records])
    spanish = Dictionary([path], ReadOptions(), "es")
    assert [sense.gloss for sense in spanish.senses("actriz")] == sense["glosses"]
    assert spanish.listed_readings("actores") == (("actor", ""),)
    assert dict(spanish.senses("actor")[0].fields) == {"usage": "dated", "grammar": "masculine"}
    assert spanish.gloss_languages == {"en"}
