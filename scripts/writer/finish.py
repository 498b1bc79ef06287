"""Calibrates a writer on dev, and bundles it, less the files that `download` makes.

A gloss that has no label in benchmarks/written_labels.tsv counts as right if it is close to the
dictionary's. Labels are better, so those glosses are listed in the writer's data folder.
"""

import shutil

import numpy as np
from decoder.finish import case_of
from writer.questions import labels, question_sets
from writer.untuned import untuned

from glossator.files import store
from glossator.models import Models
from glossator.reading import weights
from glossator.text.target import parse_use
from glossator.training.calibration import fit_weights
from glossator.writing import installed as download
from glossator.writing import local
from glossator.writing.written import Unlisted

QUESTIONS_A_SET, RIGHT_WHEN_SURE, CLOSE = {"rare": 70, "made-up": 30, "newer": 40}, 0.85, 0.7
FEWEST_SURE = 30  # a shorter run of right answers may be luck


def cases_of(folder, data):
    models = Models(writer=folder)
    reader, known, unlabelled = models.reader(None), labels(), []
    sets = question_sets(data, "dev")
    asked = [own for name, most in QUESTIONS_A_SET.items() for own in sets[name][:most]]
    units = (reader.read_uses(map(parse_use, own["examples"])) for own in asked)
    meanings = [Unlisted(models.headword(own[0].use), own) for own in units]
    for own, choice in zip(asked, models.writing.readings(reader, meanings), strict=True):
        if choice:
            word, texts = own["word"], [candidate.sense.gloss for candidate in choice.candidates]
            gold, *vectors = models.encoder.texts([own.get("gloss", ""), *texts])
            guesses = zip(texts, np.vecdot(vectors, gold) > CLOSE, strict=True)
            yield case_of(choice, [known.get((word, text), close) for text, close in guesses])
            meant = own.get("gloss", own["examples"][0])
            unlabelled += [f"{word}\t{meant}\t{t}\n" for t in texts if (word, t) not in known]
    (data / f"unlabelled-{folder.name}.tsv").write_text("".join(unlabelled), "utf-8")


def calibrated(cases):
    fitted = fit_weights(cases, weights.WRITTEN | {"generated.fit": 8.0, "generated.mean": 8.0})
    firsts = []
    for case in cases:
        shares = np.exp(case.features @ list(fitted.values()))
        firsts.append((shares[:-1].max() / shares.sum(), case.right[shares[:-1].argmax()]))
    scores, right = np.array(sorted(firsts, reverse=True)).reshape(-1, 2).T
    enough = np.flatnonzero(right.cumsum() >= RIGHT_WHEN_SURE * np.arange(1, len(right) + 1))
    sure = enough[enough >= FEWEST_SURE].max(initial=-1) + 1
    likeliest = sum(case.right[0] for case in cases)
    print(f"Of {len(cases)}, the likeliest is right for {likeliest}, the best {right.sum():.0f}.")
    return fitted | {weights.SURE_ABOVE: round(float(scores[sure - 1]), 4) if sure else 1.0}


def bundle(build, name, base):
    folder, place = untuned(base, build.work / name), download.bundled(name)
    details = store.read_details(folder, local.KIND, local.Details)
    details.weights = calibrated(list(cases_of(folder, build.work / "writer-data")))
    details.encoder = Models().encoder.digest
    store.write_manifest(folder, local.KIND, details, ("torch", "onnx"))
    made = shutil.ignore_patterns(local.WEIGHTS, local.TOKENIZER)
    shutil.copytree(folder, place, ignore=made, dirs_exist_ok=True)
    store.write_manifest(place, local.KIND, details, ("torch", "onnx"))


def large(build):
    bundle(build, download.LARGE, build.recipe["large_writer"]["base"])


def main(build):
    bundle(build, download.NAME, build.recipe["writer"]["base"])
