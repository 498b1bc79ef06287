"""How often the first written gloss is right, for words that no writer was calibrated on.

A WRITER is a download's name or a folder. Any other name is of a Hugging Face model, which writes
untuned. Answers are kept in WRITER_DATA. Those that have no label in written_labels.tsv are listed
there in unlabelled.tsv, in order of spelling and with no writer's name. scripts/writer/questions.py
has the rubric.

Usage: python benchmarks/written_glosses.py WRITER_DATA WRITER... [--sets NAME...] [--rows N]
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from reporting import report

import glossator
from glossator.writing import installed as download

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from writer.questions import labels, question_sets
from writer.untuned import untuned


def answers(writer, name, rows):
    """Each one's first gloss if that is written, whether it is sure, and its cosine."""
    path = given.data / f"answers-{Path(writer).name}-{name}.json"
    found = json.loads(path.read_text()) if path.exists() else []
    if len(found) < len(rows):
        if writer not in download.NAMES and not Path(writer).is_dir():
            writer = str(untuned(writer, given.data / Path(writer).name))
        # A newer meaning must first be noticed, among WordNet's senses of its word.
        definer = glossator.Definer(dictionary="wordnet" * (name == "newer"), writer=writer)
        for row in rows[len(found) :]:
            answer = definer.define(row["examples"])
            text = "".join(gloss.text for gloss in answer.glosses[:1] if not gloss.id)
            cosine = np.vecdot(*definer.models.encoder.texts([text, row.get("gloss", "")]))
            found.append((text, bool(text and not answer.unsure), float(cosine)))
            path.write_text(json.dumps(found))
    return found[: len(rows)]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("writers", nargs="+")
parser.add_argument("--sets", nargs="+", default=["rare", "made-up", "newer"])
parser.add_argument("--rows", type=int)
given = parser.parse_args()
known, sets, unlabelled = labels(), question_sets(given.data, "test"), set()
for writer in given.writers:
    for name in given.sets:
        rows = sets[name][: given.rows]
        texts, sure, cosines = zip(*answers(writer, name, rows), strict=True)
        asked = list(zip(rows, texts, strict=True))
        marks = np.array([known.get((row["word"], text), False) for row, text in asked])
        report(f"{writer}, {name}, right", marks)
        print(f"  {marks[list(sure)].sum()} are right of {sum(sure)} that are not marked unsure")
        if "gloss" in rows[0]:
            report("  cosine with the true gloss", cosines)
        unlabelled |= {
            f"{row['word']}\t{row.get('gloss', row['examples'][0])}\t{text}\n"
            for row, text in asked
            if text and (row["word"], text) not in known
        }
(given.data / "unlabelled.tsv").write_text("".join(sorted(unlabelled)), "utf-8")
print(f"{len(unlabelled)} answers have no label, and were counted as wrong.")
