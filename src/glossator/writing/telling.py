"""Chooses the few uses of a word that a writer is shown."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from glossator.text.target import Use
from glossator.text.tokens import WORD
from glossator.writing.prompt import LEAST_AROUND, MOST_USES

if TYPE_CHECKING:
    from glossator.encoders.static import StaticEncoder


def _clues(use: Use) -> set[str]:
    """The words near enough to be shown. Names and numbers say little of a meaning."""
    near = WORD.findall(f"{use.before[-LEAST_AROUND:]} {use.after[:LEAST_AROUND]}")
    return {word for word in near if word.isalpha() and word == word.lower()}


def most_telling(uses: Sequence[Use], static: "StaticEncoder") -> list[Use]:
    """They keep their order. Each is chosen for the weightiest clues that are not yet shown.

    A clue weighs more the rarer it is in the language, and the more sentences have it.
    """
    left = dict(enumerate(map(_clues, uses)))
    index, counts = static.vectors.index, Counter(word for own in left.values() for word in own)
    weights = {
        word: count * (static.damping.item(index[word]) if word in index else 1.0)
        for word, count in counts.items()
    }
    chosen: list[int] = []
    while left and len(chosen) < MOST_USES:
        chosen.append(max(left, key=lambda place: math.fsum(map(weights.__getitem__, left[place]))))
        weights |= dict.fromkeys(left.pop(chosen[-1]), 0.0)
    return [uses[place] for place in sorted(chosen)]
