"""How many uses are said to fit none of the senses: ordinary ones, and with the right sense hidden.

Usage: python benchmarks/unfit.py   (with GLOSSATOR_DATA set)
"""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

import glossator
from glossator.corpus.tagged import read_tagged
from glossator.dictionary.lookup import candidates_for
from glossator.evaluation.metrics.intervals import mean_interval
from glossator.reading.choosing import choose

DATA = Path(os.environ["GLOSSATOR_DATA"])
definer, tagged = (
    glossator.Definer(dictionary="wordnet"),
    read_tagged(DATA / "wsd/ALLamended.data.xml"),
)
wiktionary = glossator.Definer(dictionary=DATA / "dictionaries/wiktionary-en.jsonl.xz").dictionary
uses = [replace(instance.use, lemma=None) for instance in tagged]
listed = [candidates_for(use, definer.dictionary, "en") for use in uses]
conditions = {
    "WordNet": listed,
    "Wiktionary": [candidates_for(use, wiktionary, "en") for use in uses],
    "WordNet, right sense hidden": [
        [c for c in own if c.sense.id not in instance.keys]
        for own, instance in zip(listed, tagged, strict=True)
    ],
}
for name, candidates in conditions.items():
    flags = np.array([c.unfit for c in choose(definer.models.encoder, uses, candidates) if c])
    low, high = mean_interval(flags)
    print(f"{name}: {flags.mean():.1%} ({low:.1%} to {high:.1%}) of {len(flags):,} uses")
