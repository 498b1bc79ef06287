"""The text that a browser would show of HTML. XML is read in the same way."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

import regex

from glossator.text import marks
from glossator.text.function_words import word_set

# Any element that is in none of these sets stands between two words.
_INLINE = word_set("""
    a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb ruby s samp
    small span strike strong sub sup time tspan tt u var wbr hi emph
""")
_BLOCKS = word_set("""
    address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html label legend li
    main menu nav ol option p pre section summary table td textarea th title tr ul
    doc text item note para paragraph sentence
""")
_UNSEEN = word_set("script style template noscript iframe math rt rtc rp teiheader")
_UNSEEN_IN_SVG = word_set("title desc metadata defs")
_EMPTY = word_set("area base br col embed hr img input link meta source track wbr")
_INITIAL = regex.compile(r"\p{P}?\p{Lu}")
_CAPITALISED = regex.compile(r"\p{Lu}\p{Ll}")
_PAGE = re.compile(r"\s*+(?:<[?!][^>]*+>\s*+)*?<(?:!doctype\s+html|html|body)\b", re.I)
_FRAGMENT = re.compile(
    r"\s*<(?:head|p|div|h[1-6]|article|section|ul|ol|table)\b[^>]*+>(?!\n\S+\t|\n<s\b)"
)
# The parser is shown no entities, since it would not say how long they were.
_AMPERSAND = "\uffff"
_PIECES = regex.compile(
    r"([ \t\r\n\f]+)|\uffff#?\w{0,32};?|(?:[^ \t\r\n\f\uffff]++| (?![ \t\r\n\f]|$))++"
)


@dataclass
class Block:
    """A paragraph, heading or cell. `origins` gives the line and offset of places in its text."""

    title: str
    parts: list[str] = field(default_factory=list)
    origins: list[tuple[int, int, int]] = field(default_factory=list)
    length: int = 0
    is_heading: bool = False
    anchors: list[str] = field(default_factory=list)
    """The ids of the elements that begin in it, or just before it."""

    @property
    def text(self) -> str:
        return "".join(self.parts)


class _Parser(HTMLParser):
    def __init__(self, xml: bool, styles: Mapping[str, str]) -> None:
        super().__init__()
        self.done: list[Block] = []
        self._xml, self._block, self._gap = xml, Block(""), ""
        self._unseen, self._depth, self._offset = "", 0, 0
        self._within: set[str] = set()
        self._styles, self._initial = dict(styles), ""
        # The element that may hold a mark, with the kind of mark and its own label for it.
        self._marked = self._role = self._label = ""

    def updatepos(self, i: int, j: int) -> int:
        self._offset += max(j - i, 0)
        return super().updatepos(i, j)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen:
            self._depth += tag == self._unseen
        elif self._is_unseen(tag) or _hidden(tag, attrs):
            self._unseen, self._depth = tag, 1
        else:
            self._edge(tag)
            self._within.add(tag)
            named = {name: _plain(value) for name, value in attrs if value}
            self._block.anchors += [named["id"]] if "id" in named else []
            if tag == "doc":
                self._block.title = named.get("title") or named.get("id", "")
            elif tag == "img" and _INITIAL.fullmatch(named.get("alt", "")):
                self._initial = named["alt"]  # A drop cap may be a picture of its letter.
            elif tag == "tspan" and {"y", "dy"} & named.keys():
                self._gap = self._gap or " "
            elif tag not in _EMPTY:
                self._look_for_mark(tag, named)

    def _is_unseen(self, tag: str) -> bool:
        is_code = tag == "code" and "pre" in self._within
        return tag in _UNSEEN or is_code or (tag in _UNSEEN_IN_SVG and "svg" in self._within)

    def _look_for_mark(self, tag: str, named: dict[str, str]) -> None:
        role = marks.role_of(named, self._styles) if named else ""
        clings = self._block.length and not self._gap
        if tag == "sup" or (clings and "#" in named.get("href", "")):
            # A link that is raised as well leads to a note.
            role = role or ("note" if self._role == "raised" else "raised")
        # A whole paragraph may float or be hidden, and yet hold a number that belongs to it.
        if role and self._role not in ("page", "note") and (role == "page" or tag in _INLINE):
            self._marked, self._role = tag, role
            self._label = named.get("aria-label") or named.get("title", "")

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            # The parts of a ruby need no end tags of their own.
            is_ruby = tag == "ruby" and self._unseen in ("rt", "rtc", "rp")
            self._depth -= tag == self._unseen or is_ruby
            self._unseen *= self._depth > 0
        elif tag != "br":
            self._edge(tag)
            self._within.discard(tag)
            self._role *= tag != self._marked

    def _edge(self, tag: str) -> None:
        # A picture's lines of text are placed one by one, so a sentence runs across them.
        if (tag in _BLOCKS and not (tag == "text" and "svg" in self._within)) or (
            self._xml and tag == "s"
        ):
            self.end_block()
        elif tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag not in _INLINE:
            self._gap = self._gap or " "

    def end_block(self) -> None:
        if self._block.length:
            self._block.is_heading = not self._within.isdisjoint(("h1", "h2", "h3"))
            self.done.append(self._block)
            self._block = Block(self._block.title)

    def handle_data(self, data: str) -> None:
        if self._unseen:
            self._styles |= marks.class_styles(data) if self._unseen == "style" else {}
            return
        block, line = self._block, self.getpos()[0]
        if "title" in self._within and not self._xml:
            block.title = " ".join(_plain(data).split())
            return
        if self._role and data.strip():
            is_label = self._role == "page" and data.strip() == self._label and data.isupper()
            if (left := "" if is_label else marks.shown(_plain(data), self._role)) is None:
                self._role = ""
            else:
                data = left
        for found in _PIECES.finditer(data):
            if found[1]:
                line += (ends := found[1].count("\n"))
                kept = "\n" * ends if self._xml or "pre" in self._within else ""
                self._gap = kept or self._gap or " "
                continue
            if self._initial and not _CAPITALISED.match(found[0]):
                self._add(self._initial + " " * data.startswith(" "), line, 0)
            self._add(_plain(found[0]), line, found.start())

    def _add(self, text: str, line: int, start: int) -> None:
        block, gap = self._block, self._gap * bool(self._block.length)
        block.origins.append((block.length + len(gap), line, self._offset + start))
        block.parts.append(gap + text)
        block.length += len(gap) + len(text)
        self._gap = self._initial = ""

    def parse_html_declaration(self, i: int) -> int:
        """The standard library raises on a `<![` that it does not know."""
        if self.rawdata.startswith("<![CDATA[", i):
            if (end := self.rawdata.find("]]>", i)) >= 0:
                self.handle_data(html_text(self.rawdata[i + 9 : end].replace("<![", " ")))
            return end + 3 if end >= 0 else -1
        if self.rawdata.startswith("<![", i):
            return self.parse_bogus_comment(i)
        return super().parse_html_declaration(i)

    def close(self) -> None:
        """The standard library would take quadratic time over tags that never close."""
        if not self.rawdata.startswith("<!--"):
            self.handle_data(self.rawdata)
        self.end_block()


def _plain(text: str) -> str:
    return unescape(text.replace(_AMPERSAND, "&")) if _AMPERSAND in text else text


def _hidden(tag: str, attrs: list[tuple[str, str | None]]) -> bool:
    """Only where an end tag is sure to follow, or all the rest of a page would be lost."""
    closes = tag not in _EMPTY and tag not in ("p", "li", "dt", "dd", "tr", "td", "th", "option")
    return closes and any(name == "hidden" for name, _ in attrs)


def is_page(suffix: str, start: str) -> bool:
    """By a file's suffix or its first characters. Markdown may open with a tag, too."""
    return suffix in (".html", ".htm", ".xhtml") or bool(
        _PAGE.match(start) or (not suffix and _FRAGMENT.match(start))
    )


def html_blocks(
    source: Iterable[str], xml: bool = False, styles: Mapping[str, str] | None = None
) -> Iterator[Block]:
    """From a page that comes in pieces. Line ends stay only where they show, or in XML.

    `styles` are the `class_styles` of the page's linked style sheets.
    """
    parser = _Parser(xml, styles or {})
    for piece in source:
        parser.feed(piece.replace("&", _AMPERSAND))
        yield from parser.done
        parser.done = []
    parser.close()
    yield from parser.done


def html_text(fragment: str) -> str:
    """With no tags, entities, scripts or styles. Each paragraph or item is on a line of its own."""
    return "\n".join(block.text for block in html_blocks([fragment]))
