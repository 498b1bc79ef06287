"""One training loop for any network, objective and scoring callback."""

import copy
import logging
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from glossator.camf.settings import TrainSettings
from glossator.errors import GlossatorError
from glossator.progress import Progress
from glossator.training import hardware
from glossator.training.checkpoint import Point, Run, load_checkpoint, save_checkpoint
from glossator.training.optimizers import learning_rate, optimizers_for

Objective = Callable[[Any, Tensor, dict[str, Tensor]], Tensor]
"""From the network and a group's tensors to a loss, summed over its terms."""
Judge = Callable[[], dict[str, float]]
"""Scores the network on dev. The weights with the highest `merit` are kept."""

log = logging.getLogger("glossator")

CHECKPOINT_SECONDS = 60
EVALUATIONS = 10
USUAL_EPOCHS = 5
FEWEST_STEPS = 200


class Batches(Protocol):
    lengths: np.ndarray
    """How many terms each row adds to the loss."""

    def steps_per_epoch(self, batch: int) -> int: ...

    def epoch(self, batch: int, seed: int, number: int) -> list[list[np.ndarray]]: ...

    def tensors(
        self, rows: np.ndarray, device: torch.device
    ) -> tuple[Tensor, dict[str, Tensor]]: ...


class _Loss(nn.Module):
    """The objective as a module, which is what DistributedDataParallel wraps."""

    def __init__(self, network: nn.Module, objective: Objective) -> None:
        super().__init__()
        self.network, self.objective = network, objective

    def forward(self, groups: list[tuple[Tensor, dict[str, Tensor]]]) -> Tensor:
        return torch.stack([self.objective(self.network, *group) for group in groups]).sum()


