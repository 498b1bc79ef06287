"""What shows a sense best: its collocates and its examples."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import regex

from glossator.entry.draft import CitedUse, Collocate
from glossator.text.tokens import tokenize

REACH, COLLOCATES, EXAMPLES = 3, 8, 3
_FUNCTION_WORD_SHARE, _RARE_SHARE = 1.5e-3, 5e-7
_CLAUSE_END = regex.compile(r"[,;:()\[\]—–]")
_WHOLE_SENTENCE = regex.compile(r"[¿¡]?[\p{Lu}\p{Lo}].*[.!?।。]")
_CLUTTER = regex.compile(r"\p{N}+|[()\[\]{}<>\"“”«»|=/;:]|(?<=\s)\p{Lu}")


Frequency = Callable[[str], float]
"""A word's share of ordinary text."""


def _collocates(windows: Iterable[list[str]], uses: int, frequency: Frequency) -> list[Collocate]:
    """By count, times the logarithm of how much commoner a word is here than anywhere."""
    scores = {}
    counts = Counter(word for window in windows for word in dict.fromkeys(window))
    for word, count in counts.items():
        if count > 1 and word.isalpha():
            surprise = math.log(count / (REACH * uses * (share := frequency(word))))
            if surprise > (2 if share > _FUNCTION_WORD_SHARE else 1):
                scores[Collocate(word, count)] = count * surprise
    return sorted(scores, key=lambda collocate: -scores[collocate])[:COLLOCATES]


def collocates(uses: Sequence[CitedUse], frequency: Frequency) -> list[list[Collocate]]:
    """Those to the left and those to the right, inside the word's clause."""
    left = (tokenize(_CLAUSE_END.split(u.sentence[: u.start])[-1])[-REACH:] for u in uses)
    right = (tokenize(_CLAUSE_END.split(u.sentence[u.end :])[0])[:REACH] for u in uses)
    return [_collocates(side, len(uses), frequency) for side in (left, right)]


def _awkwardness(use: CitedUse, frequency: Frequency) -> float:
    words = tokenize(use.sentence)
    return (
        0.08 * max(len(words) - 22, 2 * (8 - len(words)), 0)
        + 0.15 * len(_CLUTTER.findall(use.sentence))
        + 0.2 * sum(frequency(word) < _RARE_SHARE for word in words)
        + (not _WHOLE_SENTENCE.fullmatch(use.sentence))
    )


def examples(uses: Sequence[CitedUse], frequency: Frequency) -> list[CitedUse]:
    """Of uses with the most typical first: short, whole, plain sentences that are unalike."""
    costs = [2 * at / len(uses) + _awkwardness(use, frequency) for at, use in enumerate(uses)]
    chosen: dict[CitedUse, set[str]] = {}
    for _, use in sorted(zip(costs, uses, strict=True), key=lambda pair: pair[0]):
        words = set(tokenize(use.sentence))
        if all(2 * len(words & other) <= len(words | other) for other in chosen.values()):
            chosen[use] = words
        if len(chosen) == EXAMPLES:
            break
    return list(chosen)
