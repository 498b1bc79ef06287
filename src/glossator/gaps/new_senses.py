"""Known words that a corpus uses in a sense that the dictionary lacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glossator.entry.describing import Unnamed, in_order
from glossator.entry.drafter import Drafter
from glossator.entry.sampling import Read
from glossator.gaps.headwords import Headwords
from glossator.gaps.plain import is_in_prose
from glossator.progress import Progress
from glossator.reading.kinds import likeliest
from glossator.reading.reading import Reading
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.sentence import Sentence
from glossator.text.tokens import tokenize

_SENTENCES_AT_ONCE, _USES, _SUSPECTS_EACH, _FEWEST_SUSPECTS = 200, 40, 5, 100
_PRIOR_USES = 4


@dataclass(frozen=True)
class NewSense:
    """`count` is estimated from the sample."""

    word: str
    count: int
    sense: Unnamed

    @property
    def score(self) -> float:
        return self.sense.group.newness * math.log1p(self.count) ** 2


def _is_own(unit: Reading, headwords: Headwords) -> bool:
    """Not so for grammar, nor for the verb `felt` where `feel` is a missing word."""
    lemma = headwords.lemma(key_of(unit.use.target), likeliest(unit.kinds))
    return lemma not in function_words(headwords.language) and headwords.is_listed(lemma)


def _doubts(
    drafter: Drafter, headwords: Headwords, sample: int, progress: Progress
) -> dict[str, list[float]]:
    """How little each use of each common word fits its senses, in sentences from all over."""
    sentences, found = drafter.concordance.sentences(sample), defaultdict(list)
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        progress("Reading sentences", start, len(sentences))
        lines = [Sentence(text) for text in sentences[start : start + _SENTENCES_AT_ONCE]]
        for unit in (unit for own in drafter.reader.read(lines) for unit in own):
            if (
                unit.sense
                and not unit.is_name
                and len(unit.words) == 1
                and _is_own(unit, headwords)
            ):
                # Word vectors give no chance of none, and then the fit must serve.
                doubt = -float(unit.fits.max()) if unit.bar is None else unit.none
                found[key_of(unit.sense.word)].append(doubt)
    return found


def _suspects(doubts: dict[str, list[float]], least: int) -> list[str]:
    """By the mean of each word's worse half, which few uses pull little from the usual."""
    worse = {
        word: np.sort(own)[-max(len(own) // 2, least) :]
        for word, own in doubts.items()
        if len(own) >= least and len(word) > 2
    }
    usual = np.mean([own.mean() for own in worse.values()]) if worse else 0
    return sorted(worse, key=lambda w: (usual - worse[w]).sum() / (len(worse[w]) + _PRIOR_USES))


def _is_free(reads: Sequence[Read], headwords: Headwords) -> bool:
    """Not so if it is mostly part of a compound, or set in one phrase."""
    plain = [
        citation.use
        for citation, unit in reads
        if unit.is_ordinary and len(unit.words) <= len(tokenize(citation.use.target))
        if is_in_prose(citation.use, headwords.language) and _is_own(unit, headwords)
    ]
    frames = Counter((*tokenize(use.before)[-1:], "", *tokenize(use.after)[:1]) for use in plain)
    return 2 * len(plain) > len(reads) and (
        len(plain) < 8 or 2 * max(frames.values()) <= len(plain)
    )


def new_senses(
    drafter: Drafter, most: int, sample: int, least: int, progress: Progress
) -> Iterator[NewSense]:
    """The likeliest suspects are sorted as an entry is, on uses of their own."""
    headwords = Headwords(drafter)
    suspects = _suspects(_doubts(drafter, headwords, sample, progress), least)
    suspects = suspects[: max(_SUSPECTS_EACH * most, _FEWEST_SUSPECTS)]
    for number, word in enumerate(suspects):
        progress("Looking closer", number, len(suspects))
        drawn = drafter.sampler.draw(word, drafter.concordance, _USES)
        senses = [candidate.sense for candidate in drafter.sampler.senses(word)]
        if not (drawn.reads and senses):
            continue
        found = drafter.sorter.sort(drawn.reads, senses)
        looked_at = len(drawn.reads) + sum(own.count for own in drawn.apart)
        new = [
            NewSense(
                word, max(round(drawn.sentences * len(own.uses) / looked_at), len(own.uses)), own
            )
            for own in in_order(drawn.reads, found)
            if own.group.new and len(own.uses) >= least
            if _is_free([drawn.reads[row] for row in own.group.rows], headwords)
        ]
        yield from sorted(new, key=lambda sense: -sense.score)[:1]
