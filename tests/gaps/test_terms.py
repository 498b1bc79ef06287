import csv

import pytest

import glossator
from glossator.gaps.candidates import on_their_own
from glossator.gaps.headwords import Headwords

CONTRACT = """Terms of Carriage

1.1. "Loaded Unit"
    means any crate or drum that holds the goods of one sender.

1.2. "Carrier" means the firm that moves a Loaded Unit.

1.3. "Excluded Loss" means any of the following:

    (a) damage by frost; or

    (b) delay by strike.

The Carrier shall weigh each Loaded Unit in New Dorset.
The Carrier may refuse a Loaded Unit that leaks in New Dorset.
A sender must pay for an Excluded Loss at the office in New Dorset.
The sender signs a freight transfer note (FTN) for the goods.
The driver keeps the FTN in the cab.
A lost FTN is replaced on request.
Two years ago the rates were finely adjusted.
The form was finely adjusted some years ago.
Many years ago our scales were finely adjusted too.
"""
UNIT = "any crate or drum that holds the goods of one sender"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "terms.txt").write_text(CONTRACT)
    (folder / "d.csv").write_text("word,pos,gloss\nCarrier,noun,a company that transports goods\n")
    return folder


@pytest.fixture(scope="module")
def drafter(folder):
    return glossator.Drafter(folder / "terms.txt", dictionary=folder / "d.csv")


@pytest.fixture(scope="module")
def found(drafter):
    return glossator.find_gaps(drafter, kind="missing")


def test_defined_terms_come_first_with_their_own_definitions(found):
    assert [(g.word, g.gloss.text, g.gloss.origin, g.gloss.source) for g in found.words[:2]] == [
        ("Loaded Unit", UNIT, "quoted", "terms.txt:3"),
        (
            "Excluded Loss",
            "any of the following: (a) damage by frost; or (b) delay by strike",
            "quoted",
            "terms.txt:8",
        ),
    ]


def test_names_pieces_and_free_combinations_are_no_gaps(found):
    words = {gap.word.lower() for gap in found.words}
    assert "sender" in words
    assert words.isdisjoint(
        ["new dorset", "dorset", "unit", "years ago", "finely adjusted", "carrier"]
    )


def test_an_abbreviation_goes_with_its_long_form(found):
    (gap,) = [gap for gap in found.words if "FTN" in (gap.word, gap.abbreviation)]
    assert (gap.word, gap.abbreviation, gap.count) == ("freight transfer note", "FTN", 3)


def test_an_export_marks_a_quotation_and_not_as_a_machines_draft(found, tmp_path):
    glossator.export_gaps(found, tmp_path / "new.csv")
    with (tmp_path / "new.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["gloss"], row["draft"]) == (UNIT, "quoted from terms.txt:3")


@pytest.mark.parametrize(
    ("form", "pos", "lemma"),
    [
        ("developed", "verb", "develop"),
        ("reed", "noun", "reed"),
        ("reed", "verb", "reed"),
        ("reeds", "noun", "reed"),
        ("knives", "noun", "knife"),
        ("children", "noun", "child"),
        ("news", "noun", "news"),
        ("building", "noun", "building"),
        ("felt", "verb", "feel"),
    ],
)
def test_a_headword_is_a_real_lemma(drafter, form, pos, lemma):
    assert Headwords(drafter).lemma(form, pos) == lemma


def test_a_term_loses_its_uses_inside_longer_terms():
    counts = {"lens": 10, "contact lens": 7, "soft contact lens": 4}
    assert on_their_own(counts) == {"lens": 3, "contact lens": 3, "soft contact lens": 4}


def test_a_form_of_a_missing_word_is_no_new_sense(tmp_path):
    feelings = "tired", "happy", "cold", "hungry", "ill", "safe", "lonely", "angry"
    people = "She", "He", "They", "We", "The boy", "My aunt", "I", "Our guests"
    lines = (f"{who} felt {how} that night." for who, how in zip(people, feelings, strict=True))
    (tmp_path / "c.txt").write_text("\n".join(lines))
    (tmp_path / "d.csv").write_text("word,pos,gloss\nfelt,noun,a thick cloth of pressed wool\n")
    found = glossator.find_gaps(tmp_path / "c.txt", dictionary=tmp_path / "d.csv", kind="new sense")
    assert found.words == []


def test_an_entry_quotes_the_text_before_the_dictionary(drafter, tmp_path):
    sense = (entry := drafter.entry("Carrier", senses=1)).senses[0]
    assert (sense.definition, sense.draft) == ("the firm that moves a Loaded Unit", False)
    assert sense.glosses[1].text == "a company that transports goods"
    for suffix in ("csv", "md", "xml"):
        glossator.export_entries([entry], tmp_path / f"e.{suffix}")
        assert "quoted from terms.txt:6" in (tmp_path / f"e.{suffix}").read_text().replace("\\", "")


def test_define_quotes_a_corpus_or_a_paragraph(command, folder):
    best = glossator.Definer().define_in(folder / "terms.txt", "Loaded Unit").glosses[0]
    assert (best.text, best.origin, best.source) == (UNIT, "quoted", "terms.txt:3")
    text = "We lost two *skeps*. A skep is a basket in which bees are kept."
    line = "“a basket in which bees are kept”  [quoted from sentence 2]"
    assert line in command("define", text).out


def test_a_terminology_report_quotes_the_text(folder):
    report = glossator.find_vocabulary(folder / "terms.txt", dictionary=folder / "d.csv")
    (term,) = report.words
    assert (term.quoted, term.quoted_from) == (
        "the firm that moves a Loaded Unit",
        "terms.txt, line 6",
    )
