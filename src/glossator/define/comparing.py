"""Whether two uses have the same meaning, related ones, or different ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from glossator.define.answering import Answerer, Definition
from glossator.documents.questions import Question
from glossator.models import Models
from glossator.text.keys import key_of
from glossator.text.target import Use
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


def _have_one_gloss(one: Definition, other: Definition, models: Models) -> bool:
    if not (one.glosses and other.glosses):
        return False
    ours, theirs = one.glosses[0], other.glosses[0]
    if ours.origin == theirs.origin == "generated":
        return Wording(ours.text, models.static).agrees(Wording(theirs.text, models.static))
    return ours.text == theirs.text


def compared(uses: Sequence[Use], answerer: Answerer, top: int | None) -> Comparison:
    """The reader judges two uses of one word. Of two words, only the glosses can be compared."""
    from glossator.define.attention import cosines_of

    read, models = answerer.read([Question(use, "") for use in uses]), answerer.models
    one, other = answerer.answers(read, top, because=True)
    same = _have_one_gloss(one, other, models)
    verdict: Verdict = (
        "same" if same else "different" if one.glosses and other.glosses else "unknown"
    )
    if key_of(one.lemma) == key_of(other.lemma) or key_of(one.word) == key_of(other.word):
        verdict = answerer.reader.likeness(read[0].reading, read[1].reading) or verdict
    return Comparison(
        verdict, one.unsure or other.unsure, same, *cosines_of(uses, models), one, other
    )
