"""What the reader says of one word or phrase."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from glossator.dictionary.types import Candidate, Sense
from glossator.encoders.encoder import Span
from glossator.reading.kinds import GRAMMAR, NAME, likeliest
from glossator.reading.menus import Menu
from glossator.reading.weights import SURE_ABOVE
from glossator.text.labels import OPEN_CLASSES
from glossator.text.target import Use

_CLEAR_SHARE, _UNSURE_BELOW = 0.6, 0.5
_NOT_WEIGHED = np.zeros(0)


class Reading(Struct, frozen=True, eq=False):
    """`span` is where it is shown in its sentence, and `use` is what the encoder read."""

    span: Span
    words: tuple[Span, ...]
    use: Use
    vector: np.ndarray
    kinds: np.ndarray
    """The chance of each of KINDS."""
    bar: float | None
    """The fit that a sense should reach. With no bar, nothing can say that none fits."""
    listed: Sequence[Candidate]
    """All the senses that it may have."""
    unlisted: float = 0.0
    """The chance that the word is a name or grammar for which no sense will do."""
    is_brief: bool = False
    """Whether `listed` leaves out Wiktionary's senses of a word that has others."""
    menu: Menu | None = None
    """The candidates that were weighed. The fields below are about these."""
    fits: np.ndarray = _NOT_WEIGHED
    shares: np.ndarray = _NOT_WEIGHED
    """The chance of each, if one is meant. A meaning's is all with its best-fitting sense."""
    best: int = 0
    margin: float = 0.0
    """How far the likely ones clear the bar."""
    none: float = 1.0
    """The chance that none of them is meant."""
    within: float = 1.0
    """The chance that the meaning was sought in the right dictionary."""

    @property
    def candidates(self) -> Sequence[Candidate]:
        return self.menu.candidates if self.menu else ()

    @property
    def sense(self) -> Sense | None:
        """The likeliest, even if "none of these" is likelier."""
        return self.menu.candidates[self.best].sense if self.menu else None

    @property
    def kind(self) -> str:
        kind, sense = likeliest(self.kinds), self.sense
        is_settled = sense and sense.pos in OPEN_CLASSES and not self.unfit
        return sense.pos if sense and is_settled and kind not in (NAME, GRAMMAR) else kind

    @property
    def unfit(self) -> bool:
        return self.none > 0.5

    @property
    def is_name(self) -> bool:
        return likeliest(self.kinds) == NAME

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a noun, verb, adjective or adverb."""
        return likeliest(self.kinds) in OPEN_CLASSES

    @property
    def is_new(self) -> bool:
        """Whether it is an ordinary word whose meaning no dictionary lists."""
        return self.unfit and self.is_ordinary

    @property
    def has_sense(self) -> bool:
        """A name or a grammar word has one only if that very one is listed: `Cook` is no cook."""
        return self.menu is not None and (not self.unfit or self.is_ordinary)

    @property
    def log_odds(self) -> np.ndarray:
        """Of each candidate's meaning against the others."""
        assert self.menu
        shares = np.bincount(self.menu.meanings, self.shares)[self.menu.meanings]
        return np.log(shares + 1e-300) - np.log(np.maximum(1 - shares, 1e-12))

    @property
    def chances(self) -> np.ndarray:
        return self.shares * (self.within * (1 - self.none))

    @property
    def unsure(self) -> bool:
        if not self.menu:
            return True
        least = self.menu.weights.get(SURE_ABOVE) if self.menu.written else None
        chance = self.shares.item(self.best) * self.within * (1 - self.none)
        return chance < (least or _UNSURE_BELOW)


def part_of_speech_of(readings: Sequence[Reading]) -> str:
    """Empty unless the uses clearly have one."""
    shares = np.mean([reading.kinds for reading in readings], 0)[: len(OPEN_CLASSES)]
    return OPEN_CLASSES[shares.argmax()] if shares.max() > _CLEAR_SHARE else ""


def pooled(readings: Sequence[Reading]) -> Reading:
    """Several uses of one meaning as one, still to be weighed. It speaks of the first.

    Its candidates are those that most of their forms allow.
    """
    counts = Counter(candidate.sense for own in readings for candidate in own.listed)
    listed = {c.sense: c for own in reversed(readings) for c in own.listed}
    bars, first = [own.bar for own in readings if own.bar is not None], readings[0]
    most = max(counts.values(), default=0)
    return Reading(
        first.span,
        first.words,
        first.use,
        vector=np.mean([own.vector for own in readings], 0),
        kinds=np.mean([own.kinds for own in readings], 0),
        bar=float(np.mean(bars)) if bars else None,
        listed=[listed[sense] for sense, count in counts.items() if count == most],
        unlisted=float(np.median([own.unlisted for own in readings])),
    )
