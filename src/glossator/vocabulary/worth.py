"""What a card for a meaning is worth to one learner."""

import math
import re
from difflib import SequenceMatcher

from glossator.tag.learner import Learner
from glossator.tag.levels import zipf_of
from glossator.tag.words import TaggedWord
from glossator.text.keys import folded, key_of

_BY_LEVELS_ABOVE = 1.0, 0.9, 0.4, 0.15
_LAST = 0.1
"""What is left of the worth of a card that should come last."""
_RAREST_USEFUL, _PHRASE_ZIPF, _COMMON_ZIPF = 2.0, 2.8, 3.5
_COGNATE_ABOVE = 0.75
_DERIVED = re.compile(r"(?:un|non ?)?(.{3,}?)(ly|ness|less|ful|ish|er|ment|ing|ed|able|)")


def _is_plain_derivative(word: TaggedWord, learner: Learner) -> bool:
    """As `unkindly` is for someone who knows `kind`, which its dictionary then leans on."""
    found = _DERIVED.fullmatch(lemma := key_of(word.lemma))
    if not found or found[1] == lemma or " " in lemma or learner.grade is None:
        return False
    stem = found[1]
    leans = found[2] in ("ly", "ness", "less", "") or stem[:-1] in word.gloss
    bases = {stem, f"{stem}e", re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem)}
    grade = min(map(learner.levels.explainer.easiest_grade, bases))
    return leans and (grade <= learner.grade or not learner.words.isdisjoint(bases))


def _is_cognate(word: TaggedWord) -> bool:
    lemma, others = folded(key_of(word.lemma)), (folded(key_of(own)) for own in word.translation)
    return any(SequenceMatcher(None, lemma, own).ratio() >= _COGNATE_ABOVE for own in others)


def worth(word: TaggedWord, count: int, learner: Learner, language: str) -> float:
    """Most if it is a level or two ahead, of use beyond this book, and often met in it."""
    above = learner.levels.grade(word) - (learner.grade or 0)
    found = _BY_LEVELS_ABOVE[min(max(above, 1), len(_BY_LEVELS_ABOVE)) - 1]
    # A common word in a rare sense is also what a wrong answer looks like.
    found *= word.score ** (6 if word.unusual else 2) / (1 + word.unusual)
    # No list says how common a phrase is, and its words are far commoner than it.
    zipf = min(zipf_of(word.lemma, language), _PHRASE_ZIPF if " " in word.lemma else _COMMON_ZIPF)
    found *= max(zipf - _RAREST_USEFUL, _LAST)
    is_english = language == "en"
    faults = [
        _is_cognate(word),
        bool(word.label),
        word.lemma[:1].isupper() and language != "de",
        is_english and not word.meaning,
        is_english and _is_plain_derivative(word, learner),
    ]
    return found * (1 + math.log(count)) * _LAST ** sum(faults)
