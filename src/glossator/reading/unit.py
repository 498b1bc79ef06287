"""What the reader says of one word or phrase."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from glossator.dictionary.types import Candidate, Sense
from glossator.encoders.encoder import Span
from glossator.reading.choosing import Choice
from glossator.reading.kinds import GRAMMAR, NAME, likeliest
from glossator.text.labels import OPEN_CLASSES
from glossator.text.target import Use

_CLEAR_SHARE = 0.6


class Unit(Struct, frozen=True, eq=False):
    """`span` is where it is shown in its sentence, and `use` is what the encoder read.

    `listed` has all the senses that it may have, and `choice` those that were weighed. `kinds`,
    `bar` and `unlisted` are as in `choosing.Asked`.
    """

    span: Span
    words: tuple[Span, ...]
    use: Use
    vector: np.ndarray
    kinds: np.ndarray
    bar: float | None
    listed: Sequence[Candidate]
    unlisted: float = 0.0
    choice: Choice | None = None

    @property
    def sense(self) -> Sense | None:
        """The likeliest, even if "none of these" is likelier."""
        return self.choice.candidates[self.choice.best].sense if self.choice else None

    @property
    def kind(self) -> str:
        kind, sense = likeliest(self.kinds), self.sense
        is_settled = sense and sense.pos in OPEN_CLASSES and not self.unfit
        return sense.pos if sense and is_settled and kind not in (NAME, GRAMMAR) else kind

    @property
    def none(self) -> float:
        """The chance that no listed sense is meant."""
        return self.choice.none if self.choice else 1.0

    @property
    def unfit(self) -> bool:
        return self.none > 0.5


def part_of_speech_of(units: Sequence[Unit]) -> str:
    """Empty unless the uses clearly have one."""
    shares = np.mean([unit.kinds for unit in units], 0)[: len(OPEN_CLASSES)]
    return OPEN_CLASSES[shares.argmax()] if shares.max() > _CLEAR_SHARE else ""


def pooled(units: Sequence[Unit]) -> Unit:
    """Several uses of one meaning as one, still to be weighed. It speaks of the first.

    Its candidates are those that most of their forms allow.
    """
    counts = Counter(candidate.sense for unit in units for candidate in unit.listed)
    listed = {c.sense: c for unit in reversed(units) for c in unit.listed}
    bars, most = (
        [unit.bar for unit in units if unit.bar is not None],
        max(counts.values(), default=0),
    )
    return replace(
        units[0],
        vector=np.mean([unit.vector for unit in units], 0),
        kinds=np.mean([unit.kinds for unit in units], 0),
        bar=float(np.mean(bars)) if bars else None,
        listed=[listed[sense] for sense, count in counts.items() if count == most],
        unlisted=float(np.median([unit.unlisted for unit in units])),
        choice=None,
    )
