"""Whether two uses have the same meaning, related ones, or different ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from glossator.define.answering import Definition
from glossator.reading.reader import Reader
from glossator.reading.unit import Unit
from glossator.reading.weights import AKIN_ABOVE, RELATED_ABOVE, SAME_ABOVE
from glossator.text.keys import key_of
from glossator.text.target import Use
from glossator.vectors.attending import head_cosines
from glossator.writing.writer import Wording

Verdict = Literal["same", "related", "different", "unknown"]


@dataclass(frozen=True)
class Comparison:
    """`similarity` is the cosine of Tiny Attention's vectors, and `heads` has each head's."""

    verdict: Verdict
    unsure: bool
    same_gloss: bool
    similarity: float
    heads: dict[str, float]
    first: Definition
    second: Definition


def _have_one_gloss(one: Definition, other: Definition, reader: Reader) -> bool:
    if not (one.glosses and other.glosses):
        return False
    ours, theirs, static = one.glosses[0], other.glosses[0], reader.models.static
    return ours.text == theirs.text or (
        ours.origin == theirs.origin == "generated"
        and Wording(ours.text, static).agrees(Wording(theirs.text, static))
    )


def _akin(units: Sequence[Unit]) -> bool:
    """Whether their senses are defined alike, as a school and its building are."""
    topics = [unit.choice.menu.topics()[unit.choice.best] for unit in units if unit.choice]
    return len(topics) == 2 and topics[0] @ topics[1] > AKIN_ABOVE


def compared(one: Definition, other: Definition, uses: Sequence[Use], reader: Reader) -> Comparison:
    """A dictionary's senses say what is the same. Where it has none that fit, the uses do."""
    same, weights, static = (
        _have_one_gloss(one, other, reader),
        reader.weights,
        reader.models.static,
    )
    verdict: Verdict = (
        "same" if same else "different" if one.glosses and other.glosses else "unknown"
    )
    is_one_word = any(
        key_of(getattr(one, n)) == key_of(getattr(other, n)) for n in ("lemma", "word")
    )
    if is_one_word and SAME_ABOVE in weights:
        units = reader.read_uses(uses)
        ours, theirs = reader.models.encoder.meanings(np.stack([unit.vector for unit in units]))
        is_unlisted = max(one.none, other.none) > 0.5
        is_same = ours @ theirs > weights[SAME_ABOVE] if is_unlisted else same
        is_related = ours @ theirs > weights[RELATED_ABOVE] or (not is_unlisted and _akin(units))
        verdict = "same" if is_same else "related" if is_related else "different"
    cosines = head_cosines([use.own_sentence() for use in uses], static.vectors, static.method)
    return Comparison(verdict, one.unsure or other.unsure, same, *cosines, one, other)
