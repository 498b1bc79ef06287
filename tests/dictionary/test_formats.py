"""The files that terminologists and lexicographers bring."""

import csv
import io
import json
import shutil
import zipfile

import openpyxl
import pytest
from conftest import SHORE, refused, write_lines
from hypothesis import given
from hypothesis import strategies as st

import glossator
from glossator import GlossatorError, GlossatorWarning

OWN_HEADERS = """Concept ID,English term,Word class,Definition (EN),Status
C-014,bank,noun,the shore of a river or stream,approved
C-015,bank,noun,a firm for cash and credit,draft
C-016,flute,noun,,to do
"""
TBX_2 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX"><text><body><termEntry id="c1"><descrip type="subjectField">boats</descrip>
<langSet xml:lang="en-GB"><descripGrp>
<descrip type="definition">a <hi>reed</hi> boat</descrip></descripGrp>
<tig><term>coracle</term><termNote type="partOfSpeech">noun</termNote></tig>
<ntig><termGrp><term>currach</term><termNote type="partOfSpeech">noun</termNote></termGrp>
<descrip type="context">He rowed a currach.</descrip></ntig></langSet>
<langSet xml:lang="es"><tig><term>barca</term></tig></langSet>
</termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:basic="b" xmlns:min="m" style="dct">
<text><body>
<conceptEntry id="c1"><min:subjectField>boats</min:subjectField><langSec xml:lang="en">
<basic:definition>a reed boat</basic:definition>
<termSec><term>coracle</term><min:partOfSpeech>noun</min:partOfSpeech></termSec>
<termSec><term>currach</term><min:partOfSpeech>noun</min:partOfSpeech>
<basic:context>He rowed a currach.</basic:context></termSec></langSec>
<langSec xml:lang="es"><termSec><term>barca</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.fixture
def senses(toy):
    def senses(dictionary, word, **options):
        definer = glossator.Definer(vectors=toy / "vectors", dictionary=dictionary, **options)
        return sorted(definer.define(f"*{word}*", top=99).glosses, key=lambda gloss: gloss.id)

    return senses


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def write_workbook(path, sheets, merged=()):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(path)
    return path


def test_a_users_ids_and_columns_reach_answers_and_exports(toy, senses, tmp_path):
    path = write(tmp_path, "mine.csv", OWN_HEADERS)
    assert [(g.id, g.source, g.fields) for g in senses(path, "bank")] == [
        ("C-014", "mine.csv", {"Status": "approved"}),
        ("C-015", "mine.csv", {"Status": "draft"}),
    ]
    drafter = glossator.Drafter(toy / "corpus.txt", vectors=toy / "vectors", dictionary=path)
    bank, flute = drafter.entries(path, senses=2)
    assert (flute.senses[0].id, flute.senses[0].fields) == ("C-016", {"Status": "to do"})
    shore = next(sense.number for sense in bank.senses if sense.id == "C-014")
    edited = drafter.reword(bank, shore, "a river's edge")
    for name in ("out.csv", "out.xml"):
        glossator.export_entries([edited, flute], tmp_path / name)
        first, second = senses(tmp_path / name, "bank")
        assert (first.id, first.text, first.pos) == ("C-014", "a river's edge", "noun")
        assert (second.id, second.fields["Status"]) == ("C-015", "draft")


def test_the_tei_follows_its_schema(toy, data, tmp_path):
    from lxml import etree

    path = write(tmp_path, "mine.csv", OWN_HEADERS)
    drafter = glossator.Drafter(toy / "corpus.txt", vectors=toy / "vectors", dictionary=path)
    glossator.export_entries(drafter.entries(path), tmp_path / "out.xml")
    etree.RelaxNG(file=str(data / "TEILex0.rng")).assertValid(etree.parse(tmp_path / "out.xml"))


@pytest.mark.parametrize(
    "header",
    [
        "Source term,Target term,Definition (English),Definition source",
        "Term (EN),Term status,Short definition,Term ID",
        "preferredTerm,Note,definition_en,Description",
        "Name,Owner,Description,Date",
    ],
)
def test_the_headings_that_people_use(tmp_path, header):
    (entry,) = glossator.read_dictionary(write(tmp_path, "d.csv", f"{header}\nbank,x,a shore,y\n"))
    assert (entry.word, entry.gloss) == ("bank", "a shore")


