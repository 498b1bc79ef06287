"""FictionBook, whose bodies are read as the HTML that they stand for."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import tostring

from glossator.documents.chapters import numbered, under_headings
from glossator.documents.formats import Passage
from glossator.files.markup import read_elements

_AS_HTML = {
    "title": "h2", "subtitle": "p", "text-author": "p", "stanza": "p", "cite": "blockquote",
    "emphasis": "em", "strikethrough": "s", "style": "span", "v": "div", "empty-line": "hr",
}  # fmt: skip


def _pages(path: Path) -> Iterator[str]:
    for body in read_elements(path, {"body"}):
        for element in body.iter():
            element.tag = _AS_HTML.get(element.tag, element.tag)
            if element.tag == "a":
                is_note = element.get("type") == "note"
                element.attrib = {"role": "doc-noteref"} if is_note else {"href": "#"}
        yield tostring(body, "unicode")


def passages(path: Path) -> Iterator[Passage]:
    return numbered(under_headings(_pages(path)), path, "FictionBook")
