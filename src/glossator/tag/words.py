"""A tagged word, and how it is made from what the reader says."""

from dataclasses import dataclass
from typing import Literal

from glossator.dictionary.offence import label_of
from glossator.reading.choosing import Choice
from glossator.reading.unit import Unit


@dataclass(frozen=True)
class RunnerUp:
    id: str | None
    gloss: str
    score: float


@dataclass(frozen=True)
class TaggedWord:
    """A word or phrase. `unusual` says that the word has a far commoner sense.

    `fit` is the encoder's match of the use and the sense. `none` is the chance that no listed
    sense is meant, and `unfit` says that it beat the senses.
    """

    text: str
    start: int
    end: int
    lemma: str
    pos: str
    id: str | None
    gloss: str
    score: float
    unsure: bool
    unusual: bool
    source: str | None
    fields: dict[str, str]
    unfit: bool
    fit: float
    none: float
    synset: str | None
    hypernyms: list[str]
    label: str
    runner_up: RunnerUp | None
    origin: Literal["generated", "dictionary"]


def word_of(written: str, unit: Unit, choice: Choice) -> TaggedWord:
    """`written` is the unit's sentence."""
    chances, best = choice.chances.tolist(), choice.best
    sense, runner_up = choice.candidates[best].sense, None
    if len(chances) > 1:
        others = [*chances[:best], -1, *chances[best + 1 :]]
        second = others.index(max(others))
        rival = choice.candidates[second].sense
        runner_up = RunnerUp(rival.id, rival.gloss, round(chances[second], 4))
    return TaggedWord(
        text=written[unit.span[0] : unit.span[1]],
        start=unit.span[0],
        end=unit.span[1],
        lemma=sense.word,
        pos=sense.pos,
        id=sense.id,
        gloss=sense.gloss,
        score=round(chances[best], 4),
        unsure=choice.unsure,
        unusual=choice.menu.is_unusual(best),
        source=sense.source,
        fields=dict(sense.fields),
        unfit=unit.unfit,
        fit=round(choice.fits.item(best), 3),
        none=round(unit.none, 4),
        synset=sense.synset,
        hypernyms=list(sense.hypernyms),
        label=label_of(sense),
        runner_up=runner_up,
        origin="generated" if choice.menu.written else "dictionary",
    )


def blank_word(written: str, unit: Unit, lemma: str) -> TaggedWord:
    """For a word that the dictionary lacks, until its gloss is written."""
    place = written[slice(*unit.span)], *unit.span, lemma, unit.kind
    return TaggedWord(
        *place, None, "", 0, True, False, None, {}, False, 0, 1, None, [], "", None, "generated"
    )
