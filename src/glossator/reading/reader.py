"""The one reader. It gives each word its kind, its unit, and its meanings with their chances."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from glossator.dictionary.hints import LEVELS, Explainer
from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.dictionary.indexing import PLAIN
from glossator.dictionary.lookup import (
    preferred,
    reflexive_senses,
    senses_of_phrase,
    senses_of_word,
)
from glossator.dictionary.phrases import Phrase
from glossator.dictionary.types import Candidate
from glossator.encoders.encoder import KINDS, Encoder, Signs, Span
from glossator.reading import kinds
from glossator.reading.choosing import choose
from glossator.reading.evidence import fallback_evidence, phrase_evidence
from glossator.reading.hearing import Hearing, sentence_of
from glossator.reading.menus import Menus, kinds_served
from glossator.reading.reading import Reading
from glossator.reading.signs import read_with_signs
from glossator.reading.weights import AKIN_ABOVE, SAME_ABOVE, Weights, logistic
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.labels import OPEN_CLASSES, part_of_speech
from glossator.text.lemmas import without_clitic
from glossator.text.sentence import Sentence
from glossator.text.target import Use

LARGEST_GLOSSARY = 20_000
"""In senses. A larger dictionary of the user's is taken for a general one."""
# Encoding senses is the slow part, so none are encoded for what is this unlikely to be meant.
_HOPELESS_LINK, _HOPELESS_FALLBACK, _HOPELESS_BESIDE_PLAIN = -5.0, 0.02, 0.2
_EASIEST_LOOKED_UP = LEVELS.index("B1")
Likeness = Literal["same", "related", "different"]


class Possible(NamedTuple):
    """A phrase's reading, and the evidence that it is meant."""

    reading: Reading
    evidence: dict[str, float]


