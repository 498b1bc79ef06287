"""Trains and scores the decoders of the gloss tables. Run again, it skips what is finished.

Usage, with GLOSSATOR_DATA set:
  python benchmarks/gloss_tables.py english WORK    our default and the paper's recipe, on test
  python benchmarks/gloss_tables.py ablation WORK   one change at a time, on dev
  python benchmarks/gloss_tables.py encoder WORK    with and without an encoder's vectors, on test
  python benchmarks/gloss_tables.py languages WORK  four more languages and an ensemble, on test
  python benchmarks/gloss_tables.py plain WORK      the bundled decoder, on unseen headwords
For `plain`, WORK is the folder of scripts/rebuild.py, after its `decoder.data` stage.
A number after `english WORK` cuts the paper's recipe to that many epochs.
English uses the bundled model's vectors, which come from a corpus alone.
"""

import json
import logging
import os
import re
import sys
import unicodedata
from pathlib import Path

import glossator
from glossator.files.store import BUNDLED_MODEL

DATA, WORK = Path(os.environ["GLOSSATOR_DATA"]), Path(sys.argv[2])
SMALL = {"config": Path(__file__).with_name("small.toml"), "samples": 0, "ranker": False}
ABLATIONS = {
    "all": {},
    "reconstruction": {"reconstruction": 1.0},
    "no-pos": {"sources": ["word", "spelling", "context"]},
    **{
        f"{source}-alone": {"sources": [source]}
        for source in ("word", "context", "spelling", "pos")
    },
    "no-warm-start": {"warm_start": False},
    "no-source-dropout": {"source_dropout": 0.0},
}
EQUAL_TIME_EPOCHS = 2
WARMUP_EPOCHS = 12  # the paper's 4,000 steps; a run no longer than that needs a shorter warm-up
CORPORA = {"es": "es-wikipedia", "fr": "fr-novels", "it": "it-novels", "ru": "ru-novels"}


def split(language, name):
    return DATA / f"dictionaries/bench-{language}/{name}.jsonl.xz"


def trained(name, language="en", vectors=BUNDLED_MODEL, **settings):
    model, dev = WORK / name, split(language, "dev")
    last = model / f"seed-{settings['seeds'] - 1}" if "seeds" in settings else model
    if not last.exists():
        train = split(language, "train")
        for run in glossator.train(train, model, dev=dev, vectors=vectors, resume=True, **settings):
            print(run, flush=True)
    return model


def written(model, references, beam=None, name=None):
    path = model.with_name(f"{name or model.name}{'-beam' if beam else ''}.jsonl")
    if not path.exists():
        glossator.generate(references, path, model=model, beam=beam)
    return path


def report(predictions, references, **options):
    """Each score with its interval; then each other system's, with the paired test."""
    (result,) = glossator.score(predictions, references, **options).values()
    print(predictions.stem)
    for metric, (low, high) in result.intervals.items():
        cells = [f"{result.scores[metric]:.4f} ({low:.4f}–{high:.4f})"]
        for name, other in result.others.items():
            cells.append(
                f"{Path(name).name} {other.scores[metric]:.4f} p={other.p_values[metric]:.3f}"
            )
        print(f"  {metric}: {', '.join(cells)}", flush=True)


def paper(epochs):
    if epochs is None:
        return trained("paper", preset="paper")
    warmup = {"warmup": 200} if epochs <= WARMUP_EPOCHS else {}
    return trained(f"paper-{epochs}-epochs", preset="paper", epochs=epochs, **warmup)


def english(epochs=None):
    test, ours = split("en", "test"), trained("default", steps=1000)
    chosen = written(ours, test)
    beam = written(ours, test, beam=5)
    report(chosen, test, against=beam, controls=split("en", "train"), model=ours)
    for length in (EQUAL_TIME_EPOCHS, epochs):
        report(written(paper(length), test), test, against=chosen)


def plain():
    """The controls and the paper's recipe are given each meaning once."""
    test, train = WORK / "glosses/unseen.jsonl", WORK / "each-meaning.jsonl"
    rows = (WORK / "glosses/train.jsonl").read_text().splitlines()
    once = {(own["word"], own["gloss"]): row for row in rows[::-1] for own in [json.loads(row)]}
    train.write_text("\n".join(once.values()))
    if not (ours := WORK / "bundled.jsonl").exists():
        glossator.generate(test, ours, model=BUNDLED_MODEL)
    report(ours, test, controls=train, model=BUNDLED_MODEL)
    if not (model := WORK / "paper").exists():
        settings = {"preset": "paper", "epochs": EQUAL_TIME_EPOCHS, "warmup": 200, "ranker": False}
        glossator.train(train, model, vectors=BUNDLED_MODEL, resume=True, **settings)
    report(written(model, test), test, against=ours)


def ablation():
    dev = split("en", "dev")
    for name, change in ABLATIONS.items():
        glosses = written(trained(name, **SMALL, **change), dev)
        report(glosses, dev, against=None if name == "all" else WORK / "all.jsonl")


def encoder():
    """The bundled encoder has seen these words' examples, so its untrained base stands in."""
    test, base = split("en", "test"), "sentence-transformers/all-MiniLM-L6-v2"
    without = written(trained("all", **SMALL), test, name="all-test")
    model = trained("with-encoder", **SMALL, encoder=base)
    report(written(model, test), test, against=without, controls=split("en", "train"), model=model)


def report_accents(predictions, language):
    """A word is misaccented if the training glosses have its letters, but only with other marks."""

    def words(path):
        return re.findall(r"\w+", " ".join(e.gloss for e in glossator.read_dictionary(path)))

    def bare(word):
        return "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )

    known, ours = set(words(split(language, "train"))), words(predictions)
    letters = set(map(bare, known))
    marked = sum(word != bare(word) for word in ours)
    wrong = sum(word not in known and bare(word) in letters for word in ours)
    print(f"  {len(ours)} words, {marked} with marks, {wrong} misaccented")


def languages():
    for language, corpus in CORPORA.items():
        vectors, test = WORK / f"vectors-{language}", split(language, "test")
        if not vectors.exists():
            settings = {"language": language, "paradigmatic": "svd", "weight": "ppmi"}
            glossator.embed(DATA / "corpora" / corpus, vectors, **settings)
        seeds = {"seeds": 5} if language == "fr" else {}
        model = trained(language, language, vectors, **SMALL, **seeds)
        glosses = written(model, test)
        report(glosses, test, controls=split(language, "train"), model=model, encoders=False)
        report_accents(glosses, language)
        for member in sorted(model.glob("seed-?")):
            report(written(member, test), test, against=glosses, encoders=False)


logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
WORK.mkdir(parents=True, exist_ok=True)
table = {own.__name__: own for own in (english, plain, ablation, encoder, languages)}[sys.argv[1]]
table(*map(int, sys.argv[3:]))
