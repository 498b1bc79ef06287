"""A word's candidates, with all that is known of them before any sentence is read."""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from glossator.arrays import unit
from glossator.dictionary.hints import Explainer, PlainWords
from glossator.dictionary.types import Candidate, Sense
from glossator.encoders.encoder import KINDS, Encoder
from glossator.reading.examples import ExampleVectors, shown_by
from glossator.reading.weights import Weights
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech

_UNUSUAL_BY, _SENSES_KEPT = 5, 50_000


class Facts(NamedTuple):
    """Of one candidate of a dictionary's as numbers, or of many as columns."""

    share: Any
    special: Any
    place: Any
    inflected: Any
    name: Any
    bare: Any
    opens_meaning: Any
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


def _facts(candidates: Sequence[Candidate], terms: bool) -> Iterator[tuple[float, ...]]:
    senses = sorted((candidate.sense for candidate in candidates), key=lambda s: s.weight)
    # Each dictionary's commonest sense starts level, whatever the scale of its weights.
    heaviest = {sense.source: sense.weight for sense in senses}
    for _, group in groupby(candidates, lambda own: own.sense.identity):
        for at, own in enumerate(group):
            sense, meaning = own.sense, own.sense.meaning
            facts = Facts(
                share=math.log(sense.weight / heaviest[sense.source]),
                special=sense.special,
                place=-math.log(sense.place),
                inflected=own.inflected,
                name=sense.is_name,
                bare=not (sense.related or sense.examples or meaning),
                opens_meaning=not at,
                meaning_share=math.log(meaning.share / 100) if meaning else 0,
                covered=bool(meaning),
                own=bool(meaning and meaning.id == sense.id),
                shown=bool(meaning and meaning.examples),
            )
            yield *facts, *kinds_served(sense, terms or sense.special)


class Menu:
    """Candidates, all a dictionary's or all written. Those of one meaning stand together."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        vectors: np.ndarray,
        weights: Weights,
        explainer: Explainer,
        terms: bool,
        literal: np.ndarray | None,
    ) -> None:
        """`vectors` has a row for each sense and then, if any has one, for each one's meaning.

        `terms` says that the whole dictionary is a glossary. `literal` is the vector of a phrase's
        literal examples.
        """
        self.candidates, self.vectors, self.weights = candidates, vectors, weights
        self.written, self.terms = candidates[0].sense.id is None, terms
        self.in_meanings, self._explainer = len(vectors) > len(candidates), explainer
        self.literal = literal
        self._unusual: dict[int, bool] = {}
        if self.written:
            rows = [(math.log(c.sense.weight + 1e-12), c.strange, c.fluency) for c in candidates]
            self.facts, self.meanings = np.array(rows), np.arange(len(rows))
        else:
            self.facts = np.array(list(_facts(candidates, terms)))
            self.meanings = (
                self.facts[:, Facts._fields.index("opens_meaning")].cumsum(dtype=int) - 1
            )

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
    """Makes them, and keeps those that were last used. Safe to share among threads."""

    def __init__(self, encoder: Encoder, explainer: Explainer, terms: bool) -> None:
        self._encoder, self._explainer, self._terms = encoder, explainer, terms
        self._examples = ExampleVectors(encoder)
        self._kept: OrderedDict[tuple[Candidate, ...], Menu] = OrderedDict()
        self._turn, self._rows = threading.Lock(), 0

    def _made(self, keys: Sequence[tuple[Candidate, ...]], weights: Weights) -> Iterator[Menu]:
        senses = [candidate.sense for key in keys for candidate in key]
        table, end = self._encoder.senses(senses), 0
        meanings = self._examples.of([shown_by(own.meaning) for own in senses], table.shape[1])
        literals = [next((c.sense.meaning for c in key if c.sense.meaning), None) for key in keys]
        shown = [shown_by(meaning, literal=True) for meaning in literals]
        for key, meaning, literal in zip(
            keys, literals, self._examples.of(shown, table.shape[1]), strict=True
        ):
            rows = slice(end, end := end + len(key))
            vectors = np.vstack([table[rows], *([meanings[rows]] if meaning else [])])
            own = literal.copy() if meaning and meaning.literal else None
            yield Menu(key, vectors, weights, self._explainer, self._terms, own)

    def of(self, keys: Sequence[tuple[Candidate, ...]], weights: Weights) -> list[Menu]:
        with self._turn:
            found = [self._kept.get(key) for key in keys]
        new = list(dict.fromkeys(key for key, own in zip(keys, found, strict=True) if not own))
        made = dict(zip(new, self._made(new, weights), strict=True)) if new else {}
        menus = [own or made[key] for key, own in zip(keys, found, strict=True)]
        with self._turn:
            for menu in set(menus):
                key = tuple(menu.candidates)
                self._rows += 0 if self._kept.pop(key, None) else len(menu.vectors)
                self._kept[key] = menu
            while self._rows > _SENSES_KEPT:
                self._rows -= len(self._kept.popitem(last=False)[1].vectors)
        return menus
