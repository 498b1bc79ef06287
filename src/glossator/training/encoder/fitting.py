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
    examples = UseExamples(splits[0], pieces, table, misplacing=True)
    dev = UseExamples(splits[1], pieces, table, misplacing=False)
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
    senses = torch.tensor(list(table.senses) or [(0, 0, 0, 0)], device=device)
    objective = Objective(base, texts.to(device), senses, pieces)

    def judge() -> dict[str, float]:
        batches = (dev.tensors(rows, device) for (rows,) in dev.epoch(settings.batch, 0, 0))
        with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
            losses, marks = zip(
                *(objective.terms(learned, *batch) for batch in batches), strict=True
            )
        targets = int(dev.lengths.sum())
        parts = {name: sum(float(own[name]) for own in losses) / targets for name in losses[0]}
        marked = {name: torch.cat([own[name] for own in marks]) for name in marks[0]}
        shares = {name: float(own.float().mean()) for name, own in marked.items() if len(own)}
        loss = sum(parts.values())
        return {
            "loss": loss,
            **shares,
            **{f"{k} loss": v for k, v in parts.items()},
            "merit": -loss,
        }

    fingerprint = store.digest_of([settings, state, examples.digest(), dev.digest()])
    trainer = Trainer(learned.to(device), objective, examples, settings)
    return trainer.fit(judge, checkpoint, fingerprint, progress)
