"""How hard a meaning is for a learner, from A1 to C2, and how common its word is."""

import math
from collections import defaultdict
from functools import cache, lru_cache
from itertools import islice

from glossator.dictionary import hints
from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.dictionary.indexing import OWN
from glossator.errors import GlossatorError, need_extra
from glossator.tag.words import TaggedWord
from glossator.text.keys import key_of
from glossator.text.lemmas import lemma_of

LEVELS = hints.LEVELS[:-1]
NAME = -1
"""A name's grade. The others are places in `LEVELS`, and one more for what is rare even at C2."""

# The lowest Zipf frequency of each level: 3 is once in a million words, and 4 is ten times that.
_LEAST_ZIPF = 5.0, 4.5, 4.0, 3.5, 3.0, 2.5
_FORMS_POOLED = 50_000
_WORDFREQ_CODES = {"hbs": "sh", "hr": "sh", "no": "nb", "tl": "fil"}


def level_name(grade: int) -> str:
    return "" if grade == NAME else LEVELS[min(grade, len(LEVELS) - 1)]


def grade_of(level: str) -> int:
    if level.strip().upper() not in LEVELS:
        raise GlossatorError(f"--level is one of {', '.join(LEVELS)}, not '{level}'.")
    return LEVELS.index(level.strip().upper())


def _grade_by(zipf: float) -> int:
    return sum(zipf < least for least in _LEAST_ZIPF)


@cache
def _pooled(language: str) -> dict[str, float]:
    """Outside English, a lemma's own form is often a small part of its uses."""
    need_extra("vocabulary", "A level")
    import wordfreq

    code = _WORDFREQ_CODES.get(language, language)
    if code not in {"sr", "bs", *wordfreq.available_languages()}:
        raise GlossatorError(f"There are no word frequencies for '{language}', and so no levels.")
    pooled: defaultdict[str, float] = defaultdict(float)
    forms = wordfreq.get_frequency_dict(code).items() if language != "en" else ()
    for form, share in islice(forms, _FORMS_POOLED):
        pooled[lemma_of.__wrapped__(form, language).casefold()] += share
    return pooled


@lru_cache(4 * WORDS_KEPT)
def zipf_of(lemma: str, language: str) -> float:
    """Of a phrase, its rarest word's. wordfreq has its own idea of a word, and of its script."""
    pooled = _pooled(language)
    import wordfreq

    code = _WORDFREQ_CODES.get(language, language)
    words = wordfreq.lossy_tokenize(lemma, code)
    share = min((max(wordfreq.word_frequency(w, code), pooled.get(w, 0)) for w in words), default=0)
    return math.log10(share) + 9 if share else 0


class Levels:
    """For the words of one dictionary. English has the plain dictionary's levels."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary, self._language = dictionary, dictionary.language
        self.explainer = hints.Explainer(dictionary)
        self._graded = lru_cache(4 * WORDS_KEPT)(self._grade)
        if self._language != "en":
            _pooled(self._language)  # which refuses a language that has no frequencies

    def grade(self, word: TaggedWord) -> int:
        """A rare sense is harder than its word, but only where the reader is sure of it."""
        return self._graded(word.lemma, word.id, word.unusual and not word.unsure)

    def _grade(self, lemma: str, id: str | None, is_unusual: bool) -> int:
        meant, words = self.explainer.sense_named(lemma, id), key_of(lemma).split()
        if meant and (meaning := self.explainer.meaning_of(meant)):
            return hints.LEVELS.index(meaning.level)
        is_own = meant and self._dictionary.kinds.get(meant.source or "") == OWN
        # German writes every noun with a capital, and a glossary may write any term so.
        if meant and meant.is_name and not (is_own or self._language == "de"):
            return NAME
        if self._language == "en":
            # The plain dictionary has every meaning that a learner meets before C2.
            grade = max(map(self.explainer.easiest_grade, words), default=0)
            return max(grade, grade_of("C2")) if is_unusual else grade
        zipf = zipf_of(lemma, self._language)
        if meant and is_unusual and meant.weight > 0:
            senses = self._dictionary.senses(key_of(lemma, self._language))
            zipf += math.log10(
                meant.weight / sum(s.weight for s in senses if s.source == meant.source)
            )
        return _grade_by(zipf)
