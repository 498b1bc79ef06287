"""Moves the bundled decoder and guesser from an earlier encoder to the bundled one.

Both read a use's vector through linear layers. Each layer takes in the linear map that best turns
the new vectors into the old ones, which takes minutes where training again takes hours.

Usage: python carry_over.py EARLIER_ENCODER ENCODER_DATA
"""

import json
import random
import sys
from pathlib import Path

import msgspec
import numpy as np
import torch
from guesser.train import in_bytes
from safetensors.numpy import load_file, save_file

from glossator.camf.model import Model
from glossator.camf.sources import UseSource
from glossator.documents.tagged import read_tagged
from glossator.encoders import guessing
from glossator.encoders.encoder import hidden
from glossator.encoders.transformer import open_encoder
from glossator.files import store
from glossator.text.target import Use

USES, HELD_OUT, RIDGE = 2400, 200, 0.1


def map_for(uses):
    """`new @ map` is near `old`. It is drawn toward changing nothing."""
    ours, theirs = (encoder.uses(uses).astype(float) for encoder in (new, old))
    x, same = ours[HELD_OUT:], np.eye(ours.shape[1])
    found = same + np.linalg.solve(x.T @ x + RIDGE * same, x.T @ (theirs[HELD_OUT:] - x))
    for name, own in (("Unmapped", ours[:HELD_OUT]), ("Mapped", ours[:HELD_OUT] @ found)):
        cosines = np.vecdot(own, theirs[:HELD_OUT]) / np.linalg.norm(own, axis=1)
        print(f"{name}, the mean cosine with the old vectors is {cosines.mean():.3f}")
    return found.astype(np.float32)


def carry_decoder(uses):
    model = Model.load(store.BUNDLED_MODEL)
    name = f"projections.{list(model.slots).index('encoder')}.weight"
    model.arrays[name] = (model.arrays[name] @ map_for(uses).T).astype(np.float16)
    model.sources = [
        msgspec.structs.replace(own, digest=new.digest) if isinstance(own, UseSource) else own
        for own in model.sources
    ]
    curves = json.loads((store.BUNDLED_MODEL / store.CURVES).read_bytes())
    model.save(store.BUNDLED_MODEL, curves, overwrite=True)


def carry_guesser(uses):
    details = store.read_details(store.BUNDLED_GUESSER, guessing.KIND, guessing.Details)
    stored = load_file(path := store.BUNDLED_GUESSER / "guesser.safetensors")
    found = map_for([*map(hidden, uses)])
    for name in ("context.direct.weight", "context.expand.weight"):
        weights = stored[name] * stored[f"{name}.scales"].astype(np.float32)
        weights[:, : len(found)] = weights[:, : len(found)] @ found.T
        stored |= in_bytes({name: torch.tensor(weights)}, gain=1)
    save_file(stored, path)
    details.reads[0] = new.digest
    store.write_manifest(store.BUNDLED_GUESSER, guessing.KIND, details, ("torch",))


old, new = open_encoder(Path(sys.argv[1])), open_encoder(store.BUNDLED_ENCODER)
chance, sample = random.Random(0), []
for name, share in (("meanings", 0.7), ("swapped", 0.3)):
    tagged = read_tagged(Path(sys.argv[2], f"{name}.data.xml"))
    sample += [own.use for own in chance.sample(tagged, int(share * USES))]
chance.shuffle(sample)
carry_decoder([*sample, *(Use("", use.target, "") for use in sample[: USES // 4])])
carry_guesser(sample)
