"""Known words that a corpus uses in a sense that the dictionary lacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from glossator.dictionary.lookup import candidates_for
from glossator.entry.describing import Unnamed, in_order
from glossator.entry.drafter import Drafter
from glossator.gaps.plain import CAPITAL_AFTER, is_plain
from glossator.progress import Progress
from glossator.tag.tagger import Tagger
from glossator.text.keys import key_of
from glossator.text.target import Use
from glossator.text.tokens import tokenize

_SENTENCES_AT_ONCE, _USES, _SUSPECTS_EACH, _FEWEST_SUSPECTS = 200, 40, 5, 100
_WORST_SHARE, _PRIOR_USES, _FOR_NOUNS = 0.5, 10, 0.08


@dataclass(frozen=True)
class NewSense:
    """`count` is estimated from the sample."""

    word: str
    count: int
    sense: Unnamed

    @property
    def score(self) -> float:
        return self.sense.group.newness * math.log1p(self.count) ** 2


def _fits(drafter: Drafter, sample: int, progress: Progress) -> dict[str, list[float]]:
    """How well each use of each common word fits its best sense, in sentences from all over."""
    tagger, found = Tagger(drafter.models, dictionary=drafter.dictionary), defaultdict(list)
    sentences = drafter.concordance.sentences(sample)
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        progress("Reading sentences", start, len(sentences))
        some = sentences[start : start + _SENTENCES_AT_ONCE]
        for word in (word for own in tagger.words_of([(s, s) for s in some]) for word in own):
            is_word = word.text.islower() and word.lemma.islower() and word.lemma.isalpha()
            # Adverbs all fit badly, and so does a noun such as `uprising` if taken for a verb.
            doubtful = word.pos == "adverb" or (word.pos == "verb" and word.text.endswith("ing"))
            if is_word and len(word.lemma) > 2 and not doubtful:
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


def _is_a_form(word: str, drafter: Drafter) -> bool:
    """`attended` fits its own senses badly, because it is mostly a form of `attend`."""
    assert drafter.dictionary
    found = candidates_for(Use("", word, ""), drafter.dictionary, drafter.models.language)
    own = sum(c.sense.weight for c in found if not c.inflected)
    return drafter.models.language == "en" and sum(c.sense.weight for c in found) > 2 * own


def _is_free(sense: Unnamed, drafter: Drafter) -> bool:
    """Not so if it is mostly part of a name or a compound, or set in one phrase."""
    uses = [use.use("") for use in sense.uses]
    plain = [use for use in uses if is_plain(use, drafter) and not CAPITAL_AFTER.match(use.after)]
    frames = Counter((*tokenize(use.before)[-1:], "", *tokenize(use.after)[:1]) for use in plain)
    return 2 * len(plain) > len(uses) and (len(plain) < 8 or 2 * max(frames.values()) <= len(plain))


def new_senses(
    drafter: Drafter, most: int, sample: int, least: int, progress: Progress
) -> Iterator[NewSense]:
    """The likeliest suspects are sorted as an entry is, on uses of their own."""
    suspects = _suspects(_fits(drafter, sample, progress), least)
    suspects = [word for word in suspects if not _is_a_form(word, drafter)]
    suspects = list(islice(suspects, max(_SUSPECTS_EACH * most, _FEWEST_SUSPECTS)))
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
            if own.group.new and len(own.uses) >= least and _is_free(own, drafter)
        ]
        yield from sorted(new, key=lambda sense: -sense.score)[:1]
