"""Fits, in an English encoder's manifest, the weights of all the reader's decisions.

`train-encoder` fits them too, but knows only one dictionary. This adds when Wiktionary answers.
"""

import csv
from itertools import compress
from pathlib import Path

import numpy as np

from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import ReadOptions
from glossator.files import store
from glossator.models import Models
from glossator.reading import weights
from glossator.reading.evidence import fallback_evidence
from glossator.text.target import parse_use
from glossator.training.calibration import fit_weights
from glossator.training.encoder.calibration import asked_in, calibrated, other_meanings, whether
from glossator.training.encoder.lessons import read_lesson
from glossator.training.encoder.train import write_details

DEV = "semcor-dev.conllu", "web-dev.conllu", "reviews-dev.conllu", "meanings-dev.data.xml"
NEWER = Path(__file__).parents[2] / "benchmarks" / "newer_meanings.tsv"
ORDINARY_USES, GIVEN_UP = 1500, 0.015


def evidence_of(reader, menus):
    """For each unit and its menu of WordNet's senses, if Wiktionary has the word too."""
    rest = [(unit, own, [c for c in unit.listed if c.sense.fallback]) for unit, own in menus]
    rest = [(unit, own, others) for unit, own, others in rest if own and others]
    firsts = reader.weigh([(unit, own) for unit, own, _ in rest])
    others = reader.weigh([(unit, others) for unit, _, others in rest])
    return list(map(fallback_evidence, firsts, others))


def fallback_weights(reader, dev):
    """Wiktionary should answer for a newer meaning, and for one that is hidden from WordNet.

    The threshold then gives up one in seventy of the uses that WordNet answers rightly.
    """
    asked = [own for own in asked_in(dev, reader) if any(own.question.right)]
    asked = asked[:: len(asked) // ORDINARY_USES + 1]
    whole = [(own.unit, own.question.candidates) for own in asked]
    marked = [
        (choice, own.question.right) for choice, own in zip(reader.weigh(whole), asked, strict=True)
    ]
    hidden = [
        (unit, list(compress(menu, other_meanings(*pair))))
        for (unit, menu), pair in zip(whole, marked, strict=True)
    ]
    with NEWER.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "dev"]
    units = reader.read_uses(parse_use(row["sentence"]) for row in rows)
    newer = [(unit, [c for c in unit.listed if not c.sense.fallback]) for unit in units]
    answered = list(compress(whole, (right[choice.best] for choice, right in marked)))
    ordinary, *lacking = (evidence_of(reader, own) for own in (answered, hidden[::3], newer))
    cases = [whether(own, False, weights.FALLBACK) for own in ordinary]
    for kind in filter(None, lacking):
        cases += [whether(own, True, weights.FALLBACK, 100 / len(kind)) for own in kind]
    fitted = weights.Weights(fit_weights(cases, weights.FALLBACK))
    threshold = np.quantile([fitted.total(own) for own in ordinary], 1 - GIVEN_UP)
    fitted["fallback"] = round(fitted["fallback"] - float(threshold), 4)
    for name, kind in zip(("hidden", "newer"), lacking, strict=True):
        print(
            f"Wiktionary answers {sum(fitted.total(own) > 0 for own in kind)} of {len(kind)} {name}"
        )
    return {name: fitted[name] for name in weights.FALLBACK}


def main(build):
    folder, data, wordnet = store.BUNDLED_ENCODER, build.tagged, build.wordnet
    alone, both = (
        Dictionary(own, ReadOptions())
        for own in ([wordnet], [wordnet, build.downloaded_wiktionary])
    )
    dev = [read_lesson(data / name, lambda: alone, ReadOptions(), "en") for name in DEV]
    for line in dev[0].lines:  # SemCor marks no phrase that has other words inside it
        line.phrases = {phrase: meant for phrase, meant in line.phrases.items() if not phrase.split}
    models = Models(encoder=folder)
    details = models.encoder.details
    details.weights |= calibrated(models, dev)
    details.weights |= fallback_weights(models.reader(both), dev)
    write_details(folder, details)
