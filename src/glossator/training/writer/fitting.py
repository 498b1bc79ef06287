"""From a dictionary's entries to low-rank adapters on a frozen language model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from glossator.camf.settings import TrainSettings
from glossator.device import best_device
from glossator.dictionary.types import Entry
from glossator.files import store
from glossator.progress import Progress
from glossator.text.labels import part_of_speech
from glossator.text.target import use_in_example
from glossator.training.batches import Examples
from glossator.training.checkpoint import Run
from glossator.training.trainer import Trainer
from glossator.writing import prompt
from glossator.writing.local import Details

# Only the upper layers are tuned, since the backward pass then stops early.
RANK, TUNED_SHARE = 8, 3 / 8


class Lessons:
    """Each entry as a question and its gloss. Only the gloss counts in the loss."""

    def __init__(self, entries: Sequence[Entry], tokenizer: Tokenizer, details: Details) -> None:
        opening, self.rows, lengths = prompt.pieces_of(details.opening, tokenizer), [], []
        for entry in entries:
            found = (use_in_example(own, entry.word, details.language) for own in entry.examples)
            uses = [use for use in found if use]
            asked = prompt.question(entry.word, part_of_speech(entry.pos), uses, tokenizer)
            gloss = prompt.pieces_of(f" {' '.join(entry.gloss.split())}\n", tokenizer)
            self.rows.append([*opening, *asked, *gloss[: prompt.LONGEST_GLOSS]])
            lengths.append(min(len(gloss), prompt.LONGEST_GLOSS))
        self.lengths, order = np.array(lengths), Examples(self.rows, {})
        self.epoch, self.steps_per_epoch = order.epoch, order.steps_per_epoch

    def tensors(self, rows: np.ndarray, device: torch.device) -> tuple[Tensor, dict[str, Tensor]]:
        pieces = torch.zeros(len(rows), max(len(self.rows[row]) for row in rows), dtype=torch.long)
        scored = torch.zeros_like(pieces, dtype=torch.bool)
        for line, row in enumerate(rows):
            end = len(self.rows[row])
            pieces[line, :end] = torch.tensor(self.rows[row])
            scored[line, end - self.lengths[row] : end] = True
        return pieces.to(device), {"scored": scored.to(device)}


class Adapters(nn.Module):
    """Each linear layer's weights gain `up @ down`."""

    def __init__(self, model: nn.Module, earlier: dict[str, np.ndarray]) -> None:
        super().__init__()
        layers = model.get_submodule("model.layers")
        count = len(list(layers.children()))
        first = int(count * (1 - TUNED_SHARE))
        self.names, self.downs, self.ups = [], nn.ParameterList(), nn.ParameterList()
        for name, layer in layers.named_modules(prefix="model.layers"):
            if isinstance(layer, nn.Linear) and int(name.split(".")[2]) >= first:
                down = torch.randn(RANK, layer.in_features) / layer.in_features**0.5
                up = torch.zeros(layer.out_features, RANK)
                self.names.append(name)
                self.downs.append(torch.as_tensor(earlier.get(f"{name}.down", down)).float())
                self.ups.append(torch.as_tensor(earlier.get(f"{name}.up", up)).float())

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{name}.{part}": matrix.detach().cpu().half().numpy()
            for part, matrices in (("down", self.downs), ("up", self.ups))
            for name, matrix in zip(self.names, matrices, strict=True)
        }


class Objective:
    """The frozen model is kept apart from the adapters, so that no checkpoint holds it."""

    def __init__(self, model: Any, adapters: Adapters) -> None:
        self.model, self.adapters = model.requires_grad_(False).eval(), adapters
        for place, name in enumerate(adapters.names):
            model.get_submodule(name).register_forward_hook(partial(self._adapted, place))

    def _adapted(self, place: int, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + inputs[0] @ self.adapters.downs[place].T @ self.adapters.ups[place].T

    def __call__(self, adapters: Adapters, pieces: Tensor, more: dict[str, Tensor]) -> Tensor:
        self.adapters, scored = adapters, more["scored"][:, 1:]
        states = self.model.model(pieces[:, :-1], use_cache=False).last_hidden_state
        logits = self.model.lm_head(states[scored]).float()
        return functional.cross_entropy(logits, pieces[:, 1:][scored], reduction="sum")


def fit_adapters(
    base: Path,
    earlier: dict[str, np.ndarray],
    splits: tuple[Lessons, Lessons],
    settings: TrainSettings,
    checkpoint: Path,
    progress: Progress,
) -> tuple[dict[str, np.ndarray], Run]:
    """`splits` are train and dev. It gives the adapters that did best on dev."""
    import transformers

    transformers.logging.disable_progress_bar()
    torch.manual_seed(settings.seed)
    device, (lessons, dev) = best_device(), splits
    model: Any = transformers.LlamaForCausalLM.from_pretrained(base)
    adapters = Adapters(model.float().to(device), earlier).to(device)
    objective = Objective(model, adapters)

    def judge() -> dict[str, float]:
        groups = (rows for step in dev.epoch(settings.batch, 0, 0) for rows in step)
        total = sum(float(objective(adapters, *dev.tensors(rows, device))) for rows in groups)
        return {"loss": (loss := total / int(dev.lengths.sum())), "merit": -loss}

    start = [float(array.sum(dtype=np.float64)) for array in earlier.values()]
    fingerprint = store.digest_of([settings, base.name, start, lessons.rows, dev.rows])
    trainer = Trainer(adapters, objective, lessons, settings)
    run = trainer.fit(judge, checkpoint, fingerprint, progress)
    return adapters.arrays(), run
