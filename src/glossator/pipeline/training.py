"""From a dictionary to a saved model."""

import hashlib
import logging
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from glossator import store
from glossator.errors import GlossatorError, some_of, warn
from glossator.formats.dictionary import Entry, read_dictionary
from glossator.neural import hardware
from glossator.neural.batches import Examples
from glossator.neural.checkpoint import Run
from glossator.neural.objectives import camf_loss, generation_loss
from glossator.neural.settings import TrainSettings
from glossator.neural.tokenizer import train_tokenizer
from glossator.neural.trainer import Trainer
from glossator.pipeline import assembly
from glossator.pipeline.generation import decode
from glossator.pipeline.model import KIND, MEMBER_PREFIX, Model
from glossator.progress import Progress
from glossator.sources import Query
from glossator.text.tokens import normalise
from glossator.vectors.exchange import MODEL_VECTORS
from glossator.vectors.space import Vectors

log = logging.getLogger("glossator")


@dataclass(frozen=True)
class Trained:
    """A saved model, and the dev scores of the weights that it kept."""

    folder: str
    steps: int
    best_step: int
    seconds: float
    dev: dict[str, float]


def checkpoint_of(folder: Path) -> Path:
    return folder.with_name(folder.name + ".checkpoint")


def plan_folders(
    out: Path, seed: int, seeds: int, resume: bool, overwrite: bool
) -> dict[int, Path]:
    """The folder for each seed that is still to train. Refuses before any long work."""
    if not 1 <= seeds <= 100:
        raise GlossatorError("--seeds must be from 1 to 100.")
    out = out.resolve()
    folders = {seed: out}
    if seeds > 1:
        folders = {n: out / f"{MEMBER_PREFIX}{n}" for n in range(seed, seed + seeds)}
        if set(out.glob("[!.]*/")) - set(folders.values()) or (out / store.MANIFEST).exists():
            raise GlossatorError(f"{out} holds another model. Choose another --out.")
    if resume:
        folders = {
            n: folder
            for n, folder in folders.items()
            if checkpoint_of(folder).exists() or not (folder / store.MANIFEST).exists()
        }
        if not folders:
            raise GlossatorError(f"{out} is a finished model, with no checkpoint to resume.")
    for folder in folders.values():
        store.check_new_folder(folder, KIND, overwrite)
        if checkpoint_of(folder).exists() and not (resume or overwrite):
            raise GlossatorError(
                f"{checkpoint_of(folder)} holds an unfinished run. Pass --resume to go on "
                "with it, or --overwrite to start again."
            )
    return folders


def read_splits(train: Path, dev: Path | None, encoding: str) -> tuple[list[Entry], list[Entry]]:
    """With no dev file, one headword in twenty is held out, up to 2,000."""
    entries = read_dictionary(train, encoding)
    if dev is not None:
        held = read_dictionary(dev, encoding)
        shared = {normalise(e.word) for e in entries} & {normalise(e.word) for e in held} - {""}
        if shared:
            warn(
                f"{len(shared):,} headwords are in both {train} and {dev} "
                f"({some_of(sorted(shared))}), so dev scores will flatter the model."
            )
        return entries, held
    keys = [normalise(entry.word or entry.gloss) for entry in entries]
    order = sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()), key))
    if len(order) < 2:
        raise GlossatorError(f"{train} has only one headword. Add more, or pass --dev.")
    chosen = set(order[: min(len(order) // 20 + 1, 2000)])
    marked = list(zip(entries, keys, strict=True))
    return [e for e, k in marked if k not in chosen], [e for e, k in marked if k in chosen]


def train_models(
    entries: list[Entry],
    held: list[Entry],
    spaces: dict[str, Vectors],
    encoder: str | None,
    language: str,
    settings: TrainSettings,
    folders: dict[int, Path],
    *,
    resume: bool,
    overwrite: bool,
    progress: Progress,
) -> list[Trained]:
    sources = assembly.choose_sources(entries, spaces, encoder, settings)
    assembly.check_given(sources, held, "The dev set")
    tokenizer = train_tokenizer((entry.gloss for entry in entries), settings.vocabulary)

    def prepare(part: list[Entry], name: str) -> tuple[list[Query], Examples]:
        queries = assembly.queries_for(part, sources, language, name)
        return queries, assembly.examples_of(
            part, queries, sources, spaces, tokenizer, settings.max_tokens, progress
        )

    _, examples = prepare(entries, "The training set")
    dev_queries, dev = prepare(held, "The dev set")
    data = store.digest_of([sources, _digest(examples), _digest(dev)])
    log.info("%s entries; sources: %s", f"{len(entries):,}", ", ".join(s.name for s in sources))

    def train_one(seed: int, folder: Path) -> Trained:
        own = msgspec.structs.replace(settings, seed=seed)
        decoder = assembly.new_decoder(own, tokenizer, examples, spaces.get(MODEL_VECTORS))
        model = Model(decoder.to(hardware.best_device()), tokenizer, sources, spaces, language)
        checkpoint = checkpoint_of(folder)
        if not resume and hardware.rank() == 0:
            checkpoint.unlink(missing_ok=True)
        run = Trainer(decoder, camf_loss, examples, own).fit(
            lambda: _judge(model, dev, dev_queries, held),
            checkpoint,
            store.digest_of([data, own]),
            progress,
        )
        if hardware.rank() == 0:
            model.save(folder, {"best_step": run.best_step, "curve": run.curve}, overwrite)
            checkpoint.unlink()
        return _summary(folder, run)

    with hardware.process_group():
        return [train_one(seed, folder) for seed, folder in folders.items()]


def _digest(examples: Examples) -> str:
    hasher = hashlib.sha256(msgspec.json.encode(examples.glosses))
    for table in [*examples.vectors.values(), examples.weights]:
        hasher.update(b"" if table is None else table.data)
    return hasher.hexdigest()


def _judge(
    model: Model, dev: Examples, queries: Sequence[Query], entries: Sequence[Entry]
) -> dict[str, float]:
    decoder = model.decoder
    batches = (dev.tensors(rows, decoder.tokens.device) for rows in dev.by_length(128))
    total = sum(generation_loss(decoder, *batch, smoothing=0.0).item() for batch in batches)
    loss = float(total / dev.lengths.sum())
    if model.settings.select != "bleu+moverscore" or not math.isfinite(loss):
        return {"loss": loss, "merit": -loss}
    from glossator.metrics.overlap import sense_bleu
    from glossator.metrics.semantic import moverscore

    ours = [found[0][0] for found in decode([model], queries, dev.vectors, beam=1)]
    theirs = [entry.gloss for entry in entries]
    bleu = float(np.mean(list(map(sense_bleu, ours, theirs))))
    mover = float(moverscore(ours, theirs).mean())
    return {"loss": loss, "sense_bleu": bleu, "moverscore": mover, "merit": bleu + mover}


def _summary(folder: Path, run: Run) -> Trained:
    best = next(point.dev for point in run.curve if point.step == run.best_step)
    scores = {name: value for name, value in best.items() if name != "merit"}
    return Trained(str(folder), run.step, run.best_step, run.seconds, scores)
