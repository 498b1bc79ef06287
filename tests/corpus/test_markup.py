"""Pages, vertical files and CoNLL-U give the same sentences to every command."""

import json

import pytest

from glossator.corpus.concordance import Concordance
from glossator.documents.questions import read_questions
from glossator.documents.reading import read_blocks
from glossator.progress import silent
from glossator.tag.sources import sources_in_files

PAGE = """<!doctype html>
<html><head><title>Birds &amp; beasts</title><style>p { color: red }</style>
<script>if (a < b) write("<p>A crane.</p>")</script></head>
<body><h1>Marshes</h1><!-- <p>A crane.</p> -->
<p><span class="drop">W</span>inter came &amp; went.
   The <em>crane</em> waded<br>in the
   <a href="x.html" title="a > b">marsh</a> at&#32;dawn.<p>It froze
</body></html>"""
WADED = "The crane waded in the marsh at dawn."
KORP = """<!-- #vrt positional-attributes: word ref lemma pos -->
<text id="t1" title="a > b">
<paragraph id="p1">
<sentence id="s1">
Banks\t1\t|bank|\tN
fail\t2\tfail\t_
</sentence>
<!-- a comment
of two lines -->
<sentence id="s2">
R&amp;D\t1\tR&amp;D\tN
!\t2\t!\tPunct
</sentence>
</paragraph>
</text>
"""


@pytest.fixture
def read(tmp_path):
    def sources(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return list(sources_in_files([tmp_path / name], "utf-8", None, silent))

    return sources


def tags(source):
    return [(source.text[tag.start : tag.end], tag.lemma, tag.pos) for tag in source.tags]


@pytest.mark.parametrize("name", ["a.html", "a.txt", "page"])
@pytest.mark.parametrize("page", [PAGE, PAGE.replace("\n", "\r\n")], ids=["LF", "CRLF"])
def test_a_page_is_read_as_it_is_shown(read, tmp_path, name, page):
    found, path = read(name, page), tmp_path / name
    assert [(s.text, s.line, page[s.offset : s.offset + 2]) for s in found] == [
        ("Marshes", 4, "Ma"),
        ("Winter came & went.", 5, "W<"),
        (WADED, 6, "Th"),
        ("It froze", 7, "It"),
    ]
    _, (cited,) = Concordance([path], "en", "utf-8", silent).sample("crane", 9)
    assert (cited.use.sentence, cited.line, cited.document) == (WADED, 6, "Birds & beasts")
    assert "".join(read_blocks(path, "utf-8")).split() == " ".join(s.text for s in found).split()
    asked = list(read_questions(path, "utf-8", "en", "crane", str))[1]
    assert asked.use.own_sentence().sentence.split() == WADED.split()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", "<TEI><p>The <hi>cr</hi>ane waded\n  in the marsh at dawn.</p></TEI>"),
        ("a.xml", "<a><b><![CDATA[<p>The crane waded in the marsh at dawn.</p>]]></b></a>"),
        ("a.jsonl", json.dumps({"text": f"{WADED.replace('crane', '<b>crane</b>')}<br />"})),
        ("standard input", f"<p>{WADED}</p>"),
    ],
)
def test_other_markup_is_dropped_too(read, name, text):
    assert [(source.text, source.line) for source in read(name, text)] == [(WADED, 1)]


def test_a_broken_word_is_counted_and_cited_whole(tmp_path):
    (path := tmp_path / "a.txt").write_text("Its mem-\nbers saw the gar\u200bden.", "utf-8")
    corpus = Concordance([path], "en", "utf-8", silent)
    found = [corpus.sample(word, 9)[1][0].use.target for word in ("member", "garden")]
    assert found == ["mem-\nbers", "gar\u200bden"]
    assert corpus.counts(["mem", "gar"]) == {}
    assert "members" in "".join(read_blocks(path, "utf-8"))


@pytest.mark.parametrize("name", ["a.vrt", "korp"])
def test_korps_sentences_and_tags(read, name):
    first, second = read(name, KORP)
    assert (first.text, second.text, second.document) == ("Banks fail", "R&D!", "a > b")
    assert tags(first) == [("Banks", "bank", "N"), ("fail", "fail", "")]
    assert tags(second) == [("R&D", "R&D", "N"), ("!", "!", "Punct")]


@pytest.mark.parametrize("row", ["{0}\t{1}\t{2}\n", "{0}\t{2}\t{1}\n"])
def test_vertical_columns_with_no_header_come_in_either_order(read, row):
    given = [("Banks", "bank", "NNS"), ("fail", "fail", "VBP"), (".", ".", "SENT")]
    found = read("a.vert", "".join(row.format(*token) for token in given * 2))
    assert [tags(source) for source in found] == [given, given]


def test_conllu_gives_its_tags(read):
    rows = ["1-2 Don't _ _ _", "1 Do do AUX VB", "2 n't not _ RB", "2.1 x x X _"]
    rows += ["3-4 del _ _ _", "3 de de ADP _", "4 el _ _ _"]
    text = "".join(row.replace(" ", "\t") + "\t_" * 5 + "\n" for row in rows)
    (source,) = read("a.conllu", text)
    assert tags(source) == [
        ("Do", "do", "AUX"),
        ("n't", "not", "RB"),
        ("del", "de", "ADP"),
        ("del", "", ""),
    ]
