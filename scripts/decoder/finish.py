"""Joins the bundled decoder with its ranker, and calibrates the scores of its glosses.

Those weights go into the bundled encoder's manifest, since it is the encoder that ranks them.
A written gloss is taken to be right if it words the right hint.
"""

import json
import random
from dataclasses import replace

import numpy as np
from building import entries_of, some
from encoder.tagged_text import sense_tagged

from glossator.camf.model import Model
from glossator.files import store
from glossator.models import Models
from glossator.reading import weights
from glossator.reading.choosing import weighing_of
from glossator.text.target import parse_use
from glossator.training.calibration import Case, fit_weights
from glossator.training.encoder.train import write_details
from glossator.writing.writer import Wording
from glossator.writing.written import Unlisted

RUNNING_TEXT, RARE_WORDS, UNSEEN_WORDS, LEAST_SHOWN, GOOD_DRAFT = 500, 200, 200, 0.5, 0.3


def questions(build, vectors):
    """Uses, each with the hint of its meaning."""
    chance, data = random.Random(0), build.work / "glosses"
    senses = {key: entry for entry in entries_of(build.plain) for key in entry.meaning.covers}
    tagged = sense_tagged(build.tagged / "semcor-dev.conllu")
    instances = [t for t in tagged if t.use.target.islower() and t.keys[0] in senses]
    # Glosses are mostly written for what a dictionary lacks, so rare words count for more.
    rare = [t for t in instances if not 0 <= vectors.find(t.use.target) < 20_000]
    for instance in some(chance, instances, RUNNING_TEXT) + some(chance, rare, RARE_WORDS):
        yield replace(instance.use, lemma=None), senses[instance.keys[0]].gloss
    unseen = [e for e in entries_of(data / "unseen.jsonl") if e.example.count("*") == 2]
    for entry in entries_of(data / "dev.jsonl") + some(chance, unseen, UNSEEN_WORDS):
        yield parse_use(entry.example), entry.gloss


def calibrate(build):
    models = Models(writer="bundled")
    reader, asked, cases = models.reader(None), list(questions(build, models.vectors)), []
    units = reader.read_uses(use for use, _ in asked)
    meanings = [Unlisted(models.headword(unit.use), [unit]) for unit in units]
    for (_, gloss), choice in zip(asked, models.writing.readings(reader, meanings), strict=True):
        if choice:
            gold = Wording(gloss, models.static)
            texts = [candidate.sense.gloss for candidate in choice.candidates]
            cases.append(case_of(choice, [gold.agrees(Wording(t, models.static)) for t in texts]))
    details = models.encoder.details
    # The encoder's cosines lie closer together than the static ones that the usual weights are for.
    usual = weights.WRITTEN | {"generated.fit": 16.0, "generated.mean": 16.0, "generated": -6.0}
    details.weights |= fit_weights(cases, usual) | {weights.NONSENSE_BELOW: LEAST_SHOWN}
    details.weights[weights.DRAFT_ABOVE] = GOOD_DRAFT
    write_details(store.BUNDLED_ENCODER, details)
    print(f"A right gloss was written for {1 - np.mean([c.right[-1] for c in cases]):.0%}.")


def case_of(choice, right):
    """With a last row for "none of these"."""
    evidence = weighing_of(choice).evidence
    rows = np.column_stack([evidence[name] for name in weights.WRITTEN])
    return Case(np.pad(rows, ((0, 1), (0, 0))), np.array([*right, not any(right)]))


def main(build):
    model = Model.load(decoder := build.work / "decoder")
    model.static = Models(build.work / "ranker").static
    model.save(store.BUNDLED_MODEL, json.loads((decoder / store.CURVES).read_text()), True)
    calibrate(build)
