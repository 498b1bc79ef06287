"""A text's paragraphs and headings, and the parts in which the page shows it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from glossator.documents.chapters import chapter_name
from glossator.tag.chapters import in_chapters
from glossator.tag.sources import opens_paragraph
from glossator.text.sentence import Sentence

_PART_CHARACTERS, _SHORTEST_PART, _LONGEST_HEADING = 8000, 1500, 200
_CUE, _PAGE = re.compile(r"[\d:]+:\d\d"), re.compile(r"page \S+")


@dataclass(frozen=True)
class Part:
    """What the page shows at once: the sentences from `first` up to `end`."""

    place: str
    first: int
    end: int


@dataclass(frozen=True)
class ShownSentence:
    text: str
    place: str
    opens_paragraph: bool
    is_heading: bool


class _Paragraph(NamedTuple):
    sentences: list[Sentence]
    text: str
    names_chapter: bool
    """It is a plain text's line such as `Chapter 3. The Inn.`"""


def _paragraphs(sources: list[Sentence]) -> Iterator[_Paragraph]:
    pairs = enumerate(zip(sources, [None, *sources], strict=False))
    starts = [number for number, pair in pairs if opens_paragraph(*pair)]
    for first, end in pairwise([*starts, len(sources)]):
        text = " ".join(own.written for own in sources[first:end])
        is_named = next(in_chapters([sources[first]])).document != sources[first].document
        yield _Paragraph(sources[first:end], text, is_named and len(text) <= _LONGEST_HEADING)


def shown(sources: list[Sentence]) -> Iterator[ShownSentence]:
    """A chapter's name just before another is a line of a table of contents, and no heading."""
    paragraphs, chapter = list(_paragraphs(sources)), ""
    for at, (sentences, text, names_chapter) in enumerate(paragraphs):
        is_listed = any(own.names_chapter for own in paragraphs[at + 1 : at + 2])
        if opens_chapter := names_chapter and not is_listed:
            chapter = chapter_name(text)
        place = sentences[0].document
        is_heading = opens_chapter or sentences[0].is_heading or place == chapter_name(text)
        for number, own in enumerate(sentences):
            yield ShownSentence(own.written, own.document or chapter, not number, is_heading)


def _room(source: Sentence, own: ShownSentence, before: ShownSentence) -> int:
    """The characters that a part may have before this sentence begins the next one."""
    if own.place == before.place or _CUE.fullmatch(own.place):
        return _PART_CHARACTERS * (1 if own.opens_paragraph else 2)
    is_chapter = own.is_heading or (source.is_placed and not _PAGE.fullmatch(own.place))
    return 0 if is_chapter else _SHORTEST_PART * (1 if own.opens_paragraph else 2)


def parts_of(sources: list[Sentence]) -> list[Part]:
    """Every chapter begins one. Others end with a paragraph, unless that is far too long."""
    sentences, starts, size = list(shown(sources)), [0], 0
    for number, (before, own) in enumerate(pairwise(sentences), 1):
        if (size := size + len(before.text)) > _room(sources[number], own, before):
            starts.append(number)
            size = 0
    return [Part(sentences[a].place, a, b) for a, b in pairwise([*starts, len(sources)])]
