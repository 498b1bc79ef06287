"""Known words that a corpus uses in a sense that the dictionary lacks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from glossator.entry.describing import Unnamed, in_order
from glossator.entry.drafter import Drafter
from glossator.progress import Progress
from glossator.tag.tagger import Tagger
from glossator.text.keys import key_of

_SENTENCES_AT_ONCE, _USES, _SUSPECTS_EACH, _FEWEST_SUSPECTS = 200, 60, 3, 40
_WORST_SHARE, _PRIOR_USES, _FOR_NOUNS = 0.5, 3, 0.06


@dataclass(frozen=True)
class NewSense:
    """`count` is estimated from the sample."""

    word: str
    count: int
    score: float
    sense: Unnamed


def _fits(drafter: Drafter, sample: int, progress: Progress) -> dict[str, list[float]]:
    """How well each use of each common word fits its best sense, in sentences from all over."""
    tagger, found = Tagger(drafter.models, dictionary=drafter.dictionary), defaultdict(list)
    sentences = drafter.concordance.sentences(sample)
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        progress("Reading sentences", start, len(sentences))
        some = sentences[start : start + _SENTENCES_AT_ONCE]
        for word in (word for own in tagger.words_of([(s, s) for s in some]) for word in own):
            if word.text.islower() and word.lemma.islower() and len(word.lemma) > 2:
                found[key_of(word.lemma)].append(word.fit - _FOR_NOUNS * (word.pos == "noun"))
    return found


def _suspects(fits: dict[str, list[float]], least: int) -> list[str]:
    """By the mean of each word's worse half, which few uses pull little from the usual."""
    worse = {
        word: np.sort(own)[: max(int(_WORST_SHARE * len(own)), least)]
        for word, own in fits.items()
        if len(own) >= least
    }
    usual = np.mean([own.mean() for own in worse.values()]) if worse else 0
    return sorted(worse, key=lambda w: (worse[w] - usual).sum() / (len(worse[w]) + _PRIOR_USES))


def new_senses(
    drafter: Drafter, most: int, sample: int, least: int, progress: Progress
) -> Iterator[NewSense]:
    """The likeliest suspects are sorted as an entry is, on uses of their own."""
    suspects = _suspects(_fits(drafter, sample, progress), least)
    suspects = list(islice(suspects, max(_SUSPECTS_EACH * most, _FEWEST_SUSPECTS)))
    for number, word in enumerate(suspects):
        progress("Looking closer", number, len(suspects))
        drawn = drafter.sampler.draw(word, drafter.concordance, _USES)
        senses = [candidate.sense for candidate in drafter.sampler.senses(word)]
        if not (drawn.reads and senses):
            continue
        found = drafter.sorter.sort(drawn.reads, senses)
        looked_at = len(drawn.reads) + sum(own.count for own in drawn.apart)
        new = []
        for own in in_order(drawn.reads, found):
            if own.group.new and len(rows := own.group.rows) >= least:
                score = drafter.sorter.newness([drawn.reads[n] for n in rows], senses, found.fits[rows])
                count = max(round(drawn.sentences * len(rows) / looked_at), len(rows))
                new.append(NewSense(word, count, score, own))
        yield from sorted(new, key=lambda sense: -sense.score)[:1]
