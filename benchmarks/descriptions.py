"""How often `find` has the word for people's descriptions, with each choice of dictionaries.

Usage: python benchmarks/descriptions.py   (with GLOSSATOR_DATA set)
"""

import os
import time
from pathlib import Path

import glossator

DATA = Path(os.environ["GLOSSATOR_DATA"])
rows = [
    line.split("\t") for line in (DATA / "descriptions.tsv").read_text("utf-8").splitlines()[1:]
]

for name, dictionary in {"WordNet": "wordnet", "both": ["wordnet", "wiktionary"]}.items():
    finder = glossator.Finder(dictionary=dictionary)
    senses = finder.dictionary.senses_at(range(len(finder.dictionary))) if dictionary else {}
    candidates = {*finder.search.rows, *(sense.word.lower() for sense in senses.values())}
    found = [finder.find(text).words for _, text in rows]
    started = time.perf_counter()
    for _, text in rows:
        finder.find(text)
    seconds = (time.perf_counter() - started) / len(rows)
    print(
        f"{name}: {len(candidates):,} words, {seconds:.3f} s for an answer whose senses are encoded"
    )
    for top in (1, 10):
        heads = sum(
            word in [w.word for w in own[:top]] for (word, _), own in zip(rows, found, strict=True)
        )
        named = sum(
            any(word in (w.word, *w.synonyms) for w in own[:top])
            for (word, _), own in zip(rows, found, strict=True)
        )
        print(f"  within {top}: {heads / len(rows):.0%}, or with synonyms {named / len(rows):.0%}")
