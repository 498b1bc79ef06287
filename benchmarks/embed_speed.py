"""Time and peak memory of `embed --only syntagmatic`. Needs GLOSSATOR_DATA and an idle machine.

Usage: python benchmarks/embed_speed.py baseline   (10M tokens, against the dense method)
       python benchmarks/embed_speed.py scale      (a tenth and all of the compressed corpus)
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import measure

DATA = Path(os.environ["GLOSSATOR_DATA"])
PARTS = sorted((DATA / "corpora/en-wikipedia").iterdir())
TOKENS, MIN_COUNT, WINDOW = 10_000_000, 20, 10


def embed(name, out, *arguments):
    command = "-m", "glossator", "embed", "--only", "syntagmatic", "--overwrite", "--out", out
    return measure(name, *command, *arguments)


def write_tokenised(path):
    from glossator.documents.reading import read_blocks
    from glossator.text.tokens import break_sentences, tokenize

    def sentences():
        total = 0
        for block in (block for part in PARTS for block in read_blocks(part, "utf-8")):
            for words in filter(None, map(tokenize, break_sentences(block).split("\n"))):
                yield words
                if (total := total + len(words)) >= TOKENS:
                    return

    # Two passes, because a child process starts with its parent's peak memory.
    counts = Counter(word for words in sentences() for word in words)
    with path.open("w", encoding="utf-8") as file:
        for words in sentences():
            print(*(word for word in words if counts[word] >= MIN_COUNT), file=file)


def against_baseline(work):
    corpus = work / "tokens.txt"
    write_tokenised(corpus)
    ours = embed("glossator", work / "v", corpus, "--tokenized", "--window", WINDOW)
    baseline = Path(__file__).with_name("dense_baseline.py")
    theirs = measure("dense baseline", baseline, corpus, WINDOW, work / "dense.npz")
    print(f"{theirs[0] / ours[0]:.1f} times faster, in 1/{theirs[1] / ours[1]:.1f} of the memory")

    import numpy as np

    import glossator
    from glossator.vectors.space import Table, Vectors

    saved = np.load(work / "dense.npz")
    dense = Vectors(saved["words"].tolist(), {s: Table(saved[s]) for s in ("left", "right")})
    for name, vectors in (("glossator", work / "v"), ("dense baseline", dense)):
        result = glossator.evaluate_sp10k(DATA / "sp-10k", vectors)
        print(f"{name}: SP-10K {result.mean_spearman:.4f}")


with tempfile.TemporaryDirectory() as folder:
    work = Path(folder)
    (work / "tiny.txt").write_text("a b a b")
    embed("compiling the kernels", work / "v", work / "tiny.txt")
    if sys.argv[1] == "baseline":
        against_baseline(work)
    else:
        for parts, window in ((PARTS[:2], 3), (PARTS, 3), (PARTS, WINDOW)):
            embed(f"{len(parts)} parts, window {window}", work / "v", *parts, "--window", window)
