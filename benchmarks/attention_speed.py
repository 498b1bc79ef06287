"""Contextual vectors from raw sentences, against bert-base-uncased. Needs GLOSSATOR_DATA.

Usage: python benchmarks/attention_speed.py VECTORS
"""

import os
import statistics
import sys
import timeit
from pathlib import Path

import glossator
from glossator.encoders.huggingface import load_encoder
from glossator.evaluation.wic_files import read_wic

DATA = Path(os.environ["GLOSSATOR_DATA"])
BERT_USES = 256


def rate(encode, items, runs):
    """The median run, after one that loads whatever loads lazily."""
    encode(items[::16])
    return len(items) / statistics.median(
        timeit.repeat(lambda: encode(items), number=1, repeat=runs)
    )


vectors, bert = glossator.load_vectors(sys.argv[1]), load_encoder("google-bert/bert-base-uncased")
for name in ("wic/train/train.data.txt", "mcl-wic/dev.en-en.data"):
    uses = [use for pair in read_wic(DATA / name) for use in (pair.first, pair.second)]
    marked = [f"{use.before}*{use.target}*{use.after}" for use in uses if "*" not in use.sentence]
    ours = rate(lambda sentences: glossator.contextual_vectors(sentences, vectors), marked, 5)
    # BERT runs in float32, in batches sorted by length, on an even sample.
    theirs = rate(bert.uses, uses[:: len(uses) // BERT_USES], 1)
    print(f"{name}: {ours:,.0f} uses/s against {theirs:.1f}: {ours / theirs:.0f} times")
