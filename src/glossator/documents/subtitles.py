"""SRT and WebVTT, whose sentences run across cues."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from glossator.documents.formats import Passage
from glossator.errors import GlossatorError
from glossator.text.html import html_text

_PAUSE = 2.0  # seconds of silence that end a sentence, unless it plainly goes on
_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?(?:[,.]\d{1,3})?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*{_TIME}")
_STYLING = re.compile(r"\{\\[^{}]*\}|<[\d:.]+>|</?(?:c|v|lang)\b[^<>]*>")
_SPEAKER = re.compile(r"(?:[-–—]|>>)+\s*")
_SOUND = re.compile(r"[(\[].*[)\]]")
_STOP = re.compile(r"[.!?…♪)\]][\"'”’»]*$")
_TRAILING, _RESUMING = re.compile(r"\s*(?:\.\.\.|…)$"), re.compile(r"(?:\.\.\.|…)\s*")


class _Line(NamedTuple):
    text: str
    start: float
    end: float
    number: int
    offset: int


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))


def _spoken_lines(text: str) -> Iterator[_Line]:
    """A cue's text is what stands between its times and the next empty line."""
    lines, times, offset, last = text.split("\n"), None, 0, None
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if timing := _TIMING.match(line):
            parts, is_empty = timing.groups(), True
            times = _seconds(*parts[:3]), _seconds(*parts[3:])
        elif _TIMING.match(below) and (line.strip().isdigit() or (times and is_empty)):
            pass  # the next cue's number or name
        elif times and line.strip():
            said, is_empty = " ".join(html_text(_STYLING.sub("", line)).split()), False
            # Captions that roll up show each line again in the cue that follows at once.
            if said and not (last and (last.text, last.end) == (said, times[0])):
                yield _Line(said, *times, number, offset)
            last = _Line(said, *times, number, offset)
        elif times and not is_empty:
            times = None
        offset += len(line) + 1


def _goes_on(before: _Line, line: _Line) -> bool:
    if _SPEAKER.match(line.text) or _SOUND.fullmatch(line.text):
        return False
    if _RESUMING.match(line.text) or (line.text[0].islower() and before.text[-1] in ",….;:"):
        return True
    return not _STOP.search(before.text) and line.start - before.end < _PAUSE


def _passage(lines: list[_Line]) -> Passage:
    text, places, origins = "", [], []
    for line in lines:
        said = line.text[found.end() :] if (found := _SPEAKER.match(line.text)) else line.text
        if text and (found := _RESUMING.match(said)):
            text, said = _TRAILING.sub("", text), said[found.end() :]
        text += " " * bool(text)
        minutes, seconds = divmod(int(line.start), 60)
        places.append((len(text), f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"))
        origins.append((len(text), line.number, line.offset))
        text += said
    return Passage(text, lines[0].number, origins=origins, places=places)


def passages(text: str, path: Path) -> Iterator[Passage]:
    runs: list[list[_Line]] = []
    for line in _spoken_lines(text):
        if not (runs and _goes_on(runs[-1][-1], line)):
            runs.append([])
        runs[-1].append(line)
    if not runs:
        raise GlossatorError(
            f"{path} has no subtitles. Each needs its times on a line above it, as in "
            "00:00:01,000 --> 00:00:02,500."
        )
    return map(_passage, runs)
