"""For a word that no dictionary has: known senses like it, its parts, and a likelier spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glossator.arrays import unit
from glossator.dictionary.lookup import readings_of
from glossator.dictionary.offence import with_twins_marked
from glossator.dictionary.types import Sense
from glossator.encoders.encoder import hidden
from glossator.find.search import Filters, Guesses, Search
from glossator.reading.weights import USUAL_FIT
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.lemmas import english_readings
from glossator.text.spelling import is_affix, near_spellings, parts_of
from glossator.text.target import Use
from glossator.text.tokens import tokenize

USUAL_WEIGHTS = {
    "similar.context": 1.0,  # the guesser's log-probability, from the contexts
    "similar.spelling": 0.5,  # and from the word, if it is readable: it has a vector or parts
    "similar.only": 0.0,  # from the contexts again, if it is not
    "similar.hidden": 8.0,  # the sense's fit to the contexts alone
    "similar.seen": 4.0,  # and with a readable word in them
    "similar.pieces": 0.0,  # or with any other
    "similar.part": 1.0,
    "similar.class": 1.0,  # how well its part of speech suits the contexts
    "similar.listed": 1.0,
    "similar.share": 0.2,
    "similar.glossary": 1.0,
}
SHOWN, _WORDS, _COMMON = 5, 20, 2e-5
# Shares of the usual fit. With no guesser, nothing better would outrank a far sense.
_NEAR_ENOUGH, _NEAR_ENOUGH_ALONE = 0.4, 0.55
# A short word is a slip for one of the guesser's only if the context favours that one so much.
# Changing a letter turns any short word into some other, so that slip needs more.
_SHORT, _LONG, _LIKELY_SHARE, _LIKELY_WITH_A_CHANGE = 3, 7, 0.02, 0.0005


@dataclass(frozen=True)
class Similar:
    """`gloss` is empty for a word that the dictionary lacks as well."""

    word: str
    gloss: str
    id: str | None
    pos: str
    score: float


@dataclass(frozen=True)
class Hints:
    similar: list[Similar]
    parts: list[str]
    spelling: str | None


class Hinter:
    def __init__(self, search: Search) -> None:
        self.search, self.models = search, search.models

    @cached_property
    def _grammar(self) -> frozenset[str]:
        return function_words(self.models.language)

    @property
    def _is_general(self) -> bool:
        return bool(self.models.guesser and self.models.guesser.is_general)

    def _rarity(self, word: str) -> float | None:
        rows = self.search.rows
        return rows[word] / len(rows) if word in rows and len(word) > 2 else None

    def parts(self, word: str) -> list[str]:
        """None for a common word, which means more than its parts."""
        if not self._is_general or word in self.search.rows:
            return []
        return parts_of(word, self._rarity)

    def _from_contexts(self, uses: Sequence[Use]) -> Guesses:
        guesser, telling = self.models.guesser, [use for use in uses if use.context_spans()]
        return self.search.guesses(guesser.in_place_of(telling) if guesser and telling else None)

    def words_in_place_of(self, uses: Sequence[Use]) -> list[str]:
        """By the contexts alone, since a known word in a new sense would mislead."""
        if not self._is_general:
            return []
        guesses, own = self._from_contexts(uses), key_of(uses[0].lemma or uses[0].target)
        found = (sense.word for sense in self.search.guessed(guesses, Filters(), _WORDS))
        return [word for word in dict.fromkeys(found) if word not in (own, *self._grammar)]

    def evidence(self, uses: Sequence[Use], pos: str = "") -> dict[Sense, dict[str, float]]:
        return self._evidence(uses, pos, self._from_contexts(uses))

    def _evidence(
        self, uses: Sequence[Use], pos: str, context: Guesses
    ) -> dict[Sense, dict[str, float]]:
        search, guesser, encoder = self.search, self.models.guesser, self.models.encoder
        word, filters = key_of(uses[0].lemma or uses[0].target), Filters(pos)
        stems = [part for part in self.parts(word) if not is_affix(part)]
        readable = guesser and (stems or self.models.knows(word))
        spelled = search.guesses(guesser.described(word) if guesser and readable else None)
        if not (len(spelled.scores) or any(use.context_spans() for use in uses)):
            return {}
        seen, blind = (unit(encoder.uses(own).mean(0)) for own in (uses, [*map(hidden, uses)]))
        # A small glossary's nearest senses may yet be far.
        share = _NEAR_ENOUGH if guesser else _NEAR_ENOUGH_ALONE
        least = share * encoder.weights.get(USUAL_FIT, -np.inf)
        senses = search.nearest(seen + blind, filters, _WORDS // 4)
        senses = [s for s in senses if (encoder.senses([s]) @ np.c_[seen, blind]).max() > least]
        senses += [sense for stem in stems for sense in search.senses_of(stem, filters)]
        if both := [own.scores for own in (context, spelled) if len(own.scores)]:
            senses += search.guessed(search.guesses(np.sum(both, 0)), filters, _WORDS)
        # A word of the context fits its topic, but says nothing that the reader lacks.
        own = {word, *(token for use in uses for token in tokenize(use.sentence))}
        own |= {lemma for form in own for lemma, _ in english_readings(form)} | self._grammar
        own -= set(stems)
        senses = [
            s
            for s in with_twins_marked(list(dict.fromkeys(senses)))
            if key_of(s.word) not in own and not search.label(s)
        ]
        static = self.models.static
        classes = np.log(static.read_contexts(uses)[1] * static.usual_classes + 0.02).mean(0)
        odds = dict(zip(static.classes, classes, strict=True))
        return {
            sense: {
                "similar.context": context.of(sense.word),
                "similar.spelling": spelled.of(sense.word),
                "similar.hidden": float(vector @ blind),
                "similar.seen": float(vector @ seen) * bool(readable),
                "similar.pieces": float(vector @ seen) * (not readable),
                "similar.only": context.of(sense.word) * (not readable),
                "similar.part": sense.word in stems,
                "similar.class": odds.get(sense.pos, -1),
                "similar.listed": bool(sense.gloss),
                "similar.share": search.share(sense),
                "similar.glossary": search.smallness(sense),
            }
            for sense, vector in zip(
                senses, unit(encoder.senses(senses)) if senses else (), strict=True
            )
        }

    def _spelling(self, form: str, context: Guesses) -> tuple[str, str] | None:
        """The word that it is one slip away from, if that is likely, and that word's lemma."""
        dictionary, vectors = self.search.dictionary, self.models.vectors
        is_word = any(own in self.search.rows for own in (form, *dict(english_readings(form))))
        if len(form) < _SHORT or not form.isalpha() or is_word:
            return None
        near = near_spellings(form, self.models.language)
        listed = dictionary.among(near) if dictionary else set()
        # A word that has a vector of its own is a slip only for a far commoner one.
        least = 30 * vectors.frequencies[vectors.find(form)] * (form in vectors)
        known = {w: vectors.frequencies[vectors.find(w)] for w in near if w in vectors.index}
        offers = {}
        for word in sorted(listed | known.keys()):
            lemmas = [word, *(lemma for lemma, _ in english_readings(word))]
            if dictionary:
                lemmas = [key for key, _ in readings_of(word, dictionary, self.models.language)]
            lemmas = [
                w for w in lemmas if w in self.search.rows or (dictionary and dictionary.senses(w))
            ]
            lemmas += [word] * (word in self._grammar)
            if lemmas and known.get(word, 0) >= least:
                lemma = max(lemmas, key=context.of)
                above = (context.scores > context.of(lemma)).mean() if len(context.scores) else 1
                swapped = sorted(form) == sorted(word) and known.get(word, 0) > _COMMON
                most = _LIKELY_WITH_A_CHANGE if len(word) == len(form) else _LIKELY_SHARE
                fits = lemma in self.search.rows and above < most and len(form) > _SHORT
                if len(form) >= _LONG or swapped or fits:
                    offers[word, lemma] = context.of(lemma) + np.log(known.get(word, 0) + 1e-8)
        return max(offers, key=lambda pair: offers[pair], default=None)

    def hints(self, uses: Sequence[Use], pos: str = "") -> Hints:
        context, form = self._from_contexts(uses), key_of(uses[0].target)
        parts = self.parts(key_of(uses[0].lemma or form))
        # Nobody makes the same slip in three sentences, and parts explain a word well enough.
        spelling = self._spelling(form, context) if len(uses) < 3 else None
        if spelling and parts and spelling[0] not in self.models.vectors:
            spelling = None
        ranked: dict[Sense, float] = {}
        if evidence := self._evidence(uses, pos, context):
            scores = self.search.scores(list(evidence.values()), USUAL_WEIGHTS)
            shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
            ranked = dict(sorted(zip(evidence, shares, strict=True), key=lambda pair: -pair[1]))
        if spelling:
            ranked = self._meant(uses, spelling, pos) | {
                sense: share / 2 for sense, share in ranked.items() if sense.word != spelling[1]
            }
        found: list[Similar] = []
        for sense, share in ranked.items():
            if all(sense.word != s.word and (sense.gloss or None) != s.gloss for s in found):
                found.append(Similar(sense.word, sense.gloss, sense.id, sense.pos, round(share, 4)))
        return Hints(found[:SHOWN], [] if spelling else parts, spelling and spelling[0])

    def _meant(
        self, uses: Sequence[Use], spelling: tuple[str, str], pos: str
    ) -> dict[Sense, float]:
        """The sense that the mended word would have."""
        listed = self.search.senses_of(spelling[1], Filters(pos))
        if not (senses := [sense for sense in listed if not self.search.label(sense)]):
            return {}
        encoder = self.models.encoder
        mended = encoder.uses([Use(use.before, spelling[0], use.after) for use in uses]).mean(0)
        return {senses[int((encoder.senses(senses) @ mended).argmax())]: 0.5}
