"""From lessons to tuned weights."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from glossator.camf.settings import TrainSettings
from glossator.device import best_device
from glossator.encoders.pieces import Pieces
from glossator.files import cache, store
from glossator.progress import Progress
from glossator.training import hardware
from glossator.training.checkpoint import Run
from glossator.training.encoder.examples import SenseTable, UseExamples
from glossator.training.encoder.lessons import Lesson
from glossator.training.encoder.network import Base, Learned
from glossator.training.encoder.objective import Objective, read_texts
from glossator.training.trainer import Trainer

log = logging.getLogger("glossator")


def fit_encoder(
    base: Base,
    learned: Learned,
    pieces: Pieces,
    splits: tuple[Sequence[Lesson], Sequence[Lesson]],
    settings: TrainSettings,
    checkpoint: Path,
    progress: Progress,
) -> Run:
    """`splits` are train and dev. The best weights on dev are left in `learned`."""
    device, table = best_device(), SenseTable()
    examples, dev = (UseExamples(lessons, pieces, table) for lessons in splits)
    log.info("%s targets in %s sentences", f"{examples.lengths.sum():,}", f"{len(examples):,}")
    base.to(device)
    bfloat16 = hardware.use_bfloat16(settings.precision, device)

    def read(draft: Path) -> None:
        with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
            np.save(draft, read_texts(base, pieces, list(table.texts), progress).numpy())

    # The frozen model reads each text once, and a resumed run finds them again.
    frozen = [float(weights.double().sum()) for weights in base.state_dict().values()]
    state = store.digest_of([np.round(frozen, 3).tolist(), list(table.texts)])
    texts = torch.from_numpy(np.load(cache.cached("texts.npy", str(checkpoint), state, read)))
    senses = torch.tensor(list(table.senses), device=device)
    objective = Objective(base, texts.to(device), senses, pieces)

    def judge() -> dict[str, float]:
        batches = (dev.tensors(rows, device) for (rows,) in dev.epoch(settings.batch, 0, 0))
        with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
            totals = torch.stack([objective.judged(learned, *batch) for batch in batches]).sum(0)
        loss, accuracy = (totals / dev.lengths.sum()).tolist()
        return {"loss": loss, "accuracy": accuracy, "merit": -loss}

    fingerprint = store.digest_of([settings, state, examples.digest(), dev.digest()])
    trainer = Trainer(learned.to(device), objective, examples, settings)
    return trainer.fit(judge, checkpoint, fingerprint, progress)
