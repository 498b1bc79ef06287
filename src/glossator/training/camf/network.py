"""CAMF's network: a transformer decoder that cross-attends to one memory slot per vector."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from glossator.camf.model import Model
from glossator.camf.settings import TrainSettings
from glossator.device import best_device
from glossator.training.camf.key_cache import Cache


@dataclass
class Memory:
    """Each layer's keys and values of the slots, and the slots that an entry may look at."""

    layers: list[Tensor]  # each [2, entries, heads, slots, head width]
    visible: Tensor  # [entries, 1, 1, slots]
    total: Tensor  # [entries, 1, width]

    def select(self, entries: Tensor) -> "Memory":
        layers = [pair[:, entries] for pair in self.layers]
        return Memory(layers, self.visible[entries], self.total[entries])


def dropout(x: Tensor, rate: float) -> Tensor:
    if not rate or x.device.type != "cpu":
        return F.dropout(x, rate)
    # Torch's CPU dropout draws each number by itself; this takes four from a 64-bit draw.
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = generator.random_raw(x.numel() // 4 + 1).view(np.uint16)[: x.numel()]
    keep = np.multiply(draws >= round(rate * 65536), np.float32(1 / (1 - rate)), dtype=np.float32)
    return x * torch.from_numpy(keep).view(x.shape).to(x.dtype)


def rounded_up(rows: Tensor) -> Tensor:
    """With rows of zeros, since the CPU compiles a bfloat16 product anew for each shape."""
    return F.pad(rows, (0, 0, 0, -len(rows) % 32)) if torch.is_autocast_enabled("cpu") else rows


def _split_heads(x: Tensor, parts: int, heads: int) -> Tensor:
    return x.unflatten(-1, (parts, heads, -1)).permute(2, 0, 3, 1, 4)


def _attend(query: Tensor, keys: Tensor, values: Tensor, visible: Tensor) -> Tensor:
    # PyTorch's CPU kernel is slow for a few queries, and its bfloat16 backward pass is very slow.
    if query.is_cuda:
        return F.scaled_dot_product_attention(query, keys, values, attn_mask=visible)
    mask = torch.where(visible, 0, -torch.inf).to(query.dtype)  # adding is quicker than filling
    return mask.add(query @ keys.mT, alpha=query.shape[-1] ** -0.5).softmax(-1) @ values


class Layer(nn.Module):
    def __init__(self, settings: TrainSettings) -> None:
        super().__init__()
        width = settings.width
        self.settings = settings
        self.self_qkv = nn.Linear(width, 3 * width, bias=False)
        self.self_out = nn.Linear(width, width)
        self.cross_query = nn.Linear(width, width, bias=False)
        self.cross_kv = nn.Linear(width, 2 * width, bias=False)
        self.cross_out = nn.Linear(width, width)
        self.expand = nn.Linear(width, settings.feed_forward)
        self.contract = nn.Linear(settings.feed_forward, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))

    def attend(self, x: Tensor, depth: int, memory: Memory | None, cache: Cache | None) -> Tensor:
        x = self._residual(0, x, lambda x: self._look_back(x, depth, cache))
        return self._residual(1, x, lambda x: self._consult(x, depth, memory))

    def transform(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)  # in place on a view, the ReLU would cost its gradient a copy
        return self._residual(2, rows, lambda x: self.contract(self.expand(x).relu_())).view_as(x)

    def _residual(self, number: int, x: Tensor, block: Callable[[Tensor], Tensor]) -> Tensor:
        norm, rate = self.norms[number], self.settings.dropout * self.training
        if self.settings.norm == "pre":
            return x + dropout(block(norm(x)), rate)
        return norm(x + dropout(block(x), rate))

    def keys_and_values(self, memory: Tensor) -> Tensor:
        return _split_heads(self.cross_kv(memory), 2, self.settings.heads)

    def _look_back(self, x: Tensor, depth: int, cache: Cache | None) -> Tensor:
        qkv = _split_heads(self.self_qkv(x), 3, self.settings.heads)
        query, keys, values = qkv.unbind()
        if cache is None:
            earlier = x.new_ones(x.shape[1], x.shape[1], dtype=torch.bool).tril()
        else:
            keys, values = cache.store(depth, qkv[1:]).unbind()
            earlier = cache.lineage[:, None]
        mixed = _attend(query, keys, values, earlier)
        return self.self_out(mixed.transpose(1, 2).flatten(2))

    def _consult(self, x: Tensor, depth: int, memory: Memory | None) -> Tensor:
        if memory is None:  # attention over a zero memory leaves only the bias
            return self.cross_out.bias.expand_as(x)
        query = _split_heads(self.cross_query(x), 1, self.settings.heads).squeeze(0)
        keys, values = memory.layers[depth].unbind()
        mixed = _attend(query, keys, values, memory.visible)
        return self.cross_out(mixed.transpose(1, 2).flatten(2))


