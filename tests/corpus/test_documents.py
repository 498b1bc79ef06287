"""Books, papers and subtitles are read as their reader sees them."""

import io
import zipfile

import pytest

from glossator import GlossatorError
from glossator.progress import silent
from glossator.tag.sources import sources_in_files

CONTAINER = '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>'
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
<item id="z" href="z%20z.xhtml" media-type="application/xhtml+xml"/>
<item id="n" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
</manifest><spine><itemref idref="n"/><itemref idref="z"/><itemref idref="a"/></spine></package>"""
BOOK = {
    "META-INF/container.xml": CONTAINER,
    "b/book.opf": PACKAGE,
    "b/nav.xhtml": '<p><nav><a href="z%20z.xhtml">Dawn</a><a href="a.xhtml">Dusk</a></nav></p>',
    "b/a.xhtml": "<html><body><p>The <i>tide</i> went out.</p></body></html>",
    "b/z z.xhtml": "<html><style>p {}</style><body><p>Oars &amp; ropes.</p></body></html>",
}
WORD = """<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Rigging</w:t></w:r></w:p>
<w:p><w:r><w:t>A hal</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>yard</w:t></w:r>
<w:del><w:r><w:delText> never</w:delText></w:r></w:del>
<w:r><w:t xml:space="preserve"> lifts a sail.</w:t></w:r></w:p></w:body></w:document>"""


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def pdf_of(pages):
    """Each page is a list of lines, each with its height on the page."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    parts = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        text = " ".join(f"BT /F 10 Tf 50 {y} Td ({line}) Tj ET" for y, line in lines)
        page = f"/Parent 2 0 R/MediaBox[0 0 400 500]/Resources{font}/Contents {len(parts) + 2} 0 R"
        parts += [f"<</Type/Page{page}>>", f"<</Length {len(text)}>>stream\n{text}\nendstream"]
    body = "".join(f"{n} 0 obj\n{part}\nendobj\n" for n, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


@pytest.fixture
def read(tmp_path):
    def sentences(name, content):
        (path := tmp_path / name).write_bytes(content.encode() if type(content) is str else content)
        return [(s.document, s.text) for s in sources_in_files([path], "utf-8", None, silent)]

    return sentences


@pytest.mark.parametrize("name", ["book.epub", "BOOK.EPUB", "piped"])
def test_a_book_comes_in_reading_order_under_its_chapters(read, name):
    assert read(name, zipped(BOOK)) == [("Dawn", "Oars & ropes."), ("Dusk", "The tide went out.")]


def test_a_word_document_joins_its_runs_and_drops_what_was_deleted(read):
    found = read("notes.docx", zipped({"word/document.xml": WORD}))
    assert found == [("Rigging", "Rigging"), ("Rigging", "A halyard lifts a sail.")]


def test_a_pdf_has_its_lines_and_hyphens_joined_and_no_running_heads(read):
    bodies = [
        ["The crew had been waiting for the har-", "bour master since the morning, and the"],
        ["well-known pilot came at last with a well-", "known excuse for keeping them all there."],
        ["They sailed on the evening tide with a", "fair wind behind them and a full hold."],
    ]
    pages = [
        [(470, "A Sea Story"), (400, first), (388, second), (30, str(number))]
        for number, (first, second) in enumerate(bodies, 1)
    ]
    first = (
        "The crew had been waiting for the harbour master since the morning, and the well-known "
        "pilot came at last with a well-known excuse for keeping them all there."
    )
    assert read("story.pdf", pdf_of(pages)) == [("page 1", first), ("page 3", " ".join(bodies[2]))]


def test_markdown_has_no_link_targets_or_code(read, tmp_path, glossary, command):
    text = "---\ntitle: drum\n---\n# Boats\n\nA [*coracle*](drum) and `drum`.\n\n    drum\n"
    assert [place for place, _ in read("a.md", text)] == ["Boats", "Boats"]
    out = command("tag", tmp_path / "a.md", "--dictionary", glossary, "--format", "text").out
    assert "coracle (noun)" in out and "drum (" not in out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.srt", "1\r\n00:01:05,000 --> 00:01:06,000\r\n<i>We will not give</i>\r\n\r\n"
         "2\r\n00:01:06,100 --> 00:01:07,000\r\nup the ship.\r\n"),
        ("a.vtt", "WEBVTT\n\nNOTE a remark\n\n01:05.000 --> 01:06.000 line:0\n<v Ann>We will not "
         "give...\n\nlast\n01:09.000 --> 01:10.000\n...up the ship.\n"),
    ],
)  # fmt: skip
def test_a_sentence_runs_across_cues(read, name, text):
    assert read(name, text) == [("00:01:05", "We will not give up the ship.")]


LOCK = '<encryption><CipherReference URI="b/a.xhtml"/></encryption>'
BOMB = '<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf_of([[]]), "it is a scan"),
        ("a.pdf", b"%PDF-1.4\nnothing more", "is damaged"),
        ("a.epub", zipped(BOOK)[:300], "is damaged"),
        ("a.epub", zipped(BOOK | {"META-INF/encryption.xml": LOCK}), "locked with DRM"),
        ("a.epub", zipped(BOOK | {"b/book.opf": BOMB}), "entit"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "locked with a password"),
        ("a.docx", zipped({"word/document.xml": BOMB}), "entit"),
        ("a.srt", "Just a line.", "has no subtitles"),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_a_refusal_names_its_cause(read, name, content, cause):
    with pytest.raises(GlossatorError, match=cause):
        read(name, content)
