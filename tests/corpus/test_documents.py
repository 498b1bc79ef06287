"""Books, papers and subtitles are read as their reader sees them."""

import io
import zipfile

import pytest

from glossator import GlossatorError
from glossator.documents.reading import corpus_files
from glossator.errors import GlossatorWarning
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


def book_of(body, **files):
    """A book whose second chapter has this body."""
    page = body if type(body) is bytes else f"<html><body>{body}</body></html>"
    return zipped(BOOK | {"b/a.xhtml": page} | {f"b/s.{name}": own for name, own in files.items()})


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('Up the <span epub:type="pagebreak">41</span>rickety stairs', "Up the rickety stairs"),
        ('Up the <span role="doc-pagebreak">xiv</span> stairs', "Up the stairs"),
        ('Up the<span class="pagenum"><a id="p">[Pg 5]</a></span> stairs', "Up the stairs"),
        ('Up the <span epub:type="pagebreak" title="4">civil</span> list', "Up the civil list"),
        ('So <span epub:type="pagebreak" title="4">I</span> left', "So I left"),
        ('So <span epub:type="pagebreak" id="p"/>40 men left', "So 40 men left"),
        ('A sextant<a epub:type="noteref" href="#n"><sup>a</sup></a> lay', "A sextant lay"),
        ('A sextant<a href="notes.xhtml#n">1</a> lay', "A sextant¹ lay"),
        ('A sextant<span class="up">12</span> lay', "A sextant¹² lay"),
        ('See chapter <a href="#c">3</a> now', "See chapter 3 now"),
        ('<span class="aside">10</span>The curlew calls', "The curlew calls"),
        ('<span class="aside">I</span>t calls', "It calls"),
        ('<img alt="H" src="h.png"/>erons wade', "Herons wade"),
        ('<img alt="A" src="a.png"/> heron wades', "A heron wades"),
        ('<img alt="A" src="a.png"/>Herons wade', "Herons wade"),
        ("A <ruby><rb>lan</rb><rt>LAN</rt><rb>tern</rb><rt>turn</rt></ruby>", "A lantern"),
        ("<svg><title>Art</title><text>A badger</text><text>digs</text></svg>", "A badger digs"),
        ('<svg><text><tspan y="1">It</tspan><tspan y="9">digs</tspan></text></svg>', "It digs"),
    ],
)
def test_only_a_books_words_are_read(read, body, text):
    css = "span.up { vertical-align: super } /* a } */ .b, .aside {float: left}"
    assert read("a.epub", book_of(f"<p>{body}</p>", css=css))[1:] == [("Dusk", text)]


def test_a_chapter_is_read_in_its_declared_encoding(read):
    page = '<?xml version="1.0" encoding="iso-8859-1"?><p>La cigüeña</p>'.encode("latin-1")
    assert read("a.epub", book_of(page))[1] == ("Dusk", "La cigüeña")
    with pytest.raises(GlossatorError, match=r"a\.xhtml is not utf-8 text"):
        read("a.epub", book_of("<p>cigüeña</p>".encode("latin-1")))


def test_a_missing_page_costs_a_warning(read):
    with pytest.warns(GlossatorWarning, match=r"does not hold: b/a\.xhtml"):
        found = read("a.epub", zipped({k: v for k, v in BOOK.items() if k != "b/a.xhtml"}))
    assert found == [("Dawn", "Oars & ropes.")]


def test_chapters_are_named_by_the_toc_and_not_by_the_first_nav(read):
    nav = """<p xmlns:epub="http://www.idpf.org/2007/ops">
    <nav epub:type="landmarks"><a href="a.xhtml">Start</a></nav>
    <nav epub:type="toc"><a href="a.xhtml">Dusk</a></nav></p>"""
    assert read("a.epub", zipped(BOOK | {"b/nav.xhtml": nav}))[1][0] == "Dusk"


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_project_gutenbergs_header_and_licence_are_left_out(read, name):
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK WEIR ***"
    parts = ["Free of cost.", marker.format("START"), "A heron.", marker.format("END"), "Terms."]
    text = "\n\n".join(part if name == "a.txt" else f"<p>{part}</p>" for part in parts * 2)
    with pytest.warns(GlossatorWarning, match="licence are left out"):
        assert read(name, text) == [("", "A heron.")] * 2


def test_only_a_fictionbooks_bodies_are_read(read):
    book = """<?xml version="1.0" encoding="windows-1251"?>
    <FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0" xmlns:l="l">
    <description><genre>prose</genre></description><body><section><title><p>Утро</p></title>
    <p>Ц<emphasis>апля</emphasis><a l:href="#n" type="note">[1]</a> спит.</p></section></body>
    <binary id="c">iVBOR</binary></FictionBook>"""
    assert read("a.fb2", book.encode("cp1251")) == [("Утро", "Утро"), ("Утро", "Цапля спит.")]


def word_of(body):
    return zipped(
        {"word/document.xml": f"{WORD.partition(chr(10))[0]}{body}</w:body></w:document>"}
    )


