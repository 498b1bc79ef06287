"""Chooses among a use's candidates: the encoder's fit, a small prior, and "none of these"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from glossator.dictionary.offence import label_of
from glossator.dictionary.types import Candidate, Sense
from glossator.encoders.encoder import BAR_SCALE, KINDS
from glossator.reading.kinds import AT_NAME
from glossator.reading.weights import NONSENSE_BELOW, SURE_ABOVE, Weights
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech
from glossator.text.target import Use
from glossator.vectors.space import unit

_UNSURE_BELOW, _JUNK_BELOW, _USUAL_TOP = 0.5, 0.05, 3
_UNUSUAL_BY = 5
_LEAST_CHANCE = 0.003  # of a kind, since dictionaries and treebanks class some words differently


@dataclass(frozen=True)
class Gloss:
    """`because` holds the context words without which this gloss would score lower.

    `label` is how its dictionary marks it as offensive, if it does.
    """

    text: str
    score: float
    origin: Literal["generated", "dictionary"]
    lemma: str
    pos: str
    because: list[str]
    id: str | None = None
    source: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    label: str = ""
    synset: str | None = None
    hypernyms: list[str] = field(default_factory=list)


@cache
def _served(pos: str, may_be_name: bool) -> tuple[bool, ...]:
    if pos in OPEN_CLASSES:
        classes = [pos]
    else:
        classes = ["grammar"] if is_part_of_speech(pos) else [*OPEN_CLASSES]
    return tuple(kind in classes or (kind == "name" and may_be_name) for kind in KINDS)


def kinds_served(sense: Sense, is_term: bool) -> tuple[bool, ...]:
    """Which of KINDS a word may be, and have this sense. A glossary's terms often have capitals."""
    return _served(sense.pos, is_term or sense.is_name)


def _facts(candidates: Sequence[Candidate], terms: bool) -> Iterator[tuple[float, ...]]:
    """For each, what `_Weighing` reads of it. None of that depends on the context."""
    senses = sorted((candidate.sense for candidate in candidates), key=lambda s: s.weight)
    # Each dictionary's commonest sense starts level, whatever the scale of its weights.
    heaviest = {sense.source: sense.weight for sense in senses}
    for own in candidates:
        if (sense := own.sense).id is None:
            yield math.log(sense.weight + 1e-12), own.strange, own.fluency
        else:
            share, place = math.log(sense.weight / heaviest[sense.source]), -math.log(sense.place)
            signs = sense.is_name, not (sense.related or sense.examples)
            served = kinds_served(sense, terms or sense.special)
            yield share, sense.special, place, own.inflected, *signs, *served


