"""A Llama model's weights as the writer's graph reads them: adapted, rotated and rounded."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from glossator.encoders.weights import Arrays, quantised
from glossator.files import store
from glossator.progress import Progress
from glossator.writing.language_model import ROOM
from glossator.writing.local import TOKENIZER

CONFIG, CHECKPOINT = "config.json", "model.safetensors"
BASE_FILES = CONFIG, TOKENIZER, CHECKPOINT
BLOCK = 64
_EMBEDDINGS, _HEAD = "model.embed_tokens.weight", "lm_head.weight"


def digest_of_base(base: Path) -> str:
    return store.digest_of([store.sha256(base / name) for name in BASE_FILES])


def _rotation() -> np.ndarray:
    """A Hadamard matrix. It spreads out the few huge values that would spoil a row's rounding."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < BLOCK:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(BLOCK**0.5)


def _floats(stored: np.ndarray) -> np.ndarray:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    if stored.dtype == np.uint16:
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32)


def converted(base: Path, adapter: Mapping[str, np.ndarray], progress: Progress) -> Arrays:
    """`base` is a folder with the model's files, as Hugging Face keeps them."""
    config, stored = json.loads((base / CONFIG).read_bytes()), store.map_arrays(base / CHECKPOINT)
    size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    theta = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
    angles = np.outer(np.arange(ROOM), theta ** (-np.arange(0, size, 2) / size))
    arrays = {"cosines": np.cos(angles).astype("f4"), "sines": np.sin(angles).astype("f4")}
    arrays["rotation"] = rotation = _rotation()
    stored.setdefault(_HEAD, stored[_EMBEDDINGS])
    arrays |= quantised({"tokens.weight": _floats(stored.pop(_EMBEDDINGS))})
    for done, (name, own) in enumerate(stored.items()):
        progress("Quantising the writer", done, len(stored))
        weights, layer = _floats(own), name.removesuffix(".weight")
        if f"{layer}.up" in adapter:
            weights += _floats(adapter[f"{layer}.up"]) @ _floats(adapter[f"{layer}.down"])
        if name == _HEAD:
            weights -= weights.mean(0)  # which changes no probability, and rounds better
        if weights.ndim == 2:
            weights = (weights.reshape(-1, BLOCK) @ rotation).reshape(weights.shape)
        arrays |= quantised({name: weights})
    return arrays
