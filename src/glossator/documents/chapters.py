"""What the readers of books share: zipped parts, and paragraphs under their chapters' names."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from glossator.documents.formats import Passage
from glossator.errors import GlossatorError
from glossator.files.markup import check_xml
from glossator.files.opening import check_zip
from glossator.text.html import Block, html_blocks
from glossator.text.tokens import with_whole_lines

LARGEST_PART = 1 << 26
_LONGEST_NAME = 200


def chapter_name(heading: str) -> str:
    return " ".join(heading.split())[:_LONGEST_NAME]


@contextmanager
def unless_damaged(path: Path, kind: str) -> Iterator[None]:
    faults = zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError
    try:
        yield
    except RecursionError:
        raise GlossatorError(f"{path} nests its parts too deeply to be read.") from None
    except (*faults, RuntimeError, ElementTree.ParseError) as error:
        reason = str(error).strip("\"'.")
        raise GlossatorError(f"{path} is damaged, or is no {kind}: {reason}.") from None


class Zipped:
    """The parts of an EPUB or a Word document, each held to the limits on its size and XML."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.archive, self.path = zipfile.ZipFile(file), path
        check_zip(self.archive, path)
        if any(member.flag_bits & 1 for member in self.archive.infolist()):
            raise GlossatorError(f"{path} is locked with a password. Save a copy without one.")
        self.names = set(self.archive.namelist())

    def read(self, name: str) -> bytes:
        if self.archive.getinfo(name).file_size > LARGEST_PART:
            raise GlossatorError(
                f"{self.path}: {name} is over {LARGEST_PART >> 20} MB. Split the book."
            )
        return self.archive.read(name)

    def xml(self, name: str) -> ElementTree.Element:
        check_xml(data := self.read(name), f"{self.path}: {name}")
        return ElementTree.fromstring(data)


def under_headings(pages: Iterable[str]) -> Iterator[tuple[Block, str]]:
    """The blocks of this HTML, each with the last heading above it."""
    chapter = ""
    for block in html_blocks(pages):
        chapter = chapter_name(block.text) if block.is_heading else chapter
        yield block, chapter


def numbered(blocks: Iterable[tuple[Block, str]], path: Path, kind: str) -> Iterator[Passage]:
    """A book has no lines to cite, so its paragraphs' numbers stand for them."""
    number = 0
    with unless_damaged(path, kind):
        for number, (block, chapter) in enumerate(blocks, 1):
            text = with_whole_lines(block.text, 0 if "\n" in block.text else None)
            origins, places = [(0, number, 0)], [(0, chapter)]
            yield Passage(text, number, origins=origins, places=places, is_heading=block.is_heading)
    if not number:
        raise GlossatorError(f"{path} has no text. If its pages are pictures, run OCR on them.")