class Trainer:
    def __init__(
        self, network: nn.Module, objective: Objective, examples: Batches, settings: TrainSettings
    ) -> None:
        self.network, self.objective = network, objective
        self.examples, self.settings = examples, settings
        self.parameters = list(network.parameters())
        self.device = self.parameters[0].device
        self.bfloat16 = hardware.use_bfloat16(settings.precision, self.device)
        self.loss: nn.Module = _Loss(network, objective)
        if hardware.processes() > 1:
            self.loss = nn.parallel.DistributedDataParallel(self.loss, broadcast_buffers=False)
        self.optimizers = optimizers_for(network, settings)
        self.per_epoch = examples.steps_per_epoch(settings.batch)
        self._epoch: tuple[int, list[list[np.ndarray]]] = (-1, [])
        self._best: dict[str, Tensor] = {}

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def step(self, step: int, rate: float) -> float:
        """One update. Its batch and its randomness depend only on the seed and the step."""
        settings, rank, processes = self.settings, hardware.rank(), hardware.processes()
        epoch, place = divmod(step, self.per_epoch)
        if self._epoch[0] != epoch:
            self._epoch = epoch, self.examples.epoch(settings.batch, settings.seed, epoch)
        groups = self._epoch[1][place]
        # A process with no share of a tiny group repeats its first row, to stay in step.
        shares = [rows[rank::processes] if len(rows) > rank else rows[:1] for rows in groups]
        torch.manual_seed(np.random.SeedSequence([settings.seed, step, rank]).generate_state(1)[0])
        self.network.train()
        with self._autocast():
            loss = self.loss([self.examples.tensors(rows, self.device) for rows in shares])
        # The mean batch's tokens, not this one's: short glosses would otherwise count for more.
        usual = self.examples.lengths.mean() * sum(map(len, groups))
        self.network.zero_grad()
        (loss * processes / usual).backward()
        if not nn.utils.clip_grad_norm_(self.parameters, settings.clip, foreach=True).isfinite():
            raise GlossatorError(
                f"The loss is not a number at step {step + 1}. Any checkpoint is from before "
                "that. Train again with a lower learning_rate."
            )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            with self._autocast():  # for Muon's matrix products
                optimizer.step()
        return loss.item() / sum(int(self.examples.lengths[rows].sum()) for rows in shares)

    def plan(self, judge: Judge) -> int:
        """The number of steps. A budget in minutes is converted by timing a throwaway copy."""
        settings = self.settings
        if settings.steps:
            return settings.steps
        if not settings.minutes:
            usual = max(USUAL_EPOCHS * self.per_epoch, FEWEST_STEPS)
            return settings.epochs * self.per_epoch if settings.epochs else usual
        budget = 60 * settings.minutes
        trial = Trainer(copy.deepcopy(self.network), self.objective, self.examples, settings)
        trial.step(0, 0.0)
        start, timed = time.perf_counter(), 0
        while hardware.from_first_process(time.perf_counter() - start < min(budget / 40, 20)):
            timed += 1
            trial.step(timed, 0.0)
        step_seconds = (time.perf_counter() - start) / max(timed, 1)
        self._judged(judge)
        spent = time.perf_counter() - start
        judge_seconds = spent - timed * step_seconds
        if settings.patience:
            steps = (budget - spent) / (step_seconds + judge_seconds / self.per_epoch)
        else:
            steps = max(budget - spent - EVALUATIONS * judge_seconds, budget / 2) / step_seconds
        return hardware.from_first_process(max(int(steps), 1) if timed else 1)

    def fit(self, judge: Judge, checkpoint: Path, fingerprint: str, progress: Progress) -> Run:
        """Trains, from `checkpoint` if it exists, and leaves the best weights in the network."""
        settings = self.settings
        if hardware.from_first_process(checkpoint.exists()):
            run = self._restore(checkpoint, fingerprint)
        else:
            run = Run(fingerprint, self.plan(judge))
            self._save(checkpoint, run)
        # Patience is counted in epochs.
        period = self.per_epoch if settings.patience else -(-run.steps // EVALUATIONS)
        saved = time.perf_counter()
        while run.step < run.steps and not self._out_of_patience(run):
            progress("Training steps", run.step, run.steps)
            start = time.perf_counter()
            rate = learning_rate(settings, run.step, run.steps)
            run.recent_losses.append(self.step(run.step, rate))
            run.step += 1
            if run.step % period == 0 or run.step == run.steps:
                self._record(run, rate, self._judged(judge))
            run.seconds += time.perf_counter() - start
            if time.perf_counter() - saved > CHECKPOINT_SECONDS or not run.recent_losses:
                self._save(checkpoint, run)
                saved = time.perf_counter()
        progress("Training steps", run.step, run.step)
        self.network.load_state_dict(self._best)
        self.network.eval()
        return run

    def _judged(self, judge: Judge) -> dict[str, float]:
        self.network.eval()
        with torch.inference_mode():
            return hardware.from_first_process(judge() if hardware.rank() == 0 else {})

    def _record(self, run: Run, rate: float, dev: dict[str, float]) -> None:
        if not all(map(math.isfinite, dev.values())):
            raise GlossatorError(
                f"The dev loss is not a number at step {run.step}. Any checkpoint is from before "
                "that. Train again with a lower learning_rate."
            )
        if self.settings.select == "last" or all(dev["merit"] > p.dev["merit"] for p in run.curve):
            run.best_step = run.step
            self._best = copy.deepcopy(self.network.state_dict())
        run.curve.append(Point(run.step, rate, float(np.mean(run.recent_losses)), dev))
        run.recent_losses.clear()
        if hardware.rank() == 0:
            scores = "".join(f", dev {k} {v:.3f}" for k, v in dev.items() if k != "merit")
            log.info("step %d: train loss %.3f%s", run.step, run.curve[-1].train_loss, scores)

    def _out_of_patience(self, run: Run) -> bool:
        """A falling loss is a gain too: BLEU and MoverScore dip for epochs while glosses loop."""
        if self.settings.patience is None or not run.curve:
            return False
        gained = max(run.best_step, min(run.curve, key=lambda point: point.dev["loss"]).step)
        return sum(point.step > gained for point in run.curve) >= self.settings.patience

    def _save(self, path: Path, run: Run) -> None:
        parts = {"now": self.network.state_dict(), "best": self._best}
        for number, optimizer in enumerate(self.optimizers):
            parts |= {
                f"{number}.{i}": state for i, state in optimizer.state_dict()["state"].items()
            }
        tensors = {f"{part}/{k}": v for part, named in parts.items() for k, v in named.items()}
        if hardware.rank() == 0:
            save_checkpoint(path, run, tensors)

    def _restore(self, path: Path, fingerprint: str) -> Run:
        loaded = load_checkpoint(path) if hardware.rank() == 0 else (Run("", 0), {})
        run, tensors = hardware.from_first_process(loaded)
        if run.fingerprint != fingerprint:
            raise GlossatorError(
                f"{path} is from a run with other data, vectors or settings. "
                "Repeat that run's command with --resume, or start again with --overwrite."
            )
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor
        self.network.load_state_dict(parts.pop("now"))
        self._best = parts.pop("best", {})
        for number, optimizer in enumerate(self.optimizers):
            state = {int(k[2:]): named for k, named in parts.items() if k.startswith(f"{number}.")}
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        return run
