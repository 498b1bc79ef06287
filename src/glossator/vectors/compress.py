"""Smaller vectors: fewer words, fewer dimensions, and a byte for each number."""

import numpy as np

from glossator.vectors.space import Table, Vectors, unit


def compress(
    vectors: Vectors,
    words: int | None = None,
    dim: int | None = None,
    side_dim: int | None = None,
    int8: bool = False,
) -> Vectors:
    """Keeps the most frequent `words`. `dim` is for the word table, `side_dim` for the others."""
    ids = np.arange(min(words or len(vectors), len(vectors)))
    tables = {}
    for name in vectors.tables:
        rows = vectors.rows(name, ids)
        if name == "word" and dim and dim < rows.shape[1]:
            rows = rows @ _principal_axes(vectors, ids)[:, :dim]
        elif name != "word":
            # Left and right must keep the same axes, and the SVD has already sorted those.
            rows = rows[:, :side_dim]
        tables[name] = _quantise(rows) if int8 else Table(rows)
    counts = None if vectors.counts is None else vectors.counts[ids]
    settings = vectors.settings | {"compressed": {"dim": dim, "side_dim": side_dim, "int8": int8}}
    return Vectors(vectors.words[: len(ids)], tables, counts, settings)


def _principal_axes(vectors: Vectors, ids: np.ndarray) -> np.ndarray:
    """Weighted toward frequent words, which are most of any sentence."""
    rows = unit(vectors.rows("word", ids)) * vectors.frequencies[ids, None] ** 0.25
    return np.linalg.eigh(rows.T @ rows)[1][:, ::-1]


def _quantise(rows: np.ndarray) -> Table:
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-20) / 127
    return Table(np.round(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32))