@pytest.mark.parametrize(
    ("text", "listed", "columns"),
    [
        (
            "Thing;Blurb, long\nbank;a shore\n",
            "'Thing', 'Blurb, long'",
            "word=thing,gloss=Blurb, long",
        ),
        ("Term (EN),Term (DE),Gloss\nbank,Ufer,a shore\n", "'Term (DE)'", "word=Term (EN)"),
        ("bank,a shore\n", "'bank', 'a shore'", "word=1,gloss=2"),
        ('{"term": "bank", "blurb": "a shore"}', "'term', 'blurb'", "gloss=blurb"),
    ],
)
def test_unclear_headings_are_listed_and_can_be_mapped(
    command, toy, tmp_path, text, listed, columns
):
    path = write(tmp_path, "d", text)
    define = "define", "bank", "--json", "--vectors", toy / "vectors", "--dictionary", path
    refused(outcome := command(*define), listed)
    assert "--columns" in outcome.err
    assert command(*define, "--columns", columns).json["glosses"][0]["text"] == "a shore"


def test_a_row_with_no_word_goes_on_from_the_one_above_and_is_reported(senses, tmp_path):
    path = write(tmp_path, "d.csv", "id,word,pos,gloss\n1,sheet,n,a cloth\n2,,,a rope\n3,→,n,to\n")
    with pytest.warns(GlossatorWarning) as said:
        assert [(g.text, g.pos) for g in senses(path, "sheet")] == [
            ("a cloth", "noun"),
            ("a rope", "noun"),
        ]
    assert "line 3" in str(said[0].message)
    assert "'→'" in str(said[1].message)


def test_a_stray_quote_that_swallows_rows_is_named(tmp_path):
    path = write(
        tmp_path, "d.csv", 'word,gloss\nbatten,"a strip\ncleat,a fitting\npin,of 4"\nx,y\n'
    )
    with pytest.raises(GlossatorError, match=r"line 2.*swallows"):
        glossator.read_dictionary(path)
    write(tmp_path, "d.csv", 'word,gloss\nbatten,"a strip;\nthin, long, and 1,000 years old"\n')
    assert len(glossator.read_dictionary(path)) == 1


@pytest.mark.parametrize(
    "cell",
    [
        "sofa|settee",
        "sofa; settee",
        "sofa, settee",
        "sofa / settee",
        "sofa/settee",
        "sofa (SETTEE)",
    ],
)
def test_each_variant_in_a_cell_leads_to_the_sense(senses, tmp_path, cell):
    path = write(tmp_path, "d.tsv", f"word\tgloss\n{cell}\ta seat\nTCP/IP\ta protocol\n")
    ((sofa,), (settee,)) = senses(path, "sofas"), senses(path, "settee")
    assert (sofa.text, sofa.id) == ("a seat", settee.id)
    assert (len(senses(path, "TCP/IP")), len(senses(path, "IP"))) == (1, 0)


def test_a_workbook_gives_every_sheet_with_its_merged_cells(tmp_path):
    sheets = {
        "About": [["Made for the boatyard"]],
        "A": [["Our terms"], [], ["ID", "Term", "Definition"], [7.0, "keel", "a beam"]],
        "B": [["Term", "Definition"], ["sofa", "a seat"], ["settee", None], [None, "a ship"]],
    }
    path = write_workbook(tmp_path / "d.xlsx", sheets, merged=["B2:B3", "A3:A4"])
    with pytest.warns(GlossatorWarning, match="not read: sheet About"):
        found = [(e.id, e.word, e.gloss) for e in glossator.read_dictionary(path)]
    assert found == [
        ("7", "keel", "a beam"),
        ("", "sofa", "a seat"),
        ("", "settee", "a seat"),
        ("", "settee", "a ship"),
    ]


@pytest.mark.parametrize("text", [TBX_2, TBX_3], ids=["2008", "2019"])
def test_a_termbase_gives_the_terms_of_the_models_language(senses, tmp_path, text):
    coracle, currach, barca = glossator.read_dictionary(path := write(tmp_path, "t.tbx", text))
    assert (coracle.id, coracle.pos, coracle.fields) == ("c1", "noun", {"subjectField": "boats"})
    assert (currach.example, barca.gloss, barca.language) == (
        "He rowed a currach.",
        "a reed boat",
        "es",
    )
    assert [(g.id, g.text) for g in senses(path, "currachs")] == [("c1", "a reed boat")]


