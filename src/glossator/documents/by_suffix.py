"""Books, papers and subtitles as passages that name their chapter, page or cue time."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from glossator.documents import cues, epub, fictionbook, markdown, subtitles, word
from glossator.documents.formats import Passage
from glossator.errors import GlossatorError
from glossator.files.opening import plain_suffix, read_bytes, read_whole

LARGEST_DOCUMENT = 1 << 29
BINARY_SUFFIXES = ".epub", ".pdf", ".docx"
SUFFIXES = *BINARY_SUFFIXES, ".fb2", ".md", ".markdown", *cues.FORMATS
_XML = rb"(?:<[?!][^>]*+>\s*+)*"
_OPENINGS = {
    ".pdf": rb"%PDF-",
    ".srt": rb"WEBVTT|\d++\s++[\d:,.]++ *-->",
    ".ass": rb"\[Script Info\]",
    ".ttml": _XML + rb"<(?:tt:)?tt\s",
    ".fb2": _XML + rb"<FictionBook\b",
}


def _kind_of(path: Path) -> str:
    """By its first bytes where they tell, since standard input has no suffix."""
    with read_bytes(path) as file:
        start, suffix = file.read(1000), plain_suffix(path)
        if start.startswith(b"PK") and suffix not in SUFFIXES and zipfile.is_zipfile(file):
            names = zipfile.ZipFile(file).namelist()
            if epub.CONTAINER in names or word.TEXT in names:
                return ".epub" if epub.CONTAINER in names else ".docx"
    start = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    return next((kind for kind, opening in _OPENINGS.items() if re.match(opening, start)), suffix)


def document_passages(path: Path, encoding: str, language: str = "en") -> Iterator[Passage] | None:
    """None for any other file. A scan or a locked file is refused before its text is asked for."""
    kind = _kind_of(path)
    if kind not in SUFFIXES or not path.stat().st_size:
        return None
    if kind in cues.FORMATS:
        return subtitles.passages(read_whole(path, encoding), kind, path, language)
    if kind in (".md", ".markdown"):
        return markdown.passages(path, encoding)
    if kind == ".fb2":
        return fictionbook.passages(path)
    with read_bytes(path) as file:
        data = file.read(LARGEST_DOCUMENT + 1)
    if len(data) > LARGEST_DOCUMENT:
        raise GlossatorError(f"{path} is over {LARGEST_DOCUMENT >> 20} MB. Split it into parts.")
    if kind == ".pdf":
        from glossator.documents import pdf

        return pdf.passages(data, path)
    if kind == ".epub":
        return epub.passages(io.BytesIO(data), path, encoding)
    return word.passages(io.BytesIO(data), path)
