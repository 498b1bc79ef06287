"""A PDF's paragraphs: its lines joined, and its running heads and page numbers left out."""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from glossator.documents.formats import Passage
from glossator.errors import GlossatorError, need_extra, some_of, warn
from glossator.text.language import other_language
from glossator.text.words import unbroken

MOST_PAGES = 10_000
_TURN = threading.Lock()  # PDFium is not safe among threads, even for different files
_LINE = re.compile(r"[^\s\0\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\0\x02\ufffe])?[\x02\ufffe]?")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\ufffd\uffff]")
_NUMBER = re.compile(r"\d+|^[ivxlc]+\b|\b[ivxlc]+$")
_BULLET = re.compile(r"[•◦▪‣]|[-–*] |\d{1,2}[.)] ")
_STOP = re.compile(r"[.!?…:][\"'”’»)\]]*$")
_LAST_WORD = re.compile(r"\b(\w+)[-‐\u00ad]$")
_NEARBY_PAGES, _LINES_IN_A_MARGIN = 4, 2
_WIDE_GAP = 1.35  # times the usual distance between lines


class _Line(NamedTuple):
    text: str
    page: int
    left: float
    bottom: float
    height: float
    fullness: float = 1.0
    """Its length as a share of the page's long lines."""


@contextmanager
def _opened(data: bytes, path: Path) -> Iterator[Any]:
    import pypdfium2
    from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

    try:
        with _TURN, closing(pypdfium2.PdfDocument(data)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            message = "is locked with a password or DRM. Save a copy without it"
        else:
            message = "is damaged, or is no PDF. Download or export it again"
        raise GlossatorError(f"{path} {message}.") from None


def _cleaned(text: str) -> str:
    """PDFium marks a hyphen at a line's end, and may give a letter as two surrogates."""
    units = re.sub("[\x02\ufffe]", "-", text).encode("utf-16", "surrogatepass")
    text = _UNSEEN.sub("", units.decode("utf-16", "ignore"))
    return " ".join(_LIGATURE.sub(lambda own: unicodedata.normalize("NFKC", own[0]), text).split())


def _lines_of(document: Any, number: int) -> list[_Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    lines = []
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as letters:
        # One at a time, since the places in a page's whole text are not those of its boxes.
        codes = (FPDFText_GetUnicode(letters.raw, at) for at in range(letters.count_chars()))
        for found in _LINE.finditer("".join(chr(code % 0x110000) for code in codes)):
            spread = found.start(), sum(found.span()) // 2, found.end() - 1
            boxes = [letters.get_charbox(at, loose=True) for at in spread]
            bottom, height = median(b[1] for b in boxes), median(b[3] - b[1] for b in boxes)
            if text := _cleaned(found[0]):
                lines.append(_Line(text, number, boxes[0][0], bottom, height))
    lengths = sorted(len(line.text) for line in lines)
    return [own._replace(fullness=len(own.text) / lengths[len(lines) * 4 // 5]) for own in lines]


def _margin_lines(page: list[_Line], pitch: float) -> Iterator[tuple[_Line, bool]]:
    """The top and bottom lines, each with whether a wide gap parts it from the body."""
    ordered = sorted(page, key=lambda line: line.bottom)
    for inward in ordered, ordered[::-1]:
        edge = inward[: _LINES_IN_A_MARGIN + 1]
        gaps = [abs(one.bottom - other.bottom) for one, other in pairwise(edge)]
        for at, line in enumerate(edge[:_LINES_IN_A_MARGIN]):
            yield line, max(gaps[at:], default=0) > _WIDE_GAP * pitch


def _running_lines(pages: list[list[_Line]], pitch: float) -> set[_Line]:
    """Those that come back at the same height on a page nearby, but for their numbers."""
    alike, running = defaultdict(list), set()
    for page in pages:
        for line, is_apart in _margin_lines(page, pitch):
            alike[_NUMBER.sub("0", line.text)].append((line, is_apart))
    for text, found in alike.items():
        is_everywhere = len({line.page for line, _ in found}) >= max(len(pages) / 2, 3)
        for at, (line, is_apart) in enumerate(found):
            recurs = any(
                0 < abs(other.page - line.page) <= _NEARBY_PAGES
                and abs(other.bottom - line.bottom) < line.height
                for other, _ in found[max(at - 2 * _NEARBY_PAGES, 0) : at + 2 * _NEARBY_PAGES]
            )
            if (recurs and (is_apart or is_everywhere)) or (is_apart and text.strip("-– ") == "0"):
                running.add(line)
    return running


def _goes_on(above: _Line, line: _Line, pitch: float) -> bool:
    is_alike = abs(above.height - line.height) <= 0.2 * line.height
    if line.text[0].islower():
        return is_alike or above.page == line.page
    if not is_alike or _BULLET.match(line.text):
        return False
    if above.page == line.page and above.bottom - line.bottom > _WIDE_GAP * pitch:
        return False
    if _STOP.search(above.text) and line.left - above.left > line.height / 2:  # an indent
        return False
    next_word = len(line.text.split()[0]) / len(above.text)
    return above.fullness * (1 + next_word) > 0.85 or above.text[-1] in ",-"


def _paragraphs(lines: list[_Line], pitch: float) -> Iterator[Passage]:
    whole = " ".join(line.text for line in lines)
    words, language = set(re.findall(r"\w+", whole)), other_language([whole]) or "en"
    text, places, number = lines[0].text, [(0, f"page {lines[0].page}")], 1
    for above, line in pairwise(lines):
        if not _goes_on(above, line, pitch):
            yield Passage(text, number, places=places)
            text, places, number = "", [], number + 1
        elif (broken := _LAST_WORD.search(above.text)) and (rest := re.match(r"\w+", line.text)):
            # The book's own spelling elsewhere settles names and terms that no word list has.
            mended = unbroken(f"{broken[0]}\n{rest[0]}", language)
            if broken[1] + rest[0] in words or mended == broken[1] + rest[0]:
                text = text[:-1]
        else:
            text += " "
        places.append((len(text), f"page {line.page}"))
        text += line.text
    yield Passage(text, number, places=places)


def _passages(data: bytes, path: Path) -> Iterator[Passage]:
    with _opened(data, path) as document:
        pages = [_lines_of(document, number + 1) for number in range(len(document))]
    if len(empty := [str(n) for n, page in enumerate(pages, 1) if not page]) > len(pages) / 4:
        warn(f"{path} has no text on page {some_of(empty)}. If those are scans, run OCR on them.")
    drops = [above.bottom - line.bottom for page in pages for above, line in pairwise(page)]
    pitch = median([drop for drop in drops if drop > 1] or [0])
    running, lines = _running_lines(pages, pitch), [line for page in pages for line in page]
    yield from _paragraphs([line for line in lines if line not in running] or lines, pitch)


def passages(data: bytes, path: Path) -> Iterator[Passage]:
    """The paragraphs' numbers stand for lines."""
    need_extra("documents", f"{path}: a PDF")
    with _opened(data, path) as document:
        if len(document) > MOST_PAGES:
            raise GlossatorError(f"{path} has over {MOST_PAGES:,} pages. Split it into parts.")
        if not any(_lines_of(document, number + 1) for number in range(len(document))):
            raise GlossatorError(
                f"{path} has no text: it is a scan, or holds only pictures. Run OCR on it first, "
                "as `ocrmypdf` does."
            )
    return _passages(data, path)
