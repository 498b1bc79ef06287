"""The sense encoder in PyTorch: a frozen BERT, and the parts that learn on top of it.

The frozen model reads a sense's texts, and a small head joins them. A use is read by the frozen
lower layers and a tuned copy of the upper ones. Each vector has two parts: the word's own
meaning, and the topic, which stays in the base model's space. The same pass gives each word
its signs: its kind, its part in a phrase, and the fit that a sense must reach.
"""

import copy
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from glossator.encoders.encoder import BAR_SCALE, SIGNS, Signs
from glossator.encoders.pieces import CASES
from glossator.encoders.weights import renamed
from glossator.errors import GlossatorError

Shapes = Sequence[tuple[int, int]]
"""Sentences lie end to end with no padding, in groups: how many, and of what length."""

TOPIC_SHARE, KIN_IN_TOPIC = 0.375, 0.4
EPSILON = 1e-12
# New weights must move faster than pretrained ones, under one learning rate.
GAIN, CASE_GAIN = 3.0, 20.0
USUAL_BAR = 0.36
_SIGNS_HIDDEN = 256
_HIDDEN, _ROWS, _MOST_TUNED = 1024, 128, 4


def rounded_up(rows: Tensor) -> Tensor:
    """The CPU compiles a bfloat16 product anew for each shape."""
    return F.pad(rows, (0, 0, 0, -len(rows) % _ROWS))


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.expand, self.contract = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = (nn.LayerNorm(width, EPSILON) for _ in range(2))

    def forward(self, x: Tensor, shapes: Shapes) -> Tensor:
        sizes = [count * length for count, length in shapes]
        sizes.append(len(x) - sum(sizes))
        # The CPU's attention is slow to differentiate in bfloat16.
        kind = x.dtype if x.is_cuda else torch.float32
        parts = [linear(x).to(kind).split(sizes) for linear in (self.query, self.key, self.value)]
        mixed = []
        with torch.autocast(x.device.type, enabled=False):
            for shape, *group in zip(shapes, *parts, strict=False):
                query, key, value = (
                    rows.view(*shape, self.heads, -1).transpose(1, 2) for rows in group
                )
                found = F.scaled_dot_product_attention(query, key, value)
                mixed.append(found.transpose(1, 2).reshape(-1, x.shape[1]))
        x = self.first_norm(x + self.mix(torch.cat([*mixed, parts[0][-1]]).to(x.dtype)))
        return self.second_norm(x + self.contract(F.gelu(self.expand(x))))


def through(layers: Iterable[nn.Module], x: Tensor, shapes: Shapes) -> Tensor:
    for layer in layers:
        x = layer(x, shapes)
    return x


def sentence_means(states: Tensor, shapes: Shapes) -> Tensor:
    sizes = [count * length for count, length in shapes]
    groups = zip(states.float().split([*sizes, len(states) - sum(sizes)]), shapes, strict=False)
    return F.normalize(torch.cat([rows.view(*shape, -1).mean(1) for rows, shape in groups]))


def joined(own: Tensor, topic: Tensor) -> Tensor:
    shares = (1 - TOPIC_SHARE, own), (TOPIC_SHARE, topic)
    return torch.cat([share**0.5 * F.normalize(part.float()) for share, part in shares], 1)


