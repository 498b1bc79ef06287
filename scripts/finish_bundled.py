"""Joins the bundled decoder with its ranker, and calibrates the scores of its glosses.

Those weights go into the bundled encoder's manifest, since it is the encoder that ranks them.
A written gloss is taken to be right if it words the gold sense.

Usage: python finish_bundled.py DECODER RANKER_MODEL WORDNET DECODER_DATA ENCODER_DATA
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from tagged_text import sense_tagged

import glossator
from glossator.camf.model import Model
from glossator.encoders import transformer
from glossator.files import store
from glossator.reading import weights
from glossator.reading.models import Models
from glossator.reading.reader import Reader
from glossator.reading.written import Unlisted, written_choices
from glossator.text.target import parse_use
from glossator.training.calibration import Case, fit_weights
from glossator.writing.writer import Wording

RUNNING_TEXT, RARE_WORDS, UNSEEN_WORDS, LEAST_SHOWN = 500, 200, 200, 0.5

decoder, ranker, wordnet, data, tagged = map(Path, sys.argv[1:])
model = Model.load(decoder)
model.static = Models(ranker).static
model.save(store.BUNDLED_MODEL, json.loads((decoder / store.CURVES).read_text()), overwrite=True)

models, chance = Models(writer="bundled"), random.Random(0)
senses = {entry.id: entry for entry in glossator.read_dictionary(wordnet)}
asked = [(parse_use(e.example), e.gloss) for e in glossator.read_dictionary(data / "dev.jsonl")]
instances = [t for t in sense_tagged(tagged / "semcor-dev.conllu") if t.use.target.islower()]
# Glosses are mostly written for what a dictionary lacks, so rare words count for more.
rare = [t for t in instances if not 0 <= models.static.vectors.find(t.use.target) < 20_000]
for instance in chance.sample(instances, RUNNING_TEXT) + chance.sample(rare, RARE_WORDS):
    asked.append((replace(instance.use, lemma=None), senses[instance.keys[0]].gloss))
unseen = [e for e in glossator.read_dictionary(data / "unseen.jsonl") if e.example.count("*") == 2]
asked += [(parse_use(e.example), e.gloss) for e in chance.sample(unseen, UNSEEN_WORDS)]
reader, cases = Reader(models, None), []
units = reader.read_uses(use for use, _ in asked)
meanings = [Unlisted(models.static.vectors.headword(unit.use), [unit]) for unit in units]
for (_, gloss), choice in zip(asked, written_choices(reader, meanings), strict=True):
    if not choice:
        continue
    gold = Wording(gloss, models.static)
    right = [gold.agrees(Wording(c.sense.gloss, models.static)) for c in choice.candidates]
    evidence = choice.evidence()
    with_none = np.pad(np.column_stack([evidence[n] for n in weights.WRITTEN]), ((0, 1), (0, 0)))
    cases.append(Case(with_none, np.array([*right, not any(right)])))

details = models.encoder.details
# The encoder's cosines lie closer together than the static ones that the usual weights are for.
usual = weights.WRITTEN | {"generated.fit": 16.0, "generated.mean": 16.0, "generated": -6.0}
details.weights |= fit_weights(cases, usual) | {weights.NONSENSE_BELOW: LEAST_SHOWN}
libraries = "torch", "onnx"
store.write_manifest(
    store.BUNDLED_ENCODER, transformer.KIND, msgspec.to_builtins(details), libraries
)
print(f"A right gloss is among those written for {1 - np.mean([c.right[-1] for c in cases]):.0%}.")
print(details.weights)
