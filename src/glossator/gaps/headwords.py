"""The headword that a corpus's form belongs under, and whether the dictionary has it."""

from functools import lru_cache

from glossator.dictionary.lookup import candidates_for
from glossator.entry.drafter import Drafter
from glossator.text.lemmas import english_readings, is_known, lemma_of
from glossator.text.spelling import near_spellings
from glossator.text.target import Use

# A lemma is seldom this many times rarer than its form. A typo is this many times rarer.
_LEMMA_RATIO, _TYPO_RATIO, _LONG_WORD = 10, 10, 6


class Headwords:
    def __init__(self, drafter: Drafter) -> None:
        assert drafter.dictionary
        self.dictionary, self.concordance = drafter.dictionary, drafter.concordance
        self.language, self._frequency = drafter.models.language, drafter.describer.frequency
        self.lemma = lru_cache(1 << 17)(self._lemma)

    def _lemma(self, form: str, pos: str) -> str:
        """The lemmatiser makes `develope` of `developed`, so a lemma must be seen in use."""
        guess = lemma_of(form, self.language)
        if self.language != "en":
            return guess if guess.isalpha() else form
        readings = english_readings(form)
        lemmas = [lemma for lemma, own in readings if own == pos]
        if guess != form and guess.isalpha():
            lemmas += [guess] * (not readings)  # an irregular form
        elif is_known(form, "en") and pos != "verb":
            return form  # `news` is no plural
        seen = self.concordance.counts(lemmas)
        least = self._frequency(form) / _LEMMA_RATIO
        real = [
            own
            for own in lemmas
            if (is_known(own, "en") and self._frequency(own) > least)
            or (own in seen and (readings or self._frequency(own) > least))
        ]
        return max(real, key=lambda own: (seen.get(own, 0), self._frequency(own)), default=form)

    def singular(self, key: str) -> str:
        """Of a word, or of an English phrase by its last word."""
        *first, last = key.split()
        return (
            key if first and self.language != "en" else " ".join([*first, self.lemma(last, "noun")])
        )

    def is_listed(self, word: str) -> bool:
        """In any form, or as a term still to define."""
        return bool(
            candidates_for(Use("", word, ""), self.dictionary, self.language)
            or self.dictionary.undefined(word)
        )

    def is_typo(self, word: str, count: int) -> bool:
        if is_known(word, self.language):
            return False
        near = near_spellings(word, self.language)
        commoner = [
            own for own, n in self.concordance.counts(near).items() if n >= _TYPO_RATIO * count
        ]
        if len(word) < _LONG_WORD:
            return any(sorted(own) == sorted(word) or len(word) > 4 for own in commoner)
        return bool(commoner) or any(own[:1] == word[:1] for own in self.dictionary.among(near))
