"""EPUB, Word and Markdown: paragraphs under the names of their chapters."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING
from urllib.parse import unquote
from xml.etree import ElementTree

from glossator.documents.formats import Passage
from glossator.errors import GlossatorError, need_extra
from glossator.files.markup import check_xml
from glossator.files.opening import check_zip, read_text, refuse_binary
from glossator.text.html import Block, html_blocks, html_text
from glossator.text.tokens import with_whole_lines

if TYPE_CHECKING:
    from markdown_it.token import Token

EPUB_CONTAINER, WORD_TEXT = "META-INF/container.xml", "word/document.xml"
LARGEST_PART = 1 << 26
_LONGEST_NAME = 200
_EPUB_ENCRYPTION = "META-INF/encryption.xml"
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*?^\1", re.DOTALL | re.MULTILINE)


def _name(heading: str) -> str:
    return " ".join(heading.split())[:_LONGEST_NAME]


def _paragraph(text: str, number: int, chapter: str) -> Passage:
    """A book has no lines to cite, so its paragraphs' numbers stand for them."""
    text = with_whole_lines(text, 0 if "\n" in text else None)
    return Passage(text, number, origins=[(0, number, 0)], places=[(0, chapter)])


@contextmanager
def _unless_damaged(path: Path, kind: str) -> Iterator[None]:
    faults = zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError
    try:
        yield
    except (*faults, RuntimeError, ElementTree.ParseError) as error:
        reason = str(error).strip("\"'.")
        raise GlossatorError(f"{path} is damaged, or is no {kind}: {reason}.") from None


def _opened(file: IO[bytes], path: Path) -> zipfile.ZipFile:
    check_zip(archive := zipfile.ZipFile(file), path)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise GlossatorError(f"{path} is locked with a password. Save a copy without one.")
    return archive


def _part(archive: zipfile.ZipFile, name: str, path: Path) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_PART:
        raise GlossatorError(f"{path}: {name} is over {LARGEST_PART >> 20} MB. Split the book.")
    return archive.read(name)


