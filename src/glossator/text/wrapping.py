"""Tells the line ends of hard-wrapped prose from those of chat, lists and verse."""

import re
from functools import partial
from itertools import pairwise

import regex

_NARROWEST, _WIDEST = 20, 160
_LINES_A_STOP, _LOWER_CASE_WORDS_A_STOP = 12, 40
_SAMPLE = 100_000
# Before Python 3.11.5, `re` gets a possessive group wrong.
_PARAGRAPH = regex.compile(r"^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)++", regex.MULTILINE)
_CLOSED = re.compile(r"[.!?…:;।؟][\"'”’»)\]_*]{0,4}$")
_STOP = re.compile(r"[.!?…।؟][\"'”’»)\]_*]{0,4}(?=\s|$)")
_INNER_STOP = re.compile(r"[.!?…।؟][\"'”’»)\]_*]{0,4} +\S")
_FULL_STOP = re.compile(r"\w\.(?!\S)")
# A bullet, a heading, a time, or the name of a speaker.
_OPENS_AN_ITEM = re.compile(r"\s*(?:[-*•#]+ |\d+[.)] |\[[\d/.,: -]*\d:\d\d|<[\w.]+> )")
# A numbered clause or an item may have no stop. Its later lines are indented.
_HANGING = re.compile(r"([ \t]*+)(?:\(?\w{1,4}[.)]|[\d.]+|[-*•])\s.*\n\1[ \t]+\S")
_SPEAKER = re.compile(r"\s*[\w.@-]+(?: \w+)?: ")


def _is_full(line: str, below: str, width: int) -> bool:
    """The next word would not have fitted, give or take the widths of printed letters."""
    return len(line) + len(below.split(maxsplit=1)[0]) >= 0.85 * width


def is_prose(paragraph: str) -> bool:
    """By its stops: chat has few, and goes on in lower case after those that end its lines."""
    lines = [line.strip() for line in paragraph.split("\n")]
    inner = len(_INNER_STOP.findall(paragraph))
    restarts = sum(below[0].islower() and line[-1] in ".!?" for line, below in pairwise(lines))
    if lines[0][0].islower():
        stops = len(_FULL_STOP.findall(paragraph))
        has_stops = stops >= len(paragraph.split()) / _LOWER_CASE_WORDS_A_STOP
    else:
        stops = len(_STOP.findall(paragraph)) + lines[-1].endswith((":", ";", ",", "—", "--"))
        has_stops = stops >= len(lines) / _LINES_A_STOP or bool(_CLOSED.search(lines[-1]))
    has_stops = has_stops or bool(_HANGING.match(paragraph))
    is_dialogue = sum(bool(_SPEAKER.match(line)) for line in lines) > max(len(lines) / 2, 1)
    return has_stops and restarts <= inner and not is_dialogue


def wrapping_width(text: str) -> int | None:
    """Where most lines of prose stop in mid-sentence because they are full."""
    joins = [
        (line.rstrip(), below)
        for paragraph in filter(is_prose, _PARAGRAPH.findall(text[:_SAMPLE]))
        for line, below in pairwise(paragraph.split("\n"))
    ]
    if not joins:
        return None
    width = sorted(len(line) for line, _ in joins)[int(0.9 * len(joins))]
    cut = [
        below.lstrip()
        for line, below in joins
        if _is_full(line, below, width) and not _CLOSED.search(line[-5:])
    ]
    goes_on = len(cut) >= len(joins) / 2 and sum(line[0].isupper() for line in cut) < 0.8 * len(cut)
    return width if goes_on and _NARROWEST <= width <= _WIDEST else None


def _joined(width: int, found: re.Match[str]) -> str:
    lines = found[0].split("\n")
    pairs = [(line.rstrip(), below) for line, below in pairwise(lines)]
    full = [_is_full(*pair, width) for pair in pairs if not _CLOSED.search(pair[0][-5:])]
    is_ragged = full.count(False) > max(len(full) / 3, 1)
    is_verse = len(full) > 2 and all(line.lstrip()[0].isupper() for line in lines)
    if is_ragged or is_verse or not is_prose(found[0]):
        return found[0]
    ends = [" " if _goes_on(*pair, width) else "\n" for pair in pairs]
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))


def _goes_on(line: str, below: str, width: int) -> bool:
    if below.lstrip()[0].islower():
        return len(line) >= width // 2
    return bool(width) and _is_full(line, below, width) and not _OPENS_AN_ITEM.match(below)


def unwrapped(text: str, width: int = 0) -> str:
    """With a space for each line end inside a paragraph of prose, so that offsets still hold.

    With no width, a line goes on only where the next begins in lower case.
    """
    return _PARAGRAPH.sub(partial(_joined, width), text)
