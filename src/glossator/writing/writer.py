"""What is asked of any writer of glosses, and how its glosses become candidates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from glossator.dictionary.offence import is_offensive
from glossator.dictionary.query import Query
from glossator.dictionary.types import Candidate, Sense
from glossator.errors import GlossatorError
from glossator.text.labels import language_of
from glossator.text.lemmas import is_known
from glossator.text.tokens import tokenize_often

if TYPE_CHECKING:
    from glossator.encoders.static import StaticEncoder

# A written gloss is taken for a part of speech that it is this likely to be.
_POSSIBLE_CLASS = 0.1
_COMMON_WORDS = 20_000
UNCALIBRATED: Mapping[str, float] = {"nonsense.below": 0.0, "generated.strange": 0.0}
"""What CAMF's weights say of rare words does not hold for a language model."""
_ASIDE = re.compile(r"\([^()]*\)")
# Most prepositions may end a gloss, as in `to get rid of`.
_UNFINISHED = re.compile(
    r"(\b(an?|the|and|or|but|which|whose|such as|especially|usually)|^(an?|the) \w+ (of|that)"
    r"|[,;:…]|\.\.\.|\([^()]*)$"
)


@dataclass(frozen=True)
class Written:
    """A gloss, with its log-probability, its length in pieces, and its share of the uses."""

    text: str
    log_probability: float
    pieces: int
    share: float = 1.0


class NoGloss(GlossatorError):
    """A writer refused, or gave an empty reply. It may yet answer for another word."""


class Writer(Protocol):
    name: str | None
    """None for CAMF, whose scores the encoder is calibrated for."""

    def weights_with(self, encoder: str) -> Mapping[str, float]:
        """Those of `reading.weights.WRITTEN` that are its own, with the encoder of this digest."""

    def write(self, groups: Sequence[Sequence[Query]]) -> Iterator[list[Written] | NoGloss]:
        """For each group of uses of one meaning, a few glosses."""


class Wording:
    """A gloss's words, weighted by rarity: whole, and in its first clause without asides."""

    def __init__(self, text: str, static: "StaticEncoder") -> None:
        index = static.vectors.index
        contents = (
            {w: static.damping.item(index[w]) if w in index else 1.0 for w in tokenize_often(own)}
            for own in {text, _ASIDE.sub("", text).split(";")[0]}
        )
        self.versions = [(content, sum(content.values())) for content in contents]

    def agrees(self, other: "Wording") -> bool:
        """Whether the two share half their weight."""
        return any(
            4 * sum(map(ours.__getitem__, ours.keys() & theirs.keys())) > our_total + their_total
            for ours, our_total in self.versions
            for theirs, their_total in other.versions
        )


def distinct(written: Sequence[Written], static: "StaticEncoder") -> list[tuple[Written, float]]:
    """Each gloss with its probability, and that of the less likely ones that only reword it."""
    kept: list[Written] = []
    wordings: list[Wording] = []
    totals: list[float] = []
    for gloss in sorted(written, key=lambda gloss: -gloss.log_probability):
        wording = Wording(gloss.text, static)
        same = next((n for n, other in enumerate(wordings) if wording.agrees(other)), len(kept))
        if same == len(kept):
            kept.append(gloss)
            wordings.append(wording)
            totals.append(0.0)
        totals[same] += gloss.share * float(np.exp(gloss.log_probability))
    return list(zip(kept, totals, strict=True))


def candidates_of(
    written: Sequence[Written], group: Sequence[Query], static: "StaticEncoder", writer: str | None
) -> list[Candidate]:
    """Those that are whole, distinct, inoffensive, and of any part of speech that was asked for."""
    decent = [gloss for gloss in written if gloss.text and not is_offensive(gloss.text)]
    if (language := language_of(static.vectors.language)) == "en":
        decent = [gloss for gloss in decent if not _UNFINISHED.search(gloss.text)]
    if not (kept := distinct(decent, static)):
        return []
    asked, candidates = group[0].pos, []
    place = static.vectors.find(word := group[0].word)
    if writer:
        strange = place < 0 and not is_known(word, language)
    else:
        strange = not 0 <= place < _COMMON_WORDS
    classes = static.read_glosses([gloss.text for gloss, _ in kept]).classes
    for (gloss, probability), shares in zip(kept, classes, strict=True):
        if (
            not asked
            or writer  # a language model was told the part of speech
            or dict(zip(static.classes, shares, strict=True)).get(asked, 1) >= _POSSIBLE_CLASS
        ):
            pos = asked or static.classes[shares.argmax()]
            sense = Sense(group[0].word, pos, gloss.text, weight=probability, source=writer)
            fluency = gloss.log_probability / gloss.pieces
            candidates.append(Candidate(sense, fluency=fluency, strange=strange))
    return candidates
