"""The timed lines of a subtitle file, in any format that pysubs2 reads."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import regex

from glossator.errors import GlossatorError
from glossator.files.markup import check_xml

FORMATS = {
    ".srt": "srt", ".vtt": "srt", ".ass": "ass", ".ssa": "ssa", ".ttml": "ttml", ".dfxp": "ttml",
    ".smi": "sami", ".sami": "sami",
}  # fmt: skip
_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[,.:](\d{1,3}))?"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-+>[ \t]*{_TIME}.*", re.MULTILINE)
_NOT_A_CUE = re.compile(
    r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?!.*-->).+(?=\n.*-->))|<\d[\d:.]+>"
)
_TTML = "{http://www.w3.org/ns/ttml}"
_FIRST_WORDS = regex.compile(
    r"<(?:v[ .][^<>]*|[^\s<>]*|[^<>=]*=[^<>]*)>(*SKIP)(*FAIL)|\w+(?: \w+)?"
)
_NEARBY = 100_000


class Cue(NamedTuple):
    """A line of a cue, with its times in seconds and its place in the file."""

    text: str
    start: float
    end: float
    line: int
    offset: int


def _plain_timing(found: re.Match[str]) -> str:
    times = found.groups("0")[:4], found.groups("0")[4:]
    return " --> ".join(f"{h}:{m}:{s},{fraction}" for h, m, s, fraction in times)


def _plain_srt(text: str) -> str:
    """pysubs2 knows one way to write a time, and takes WebVTT's notes and cue names for speech."""
    if text.lstrip().startswith("WEBVTT") or re.search(r"^NOTE\b|<\d[\d:.]+>", text, re.MULTILINE):
        text = _NOT_A_CUE.sub("", text)
    return _TIMING.sub(_plain_timing, text)


def _plain_ttml(text: str, path: Path) -> str:
    """pysubs2 knows no ticks, frames, `dur` or nested `div`, and only the newest namespace."""
    text = re.sub(r"http://www\.w3\.org/2006/\d\d/ttaf1", _TTML[1:-1], text.lstrip())
    check_xml(text, str(path))
    root = ElementTree.fromstring(text)
    rates = {name.rpartition("}")[2]: value for name, value in root.items()}
    per_second = {"t": float(rates.get("tickRate", 1)), "f": float(rates.get("frameRate", 30))}
    for element in root.iter():
        for name in {"begin", "end", "dur"} & element.attrib.keys():
            time = re.sub(r"(?<=\d:\d\d:\d\d):[\d.]+$", "", element.attrib[name])
            if time[-1:] in per_second:
                time = f"{float(time[:-1]) / per_second[time[-1]]:.3f}s"
            element.set("duration" if name == "dur" else name, time)
    for body in root.iterfind(f"{_TTML}body"):
        body[:] = list(body.iter(f"{_TTML}div"))
        for div in body:
            div[:] = div.findall(f"{_TTML}p")
    return ElementTree.tostring(root, "unicode")


def read_cues(text: str, suffix: str, path: Path) -> Iterator[Cue]:
    """In the file's order, and without comments or drawings. The text may hold tags."""
    from pysubs2 import SSAFile

    form, at, offset, line = FORMATS[suffix], 0, 0, 1
    try:
        plain = _plain_ttml(text, path) if form == "ttml" else text
        plain = _plain_srt(text) if form == "srt" else plain
        events = SSAFile.from_string(plain, form, keep_html_tags=True).get_text_events()
    except (ValueError, LookupError, TypeError, ArithmeticError, NotImplementedError) as error:
        raise GlossatorError(f"{path} has a subtitle that cannot be read: {error}.") from None
    for event in events:
        for said in event.plaintext.split("\n"):
            # pysubs2 keeps no places, so the line's first words are looked for in the file.
            first = _FIRST_WORDS.search(said)
            if first and (found := text.find(first[0], at, at + _NEARBY)) >= 0:
                line += text.count("\n", offset, offset := found)
                at = found + len(first[0])
            yield Cue(said, event.start / 1000, event.end / 1000, line, offset)
