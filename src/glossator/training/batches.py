"""Glosses with their vectors, served in batches of nearly equal length."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
import torch
from torch import Tensor

from glossator.camf.tokenizer import END, PAD

# A batch of one length teaches one length, so each is made of a few groups of different lengths.
GROUPS = 2


def take(
    vectors: dict[str, np.ndarray], rows: np.ndarray, device: torch.device
) -> dict[str, Tensor]:
    return {name: torch.from_numpy(table[rows]).to(device) for name, table in vectors.items()}


@dataclass
class Examples:
    glosses: list[list[int]]
    vectors: dict[str, np.ndarray]
    weights: np.ndarray | None = None

    def __post_init__(self) -> None:
        self.lengths = np.array([len(gloss) + 1 for gloss in self.glosses])

    @classmethod
    def weighted(
        cls, glosses: list[list[int]], vectors: dict[str, np.ndarray], weights: Sequence[float]
    ) -> "Examples":
        shares = np.array(weights)
        return cls(glosses, vectors, None if np.ptp(shares) == 0 else shares / shares.max())

    def digest(self) -> str:
        hasher = hashlib.sha256(msgspec.json.encode(self.glosses))
        for table in [*self.vectors.values(), self.weights]:
            hasher.update(b"" if table is None else table.data)
        return hasher.hexdigest()

    def __len__(self) -> int:
        return len(self.glosses)

    def tensors(self, rows: np.ndarray, device: torch.device) -> tuple[Tensor, dict[str, Tensor]]:
        padded = np.full((len(rows), self.lengths[rows].max()), PAD)
        for line, row in zip(padded, rows, strict=True):
            line[: self.lengths[row]] = [*self.glosses[row], END]
        return torch.from_numpy(padded).to(device), take(self.vectors, rows, device)

    def by_length(self, size: int) -> list[np.ndarray]:
        return np.array_split(np.argsort(self.lengths, kind="stable"), -(-len(self) // size))

    def epoch(self, batch: int, seed: int, number: int) -> list[list[np.ndarray]]:
        """Each step's groups of rows. Depends on nothing else, so a resumed run sees the same."""
        random = np.random.default_rng([seed, number])
        rows = random.permutation(len(self))
        if self.weights is not None:
            # Systematic sampling: each row comes up within one of its expected number of times.
            shares = np.cumsum(self.weights[rows])
            marks = (np.arange(len(self)) + random.random()) / len(self) * shares[-1]
            rows = random.permutation(rows[np.searchsorted(shares, marks)])
        rows = rows[np.argsort(self.lengths[rows], kind="stable")]
        steps = self.steps_per_epoch(batch)
        groups = np.array_split(rows, min(GROUPS * steps, len(rows)))
        order = random.permutation(len(groups))
        return [[groups[index] for index in order[step::steps]] for step in range(steps)]

    def steps_per_epoch(self, batch: int) -> int:
        return -(-len(self) // batch)
