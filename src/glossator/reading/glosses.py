"""A reading's candidates as they are shown to a user."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from glossator.dictionary.offence import label_of
from glossator.reading.reading import Reading
from glossator.reading.weights import NONSENSE_BELOW
from glossator.text.definitions import Quotation

_JUNK_BELOW, _USUAL_TOP = 0.05, 3


@dataclass(frozen=True)
class Gloss:
    """`because` holds the context words without which this gloss would score lower.

    `label` is how its dictionary marks it as offensive, if it does. `hint` says it in plain words,
    and `meaning` is the id of the plain dictionary's meaning that covers it.
    """

    text: str
    score: float
    origin: Literal["generated", "dictionary", "quoted"]
    lemma: str
    pos: str
    because: list[str]
    id: str | None = None
    source: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    label: str = ""
    synset: str | None = None
    hypernyms: list[str] = field(default_factory=list)
    hint: str = ""
    translation: list[str] = field(default_factory=list)
    meaning: str | None = None

    @classmethod
    def quoting(cls, quotation: Quotation, lemma: str, pos: str) -> "Gloss":
        """The text's own definition is not weighed. Its `source` is its place."""
        return cls(quotation.text, 1.0, "quoted", lemma, pos, [], source=quotation.place)

    @property
    def quoted(self) -> str:
        return f"quoted from {self.source}" * (self.origin == "quoted")


def glosses_of(reading: Reading, because: Sequence[list[str]] = ()) -> list[Gloss]:
    """One for each meaning, best first."""
    if not (menu := reading.menu):
        return []
    found, chances = dict[int, Gloss](), reading.chances
    for row in np.argsort(-reading.shares, kind="stable"):
        if menu.meanings[row] not in found:
            sense, plain = menu.candidates[row].sense, menu.plain_words(row)
            found[menu.meanings[row]] = Gloss(
                text=sense.gloss,
                score=round(float(chances[row]), 4),
                origin="generated" if menu.written else "dictionary",
                lemma=sense.word,
                pos=sense.pos,
                because=because[row] if because else [],
                id=sense.id,
                source=sense.source,
                fields=dict(sense.fields),
                label=label_of(sense),
                synset=sense.synset,
                hypernyms=list(sense.hypernyms),
                hint=plain.hint,
                translation=list(plain.translation),
                meaning=plain.meaning,
            )
    least = menu.weights.get(NONSENSE_BELOW, 0) * menu.candidates[0].strange
    return [gloss for gloss in found.values() if gloss.score >= least]


def worth_showing(glosses: list[Gloss], top: int | None) -> list[Gloss]:
    """The best and its serious rivals. Only `top` brings a dictionary's unlikely senses too."""
    rivals = [gloss for gloss in glosses[1:] if gloss.score >= _JUNK_BELOW or (top and gloss.id)]
    return (glosses[:1] + rivals)[: top or _USUAL_TOP]
