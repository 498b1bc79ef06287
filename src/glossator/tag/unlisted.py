"""Gives tagged text a written gloss for each word or meaning that its dictionary lacks."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import msgspec

from glossator.progress import Progress
from glossator.reading.reader import Reader
from glossator.reading.reading import Reading
from glossator.tag.words import RunnerUp, TaggedWord, word_of
from glossator.text.sentence import Sentence
from glossator.text.target import Use
from glossator.writing.written import Unlisted, Writing

Tagged = Iterable[tuple[Sentence, list[TaggedWord]]]
_Spot = tuple[int, int]
"""A sentence's number, and where a word starts in it."""


def _meanings(reader: Reader, uses: dict[_Spot, Use]) -> list[dict[_Spot, Reading]]:
    """Each use of a word joins the first meaning so far that the reader finds the same."""
    found: list[tuple[Reading, dict[_Spot, Reading]]] = []
    for spot, reading in zip(uses, reader.read_uses(uses.values()), strict=True):
        alike = (own for first, own in found if reader.likeness(first, reading) != "different")
        if meaning := next(alike, None):
            meaning[spot] = reading
        else:
            found.append((reading, {spot: reading}))
    return [own for _, own in found]


def _written(
    reader: Reader, writing: Writing, wanted: dict[str, dict[_Spot, Use]], progress: Progress
) -> dict[_Spot, TaggedWord]:
    meanings = [(word, own) for word, uses in wanted.items() for own in _meanings(reader, uses)]
    asked = [Unlisted(word, list(readings.values())) for word, readings in meanings]
    found: dict[_Spot, TaggedWord] = {}
    for done, reading in enumerate(writing.readings(reader, asked)):
        progress("Writing glosses", done + 1, len(asked))
        if reading:
            found |= dict.fromkeys(meanings[done][1], word_of("", reading))
    return found


def _with_glosses(
    number: int, words: Sequence[TaggedWord], written: dict[_Spot, TaggedWord]
) -> Iterator[TaggedWord]:
    """The nearest listed sense becomes the runner-up."""
    for word in words:
        if new := written.get((number, word.start)):
            nearest = RunnerUp(word.id, word.gloss, word.score, word.hint) if word.id else None
            kept = {name: getattr(word, name) for name in ("text", "start", "end", "none", "unfit")}
            yield replace(new, runner_up=nearest, unusual=False, **kept)
        else:
            yield word


def with_written(found: Tagged, reader: Reader, writing: Writing, progress: Progress) -> Tagged:
    """The text waits on disk, since each gloss is written from all the uses of its meaning."""
    wanted: dict[str, dict[_Spot, Use]] = defaultdict(dict)
    with tempfile.TemporaryFile() as waiting:
        for number, (source, words) in enumerate(found):
            waiting.write(msgspec.json.encode((source, words)) + b"\n")
            for word in (word for word in words if word.unfit or not word.id):
                wanted[word.lemma][number, word.start] = Use.near(source.text, word.start, word.end)
        written = _written(reader, writing, wanted, progress)
        waiting.seek(0)
        for number, line in enumerate(waiting):
            source, words = msgspec.json.decode(line, type=tuple[Sentence, list[TaggedWord]])
            yield source, list(_with_glosses(number, words, written))
