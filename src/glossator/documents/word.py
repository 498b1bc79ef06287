"""Word documents, which mammoth turns into HTML."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, tostring

from glossator.documents.chapters import Zipped, numbered, under_headings, unless_damaged
from glossator.documents.formats import Passage
from glossator.errors import GlossatorError, need_extra
from glossator.files.markup import check_xml

TEXT = "word/document.xml"
_STYLES = "word/styles.xml"
_HOLDS_TEXT = re.compile(r"word/(document|footnotes|endnotes)\d*\.xml")
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
# mammoth recurses too deeply in nested tables, and drops the text of the others.
_WRAPPERS = {"tbl", "tr", "tc", "fldSimple", "ruby", "rubyBase", "dir", "bdo"}


def _attribute(element: Element, name: str) -> str:
    return element.get(element.tag.rpartition("}")[0] + "}" + name, "")


def _is_hidden(element: Element, styles: set[str]) -> bool:
    """Of a run or a style. Its own setting outranks that of the style that it names."""
    if (vanish := element.find("{*}rPr/{*}vanish")) is not None:
        return _attribute(vanish, "val") not in ("0", "false", "off")
    return any(_attribute(own, "val") in styles for own in element.iterfind("{*}rPr/{*}rStyle"))


def _shown(parent: Element, hidden_styles: set[str]) -> Iterator[Element]:
    """Its children, less the hidden runs and deleted rows, and with wrappers taken off."""
    for child in parent:
        name = child.tag.rpartition("}")[2]
        if name == "r" and _is_hidden(child, hidden_styles):
            continue
        if name not in _WRAPPERS:
            child[:] = list(_shown(child, hidden_styles))
            yield child
        elif child.find("{*}trPr/{*}del") is None:
            yield from _shown(child, hidden_styles)


def _simplified(parts: Zipped) -> IO[bytes]:
    """A copy of the document that has no pictures, and only the text that Word shows."""
    styles = parts.xml(_STYLES) if _STYLES in parts.names else Element("")
    hidden = {_attribute(style, "styleId") for style in styles if _is_hidden(style, set())}
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name in parts.names:
            if _HOLDS_TEXT.fullmatch(name):
                root = parts.xml(name)
                root[:] = list(_shown(root, hidden))
                archive.writestr(name, tostring(root, "utf-8"))
            elif name.lower().endswith((".xml", ".rels")):
                check_xml(data := parts.read(name), f"{parts.path}: {name}")
                archive.writestr(name, data)
    return copy


def _pages(parts: Zipped) -> Iterator[str]:
    import mammoth

    page = mammoth.convert_to_html(
        _simplified(parts), convert_image=lambda _: [], style_map="p.Title => h1:fresh"
    ).value
    yield re.sub(r'<a href="#(?:foot|end)note-[^<]*</a>', "", page)


def passages(file: IO[bytes], path: Path) -> Iterator[Passage]:
    need_extra("documents", f"{path}: a Word document")
    if file.read(4) == _OFFICE_CONTAINER:
        raise GlossatorError(
            f"{path} is locked with a password, or is an old .doc. Save it as .docx with none."
        )
    with unless_damaged(path, "Word document"):
        return numbered(under_headings(_pages(Zipped(file, path))), path, "Word document")
