"""The sense encoder as three ONNX graphs over int8 weights, and back again."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from glossator.encoders import weights
from glossator.encoders.encoder import BAR_SCALE, KINDS, LINK
from glossator.encoders.transformer import GRAPHS
from glossator.training.encoder.network import (
    CASE_GAIN,
    EPSILON,
    GAIN,
    KIN_IN_TOPIC,
    TOPIC_SHARE,
    USUAL_BAR,
    Base,
    Learned,
)

RUNTIME = "com.microsoft"


class Graph:
    """Builds a graph from calls that read like the forward pass."""

    def __init__(self, stored: dict[str, TensorProto], heads: int) -> None:
        self.stored, self.heads = stored, heads
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str | np.generic | np.ndarray, **attributes: Any) -> str:
        names = []
        for given in inputs:
            if not isinstance(given, str):
                name = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(np.asarray(given), name))
            names.append(given if isinstance(given, str) else name)
        self.nodes.append(helper.make_node(kind, names, [f"node{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def products(self, x: str, *layers: str) -> list[str]:
        """Each row is quantised by its own scale, so that it never depends on its batch."""
        node, step, zero = self.node, np.float32(1 / 127), np.uint8(128)
        largest = node("Max", node("ReduceMax", node("Abs", x), axes=[-1]), np.float32(1e-12))
        numbers = node("QuantizeLinear", node("Div", x, largest), step, zero)
        found = []
        for layer in layers:
            inputs = numbers, f"{layer}.weight", step, f"{layer}.weight.scales", zero
            product = node("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
            found.append(node("Mul", product, largest))
        return found

    def linear(self, x: str, layer: str) -> str:
        return self.node("Add", *self.products(x, layer), f"{layer}.bias")

    def feed_forward(self, x: str, layer: str) -> str:
        """Without the last bias."""
        inputs = *self.products(x, f"{layer}.expand"), f"{layer}.expand.bias"
        return self.products(self.node("BiasGelu", *inputs, domain=RUNTIME), f"{layer}.contract")[0]

    def norm(self, x: str, skip: str, layer: str, *bias: str) -> str:
        inputs = x, skip, f"{layer}.weight", f"{layer}.bias", *bias
        return self.node("SkipLayerNormalization", *inputs, domain=RUNTIME, epsilon=EPSILON)

    def rows(self, table: str, ids: str) -> str:
        numbers = self.node("Cast", self.node("Gather", table, ids), to=TensorProto.FLOAT)
        return self.node("Mul", numbers, self.node("Gather", f"{table}.scales", ids))

    def embedded(self) -> str:
        x = self.rows("base.tokens.weight", "pieces")
        return self.norm(x, self.rows("base.positions.weight", "places"), "base.norm")

    def through(self, layers: Iterable[str], x: str) -> str:
        node = self.node
        for layer in layers:
            names = [f"{layer}.{part}" for part in ("query", "key", "value")]
            bias = node("Concat", *(f"{name}.bias" for name in names), axis=0)
            inputs = *self.products(x, *names), bias
            mixed = node("MultiHeadAttention", *inputs, domain=RUNTIME, num_heads=self.heads)
            (mixed,) = self.products(mixed, f"{layer}.mix")
            x = self.norm(mixed, x, f"{layer}.first_norm", f"{layer}.mix.bias")
            change = self.feed_forward(x, layer)
            x = self.norm(change, x, f"{layer}.second_norm", f"{layer}.contract.bias")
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
        raw = self.feed_forward(self.times(states, GAIN), "learned.signs")
        raw = self.times(node("Add", raw, "learned.signs.contract.bias"), GAIN)
        bounds = np.cumsum([0, 1, len(KINDS), 2 * LINK])[:, None]
        bar, kinds, links = (node("Slice", raw, *own, np.array([2])) for own in pairwise(bounds))
        bar = node("Add", self.times(bar, 1 / BAR_SCALE), np.float32(USUAL_BAR))
        return node("Concat", bar, node("LogSoftmax", kinds), links, axis=-1)

    def save(self, path: Path, inputs: list[onnx.ValueInfoProto], *results: str) -> None:
        used = {name for node in self.nodes for name in node.input}
        tensors = [*self.constants, *(t for name, t in self.stored.items() if name in used)]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in results]
        graph = helper.make_graph(self.nodes, path.stem, inputs, outputs, tensors)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        path.write_bytes(model.SerializeToString())


def stored_tensors(prefix: str, arrays: weights.Arrays, path: Path) -> dict[str, TensorProto]:
    """Writes the arrays, and gives tensors that point at them."""
    stored = {}
    for name, offset in weights.write_weights(arrays, path).items():
        stored[prefix + name] = tensor = numpy_helper.from_array(arrays[name], prefix + name)
        onnx.external_data_helper.set_external_data(tensor, path.name, offset, arrays[name].nbytes)
        tensor.ClearField("raw_data")
    return stored


def _stored(part: str, network: torch.nn.Module, path: Path) -> dict[str, TensorProto]:
    arrays = weights.quantised({k: w.cpu().numpy() for k, w in network.state_dict().items()})
    return stored_tensors(f"{part}.", arrays, path)


def write_graphs(base: Base, learned: Learned, folder: Path) -> None:
    stored = _stored("base", base, folder / weights.FROZEN)
    stored |= _stored("learned", learned, folder / weights.TUNED)
    width = base.tokens.embedding_dim
    uses, texts, senses = (Graph(stored, base.heads) for _ in range(3))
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
    change = senses.times(node("Add", change, "learned.contract.bias"), GAIN)
    own = node("Add", senses.times(definition, scale), change)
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