class Menu:
    """Candidates, all a dictionary's or all written."""

    def __init__(
        self, candidates: Sequence[Candidate], vectors: np.ndarray, weights: Weights, terms: bool
    ) -> None:
        """`terms` says that the whole dictionary is a glossary."""
        self.candidates, self.vectors, self.weights = candidates, vectors, weights
        self.written, self.terms = candidates[0].sense.id is None, terms
        self.facts = np.array(list(_facts(candidates, terms)))
        self._unusual: dict[int, bool] = {}

    def topics(self) -> np.ndarray:
        """Unit rows, whose product says how alike two definitions are. Only for a transformer."""
        return unit(self.vectors[:, self.vectors.shape[1] // 2 :])

    def is_unusual(self, row: int) -> bool:
        """Whether it is far rarer than another sense of its word and part of speech."""
        if row not in self._unusual:
            own = self.candidates[row].sense
            self._unusual[row] = any(
                other.weight >= _UNUSUAL_BY * own.weight
                and (other.word, other.pos, other.source) == (own.word, own.pos, own.source)
                for other in (candidate.sense for candidate in self.candidates)
            )
        return self._unusual[row]


class Asked(NamedTuple):
    """A use, and a menu to choose from.

    `kinds` has the chance of each of KINDS. With no `bar`, nothing can say that none fits.
    `unlisted` is the chance that the word is a name or grammar for which no sense will do.
    """

    use: Use
    menu: Menu
    vector: np.ndarray
    kinds: np.ndarray
    bar: float | None
    unlisted: float


class _Weighing:
    """Many choices at once, with their candidates end to end. All are written, or none is."""

    def __init__(self, asked: Sequence[Asked]) -> None:
        self.asked, self.menu = asked, asked[0].menu
        self.sizes = np.array([len(own.menu.facts) for own in asked])
        self.firsts = self.sizes.cumsum() - self.sizes
        self.facts = np.concatenate([own.menu.facts for own in asked])
        self.fits = np.concatenate([own.menu.vectors @ own.vector for own in asked])
        self.kinds = np.array([own.kinds for own in asked])
        self.evidence = self._of_written() if self.menu.written else self._of_listed()
        scores = self.menu.weights.total(self.evidence)
        top = self._each(np.maximum, scores)
        total = top + np.log(self._each(np.add, np.exp(scores - self._spread(top))))
        # Among written glosses, "none of these" is a rival that scores 0.
        self.shares = np.exp(
            scores - self._spread(np.logaddexp(total, 0) if self.menu.written else total)
        )
        rows = np.where(scores == self._spread(top), np.arange(len(scores)), len(scores))
        self.best = self._each(np.minimum, rows)

    def _each(self, join: np.ufunc, rows: np.ndarray) -> np.ndarray:
        return join.reduceat(rows, self.firsts)

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return values.repeat(self.sizes, 0)

    def _of_written(self) -> dict[str, np.ndarray]:
        mean = self._spread(self._each(np.add, self.fits) / self.sizes)
        names = "generated.probability", "generated.strange", "generated.fluency"
        return dict(zip(names, self.facts.T, strict=True)) | {
            "generated": np.ones(len(mean)),
            "generated.fit": self.fits - mean,
            "generated.mean": mean,
        }

    def _of_listed(self) -> dict[str, np.ndarray]:
        share, special, place, inflected, names = self.facts.T[:5]
        is_common = [own.use.target.islower() for own in self.asked] * (1 - self.kinds[:, AT_NAME])
        served = np.vecdot(self.facts[:, -len(KINDS) :], self._spread(self.kinds))
        return {
            "dictionary.fit": self.fits,
            "dictionary.kind": np.log(served + _LEAST_CHANCE),
            "dictionary.share": share,
            "dictionary.special": special,
            "dictionary.place": place,
            "dictionary.inflected": inflected,
            "dictionary.name": names * self._spread(is_common),
        }

    def doubts(self) -> dict[str, np.ndarray]:
        """The evidence that none of a dictionary's senses is meant. With no bar it is NaN."""
        bars = np.array([own.bar for own in self.asked], float)
        covered = self._each(np.maximum, self.facts[:, -len(KINDS) :])
        is_name, is_bare = self.facts[self.best, 4:6].T
        return {
            "none": np.ones(len(bars)),
            "none.margin": BAR_SCALE * (self._each(np.add, self.shares * self.fits) - bars),
            "none.best": BAR_SCALE * (self._each(np.maximum, self.fits) - bars),
            "none.size": np.log(self.sizes),
            "none.kind": np.log(np.vecdot(covered, self.kinds) + _LEAST_CHANCE),
            "none.bare": is_bare,
            "none.name": is_name * self.kinds[:, AT_NAME],
        }

    def choices(self) -> Iterator["Choice"]:
        margins = nones = np.zeros(len(self.asked))
        if not self.menu.written:
            doubts = self.doubts()
            unfit = (1 + np.tanh(self.menu.weights.total(doubts) / 2)) / 2
            margins = np.nan_to_num(doubts["none.margin"])
            nones = np.fmax(unfit, [own.unlisted for own in self.asked])
        columns = self.firsts, self.firsts + self.sizes, self.best - self.firsts, margins, nones
        for own, first, end, *rest in zip(self.asked, *(c.tolist() for c in columns), strict=True):
            yield Choice(own, own.menu, self.fits[first:end], self.shares[first:end], *rest)


def choose(asked: Sequence[Asked]) -> list["Choice"]:
    """No choice depends on the others."""
    kinds = [[own for own in asked if own.menu.written == wanted] for wanted in (False, True)]
    found = [_Weighing(own).choices() if own else iter(()) for own in kinds]
    return [next(found[own.menu.written]) for own in asked]


class Choice(Struct, frozen=True, eq=False):
    """How each of a menu's candidates fits a use.

    `shares` has the chance of each, given that one of them is meant, and `none` the chance that
    none is. `margin` is how far the likely ones clear the bar. `within` is the chance that the
    meaning is sought in the right dictionary.
    """

    asked: Asked
    menu: Menu
    fits: np.ndarray
    shares: np.ndarray
    best: int
    margin: float
    none: float
    within: float = 1.0

    @property
    def candidates(self) -> Sequence[Candidate]:
        return self.menu.candidates

    def evidence(self) -> dict[str, np.ndarray]:
        return _Weighing([self.asked]).evidence

    def doubts(self) -> dict[str, float]:
        return {name: float(own[0]) for name, own in _Weighing([self.asked]).doubts().items()}

    @property
    def log_odds(self) -> np.ndarray:
        """Of each against the other candidates."""
        return np.log(self.shares + 1e-300) - np.log(np.maximum(1 - self.shares, 1e-12))

    @property
    def chances(self) -> np.ndarray:
        return self.shares * (self.within * (1 - self.none))

    @property
    def unsure(self) -> bool:
        least = self.menu.weights.get(SURE_ABOVE) if self.menu.written else None
        chance = self.shares.item(self.best) * self.within * (1 - self.none)
        return chance < (least or _UNSURE_BELOW)

    def glosses(self, because: Sequence[list[str]] = ()) -> list[Gloss]:
        """Best first."""
        found, chances = [], self.chances
        for row in np.argsort(-self.shares, kind="stable"):
            sense = self.candidates[row].sense
            found.append(
                Gloss(
                    text=sense.gloss,
                    score=round(float(chances[row]), 4),
                    origin="generated" if self.menu.written else "dictionary",
                    lemma=sense.word,
                    pos=sense.pos,
                    because=because[row] if because else [],
                    id=sense.id,
                    source=sense.source,
                    fields=dict(sense.fields),
                    label=label_of(sense),
                    synset=sense.synset,
                    hypernyms=list(sense.hypernyms),
                )
            )
        least = self.menu.weights.get(NONSENSE_BELOW, 0) * self.candidates[0].strange
        return [gloss for gloss in found if gloss.score >= least]


def worth_showing(glosses: list[Gloss], top: int | None) -> list[Gloss]:
    """The best and its serious rivals. Only `top` brings a dictionary's unlikely senses too."""
    rivals = [gloss for gloss in glosses[1:] if gloss.score >= _JUNK_BELOW or (top and gloss.id)]
    return (glosses[:1] + rivals)[: top or _USUAL_TOP]
