"""Chooses among a use's candidates: the encoder's fit, a small prior, and "none of these"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from glossator.dictionary.offence import label_of
from glossator.dictionary.types import Candidate, Sense
from glossator.encoders.encoder import BAR_SCALE, KINDS
from glossator.reading.weights import NONSENSE_BELOW, SURE_ABOVE, Weights, logistic
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech
from glossator.text.target import Use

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


def kinds_served(sense: Sense, is_term: bool) -> list[bool]:
    """Which of KINDS a word may be, and have this sense. A glossary's terms often have capitals."""
    if sense.pos in OPEN_CLASSES:
        classes = [sense.pos]
    else:
        classes = ["grammar"] if is_part_of_speech(sense.pos) else [*OPEN_CLASSES]
    return [kind in classes or (kind == "name" and (sense.is_name or is_term)) for kind in KINDS]


def _evidence(candidates: Sequence[Candidate]) -> dict[str, np.ndarray]:
    senses = [candidate.sense for candidate in candidates]
    if senses[0].id is None:
        return {
            "generated": np.ones(len(senses)),
            "generated.probability": np.log([sense.weight + 1e-12 for sense in senses]),
            "generated.strange": np.array([candidate.strange for candidate in candidates]),
            "generated.fluency": np.array([candidate.fluency for candidate in candidates]),
        }
    # Each dictionary's commonest sense starts level, whatever the scale of its weights.
    heaviest = {sense.source: sense.weight for sense in sorted(senses, key=lambda s: s.weight)}
    return {
        "dictionary.share": np.log([sense.weight / heaviest[sense.source] for sense in senses]),
        "dictionary.special": np.array([sense.special for sense in senses]),
        "dictionary.place": -np.log([sense.place for sense in senses]),
        "dictionary.inflected": np.array([candidate.inflected for candidate in candidates]),
    }


class Menu:
    """Candidates, all a dictionary's or all written, with what does not depend on the context."""

    def __init__(
        self, candidates: Sequence[Candidate], vectors: np.ndarray, weights: Weights, terms: bool
    ) -> None:
        """`terms` says that the whole dictionary is a glossary."""
        senses = [candidate.sense for candidate in candidates]
        self.candidates, self.vectors, self.weights = candidates, vectors, weights
        self.written, self.terms = senses[0].id is None, terms
        self.prior = weights.total(_evidence(candidates))
        self.serves = np.array([kinds_served(s, terms or s.special) for s in senses], np.float32)
        self.covers = self.serves.max(0)
        self.names = np.array([sense.is_name for sense in senses])

    def is_unusual(self, row: int) -> bool:
        """Whether it is far rarer than another sense of its word and part of speech."""
        own = self.candidates[row].sense
        return any(
            other.weight >= _UNUSUAL_BY * own.weight
            and (other.word, other.pos, other.source) == (own.word, own.pos, own.source)
            for other in (candidate.sense for candidate in self.candidates)
        )


@dataclass(frozen=True)
class Choice:
    """How each of a menu's candidates fits a use.

    `kinds` has the chance of each of KINDS. With no `bar`, nothing can say that none fits.
    `unlisted` is the chance that the word is a name or grammar for which no sense will do.
    `within` is the chance that the meaning is sought in the right dictionary.
    """

    use: Use
    menu: Menu
    vector: np.ndarray
    kinds: np.ndarray
    bar: float | None
    unlisted: float = 0.0
    within: float = 1.0

    @property
    def candidates(self) -> Sequence[Candidate]:
        return self.menu.candidates

    @cached_property
    def fits(self) -> np.ndarray:
        return self.menu.vectors @ self.vector

    def _in_context(self, fits: np.ndarray) -> dict[str, np.ndarray]:
        if self.menu.written:
            mean = np.full(len(fits), fits.mean())
            return {"generated.fit": fits - mean, "generated.mean": mean}
        is_common = self.use.target.islower() * (1 - self.kinds[KINDS.index("name")])
        return {
            "dictionary.fit": fits,
            "dictionary.kind": np.log(self.menu.serves @ self.kinds + _LEAST_CHANCE),
            "dictionary.name": self.menu.names * is_common,
        }

    def evidence(self) -> dict[str, np.ndarray]:
        return _evidence(self.candidates) | self._in_context(self.fits)

    def _log_shares(self, fits: np.ndarray) -> np.ndarray:
        """Among written glosses, "none of these" is a rival that scores 0."""
        scores = self.menu.prior + self.menu.weights.total(self._in_context(fits))
        return scores - np.logaddexp.reduce(scores, initial=0 if self.menu.written else -np.inf)

    def log_odds(self, fits: np.ndarray) -> np.ndarray:
        """Of each against the other candidates."""
        shares = self._log_shares(fits)
        return shares - np.log(np.maximum(-np.expm1(shares), 1e-12))

    @cached_property
    def shares(self) -> np.ndarray:
        """The chance of each, given that one of them is meant."""
        return np.exp(self._log_shares(self.fits))

    @cached_property
    def best(self) -> int:
        return int(self.shares.argmax())

    @cached_property
    def margin(self) -> float:
        """How far the likely senses clear the bar."""
        return 0.0 if self.bar is None else BAR_SCALE * float(self.shares @ self.fits - self.bar)

    def doubts(self) -> dict[str, float]:
        """The evidence that none is meant."""
        best = self.candidates[self.best].sense
        return {
            "none": 1.0,
            "none.margin": self.margin,
            "none.best": BAR_SCALE * (float(self.fits.max()) - (self.bar or 0)),
            "none.size": math.log(len(self.candidates)),
            "none.kind": math.log(float(self.menu.covers @ self.kinds) + _LEAST_CHANCE),
            "none.bare": not (best.related or best.examples),
            "none.name": self.menu.names[self.best] * float(self.kinds[KINDS.index("name")]),
        }

    @cached_property
    def none(self) -> float:
        """The chance that no candidate is meant."""
        if self.menu.written:
            return 0.0
        unfit = 0.0 if self.bar is None else logistic(self.menu.weights.total(self.doubts()))
        return max(unfit, self.unlisted)

    @property
    def chances(self) -> np.ndarray:
        return self.shares * (self.within * (1 - self.none))

    @property
    def unsure(self) -> bool:
        least = self.menu.weights.get(SURE_ABOVE) if self.menu.written else None
        return float(self.chances[self.best]) < (least or _UNSURE_BELOW)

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
