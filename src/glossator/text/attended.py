"""A context word, with the weight that Tiny Attention gave it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AttendedWord:
    """`weight` mixes `heads` by their shares. `start` and `end` are offsets in the sentence."""

    word: str
    weight: float
    heads: dict[str, float]
    start: int
    end: int
