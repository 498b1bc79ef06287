import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import LENDER, SHORE, TOPICS, refused
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import glossator
from glossator import GlossatorError, GlossatorWarning
from glossator.arrays import unit
from glossator.corpus.concordance import Concordance
from glossator.dictionary.formats.word_list import read_words
from glossator.dictionary.types import DRAFT
from glossator.entry import grouping
from glossator.progress import silent

TEI = "{http://www.tei-c.org/ns/1.0}"


@pytest.fixture(scope="module")
def drafter(toy, glossary):
    return glossator.Drafter(toy / "corpus.txt", vectors=toy / "vectors", dictionary=glossary)


@pytest.fixture(scope="module")
def bank(drafter):
    return drafter.entry("bank")


def blobs(sizes, seed=0):
    random = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return unit(
        random.normal(size=(len(sizes), 200))[truth] + 2 * random.normal(size=(len(truth), 200))
    ), truth


@pytest.mark.parametrize("sizes", [[100], [60, 50], [100, 20], [80, 40, 20], [150, 8]])
def test_the_number_of_groups_is_found(sizes):
    rows, truth = blobs(sizes)
    assert grouping.group(rows, 0.33).tolist() == truth.tolist()


@given(st.integers(1, 30), st.integers(1, 20), st.sampled_from(["noise", "same", "zero"]))
def test_any_uses_make_the_number_of_groups_asked_for(size, count, kind):
    rows = {
        "noise": blobs([size])[0],
        "same": unit(np.ones((size, 4))),
        "zero": np.zeros((size, 4)),
    }[kind]
    sizes = np.bincount(grouping.group(rows, 0.33, count)).tolist()
    assert len(sizes) == min(count, size)
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] > 0
    assert ((places := grouping.map_positions(rows)) >= 0).all() and (places <= 1).all()


@pytest.mark.parametrize(
    ("language", "word", "text", "targets"),
    [
        ("en", "mouse", "Mice ran. A mousetrap shut. The mouse's tail.", ["Mice", "mouse"]),
        ("en", "give up", "He gave up. Give it up. She is giving up.", ["gave up", "giving up"]),
        ("en", "or", 'This OR that. Say "near" NOT or*.', ["OR", "or"]),
        (
            "es",
            "ÁRBOL",
            "¿Dos «árboles»? El A\u0301rbol cae. Un arbolito.",
            ["árboles", "A\u0301rbol"],
        ),
        (
            "en",
            "hot dog",
            "It was hot, dogs lay. Two hot-dogs. A hot dog.",
            ["hot-dogs", "hot dog"],
        ),
        ("en", "fee", "Feed them. Pay the fees.", ["fees"]),
        ("en", "see", "A seed. She sees it.", ["sees"]),
        ("en", "new", "The news is new.", ["new"]),
        ("en", "mean", "It means well.", ["means"]),
        ("en", "win", "I won't. We won’t. She won.", ["won"]),
        ("en", "field", "A ﬁeld. The field’s edge.", ["ﬁeld", "field"]),
        ("en", "cafe", "Two cafés shut.", ["cafés"]),
        ("en", "C++", "Use C. Use C++. Use C#.", ["C++"]),
        ("de", "Schule", "Die Schulen sind zu.", ["Schulen"]),
        ("tr", "insan", "İnsan gelir.", ["İnsan"]),
        ("ru", "соба́ка", "Две собаки спят.", ["собаки"]),
        ("es", "hacia", "Hacía frío. Fue hacia el mar.", ["hacia"]),
        ("ru", "книга", "Книги тут. Нет книг. Книжный шкаф.", ["Книги", "книг"]),
    ],
)
def test_a_words_forms_are_found_and_no_others(tmp_path, language, word, text, targets):
    (tmp_path / "c.txt").write_text(text, encoding="utf-8")
    total, citations = Concordance([tmp_path], language, "utf-8", silent).sample(word, 10)
    assert (total, [citation.use.target for citation in citations]) == (len(targets), targets)


def test_a_corpus_is_indexed_again_only_when_it_changes(tmp_path):
    indexed = []

    def count():
        found = Concordance([tmp_path], "en", "utf-8", lambda *step: indexed.append(step))
        return found.sample("cat", 9)[0]

    (tmp_path / "a.txt").write_text("A cat. " + "one long line " * 500 + "of cats")
    assert (count(), count(), len(indexed)) == (2, 2, 2)
    (tmp_path / "b.txt").write_text("Another cat.")
    assert count() == 3


