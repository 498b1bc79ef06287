"""Tiny Attention's view of an answer. Nothing else in `define` needs word vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glossator.models import Models
from glossator.text.attended import AttendedWord
from glossator.text.target import Use
from glossator.vectors.attending import attended_words, head_cosines


def attention_to(uses: Sequence[Use], models: Models) -> Iterator[list[AttendedWord]]:
    """Each is read in its own sentence, and placed in its whole text."""
    alone = [use.own_sentence() for use in uses]
    found = attended_words(alone, models.vectors, models.attention)
    for whole, use, words in zip(uses, alone, found, strict=True):
        shift = len(whole.before) - len(use.before)
        yield [replace(word, start=word.start + shift, end=word.end + shift) for word in words]


def cosines_of(uses: Sequence[Use], models: Models) -> tuple[float, dict[str, float]]:
    static = models.static
    return head_cosines([use.own_sentence() for use in uses], static.vectors, static.method)
