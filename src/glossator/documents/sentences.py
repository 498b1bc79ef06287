"""A passage's sentences, and where in their file they stand."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import regex

from glossator.documents.formats import Passage
from glossator.text.tokens import sentence_spans

LONGEST_WHOLE = 1000
"""The characters of a sentence. Outputs repeat it for each word, so a longer one is cut."""
_PIECE = regex.compile(
    r"""(?=\S)(?: .{0,499}\S(?=\s*+$) | .{250,499}[,;:](?=\s)  # the rest, or up to a clause's end
    | .{0,499}\S(?<![-‐\u00ad])(?=\s) | .{0,999}[^\w\s] | .{0,999}\S )""",
    regex.VERBOSE,
)
_FENCED = re.compile(r"^(```|~~~).*?^\1", re.MULTILINE | re.DOTALL)


class Place(NamedTuple):
    """`start` and `end` are in the passage's text, and `line` and `offset` in its file."""

    start: int
    end: int
    line: int
    offset: int
    document: str
    """The chapter, page or cue in which it begins, or else its passage's document."""


def without_code(text: str) -> str:
    """With spaces for Markdown's fenced blocks."""
    return _FENCED.sub(lambda block: " " * len(block[0]), text)


def _spans(passage: Passage) -> Iterator[tuple[int, int]]:
    """A sentence whose rows or instances are written out again stays whole."""
    at, whole = 0, bool(passage.rows) or passage.instances is not None
    for line in passage.text.split("\n"):
        for start, end in [(0, len(line))] if passage.is_sentence else sentence_spans(line):
            text = line[start:end].rstrip()
            first, last = at + start + len(text) - len(text.lstrip()), at + start + len(text)
            if last - first > LONGEST_WHOLE and not whole:
                yield from (piece.span() for piece in _PIECE.finditer(passage.text, first, last))
            elif text:
                yield first, last
        at += len(line) + 1


def sentences_in(passage: Passage) -> Iterator[Place]:
    line, counted = passage.line, 0
    for start, end in _spans(passage):
        offset = start
        if passage.origins:
            last = bisect_right(passage.origins, start, key=itemgetter(0)) - 1
            at, line, offset = passage.origins[last]
            offset += start - at
        elif passage.as_written:
            line += passage.as_written.count("\n", counted, counted := start)
        begun = bisect_right(passage.places, start, key=itemgetter(0))
        document = passage.places[begun - 1][1] if begun else passage.document
        yield Place(start, end, line, passage.offset + offset, document)
