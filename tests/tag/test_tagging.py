"""Tagging with toy vectors and a small glossary: places, formats, and runs that break."""

import csv
import io
import json
import sys

import conllu
import pytest
from conftest import LENDER, SHORE, refused, write_unified
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import glossator
from glossator.tag import tagger as tagging

TEXT = "😀 The ﬁne river bank. Ice-creams!\r\n\r\nCash and a <b>bank</b> loan & drums.\r\n"
FOUND = [("bank", SHORE), ("Ice-creams", "a cold sweet"), ("bank", LENDER)]


@pytest.fixture
def options(toy, glossary):
    return {"vectors": toy / "vectors", "dictionary": glossary}


@pytest.fixture(scope="module")
def tagger(toy, glossary):
    return glossator.Tagger(vectors=toy / "vectors", dictionary=glossary)


@pytest.fixture
def tag(command, toy, glossary, tmp_path):
    def run(*more, name="a.txt", text=TEXT):
        (tmp_path / name).write_bytes(text.encode())
        given = "--vectors", toy / "vectors", "--dictionary", glossary
        return command("tag", tmp_path / name, *given, *more)

    return run


def test_a_glossary_marks_its_own_terms_at_their_places_in_the_file(tag):
    sentences = [json.loads(line) for line in tag().out.splitlines()]
    words = [(s["offset"], word) for s in sentences for word in s["words"]]
    assert [(word["text"], word["gloss"]) for _, word in words][:3] == FOUND
    assert [TEXT[at + w["start"] : at + w["end"]] for at, w in words] == [
        "bank",
        "Ice-creams",
        "bank",
        "drums",
    ]
    assert [sentence["line"] for sentence in sentences] == [1, 1, 3]


@given(st.lists(st.sampled_from(["bank", "ﬁ", "😀", "é", " ", ". ", "\r\n", "\n", "\t", "İ", "-"])))
def test_offsets_are_true_to_any_text(tagger, parts):
    text = "".join([*parts, " a coracle"])
    found = [(s.offset, word) for s in tagger.tag(text) for word in s.words]
    assert all(text[at + word.start : at + word.end] == word.text for at, word in found)
    assert found[-1][1].text == "coracle"


def test_a_long_sentence_loses_no_word(tagger):
    found = [word.gloss for s in tagger.tag("river bank mud " * 3000) for word in s.words]
    assert found == [SHORE] * 3000


def test_standard_input_and_text_to_read(command, toy, glossary, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a river bank\x1b[2J")))
    given = "--vectors", toy / "vectors", "--dictionary", glossary, "--format", "text"
    shown = command("tag", "-", *given).out
    assert f"bank (noun): {SHORE}" in shown
    assert "\x1b" not in shown


def test_csv_and_html_keep_text_as_text(tag, tmp_path):
    text = '=1+1 river bank "<script>alert(1)</script>'
    rows = list(csv.DictReader(io.StringIO(tag("--format", "csv", text=text).out[1:])))
    assert [(row["gloss"], row["sentence"]) for row in rows] == [(SHORE, f"'{text}")]
    assert tag("--out", tmp_path / "a.HTML", text=text).code == 0
    page = html.parse(tmp_path / "a.HTML")
    assert not page.xpath("//script | //*[@src or @href]")
    assert text in "".join(page.xpath("//text()[not(../@class = 'hint')]"))
    assert SHORE in page.xpath("//span[text()='bank']/@title")[0]


def test_conllu_is_written_and_an_input_keeps_its_columns(tag):
    (sentence,) = conllu.parse(tag("--format", "conllu", text="Two ice creams, mud bank.").out)
    assert " ".join(token["form"] for token in sentence) == "Two ice creams , mud bank ."
    assert [token["misc"].get("SenseSpan") for token in sentence[1:3]] == ["2-3"] * 2
    rows = [
        "# text = river bank's",
        "1\triver\tR\tNOUN\tNN\tA=b\t2\tcompound\t_\t_",
        "2-3\tbank's\t_\t_\t_\t_\t_\t_\t_\t_",
        "2\tbank\tB\tX\tNN\t_\t0\troot\t_\tOwn=1",
        "3\t's\t's\tPART\tPOS\t_\t2\tcase\t_\t_",
    ]
    out = tag("--format", "conllu", name="a.conllu", text="\n".join(rows) + "\n\n").out
    assert [row.split("\t")[:9] for row in out.splitlines()[:5]] == [
        row.split("\t")[:9] for row in rows
    ]
    assert list(conllu.parse(out)[0][2]["misc"])[:3] == ["Own", "Sense", "SenseScore"]
    assert tag("--format", "conllu", name="b.conllu", text=out).out == out


def test_a_key_file_answers_a_unified_set(options, tagger, tmp_path):
    rows = [(text, "bank", "NOUN", "x") for text in ("river *bank* mud", "cash *bank* loan")]
    data = write_unified(tmp_path / "a.data.xml", rows)
    glossator.write_tags(data, tmp_path / "a.key.txt", **options)
    shore, lender = (s.words[0].id for s in tagger.tag("river bank mud\n\ncash bank loan"))
    assert (tmp_path / "a.key.txt").read_text().split() == ["t0", shore, "t1", lender]


def test_bad_requests_lose_nothing(tag, tmp_path):
    refused(tag("--out", tmp_path / "a.txt", "--overwrite"), "a.txt")
    refused(tag("--out", tmp_path / "a.docx"), "Give a --format")
    refused(tag("--workers", "0"), "--workers must be")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [
        ("a.txt", TEXT.encode())
    ]


def test_workers_and_a_broken_run_change_no_output(toy, options, tmp_path, monkeypatch):
    monkeypatch.setattr(tagging, "CHARACTERS_AT_ONCE", 5000)
    calls, words_of, corpus = [], tagging.Tagger.words_of, toy / "corpus.txt"

    def counted(self, sentences):
        calls.append(sentences)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return words_of(self, sentences)

    glossator.write_tags(corpus, tmp_path / "a.csv", workers=2, **options)
    monkeypatch.setattr(tagging.Tagger, "words_of", counted)
    with pytest.raises(KeyboardInterrupt):
        glossator.write_tags(corpus, tmp_path / "b.csv", **options)
    assert not (tmp_path / "b.csv").exists()
    glossator.write_tags(corpus, tmp_path / "b.csv", **options)
    assert [calls.count(batch) for batch in calls[:4]] == [1, 1, 1, 2]
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("format", ["csv", "jsonl", "conllu", "html", "key", "text"])
def test_output_grows_as_a_text_with_no_stops_does(tag, format):
    short, long = (len(tag("--format", format, text="mud bank " * n).out) for n in (200, 800))
    assert long < 4.5 * short


def test_a_row_of_a_long_given_sentence_holds_the_part_near_its_word(tag):
    text = "".join(f"{n}\tbank" + "\t_" * 8 + "\n" for n in range(1, 401))
    out = tag("--format", "csv", name="a.conllu", text=text).out
    rows = list(csv.DictReader(io.StringIO(out[1:])))
    assert [int(row["offset"]) + int(row["start"]) for row in rows] == list(range(0, 2000, 5))
    assert {row["sentence"][int(row["start"]) : int(row["end"])] for row in rows} == {"bank"}
    assert max(len(row["sentence"]) for row in rows) < 600
