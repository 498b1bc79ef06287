"""What `evaluate wsd` does not show: whether scores are true chances, `compare` and `because`.

Usage: python benchmarks/answer_quality.py   (with GLOSSATOR_DATA set, and WordNet)
"""

import os
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from reporting import report

import glossator
from glossator.documents.tagged import read_tagged
from glossator.reading.because import hiding, words_around
from glossator.reading.choosing import choose

PAIRS, REASONS = 400, 120


def asked(instance):
    return instance.use.sentence, instance.use.span


definer, chance = glossator.Definer(dictionary="wordnet"), random.Random(0)
tagged = read_tagged(Path(os.environ["GLOSSATOR_DATA"]) / "wsd/ALLamended.data.xml")
answers = definer.define_all(map(asked, tagged), top=1, because=False)
best = [answer.glosses[0] if answer.glosses else None for answer in answers]
right = np.array([bool(g and g.id in t.keys) for g, t in zip(best, tagged, strict=True)])
scores = np.array([gloss.score if gloss else 0 for gloss in best])
report("define", right)
for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)):
    inside = (low <= scores) & (scores < high)
    report(f"  scores from {low}, on average {scores[inside].mean():.2f}", right[inside])

of_lemma, verdicts = defaultdict(list), defaultdict(list)
for instance in tagged:
    of_lemma[instance.use.lemma].append(instance)
pairs = [chance.sample(own, 2) for own in of_lemma.values() for _ in own[1:4]]
for one, other in chance.sample(pairs, PAIRS):
    is_same = not set(one.keys).isdisjoint(other.keys)
    verdicts[is_same].append(definer.compare(asked(one), asked(other)).verdict)
for is_same, name in ((True, "one sense"), (False, "two senses")):
    for verdict in ("same", "related", "different"):
        report(f"compare says {verdict} for {name}", np.array(verdicts[is_same]) == verdict)

reader, found = definer.models.reader(definer.dictionary), []
for instance in chance.sample(tagged, REASONS):
    (unit,) = reader.read_uses([instance.use])
    if unit.candidates[1:] and (words := list(words_around(unit.use))):
        hidden = definer.models.encoder.uses([hiding(unit.use, word) for word in words])
        again = choose([(replace(unit, vector=row), unit.menu) for row in hidden])
        left = [own.log_odds[unit.best] for own in again]
        if unit.log_odds.max() - min(left) > 1:
            because = definer.define(asked(instance), top=1).glosses[0].because
            found.append(words[np.argmin(left)] in map(str.lower, because))
report("because names the strongest word, where one lowers the log-odds by 1", found)
