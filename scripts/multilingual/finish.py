"""Bundles a trained multilingual encoder, less the files that `glossator download` fetches.

"None of these" is set anew, since terse glosses in other languages fit less well.
"""

import shutil
from pathlib import Path

import numpy as np

from glossator.corpus.concordance import Concordance
from glossator.dictionary.types import Candidate, Sense
from glossator.encoders import multilingual, transformer, weights
from glossator.files import hub, store
from glossator.models import Models
from glossator.progress import silent
from glossator.reading.weights import USUAL_FIT, Weights, logit
from glossator.training.encoder.train import write_details

CORPORA = {"es": "es-wikipedia", "fr": "fr-novels", "it": "it-novels", "ru": "ru-novels"}
USES = 15
PRIOR = 0.8  # the encoder has learned how common senses are only for English words
FLAGGED = 0.002  # of these main senses, since a word's other senses fit far less well


def choices(folder, data):
    """Uses of words that have one main sense, each with a gloss of it."""
    lines = Path(__file__).with_name("multilingual_glosses.tsv").read_text("utf-8").splitlines()
    for column, (language, name) in enumerate(CORPORA.items(), 1):
        corpus = Concordance([data / "corpora" / name], language, "utf-8", silent)
        reader = Models(encoder=folder, language=language).reader(None)
        for cells in (line.split("\t") for line in lines[1:]):
            word, gloss = cells[column].split(": ")
            uses = [c.use for c in corpus.sample(word, USES)[1] if c.use.target.islower()]
            menu = [Candidate(Sense(word, cells[0], gloss, word))]
            found = reader.weigh([(unit, menu) for unit in reader.read_uses(uses)])
            yield from (choice for choice in found if not choice.unlisted)


def main(build):
    folder = shutil.copytree(
        build.work / "multilingual", build.work / "finished", dirs_exist_ok=True
    )
    details = store.read_details(folder, transformer.KIND, transformer.Details)
    details.language = multilingual.ANY_LANGUAGE
    write_details(folder, details)
    found = list(choices(folder, build.data))
    excess = np.quantile([logit(choice.none) for choice in found], 1 - FLAGGED)
    details.weights["none"] = round(Weights(details.weights)["none"] - max(float(excess), 0), 4)
    details.weights[USUAL_FIT] = round(float(np.median([choice.fits[0] for choice in found])), 4)
    details.weights["dictionary.share"] = PRIOR
    base = hub.model_folder(build.recipe["multilingual"]["base"], [transformer.TOKENIZER], silent)
    shutil.copyfile(
        base / transformer.TOKENIZER, folder / transformer.TOKENIZER
    )  # as it is fetched
    write_details(folder, details)
    fetched = shutil.ignore_patterns(weights.FROZEN, transformer.TOKENIZER)
    shutil.copytree(folder, store.BUNDLED_MULTILINGUAL, ignore=fetched, dirs_exist_ok=True)
