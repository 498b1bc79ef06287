"""The senses that a use may have: those of its lemmas, and of phrases that it is part of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.dictionary.types import Candidate, Sense
from glossator.text.keys import KEY_WORD, folded, key_of
from glossator.text.lemmas import Lemma, english_readings, guessed_lemmas, without_clitic
from glossator.text.target import PHRASE_GAP, Use

Span = tuple[int, int]

_AGAIN = regex.compile(r"[Rr][Ee][-‐‑]\s*(\w+)")
_REACH = 40  # words after a verb, so that a line with no punctuation takes linear time
_PARTICLES = frozenset(
    [
        "up",
        "down",
        "off",
        "out",
        "away",
        "back",
        "apart",
        "aside",
        "together",
        "forward",
        "on",
        "in",
        "over",
        "through",
        "around",
        "round",
        "along",
        "across",
        "about",
    ]
)


@dataclass(frozen=True)
class Phrase:
    """A dictionary's phrase that some words could make. The reader decides whether they do.

    It is `split` when an object stands between a verb and its particle.
    """

    key: str
    pos: str
    words: tuple[Span, ...]
    split: bool = False

    @property
    def span(self) -> Span:
        """Where its meaning is read. A verb stands for its phrase when that is split."""
        return self.words[0][0], self.words[0 if self.split else -1][1]


def candidates_for(use: Use, dictionary: Dictionary, language: str) -> tuple[Candidate, ...]:
    """A lemma that the user gave is taken at its word."""
    return senses_of_word(use.lemma or use.target, bool(use.lemma), dictionary, language)


@lru_cache(WORDS_KEPT)
def senses_of_word(
    word: str, is_lemma: bool, dictionary: Dictionary, language: str
) -> tuple[Candidate, ...]:
    only = ""
    if language == "en" and not dictionary.senses(key_of(word)):
        word, only = without_clitic(word)
    own = key_of(word, language)
    readings = [(own, "")] if is_lemma else list(readings_of(word, dictionary, language))
    found = [(key, sense) for key, pos in readings for sense in _senses(dictionary, key, pos)]
    if not found:
        for spelling in () if is_lemma else (folded(own, language), own.replace(" ", "")):
            readings += readings_of(spelling, dictionary, language)
        found = [
            (own if folded(key) == folded(own) else key, sense)
            for key, pos in readings
            for alike in [folded(key), *dictionary.accented(folded(key))]
            if folded(alike, language) == folded(key, language)
            for sense in _senses(dictionary, alike, pos)
        ]
        # The hyphen says that `re-sign` is not `resign`.
        if language == "en" and (again := _AGAIN.fullmatch(word)):
            found = [pair for pair in found if _means_again(again[1], pair[1])]
    candidates: dict[Sense, Candidate] = {}
    for key, sense in found:
        if not only or sense.pos in (only, ""):
            candidates.setdefault(sense, Candidate(sense, inflected=key != own))
    return tuple(candidates.values())


def _means_again(stem: str, sense: Sense) -> bool:
    """Before `e` the hyphen only keeps two vowels apart, as in `re-elect`."""
    return stem[0] in "eE" or bool(regex.search(r"\b(again|anew|new|back)\b", sense.gloss))


@lru_cache(WORDS_KEPT)
def senses_of_phrase(key: str, pos: str, dictionary: Dictionary) -> tuple[Candidate, ...]:
    return tuple(Candidate(sense, inflected=bool(pos)) for sense in _senses(dictionary, key, pos))


def preferred(candidates: Sequence[Candidate]) -> Sequence[Candidate]:
    """Without Wiktionary's, if a WordNet beside it has the word."""
    return [c for c in candidates if not c.sense.fallback] or candidates


def _senses(dictionary: Dictionary, key: str, pos: str) -> list[Sense]:
    return [sense for sense in dictionary.senses(key) if not pos or sense.pos in (pos, "")]


@lru_cache(2 * WORDS_KEPT)
def readings_of(word: str, dictionary: Dictionary, language: str) -> tuple[Lemma, ...]:
    """The word itself comes first. A phrase may inflect at either end."""
    key = key_of(word, language)
    found = [(key, ""), *dictionary.listed_readings(key)]
    if " " in key:
        first, *middle, last = key.split()
        for lemma, pos in readings_of(first, dictionary, language):
            found.append((" ".join([lemma, *middle, last]), pos))
            if middle and language == "en" and last in _PARTICLES:
                found.append((f"{lemma} {last}", "verb"))  # `picked it up`, marked whole
            ends = readings_of(last, dictionary, language)[1:]
            if language != "en" or lemma == first:
                found += [(" ".join([lemma, *middle, end]), its) for end, its in ends]
    elif key:
        if language == "en":
            found += english_readings(key)
        # A lemmatiser is slow to load and knows no parts of speech, so listed forms come first.
        if language != "en" or not dictionary.lists_forms:
            ruled = {lemma for lemma, _ in found}
            spelled = word if word.lower() == key else key
            found += [(guess, "") for guess in sorted(guessed_lemmas(spelled, language) - ruled)]
    return tuple(dict.fromkeys(found))


def phrases_in(sentence: str, dictionary: Dictionary, language: str) -> list[Phrase]:
    """None runs across punctuation."""
    stretches: list[list[regex.Match[str]]] = [[]]
    for word in KEY_WORD.finditer(sentence):
        if stretches[-1]:
            gap = sentence[stretches[-1][-1].end() : word.start()]
            stretches += [[]] * (gap != " " and not PHRASE_GAP.fullmatch(gap))
        stretches[-1].append(word)
    found: list[Phrase] = []
    for words in stretches:
        readings = [readings_of(word[0], dictionary, language) for word in words]
        for at in range(len(words) - 1):
            for lemma, pos in readings[at]:
                if following := dictionary.phrases_after(lemma):
                    found += _unbroken(at, pos, following, words, readings)
                    if language == "en" and pos in ("verb", ""):
                        found += _split(at, following, words)
    return [p for p in dict.fromkeys(found) if senses_of_phrase(p.key, p.pos, dictionary)]


def _unbroken(
    at: int,
    pos: str,
    following: dict[str, list[list[str]]],
    words: list[regex.Match[str]],
    readings: list[tuple[Lemma, ...]],
) -> Iterator[Phrase]:
    for second in dict(readings[at + 1]):
        for phrase in following.get(second, ()):
            if (end := at + len(phrase)) <= len(words) and phrase[1:-1] == [
                own[0][0] for own in readings[at + 1 : end - 1]
            ]:
                for lemma, its in readings[end - 1]:
                    if lemma == phrase[-1] and (not its or pos in ("", its)):
                        spans = tuple(word.span() for word in words[at:end])
                        yield Phrase(" ".join(phrase), pos or its, spans)


def _split(
    at: int, following: dict[str, list[list[str]]], words: list[regex.Match[str]]
) -> Iterator[Phrase]:
    """As in `picked the pen up`."""
    for word in words[at + 2 : at + _REACH]:
        if (particle := word[0].lower()) in _PARTICLES:
            for key in (" ".join(own) for own in following.get(particle, ()) if len(own) == 2):
                yield Phrase(key, "verb", (words[at].span(), word.span()), split=True)
