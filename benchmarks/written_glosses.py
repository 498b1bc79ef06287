"""How often the first written gloss is right, for words that the writer was not tuned on.

With BASE, that Hugging Face model writes untuned, from a prompt with four examples. Glosses that
have no label in written_labels.tsv are printed. scripts/writer_questions.py has the rubric.

Usage: python benchmarks/written_glosses.py WRITER_DATA [--base BASE] [--sets NAME...] [--rows N]
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from reporting import report

import glossator
from glossator.progress import silent
from glossator.training.writer.train import base_folder, save_writer
from glossator.writing.local import Details
from glossator.writing.prompt import asking

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from writer_questions import labels, question_sets

SHOWN = [
    ("Tap a spile into the trunk and the sap runs out.", "noun", "spile", "a spout for tree sap"),
    ("Stop dawdling or we will miss the bus.", "verb", "dawdle", "to move or act too slowly"),
    ("The lane was claggy after a week of rain.", "adjective", "claggy", "sticky with mud"),
    ("That car was a lemon from the first day.", "noun", "lemon", "a product that is faulty"),
]


def untuned(name, folder):
    if not (folder / "manifest.json").exists():
        folder.mkdir(exist_ok=True)
        shown = (f"{text}\n{asking(word, pos)} {gloss}\n\n" for text, pos, word, gloss in SHOWN)
        opening = "Each word is defined as a dictionary would define it.\n\n" + "".join(shown)
        save_writer(
            base_folder(name, None, silent), {}, Details(name, None, "", "en", opening), folder
        )
    return str(folder)


def score(definer, name, rows):
    known, marks, sure, cosines = labels(), [], [], []
    for row in rows:
        answer = definer.define(row["examples"])
        text = "".join(gloss.text for gloss in answer.glosses[:1] if not gloss.id)
        if text and (row["word"], text) not in known:
            print("?", row["word"], row.get("gloss", row["examples"][0]), text, sep="\t")
        marks.append(known.get((row["word"], text), False))
        sure += [marks[-1]] * bool(text and not answer.unsure)
        if "gloss" in row:
            cosines.append(np.vecdot(*definer.models.encoder.texts([text, row["gloss"]])))
    report(f"{name}, right", marks)
    for what, own in (
        ("right, of those not unsure", sure),
        ("cosine with the true gloss", cosines),
    ):
        if own:
            report(f"  {what}", own)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("--base")
parser.add_argument("--sets", nargs="+", default=["rare", "made-up", "newer"])
parser.add_argument("--rows", type=int)
given = parser.parse_args()
writer = untuned(given.base, given.data / Path(given.base).name) if given.base else "writer"
models, sets = (
    glossator.Definer(dictionary="", writer=writer).models,
    question_sets(given.data, "test"),
)
for name in given.sets:
    # A newer meaning must first be noticed, among WordNet's senses of its word.
    dictionary = "wordnet" if name == "newer" else ""
    score(glossator.Definer(models, dictionary=dictionary), name, sets[name][: given.rows])
