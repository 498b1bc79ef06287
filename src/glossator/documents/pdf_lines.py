"""The lines of a PDF's page, in reading order, from its glyphs and their boxes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

from glossator.text.marks import RAISED

_LINE = re.compile(r"[^\s\0\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\0\x02\ufffe])?[\x02\ufffe]?")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\ufffd\uffff]")
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_NUMBER_AFTER_TEXT = re.compile(r"(?<=[^\s\d\0])([\s\0]{0,4})(\d{1,3}(?:,\d{1,3})*)(?!\d)(\r\n)?")
_ROWS_OF_A_COLUMN, _WORDS_OF_A_ROW, _FARTHEST_ACCENT = 2, 3, 100


class Line(NamedTuple):
    text: str
    page: int
    left: float
    bottom: float
    height: float
    inset: float
    """Its distance from the page's top or foot, as a share of the page's height."""
    fullness: float = 1.0
    """Its length as a share of the page's long lines."""


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


_BoxOf = Callable[[int], _Box]
_Span = tuple[int, int]


def _letter_under(accent: int, glyphs: list[str], box: _BoxOf) -> int | None:
    """PDFium may list an accent some way from its letter."""
    own = box(accent)
    for at in (accent + sign * step for step in range(1, _FARTHEST_ACCENT) for sign in (1, -1)):
        if 0 <= at < len(glyphs) and glyphs[at].isalpha() and glyphs[at] not in _ACCENTS:
            left, bottom, right, top = box(at)
            is_level = abs(own.bottom - bottom) < (top - bottom) / 2
            if is_level and left < (own.left + own.right) / 2 < right:
                return at
    return None


def _join_accents(glyphs: list[str], box: _BoxOf) -> None:
    """TeX draws an accent as a glyph of its own, over or under its letter."""
    for at in [at for at, glyph in enumerate(glyphs) if glyph in _ACCENTS]:
        if (letter := _letter_under(at, glyphs, box)) is None:
            continue
        joined = glyphs[letter].replace("ı", "i") + _ACCENTS[glyphs[at]]
        if len(joined := unicodedata.normalize("NFC", joined)) == 1:
            glyphs[letter], glyphs[at] = joined, "\0"
            # PDFium may have put a space beside the accent, between letters that touch.
            start = at - 1 - (glyphs[at - 1] == " ")
            end = at + 1 + (glyphs[at + 1 : at + 2] == [" "])
            if start >= 0 and end < len(glyphs) and _touch(box(start), box(end)):
                glyphs[start + 1 : end] = "\0" * (end - start - 1)


def _touch(first: _Box, second: _Box) -> bool:
    return abs(second.left - first.right) < 0.1 * (first.top - first.bottom)


def _raise_note_marks(glyphs: list[str], box: _BoxOf) -> None:
    """A small raised number becomes a superscript. PDFium takes its end for that of a line."""
    for found in _NUMBER_AFTER_TEXT.finditer("".join(glyphs)):
        word, mark = box(found.start() - 1), box(found.start(2))
        height = word.top - word.bottom
        is_small = mark.top - mark.bottom < 0.9 * height
        if is_small and 0.15 * height < mark.bottom - word.bottom < 0.9 * height:
            glyphs[found.start() : found.end(2)] = "\0" * len(found[1]) + found[2].translate(RAISED)
            after = next((at for at in range(found.end(), len(glyphs)) if glyphs[at] != " "), None)
            if found[3] and after and abs(box(after).bottom - word.bottom) < height / 2:
                glyphs[found.start(3) : found.end()] = "\0" + (
                    " " if glyphs[after].isalpha() else "\0"
                )


def _wide_gaps(text: str, row: _Span, box: _BoxOf) -> list[_Span]:
    gaps = (gap.span() for gap in re.compile(" +").finditer(text, *row))
    return [(a, b) for a, b in gaps if box(b).left - box(a - 1).right > box(b).top - box(b).bottom]


def _by_column(text: str, rows: list[_Span], box: _BoxOf) -> Iterator[_Span]:
    """A file may draw its columns row by row. Rows then resume at one place, after a gap."""
    gaps = {row: _wide_gaps(text, row, box) for row in rows}
    resumes = Counter(
        round(box(end).left)
        for (first, last), own in gaps.items()
        for start, end in own
        if min(len(text[first:start].split()), len(text[end:last].split())) >= _WORDS_OF_A_ROW
    )
    least = max(_ROWS_OF_A_COLUMN, len(rows) / 8)
    gutters = [left - 2 for left, count in resumes.items() if count >= least]

    def column(at: int) -> int:
        return sum(box(at).left > gutter for gutter in gutters)

    def parts(row: _Span) -> list[_Span]:
        cuts = [edge for a, b in gaps[row] if column(a - 1) != column(b) for edge in (a, b)]
        return list(pairwise([row[0], *cuts, row[1]]))[::2]

    # A row that runs across a gutter, as a heading does, ends the columns above it.
    for fits, band in groupby(
        map(parts, rows), lambda row: all(column(a) == column(b - 1) for a, b in row)
    ):
        spans = [span for row in band for span in row]
        yield from sorted(spans, key=lambda span: column(span[0])) if fits else spans


def _cleaned(text: str) -> str:
    """PDFium marks a hyphen at a line's end, and may give a letter as two surrogates."""
    units = re.sub("[\x02\ufffe]", "-", text).encode("utf-16", "surrogatepass")
    text = _UNSEEN.sub("", units.decode("utf-16", "ignore"))
    return " ".join(_LIGATURE.sub(lambda own: unicodedata.normalize("NFKC", own[0]), text).split())


def lines_of(document: Any, number: int) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    lines = []
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as letters:
        box = cache(lambda at: _Box(*letters.get_charbox(at, loose=True)))
        # One at a time, since the places in a page's whole text are not those of its boxes.
        codes = (FPDFText_GetUnicode(letters.raw, at) for at in range(letters.count_chars()))
        glyphs = [chr(code % 0x110000) for code in codes]
        _join_accents(glyphs, box)
        _raise_note_marks(glyphs, box)
        whole, (_, foot, _, head) = "".join(glyphs), page.get_bbox()
        for start, end in _by_column(whole, [row.span() for row in _LINE.finditer(whole)], box):
            boxes = [box(at) for at in (start, (start + end) // 2, end - 1)]
            bottom = median(own.bottom for own in boxes)
            height = median(own.top - own.bottom for own in boxes)
            inset = min(bottom - foot, head - bottom - height) / max(head - foot, 1)
            if text := _cleaned(whole[start:end]):
                lines.append(Line(text, number, boxes[0].left, bottom, height, inset))
    lengths = sorted(len(line.text) for line in lines)
    return [own._replace(fullness=len(own.text) / lengths[len(lines) * 4 // 5]) for own in lines]
