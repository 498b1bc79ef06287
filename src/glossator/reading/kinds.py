"""What kind of word each is: one of the four open classes, a name, or grammar."""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
import regex

from glossator.encoders.encoder import KINDS, LINK, Marked, Signs
from glossator.reading.weights import Weights, logistic, logit
from glossator.text.function_words import function_words
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech, part_of_speech

NAME, GRAMMAR = "name", "grammar"
AT_NAME, AT_GRAMMAR = KINDS.index(NAME), KINDS.index(GRAMMAR)
ANY_CLASS = np.array([kind in OPEN_CLASSES for kind in KINDS], np.float32) / len(OPEN_CLASSES)
_KIND_OF_TAG = {"PROPN": NAME, "NNP": NAME, "NNPS": NAME, "AUX": GRAMMAR, "MD": GRAMMAR}
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}++")
_INSIDE_A_SENTENCE = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}++")
_IN_LOWER_CASE = regex.compile(r"\b\p{Ll}{3}")
_NAMES_KEPT, _GRAMMAR_LISTED = 500, 0.9


def kind_of_tag(tag: str, lemma: str = "") -> str:
    """From a Universal or Penn tag, or a dictionary's label. Empty if it says nothing."""
    if kind := _KIND_OF_TAG.get(tag.upper()):
        return kind
    if (pos := part_of_speech(tag)) in OPEN_CLASSES:
        # Tag sets differ on whether the copula is a verb, and no reader wants it glossed.
        return GRAMMAR if (pos, lemma) == ("verb", "be") else pos
    return GRAMMAR if is_part_of_speech(pos) else ""


def surely(kind: str) -> np.ndarray:
    return np.array([own == kind for own in KINDS], np.float32)


def likeliest(chances: np.ndarray) -> str:
    """The open classes stand together against names and grammar."""
    *classes, name, grammar = chances.tolist()
    if max(name, grammar) > sum(classes):
        return NAME if name > grammar else GRAMMAR
    return KINDS[classes.index(max(classes))]


def name_evidence(chances: np.ndarray) -> dict[str, float]:
    return {"name.seen": 1.0, "name.odds": logit(float(chances[AT_NAME]))}


def as_seen_before(chances: np.ndarray, weights: Weights) -> np.ndarray:
    """For a word that had a capital earlier in its document, where its place did not need one."""
    name, others = logistic(weights.total(name_evidence(chances))), chances + 1e-9
    others[AT_NAME] = 0
    name = max(name, float(chances[AT_NAME]))  # having been one never counts against it
    return name * surely(NAME) + (1 - name) * others / others.sum()


def as_unlisted(chances: np.ndarray) -> np.ndarray:
    """For a word that is not in its language's list of function words, and so seldom grammar."""
    weighed = chances * (1 - surely(GRAMMAR) * _GRAMMAR_LISTED)
    return weighed / weighed.sum()


class EarlierNames:
    """The words of one document that have had a capital inside a sentence."""

    def __init__(self) -> None:
        self._words: OrderedDict[str, None] = OrderedDict()

    def in_next(self, sentence: str) -> tuple[str, ...]:
        """Those that this sentence repeats. Its own are then remembered, unless it is a heading."""
        found = tuple(word for word in _CAPITALISED.findall(sentence) if word in self._words)
        for word in _INSIDE_A_SENTENCE.findall(sentence) if _IN_LOWER_CASE.search(sentence) else ():
            self._words[word] = None
            self._words.move_to_end(word)
            if len(self._words) > _NAMES_KEPT:
                self._words.popitem(last=False)
        return found


def plain_signs(sentences: Sequence[Marked], language: str, link: float) -> Signs:
    """For a language whose kinds no model knows. Every phrase has the log-odds `link`."""
    kinds = []
    for text, spans in sentences:
        # Capitals say nothing in a heading, or in a language that gives one to every noun.
        telling = language not in ("de", "lb") and _IN_LOWER_CASE.search(text)
        for start, end in spans:
            if text[start:end].lower() in function_words(language):
                kinds.append(surely(GRAMMAR))
            else:
                is_name = telling and _INSIDE_A_SENTENCE.match(text, start)
                kinds.append(surely(NAME) if is_name else ANY_CLASS)
    lasts = np.full((len(kinds), LINK), 1 / LINK, np.float32)
    return Signs(
        None, np.log(np.reshape(kinds, (-1, len(KINDS))) + 1e-9), np.full_like(lasts, link), lasts
    )
