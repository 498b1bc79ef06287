"""What every feature asks of an encoder."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
import regex

from glossator.dictionary.types import Sense
from glossator.text.target import Use

Span = tuple[int, int]
Marked = tuple[str, Sequence[Span]]
"""A sentence, and the spans to read in it."""
KINDS = "noun", "verb", "adjective", "adverb", "name", "grammar"
LINK = 32
BAR_SCALE = 20.0
"""Turns the distance between a fit and the bar into log-odds."""
SIGNS = 1 + len(KINDS) + 2 * LINK
HIDDEN = "\ufffc"
"""Stands in a use's text for a word that the encoder must not see."""


class Signs(NamedTuple):
    """What a model sees in each span besides its meaning, as arrays or tensors."""

    bars: Any
    """The fit that a sense must reach to be meant."""
    kinds: Any
    """The log-probability of each of KINDS."""
    firsts: Any
    """The product of one word's `firsts` and a later word's `lasts` says if they make a phrase."""
    lasts: Any

    @classmethod
    def of(cls, table: Any) -> "Signs":
        links = table[:, 1 + len(KINDS) :]
        return cls(table[:, 0], table[:, 1 : 1 + len(KINDS)], links[:, :LINK], links[:, LINK:])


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
    """Of the evidence in `reading.choosing`, where they were fitted for this encoder."""

    @property
    def digest(self) -> str:
        """Names its numbers."""

    def read(self, sentences: Sequence[Marked]) -> tuple[np.ndarray, Signs | None]:
        """A row for each span. There are no signs from a model that was not trained for them."""

    def uses(self, uses: Sequence[Use]) -> np.ndarray: ...

    def meanings(self, vectors: np.ndarray) -> np.ndarray:
        """From uses' vectors to unit rows, whose product says how alike their meanings are."""

    def reads(self, text: str) -> bool:
        """Whether it can make anything of this text."""

    def is_cut(self, sentence: str) -> bool:
        """Whether it is too long to be read at once."""

    def senses(self, senses: Sequence[Sense]) -> np.ndarray: ...
