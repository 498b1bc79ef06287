"""A BERT model's weights as the encoder's graphs read them: renamed, rounded and end to end."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

FROZEN, TUNED = "base.bin", "weights.bin"
# Seven bits, since a CPU without VNNI adds pairs of byte products in 16 bits.
_LARGEST = 63
_BERT_NAMES = {
    r"embeddings\.word_embeddings": "tokens",
    r"embeddings\.position_embeddings": "positions",
    r"embeddings\.LayerNorm": "norm",
    r"encoder\.layer\.(\d+)\.attention\.self\.(\w+)": r"layers.\1.\2",
    r"encoder\.layer\.(\d+)\.attention\.output\.dense": r"layers.\1.mix",
    r"encoder\.layer\.(\d+)\.attention\.output\.LayerNorm": r"layers.\1.first_norm",
    r"encoder\.layer\.(\d+)\.intermediate\.dense": r"layers.\1.expand",
    r"encoder\.layer\.(\d+)\.output\.dense": r"layers.\1.contract",
    r"encoder\.layer\.(\d+)\.output\.LayerNorm": r"layers.\1.second_norm",
}

Arrays = dict[str, np.ndarray]


def renamed(checkpoint: Mapping[str, np.ndarray]) -> Arrays:
    """From Hugging Face's names to those of `training.encoder.network.Base`."""
    stored = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): table
        for name, table in checkpoint.items()
    }
    state = {
        re.sub(theirs, ours, name): table
        for name, table in stored.items()
        for theirs, ours in _BERT_NAMES.items()
        if re.match(theirs, name)
    }
    first_segment = stored["embeddings.token_type_embeddings.weight"][0]
    return state | {"positions.weight": state["positions.weight"] + first_segment}


def quantised(state: Mapping[str, np.ndarray]) -> Arrays:
    """Each matrix with a scale for each of its rows. Products want theirs transposed."""
    arrays = dict(state)
    for name, array in state.items():
        if array.ndim == 2:
            is_table = name.endswith(("tokens.weight", "positions.weight", "cases.weight"))
            scales = np.abs(array).max(1).clip(min=1e-12) / (127 if is_table else _LARGEST)
            numbers = array / scales[:, None]
            numbers = numbers.round(out=numbers).astype(np.int8)
            arrays[name] = numbers if is_table else numbers.T
            arrays[f"{name}.scales"] = scales[:, None] if is_table else scales
    return arrays


def write_weights(arrays: Arrays, path: Path) -> dict[str, int]:
    """Where each array starts. The same arrays always give the same bytes."""
    offsets = {}
    with path.open("wb") as file:
        for name in sorted(arrays):
            file.write(bytes(-file.tell() % 64))
            offsets[name] = file.tell()
            file.write(arrays[name].tobytes())
    return offsets
