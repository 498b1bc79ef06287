"""Which words moved an answer: each likely one is hidden, and the use is read again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import regex
from msgspec import structs

from glossator.encoders.encoder import HIDDEN, Encoder
from glossator.reading.choosing import choose
from glossator.reading.reading import Reading
from glossator.text.function_words import function_words
from glossator.text.target import Use
from glossator.text.tokens import WORD, normalise

TRIED = 3
# Hiding a word must lower a gloss's log-odds by this much, and by this share of the largest fall.
_LEAST_FALL, _LEAST_SHARE = 0.2, 0.2
_REACH, _NEXT_TO_IT = 40, 0.03
_MOST_KEPT = 1 << 14
_WHOLE_WORD = regex.compile(rf"{WORD.pattern}(?:['’]{WORD.pattern})?")


def hiding(use: Use, word: str) -> Use:
    """Wherever the word stands, but for the target itself."""

    def hide(text: str) -> str:
        return _WHOLE_WORD.sub(lambda w: f" {HIDDEN} " if normalise(w[0]) == word else w[0], text)

    return replace(use, before=hide(use.before), after=hide(use.after))


def words_around(use: Use, language: str = "en") -> dict[str, tuple[str, int]]:
    """Each distinct content word near the target: how it is written, and how far away it is.

    Hiding `the` or `was` moves an answer too, but only by breaking the sentence.
    """
    sides = _WHOLE_WORD.findall(use.before)[::-1], _WHOLE_WORD.findall(use.after)
    near = sorted((far, word) for side in sides for far, word in enumerate(side[:_REACH], 1))
    return {
        normalise(word): (word, far)
        for far, word in reversed(near)
        if word.lower() not in function_words(language)
    }


def _suspects(
    choice: Reading, words: dict[str, tuple[str, int]], alone: dict[str, np.ndarray]
) -> list[str]:
    """The words that, read alone, most favour the best sense over its rivals."""
    if len(words) <= TRIED:
        return list(words)
    assert choice.menu
    odds, vectors = np.log(choice.shares + 1e-300), choice.menu.vectors[: len(choice.shares)]
    rivals = np.exp(np.where(np.arange(len(odds)) == odds.argmax(), -np.inf, odds - odds.max()))
    lead = vectors[odds.argmax()] - rivals @ vectors / rivals.sum()
    cues = {word: alone[word] @ lead + _NEXT_TO_IT / far for word, (_, far) in words.items()}
    return sorted(cues, key=lambda word: -cues[word])[:TRIED]


class Reasons:
    def __init__(self, encoder: Encoder, language: str = "en") -> None:
        self.encoder, self.language = encoder, language
        self._alone: dict[str, np.ndarray] = {}

    def of(self, asked: Sequence[Reading]) -> Iterator[list[list[str]]]:
        """For each reading that has a menu, each candidate's words, strongest first."""
        choices = choose([(own, own.menu) for own in asked if own.menu])
        around = [
            words_around(own.use, self.language) if own.menu and own.menu.meanings[-1] else {}
            for own in choices
        ]
        needed, alone = {word for own in around if len(own) > TRIED for word in own}, self._alone
        if new := sorted(word for word in needed if word not in alone):
            vectors = self.encoder.uses([Use(f"{word} ", HIDDEN, "") for word in new])
            alone |= zip(new, vectors, strict=True)
        if len(alone) > _MOST_KEPT:
            self._alone = {}  # not cleared, since another thread may be reading it
        tried = [_suspects(*pair, alone) for pair in zip(choices, around, strict=True)]
        hidden = [(a, hiding(a.use, w)) for a, own in zip(choices, tried, strict=True) for w in own]
        vectors = self.encoder.uses([use for _, use in hidden]) if hidden else np.zeros((0, 0))
        again = [structs.replace(a, vector=vectors[row]) for row, (a, _) in enumerate(hidden)]
        without_one = iter(choose([(own, own.menu) for own in again if own.menu]))
        for choice, words, own in zip(choices, around, tried, strict=True):
            without = [next(without_one).log_odds for _ in own]
            falls = choice.log_odds - np.reshape(without, (len(own), len(choice.fits)))
            enough = np.maximum(_LEAST_SHARE * falls.max(0, initial=0), _LEAST_FALL)
            yield [
                [words[own[n]][0] for n in np.argsort(-fall) if fall[n] > least]
                for fall, least in zip(falls.T, enough, strict=True)
            ]
