"""A book's chapters, and the part of it that `--chapters` names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee

from glossator.errors import GlossatorError
from glossator.tag.sources import opens_paragraph
from glossator.text.sentence import Sentence

_HEADING = re.compile(
    r"(?i:chapter|cap[ií]tulo|chapitre|capitolo|kapitel|глава)\s+(?:\d+|[IVXLC]+\b|\w+\W*$)"
)
_RANGE = re.compile(r"\s*(\d{1,6})\s*(?:([-–])\s*(\d{0,6}))?\s*")
_LONGEST_NAME = 80


def in_chapters(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A plain text's headings, such as `Chapter 3`, become its sentences' places."""
    before, chapter = None, ""
    for sentence in sentences:
        chapter *= bool(before and before.name == sentence.name)
        is_bare = not (sentence.is_placed or sentence.document)
        if is_bare and opens_paragraph(sentence, before) and _HEADING.match(sentence.text):
            chapter = " ".join(sentence.text.split())[:_LONGEST_NAME]
        before = sentence
        yield replace(sentence, document=chapter) if is_bare and chapter else sentence


def _numbered(sentences: Iterable[Sentence]) -> Iterator[tuple[int, str, Sentence]]:
    """What stands before the first chapter has the number 0."""
    number, last = 0, ("", "")
    sentences, named = tee(sentences)
    for sentence, own in zip(sentences, in_chapters(named), strict=True):
        number += bool(own.document) and last != (own.name, own.document)
        last = own.name, own.document
        yield number, own.document, sentence


def chapter_list(sentences: Iterable[Sentence]) -> list[str]:
    names = {number: name for number, name, _ in _numbered(sentences) if name}
    if not names:
        raise GlossatorError("The text has no chapters: no table of contents, and no headings.")
    return [f"{number:>3}  {name}" for number, name in names.items()]


def within(sentences: Iterable[Sentence], chapters: str | None) -> Iterable[Sentence]:
    """`chapters` has numbers from the list, as in `3-5,8`, or words from a chapter's name."""
    if chapters is None:
        return sentences
    found = [_RANGE.fullmatch(part) for part in chapters.split(",")]
    ranges = [range(int(m[1]), int(m[3] or (10**6 if m[2] else m[1])) + 1) for m in found if m]
    named = re.compile(rf"(?<!\w){re.escape(chapters.strip())}(?!\w)", re.IGNORECASE)
    numbered = list(_numbered(sentences))
    kept = [
        sentence
        for number, name, sentence in numbered
        if (any(number in own for own in ranges) if all(found) else chapters and named.search(name))
    ]
    if not kept:
        listed = chapter_list(sentence for *_, sentence in numbered)
        raise GlossatorError(
            f"--chapters matches none of these: {'; '.join(map(str.strip, listed))}"
        )
    return kept
