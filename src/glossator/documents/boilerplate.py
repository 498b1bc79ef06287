"""Leaves out the header and licence that Project Gutenberg puts around a book."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from glossator.documents.formats import Passage
from glossator.errors import warn

_MARKER = r"\*\*\* ?{} OF TH(?:E|IS) PROJECT GUTENBERG[^*]{{0,300}}\*\*\*"
_START, _END = re.compile(_MARKER.format("START")), re.compile(_MARKER.format("END"))
# One file may hold several books, so text goes on after the licence's last words.
_RESUMES = re.compile(rf"{_START.pattern}|newsletter\s+to\s+hear\s+about\s+new\s+eBooks\.")
_LONGEST_HEADER = 5000


def without_boilerplate(passages: Iterator[Passage], path: Path) -> Iterator[Passage]:
    """Line ends take its place, so that offsets still hold."""
    opening, size, outside = [], 0, False
    while size < _LONGEST_HEADER and (passage := next(passages, None)):
        opening.append(passage)
        outside |= bool(_START.search(passage.text, 0, _LONGEST_HEADER - size))
        size += len(passage.text)
    has_any = outside
    for passage in chain(opening, passages):
        text, parts, at = passage.text, [], 0
        while found := (_RESUMES if outside else _END).search(text, at):
            edge = found.end() if outside else found.start()
            parts.append("\n" * (edge - at) if outside else text[at:edge])
            at, outside, has_any = edge, not outside, True
        if parts or outside:
            parts.append("\n" * (len(text) - at) if outside else text[at:])
            passage = replace(passage, text="".join(parts))
        yield passage
    if has_any:
        warn(f"{path}: Project Gutenberg's header and licence are left out.")