def test_kaikki_forms_lead_to_their_lemma(senses, tmp_path):
    own = [{"id": "a", "glosses": ["A peg."]}, {"id": "b", "glosses": ["A spout.", "Of tin."]}]
    forms = [
        {"form": "spilen", "tags": ["plural"]},
        {"form": "en-noun", "tags": ["inflection-template"]},
    ]
    inflected = {"id": "c", "glosses": ["plural of spile"], "form_of": [{"word": "spile"}]}
    records = [
        {"title": "Spile", "redirect": "spile"},
        {
            "word": "spile",
            "lang_code": "en",
            "pos": "noun",
            "forms": forms,
            "senses": [*own, {"tags": ["no-gloss"]}],
        },
        {"word": "spilez", "lang_code": "en", "pos": "noun", "senses": [inflected]},
        {
            "word": "spile",
            "lang_code": "da",
            "pos": "verb",
            "senses": [{"glosses": ["to stretch"]}],
        },
    ]
    path = write_lines(tmp_path / "kaikki.jsonl", records)
    for word in ("spile", "spilen", "spilez"):
        assert [(g.id, g.text) for g in senses(path, word)] == [
            ("a", "A peg."),
            ("b", "A spout. Of tin."),
        ]
    assert senses(path, "en-noun") == []


def test_a_glossary_is_not_drowned_by_a_larger_dictionary(command, toy, tmp_path):
    large = write(tmp_path, "large.csv", "word,gloss,weight\nbank,cash,9000\nbank,loan,90\nx,y,1\n")
    mine = write(tmp_path, "mine.csv", f"word,gloss\nbank,{SHORE}\n")
    both = "--dictionary", mine, "--dictionary", large, "--vectors", toy / "vectors", "--json"
    for context, source in (("mud", "mine.csv"), ("debt", "large.csv")):
        assert command("define", f"{context} *bank*", *both).json["glosses"][0]["source"] == source
    assert (
        command("find", "cash", *both, "--prefix", "bank").json["words"][0]["source"] == "large.csv"
    )


def test_what_would_expand_without_limit_is_refused(tmp_path):
    entities = '<!DOCTYPE martif [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><martif>&b;</martif>'
    with zipfile.ZipFile(tmp_path / "d.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(70 << 20))
    for path, message in {
        write(tmp_path, "a.tbx", entities): "XML entity 'a'",
        write(tmp_path, "b.tbx", "<martif>" + "<a>" * 999): "over 200 levels",
        tmp_path / "d.xlsx": "unpacks to 70 MB",
        shutil.copy(tmp_path / "a.tbx", tmp_path / "e.xlsx"): "not a zip",
    }.items():
        with pytest.raises(GlossatorError, match=message):
            glossator.read_dictionary(path)


LETTERS = st.characters(categories=["Ll", "Lo", "Nd"], max_codepoint=0x4FF)
TEXTS = st.lists(st.text(LETTERS | st.sampled_from("<&>\"',;"), min_size=1), min_size=1).map(
    " ".join
)


@given(
    st.lists(
        st.tuples(st.text(LETTERS, min_size=1), TEXTS.map("a {}".format)), min_size=1, max_size=4
    )
)
def test_any_entries_come_back_from_every_format(tmp_path_factory, rows):
    from xml.sax.saxutils import escape

    folder, table = tmp_path_factory.mktemp("round"), io.StringIO()
    csv.writer(table, lineterminator="\n").writerows([("Term", "Definition"), *rows])
    kaikki = ({"word": word, "senses": [{"glosses": [gloss]}]} for word, gloss in rows)
    concept = (
        "<termEntry><descrip type='definition'>{1}</descrip><langSet><tig><term>{0}</term></tig>"
    )
    concepts = "".join(concept.format(*map(escape, row)) + "</langSet></termEntry>" for row in rows)
    entry = "<entry><form><orth>{}</orth></form><sense><def>{}</def></sense></entry>"
    for path in (
        write(folder, "d.csv", table.getvalue()),
        write_workbook(folder / "d.xlsx", {"A": [("Term", "Definition"), *rows]}),
        write(folder, "d.jsonl", "\n".join(map(json.dumps, kaikki))),
        write(folder, "d.tbx", f"<martif>{concepts}</martif>"),
        write(
            folder, "d.xml", f"<TEI>{''.join(entry.format(*map(escape, r)) for r in rows)}</TEI>"
        ),
    ):
        assert [(e.word, e.gloss) for e in glossator.read_dictionary(path)] == rows
