"""Scores measures of change on periods that are drawn from sense-tagged text in known shares.

The truth is the Jensen-Shannon distance between the shares from which two periods are drawn.

Usage: python benchmarks/made_up_periods.py FILE.data.xml...
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr

from glossator.arrays import unit
from glossator.change.measure import change_between
from glossator.documents.tagged import read_tagged
from glossator.models import Models

WORDS, FEWEST_USES, MOST_USES, PAIRS = 60, 15, 30, 900
MEASURES = {
    "glossator": change_between,
    "Distance of the mean vectors": lambda old, new: 1 - unit(old.mean(0)) @ unit(new.mean(0)),
    "Mean distance of pairs": lambda old, new: 1 - (old @ new.T).mean(),
}


def words_in(paths, chance):
    """For each word with several senses, the vectors of each sense's uses."""
    uses, encoder = defaultdict(lambda: defaultdict(list)), Models().encoder
    for instance in (own for path in paths for own in read_tagged(Path(path))):
        uses[instance.use.lemma][instance.keys[0]].append(instance.use)
    often = [[own for own in word.values() if len(own) >= FEWEST_USES] for word in uses.values()]
    several = [senses for senses in often if len(senses) > 1]
    return [
        [encoder.meanings(encoder.uses(own[:MOST_USES])) for own in several[at]]
        for at in chance.permutation(len(several))[:WORDS]
    ]


def periods(senses, chance):
    """No use is in both. The second period's shares move from the first's by a random amount."""
    old, far = chance.dirichlet([0.5] * len(senses), 2)
    shares = old, old + chance.random() ** 2 * (far - old)
    counts = np.array([chance.multinomial(chance.integers(8, 60), own) for own in shares])
    scale = min(1, *(len(own) / max(n, 1) for own, n in zip(senses, counts.sum(0), strict=True)))
    counts = (counts * scale).astype(int)
    parts = [
        np.split(chance.permutation(own)[: first + second], [first])
        for own, first, second in zip(senses, *counts, strict=True)
    ]
    return *(np.vstack(side) for side in zip(*parts, strict=True)), jensenshannon(*shares)


def made_up(paths):
    chance = np.random.default_rng(0)
    words = words_in(paths, chance)
    drawn = (periods(words[number % len(words)], chance) for number in range(PAIRS))
    return [(old, new, truth) for old, new, truth in drawn if min(len(old), len(new)) >= 5]


if __name__ == "__main__":
    pairs = made_up(sys.argv[1:])
    for name, measure in MEASURES.items():
        rho = spearmanr([measure(old, new) for old, new, _ in pairs], [p[2] for p in pairs])[0]
        print(f"{name}: Spearman {rho:.3f} on {len(pairs)} pairs of periods")
