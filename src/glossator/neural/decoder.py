"""CAMF's network: a transformer decoder that cross-attends to one memory slot per vector."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from glossator.neural.settings import TrainSettings


@dataclass
class Memory:
    """Each layer's keys and values of the slots, and the slots that an entry may look at."""

    layers: list[Tensor]  # each [2, entries, heads, slots, head width]
    visible: Tensor  # [entries, 1, 1, slots]
    total: Tensor  # [entries, 1, width]

    def select(self, entries: Tensor) -> "Memory":
        layers = [pair[:, entries] for pair in self.layers]
        return Memory(layers, self.visible[entries], self.total[entries])


Cache = list[Tensor]
"""Each layer's keys and values of the tokens so far: [2, rows, heads, tokens, head width]."""


def dropout(x: Tensor, rate: float) -> Tensor:
    if not rate or x.device.type != "cpu":
        return F.dropout(x, rate)
    # Torch's CPU dropout draws each number by itself; this takes four from a 64-bit draw.
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = generator.random_raw(x.numel() // 4 + 1).view(np.uint16)[: x.numel()]
    keep = np.multiply(draws >= round(rate * 65536), np.float32(1 / (1 - rate)), dtype=np.float32)
    return x * torch.from_numpy(keep).view(x.shape).to(x.dtype)


def _split_heads(x: Tensor, parts: int, heads: int) -> Tensor:
    return x.unflatten(-1, (parts, heads, -1)).permute(2, 0, 3, 1, 4)


def _attend(query: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None) -> Tensor:
    # PyTorch's CPU kernel is slow for one query, and its bfloat16 backward pass is very slow.
    if query.is_cuda:
        return F.scaled_dot_product_attention(query, keys, values, attn_mask=visible)
    scores = query @ keys.mT / query.shape[-1] ** 0.5
    if visible is not None:
        scores = scores.masked_fill(~visible, -torch.inf)
    return scores.softmax(-1) @ values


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

    def forward(self, x: Tensor, depth: int, memory: Memory | None, cache: Cache | None) -> Tensor:
        blocks: list[Callable[[Tensor], Tensor]] = [
            lambda x: self._look_back(x, depth, cache),
            lambda x: self._consult(x, depth, memory),
            lambda x: self.contract(F.relu(self.expand(x))),
        ]
        rate = self.settings.dropout * self.training
        for block, norm in zip(blocks, self.norms, strict=True):
            if self.settings.norm == "pre":
                x = x + dropout(block(norm(x)), rate)
            else:
                x = norm(x + dropout(block(x), rate))
        return x

    def keys_and_values(self, memory: Tensor) -> Tensor:
        return _split_heads(self.cross_kv(memory), 2, self.settings.heads)

    def _look_back(self, x: Tensor, depth: int, cache: Cache | None) -> Tensor:
        qkv = _split_heads(self.self_qkv(x), 3, self.settings.heads)
        query, keys, values = qkv.unbind()
        earlier = None
        if cache is None:
            earlier = x.new_ones(x.shape[1], x.shape[1], dtype=torch.bool).tril()
        else:
            cache[depth][:, :, :, -1:] = qkv[1:]
            keys, values = cache[depth].unbind()
        mixed = _attend(query, keys, values, earlier)
        return self.self_out(mixed.transpose(1, 2).flatten(2))

    def _consult(self, x: Tensor, depth: int, memory: Memory | None) -> Tensor:
        if memory is None:  # attention over a zero memory leaves only the bias
            return self.cross_out.bias.expand_as(x)
        # An entry's beams ask together, so its memory is never copied for each.
        asked = self.cross_query(x).view(len(memory.visible), -1, x.shape[-1])
        query = _split_heads(asked, 1, self.settings.heads).squeeze(0)
        keys, values = memory.layers[depth].unbind()
        mixed = _attend(query, keys, values, memory.visible)
        return self.cross_out(mixed.transpose(1, 2).reshape(x.shape))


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

    def forward(self, tokens: Tensor, memory: Memory | None, cache: Cache | None = None) -> Tensor:
        """The state after each token. With a cache from `advance`, give only the newest token."""
        first = 0 if cache is None else cache[0].shape[3] - 1
        x = F.embedding(tokens, self.tokens) * self.settings.width**0.5
        x = x + self.positions[first : first + tokens.shape[1]]
        if memory is not None and self.settings.add_sources:
            x = (x.view(len(memory.total), -1, x.shape[-1]) + memory.total).view(x.shape)
        x = dropout(x, self.settings.dropout * self.training)
        for depth, layer in enumerate(self.layers):
            x = layer(x, depth, memory, cache)
        return self.norm(x)

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.tokens, self.token_bias)

    def advance(self, cache: Cache | None, rows: Tensor) -> Cache:
        """A cache that continues the given rows, with room for one more token."""
        heads = self.settings.heads
        length = 1 if cache is None else cache[0].shape[3] + 1
        shape = 2, len(rows), heads, length, self.settings.width // heads
        grown = [self.tokens.new_empty(shape) for _ in self.layers]
        for old, new in zip(cache or [], grown, strict=False):
            torch.index_select(old, 1, rows, out=new[:, :, :, :-1])
        return grown
