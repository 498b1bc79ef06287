"""Accuracy in other languages, beside the synset that is commonest in English.

python benchmarks/languages.py DATA/semeval2013/*.tsv [--rows N]

Each file is named for its language, which must have been downloaded. A row has a sentence with
its noun in asterisks, the noun's lemma, and English sense keys. A sense is right if it is in the
synset of any key. The definer is given only the sentence, and that the word is a noun.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

import glossator
from glossator.dictionary.installed import princeton_wordnet
from glossator.evaluation.metrics.intervals import mean_interval, paired_p_value
from glossator.text.keys import key_of


def percent(right: np.ndarray) -> str:
    low, high = mean_interval(right)
    return f"{100 * right.mean():.1f} ({100 * low:.1f} to {100 * high:.1f})"


def scores(rows: list[dict[str, str]], language: str, synsets: dict[str, str]) -> np.ndarray:
    """For each row: whether a right sense is listed, is the commonest, and is the answer."""
    definer = glossator.Definer(language=language, dictionary=language)
    answers = definer.define_all([row["sentence"] for row in rows], pos="noun", because=False)
    marks = []
    for row, answer in zip(rows, answers, strict=True):
        right = {synsets[key] for key in row["keys"].split() if key in synsets}
        # The control is given the right lemma, which the definer must find for itself.
        senses = definer.dictionary.senses(key_of(row["lemma"].replace("_", " "), language))
        listed = [s.synset for s in sorted(senses, key=lambda s: -s.weight) if s.pos == "noun"]
        chosen = [
            sense.synset
            for gloss in answer.glosses[:1]
            for sense in definer.dictionary.senses(key_of(gloss.lemma))
            if sense.id == gloss.id
        ]
        marks.append([not right.isdisjoint(own) for own in (listed, listed[:1], chosen)])
    return np.array(marks, float).T


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", type=Path)
parser.add_argument("--rows", type=int, help="Score only so many of each file.")
arguments = parser.parse_args()
synsets = {entry.id: entry.synset for entry in glossator.read_dictionary(princeton_wordnet())}
print("| Language | Uses | A right sense is listed | Commonest synset | glossator | p |")
print("|---|---|---|---|---|---|")
for path in arguments.files:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[: arguments.rows]
    rows = [row for row in rows if any(map(str.isalnum, row["lemma"]))]  # `%` cannot be marked
    listed, commonest, ours = scores(rows, path.stem, synsets)
    cells = f"{100 * listed.mean():.1f}", percent(commonest), percent(ours)
    p_value = paired_p_value(ours - commonest)
    print(f"| {path.stem} | {len(rows)} | {' | '.join(cells)} | {p_value:.3f} |", flush=True)
