"""From a dictionary to a saved model."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from tokenizers import Tokenizer

from glossator.camf.model import Model
from glossator.camf.settings import MATCHING, TrainSettings
from glossator.camf.sources import placed
from glossator.camf.tokenizer import train_tokenizer
from glossator.device import best_device
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.progress import Progress
from glossator.training import hardware
from glossator.training.batches import Examples
from glossator.training.camf import assembly
from glossator.training.camf.generation import decode
from glossator.training.camf.network import Decoder, network_of
from glossator.training.camf.objectives import camf_loss, generation_loss
from glossator.training.runs import Trained, remove_checkpoints, summary
from glossator.training.static import train_static
from glossator.training.trainer import Trainer
from glossator.vectors.exchange import MODEL_VECTORS
from glossator.vectors.space import Vectors

log = logging.getLogger("glossator")


def train_models(
    entries: list[Entry],
    held: list[Entry],
    spaces: dict[str, Vectors],
    encoder: str | None,
    language: str,
    settings: TrainSettings,
    folders: dict[int, Path],
    *,
    start: Model | None = None,
    resume: bool,
    overwrite: bool,
    progress: Progress,
) -> list[Trained]:
    """With `start`, each seed goes on from that model's weights, tokenizer and sources."""
    if start:
        sources, tokenizer = start.sources, start.tokenizer
        if encoder and "encoder" in start.slots:
            raise GlossatorError("That model reads an encoder already. Leave out --encoder.")
        sources = [*sources, assembly.encoder_source(encoder)] if encoder else sources
        assembly.check_given(sources, entries, "The training set")
    else:
        sources = assembly.choose_sources(entries, spaces, encoder, settings)
        tokenizer = train_tokenizer((entry.gloss for entry in entries), settings.vocabulary)
    assembly.check_given(sources, held, "The dev set")

    def prepare(part: list[Entry], name: str) -> tuple[list[Query], Examples]:
        queries = assembly.queries_for(part, sources, language, name)
        return queries, assembly.examples_of(
            part, queries, sources, spaces, tokenizer, settings.max_tokens, progress
        )

    queries, examples = prepare(entries, "The training set")
    dev_queries, dev = prepare(held, "The dev set")
    data = store.digest_of([placed(sources, ""), examples.digest(), dev.digest()])
    log.info("%s entries; sources: %s", f"{len(entries):,}", ", ".join(s.name for s in sources))

    def train_one(seed: int, folder: Path) -> Trained:
        own = msgspec.structs.replace(settings, seed=seed)
        decoder = assembly.new_decoder(own, tokenizer, examples, spaces.get(MODEL_VECTORS))
        if start:
            # A new source starts silent.
            silent = {name: weights * 0 for name, weights in decoder.state_dict().items()}
            decoder.load_state_dict(silent | network_of(start).state_dict())
        decoder.to(best_device())
        if not resume:
            remove_checkpoints(folder)
        run = Trainer(decoder, camf_loss, examples, own).fit(
            lambda: _judge(decoder, tokenizer, dev, dev_queries, held),
            store.checkpoint_of(folder),
            store.digest_of([data, own]),
            progress,
        )
        arrays = {name: w.half().cpu().numpy() for name, w in decoder.state_dict().items()}
        model = Model(own, decoder.slots, arrays, tokenizer, sources, spaces, language)
        if own.ranker and MODEL_VECTORS in spaces:
            log.info("Training the ranker")
            model.static, _ = train_static(
                spaces[MODEL_VECTORS],
                [(entries, queries), (held, dev_queries)],
                msgspec.structs.replace(MATCHING, seed=seed, precision=own.precision),
                store.checkpoint_of(folder, ".ranker"),
                progress,
                most_steps=-(-run.step // 2),
            )
        if hardware.rank() == 0:
            model.save(folder, {"best_step": run.best_step, "curve": run.curve}, overwrite)
        remove_checkpoints(folder)
        return summary(folder, run)

    with hardware.process_group():
        return [train_one(seed, folder) for seed, folder in folders.items()]


def _judge(
    decoder: Decoder,
    tokenizer: Tokenizer,
    dev: Examples,
    queries: Sequence[Query],
    entries: Sequence[Entry],
) -> dict[str, float]:
    batches = (dev.tensors(rows, decoder.tokens.device) for rows in dev.by_length(128))
    total = sum(generation_loss(decoder, *batch, smoothing=0.0).item() for batch in batches)
    loss = float(total / dev.lengths.sum())
    if decoder.settings.select != "bleu+moverscore" or not math.isfinite(loss):
        return {"loss": loss, "merit": -loss}
    from glossator.evaluation.metrics.overlap import sense_bleu
    from glossator.evaluation.metrics.semantic import moverscore

    ours = [found[0].text for found in decode([decoder], tokenizer, queries, dev.vectors, 1)]
    theirs = [entry.gloss for entry in entries]
    bleu = float(np.mean(list(map(sense_bleu, ours, theirs))))
    mover = float(moverscore(ours, theirs).mean())
    return {"loss": loss, "sense_bleu": bleu, "moverscore": mover, "merit": bleu + mover}
