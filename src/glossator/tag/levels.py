"""How hard a meaning is for a learner, from A1 to C2."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import islice

from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.errors import GlossatorError, need_extra
from glossator.tag.words import TaggedWord
from glossator.text.keys import key_of
from glossator.text.lemmas import lemma_of

LEVELS = "A1", "A2", "B1", "B2", "C1", "C2"
NAME = -1
"""A name's grade. The others are places in `LEVELS`, and one more for what is rare even at C2."""

# The lowest Zipf frequency of each level: 3 is once in a million words, and 4 is ten times that.
_LEAST_ZIPF = 5.0, 4.5, 4.0, 3.5, 3.0, 2.5
_FORMS_POOLED = 50_000
_ZIPF_OF_ONE_TAG = 3.4  # WordNet's tag counts are from about 360,000 words
_PENN_TAGS = {"noun": "NN", "verb": "VB", "adjective": "JJ", "adverb": "RB"}
_WORDFREQ_CODES = {"hbs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


def level_name(grade: int) -> str:
    return "" if grade == NAME else LEVELS[min(grade, len(LEVELS) - 1)]


def grade_of(level: str) -> int:
    if level.strip().upper() not in LEVELS:
        raise GlossatorError(f"--level is one of {', '.join(LEVELS)}, not '{level}'.")
    return LEVELS.index(level.strip().upper())


def _grade_by(zipf: float) -> int:
    return sum(zipf < least for least in _LEAST_ZIPF)


@cache
def _frequencies(language: str) -> dict[str, float]:
    """Outside English, a lemma's own form is often a small part of its uses, so they are pooled."""
    import wordfreq

    if (code := _WORDFREQ_CODES.get(language, language)) not in wordfreq.available_languages():
        raise GlossatorError(f"There are no word frequencies for '{language}', and so no levels.")
    forms = wordfreq.get_frequency_dict(code)
    if language == "en":
        return forms
    pooled: Counter[str] = Counter()
    for form, share in islice(forms.items(), _FORMS_POOLED):
        pooled[lemma_of.__wrapped__(form, language).casefold()] += share  # type: ignore[assignment]
    return forms | {lemma: own for lemma, own in pooled.items() if own > forms.get(lemma, 0)}


class Levels:
    """For the words of one dictionary, in its language."""

    def __init__(self, dictionary: Dictionary) -> None:
        need_extra("vocabulary", "A level")
        from cefrpy import CEFRAnalyzer

        self._dictionary, self._language = dictionary, dictionary.language
        self._frequencies, self._list = _frequencies(self._language), CEFRAnalyzer()
        self._graded = lru_cache(4 * WORDS_KEPT)(self._grade)

    def zipf(self, lemma: str) -> float:
        """Of a phrase, its rarest word's."""
        words = key_of(lemma, self._language).casefold().split()
        share = min((self._frequencies.get(word, 0) for word in words), default=0)
        return math.log10(share) + 9 if share else 0

    def grade(self, word: TaggedWord) -> int:
        """A rare sense is harder than its word, but only where the reader is sure of it."""
        return self._graded(word.lemma, word.pos, word.id, word.unusual and not word.unsure)

    def _grade(self, lemma: str, pos: str, id: str | None, is_unusual: bool) -> int:
        key = key_of(lemma, self._language)
        senses = self._dictionary.senses(key)
        meant = next((sense for sense in senses if sense.id == id), None)
        is_own = meant and self._dictionary.kinds.get(meant.source or "") == "own"
        # German writes every noun with a capital, and a glossary may write any term so.
        if meant and meant.is_name and not (is_own or self._language == "de"):
            return NAME
        words = key.split()
        grade = max((self._word_grade(own, pos * (own == key)) for own in words), default=0)
        rivals = [sense for sense in senses if meant and sense.source == meant.source]
        weight, zipf = sum(sense.weight for sense in rivals), self.zipf(lemma)
        if len(words) > 1:
            # No list has phrases. One that WordNet never saw tagged is taken to be B2.
            tags = weight - len(rivals) if meant and meant.synset and self._language == "en" else 0
            zipf = min(zipf, _ZIPF_OF_ONE_TAG + math.log10(max(tags, 0) + 2))
            grade = max(grade, _grade_by(zipf))
        if meant and is_unusual and meant.weight > 0:
            grade = max(grade, _grade_by(zipf + math.log10(meant.weight / weight)))
        return grade

    def _word_grade(self, word: str, pos: str) -> int:
        by_frequency = _grade_by(self.zipf(word))
        if self._language != "en" or not (word.isascii() and word.isalpha()):
            return by_frequency
        listed = self._list.get_word_pos_level_float(word, _PENN_TAGS.get(pos, "NN"), True)
        if listed is None:
            return by_frequency
        # The list gives a derived word its stem's level, as A1 to `towering`, and C2 to most
        # words that its sources lack. So it moves a word by two levels at most.
        grade = min(max(round(listed) - 1, by_frequency - 2), by_frequency + 2)
        return max(grade, by_frequency) if grade == len(LEVELS) - 1 else grade


def above(
    level: str | None, dictionary: Dictionary
) -> Callable[[list[TaggedWord]], list[TaggedWord]]:
    """A filter that keeps the words that are hard at this level, or all with no level."""
    if level is None:
        return list
    reader, levels = grade_of(level), Levels(dictionary)
    return lambda words: [word for word in words if levels.grade(word) > reader]