def test_an_entry_has_a_sense_for_each_topic(bank):
    assert {sense.definition for sense in bank.senses} == {SHORE, LENDER}
    assert sum(sense.share for sense in bank.senses) == pytest.approx(1)
    for sense in bank.senses:
        topic = set(TOPICS["water" if sense.definition == SHORE else "money"].split())
        assert sense.in_dictionary
        assert all(set(use.sentence[:-1].split()) & topic for use in sense.uses)
        assert {use.sentence[use.start : use.end] for use in sense.uses} == {"bank"}
        assert len(sense.examples) > 1 and set(sense.examples) < set(sense.uses)


def test_collocates_keep_to_their_side_and_examples_are_plain(tmp_path):
    plain = "They drank strong tea with milk in the garden."
    lines = [f"Item {n} (see [{n}]), strong tea leaves / {n}" for n in range(9)]
    (tmp_path / "c.txt").write_text("\n".join([*lines, plain]))
    (sense,) = (
        glossator.Drafter(tmp_path, vectors=glossator.load_vectors()).entry("tea", senses=1).senses
    )
    assert [(c.word, c.count) for c in sense.left + sense.right] == [("strong", 10), ("leaves", 9)]
    assert (sense.examples[0].sentence, sense.in_dictionary) == (plain, None)


@pytest.mark.parametrize(
    ("word", "targets"),
    [
        ("bank", ["bank", "Banks"]),
        ("Bank", ["bank", "Bank", "Banks"]),
        ("paris", ["Paris", "Paris"]),
    ],
)
def test_names_are_left_out_unless_asked_for(tmp_path, word, targets):
    text = "The bank in Paris shut. We left the West Bank for Paris. Banks lend money."
    (tmp_path / "c.txt").write_text(text)
    (sense,) = glossator.Drafter(tmp_path, vectors=glossator.load_vectors()).entry(word).senses
    assert sorted(use.sentence[use.start : use.end] for use in sense.uses) == sorted(targets)


def test_a_sense_that_the_dictionary_lacks_is_marked(toy, tmp_path):
    (tmp_path / "d.tsv").write_text(f"word\tgloss\nbank\t{SHORE}\n")
    drafter = glossator.Drafter(
        toy / "corpus.txt", vectors=toy / "vectors", dictionary=tmp_path / "d.tsv"
    )
    found = {sense.in_dictionary: sense.definition for sense in drafter.entry("bank").senses}
    assert found == {True: SHORE, False: ""}
    assert drafter.entry("flute").senses[0].in_dictionary is False


def test_rewordings_outlive_regrouping_and_merging(drafter, bank):
    edited = drafter.reword(drafter.reword(bank, 1, "first"), 2, "second")
    split = drafter.regroup(edited, 4)
    assert sorted(s.definition for s in split.senses if s.reworded) == ["first", "second"]
    (whole,) = drafter.merge(split, [1, 2, 3, 4]).senses
    assert (whole.share, sorted(whole.definition.split("; "))) == (1, ["first", "second"])
    assert {s.definition for s in drafter.regroup(split).senses} == {"first", "second"}
    with pytest.raises(GlossatorError, match="no sense 3"):
        drafter.merge(bank, [1, 3])


def test_a_written_gloss_is_marked_in_every_export(toy, toy_model, tmp_path):
    drafter = glossator.Drafter(toy / "corpus.txt", toy_model)
    entry = drafter.entry("flute", senses=1)
    assert (entry.senses[0].definition, entry.senses[0].draft) == ("a thing of music", True)
    assert not drafter.reword(entry, 1, "a pipe").senses[0].draft
    for suffix in ("csv", "tsv", "md", "xml"):
        glossator.export_entries([entry], path := tmp_path / f"out.{suffix}")
        assert DRAFT in path.read_text("utf-8").replace(f"[{DRAFT}]", "")
    for name in ("out.csv", "out.xml"):
        again = glossator.Drafter(toy / "corpus.txt", toy_model, dictionary=tmp_path / name)
        assert again.entry("flute", senses=1).senses[0].draft


def test_the_tei_is_valid(data, toy, toy_model, drafter, bank, tmp_path):
    written = glossator.Drafter(toy / "corpus.txt", toy_model).entry("flute")
    edited = drafter.add(drafter.delete(bank, 2), "a slur\x01", pos="noun")
    labelled = replace(edited.senses[0], label="vulgar", fields={"Status": "new"}, ids=["a", "b"])
    entries = [bank, written, edited, replace(edited, senses=[labelled])]
    glossator.export_entries(entries, tmp_path / "out.xml")
    schema = etree.RelaxNG(file=str(data / "TEILex0.rng"))
    assert schema.validate(etree.parse(tmp_path / "out.xml")), schema.error_log


