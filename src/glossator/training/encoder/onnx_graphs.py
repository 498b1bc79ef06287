"""The sense encoder as three ONNX graphs over int8 weights, and back again."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from glossator.encoders import weights
from glossator.encoders.encoder import BAR_SCALE, KINDS, LINK
from glossator.encoders.pieces import CASES, Pieces
from glossator.encoders.transformer import GRAPHS, TOKENIZER
from glossator.training.encoder.examples import packed
from glossator.training.encoder.network import (
    CASE_GAIN,
    EPSILON,
    GAIN,
    KIN_IN_TOPIC,
    TOPIC_SHARE,
    USUAL_BAR,
    Base,
    Learned,
    through,
)
from glossator.training.graph import RUNTIME, Graph, stored_tensors

Ranges = Mapping[str, tuple[float, float]]
"""The least and greatest input of each linear layer."""
_ATTENDING = "query", "key", "value"
_GELU_DEPTH, _GELU_ZERO = 0.17, 20  # how far below zero it dips, and the bytes kept for that
_PROBES, _LONGEST_PROBE, _MIX_ROOM = 64, 40, 1.5


class _Encoder(Graph):
    def __init__(self, stored: dict[str, TensorProto], heads: int, ranges: Ranges) -> None:
        super().__init__(stored)
        self.heads, self.ranges = heads, ranges

    def linear(self, x: str, layer: str) -> str:
        return self.node("Add", *self.products(x, layer), f"{layer}.bias")

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.node("Gelu", self.linear(x, f"{layer}.expand"), domain=RUNTIME)
        return self.linear(hidden, f"{layer}.contract")

    def rounded(self, x: str, layer: str) -> tuple[str, np.float32, np.uint8]:
        """By a scale that is fixed, which is quicker than a row's own and as free of the batch."""
        low, high = self.ranges[layer]
        step = np.float32((high - low) / 255)
        zero = np.uint8(round(-low / step))
        return self.node("QuantizeLinear", x, step, zero), step, zero

    def fixed_linear(self, x: str, layer: str) -> str:
        numbers, step, zero = self.rounded(x, layer)
        inputs = numbers, f"{layer}.weight", step, f"{layer}.weight.scales", zero, ""
        return self.node("MatMulIntegerToFloat", *inputs, f"{layer}.bias", domain=RUNTIME)

    def attention(self, x: str, layer: str) -> str:
        numbers, step, zero = self.rounded(x, f"{layer}.query")
        weight, bias, scales = (
            self.node("Concat", *(f"{layer}.{part}.{own}" for part in _ATTENDING), axis=-1)
            for own in ("weight", "bias", "weight.scales")
        )
        inputs = numbers, weight, bias, step, scales, "", zero
        mixed = self.node("QAttention", *inputs, domain=RUNTIME, num_heads=self.heads)
        return self.fixed_linear(mixed, f"{layer}.mix")

    def contracted(self, x: str, layer: str) -> str:
        """A few rows of a GELU's output hold huge values, so each row has its own scale."""
        node, step = self.node, np.float32(1 / (255 - _GELU_ZERO))
        least = np.float32(_GELU_DEPTH / (_GELU_ZERO * step))
        largest, zero = node("Max", node("ReduceMax", x, axes=[-1]), least), np.uint8(_GELU_ZERO)
        numbers = node("QuantizeLinear", node("Div", x, largest), step, zero)
        inputs = numbers, f"{layer}.weight", step, f"{layer}.weight.scales", zero
        product = node("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
        return node("Add", node("Mul", product, largest), f"{layer}.bias")

    def norm(self, x: str, skip: str, layer: str) -> str:
        inputs = self.node("Add", x, skip), f"{layer}.weight", f"{layer}.bias"
        return self.node("LayerNormalization", *inputs, epsilon=EPSILON)

    def embedded(self) -> str:
        x = self.rows("base.tokens.weight", "pieces")
        return self.norm(x, self.rows("base.positions.weight", "places"), "base.norm")

    def through(self, layers: Iterable[str], x: str) -> str:
        for layer in layers:
            x = self.norm(self.attention(x, layer), x, f"{layer}.first_norm")
            hidden = self.node("Gelu", self.fixed_linear(x, f"{layer}.expand"), domain=RUNTIME)
            x = self.norm(self.contracted(hidden, f"{layer}.contract"), x, f"{layer}.second_norm")
        return x

    def means(self, states: str) -> list[str]:
        """The whole text's, and its targets'."""
        means, axis = self.node("MatMul", "pooling", states), np.array([1])
        bounds = np.array([[0], [1], [np.iinfo(np.int64).max]])
        return [self.node("Slice", means, start, end, axis) for start, end in pairwise(bounds)]

    def parts(self, x: str, count: int) -> list[str]:
        return [self.node("Gather", x, np.int64(n), axis=1) for n in range(count)]

    def times(self, x: str, factor: float) -> str:
        return self.node("Mul", x, np.float32(factor))

    def unit(self, x: str) -> str:
        return self.node("LpNormalization", x, axis=-1)

    def joined(self, own: str, topic: str) -> str:
        shares = (own, 1 - TOPIC_SHARE), (topic, TOPIC_SHARE)
        parts = (self.times(self.unit(part), share**0.5) for part, share in shares)
        return self.node("Concat", *parts, axis=-1)

    def signs(self, states: str) -> str:
        node = self.node
        raw = self.times(self.feed_forward(self.times(states, GAIN), "learned.signs"), GAIN)
        bounds = np.cumsum([0, 1, len(KINDS), 2 * LINK])[:, None]
        bar, kinds, links = (node("Slice", raw, *own, np.array([2])) for own in pairwise(bounds))
        bar = node("Add", self.times(bar, 1 / BAR_SCALE), np.float32(USUAL_BAR))
        return node("Concat", bar, node("LogSoftmax", kinds), links, axis=-1)


def _stored(part: str, network: torch.nn.Module, path: Path) -> dict[str, TensorProto]:
    arrays = weights.quantised({k: w.cpu().numpy() for k, w in network.state_dict().items()})
    return stored_tensors(f"{part}.", arrays, path)


@torch.no_grad()
def _ranges(base: Base, learned: Learned, pieces: Pieces) -> Ranges:
    """From random pieces, which reach the same extremes as text, and need no data."""
    found: dict[str, tuple[float, float]] = {}
    random, table = np.random.default_rng(0), base.tokens.weight
    lengths = np.sort(random.integers(1, _LONGEST_PROBE, _PROBES))
    probes = [[pieces.first, *random.integers(len(table), size=n), pieces.last] for n in lengths]
    joined, shapes = packed(probes)

    def watch(name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        # Attention averages unrelated pieces to less than it does a real sentence's.
        own = inputs[0][: len(joined)] * (_MIX_ROOM if name.endswith("mix") else 1)
        found[name] = min(float(own.min()), 0), max(float(own.max()), 1e-6)

    hooks = [
        layer.register_forward_pre_hook(partial(watch, name))
        for part, network in (("base", base), ("learned", learned))
        for name, layer in network.layers.named_modules(prefix=f"{part}.layers")
        if isinstance(layer, torch.nn.Linear)
    ]
    lower = base.lower(joined.to(table.device), shapes)
    base.sentences(lower, shapes)
    cases = torch.as_tensor(random.integers(CASES, size=len(lower)), device=table.device)
    through(learned.layers, lower + CASE_GAIN * learned.cases(cases), shapes)
    for hook in hooks:
        hook.remove()
    return found


def write_graphs(base: Base, learned: Learned, pieces: Pieces, folder: Path) -> None:
    """And the tokenizer."""
    pieces.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    stored = _stored("base", base, folder / weights.FROZEN)
    stored |= _stored("learned", learned, folder / weights.TUNED)
    width, ranges = base.tokens.embedding_dim, _ranges(base, learned, pieces)
    uses, texts, senses = (_Encoder(stored, base.heads, ranges) for _ in range(3))
    frozen = [f"base.layers.{n}" for n in range(len(base.layers))]
    given = helper.make_tensor_value_info
    # `pooling` averages first the whole text's pieces and then each of its targets'.
    sentences = [
        given("pieces", TensorProto.INT64, ["batch", "length"]),
        given("places", TensorProto.INT64, ["batch", "length"]),
        given("pooling", TensorProto.FLOAT, ["batch", "means", "length"]),
    ]
    whole, _ = texts.means(texts.through(frozen, texts.embedded()))
    texts.save(folder / GRAPHS["texts"], sentences, texts.unit(whole))

    tuned = [f"learned.layers.{n}" for n in range(len(learned.layers))]
    lower = uses.through(frozen[: base.shared], uses.embedded())
    lower = uses.node(
        "Add", lower, uses.times(uses.rows("learned.cases.weight", "cases"), CASE_GAIN)
    )
    middle = uses.through(tuned[: len(tuned) // 2], lower)
    topic, own = uses.means(uses.through(tuned[len(tuned) // 2 :], middle))
    signs = uses.signs(uses.node("Concat", uses.means(middle)[1], own, axis=-1))
    topic = uses.node("Expand", topic, uses.node("Shape", own))
    own = uses.node("Add", own, uses.times(uses.linear(own, "learned.project"), GAIN))
    cases = given("cases", TensorProto.INT64, ["batch", "length"])
    uses.save(folder / GRAPHS["uses"], [*sentences, cases], uses.joined(own, topic), signs)

    node, scale = senses.node, width**0.5
    definition, kin = senses.parts("texts", 2)
    change = senses.feed_forward(senses.times(node("Flatten", "texts"), GAIN * scale), "learned")
    own = node("Add", senses.times(definition, scale), senses.times(change, GAIN))
    topic = node("Add", definition, senses.times(kin, KIN_IN_TOPIC))
    three = given("texts", TensorProto.FLOAT, ["batch", 3, width])
    senses.save(folder / GRAPHS["senses"], [three], senses.joined(own, topic))


def read_graphs(folder: Path, heads: int) -> tuple[Base, Learned]:
    """The weights as they were rounded, to go on training from."""
    arrays = {
        tensor.name: numpy_helper.to_array(tensor)
        for file in GRAPHS.values()
        for tensor in onnx.load(folder / file).graph.initializer
    }
    states: dict[str, dict[str, torch.Tensor]] = {"base": {}, "learned": {}}
    for name, array in arrays.items():
        part, _, own = name.partition(".")
        if (scales := arrays.get(f"{name}.scales")) is not None:
            array = array * scales if scales.ndim == 2 else (array * scales).T
        if part in states and not name.endswith(".scales"):
            states[part][own] = torch.tensor(array)
    base = Base(states["base"], heads)
    learned = Learned(base)
    # An encoder of format 1 has no signs, and learns them from here.
    learned.load_state_dict(learned.state_dict() | states["learned"])
    return base, learned
