"""The stages of rebuild.py that only call the library."""

import shutil

import glossator
from glossator.files import store


def _train(function, data, out, **settings):
    """A stage may have been stopped after one of its runs had ended."""
    if not out.exists():
        function(data, out, resume=True, **settings)
    return out


def _encoder(build, name, files):
    dev = ["semcor-dev.conllu", "web-dev.conllu", "reviews-dev.conllu", "meanings-dev.data.xml"]
    return _train(
        glossator.train_encoder,
        [path for file in files if (path := build.tagged / file).exists()],
        build.work / name,
        dev=[build.tagged / file for file in dev],
        dictionary=build.wordnet,
        **build.recipe[name],
    )


# A file that is named twice is read twice.
_TEXT = ["semcor.conllu", "web.conllu", "reviews.conllu", *["meanings.data.xml"] * 2]


def encoder(build):
    more = ["rewritten.conllu", "wiktionary.jsonl", "cued.data.xml", "swapped.data.xml"]
    files = [*_TEXT, *more, build.wordnet.resolve()]
    made = _encoder(build, "encoder", files)
    shutil.copytree(made, store.BUNDLED_ENCODER, dirs_exist_ok=True)


def multilingual(build):
    _encoder(build, "multilingual", _TEXT)


def vectors(build):
    """Compressed before the decoder is trained, since it pins the very numbers."""
    if not (whole := build.work / "whole-vectors").exists():
        glossator.embed(build.wikipedia, whole, **build.recipe["embed"])
    small = build.work / "vectors"
    glossator.convert(whole, small, int8=True, overwrite=True, **build.recipe["convert"])


def decoder(build):
    work, recipe, glosses = build.work, build.recipe, build.work / "glosses"
    reading = {"vectors": work / "vectors"}
    ranking = reading | recipe["ranker"]
    _train(glossator.train, glosses / "ranker.jsonl", work / "ranker", track="revdict", **ranking)
    settings = (
        reading | recipe["decoder"] | {"dev": glosses / "dev.jsonl", "encoder": "bundled-base"}
    )
    _train(glossator.train, glosses / "train.jsonl", work / "decoder", **settings)
