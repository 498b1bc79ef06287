"""Gives tagged text a written gloss for each word or meaning that its dictionary lacks."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from glossator.progress import Progress
from glossator.reading.reader import Reader
from glossator.reading.unit import Unit
from glossator.reading.weights import RELATED_ABOVE
from glossator.tag.words import RunnerUp, TaggedWord, word_of
from glossator.text.sentence import Sentence
from glossator.text.target import Use
from glossator.writing.written import Unlisted, written_choices

Tagged = Iterable[tuple[Sentence, list[TaggedWord]]]
_Spot = tuple[int, int]
"""A sentence's number, and where a word starts in it."""


def _meanings(reader: Reader, uses: dict[_Spot, Use]) -> list[dict[_Spot, Unit]]:
    """Each use of a word joins the nearest meaning so far, if that is near enough."""
    encoder, least = reader.models.encoder, reader.weights.get(RELATED_ABOVE, -1)
    found: list[dict[_Spot, Unit]] = []
    sums: list[np.ndarray] = []
    for spot, unit in zip(uses, reader.read_uses(uses.values()), strict=True):
        vector = encoder.meanings(unit.vector)
        alike = [vector @ own / np.linalg.norm(own) for own in sums]
        if max(alike, default=-1) > least:
            found[at := int(np.argmax(alike))][spot] = unit
            sums[at] = sums[at] + vector
        else:
            found.append({spot: unit})
            sums.append(vector)
    return found


def _written(
    reader: Reader, wanted: dict[str, dict[_Spot, Use]], progress: Progress
) -> dict[_Spot, TaggedWord]:
    meanings = [(word, own) for word, uses in wanted.items() for own in _meanings(reader, uses)]
    asked = [Unlisted(word, list(units.values())) for word, units in meanings]
    found: dict[_Spot, TaggedWord] = {}
    for done, choice in enumerate(written_choices(reader, asked)):
        progress("Writing glosses", done + 1, len(asked))
        if choice:
            found |= dict.fromkeys(meanings[done][1], word_of("", asked[done].units[0], choice))
    return found


def _with_glosses(
    number: int, words: Sequence[TaggedWord], written: dict[_Spot, TaggedWord]
) -> Iterator[TaggedWord]:
    """The nearest listed sense becomes the runner-up."""
    for word in words:
        if new := written.get((number, word.start)):
            nearest = RunnerUp(word.id, word.gloss, word.score) if word.id else None
            kept = {name: getattr(word, name) for name in ("text", "start", "end", "none", "unfit")}
            yield replace(new, runner_up=nearest, unusual=False, **kept)
        elif word.gloss:
            yield word


def with_written(found: Tagged, reader: Reader, progress: Progress) -> Tagged:
    """The text waits on disk, since each gloss is written from all the uses of its meaning."""
    wanted: dict[str, dict[_Spot, Use]] = defaultdict(dict)
    with tempfile.TemporaryFile() as waiting:
        for number, (source, words) in enumerate(found):
            waiting.write(msgspec.json.encode((source, words)) + b"\n")
            for word in (word for word in words if word.unfit or not word.id):
                wanted[word.lemma][number, word.start] = Use.near(source.text, word.start, word.end)
        written = _written(reader, wanted, progress)
        waiting.seek(0)
        for number, line in enumerate(waiting):
            source, words = msgspec.json.decode(line, type=tuple[Sentence, list[TaggedWord]])
            yield source, list(_with_glosses(number, words, written))