def test_word_shows_fields_and_not_hidden_text(read):
    body = """<w:p><w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>A </w:t></w:r>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret </w:t></w:r>
    <w:fldSimple w:instr="REF a"><w:r><w:t>heron</w:t></w:r></w:fldSimple></w:p>"""
    assert read("a.docx", word_of(body)) == [("", "A heron")]


def test_words_tables_may_nest_as_deep_as_its_xml(read):
    def nested(depth):
        inner = "<w:p><w:r><w:t>A heron</w:t></w:r></w:p>"
        return word_of("<w:tbl><w:tr><w:tc>" * depth + inner + "</w:tc></w:tr></w:tbl>" * depth)

    assert read("a.docx", nested(64)) == [("", "A heron")]
    with pytest.raises(GlossatorError, match="over 200 levels"):
        read("a.docx", nested(70))


@pytest.mark.parametrize(
    ("text", "cause"), [(BOMB, "entity 'b'"), ("<a>&nbsp;" * 201, "over 200 levels")]
)
def test_a_corpus_in_xml_is_held_to_the_limits(read, text, cause):
    with pytest.raises(GlossatorError, match=cause):
        read("a.xml", text)


def test_a_deep_markdown_list_is_read_or_refused(read):
    def outline(depth):
        return "".join(f"{'  ' * level}- step\n" for level in range(depth)) + "\nThe end."

    assert [text for _, text in read("a.md", outline(30))] == ["step"] * 30 + ["The end."]
    with pytest.raises(GlossatorError, match="line 50: lists or quotations are nested"):
        read("a.md", outline(60))


def test_prose_between_two_rules_is_not_front_matter(read):
    found = read("a.md", "---\nAnn: I will not go.\n\nA heron stood.\n\n---\n")
    assert [text for _, text in found] == ["Ann: I will not go.", "A heron stood."]
    assert read("a.md", "---\nTitle: Oars\ntags:\n  - a\n---\nGo.") == [("", "Go.")]


def test_a_long_markdown_paragraph_keeps_its_text_and_places(tmp_path):
    line = "An *oar* &amp; a [rope. It](x) is long. "
    (path := tmp_path / "a.md").write_text(line * 1000)
    found = list(sources_in_files([path], "utf-8", None, silent))
    assert [own.text for own in found] == ["An oar & a rope.", "It is long."] * 1000
    assert found[-2].offset == 999 * len(line)


def test_only_a_licence_is_left_out_of_a_folder(tmp_path):
    stories = ["citation-needed.txt", "license-to-roam.txt"]
    for name in [*stories, "LICENSE", "LICENSE-CC-BY-4.0.txt", "README.es.md", "CITATION.cff"]:
        (tmp_path / name).write_text("A heron.")
    assert [path.name for path in corpus_files([tmp_path])] == stories


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It leaves at 6 p.m. Friday and stops twice.", 1),
        ("It leaves at 6 a.m. EST, or at 9 P.M. March 3.", 1),
        ("It leaves at 6 p.m. March on, then.", 2),
        ("It was parchment.¹ It burned.", 2),
        ("(a) the tenant shall keep the garden and the fence in\n    good order; and\n", 1),
    ],
)
def test_where_a_sentence_ends(read, text, count):
    assert len(read("a.txt", text)) == count


def drawn(*pages):
    """Each page is a list of texts, each with its place and size."""
    move = ") Tj /F {2} Tf 1 0 0 1 {0} {1} Tm ({3}"
    return pdf_of([[(0, "".join(move.format(*own) for own in page))] for page in pages])


def test_a_pdfs_accents_and_note_marks_join_their_words(read):
    page = [(50, 400, 10, "El m"), (71, 400, 10, r"\302"), (70, 400, 10, "edico")]
    page += [(94.6, 404, 6, "1"), (101, 400, 10, "vino 2 veces.")]
    assert read("a.pdf", drawn(page)) == [("page 1", "El médico¹ vino 2 veces.")]


def test_a_pdfs_columns_are_read_in_turn_however_they_are_drawn(read):
    left = ["The ferryman kept a", "ledger of every trip", "that he ever made."]
    right = ["Down the valley a", "bridge was being built", "of plain grey stone."]
    page = [
        (x, 400 - 12 * row, 10, column[row])
        for row in range(3)
        for x, column in ((50, left), (220, right))
    ]
    assert [text for _, text in read("a.pdf", drawn(page))] == [" ".join(left), " ".join(right)]


def test_a_footnote_waits_for_the_end_of_its_paragraph(read):
    first = [(50, 90, 10, "The ferryman would not take the"), (50, 60, 7, "1 See the records.")]
    first.insert(0, (50, 102, 10, "It was the worst of the winter."))
    found = read("a.pdf", drawn(first, [(50, 440, 10, "travellers across.")]))
    assert found[1:] == [
        ("page 1", "The ferryman would not take the travellers across."),
        ("page 1", "1 See the records."),
    ]


def test_a_repeated_bullet_is_read_and_an_empty_page_is_named(read):
    slide = [(470, "Birds"), (420, "A heron stood by.")]
    with pytest.warns(GlossatorWarning, match="no text on page 6"):
        found = read("a.pdf", pdf_of([slide] * 5 + [[]]))
    assert [text for _, text in found] == ["A heron stood by."] * 5
