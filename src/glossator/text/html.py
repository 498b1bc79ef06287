"""The text that a browser would show of HTML. XML is read in the same way."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

import regex

from glossator.text.function_words import word_set

# Any element that is in none of these sets stands between two words.
_INLINE = word_set("""
    a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q ruby s samp
    small span strike strong sub sup time tt u var wbr hi emph
""")
_BLOCKS = word_set("""
    address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html label legend li
    main menu nav ol option p pre section summary table td textarea th title tr ul
    doc text item note para paragraph sentence
""")
_UNSEEN = word_set("script style template noscript iframe svg math rt rp teiheader")
_EMPTY = word_set("area base br col embed hr img input link meta source track wbr")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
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
    def __init__(self, xml: bool) -> None:
        super().__init__()
        self.done: list[Block] = []
        self._xml, self._block, self._gap = xml, Block(""), ""
        self._unseen, self._depth, self._offset = "", 0, 0
        self._within: set[str] = set()

    def updatepos(self, i: int, j: int) -> int:
        self._offset += max(j - i, 0)
        return super().updatepos(i, j)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen:
            self._depth += tag == self._unseen
        elif tag in _UNSEEN or (tag == "code" and "pre" in self._within) or _hidden(tag, attrs):
            self._unseen, self._depth = tag, 1
        else:
            self._edge(tag)
            self._within.add(tag)
            self._block.anchors += [own for name, own in attrs if name == "id" and own]
            if tag == "doc":
                named = dict(attrs)
                self._block.title = _plain(named.get("title") or named.get("id") or "")

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            # These two need no end tags of their own.
            self._depth -= tag == self._unseen or (tag == "ruby" and self._unseen in ("rt", "rp"))
            self._unseen *= self._depth > 0
        elif tag != "br":
            self._edge(tag)
            self._within.discard(tag)

    def _edge(self, tag: str) -> None:
        if tag in _BLOCKS or (self._xml and tag == "s"):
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
            return
        block, line = self._block, self.getpos()[0]
        if "title" in self._within and not self._xml:
            block.title = " ".join(_plain(data).split())
            return
        if "sup" in self._within and data.isdigit():
            data = data.translate(_RAISED)
        for found in _PIECES.finditer(data):
            if found[1]:
                line += (ends := found[1].count("\n"))
                kept = "\n" * ends if self._xml or "pre" in self._within else ""
                self._gap = kept or self._gap or " "
                continue
            gap, text = self._gap * bool(block.length), _plain(found[0])
            block.origins.append((block.length + len(gap), line, self._offset + found.start()))
            block.parts.append(gap + text)
            block.length, self._gap = block.length + len(gap) + len(text), ""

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


def html_blocks(source: Iterable[str], xml: bool = False) -> Iterator[Block]:
    """From a page that comes in pieces. Line ends stay only where they show, or in XML."""
    parser = _Parser(xml)
    for piece in source:
        parser.feed(piece.replace("&", _AMPERSAND))
        yield from parser.done
        parser.done = []
    parser.close()
    yield from parser.done


def html_text(fragment: str) -> str:
    """With no tags, entities, scripts or styles. Each paragraph or item is on a line of its own."""
    return "\n".join(block.text for block in html_blocks([fragment]))
