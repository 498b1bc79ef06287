"""What every feature asks of an encoder."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
import regex

from glossator.dictionary.types import Sense
from glossator.text.target import Use

HIDDEN = "\ufffc"
"""Stands in a use's text for a word that the encoder must not see."""


def hidden(use: Use) -> Use:
    """Only the context is left. Where the sentence repeats the word, that goes too."""
    again = regex.compile(rf"(?<!\w){regex.escape(use.target)}(?!\w)", regex.IGNORECASE)
    return Use(again.sub(HIDDEN, use.before), HIDDEN, again.sub(HIDDEN, use.after))


@runtime_checkable
class Encoder(Protocol):
    """Rows in one space, whose product says how well a sense fits a use.

    No row depends on the others in its call.
    """

    weights: dict[str, float]
    """Of the evidence in `senses.choosing`, where they were fitted for this encoder."""

    @property
    def digest(self) -> str:
        """Names its numbers."""

    def uses(self, uses: Sequence[Use]) -> np.ndarray: ...

    def senses(self, senses: Sequence[Sense]) -> np.ndarray: ...
