"""Forms that the lemmatiser lacks, in Spanish, Italian, Portuguese, French, German and Russian.

Each function only suggests lemmas. The dictionary says which of them are words.
"""

import re
from collections.abc import Iterator

from glossator.text.function_words import word_set
from glossator.text.keys import folded
from glossator.text.lemmas import Lemma, guessed_lemmas, is_known

_PRONOUNS = {
    "es": re.compile(r"(?:[mts]e|n?os)?(?:l[eoa]s?)?"),
    "it": re.compile(r"(?:[mtscv]e|glie)(?:l[oaie]|ne)|[mtscv]i|gli|l[oaie]|ne"),
    "pt": re.compile(r" (?:[mts]e|lhes?|[nv]os|[ln]?[oa]s?)"),
}
# The lemmatiser gives a form one lemma, which for these is not the verb's.
_SHORT_ORDERS = {
    "es": {"di": "decir", "haz": "hacer", "pon": "poner", "ten": "tener", "ve": "ir", "da": "dar"},
    "it": {"di": "dire", "da": "dare", "fa": "fare", "sta": "stare", "va": "andare"},
}
# What turns the part before the pronouns into a form that only a verb has.
_VERB_ENDINGS = {"es": ("", "n", "s"), "it": ("", "e", "no", "amo"), "pt": ("", "r", "s", "z")}
# An ending, the part of speech of its base, and that base's own endings.
_DERIVED = {
    "es": [(r"ísim[oa]s?", "adjective", "oe"), (r"(?:e?c)?(?:it|ill)[oa]s?", "", "oae")],
    "it": [(r"issim[oaie]", "adjective", "oe"), (r"(?:in|ett|ell|ucci)[oaie]", "noun", "oae")],
    "pt": [(r"íssim[oa]s?", "adjective", "oe"), (r"z?inh[oa]s?", "", "oae")],
    "de": [(r"chen|lein", "noun", "e")],
}
_HARD_SOUND = re.compile("(?<=[cg])[hu]$")
_OTHER_SPELLINGS = {"fr": ("oe", "œ"), "de": ("ss", "ß")}
_REFLEXIVE = {
    "es": (word_set("me te se nos os"), "{}se"),
    "it": (word_set("mi ti si ci vi"), "{:.{cut}}si"),
    "pt": (word_set("me te se nos"), "{} se"),
    "fr": (word_set("me te se m t s"), "se {}"),
    "de": (word_set("mich dich sich uns euch"), "sich {}"),
}
SEPARABLE = word_set("""
    ab an auf aus bei ein fest fort her heraus herein herum hin hinaus hinein los mit nach statt
    teil um vor vorbei weg weiter zu zurück zusammen
""")
_SHORTEST_STEM, _SHORTEST_PART = 3, 4


def other_spellings(word: str, language: str) -> list[str]:
    """As `bœuf` is of `boeuf`, and `Straße` of the Swiss `Strasse`."""
    one, other = _OTHER_SPELLINGS.get(language, ("", ""))
    return [own for own in (word.replace(one, other), word.replace(other, one)) if own != word]


def verbs_with_pronouns(key: str, language: str) -> list[Lemma]:
    """As `contar` is of `cuéntamelo`, and `fazer` of `fi-lo`."""
    found: list[str] = []
    for cut in range(2, len(key)) if language in _PRONOUNS else ():
        if _PRONOUNS[language].fullmatch(key, cut):
            hosts = {key[:cut], folded(key[:cut], language)}
            # Italian doubles the pronoun's consonant after one syllable, as in `dammi`.
            hosts |= {host.removesuffix(key[cut]) for host in hosts if language == "it"}
            for host in sorted(hosts):
                if verb := _SHORT_ORDERS.get(language, {}).get(host):
                    return [(verb, "verb")]
                forms = (host + ending for ending in _VERB_ENDINGS[language])
                known = (form for form in forms if is_known(form, language))
                found += [own for form in known for own in sorted(guessed_lemmas(form, language))]
    return [(lemma, "verb") for lemma in dict.fromkeys(found)]


def bases(word: str, key: str, language: str) -> Iterator[list[Lemma]]:
    """Of a superlative, a diminutive or a German compound, likeliest first."""
    for ending, pos, vowels in _DERIVED.get(language, ()):
        if found := re.fullmatch(f"(.{{{_SHORTEST_STEM},}}?)(?:{ending})", key):
            soft = _HARD_SOUND.sub("", re.sub("qu$", "c", found[1]))  # `sporchissimo`, `poquito`
            stems = dict.fromkeys([found[1], soft, folded(found[1])])
            # A diminutive mostly keeps its base's last vowel.
            ends = sorted([*vowels, ""], key=lambda own: own != key.removesuffix("s")[-1])
            yield from ([(stem + end, pos)] for end in ends for stem in stems)
    if language == "de" and word.istitle():
        for cut in range(_SHORTEST_STEM, len(word) - _SHORTEST_PART + 1):
            if any(is_known(own, "de") for own in (word[:cut], word[: cut - 1], f"{word[:cut]}e")):
                last = word[cut:].capitalize()
                yield [(lemma, "noun") for lemma in (last.lower(), *guessed_lemmas(last, "de"))]


def reflexive_pronouns(language: str) -> frozenset[str]:
    return _REFLEXIVE.get(language, (frozenset(),))[0]


def reflexive(verb: str, language: str) -> str:
    """As a dictionary lists it: `quejarse`, `pentirsi` or `sich freuen`."""
    return _REFLEXIVE[language][1].format(verb, cut=len(verb) - 1)
