"""A word's candidates, with all that is known of them before any sentence is read."""

import math
import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from glossator.arrays import unit
from glossator.dictionary.hints import Explainer, PlainWords
from glossator.dictionary.types import Candidate, Sense
from glossator.encoders.encoder import KINDS, Encoder
from glossator.reading.examples import ExampleVectors, Shown, shown_by
from glossator.reading.weights import Weights
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech

_UNUSUAL_BY, _ROWS_KEPT, _ROOM = 5, 60_000, 5000


class Facts(NamedTuple):
    """Of one candidate of a dictionary's as numbers, or of many as columns."""

    opens_meaning: Any
    share: Any
    inflected: Any
    special: Any
    place: Any
    name: Any
    bare: Any
    meaning_share: Any
    covered: Any
    own: Any
    """It is a meaning that covers no sense."""
    shown: Any
    """Its meaning has examples."""


@cache
def _served(pos: str, may_be_name: bool) -> tuple[bool, ...]:
    if pos in OPEN_CLASSES:
        classes = [pos]
    else:
        classes = ["grammar"] if is_part_of_speech(pos) else [*OPEN_CLASSES]
    return tuple(kind in classes or (kind == "name" and may_be_name) for kind in KINDS)


def kinds_served(sense: Sense, is_term: bool) -> tuple[bool, ...]:
    """Which of KINDS a word may be, and have this sense. A glossary's terms often have capitals."""
    # Only single words are told to be grammar, so a phrase such as `in spite of` has any class.
    is_open = sense.pos in OPEN_CLASSES or " " not in sense.word
    return _served(sense.pos * is_open, is_term or sense.is_name)


@lru_cache(_ROWS_KEPT)
def _own_facts(sense: Sense, terms: bool) -> tuple[float, ...]:
    """Those of `Facts` that do not depend on its menu, and then the kinds that it serves."""
    meaning = sense.meaning
    return (
        sense.special,
        -math.log(sense.place),
        sense.is_name,
        not (sense.related or sense.examples or meaning),
        math.log(meaning.share / 100) if meaning else 0,
        bool(meaning),
        bool(meaning and meaning.id == sense.id),
        bool(meaning and meaning.examples),
        *kinds_served(sense, terms or sense.special),
    )


def _facts(candidates: Sequence[Candidate], terms: bool) -> Iterator[tuple[float, ...]]:
    senses = sorted((candidate.sense for candidate in candidates), key=lambda s: s.weight)
    # Each dictionary's commonest sense starts level, whatever the scale of its weights.
    heaviest, last = {sense.source: sense.weight for sense in senses}, None
    for own in candidates:
        sense = own.sense
        opens, last = not sense.meaning or sense.meaning != last, sense.meaning
        share = math.log(sense.weight / heaviest[sense.source])
        yield (opens, share, own.inflected, *_own_facts(sense, terms))


class Table:
    """The vectors of many menus, each once. Row 0 has zeros, for a meaning with no examples."""

    def __init__(self, width: int) -> None:
        # Memory is taken only as rows are filled.
        self.vectors = np.zeros((_ROWS_KEPT + 1, width), np.float32)
        self.rows: dict[Sense | Shown, int] = {shown_by(None): 0}

    def add(self, names: Sequence[Sense | Shown], vectors: np.ndarray) -> None:
        start, end = len(self.rows), len(self.rows) + len(names)
        if end > len(self.vectors):
            self.vectors = np.resize(self.vectors, (end, self.vectors.shape[1]))
        self.vectors[start:end] = vectors
        self.rows |= zip(names, range(start, end), strict=True)


class Menu:
    """Candidates, all a dictionary's or all written. Those of one meaning stand together."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        table: Table,
        weights: Weights,
        explainer: Explainer,
        terms: bool,
    ) -> None:
        """`terms` says that the whole dictionary is a glossary."""
        self.candidates, self.weights, self._table = candidates, weights, table
        self.written, self.terms = candidates[0].sense.id is None, terms
        senses, self._explainer = [candidate.sense for candidate in candidates], explainer
        self._first_meaning = next((sense.meaning for sense in senses if sense.meaning), None)
        self.in_meanings = self._first_meaning is not None
        shown = [shown_by(sense.meaning) for sense in senses] if self.in_meanings else []
        self._rows = np.array([table.rows[name] for name in (*senses, *shown)])  # type: ignore[index]
        self._unusual: dict[int, bool] = {}
        if self.written:
            rows = [(math.log(c.sense.weight + 1e-12), c.strange, c.fluency) for c in candidates]
            self.facts, self.meanings = np.array(rows), np.arange(len(rows))
        else:
            self.facts = np.array(list(_facts(candidates, terms)))
            self.meanings = self.facts[:, 0].cumsum(dtype=int) - 1

    @property
    def vectors(self) -> np.ndarray:
        """A row for each sense and then, if it is `in_meanings`, for each one's examples."""
        return self._table.vectors[self._rows]

    @property
    def literal(self) -> np.ndarray | None:
        """The vector of a phrase's literal examples."""
        row = self._table.rows[shown_by(self._first_meaning, literal=True)]
        return self._table.vectors[row] if row else None

    def topics(self) -> np.ndarray:
        """Unit rows, whose product says how alike two definitions are. Only for a transformer."""
        return unit(self.vectors[: len(self.candidates), self.vectors.shape[1] // 2 :])

    def plain_words(self, row: int) -> PlainWords:
        return self._explainer.of(self.candidates[row].sense)

    def is_unusual(self, row: int) -> bool:
        """Whether it is far rarer than another meaning of its word and part of speech."""
        if row not in self._unusual:
            own = self.candidates[row].sense
            others = [c.sense for c in self.candidates if c.sense.pos == own.pos]
            others = [sense for sense in others if sense.word == own.word]
            if shares := [sense.meaning.share for sense in others if sense.meaning]:
                most: float = max(shares)
                its: float = own.meaning.share if own.meaning else 0
            else:
                most, its = max(s.weight for s in others if s.source == own.source), own.weight
            self._unusual[row] = most >= _UNUSUAL_BY * its and not own.special
        return self._unusual[row]


class Menus:
    """Makes them and keeps them, until their table is full. Safe to share among threads."""

    def __init__(self, encoder: Encoder, explainer: Explainer, terms: bool) -> None:
        self._encoder, self._explainer, self._terms = encoder, explainer, terms
        self._examples, self._turn = ExampleVectors(encoder), threading.Lock()
        self._kept: dict[tuple[Candidate, ...], Menu] = {}
        self._table: Table | None = None

    def _filled(self, senses: set[Sense]) -> Table:
        table = self._table
        if new := [sense for sense in senses if not (table and sense in table.rows)]:
            vectors = self._encoder.senses(new)
            table = self._table = table or Table(vectors.shape[1])
            table.add(new, vectors)
        assert table
        meanings = {sense.meaning for sense in new}
        every = {shown_by(own, literal) for own in meanings for literal in (False, True)}
        if shown := [own for own in every if own not in table.rows]:
            table.add(shown, self._examples.of(shown, table.vectors.shape[1]))
        return table

    def of(self, keys: Sequence[tuple[Candidate, ...]], weights: Weights) -> list[Menu]:
        with self._turn:
            if self._table and len(self._table.rows) > _ROWS_KEPT - _ROOM:
                self._kept, self._table = {}, None
            if new := {key for key in keys if key not in self._kept}:
                table = self._filled({candidate.sense for key in new for candidate in key})
                facts = weights, self._explainer, self._terms
                self._kept |= {key: Menu(key, table, *facts) for key in new}
            return [self._kept[key] for key in keys]
