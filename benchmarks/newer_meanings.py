"""What Wiktionary adds to WordNet for newer meanings, and what it costs on ordinary text.

A language model wrote the sentences of newer_meanings.tsv, and chose their senses.

Usage: python benchmarks/newer_meanings.py   (with GLOSSATOR_DATA set, after `glossator download`)
"""

import csv
import os
from pathlib import Path

from reporting import report

import glossator
from glossator.documents.tagged import read_tagged

with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
    rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "test"]
tagged = read_tagged(Path(os.environ["GLOSSATOR_DATA"]) / "wsd/ALLamended.data.xml")
sets = {
    "newer meanings": [(row["sentence"], row["ids"].split()) for row in rows],
    "ALLamended": [((own.use.sentence, own.use.span), own.keys) for own in tagged],
}
for dictionary in (["wordnet"], ["wordnet", "wiktionary"]):
    definer = glossator.Definer(dictionary=dictionary)
    for name, asked in sets.items():
        answers = list(definer.define_all([text for text, _ in asked], because=False))
        right = [
            any(gloss.id in ids for gloss in answer.glosses[:1])
            for answer, (_, ids) in zip(answers, asked, strict=True)
        ]
        report(f"{' and '.join(dictionary)}, {name}, right", right)
        report("  unsure", [answer.unsure for answer in answers])
