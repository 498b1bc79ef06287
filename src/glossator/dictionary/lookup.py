"""The senses that a word may have, which are those of its lemmas."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.dictionary.types import Candidate, Sense
from glossator.text import forms
from glossator.text.function_words import word_set
from glossator.text.keys import folded, key_of
from glossator.text.lemmas import Lemma, english_readings, guessed_lemmas, is_known, without_clitic
from glossator.text.target import Use

_Found = list[tuple[str, Sense]]
"""Senses, each with the key that it was found under."""
_AGAIN = regex.compile(r"[Rr][Ee][-‐‑]\s*(\w+)")
PARTICLES = word_set("""
    up down off out away back apart aside together forward on in over through around round along
    across about
""")


def candidates_for(use: Use, dictionary: Dictionary, language: str) -> tuple[Candidate, ...]:
    """A lemma that the user gave is taken at its word."""
    return senses_of_word(use.lemma or use.target, bool(use.lemma), dictionary, language)


@lru_cache(WORDS_KEPT)
def senses_of_word(
    word: str, is_lemma: bool, dictionary: Dictionary, language: str, whole: bool = True
) -> tuple[Candidate, ...]:
    """Unless `whole`, a lemma has Wiktionary's senses only if it has no others."""
    written, only = word, ""
    if language == "en" and not dictionary.first_senses(key_of(word)):
        word, only = without_clitic(word)
    own = key_of(word, language)
    readings = [(own, "")] if is_lemma else list(readings_of(word, dictionary, language))
    found = [
        (key, sense) for key, pos in readings for sense in _senses(dictionary, key, pos, whole)
    ]
    if not (found or whole):
        return senses_of_word(written, is_lemma, dictionary, language)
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
    if language != "en" and not is_lemma:
        found = _of_other_forms(word, found, dictionary)
    candidates: dict[Sense, Candidate] = {}
    for key, sense in found:
        if not only or sense.pos in (only, ""):
            candidates.setdefault(sense, Candidate(sense, inflected=key != own))
    return tuple(candidates.values())


def _of_other_forms(word: str, found: _Found, dictionary: Dictionary) -> _Found:
    """For a form that no list has, the lemmatiser only guesses, and these forms come first."""

    def listed(readings: Iterable[Lemma]) -> _Found:
        return [(key, sense) for key, pos in readings for sense in _senses(dictionary, key, pos)]

    language = dictionary.language
    key = key_of(word, language)
    if found and (dictionary.senses(key) or is_known(word, language) or is_known(key, language)):
        # Swiss `Strasse` is `Straße`, and no form of `Strass`.
        others = ((key_of(own), "") for own in forms.other_spellings(word, language))
        return found if dictionary.senses(key) else listed(others) or found
    verbs = listed(forms.verbs_with_pronouns(key, language))
    return verbs or found or next(filter(None, map(listed, forms.bases(word, key, language))), [])


@lru_cache(WORDS_KEPT)
def reflexive_senses(word: str, dictionary: Dictionary) -> tuple[Candidate, ...]:
    """Of the verbs that are listed with their pronoun."""
    lemmas = dict(readings_of(word, dictionary, dictionary.language))
    keys = (forms.reflexive(lemma, dictionary.language) for lemma in lemmas)
    return tuple(own for key in keys for own in senses_of_phrase(key, "verb", dictionary))


def _means_again(stem: str, sense: Sense) -> bool:
    """Before `e` the hyphen only keeps two vowels apart, as in `re-elect`."""
    return stem[0] in "eE" or bool(regex.search(r"\b(again|anew|new|back)\b", sense.gloss))


@lru_cache(WORDS_KEPT)
def senses_of_phrase(key: str, pos: str, dictionary: Dictionary) -> tuple[Candidate, ...]:
    return tuple(Candidate(sense, inflected=bool(pos)) for sense in _senses(dictionary, key, pos))


def preferred(candidates: Sequence[Candidate]) -> Sequence[Candidate]:
    """Without Wiktionary's, if a WordNet beside it has the word."""
    return [c for c in candidates if not c.sense.fallback] or candidates


def _senses(dictionary: Dictionary, key: str, pos: str, whole: bool = True) -> list[Sense]:
    senses = dictionary.senses(key) if whole else dictionary.first_senses(key)
    return [sense for sense in senses if not pos or sense.pos in (pos, "")]


@lru_cache(2 * WORDS_KEPT)
def readings_of(word: str, dictionary: Dictionary, language: str) -> tuple[Lemma, ...]:
    """The word itself comes first. A phrase may inflect at either end."""
    key = key_of(word, language)
    found = [(key, ""), *dictionary.listed_readings(key)]
    if " " in key:
        first, *middle, last = key.split()
        for lemma, pos in readings_of(first, dictionary, language):
            found.append((" ".join([lemma, *middle, last]), pos))
            if middle and language == "en" and last in PARTICLES:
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
        for other in forms.other_spellings(word, language):
            found += [
                (own, "") for own in (key_of(other), *sorted(guessed_lemmas(other, language)))
            ]
        if language == "ru":  # most writers leave the dots off ё
            alike = (
                (own, lemma) for lemma, _ in found for own in dictionary.accented(folded(lemma))
            )
            found += [(own, "") for own, its in alike if folded(own, "ru") == folded(its, "ru")]
    return tuple(dict.fromkeys(found))