class Decoder(nn.Module):
    positions: Tensor

    def __init__(self, settings: TrainSettings, vocabulary: int, slots: dict[str, int]) -> None:
        """`slots` gives the width of each named vector."""
        super().__init__()
        width = settings.width
        self.settings, self.slots = settings, slots
        self.tokens = nn.Parameter(torch.randn(vocabulary, width) / width**0.5)
        self.token_bias = nn.Parameter(torch.zeros(vocabulary))
        self.projections = nn.ModuleList(
            nn.Linear(size, width) if settings.project or size != width else nn.Identity()
            for size in slots.values()
        )
        self.layers = nn.ModuleList(Layer(settings) for _ in range(settings.layers))
        self.norm = nn.LayerNorm(width)
        angles = torch.outer(
            torch.arange(settings.max_tokens + 1), 1e-4 ** (torch.arange(0, width, 2) / width)
        )
        waves = torch.stack([angles.sin(), angles.cos()], -1).flatten(1)
        self.register_buffer("positions", waves, persistent=False)

    def remember(self, vectors: dict[str, Tensor]) -> Memory:
        """A zero vector is absent. An entry with none at all gets a zero memory."""
        slots, found = [], []
        for name, projection in zip(self.slots, self.projections, strict=True):
            vector = vectors[name].float()
            found.append(vector.any(-1))
            if self.settings.project:
                vector = F.normalize(vector, dim=-1) * vector.shape[-1] ** 0.5
            slots.append(projection(vector.to(self.tokens.dtype)))
        present = torch.stack(found, 1)
        memory = torch.stack(slots, 1) * present[..., None]
        visible = present | ~present.any(1, keepdim=True)
        pairs = [cast(Layer, layer).keys_and_values(memory) for layer in self.layers]
        total = memory.sum(1, keepdim=True) / len(slots) ** 0.5
        return Memory(pairs, visible[:, None, None], total)

    def forward(
        self,
        tokens: Tensor,
        memory: Memory | None,
        cache: Cache | None = None,
        wanted: Tensor | None = None,
    ) -> Tensor:
        """The state after each token, or only after the `wanted` ones.

        With a cache, a row of `tokens` holds the newest token of each of an entry's beams.
        """
        x = F.embedding(tokens, self.tokens) * self.settings.width**0.5
        x = x + self.positions[slice(tokens.shape[1]) if cache is None else cache.step]
        if memory is not None and self.settings.add_sources:
            x = x + memory.total
        x = dropout(x, self.settings.dropout * self.training)
        for depth, layer in enumerate(cast(list[Layer], self.layers)):
            x = layer.attend(x, depth, memory, cache)
            if wanted is not None and layer is self.layers[-1]:
                x = x[wanted]
                return self.norm(layer.transform(rounded_up(x))[: len(x)])
            x = layer.transform(x)
        return self.norm(x)

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.tokens, self.token_bias)

    def new_cache(self, entries: int, room: int) -> Cache:
        heads = self.settings.heads
        shape = len(self.layers), 2, entries, heads, room, self.settings.width // heads
        lineage = self.tokens.new_ones(entries, 1, 1, dtype=torch.bool)
        return Cache(self.tokens.new_empty(shape), lineage)


def network_of(model: Model) -> Decoder:
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to use
        decoder = Decoder(model.settings, model.tokenizer.get_vocab_size(), model.slots)
    decoder.load_state_dict({name: torch.tensor(array) for name, array in model.arrays.items()})
    return decoder.to(best_device()).eval()
