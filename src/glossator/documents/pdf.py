"""A PDF's paragraphs: its lines joined, and its running heads and page numbers left out."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from glossator.documents.formats import Passage
from glossator.documents.pdf_lines import Line, lines_of
from glossator.errors import GlossatorError, need_extra, some_of, warn
from glossator.text.language import other_language
from glossator.text.words import unbroken

MOST_PAGES = 10_000
_TURN = threading.Lock()  # PDFium is not safe among threads, even for different files
_NUMBER = re.compile(r"\d+|^[ivxlc]+\b|\b[ivxlc]+$")
_BULLET = re.compile(r"[•◦▪‣]|[-–*] |\d{1,2}[.)] ")
_STOP = re.compile(r"[.!?…:][\"'”’»)\]]*[⁰¹²³⁴-⁹]*$")
_NOTE = re.compile(r"[\d⁰¹²³⁴-⁹]{1,3}[.)]? ?[^\d\sa-z]|[*†‡§]")
_LAST_WORD = re.compile(r"\b(\w+)[-‐\u00ad]$")
_NEARBY_PAGES, _LINES_IN_A_MARGIN = 4, 2
_MARGIN, _MARGIN_OF_A_SENTENCE = 0.25, 0.1  # shares of a page's height
_WIDE_GAP = 1.35  # times the usual distance between lines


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


def _margin_lines(page: list[Line], pitch: float) -> Iterator[tuple[Line, bool]]:
    """The top and bottom lines, each with whether a wide gap parts it from the body."""
    ordered = sorted(page, key=lambda line: line.bottom)
    for inward in ordered, ordered[::-1]:
        edge = inward[: _LINES_IN_A_MARGIN + 1]
        gaps = [abs(one.bottom - other.bottom) for one, other in pairwise(edge)]
        for at, line in enumerate(edge[:_LINES_IN_A_MARGIN]):
            yield line, max(gaps[at:], default=0) > _WIDE_GAP * pitch


def _may_run(line: Line) -> bool:
    """Slides repeat their bullets, which stand further in than a running head does."""
    is_sentence = _BULLET.match(line.text) or (_STOP.search(line.text) and not line.text.isupper())
    return line.inset < (_MARGIN_OF_A_SENTENCE if is_sentence else _MARGIN) or line.text.isdigit()


def _running_lines(pages: list[list[Line]], pitch: float) -> set[Line]:
    """Those that come back at the same height on a page nearby, but for their numbers."""
    alike, running = defaultdict(list), set()
    for page in pages:
        for line, is_apart in _margin_lines(page, pitch):
            if _may_run(line):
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


def _goes_on(above: Line, line: Line, pitch: float) -> bool:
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


def _columns(lines: list[Line], pitch: float) -> Iterator[list[Line]]:
    tops = [
        at
        for at, (above, line) in enumerate(pairwise(lines), 1)
        if line.page != above.page or line.bottom - above.bottom > 2 * pitch
    ]
    return (lines[start:end] for start, end in pairwise([0, *tops, len(lines)]))


def _first_note(column: list[Line], pitch: float) -> int:
    """Notes are set apart at the foot, and are smaller than the text or begin with a mark."""
    for at, (above, line) in enumerate(pairwise(column), 1):
        if above.bottom - line.bottom > _WIDE_GAP * pitch or _NOTE.match(line.text):
            is_small = all(own.height < 0.92 * above.height for own in column[at:])
            is_apart = above.bottom - line.bottom > 2 * pitch
            breaks_in = not _STOP.search(above.text) and above.fullness > 0.85
            if breaks_in and (is_small or (is_apart and _NOTE.match(line.text))):
                return at
    return len(column)


def _with_notes_moved(lines: list[Line], pitch: float) -> list[Line]:
    """Footnotes that break into a paragraph wait until it has ended."""
    body, waiting = list[Line](), list[Line]()
    for column in _columns(lines, pitch):
        first = _first_note(column, pitch)
        for line in column[:first]:
            if waiting and not _goes_on(body[-1], line, pitch):
                body += waiting
                waiting = []
            body.append(line)
        waiting += column[first:]
    return body + waiting


def _paragraphs(lines: list[Line], pitch: float) -> Iterator[Passage]:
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
        pages = [lines_of(document, number + 1) for number in range(len(document))]
    if empty := [str(number) for number, page in enumerate(pages, 1) if not page]:
        named = some_of(empty, 20)
        warn(f"{path} has no text on page {named}. If those are scans, run OCR on them.")
    drops = [above.bottom - line.bottom for page in pages for above, line in pairwise(page)]
    pitch = median([drop for drop in drops if drop > 1] or [0])
    running, lines = _running_lines(pages, pitch), [line for page in pages for line in page]
    kept = [line for line in lines if line not in running] or lines
    yield from _paragraphs(_with_notes_moved(kept, pitch), pitch)


def passages(data: bytes, path: Path) -> Iterator[Passage]:
    """The paragraphs' numbers stand for lines."""
    need_extra("documents", f"{path}: a PDF")
    with _opened(data, path) as document:
        if len(document) > MOST_PAGES:
            raise GlossatorError(f"{path} has over {MOST_PAGES:,} pages. Split it into parts.")
        if not any(lines_of(document, number + 1) for number in range(len(document))):
            raise GlossatorError(
                f"{path} has no text: it is a scan, or holds only pictures. Run OCR on it first, "
                "as `ocrmypdf` does."
            )
    return _passages(data, path)
