"""Whatever copies a dictionary's glosses says whose they are."""

import csv
import json
from xml.etree import ElementTree

import pytest
from conftest import write_wordnet

import glossator
from glossator.dictionary.credits import credits_of
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import ReadOptions

PRINCETON = "WordNet 3.0, © 2006 Princeton University (WordNet licence)."
CREDIT = f"Glosses from {PRINCETON}"


@pytest.fixture
def small_wordnet(tmp_path, monkeypatch):
    folder = write_wordnet(tmp_path / "wordnet")
    for path in folder.glob("*.noun"):
        text = path.read_text().replace("goose", "ferry")
        path.write_text(f"  1 WordNet 3.0 Copyright 2006 by Princeton University.\n{text}")
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path))
    return folder


def credits_in(path):
    return {row["credit"] for row in csv.DictReader(path.read_text("utf-8-sig").splitlines(True))}


def test_every_export_of_an_entry_credits_the_dictionaries_that_it_quotes(
    toy, small_wordnet, glossary, tmp_path
):
    def drafter(*dictionary):
        return glossator.Drafter(toy / "corpus.txt", vectors=toy / "vectors", dictionary=dictionary)

    both = drafter(glossary, small_wordnet)
    entry = both.reword(both.entry("ferry"), 1, "a river boat")
    for suffix in ("json", "csv", "md", "xml"):
        glossator.export_entries([entry], tmp_path / f"out.{suffix}")
    assert json.loads((tmp_path / "out.json").read_bytes())["entries"][0]["credits"] == {
        "wordnet": CREDIT
    }
    assert credits_in(tmp_path / "out.csv") == {CREDIT}
    assert (tmp_path / "out.md").read_text("utf-8").endswith(f"---\n\n{CREDIT}\n")
    assert ElementTree.parse(tmp_path / "out.xml").findall(".//{*}availability/*")[1].text == CREDIT
    glossator.export_entries([drafter(tmp_path / "out.csv").entry("ferry")], tmp_path / "again.csv")
    assert credits_in(tmp_path / "again.csv") == {f"Glosses from out.csv. {CREDIT}"}


def test_each_row_of_a_tagged_table_has_its_own_credit(toy, small_wordnet, glossary, tmp_path):
    (tmp_path / "a.txt").write_text("The ferry near a river bank.")
    options = {"vectors": toy / "vectors", "dictionary": [glossary, small_wordnet]}
    glossator.write_tags(tmp_path / "a.txt", tmp_path / "a.csv", **options)
    assert credits_in(tmp_path / "a.csv") == {CREDIT, "Glosses from glossary.csv."}


def test_each_wordnet_of_a_language_is_named_with_its_licence(small_wordnet, tmp_path):
    (folder := tmp_path / "es").mkdir()
    for name, licence in {"One": "CC BY 3.0 ", "Two": "CC BY-SA"}.items():
        rows = f"# {name}\tspa\thttp://{name}.test/\t{licence}\n00000003-n\tlemma\tganso\n"
        (folder / f"wn-{name}-spa.tab").write_text(rows)
    assert credits_of(Dictionary([folder], ReadOptions(), "es"), {"es"}) == {
        "es": "Glosses from One (http://One.test/, CC BY 3.0) and Two (http://Two.test/, CC BY-SA),"
        f" in the Open Multilingual Wordnet, with {PRINCETON}"
    }
