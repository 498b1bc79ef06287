"""The one reader. It gives each word its kind, its unit, and its senses with their chances."""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import Phrase, preferred, senses_of_phrase, senses_of_word
from glossator.dictionary.types import Candidate
from glossator.encoders.encoder import BAR_SCALE, KINDS, Signs, Span
from glossator.models import Models
from glossator.reading import kinds
from glossator.reading.choosing import Asked, Choice, Menu, choose, kinds_served
from glossator.reading.hearing import Hearing, sentence_of
from glossator.reading.unit import Unit
from glossator.reading.weights import Weights, logistic, logit
from glossator.text.keys import key_of
from glossator.text.labels import part_of_speech
from glossator.text.sentence import Sentence
from glossator.text.target import Use

LARGEST_GLOSSARY = 20_000
"""In senses. A larger dictionary of the user's is taken for a general one."""
_SENSES_KEPT = 50_000
# Encoding senses is the slow part, so none are encoded for what is this unlikely to be meant.
_HOPELESS_LINK, _HOPELESS_FALLBACK = -5.0, 0.02


class Reader:
    """Safe to share among threads."""

    def __init__(self, models: Models, dictionary: Dictionary | None) -> None:
        self.models, self.dictionary, self.language = models, dictionary, models.language
        self.weights = Weights(models.encoder.weights)
        self._terms = dictionary is not None and len(dictionary) < LARGEST_GLOSSARY
        self._menus: OrderedDict[tuple[Candidate, ...], Menu] = OrderedDict()
        self._turn, self._senses_kept = threading.Lock(), 0

    def read(self, lines: Sequence[Sentence]) -> list[list[Unit]]:
        """Each line's units in order, but for grammar; or the one unit at its focus."""
        sentences = self.hear(lines)
        phrases = self.phrases(sentences)
        found = [list(self._units(*pair)) for pair in zip(sentences, phrases, strict=True)]
        units = iter(self.weighed([unit for own in found for unit in own]))
        return [[next(units) for _ in own] for own in found]

    def read_uses(self, uses: Iterable[Use], pos: str = "") -> list[Unit]:
        return [unit for (unit,) in self.read([sentence_of(use, pos) for use in uses])]

    def hear(self, lines: Sequence[Sentence]) -> list[Hearing]:
        """One pass of the model over each line."""
        if not lines:
            return []
        sentences = [Hearing(line, self.dictionary, self.language) for line in lines]
        vectors, signs = self.models.read([(own.text, own.spans) for own in sentences])
        end = 0
        for sentence in sentences:
            rows = slice(end, end := end + len(sentence.spans))
            own = Signs(*(None if table is None else table[rows] for table in signs))
            sentence.hear(vectors[rows], own, self.weights)
        return sentences

    def phrases(self, sentences: Sequence[Hearing]) -> list[dict[Phrase, dict[str, float]]]:
        """Each sentence's possible phrases, with the evidence that each is meant."""
        asked = [
            (sentence, phrase, unit)
            for sentence in sentences
            for phrase in sentence.phrases
            if any(sentence.kind(word) != kinds.GRAMMAR for word in phrase.words)
            for unit in [self._of_phrase(sentence, phrase)]
            if sentence.link(phrase) > _HOPELESS_LINK or self._is_term(unit.listed)
        ]
        choices = self.choices([(unit, preferred(unit.listed)) for *_, unit in asked])
        found: dict[Hearing, dict[Phrase, dict[str, float]]] = {own: {} for own in sentences}
        for (sentence, phrase, unit), choice in zip(asked, choices, strict=True):
            senses = [candidate.sense for candidate in choice.candidates]
            verb = sentence.chances_of(phrase.words[:1])[KINDS.index("verb")]
            found[sentence][phrase] = {
                "phrase": 1.0,
                "phrase.link": sentence.link(phrase),
                "phrase.margin": choice.margin,
                "phrase.verb": math.log(verb + 1e-3) * all(s.pos == "verb" for s in senses),
                "phrase.split": phrase.split,
                "phrase.long": len(phrase.words) > 2,
                "phrase.fallback": senses[0].fallback,
                "phrase.term": self._is_term(unit.listed) and not phrase.split,
            }
        return list(found.values())

    def _is_term(self, candidates: Sequence[Candidate]) -> bool:
        return self._terms or any(candidate.sense.special for candidate in candidates)

    def _unit(
        self, sentence: Hearing, at: Span, words: tuple[Span, ...], listed: Sequence[Candidate]
    ) -> Unit:
        row, chances = sentence.rows[at], sentence.chances_of(words)
        bars = sentence.signs.bars
        kind = sentence.kind(words[0]) if len(words) == 1 else kinds.likeliest(chances)
        unlisted = 0.0
        if sentence.is_only(at):
            # A word alone shows nothing of its kind, and fits all its senses as well.
            bars, chances = None, chances if at in sentence.tags else kinds.ANY_CLASS
        elif kind in (kinds.NAME, kinds.GRAMMAR):
            column = KINDS.index(kind)
            own = [c for c in listed if kinds_served(c.sense, self._is_term([c]))[column]]
            is_part = kind == kinds.NAME and len(words) == 1 and sentence.in_longer_name(at)
            if not own or (is_part and not self._is_term(own)):
                unlisted = float(chances[kinds.AT_NAME] + chances[kinds.AT_GRAMMAR])
            listed = own or listed
        use, bar = Use.near(sentence.text, *at), None if bars is None else bars.item(row)
        return Unit(at, words, use, sentence.vectors[row], chances, bar, listed, unlisted)

    def _of_phrase(self, sentence: Hearing, phrase: Phrase) -> Unit:
        if not (phrase.key and self.dictionary):  # one word with a hyphen
            return self._of_word(sentence, phrase.span, phrase.words)
        listed = senses_of_phrase(phrase.key, phrase.pos, self.dictionary)
        unit = self._unit(sentence, phrase.span, phrase.words, listed)
        return replace(unit, span=sentence.extent(phrase))

    def _of_word(self, sentence: Hearing, span: Span, words: tuple[Span, ...]) -> Unit:
        """A lemma or a part of speech that was given is taken at its word."""
        listed: Sequence[Candidate] = ()
        if dictionary := self.dictionary:
            tag, form = sentence.tags.get(span), sentence.text[span[0] : span[1]]
            if tag and tag.lemma:
                listed = senses_of_word(tag.lemma, True, dictionary, self.language)
            listed = listed or senses_of_word(form, False, dictionary, self.language)
            if tag and (pos := part_of_speech(tag.pos)):
                # A tagger's classes need not be the dictionary's, but a question's are meant to be.
                listed = _of_class(listed, pos) or (() if sentence.line.focus else listed)
        return self._unit(sentence, span, words, listed)

    def _units(self, sentence: Hearing, found: dict[Phrase, dict[str, float]]) -> Iterator[Unit]:
        """Longer and likelier phrases come first, and no two units share a word."""
        odds = {phrase: self.weights.total(evidence) for phrase, evidence in found.items()}
        odds |= dict.fromkeys(sentence.hyphenated, math.inf)
        covering: dict[Span, Phrase] = {}
        for phrase in sorted(odds, key=lambda own: (-len(own.words), -odds[own])):
            if odds[phrase] > 0 and covering.keys().isdisjoint(phrase.words):
                covering |= dict.fromkeys(phrase.words, phrase)
        if focus := sentence.line.focus:
            yield self._at_focus(sentence, focus, covering)
            return
        for word in sorted({*sentence.words, *covering}):
            if (meant := covering.get(word)) and word == meant.words[0]:
                yield self._of_phrase(sentence, meant)
            elif not meant and sentence.kind(word) != kinds.GRAMMAR:
                unit = self._of_word(sentence, word, (word,))
                yield replace(unit, listed=()) if unit.unlisted else unit

    def _at_focus(self, sentence: Hearing, focus: Span, covering: dict[Span, Phrase]) -> Unit:
        inside = tuple(w for w in sentence.spans if w in covering and focus[0] <= w[0] < focus[1])
        tag = sentence.tags.get(focus)
        if inside and not (tag and tag.lemma):
            unit, word = (
                self._of_phrase(sentence, covering[inside[0]]),
                sentence.text[slice(*focus)],
            )
            is_listed = self.dictionary and senses_of_word(
                word, False, self.dictionary, self.language
            )
            stands_alone = is_listed and _is_defined_by(word, unit)
            is_asked = unit.span == focus or (inside == (focus,) and not stands_alone)
            if is_asked and _of_class(unit.listed, part_of_speech(tag.pos if tag else "")):
                return unit
        words = tuple(word for word in sentence.words if focus[0] <= word[0] < focus[1])
        return self._of_word(sentence, focus, words or (focus,))

    def weighed(self, units: Sequence[Unit]) -> list[Unit]:
        """With their choices. Wiktionary is asked only where WordNet may lack the meaning."""
        choices = iter(self.choices([(u, preferred(u.listed)) for u in units if u.listed]))
        weighed = [replace(unit, choice=next(choices)) if unit.listed else unit for unit in units]
        asked = {
            at: (unit, [candidate for candidate in unit.listed if candidate.sense.fallback])
            for at, unit in enumerate(weighed)
            if unit.choice and unit.none > _HOPELESS_FALLBACK and not unit.unlisted
            if len(unit.listed) > len(unit.choice.candidates)
        }
        for at, other in zip(asked, self.choices(list(asked.values())), strict=True):
            first = weighed[at].choice
            assert first
            lacking = logistic(self.weights.total(fallback_evidence(first, other)))
            if lacking > 0.5:
                weighed[at] = replace(weighed[at], choice=replace(other, within=lacking))
        return weighed

    def choices(self, asked: Sequence[tuple[Unit, Sequence[Candidate]]]) -> list[Choice]:
        """How each unit fits some candidates, which need not be its own."""
        menus = self._menus_of([tuple(candidates) for _, candidates in asked])
        return choose(
            [
                Asked(unit.use, menu, unit.vector, unit.kinds, unit.bar, unit.unlisted)
                for (unit, _), menu in zip(asked, menus, strict=True)
            ]
        )

    def _weights_for(self, candidate: Candidate) -> Weights:
        writer = self.models.writer if candidate.sense.id is None else None
        return Weights(self.weights | dict(writer.weights)) if writer else self.weights

    def _menus_of(self, keys: Sequence[tuple[Candidate, ...]]) -> list[Menu]:
        with self._turn:
            menus = {key: self._menus[key] for key in keys if key in self._menus}
        if new := [key for key in dict.fromkeys(keys) if key not in menus]:
            table, end = self.models.encoder.senses([c.sense for key in new for c in key]), 0
            for key in new:
                vectors = table[end : (end := end + len(key))].copy()
                menus[key] = Menu(key, vectors, self._weights_for(key[0]), self._terms)
        with self._turn:
            for key, menu in menus.items():
                self._senses_kept += 0 if self._menus.pop(key, None) else len(key)
                self._menus[key] = menu
            while self._senses_kept > _SENSES_KEPT:
                self._senses_kept -= len(self._menus.popitem(last=False)[0])
        return [menus[key] for key in keys]


@lru_cache(512)
def _twins(first: Menu, other: Menu) -> np.ndarray:
    return (other.vectors @ first.vectors.T).max(1)


def fallback_evidence(first: Choice, other: Choice) -> dict[str, float]:
    """That the meaning is one of Wiktionary's, and none of WordNet's."""
    lead = BAR_SCALE * float(other.shares @ other.fits - first.fits.max())
    twins = _twins(first.menu, other.menu)
    return {
        "fallback": 1.0,
        "fallback.none": logit(first.none),
        "fallback.lead": lead,
        "fallback.twin": BAR_SCALE * (float(other.shares @ twins) - 1),
    }


def _of_class(candidates: Sequence[Candidate], pos: str) -> list[Candidate]:
    return [c for c in candidates if not pos or c.sense.pos in (pos, "")]


def _is_defined_by(word: str, phrase: Unit) -> bool:
    """`bank account` is defined by way of `bank`, which so keeps a meaning of its own there."""
    senses = [candidate.sense for candidate in preferred(phrase.listed)]
    texts = (key_of(" ".join([sense.gloss, *sense.related])).split() for sense in senses)
    is_compound = not any(sense.pos == "verb" or sense.is_name for sense in senses)
    return is_compound and all(key_of(word) in text for text in texts)
