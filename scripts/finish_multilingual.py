"""Bundles a trained multilingual encoder, less the files that `glossator download` fetches.

"None of these" is set anew, since terse glosses in other languages fit less well.

Usage: python finish_multilingual.py ENCODER DATA_FOLDER
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from glossator.corpus.concordance import Concordance
from glossator.dictionary.types import Candidate, Sense
from glossator.encoders import multilingual, transformer, weights
from glossator.files import store
from glossator.progress import silent
from glossator.reading.models import Models
from glossator.reading.reader import Reader
from glossator.reading.weights import USUAL_FIT, logit

CORPORA = {"es": "es-wikipedia", "fr": "fr-novels", "it": "it-novels", "ru": "ru-novels"}
USES = 15
PRIOR = 0.8  # the encoder has learned how common senses are only for English words
FLAGGED = 0.015  # of these main senses, since a word's other senses fit far less well


def choices(folder):
    """Uses of words that have one main sense, each with a gloss of it."""
    lines = Path(__file__).with_name("multilingual_glosses.tsv").read_text("utf-8").splitlines()
    for column, (language, name) in enumerate(CORPORA.items(), 1):
        corpus = Concordance([Path(sys.argv[2], "corpora", name)], language, "utf-8", silent)
        reader = Reader(Models(encoder=folder, language=language), None)
        for cells in (line.split("\t") for line in lines[1:]):
            word, gloss = cells[column].split(": ")
            uses = [c.use for c in corpus.sample(word, USES)[1] if c.use.target.islower()]
            menu = [Candidate(Sense(word, cells[0], gloss, word))]
            found = reader.choices([(unit, menu) for unit in reader.read_uses(uses)])
            yield from (choice for choice in found if not choice.asked.unlisted)


with tempfile.TemporaryDirectory() as work:
    folder = shutil.copytree(sys.argv[1], Path(work, "encoder"))
    details = store.read_details(folder, transformer.KIND, transformer.Details)
    details.language = multilingual.ANY_LANGUAGE
    store.write_manifest(folder, transformer.KIND, details, ("torch", "onnx"))
    found = list(choices(folder))
    excess = np.quantile([logit(choice.none) for choice in found], 1 - FLAGGED)
    details.weights["none"] = round(details.weights["none"] - max(float(excess), 0), 4)
    details.weights[USUAL_FIT] = round(float(np.median([choice.fits[0] for choice in found])), 4)
    details.weights["dictionary.share"] = PRIOR
    as_fetched = hf_hub_download(
        multilingual.BASE, transformer.TOKENIZER, revision=multilingual.REVISION
    )
    shutil.copyfile(as_fetched, folder / transformer.TOKENIZER)
    store.write_manifest(folder, transformer.KIND, details, ("torch", "onnx"))
    shutil.rmtree(store.BUNDLED_MULTILINGUAL, ignore_errors=True)
    fetched = shutil.ignore_patterns(weights.FROZEN, transformer.TOKENIZER)
    shutil.copytree(folder, store.BUNDLED_MULTILINGUAL, ignore=fetched)
