"""Finds the places in a sentence where a dictionary's phrases could be meant."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.dictionary.lookup import PARTICLES, readings_of, senses_of_phrase
from glossator.text.forms import SEPARABLE
from glossator.text.function_words import word_set
from glossator.text.keys import KEY_WORD
from glossator.text.target import PHRASE_GAP

Span = tuple[int, int]

_REACH = 40  # words after a verb, so that a line with no punctuation takes linear time
_LONGEST_FILLER = 4
_OWNER, _OBJECT, _SELF = "<owner>", "<object>", "<self>"
_SLOTS = {
    _OWNER: regex.compile(r"(?<= )(?:some)?(?:one|body) s(?= )"),
    _OBJECT: regex.compile(r"(?<= )some(?:one|body|thing)(?= )"),
    _SELF: regex.compile(r"(?<= )oneself\b"),
}
_CLAUSE = regex.compile(r"(?:(?!\b(?:und|oder|aber)\b)[^,;:.!?])+")
_POSSESSIVES = word_set("my your his her its our their thy")


class Phrase(NamedTuple):
    """A dictionary's phrase that some words could make. The reader decides whether they do.

    It is `split` when an object stands between a verb and its particle. One that has `slots`,
    as `pull someone's leg` does, holds other words too.
    """

    key: str
    pos: str
    words: tuple[Span, ...]
    split: bool = False
    slots: bool = False

    @property
    def span(self) -> Span:
        """Where its meaning is read. A verb stands for its phrase when that is split."""
        return self.words[0][0], self.words[0 if self.split else -1][1]


class _Pattern(NamedTuple):
    """A phrase less its first word. `pos` is the class that the form of that word allows."""

    key: str
    pos: str
    rest: tuple[str, ...]


class _Word(NamedTuple):
    """A form's lemmas, and the phrases that it may begin, by the next word that each needs."""

    key: str
    lemmas: dict[str, list[str]]
    unbroken: dict[str, list[_Pattern]]
    slotted: dict[str, list[_Pattern]]
    particles: dict[str, list[str]]


@lru_cache(4 * WORDS_KEPT)
def _word(form: str, dictionary: Dictionary, language: str) -> _Word:
    readings = readings_of(form, dictionary, language)
    word = _Word(readings[0][0], {}, {}, {}, {})
    for lemma, pos in readings:
        word.lemmas.setdefault(lemma, []).append(pos)
        for key in dictionary.phrases_after(lemma):
            pattern = key
            if language == "en" and ("one" in key or "some" in key):
                for slot, name in _SLOTS.items():
                    pattern = name.sub(slot, pattern)
            rest = tuple(pattern.split()[1:])
            if pattern == key:
                word.unbroken.setdefault(rest[0], []).append(_Pattern(key, pos, rest))
            else:
                needed = next((own for own in reversed(rest) if own not in _SLOTS), word.key)
                word.slotted.setdefault(needed, []).append(_Pattern(key, pos, rest))
            if language == "en" and pos in ("verb", "") and len(rest) == 1 and rest[0] in PARTICLES:
                word.particles.setdefault(rest[0], []).append(key)
    return word


def _stretches(sentence: str) -> Iterator[list[regex.Match[str]]]:
    stretch, end = list[regex.Match[str]](), 0
    for word in KEY_WORD.finditer(sentence):
        if (gap := sentence[end : word.start()]) != " " and not PHRASE_GAP.fullmatch(gap):
            yield stretch
            stretch = []
        stretch.append(word)
        end = word.end()
    yield stretch


def phrases_in(sentence: str, dictionary: Dictionary, language: str) -> list[Phrase]:
    """None runs across punctuation."""
    found: list[Phrase] = []
    for stretch in _stretches(sentence):
        words = [_word(own[0], dictionary, language) for own in stretch]
        spans, keys = [own.span() for own in stretch], [word.key for word in words]
        lemmas = {lemma for word in words for lemma in word.lemmas}
        for at, word in enumerate(words[:-1]):
            for second in words[at + 1].lemmas:
                if patterns := word.unbroken.get(second):
                    found += _unbroken(at, patterns, words, keys, spans)
            for needed in sorted(word.slotted.keys() & lemmas) if word.slotted else ():
                for key, pos, rest in word.slotted[needed]:
                    if places := _filled(rest, words, at + 1):
                        own = tuple(spans[place] for place in (at, *places))
                        found.append(Phrase(key, pos, own, slots=True))
            if word.particles:
                for other in range(at + 2, min(at + _REACH, len(keys))):
                    for key in word.particles.get(keys[other], ()):
                        found.append(Phrase(key, "verb", (spans[at], spans[other]), split=True))
    return [p for p in dict.fromkeys(found) if senses_of_phrase(p.key, p.pos, dictionary)]


def separated_verbs(sentence: str, dictionary: Dictionary) -> Iterator[Phrase]:
    """German `fängt … an`. A prefix that ends a clause can be nothing else."""
    for clause in _CLAUSE.finditer(sentence):
        *words, last = [*KEY_WORD.finditer(sentence, *clause.span())] or [clause]
        for word in words if last[0] in SEPARABLE else ():
            keys = (last[0] + lemma for lemma, _ in readings_of(word[0].lower(), dictionary, "de"))
            key = next((own for own in keys if senses_of_phrase(own, "verb", dictionary)), None)
            if key and (word[0].islower() or word is words[0]):
                yield Phrase(key, "verb", (word.span(), last.span()), split=True)
                break


def _unbroken(
    at: int, patterns: list[_Pattern], words: list[_Word], keys: list[str], spans: list[Span]
) -> Iterator[Phrase]:
    """It may inflect at either end."""
    for key, pos, rest in patterns:
        if (last := at + len(rest)) < len(words) and rest[:-1] == tuple(keys[at + 1 : last]):
            for its in words[last].lemmas.get(rest[-1], ()):
                if not its or pos in ("", its):
                    yield Phrase(key, pos or its, tuple(spans[at : last + 1]))


def _fills(slot: str, words: Sequence[_Word]) -> bool:
    """An object's slot is empty in the passive, as in `it was swept under the rug`."""
    if slot == _OBJECT:
        return True
    return bool(words) and (
        words[-1].key == "s" or (not words[1:] and words[0].key in _POSSESSIVES)
    )


def _filled(rest: Sequence[str], words: Sequence[_Word], at: int) -> list[int] | None:
    """The places of the pattern's own words, with the fewest words in each slot."""
    if not rest or at >= len(words):
        return None if rest else []
    if rest[0] in (_OWNER, _OBJECT):
        ends = (n for n in range(at, at + _LONGEST_FILLER + 1) if _fills(rest[0], words[at:n]))
        return next(filter(None, (_filled(rest[1:], words, end) for end in ends)), None)
    is_self = rest[0] == _SELF and words[at].key.endswith(("self", "selves"))
    later = _filled(rest[1:], words, at + 1) if is_self or rest[0] in words[at].lemmas else None
    return None if later is None else [at, *later]
