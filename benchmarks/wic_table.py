"""Prints WiC and MCL-WiC accuracy as a Markdown table.

Usage: python benchmarks/wic_table.py VECTORS METHOD...   (with GLOSSATOR_DATA set)
"""

import os
import sys
from pathlib import Path

import glossator

data = Path(os.environ["GLOSSATOR_DATA"])
vectors = glossator.load_vectors(sys.argv[1])
sets = {
    f"MCL-WiC {vectors.language}": [
        data / f"mcl-wic/dev.{vectors.language}-{vectors.language}.data",
        None,
    ]
}
if vectors.language == "en":
    sets = {"WiC test": [data / "wic/dev/dev.data.txt", data / "wic/test/test.data.txt"]} | sets

print("| Method | " + " | ".join(f"{name} | AUC" for name in sets) + " |")
print("|---" * (1 + 2 * len(sets)) + "|")
for method in sys.argv[2:]:
    cells = [f"`{method}`"]
    for dev, test in sets.values():
        result = glossator.evaluate_wic(dev, test, vectors, method=method)
        low, high = (100 * end for end in result.interval)
        cells += [f"{100 * result.accuracy:.1f} ({low:.1f}–{high:.1f})", f"{result.auc:.3f}"]
    print("| " + " | ".join(cells) + " |")
