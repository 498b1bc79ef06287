"""Books, papers and subtitles as passages that name their chapter, page or cue time."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from glossator.documents import chapters, subtitles
from glossator.documents.formats import Passage
from glossator.errors import GlossatorError
from glossator.files.opening import plain_suffix, read_bytes, read_whole

LARGEST_DOCUMENT = 1 << 29
BINARY_SUFFIXES = ".epub", ".pdf", ".docx"
SUFFIXES = *BINARY_SUFFIXES, ".md", ".markdown", ".srt", ".vtt"
_CUES = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:WEBVTT|\d++\s++[\d:,.]++ *-->)")


def _kind_of(path: Path) -> str:
    """By its first bytes where they tell, since standard input has no suffix."""
    with read_bytes(path) as file:
        start, suffix = file.read(100), plain_suffix(path)
        if start.startswith(b"PK") and suffix not in SUFFIXES and zipfile.is_zipfile(file):
            names = zipfile.ZipFile(file).namelist()
            if chapters.EPUB_CONTAINER in names or chapters.WORD_TEXT in names:
                return ".epub" if chapters.EPUB_CONTAINER in names else ".docx"
    return ".pdf" if start.startswith(b"%PDF-") else ".srt" if _CUES.match(start) else suffix


def document_passages(path: Path, encoding: str) -> Iterator[Passage] | None:
    """None for any other file. A scan or a locked file is refused before its text is asked for."""
    kind = _kind_of(path)
    if kind not in SUFFIXES or not path.stat().st_size:
        return None
    if kind in (".srt", ".vtt"):
        return subtitles.passages(read_whole(path, encoding), path)
    if kind in (".md", ".markdown"):
        return chapters.markdown_passages(path, encoding)
    with read_bytes(path) as file:
        data = file.read(LARGEST_DOCUMENT + 1)
    if len(data) > LARGEST_DOCUMENT:
        raise GlossatorError(f"{path} is over {LARGEST_DOCUMENT >> 20} MB. Split it into parts.")
    if kind == ".pdf":
        from glossator.documents import pdf

        return pdf.passages(data, path)
    read = chapters.epub_passages if kind == ".epub" else chapters.docx_passages
    return read(io.BytesIO(data), path)