class Reader:
    """Safe to share among threads. `native` is the language of the translations."""

    def __init__(
        self, encoder: Encoder, language: str, dictionary: Dictionary | None, native: str = ""
    ) -> None:
        self.encoder, self.language, self.dictionary = encoder, language, dictionary
        self.weights, self.explainer = Weights(encoder.weights), Explainer(dictionary, native)
        self._has_plain = dictionary is not None and PLAIN in dictionary.kinds.values()
        is_small = dictionary is not None and len(dictionary) < LARGEST_GLOSSARY
        self.is_glossary = is_small and not self._has_plain
        self._menus = Menus(encoder, self.explainer, self.is_glossary)
        self._explains = lru_cache(WORDS_KEPT)(self._is_explained)

    def read(self, sentences: Sequence[Sentence]) -> list[list[Reading]]:
        """Each sentence's readings in order, but for easy grammar; or the one at its focus."""
        heard = self.hear(sentences)
        pairs = zip(heard, self.phrases(heard), strict=True)
        found = [list(self._readings(*pair)) for pair in pairs]
        readings = iter(self.weighed([reading for own in found for reading in own]))
        return [[next(readings) for _ in own] for own in found]

    def read_uses(self, uses: Iterable[Use], pos: str = "") -> list[Reading]:
        return [reading for (reading,) in self.read([sentence_of(use, pos) for use in uses])]

    def hear(self, sentences: Sequence[Sentence]) -> list[Hearing]:
        """One pass of the model over each sentence."""
        if not sentences:
            return []
        heard = [Hearing(sentence, self.dictionary, self.language) for sentence in sentences]
        marked = [(own.text, own.spans) for own in heard]
        (vectors, signs), end = read_with_signs(self.encoder, marked, self.language), 0
        for hearing in heard:
            rows = slice(end, end := end + len(hearing.spans))
            own = Signs(*(None if table is None else table[rows] for table in signs))
            hearing.hear(vectors[rows], own, self.weights)
        return heard

    def phrases(self, heard: Sequence[Hearing]) -> list[dict[Phrase, Possible]]:
        """Each sentence's possible phrases."""
        asked = [(h, phrase) for h in heard for phrase in h.phrases if self._may_be(h, phrase)]
        readings = [self._of_phrase(*pair) for pair in asked]
        found: dict[Hearing, dict[Phrase, Possible]] = {hearing: {} for hearing in heard}
        weighed = self.weigh([(own, preferred(own.listed)) for own in readings])
        for (hearing, phrase), own in zip(asked, weighed, strict=True):
            facts = self._is_term(own.listed), self._has_plain
            found[hearing][phrase] = Possible(own, phrase_evidence(hearing, phrase, own, *facts))
        return list(found.values())

    def _may_be(self, hearing: Hearing, phrase: Phrase) -> bool:
        """The plain dictionary's phrases have examples, and need not rely on the link."""
        assert self.dictionary
        listed = senses_of_phrase(phrase.key, phrase.pos, self.dictionary)
        if listed[0].sense.meaning and not phrase.split:
            return True
        least = 0 if listed[0].sense.fallback and self._has_plain else _HOPELESS_LINK
        return (hearing.link(phrase) > least or self._is_term(listed)) and any(
            hearing.kind(word) != kinds.GRAMMAR for word in phrase.words
        )

    def _is_term(self, candidates: Sequence[Candidate]) -> bool:
        return self.is_glossary or any(candidate.sense.special for candidate in candidates)

    def _is_explained(self, form: str) -> bool:
        """Whether the plain dictionary answers for it even as grammar, as for `never` or `albeit`.

        Of the function words it does so only for those that have no easy meaning.
        """
        if not (self.dictionary and self._has_plain):
            return False
        listed = senses_of_word(form, False, self.dictionary, self.language, False)
        grades = [LEVELS.index(own.sense.meaning.level) for own in listed if own.sense.meaning]
        host = without_clitic(form)[0].lower()
        is_function_word = host in function_words(self.language)
        return bool(grades) and (not is_function_word or min(grades) >= _EASIEST_LOOKED_UP)

    def _reading(
        self, hearing: Hearing, at: Span, words: tuple[Span, ...], listed: Sequence[Candidate]
    ) -> Reading:
        row, chances, bars = hearing.rows[at], hearing.chances_of(words), hearing.signs.bars
        kind = hearing.kind(words[0]) if len(words) == 1 else kinds.likeliest(chances)
        unlisted = 0.0
        if hearing.is_only(at):
            # A word alone shows nothing of its kind, and fits all its senses as well.
            bars, chances = None, chances if at in hearing.tags else kinds.ANY_CLASS
        elif kind == kinds.GRAMMAR and self._explains(hearing.form(at)):
            # A treebank calls grammar much that a dictionary calls an adverb.
            chances = (2 * chances + kinds.ANY_CLASS) / 3
        elif kind in (kinds.NAME, kinds.GRAMMAR):
            column = KINDS.index(kind)
            own = [c for c in listed if kinds_served(c.sense, self._is_term([c]))[column]]
            is_part = kind == kinds.NAME and len(words) == 1 and hearing.in_longer_name(at)
            if not own or (is_part and not self._is_term(own)):
                unlisted = float(chances[kinds.AT_NAME] + chances[kinds.AT_GRAMMAR])
            listed = own or listed
        use, bar = Use.near(hearing.text, *at), None if bars is None else bars.item(row)
        return Reading(at, words, use, hearing.vectors[row], chances, bar, listed, unlisted)

    def _of_phrase(self, hearing: Hearing, phrase: Phrase) -> Reading:
        if not (phrase.key and self.dictionary):  # one word with a hyphen
            return self._of_word(hearing, phrase.span, phrase.words)
        listed = senses_of_phrase(phrase.key, phrase.pos, self.dictionary)
        reading = self._reading(hearing, phrase.span, phrase.words, listed)
        return replace(reading, span=hearing.extent(phrase))

    def _of_word(self, hearing: Hearing, span: Span, words: tuple[Span, ...]) -> Reading:
        """A lemma or a part of speech that was given is taken at its word."""
        listed: Sequence[Candidate] = ()
        whole = True
        if dictionary := self.dictionary:
            tag, form = hearing.tags.get(span), hearing.text[span[0] : span[1]]
            if tag and tag.lemma:
                listed = senses_of_word(tag.lemma, True, dictionary, self.language)
            # An ordinary word's other senses are looked up later, if they are needed.
            whole = bool(tag or hearing.focus) or hearing.kind(words[0]) not in OPEN_CLASSES
            whole |= self.language != "en"
            listed = listed or senses_of_word(form, False, dictionary, self.language, whole)
            if self.language != "en" and hearing.is_reflexive(span):
                listed = (*listed, *reflexive_senses(form, dictionary))
            if hearing.is_german_noun(span):
                listed = _of_class(listed, "noun")
            if tag and (pos := part_of_speech(tag.pos)):
                # A tagger's classes need not be the dictionary's, but a question's are meant to be.
                listed = _of_class(listed, pos) or (() if hearing.focus else listed)
        reading = self._reading(hearing, span, words, listed)
        return reading if whole else replace(reading, is_brief=True)

    def _readings(self, hearing: Hearing, found: dict[Phrase, Possible]) -> Iterator[Reading]:
        """Longer and likelier phrases come first, and no two readings share a word."""
        odds = {phrase: self.weights.total(own.evidence) for phrase, own in found.items()}
        odds |= dict.fromkeys(hearing.certain, math.inf)
        covering: dict[Span, Reading] = {}
        for phrase in sorted(odds, key=lambda own: (-len(own.words), -odds[own])):
            if odds[phrase] > 0 and covering.keys().isdisjoint(phrase.words):
                own = found[phrase].reading if phrase in found else self._of_phrase(hearing, phrase)
                covering |= dict.fromkeys(phrase.words, own)
        if hearing.focus:
            yield self._at_focus(hearing, hearing.focus, covering)
            return
        for word in sorted({*hearing.words, *covering}):
            if meant := covering.get(word):
                yield from [meant] * (word == meant.words[0])
            elif hearing.kind(word) != kinds.GRAMMAR or self._explains(hearing.form(word)):
                reading = self._of_word(hearing, word, (word,))
                yield replace(reading, listed=()) if reading.unlisted else reading

    def word_at(self, hearing: Hearing, span: Span) -> Reading:
        """Still to be weighed, and whatever phrase it may be a part of."""
        words = tuple(word for word in hearing.words if span[0] <= word[0] < span[1])
        return self._of_word(hearing, span, words or (span,))

    def _at_focus(self, hearing: Hearing, focus: Span, covering: dict[Span, Reading]) -> Reading:
        inside = tuple(w for w in hearing.spans if w in covering and focus[0] <= w[0] < focus[1])
        alone, tag = self.word_at(hearing, focus), hearing.tags.get(focus)
        if inside and not (tag and tag.lemma):
            phrase = covering[inside[0]]
            if inside == (focus,):
                is_asked = not (alone.listed and _is_defined_by(hearing.form(focus), phrase))
            else:
                is_asked = phrase.span == focus or not alone.listed
            if is_asked and _of_class(phrase.listed, part_of_speech(tag.pos if tag else "")):
                return phrase
        return alone

    def weighed(self, readings: Sequence[Reading]) -> list[Reading]:
        """With their choices. Wiktionary is asked only where the others may lack the meaning."""
        new = [(own, preferred(own.listed)) for own in readings if own.listed and not own.menu]
        fresh = iter(self.weigh(new))
        weighed = [next(fresh) if own.listed and not own.menu else own for own in readings]
        others = ((at, own, self._fallbacks(own)) for at, own in enumerate(weighed) if own.menu)
        asked = {at: (own, candidates) for at, own, candidates in others if candidates}
        for at, other in zip(asked, self.weigh(list(asked.values())), strict=True):
            lacking = logistic(self.weights.total(fallback_evidence(weighed[at], other)))
            if lacking > 0.5:
                weighed[at] = replace(other, within=lacking)
        return weighed

    def _fallbacks(self, reading: Reading) -> list[Candidate]:
        """Wiktionary's senses, if the meaning may be among them."""
        assert reading.menu
        least = _HOPELESS_BESIDE_PLAIN if reading.menu.in_meanings else _HOPELESS_FALLBACK
        if reading.none <= least or reading.unlisted or reading.candidates[0].sense.fallback:
            return []
        listed = reading.listed
        if reading.is_brief and self.dictionary:
            listed = senses_of_word(reading.use.target, False, self.dictionary, self.language)
        return [candidate for candidate in listed if candidate.sense.fallback]

    def weigh(
        self,
        asked: Sequence[tuple[Reading, Sequence[Candidate]]],
        weights: Mapping[str, float] | None = None,
    ) -> list[Reading]:
        """Each reading with some candidates, which need not be its own. A writer has `weights`."""
        own = Weights(self.weights | dict(weights)) if weights else self.weights
        menus = self._menus.of([tuple(candidates) for _, candidates in asked], own)
        return choose([(reading, menu) for (reading, _), menu in zip(asked, menus, strict=True)])

    def likeness(self, one: Reading, other: Reading) -> Likeness | None:
        """Of two uses of one word. None if nothing can tell.

        A dictionary says what is the same. Where none of its senses fits, the uses do.
        """
        ours, theirs = (None if own.unfit else own.sense for own in (one, other))
        if ours and theirs and (ours.identity == theirs.identity or ours.gloss == theirs.gloss):
            return "same"
        if SAME_ABOVE not in self.weights:
            return "different" if ours and theirs else None
        if not (ours and theirs and one.menu and other.menu):
            cosine = np.dot(*self.encoder.meanings(np.stack([one.vector, other.vector])))
            return "same" if cosine > self.weights[SAME_ABOVE] else "different"
        # Two homonyms' uses are often as alike as two related senses', so only the senses count.
        meanings = {self.explainer.meaning_of(own) for own in (ours, theirs)}
        likeness = one.menu.topics()[one.best] @ other.menu.topics()[other.best]
        is_one_meaning = len(meanings) == 1 and None not in meanings
        return "related" if is_one_meaning or likeness > self.weights[AKIN_ABOVE] else "different"


def _of_class(candidates: Sequence[Candidate], pos: str) -> list[Candidate]:
    return [c for c in candidates if not pos or c.sense.pos in (pos, "")]


def _is_defined_by(word: str, phrase: Reading) -> bool:
    """`bank account` is defined by way of `bank`, which so keeps a meaning of its own there."""
    senses = [candidate.sense for candidate in preferred(phrase.listed)]
    texts = (key_of(" ".join([sense.gloss, *sense.related])).split() for sense in senses)
    is_compound = " " in phrase.use.target and not any(s.pos == "verb" or s.is_name for s in senses)
    return is_compound and all(key_of(word) in text for text in texts)