class Base(nn.Module):
    def __init__(self, state: dict[str, Tensor], heads: int) -> None:
        super().__init__()
        self.heads = heads
        inner, width = state["layers.0.expand.weight"].shape
        depth = sum(name.endswith("expand.weight") for name in state)
        self.tokens = nn.Embedding.from_pretrained(state["tokens.weight"])
        self.positions = nn.Embedding.from_pretrained(state["positions.weight"])
        self.norm = nn.LayerNorm(width, EPSILON)
        self.layers = nn.ModuleList(Layer(width, inner, heads) for _ in range(depth))
        self.shared = max(depth // 3, depth - _MOST_TUNED)
        self.load_state_dict(state)
        self.requires_grad_(False)

    @classmethod
    def of_bert(cls, folder: Path) -> "Base":
        config = json.loads((folder / "config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise GlossatorError(f"--base must be a BERT model, not {config.get('model_type')}.")
        stored = load_file(folder / "model.safetensors")
        arrays = renamed({name: table.float().numpy() for name, table in stored.items()})
        state = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return cls(state, config["num_attention_heads"])

    def lower(self, pieces: Tensor, shapes: Shapes) -> Tensor:
        places = torch.cat([torch.arange(length).repeat(count) for count, length in shapes])
        x = rounded_up(self.norm(self.tokens(pieces) + self.positions(places.to(pieces.device))))
        if torch.is_autocast_enabled(x.device.type):
            x = x.to(torch.get_autocast_dtype(x.device.type))
        return through(self.layers[: self.shared], x, shapes)

    def sentences(self, lower: Tensor, shapes: Shapes) -> Tensor:
        """The base model's own vector of each sentence, from the lower layers' states."""
        rows = rounded_up(lower[: sum(count * length for count, length in shapes)])
        return sentence_means(through(self.layers[self.shared :], rows, shapes), shapes)


class Learned(nn.Module):
    def __init__(self, base: Base) -> None:
        super().__init__()
        width = base.tokens.embedding_dim
        self.layers = nn.ModuleList(copy.deepcopy(layer) for layer in base.layers[base.shared :])
        self.requires_grad_(True)
        self.project = nn.Linear(width, width)
        self.expand, self.contract = nn.Linear(3 * width, _HIDDEN), nn.Linear(_HIDDEN, width)
        self.expand.weight.data /= GAIN
        self.cases = nn.Embedding(CASES, width, padding_idx=0)
        hidden, signs = nn.Linear(2 * width, _SIGNS_HIDDEN), nn.Linear(_SIGNS_HIDDEN, SIGNS)
        hidden.weight.data /= GAIN
        signs.weight.data /= GAIN**2
        self.signs = nn.ModuleDict({"expand": hidden, "contract": signs})
        for part in (self.project, self.contract, self.cases):
            for parameter in part.parameters():
                nn.init.zeros_(parameter)

    def uses(
        self, lower: Tensor, cases: Tensor, shapes: Shapes, pooling: Tensor, owners: Tensor
    ) -> tuple[Tensor, Signs, Tensor]:
        """A vector and signs for each row of `pooling`, which averages pieces; and the topics."""
        x = lower + CASE_GAIN * rounded_up(self.cases(cases)).to(lower.dtype)
        half = len(self.layers) // 2
        middle = through(self.layers[:half], x, shapes)
        states = through(self.layers[half:], middle, shapes)
        topics = sentence_means(states, shapes)
        pooling = rounded_up(F.pad(pooling, (0, len(states) - pooling.shape[1])))
        own = pooling @ states
        # The last layer has given up much of the grammar for meaning.
        hidden = F.gelu(self.signs["expand"](GAIN * torch.cat([pooling @ middle, own], 1)))
        raw = Signs.of(GAIN * self.signs["contract"](hidden)[: len(owners)].float())
        signs = raw._replace(bars=USUAL_BAR + raw.bars / BAR_SCALE, kinds=raw.kinds.log_softmax(1))
        vectors = joined((own + GAIN * self.project(own))[: len(owners)], topics[owners])
        return vectors, signs, topics

    def senses(self, texts: Tensor) -> Tensor:
        """From [senses, 3, width]: unit vectors of their texts, or zeros for none."""
        scale = texts.shape[-1] ** 0.5
        hidden = F.gelu(self.expand(rounded_up(GAIN * scale * texts.flatten(1))))
        own = scale * texts[:, 0] + GAIN * self.contract(hidden)[: len(texts)]
        return joined(own, texts[:, 0] + KIN_IN_TOPIC * texts[:, 1])
