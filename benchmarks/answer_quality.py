"""What `evaluate wsd` does not show: calibration, unseen lemmas, `compare` and `because`.

ENCODER_DATA is the `data` folder that scripts/build_encoder.sh leaves.

Usage: python benchmarks/answer_quality.py ENCODER_DATA   (with GLOSSATOR_DATA set, and WordNet)
"""

import os
import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import glossator
from glossator.corpus.tagged import read_tagged
from glossator.dictionary.lookup import candidates_for
from glossator.evaluation.metrics.intervals import mean_interval
from glossator.reading.because import hiding, words_around
from glossator.reading.choosing import choose
from glossator.text.keys import key_of


def report(name, right):
    low, high = mean_interval(np.array(right, float))
    print(f"{name}: {np.mean(right):.1%} ({low:.1%} to {high:.1%}) of {len(right):,}", flush=True)


def asked(instance):
    return instance.use.sentence, instance.use.span


definer, chance, work = glossator.Definer(), random.Random(0), Path(sys.argv[1])
tagged = read_tagged(Path(os.environ["GLOSSATOR_DATA"]) / "wsd/ALLamended.data.xml")
answers = list(definer.define_all(map(asked, tagged), because=False))
best = [answer.glosses[0] if answer.glosses else None for answer in answers]
right = np.array([bool(g and g.id in t.keys) for g, t in zip(best, tagged, strict=True)])
scores = np.array([gloss.score if gloss else 0 for gloss in best])
report("define", right)
for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)):
    inside = (low <= scores) & (scores < high)
    report(f"  scores from {low}, on average {scores[inside].mean():.2f}", right[inside])

files = [path for path in work.glob("*.data.xml") if "-dev" not in path.name]
taught = {path.name: {key_of(t.use.lemma or "") for t in read_tagged(path)} for path in files}
everything = {key_of(entry.word) for entry in glossator.read_dictionary(work / "wiktionary.jsonl")}
for name, seen in (
    ("SemCor", taught["semcor.data.xml"]),
    ("any", everything.union(*taught.values())),
):
    unseen = []
    for at, instance in enumerate(tagged):
        senses = definer.dictionary.senses(key := key_of(instance.use.lemma))
        in_examples = name == "any" and any(sense.examples for sense in senses)
        if len(senses) > 1 and key not in seen and not in_examples:
            unseen.append((right[at], max(senses, key=lambda s: s.weight).id in instance.keys))
    report(f"Lemmas of several senses, not in {name} training data", [ours for ours, _ in unseen])
    report("  their most frequent sense", [theirs for _, theirs in unseen])

of_lemma, verdicts = defaultdict(list), defaultdict(list)
for instance, gloss in zip(tagged, best, strict=True):
    of_lemma[instance.use.lemma].append((set(instance.keys), gloss and gloss.text))
for own in of_lemma.values():
    pairs = [(one, other) for at, one in enumerate(own) for other in own[:at]]
    for (keys, text), (other_keys, other) in chance.sample(pairs, min(len(pairs), 5)):
        verdicts[bool(keys & other_keys)].append(bool(keys & other_keys) == (text == other))
report("compare, on the same sense", verdicts[True])
report("compare, on different senses", verdicts[False])

encoder, found = definer.models.encoder, []
for instance in chance.sample(tagged, 200):
    use = replace(instance.use.own_sentence(), lemma=None)
    (choice,) = choose(encoder, [use], [candidates_for(use, definer.dictionary, "en")])
    if choice and len(choice.candidates) > 1 and (words := list(words_around(use))):
        odds = choice.log_odds(choice.fits)
        hidden = encoder.uses([hiding(use, word) for word in words])
        left = [choice.log_odds(choice.vectors @ row)[odds.argmax()] for row in hidden]
        if odds.max() - min(left) > 1:
            because = next(definer.define_all([asked(instance)])).glosses[0].because
            found.append(words[np.argmin(left)] in map(str.lower, because))
report("because names the strongest word, where one lowers the log-odds by 1", found)
