"""How well `entry` and `change` agree with people, on DWUG and on homonyms.

Each word's uses are written as a corpus of their own, and go through the public API.

Usage: python benchmarks/entries.py [ENCODER]   (with GLOSSATOR_DATA set)
"""

import json
import lzma
import os
import shutil
import sys
import tempfile
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap, spearmanr
from sklearn.metrics import adjusted_rand_score

import glossator

DATA, WORK = Path(os.environ["GLOSSATOR_DATA"]), Path(tempfile.mkdtemp())
OPTIONS = {"encoder": sys.argv[1]} if sys.argv[1:] else {}


def table(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def corpus(name, rows):
    """A file for each use, whose name leads back to its row."""
    (folder := WORK / name).mkdir(exist_ok=True)
    for number, row in enumerate(rows):
        (folder / f"{number}.txt").write_text(row["context"], "utf-8")
    return folder


def agreement(name, word, rows, dictionary):
    """Uses that are set apart count as one more group. People left some uses in none."""
    entry = glossator.Drafter(corpus(name + word, rows), dictionary=dictionary, **OPTIONS).entry(
        word
    )
    ours = {int(Path(use.source).stem): s.number for s in entry.senses for use in s.uses}
    judged = [n for n, row in enumerate(rows) if row["cluster"] != -1]
    return adjusted_rand_score(
        [rows[n]["cluster"] for n in judged], [ours.get(n, 0) for n in judged]
    )


def report(name, statistic, *columns):
    found = bootstrap(
        columns,
        statistic,
        paired=True,
        vectorized=False,
        n_resamples=1000,
        method="percentile",
        rng=0,
    )
    low, high = found.confidence_interval
    print(f"{name}: {statistic(*columns):.3f} ({low:.2f} to {high:.2f})", flush=True)


def change(word, halves, dictionary):
    old, new = (corpus(f"{word}-{name}", rows) for name, rows in halves.items())
    return glossator.changes(old, new, [word], dictionary=dictionary, **OPTIONS).words[0].change


warnings.simplefilter("ignore")
dwug, homonyms = defaultdict(list), defaultdict(list)
for row in map(
    json.loads, lzma.decompress((DATA / "dwug-en/uses.jsonl.xz").read_bytes()).splitlines()
):
    dwug[row["word"]].append(row)
for word, sentence, keys in table(DATA / "wsd/homonyms.tsv"):
    homonyms[word].append({"context": sentence.replace("*", ""), "cluster": keys})
graded = {word: float(value) for word, _, value in table(DATA / "dwug-en/change.tsv")}
for dictionary in ("/usr/share/wordnet", ""):
    print(dictionary or "No dictionary")
    for name, words in (("homonyms", homonyms), ("dwug", dwug)):
        scores = [agreement(name, word, rows, dictionary) for word, rows in words.items()]
        report(f"  {name}, adjusted Rand index", np.mean, scores)
    periods = {w: {p: [r for r in dwug[w] if r["period"] == p] for p in (1, 2)} for w in graded}
    ours = [change(word, periods[word], dictionary) for word in graded]
    report("  change, Spearman", lambda *both: spearmanr(*both)[0], ours, [*graded.values()])
    report("  change between the periods", np.mean, ours)
halves = {w: {f"half{n}": dwug[w][n::2] for n in (0, 1)} for w in graded}
report("change between mixed halves", np.mean, [change(w, halves[w], "") for w in graded])
shutil.rmtree(WORK)
