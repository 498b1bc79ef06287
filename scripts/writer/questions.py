"""The questions that the local writer is calibrated and tested on, and its answers' labels.

A gloss is right if a reader who met the word in those sentences would learn its meaning there:
the class of thing or act is correct, what marks it out is there or the gloss is a near synonym,
and no detail is false. A vague, circular or merely related gloss is wrong. A language model gave
the labels, and never saw a gloss's score. For most test answers it did not know the writer either.
"""

import csv
import json
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
LABELS = BENCHMARKS / "written_labels.tsv"


def _table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def question_sets(data, split):
    """By name. Each question has a `word`, marked `examples`, and perhaps a true `gloss`."""
    sets = {
        name: [*map(json.loads, (data / f"{name}-{split}.jsonl").read_text("utf-8").splitlines())]
        for name in ("rare", "made-up")
    }
    rows = [row for row in _table(BENCHMARKS / "newer_meanings.tsv") if row["split"] == split]
    newer = [{"word": row["sentence"].split("*")[1], "examples": [row["sentence"]]} for row in rows]
    return sets | {"newer": newer}


def labels():
    return {(row["word"], row["gloss"]): row["right"] == "1" for row in _table(LABELS)}
