"""Sentences to tag, each exactly as its file has it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from glossator.documents.by_suffix import BINARY_SUFFIXES
from glossator.documents.formats import Passage
from glossator.documents.reading import corpus_files, plain_passage, read_passages
from glossator.documents.sentences import sentences_in, without_code
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.files.opening import plain_suffix, read_bytes
from glossator.progress import Progress
from glossator.text.sentence import Sentence
from glossator.text.target import LONGEST_SENTENCE
from glossator.text.words import Tag
from glossator.text.wrapping import wrapping_width


def tags_within(tags: Sequence[Tag], start: int, end: int) -> tuple[Tag, ...]:
    first, last = (bisect_left(tags, at, key=lambda tag: tag.start) for at in (start, end))
    own = tags[first:last]
    return tuple(t._replace(start=t.start - start, end=min(t.end, end) - start) for t in own)


def _sources(name: str, passage: Passage) -> Iterator[Sentence]:
    written, prose = passage.as_written or passage.text, without_code(passage.text)
    for number, (start, end, line, offset, document) in enumerate(sentences_in(passage)):
        if end - start > LONGEST_SENTENCE:
            raise GlossatorError(
                f"{name}, line {line}: a sentence has over {LONGEST_SENTENCE:,} characters. "
                "Mark where its sentences end."
            )
        yield Sentence(
            prose[start:end],
            written[start:end],
            name,
            offset,
            line,
            document,
            passage.rows,
            passage.instances,
            tags_within(passage.tags, start, end),
            opens_passage=not number,
            is_placed=bool(passage.places),
            is_heading=passage.is_heading,
        )


def sources_in_text(text: str) -> Iterator[Sentence]:
    if not isinstance(text, str) or re.search("[\ud800-\udfff]", text):
        raise GlossatorError("Give the text as a string of valid Unicode.")
    return _sources("", plain_passage(text, wrapping_width(text)))


def sources_in_files(
    paths: Sequence[Path],
    encoding: str,
    text_field: str | None,
    progress: Progress,
    names: Mapping[Path, str] | None = None,
    out: Path | None = None,
    language: str = "en",
) -> Iterator[Sentence]:
    """Progress counts files, and shares of one by its lines. `out` may lie among them."""
    checkpoint = out and store.checkpoint_of(out.resolve())
    files = [file for file in corpus_files(paths) if file.resolve() != checkpoint]
    for done, file in enumerate(files):
        name, shown = (names or {}).get(file, str(file)), 0
        passages: Iterable[Passage] = read_passages(
            file, encoding, text_field, verbatim=True, language=language
        )
        if plain_suffix(file) in BINARY_SUFFIXES:
            lines = len(passages := list(passages))
        else:
            lines = _lines_in(file)
        for passage in passages:
            for source in _sources(name, passage):
                if shown != (shown := min(1000 * source.line // lines, 1000)):
                    progress("Tagging files", done + shown / 1000, len(files))
                yield source


def opens_paragraph(source: Sentence, before: Sentence | None) -> bool:
    if not before or source.opens_passage:
        return True
    return not source.is_placed and source.line != before.line + before.written.count("\n")


def _lines_in(path: Path) -> int:
    with read_bytes(path) as file:
        return 1 + sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
