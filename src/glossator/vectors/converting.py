"""Converts vectors, and makes them smaller: fewer words and dimensions, a byte a number."""

from pathlib import Path
from typing import Literal, get_args

import numpy as np

from glossator.arrays import unit
from glossator.errors import GlossatorError
from glossator.files import writing
from glossator.files.opening import PathLike
from glossator.text.labels import check_language
from glossator.vectors import exchange
from glossator.vectors.exchange import VectorsLike, load_vectors
from glossator.vectors.space import KIND, Table, Vectors


def convert(
    vectors: VectorsLike,
    out: PathLike,
    *,
    format: Literal["folder"] | exchange.Format = "folder",
    syntagmatic: VectorsLike = None,
    words: int | None = None,
    dim: int | None = None,
    side_dim: int | None = None,
    int8: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> Vectors:
    """Writes vectors as a folder or in another tool's format, smaller if asked."""
    formats = ["folder", *get_args(exchange.Format)]
    if format not in formats:
        raise GlossatorError(f"There is no format '{format}'. Choose from: {', '.join(formats)}.")
    if any(size is not None and size < 1 for size in (words, dim, side_dim)):
        raise GlossatorError("--words, --dim and --side-dim must be 1 or more.")
    if format == "folder":
        writing.check_new_folder(Path(out), KIND, overwrite, vectors, syntagmatic)
    else:
        writing.check_new_file(Path(out), overwrite, vectors, syntagmatic)
    result = load_vectors(vectors, encoding=encoding)
    if syntagmatic is not None:
        result = exchange.with_sides(result, load_vectors(syntagmatic, encoding=encoding))
    if words or dim or side_dim or int8:
        result = compress(result, words, dim, side_dim, int8)
    if language:
        settings = result.settings | {"language": check_language(language)}
        result = Vectors(result.words, result.tables, result.counts, settings)
    if format == "folder":
        result.save(out, overwrite=overwrite)
    else:
        exchange.export(result, Path(out), format, overwrite)
    return result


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
