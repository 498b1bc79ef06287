"""How often `define` tells unrelated meanings of a word apart, given only the marked sentence.

wsd/homonyms.tsv has Wikipedia sentences whose meanings people labelled. For homonyms.txt, a
language model chose everyday words, wrote a sentence for each of two meanings, and listed the
WordNet 3.0 senses that fit it. A written gloss is right if it words one of those senses.

Usage: python benchmarks/homonyms.py WORDNET   (with GLOSSATOR_DATA set)
"""

import os
import sys
from pathlib import Path

import numpy as np
from reporting import report

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from building import entries_of
from floors import homonym_marks, homonyms

wordnet = Path(sys.argv[1])
senses = {entry.id: entry for entry in entries_of(wordnet)}
lines = (Path(os.environ["GLOSSATOR_DATA"]) / "wsd/homonyms.tsv").read_text("utf-8").splitlines()
cells = (line.split("\t") for line in lines[1:])
wikipedia = [(text, [senses[key] for key in keys.split()]) for _, text, keys in cells]
for name, rows in (("homonyms.tsv", wikipedia), ("homonyms.txt", list(homonyms(wordnet)))):
    listed, written = np.transpose(list(homonym_marks(wordnet, rows)))
    report(f"{name}, with WordNet", listed)
    report("  by CAMF, with no dictionary", written)
