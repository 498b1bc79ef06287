"""Dictionary forms and parts of speech."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from glossator.text.tokens import normalise

if TYPE_CHECKING:
    from simplemma import Lemmatizer

_PARTS_OF_SPEECH = {
    "noun": "n nn nm nf sm sf m f sust sustantivo nombre nom sost sostantivo сущ существительное",
    "verb": "v vb vt vi tr intr verbo verbe гл глагол",
    "adjective": "a s j adj adjetivo adjectif agg aggettivo прил прилагательное",
    "adverb": "r adv adverbio adverbe avv avverbio нареч наречие",
}
# Irregular forms that are also words in their own right, or forms of another word.
_ENGLISH_HOMOGRAPHS = {
    "bear": "bore born", "bend": "bent", "bind": "bound", "bite": "bit", "break": "broke",
    "dive": "dove", "drink": "drunk", "feel": "felt", "go": "gone", "grind": "ground",
    "leave": "left", "lie": "lay", "rise": "rose", "shake": "shook", "shoot": "shot",
    "swear": "swore", "think": "thought", "win": "won", "wind": "wound",
}  # fmt: skip
_FULL_NAMES = {short: full for full, names in _PARTS_OF_SPEECH.items() for short in names.split()}


def part_of_speech(label: str) -> str:
    """`N`, `n.` and `Noun` are all `noun`. An unfamiliar label is a class of its own."""
    label = normalise(label).strip(" ()")
    if label == "s.":  # sustantivo, whereas a bare `s` is WordNet's satellite adjective
        return "noun"
    return _FULL_NAMES.get(re.sub(r"[. ]", "", label), label.strip(" .()"))


@cache
def _lemmatizer(language: str) -> "Lemmatizer | None":
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return Lemmatizer() if language in SUPPORTED_LANGUAGES else None


@lru_cache(maxsize=1 << 17)
def lemma_of(token: str, language: str) -> str:
    """The token itself in a language that simplemma does not know."""
    lemmatizer = _lemmatizer(language)
    return normalise(lemmatizer.lemmatize(token, language)) if lemmatizer and token else token


@lru_cache(maxsize=1 << 12)
def english_forms(lemma: str) -> frozenset[str]:
    """simplemma gives each form one lemma, so it never takes `building` for a form of `build`."""
    forms = set(_ENGLISH_HOMOGRAPHS.get(lemma, "").split())
    if len(lemma) > 2:
        stems = {lemma.removesuffix("e")}
        if re.search("[^aeiou][aeiou][^aeiouwxy]$", lemma):
            stems.add(lemma + lemma[-1])
            if len(re.findall("[aeiouy]", lemma)) == 1:
                stems.remove(lemma)  # `hoping` is no form of `hop`
        if lemma.endswith("y"):
            forms |= {lemma[:-1] + "ies", lemma[:-1] + "ied"}
        if lemma.endswith(("s", "x", "z", "ch", "sh", "o")):
            forms.add(lemma + "es")
        forms |= {lemma + "s", re.sub("fe?$", "ves", lemma)}
        forms |= {stem + ending for stem in stems for ending in ("ed", "ing")}
    return frozenset(forms)


def is_form_of(token: str, lemma: str, language: str) -> bool:
    if token == lemma or (language == "en" and token in english_forms(lemma)):
        return True
    return lemma_of(token, language) == lemma


@lru_cache(maxsize=1 << 14)
def lemmas_of(token: str, language: str) -> tuple[str, ...]:
    """Every word that the token may be a form of, itself first: `saw` and `see`."""
    lemmas = [token, lemma_of(token, language)]
    if language == "en":
        stems = [token[:-cut] + end for cut in (1, 2, 3, 4) for end in ("", "e", "y", "f", "fe")]
        lemmas += [stem for stem in [*stems, *_ENGLISH_HOMOGRAPHS] if token in english_forms(stem)]
    return tuple(dict.fromkeys(lemmas))
