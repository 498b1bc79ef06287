"""The dictionary forms that a word may have."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from glossator.text.keys import folded, key_of
from glossator.text.tokens import normalise

if TYPE_CHECKING:
    from simplemma import Lemmatizer

Lemma = tuple[str, str]
"""A lemma, and the part of speech that it must then be. An empty one allows any."""

# Irregular forms that are also words in their own right, or forms of another word.
_ENGLISH_HOMOGRAPHS = {
    "bear": "bore born", "bend": "bent", "bind": "bound", "bite": "bit", "break": "broke",
    "dive": "dove", "drink": "drunk", "fall": "fell", "feel": "felt", "go": "gone",
    "grind": "ground", "leave": "left", "lie": "lay", "rise": "rose", "shake": "shook",
    "shoot": "shot", "swear": "swore", "think": "thought", "win": "won", "wind": "wound",
}  # fmt: skip
_IRREGULAR = {form: verb for verb, forms in _ENGLISH_HOMOGRAPHS.items() for form in forms.split()}
_ENDINGS = [
    ("s", ""), ("ed", "e"), ("er", "e"), ("es", ""), ("ed", ""), ("er", ""), ("est", "e"),
    ("men", "man"), ("ing", ""), ("est", ""), ("ing", "e"), ("ies", "y"), ("ied", "y"),
    ("ier", "y"), ("ves", "f"), ("ves", "fe"), ("iest", "y"),
]  # fmt: skip
_DOUBLED = re.compile(r"(.*(.))\2(?:ed|er|est|ing)")
_CLITIC = re.compile(r"(?<=\w)(n['’]t|['’](s|d|m|ll|re|ve))$", re.IGNORECASE)
# `physics` and `news` are their own lemmas, but the lemmatiser says so of `means` and `sales` too.
_MAY_BE_NO_PLURAL = re.compile("(ic|ie|ew|ward|time|side|orp)s$")
_SIMPLEMMA_CODES = {"hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs", "no": "nb", "fil": "tl"}
_BEFORE_NOT = {"wo": "will", "ca": "can", "sha": "shall", "ai": "be"}


def _code(language: str) -> str:
    return _SIMPLEMMA_CODES.get(language, language)


@cache
def _lemmatizer(language: str) -> "Lemmatizer | None":
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return Lemmatizer() if _code(language) in SUPPORTED_LANGUAGES else None


@lru_cache(maxsize=1 << 17)
def lemma_of(token: str, language: str) -> str:
    """The likeliest lemma; the token itself in a language that simplemma does not know."""
    lemmatizer = _lemmatizer(language)
    return normalise(
        lemmatizer.lemmatize(token, _code(language)) if lemmatizer and token else token
    )


def is_known(token: str, language: str) -> bool:
    """Whether the lemmatiser's word list has it."""
    import simplemma

    return bool(_lemmatizer(language)) and simplemma.is_known(token, _code(language))


def guessed_lemmas(token: str, language: str) -> set[str]:
    """In each letter case, since German `Schulen` is of `Schule` and `schulen` is a verb."""
    spellings = [token, token.lower(), *[token.capitalize()] * (language == "de")]
    return {key_of(lemma_of(spelling, language)) for spelling in spellings}


def without_clitic(word: str) -> tuple[str, str]:
    """English `marmot's` is `marmot`, and `won't` is the verb `will`."""
    if not (clitic := _CLITIC.search(word)):
        return word, ""
    host = word[: clitic.start()]
    return (_BEFORE_NOT.get(host.lower(), host), "verb") if clitic[0][0] in "nN" else (host, "")


def _inflections(lemma: str) -> dict[str, set[str]]:
    """The regular English forms, by part of speech."""
    plurals = {lemma + "es"} if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else set()
    if not lemma.endswith("s"):
        plurals.add(lemma + "s")
    stems = {lemma.removesuffix("e")}
    if re.search("[^aeiou][aeiou][^aeiouwxy]$", lemma):
        stems.add(lemma + lemma[-1])
        if len(re.findall("[aeiouy]", lemma)) == 1:
            stems.remove(lemma)  # `hoping` is no form of `hop`
    stems = {stem for stem in stems if re.search("[aeiouy]", stem)}  # nor `thing` of `the`
    unchanged = lemma.endswith(("ee", "oe", "ye", "ge")) or len(lemma) == 2
    participles = {stem + "ing" for stem in stems | ({lemma} if unchanged else set())}
    if re.search("[^aeiou]y$", lemma):
        plurals.add(lemma[:-1] + "ies")
        stems.add(lemma[:-1] + "i")
    # `feed` and `seed` are no forms of `fee` and `see`.
    pasts = set() if re.fullmatch(".ee", lemma) else {stem + "ed" for stem in stems}
    degrees = {stem + ending for stem in stems for ending in ("er", "est")}
    return {
        "noun": plurals | {re.sub("fe?$", "ves", lemma), re.sub("man$", "men", lemma)} - {lemma},
        "verb": plurals | pasts | participles,
        "adjective": degrees,
    }


@lru_cache(maxsize=1 << 16)
def english_readings(form: str) -> tuple[Lemma, ...]:
    """All that an English form may inflect, whether or not those are words."""
    stems = [form.removesuffix(ending) + end for ending, end in _ENDINGS if form.endswith(ending)]
    if doubled := _DOUBLED.fullmatch(form):
        stems.append(doubled[1])
    regular = [
        (stem, pos)
        for stem in dict.fromkeys(stems)
        if len(stem) > 1
        for pos, forms in _inflections(stem).items()
        if form in forms
    ]
    return (*regular, *([(_IRREGULAR[form], "verb")] if form in _IRREGULAR else []))


@lru_cache(maxsize=1 << 12)
def english_forms(lemma: str) -> frozenset[str]:
    """simplemma gives each form one lemma, so it never takes `building` for a form of `build`."""
    forms = set(_ENGLISH_HOMOGRAPHS.get(lemma, "").split())
    if len(lemma) > 2:
        regular = _inflections(lemma)
        forms |= regular["noun"] | regular["verb"]
    return frozenset(
        f for f in forms if not (_MAY_BE_NO_PLURAL.search(f) and lemma_of(f, "en") == f)
    )


def is_form_of(token: str, lemma: str, language: str) -> bool:
    """`lemma` is a key, and `token` is as written."""
    form = key_of(token, language)
    if (
        folded(form, language) == lemma
        or form == lemma
        or (language == "en" and form in english_forms(lemma))
    ):
        return True
    return lemma in guessed_lemmas(token, language)
