"""EPUB, read by its specification, since the usual library for it is under the AGPL."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from glossator.documents.chapters import Zipped, chapter_name, numbered, unless_damaged
from glossator.documents.formats import Passage
from glossator.errors import GlossatorError, some_of, warn
from glossator.text.html import Block, html_blocks
from glossator.text.marks import class_styles

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_TYPE = "{http://www.idpf.org/2007/ops}type"
_DECLARED = re.compile(rb"""<(?:\?xml[^<>]*encoding|meta[^<>]*charset)\s*=\s*["']?([\w.:-]+)""")


class Epub(Zipped):
    """Every name is a path within the zip.

    `package` names the package document, `items` has the attributes of each file in its
    manifest, and `spine` lists the pages in reading order, less the table of contents.
    """

    def __init__(self, file: IO[bytes], path: Path, encoding: str = "utf-8") -> None:
        super().__init__(file, path)
        self._encoding = encoding
        self.package = self.xml(CONTAINER).findall(".//{*}rootfile")[0].attrib["full-path"]
        tree = self.xml(self.package)
        self.version = tree.get("version", "2")
        self.items = {
            _target(self.package, item.get("href", "")): item.attrib
            for item in tree.iterfind(".//{*}item")
        }
        names = {item.get("id"): name for name, item in self.items.items()}
        listed = (own.get("idref", "") for own in tree.iterfind(".//{*}itemref"))
        order = list(dict.fromkeys(names.get(own, own) for own in listed))
        self.missing = [name for name in order if name not in self.names]
        self.spine = [
            name for name in order if name in self.names and _is_page(self.items.get(name, {}))
        ]
        if _ENCRYPTION in self.names:  # A free book may have it too, for its fonts.
            locked = self.xml(_ENCRYPTION).iterfind(".//{*}CipherReference")
            if {unquote(own.get("URI", "")) for own in locked} & set(self.spine):
                raise GlossatorError(f"{path} is locked with DRM. Use a copy that has none.")

    def text(self, name: str) -> str:
        return self.decoded(name)[0]

    def decoded(self, name: str) -> tuple[str, str]:
        """A page, and its encoding: the one that it declares, or else the one that was given."""
        data = self.read(name)
        declared = found[1].decode() if (found := _DECLARED.search(data, 0, 1024)) else "utf-8"
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            declared = "utf-16"
        elif data.startswith(b"\xef\xbb\xbf") or declared.lower() == "utf-16":
            declared = "utf-8-sig"
        for encoding in declared, self._encoding:
            with suppress(UnicodeError, LookupError):
                return data.decode(encoding), encoding
        raise GlossatorError(
            f"{self.path}: {name} is not {declared} text. Name its encoding with --encoding."
        )

    def _links(self, name: str) -> Iterator[tuple[str, str]]:
        """The target and title of each entry in a table of contents."""
        tree = self.xml(name)
        for point in tree.iterfind(".//{*}navPoint"):
            if (content := point.find("{*}content")) is not None:
                yield content.get("src", ""), point.findtext("{*}navLabel/{*}text", "")
        # The other navs list printed pages, figures and landmarks.
        navs = tree.findall(".//{*}nav")
        marked = [nav for nav in navs if "toc" in nav.get(_TYPE, "").split()]
        for nav in (marked or [nav for nav in navs if not nav.get(_TYPE)])[:1]:
            yield from ((a.get("href", ""), "".join(a.itertext())) for a in nav.iterfind(".//{*}a"))

    @cached_property
    def titles(self) -> dict[str, str]:
        """By `file` or `file#anchor`. A broken table of contents costs only these names."""
        tables = [name for name, item in self.items.items() if _is_contents(item)]
        for name in sorted(tables, key=lambda name: "properties" not in self.items[name]):
            with suppress(GlossatorError, KeyError):
                if links := list(self._links(name)):
                    return {_target(name, link): chapter_name(title) for link, title in links}
        return {}

    @cached_property
    def styles(self) -> dict[str, str]:
        """What the book's style sheets say of each class, as `html_blocks` takes it."""
        sheets = sorted(name for name in self.names if name.lower().endswith(".css"))
        return class_styles("\n".join(self.read(name).decode("latin-1") for name in sheets))

    def blocks(self) -> Iterator[tuple[Block, str]]:
        """Each with its chapter: by the table of contents, or else by the headings."""
        titles, chapter = self.titles, ""
        for number, name in enumerate(self.spine, 1):
            chapter = titles.get(name, chapter) if titles else f"part {number}"
            for block in html_blocks([self.text(name)], styles=self.styles):
                for anchor in block.anchors:
                    chapter = titles.get(f"{name}#{anchor}", chapter)
                if block.is_heading and not titles:
                    chapter = chapter_name(block.text)
                yield block, chapter


def _is_contents(item: dict[str, str]) -> bool:
    return "nav" in item.get("properties", "").split() or "dtbncx" in item.get("media-type", "")


def _is_page(item: dict[str, str]) -> bool:
    return bool(re.search("html|svg", item.get("media-type", "html"))) and not _is_contents(item)


def _target(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))


def _passages(book: Epub) -> Iterator[Passage]:
    if book.missing:
        warn(f"{book.path} lists pages that it does not hold: {some_of(book.missing)}.")
    yield from numbered(book.blocks(), book.path, "EPUB")


def passages(file: IO[bytes], path: Path, encoding: str) -> Iterator[Passage]:
    with unless_damaged(path, "EPUB"):
        return _passages(Epub(file, path, encoding))
