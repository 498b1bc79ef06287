"""Builds an ONNX graph over int8 weights, from calls that read like the forward pass."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from glossator.encoders import weights

RUNTIME = "com.microsoft"


class Graph:
    def __init__(self, stored: dict[str, TensorProto]) -> None:
        self.stored = stored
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

    def rows(self, table: str, ids: str) -> str:
        numbers = self.node("Cast", self.node("Gather", table, ids), to=TensorProto.FLOAT)
        return self.node("Mul", numbers, self.node("Gather", f"{table}.scales", ids))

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
