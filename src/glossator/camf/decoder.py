"""CAMF's forward pass in NumPy, a token at a time. `training.camf.network` is its twin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glossator.arrays import unit
from glossator.camf.model import Model
from glossator.camf.sources import Slots
from glossator.encoders.static import softmax


@dataclass
class Rows:
    """All that one search changes. Each row has an entry's memory, and the tokens read so far."""

    mask: np.ndarray
    total: np.ndarray
    memory: list[np.ndarray]
    past: list[np.ndarray]

    def keep(self, rows: Sequence[int] | np.ndarray) -> None:
        """Goes on with these rows, which may repeat."""
        self.mask, self.total = self.mask[rows], self.total[rows]
        self.memory = [pairs[rows] for pairs in self.memory]
        self.past = [pairs[rows] for pairs in self.past]


class Decoder:
    """It holds only weights, so threads may share it."""

    def __init__(self, model: Model) -> None:
        self.settings, self.slots = model.settings, model.slots
        self.arrays = {name: array.astype(np.float32) for name, array in model.arrays.items()}
        width = self.settings.width
        angles = np.outer(
            np.arange(self.settings.max_tokens + 1), 1e-4 ** (np.arange(0, width, 2) / width)
        )
        waves = np.stack([np.sin(angles), np.cos(angles)], -1)
        self.positions = waves.reshape(len(angles), -1).astype(np.float32)

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self.arrays[f"{name}.weight"].T + self.arrays.get(f"{name}.bias", 0)

    def _norm(self, name: str, x: np.ndarray) -> np.ndarray:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * self.arrays[f"{name}.weight"] + self.arrays[f"{name}.bias"]

    def _heads(self, x: np.ndarray) -> np.ndarray:
        """From [rows, tokens, keys and values] to [rows, 2, heads, tokens, head width]."""
        return x.reshape(*x.shape[:2], 2, self.settings.heads, -1).transpose(0, 2, 3, 1, 4)

    def _attend(self, query: np.ndarray, pairs: np.ndarray, mask: np.ndarray | int) -> np.ndarray:
        heads = query.reshape(len(query), self.settings.heads, 1, -1)
        shares = softmax(heads @ pairs[:, 0].mT * heads.shape[-1] ** -0.5 + mask)
        return (shares @ pairs[:, 1]).reshape(query.shape)

    def begin(self, vectors: Slots) -> Rows:
        """With a row for each entry. A zero vector is absent."""
        slots = []
        for number, name in enumerate(self.slots):
            vector = vectors[name].astype(np.float32)
            if self.settings.project:
                vector = unit(vector) * vector.shape[-1] ** 0.5
            projected = f"projections.{number}.weight" in self.arrays
            slots.append(self._linear(f"projections.{number}", vector) if projected else vector)
        present = np.stack([vectors[name].any(-1) for name in self.slots], 1)
        memory, depths = np.stack(slots, 1) * present[..., None], range(self.settings.layers)
        visible = present | ~present.any(1, keepdims=True)
        mask = np.where(visible, 0, -np.inf).astype(np.float32)[:, None, None]
        total = memory.sum(1) / len(slots) ** 0.5 * self.settings.add_sources
        pairs = [self._heads(self._linear(f"layers.{d}.cross_kv", memory)) for d in depths]
        return Rows(mask, total, pairs, [own[..., :0, :] for own in pairs])

    def logits(self, rows: Rows, tokens: np.ndarray) -> np.ndarray:
        """Of the next token, once each row has read one more."""
        width, before = self.settings.width, self.settings.norm == "pre"
        x = self.arrays["tokens"][tokens] * width**0.5 + rows.total
        x += self.positions[rows.past[0].shape[3]]
        for depth in range(self.settings.layers):
            for block in range(3):
                norm = f"layers.{depth}.norms.{block}"
                x = x + self._block(rows, depth, block, self._norm(norm, x) if before else x)
                x = x if before else self._norm(norm, x)
        return self._norm("norm", x) @ self.arrays["tokens"].T + self.arrays["token_bias"]

    def _block(self, rows: Rows, depth: int, block: int, x: np.ndarray) -> np.ndarray:
        layer = f"layers.{depth}"
        if block == 0:
            query, pair = np.hsplit(self._linear(f"{layer}.self_qkv", x), [x.shape[1]])
            rows.past[depth] = np.concatenate([rows.past[depth], self._heads(pair[:, None])], 3)
            return self._linear(f"{layer}.self_out", self._attend(query, rows.past[depth], 0))
        if block == 1:
            query = self._linear(f"{layer}.cross_query", x)
            mixed = self._attend(query, rows.memory[depth], rows.mask)
            return self._linear(f"{layer}.cross_out", mixed)
        return self._linear(f"{layer}.contract", self._linear(f"{layer}.expand", x).clip(min=0))