def test_an_inflected_headword_is_drafted_as_its_lemma(drafter):
    entry = drafter.entry("banks")
    assert (entry.word, [sense.in_dictionary for sense in entry.senses]) == ("bank", [True, True])


def test_no_two_senses_share_a_gloss(drafter):
    glosses = [sense.definition for sense in drafter.entry("bank", senses=6).senses]
    assert (len(glosses), sorted(filter(None, glosses))) == (6, sorted([SHORE, LENDER]))


def test_every_export_keeps_users_text_as_text(drafter, bank, tmp_path):
    text = '=1+1; <b>"a"</b> & [x](y) \x01*'
    entries = [replace(drafter.reword(bank, 1, text), word="@bank")]
    for suffix in ("json", "csv", "tsv", "md", "xml"):
        glossator.export_entries(entries, tmp_path / f"out.{suffix}")
    saved = json.loads((tmp_path / "out.json").read_bytes())
    assert saved["entries"][0]["senses"][0]["definition"] == text
    row = next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines(True)))
    assert (row["word"], row["gloss"]) == ("'@bank", f"'{text}")
    for name in ("out.csv", "out.tsv"):
        assert [e.gloss for e in glossator.read_dictionary(tmp_path / name)] == [
            text,
            bank.senses[1].definition,
        ]
    assert r'## 1. \=1+1; \<b\>"a"\</b\> \& \[x\](y) \*' in (tmp_path / "out.md").read_text("utf-8")
    entry = ElementTree.parse(tmp_path / "out.xml").find(f"{TEI}text/{TEI}body/{TEI}entry")
    assert entry.findtext(f"{TEI}form[@type='lemma']/{TEI}orth") == "@bank"
    assert entry.findtext(f"{TEI}sense/{TEI}def") == text.replace("\x01", " ")
    quotes = entry.findall(f"{TEI}sense/{TEI}cit[@type='example']/{TEI}quote")
    assert [q.text for q in quotes] == [use.sentence for s in bank.senses for use in s.examples]


@pytest.mark.parametrize(
    "text",
    [
        "bank\nterm\n",
        '\ufeff bank \r\n\r\n"term"\r\n',
        "bank;;\n;;\nterm;;\n",
        "My list\n\nPalabra;Nota\nbank;x\nterm;\n",
        '{"word": "bank"}\n{"word": "term"}\n',
    ],
)
def test_word_lists_as_people_save_them(tmp_path, text):
    (tmp_path / "words").write_text(text, encoding="utf-8", newline="")
    assert read_words(tmp_path / "words", "utf-8") == ["bank", "term"]


def test_a_first_line_is_a_word_unless_it_is_said_to_be_a_header(tmp_path):
    (tmp_path / "words").write_text("term\nkeel\n")
    assert read_words(tmp_path / "words", "utf-8") == ["term", "keel"]
    (tmp_path / "words").write_text("Term\nkeel\n")
    with pytest.warns(GlossatorWarning, match="'Term', is taken for a header"):
        assert read_words(tmp_path / "words", "utf-8") == ["keel"]


def test_the_command_takes_a_word_or_a_list(command, toy, toy_model, tmp_path):
    entry = "entry", "--corpus", toy / "corpus.txt", "--model", toy_model
    senses = command(*entry, "bank", "--senses", 2, "--json").json["senses"]
    assert {sense["definition"] for sense in senses} == {"sloping land", "a firm that lends"}
    assert "   > The " in command(*entry, "drum").out
    (tmp_path / "words.txt").write_text("drum\nzebra\nDrum\nloan\n")
    listed = command(
        *entry, "--words", tmp_path / "words.txt", "--out", tmp_path / "e.md", "--json"
    )
    assert [found["word"] for found in listed.json["entries"]] == ["drum", "loan"]
    assert "no use of 'zebra'" in listed.err
    (tmp_path / "words.txt").write_text("drum, loan\n")
    refused(command(*entry, "--words", tmp_path / "words.txt"), "line 1 has several cells")
    refused(command(*entry, "zebra"), "no use of 'zebra'")
    refused(command(*entry, "?"), "is not a word")
    refused(command(*entry, "bank", "--senses", 0), "--senses must be")
    refused(command(*entry, "bank", "--out", tmp_path / "e.md"), "exists")
    refused(command(*entry, "bank", "--out", tmp_path / "e.docx"), "end the name")


def test_vectors_of_another_language_are_warned_of(toy, tmp_path):
    (tmp_path / "c.txt").write_text("El banco del parque.")
    with pytest.warns(GlossatorWarning, match="glossator embed"):
        drafter = glossator.Drafter(tmp_path, vectors=toy / "vectors")
    assert drafter.entry("banco").senses[0].share == 1
