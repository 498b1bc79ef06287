import json
import shutil
from pathlib import Path

import pytest
from conftest import write_wordnet

from glossator import GlossatorError, GlossatorWarning
from glossator.dictionary.formats.reading import read_defined, read_dictionary
from glossator.dictionary.types import Entry
from glossator.files.tables import write_table

ENTRIES = [
    Entry("bank", 'land; by a river, "sloping"', "noun"),
    Entry("café", '"small" eating place', "noun"),
]
CSV = 'word,pos,gloss\nbank,noun,"land; by a river, ""sloping"""\n'
CSV += 'café,noun,"""small"" eating place"\n'
TSV = (
    'word\tpos\tgloss\nbank\tnoun\tland; by a river, "sloping"\ncafé\tnoun\t"small" eating place\n'
)
RECORDS = [{"word": e.word, "pos": e.pos, "gloss": e.gloss} for e in ENTRIES]
LINES = "\n".join(map(json.dumps, RECORDS))
FORMS = {
    "clean.csv": CSV,
    "excel.csv": "\ufeff" + CSV.replace("\n", "\r\n"),
    "semicolons.csv": "sep=;\n" + CSV.replace(",pos,", ";pos;").replace(",noun,", ";noun;"),
    "titled.csv": "My words, 2026,,\n,,\n" + CSV.replace("\ncafé", "\n,,\n\ncafé") + ",,\n",
    "headings.csv": CSV.replace("word,pos,gloss", '"Word", Part of Speech ,DEFINITION').replace(
        "noun", "N."
    ),
    "spanish.csv": CSV.replace("word,pos,gloss", "Palabra,Categoría,Definición"),
    "margin.csv": "".join(f",{line},\n" for line in CSV.splitlines()),
    "two-pages.csv": CSV.replace("\ncafé", "\nword,pos,gloss\ncafé"),
    "wrapped.csv": CSV.replace("by a", "by\na"),
    "decomposed.csv": CSV.replace("é", "e\u0301"),
    "raw.tsv": TSV,
    "excel.tsv": CSV.replace(",pos,", "\tpos\t").replace(",noun,", "\tnoun\t"),
    "tabs.csv": TSV,
    "lines.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "lines.json": LINES.replace('"word"', '"Word"').replace('"gloss"', '"Definition"'),
    "list.json": json.dumps(RECORDS, indent=2),
}


def read(tmp_path, name, text, **options):
    (tmp_path / name).write_bytes(text.encode())
    return read_dictionary(tmp_path / name, **options)


@pytest.mark.parametrize("name", FORMS)
def test_a_dictionary_as_people_save_it_gives_the_same_entries(tmp_path, name):
    assert read(tmp_path, name, FORMS[name]) == ENTRIES


def test_a_lone_quote_in_tsv_swallows_no_rows(tmp_path):
    entries = read(tmp_path, "d.tsv", 'word\tgloss\nquote\t" mark\ninch\t1"\n')
    assert [entry.gloss for entry in entries] == ['" mark', '1"']


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.csv", " \n", "is empty"),
        ("d.csv", "word,gloss\n", "holds no entries"),
        ("d.csv", "bank,land\n", "no header row.*word,gloss"),
        ("d.csv", "word,gloss\nbank,land, sloping\n", "line 2: 3 cells under 2"),
        ("d.csv", "word,gloss,\nbank,land, sloping\n", "line 2: 3 cells under 2"),
        ("d.csv", 'word,gloss\nbank,"land\ncat,pet\n', "line 2: a quoted cell"),
        ("d.csv", "word,gloss\n,land\n", "line 2: the entry has no word"),
        ("d.csv", "word,meaning,definition\na,b,c\n", "could both be the gloss"),
        ("d.csv", 'word;gloss;weight\na;b;"1,5"\n', "line 2: the weight '1,5'"),
        ("d.jsonl", LINES + '\n{"word": ', "line 3"),
        ("d.jsonl", '{"word": "a", "gloss": {"b": 1}}', "line 1: the gloss must be text"),
        ("d.json", '[\n{"word": "a", "gloss": "b"},\n{]', "line 3"),
        ("d.json", '[{"gloss": "b", "v": [1, 2]}, {"gloss": "b", "v": [1]}]', "entry 2: 'v' has 1"),
        ("d.json", '[{"gloss": "b", "v": [1, null]}]', "entry 1: 'v' holds something"),
        ("d.json", '[{"gloss": "b", "v": [null, 1]}]', "entry 1: 'v' holds something"),
        pytest.param("d.json", "[" * 100_000, "d.json", id="nested"),
        ("d.xlsx", "PK", "not a zip"),
    ],
)
def test_a_malformed_dictionary_gets_the_place_and_the_cause(tmp_path, name, text, message):
    with pytest.raises(GlossatorError, match=message):
        read(tmp_path, name, text)


