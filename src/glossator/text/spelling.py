"""What a word that no dictionary has may be made of, or be a slip for."""

import re
from collections.abc import Callable, Iterator

from glossator.text.function_words import word_set
from glossator.text.lemmas import english_readings

_LONGEST = 40
_LETTERS = {"ru": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя", "es": "ñ", "fr": "çœ"}
_PREFIXES = word_set("""
    un re de dis mis non anti pre post over under out sub super hyper inter micro mega ultra semi
    multi pseudo co cyber eco bio
""")
_SUFFIXES = word_set("""
    able ible ability ish ify ification ize ise ization ism ist ness less ful er ery y ly ed ing
    hood ship dom esque like some ee al ous ive ation ment ity ic s
""")


def near_spellings(word: str, language: str) -> set[str]:
    """With one letter added, dropped, changed, or swapped with the next."""
    letters = _LETTERS.get(language, "") + "abcdefghijklmnopqrstuvwxyz" * (language != "ru")
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1) if len(word) <= _LONGEST]
    found = {a + b[1:] for a, b in cuts} | {a + b[1:2] + b[:1] + b[2:] for a, b in cuts}
    found |= {a + letter + b[skip:] for a, b in cuts for letter in letters for skip in (0, 1)}
    return found - {word}


def _unsuffixed(word: str, most: int) -> Iterator[tuple[str, list[str]]]:
    yield word, []
    for suffix in sorted(_SUFFIXES) if most else ():
        if len(stem := word.removesuffix(suffix)) < len(word) and len(stem) > 2:
            stems = [stem, re.sub("i$", "y", stem)]
            if suffix[0] in "aeiouy":
                stems += [stem + "e", re.sub(r"(.)\1$", r"\1", stem)]
            for own in dict.fromkeys(stems):
                yield from ((s, [*more, f"-{suffix}"]) for s, more in _unsuffixed(own, most - 1))


def _splits(word: str) -> Iterator[list[str]]:
    for prefix in ["", *sorted(prefix for prefix in _PREFIXES if word.startswith(prefix))]:
        before = [f"{prefix}-"] * bool(prefix)
        for stem, after in _unsuffixed(word[len(prefix) :], 2):
            yield [*before, stem, *after]
            for at in range(3, len(stem) - 2) if len(stem) > 6 else ():
                yield [*before, stem[:at], stem[at:], *after]


def is_affix(part: str) -> bool:
    return part.startswith("-") or part.endswith("-")


def parts_of(word: str, rarity: Callable[[str], float | None]) -> list[str]:
    """English words and affixes, as few and as common as can be: `un-`, `friend`, `-able`.

    `rarity` is from 0 to 1, and None for no word.
    """
    if len(words := word.replace("-", " ").split()) > 1:
        return [f"{own}-" if own in _PREFIXES and rarity(own) is None else own for own in words]
    costs = {}
    for parts in _splits(word) if len(word) <= _LONGEST else ():
        stems = [part for part in parts if not is_affix(part)]
        rarities = [own for own in map(rarity, stems) if own is not None]
        inflected = len(parts) == 2 and stems[0] in dict(english_readings(word))
        if len(parts) > 1 and len(rarities) == len(stems) and not inflected:
            short = sum(len(stem) < 4 for stem in stems)
            costs[tuple(parts)] = len(parts) + len(stems) + sum(rarities) + short
    best = min(costs, key=lambda parts: costs[parts], default=())
    # Three letters turn up in any word by chance.
    return list(best) if any(len(part) > 3 and not is_affix(part) for part in best) else []
