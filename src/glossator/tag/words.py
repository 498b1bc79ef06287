"""A tagged word, and how it is made from what the reader says."""

from dataclasses import dataclass, field
from typing import Literal

from glossator.dictionary.offence import label_of
from glossator.reading.reading import Reading


@dataclass(frozen=True)
class RunnerUp:
    id: str | None
    gloss: str
    score: float
    hint: str = ""


@dataclass(frozen=True)
class TaggedWord:
    """A word or phrase. `unusual` says that the word has a far commoner sense.

    `fit` is the encoder's match of the use and the sense. `none` is the chance that no listed
    sense is meant, and `unfit` says that it beat the senses. `hint` is the sense in plain words,
    and `meaning` is the id of the plain dictionary's meaning that covers it.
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
    origin: Literal["generated", "dictionary", "unlisted", "own"]
    hint: str = ""
    translation: list[str] = field(default_factory=list)
    meaning: str | None = None

    @property
    def is_unlisted(self) -> bool:
        """No dictionary has the word, and it has no gloss."""
        return self.origin == "unlisted"


def word_of(written: str, reading: Reading) -> TaggedWord:
    """`written` is the sentence of the reading, which must have a menu."""
    menu, best, runner_up = reading.menu, reading.best, None
    assert menu
    shares, listed = reading.shares.tolist(), reading.within * (1 - reading.none)
    sense, plain, share = menu.candidates[best].sense, menu.plain_words(best), shares[best]
    shares[best] = 0
    if next_share := max(shares):
        rival = menu.candidates[shares.index(next_share)].sense
        score = round(next_share * listed, 4)
        runner_up = RunnerUp(
            rival.id, rival.gloss, score, rival.meaning.hint if rival.meaning else ""
        )
    return TaggedWord(
        text=written[reading.span[0] : reading.span[1]],
        start=reading.span[0],
        end=reading.span[1],
        lemma=sense.word,
        pos=sense.pos,
        id=sense.id,
        gloss=sense.gloss,
        score=round(share * listed, 4),
        unsure=reading.unsure,
        unusual=menu.is_unusual(best),
        source=sense.source,
        fields=dict(sense.fields),
        unfit=reading.unfit,
        fit=round(reading.fits.item(best), 3),
        none=round(reading.none, 4),
        synset=sense.synset,
        hypernyms=list(sense.hypernyms),
        label=label_of(sense),
        runner_up=runner_up,
        origin="generated" if menu.written else "dictionary",
        hint=plain.hint,
        translation=list(plain.translation),
        meaning=plain.meaning,
    )


def unlisted_word(written: str, reading: Reading, lemma: str) -> TaggedWord:
    place = written[slice(*reading.span)], *reading.span, lemma, reading.kind
    return TaggedWord(
        *place, None, "", 0, True, False, None, {}, False, 0, 1, None, [], "", None, "unlisted"
    )
