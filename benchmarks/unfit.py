"""How often "none of these" wins: for ordinary uses, and when the right answer is hidden.

Hiding a sense often leaves one that means nearly the same. Hiding its meaning also removes the
senses in its WordNet category, and those whose definitions are close to it.

Usage: python benchmarks/unfit.py   (with GLOSSATOR_DATA set)
"""

import os
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from reporting import report

import glossator
from glossator.documents.tagged import read_tagged
from glossator.training.encoder.calibration import other_meanings

FALSE_ALARMS = 0.03

definer = glossator.Definer(dictionary="wordnet")
reader = definer.models.reader(definer.dictionary)
tagged = read_tagged(Path(os.environ["GLOSSATOR_DATA"]) / "wsd/ALLamended.data.xml")
units = reader.read_uses(replace(instance.use, lemma=None) for instance in tagged)
marked = [
    (unit, right)
    for unit, instance in zip(units, tagged, strict=True)
    if any(right := [c.sense.id in instance.keys for c in unit.candidates])
]
kept = {
    "Nothing hidden": lambda choice, right: [True] * len(right),
    "The right sense hidden": lambda choice, right: np.logical_not(right),
    "Its meaning hidden": other_meanings,
}
chances = {}
for name, keep in kept.items():
    menus = [(u, list(compress(u.candidates, keep(u, own)))) for u, own in marked]
    chances[name] = np.array([own.none for own in reader.weigh([m for m in menus if m[1]])])
threshold = np.quantile(chances["Nothing hidden"], 1 - FALSE_ALARMS)
for name, own in chances.items():
    report(f"{name}, said to fit none", own > 0.5)
    report(f"  at {FALSE_ALARMS:.0%} false alarms", own > threshold)