def test_another_encoding_is_named_and_never_guessed(tmp_path):
    (tmp_path / "d.csv").write_bytes(CSV.encode("utf-16"))
    with pytest.raises(GlossatorError, match=r"d\.csv.*--encoding"):
        read_dictionary(tmp_path / "d.csv")
    assert read_dictionary(tmp_path / "d.csv", encoding="utf-16") == ENTRIES


def test_a_byte_order_mark_outranks_the_encoding_of_other_files(tmp_path):
    assert read(tmp_path, "d.csv", "\ufeff" + CSV, encoding="cp1252") == ENTRIES


def test_a_term_with_no_gloss_is_read_but_not_learned_from(tmp_path):
    assert read(tmp_path, "d.csv", CSV + "flue,noun,\n") == [*ENTRIES, Entry("flue", "", "noun")]
    with pytest.warns(GlossatorWarning, match="want of a gloss: flue"):
        assert read_defined(tmp_path / "d.csv", "utf-8") == ENTRIES


def test_a_list_of_words_needs_no_gloss(tmp_path):
    assert read(tmp_path, "w.csv", "Word\nbank\n", needs="word") == [Entry("bank")]


def test_formulas_are_written_as_text_and_read_back(tmp_path):
    write_table(tmp_path / "t.csv", [{"word": "-ism", "gloss": "=1+1"}])
    assert '"\'-ism","\'=1+1"' in (tmp_path / "t.csv").read_text(encoding="utf-8")
    assert read_dictionary(tmp_path / "t.csv") == [Entry("-ism", "=1+1")]


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_wordnet_gives_senses_in_order_with_their_keys_and_counts(tmp_path, form):
    path = write_wordnet(tmp_path / "wordnet")
    if form == "zip":
        path = shutil.make_archive(path, "zip", tmp_path, "wordnet")
    floe, dessert, goose, icy = entries = read_dictionary(path)
    assert [(entry.id, entry.weight) for entry in entries] == [
        ("ice_floe%1:17:10::", 5),
        ("ice_floe%1:13:00::", 1),
        ("goose%1:05:00::", 1),
        ("icy%5:00:00:cold:02", 3),
    ]
    assert (floe.word, floe.gloss, floe.example) == ("Ice floe", "floating ice", "on an ice floe")
    assert (floe.synonyms, floe.related) == (("raft", "Ice floe"), ("object", "ice floe"))
    assert (dessert.pos, goose.forms, icy.pos) == ("noun", ("geese",), "adjective")


def test_sense_keys_are_those_of_wordnets_own_index(wordnet):
    if not (index := Path(wordnet, "index.sense")).exists():
        pytest.skip("this WordNet has no index.sense")
    counts = {row[0]: int(row[3]) for row in map(str.split, index.read_text().splitlines())}
    ours = {entry.id: entry.weight - 1 for entry in read_dictionary(wordnet)}
    assert ours.keys() == counts.keys()
    # WordNet's two lists of counts disagree on a few dozen senses.
    assert sum(ours[key] != counts[key] for key in ours) < 70


def test_embeddings_may_be_numbers_or_quoted_numbers(tmp_path):
    line = '{"gloss": "g", "a": [0.5, 1], "b": ["0.5", "1"], "tags": ["old", "1900"]}'
    (entry,) = read(tmp_path, "d.json", line)
    assert {name: row.tolist() for name, row in entry.vectors.items()} == {
        "a": [0.5, 1],
        "b": [0.5, 1],
    }
