"""A Llama model as an ONNX graph, which points at its weights in another file."""

import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper

from glossator.encoders.weights import Arrays
from glossator.training.graph import RUNTIME, Graph, stored_tensors
from glossator.writing.conversion import BLOCK, CONFIG
from glossator.writing.language_model import ROOM
from glossator.writing.local import GRAPH, WEIGHTS

_INPUTS: dict[str, tuple[int, list[int | str]]] = {
    "pieces": (TensorProto.INT64, [1, "new"]),
    "places": (TensorProto.INT64, [1, "new"]),
    "mask": (TensorProto.FLOAT, [1, 1, "new", "filled"]),
    "last": (TensorProto.INT32, [1]),
    "filled": (TensorProto.INT32, [1]),
    "wanted": (TensorProto.INT64, ["wanted"]),
}


def write_graph(base: Path, arrays: Arrays, folder: Path) -> None:
    """Writes the weights too."""
    config = json.loads((base / CONFIG).read_bytes())
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    graph = Graph(stored_tensors("", arrays, folder / WEIGHTS))
    node = graph.node

    def products(x: str, *layers: str) -> list[str]:
        blocks = node("MatMul", node("Reshape", x, np.array([-1, BLOCK])), "rotation")
        return graph.products(node("Reshape", blocks, node("Shape", x)), *layers)

    def norm(x: str, name: str) -> str:
        epsilon = config["rms_norm_eps"]
        return node("SimplifiedLayerNormalization", x, f"{name}.weight", axis=-1, epsilon=epsilon)

    x, pasts = graph.rows("tokens.weight", "pieces"), []
    for number in range(config["num_hidden_layers"]):
        layer, past = f"model.layers.{number}", [f"past.{number}.{own}" for own in "kv"]
        names = (f"{layer}.self_attn.{own}_proj" for own in "qkv")
        inputs = *products(norm(x, f"{layer}.input_layernorm"), *names), *past
        mixed = node(
            "GroupQueryAttention",
            *(*inputs, "last", "filled", "cosines", "sines", "places", "mask"),
            domain=RUNTIME,
            num_heads=heads,
            kv_num_heads=shared_heads,
            do_rotary=1,
        )
        graph.nodes[-1].output.extend(name.replace("past", "present") for name in past)
        pasts += past
        x = node("Add", x, *products(mixed, f"{layer}.self_attn.o_proj"))
        names = (f"{layer}.mlp.{own}_proj" for own in ("gate", "up"))
        gate, up = products(norm(x, f"{layer}.post_attention_layernorm"), *names)
        gated = node("Mul", node("QuickGelu", gate, domain=RUNTIME, alpha=1.0), up)  # SiLU
        x = node("Add", x, *products(gated, f"{layer}.mlp.down_proj"))
    node(
        "LogSoftmax", *products(norm(node("Gather", x, "wanted", axis=1), "model.norm"), "lm_head")
    )
    graph.nodes[-1].output[0] = "chances"
    cache = TensorProto.FLOAT, [1, shared_heads, ROOM, 2 * arrays["cosines"].shape[1]]
    given = {**_INPUTS, **dict.fromkeys(pasts, cache)}
    graph.save(
        folder / GRAPH,
        [helper.make_tensor_value_info(name, *kind) for name, kind in given.items()],
        "chances",
        *(name.replace("past", "present") for name in pasts),
    )
