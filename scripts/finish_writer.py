"""Calibrates a tuned writer on dev, and bundles it, less the files that `download` makes.

Glosses that have no label yet are printed, to be added to benchmarks/written_labels.tsv.

Usage: python finish_writer.py WRITER WRITER_DATA
"""

import shutil
import sys
from pathlib import Path

import numpy as np
from writer_questions import labels, question_sets

from glossator.files import store
from glossator.reading import weights
from glossator.reading.models import Models
from glossator.reading.reader import Reader
from glossator.reading.written import Unlisted, written_choices
from glossator.text.target import parse_use
from glossator.training.calibration import Case, fit_weights
from glossator.writing import local

QUESTIONS_A_SET, RIGHT_WHEN_SURE = 40, 0.85

folder, data = map(Path, sys.argv[1:])
reader, known = Reader(Models(writer=folder), None), labels()
asked = [own for rows in question_sets(data, "dev").values() for own in rows[:QUESTIONS_A_SET]]
units = (reader.read_uses(map(parse_use, own["examples"])) for own in asked)
meanings = [Unlisted(reader.models.static.vectors.headword(own[0].use), own) for own in units]
cases = []
for own, choice in zip(asked, written_choices(reader, meanings), strict=True):
    texts = [candidate.sense.gloss for candidate in choice.candidates] if choice else []
    if unlabelled := [text for text in texts if (own["word"], text) not in known]:
        print(own["word"], own.get("gloss", own["examples"][0]), *sorted(unlabelled), sep="\t")
    elif texts:
        right, evidence = [known[own["word"], text] for text in texts], choice.evidence()
        rows = np.column_stack([evidence[name] for name in weights.WRITTEN])
        cases.append(Case(np.pad(rows, ((0, 1), (0, 0))), np.array([*right, not any(right)])))
if len(cases) < len(asked) / 2:
    sys.exit("Label those glosses, and run this again.")

fitted = fit_weights(cases, weights.WRITTEN | {"generated.fit": 8.0, "generated.mean": 8.0})
firsts = []
for case in cases:
    shares = np.exp(case.features @ list(fitted.values()))
    best = shares[:-1].argmax()
    firsts.append((shares[best] / shares.sum(), case.right[best]))
scores, right = np.array(sorted(firsts, reverse=True)).T
sure = np.flatnonzero(right.cumsum() / np.arange(1, len(right) + 1) >= RIGHT_WHEN_SURE).max()
likeliest = [case.right[0] for case in cases]
print(
    f"Right: the likeliest {np.mean(likeliest):.0%}, reranked {right.mean():.0%}. Sure: {sure + 1}"
)

details = store.read_details(folder, local.KIND, local.Details)
details.weights = fitted | {weights.SURE_ABOVE: round(float(scores[sure]), 4)}
store.write_manifest(folder, local.KIND, details, ("torch", "onnx"))
shutil.rmtree(store.BUNDLED_WRITER, ignore_errors=True)
shutil.copytree(
    folder, store.BUNDLED_WRITER, ignore=shutil.ignore_patterns(local.WEIGHTS, local.TOKENIZER)
)
store.write_manifest(store.BUNDLED_WRITER, local.KIND, details, ("torch", "onnx"))
print(details.weights)