class _Epub:
    """Read by its specification, since the usual library for it is under the AGPL."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.archive, self.path = _opened(file, path), path
        root = self._xml(EPUB_CONTAINER).findall(".//{*}rootfile")[0].attrib["full-path"]
        package = self._xml(root)
        items = {item.get("id"): item.attrib for item in package.iterfind(".//{*}item")}
        listed = (items[own.get("idref")] for own in package.iterfind(".//{*}itemref"))
        self.files = [
            _target(root, item["href"])
            for item in listed
            if "html" in item.get("media-type", "html") and not _is_contents(item)
        ]
        self.contents = [_target(root, own["href"]) for own in items.values() if _is_contents(own)]
        if _EPUB_ENCRYPTION in self.archive.namelist():  # also of a free book's fonts
            locked = self._xml(_EPUB_ENCRYPTION).iterfind(".//{*}CipherReference")
            if {unquote(own.get("URI", "")) for own in locked} & set(self.files):
                raise GlossatorError(f"{path} is locked with DRM. Use a copy that has none.")

    def _xml(self, name: str) -> ElementTree.Element:
        check_xml(data := _part(self.archive, name, self.path), f"{self.path}: {name}")
        return ElementTree.fromstring(data)

    def _titles(self) -> dict[str, str]:
        """By `file` or `file#anchor`. A broken table of contents costs only these names."""
        titles: dict[str, str] = {}
        for name in self.contents:
            try:
                tree = self._xml(name)
            except (GlossatorError, KeyError):
                continue
            links = [
                (point.find("{*}content"), "src", point.findtext("{*}navLabel/{*}text", ""))
                for point in tree.iterfind(".//{*}navPoint")
            ]
            for nav in tree.findall(".//{*}nav")[:1]:  # later ones list pages and landmarks
                links += [(a, "href", "".join(a.itertext())) for a in nav.iterfind(".//{*}a")]
            titles |= {
                _target(name, link.get(key, "")): _name(title)
                for link, key, title in links
                if link is not None
            }
        return titles

    def blocks(self) -> Iterator[tuple[Block, str]]:
        """Each with its chapter: by the table of contents, or else by the headings."""
        titles, chapter = self._titles(), ""
        for number, name in enumerate(dict.fromkeys(self.files), 1):
            data = _part(self.archive, name, self.path)
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            chapter = titles.get(name, chapter) if titles else f"part {number}"
            for block in html_blocks([text]):
                for anchor in block.anchors:
                    chapter = titles.get(f"{name}#{anchor}", chapter)
                if block.is_heading and not titles:
                    chapter = _name(block.text)
                yield block, chapter


def _is_contents(item: dict[str, str]) -> bool:
    return "nav" in item.get("properties", "").split() or "dtbncx" in item.get("media-type", "")


def _target(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))


def _numbered(blocks: Iterable[tuple[Block, str]], path: Path, kind: str) -> Iterator[Passage]:
    number = 0
    with _unless_damaged(path, kind):
        for number, (block, chapter) in enumerate(blocks, 1):
            yield _paragraph(block.text, number, chapter)
    if not number:
        raise GlossatorError(f"{path} has no text. If its pages are pictures, run OCR on them.")


def epub_passages(file: IO[bytes], path: Path) -> Iterator[Passage]:
    with _unless_damaged(path, "EPUB"):
        return _numbered(_Epub(file, path).blocks(), path, "EPUB")


def _word_blocks(file: IO[bytes], archive: zipfile.ZipFile, path: Path) -> Iterator[tuple]:
    import mammoth

    for name in archive.namelist():
        if name.lower().endswith((".xml", ".rels")):
            check_xml(_part(archive, name, path), f"{path}: {name}")
    page = mammoth.convert_to_html(
        file, convert_image=lambda _: [], style_map="p.Title => h1:fresh"
    ).value
    chapter = ""
    for block in html_blocks([re.sub(r'<a href="#(?:foot|end)note-[^<]*</a>', "", page)]):
        chapter = _name(block.text) if block.is_heading else chapter
        yield block, chapter


def docx_passages(file: IO[bytes], path: Path) -> Iterator[Passage]:
    need_extra("documents", f"{path}: a Word document")
    if file.read(4) == _OFFICE_CONTAINER:
        raise GlossatorError(
            f"{path} is locked with a password, or is an old .doc. Save it as .docx with none."
        )
    with _unless_damaged(path, "Word document"):
        return _numbered(_word_blocks(file, _opened(file, path), path), path, "Word document")


def _pieces(inline: "Token") -> Iterator[tuple[str, str]]:
    """What each part of a paragraph shows, and text by which to find it in the file."""
    for token in inline.children or []:
        if token.type == "text":
            yield token.content, token.content
        elif token.type == "code_inline":  # its backticks tell later steps that it is no word
            yield f"`{token.content.replace('`', '')}`", token.markup
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            yield " " if token.type == "softbreak" else "\n", ""


def markdown_passages(path: Path, encoding: str) -> Iterator[Passage]:
    from markdown_it import MarkdownIt

    with read_text(path, encoding, newline="") as file:
        refuse_binary(source := file.read(LARGEST_PART + 1), path)
    if len(source) > LARGEST_PART:
        raise GlossatorError(f"{path} has over {LARGEST_PART:,} characters. Split it into parts.")
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", source)), len(source)]
    body = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), source)
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(body)
    chapter, at = "", 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not token.map or token.type not in ("inline", "html_block"):
            continue
        (first, last), text = token.map, ""
        at, line = max(at, starts[first]), first + 1
        origins = [(0, line, at)]
        for shown, written in _pieces(token):
            if written and (found := source.find(written, at, starts[last])) >= 0:
                while starts[line] <= found:
                    line += 1
                origins.append((len(text), line, found))
                at = found + len(written)
            text += shown
        if token.type == "html_block":
            text = html_text(token.content)
        if before and before.type == "heading_open":
            chapter = _name(text)
        yield Passage(text, first + 1, origins=origins, places=[(0, chapter)])
