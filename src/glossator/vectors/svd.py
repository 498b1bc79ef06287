"""Randomised truncated SVD (Halko, Martinsson and Tropp 2011) of a sparse float32 matrix."""

import numpy as np
from numba import njit
from scipy import sparse

from glossator.progress import Progress, silent
from glossator.vectors.threads import over_rows

OVERSAMPLING = 20
POWER_ITERATIONS = 3
_TILE_BYTES = 1 << 19  # half of a typical L2 cache
_ROWS_AT_ONCE = 8192


@njit(cache=True, nogil=True, fastmath=True)
def _multiply_rows(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    out: np.ndarray,
    first: int,
    stop: int,
) -> None:
    """Walks the columns a tile at a time, so that the rows of `dense` in use stay in cache.

    Cells are taken four at a time, which saves three loads and stores of the output row.
    """
    width = dense.shape[1]
    tile = max(_TILE_BYTES // (4 * width), 1)
    cursors = pointers[first:stop].copy()
    for limit in range(tile, len(dense) + tile, tile):
        for row in range(first, stop):
            at, end = cursors[row - first], pointers[row + 1]
            while at + 3 < end and columns[at + 3] < limit:
                a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
                p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
                for k in range(width):
                    out[row, k] += (
                        p * dense[a, k] + q * dense[b, k] + r * dense[c, k] + s * dense[d, k]
                    )
                at += 4
            cursors[row - first] = at
    for row in range(first, stop):
        for at in range(cursors[row - first], pointers[row + 1]):
            for k in range(width):
                out[row, k] += values[at] * dense[columns[at], k]


def _aligned_zeros(rows: int, width: int) -> np.ndarray:
    """Starts on a cache line; NumPy's own arrays make every wide load straddle two."""
    flat = np.zeros(rows * width + 16, np.float32)
    skip = -flat.ctypes.data % 64 // 4
    return flat[skip : skip + rows * width].reshape(rows, width)


def _multiply(matrix: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    out = _aligned_zeros(matrix.shape[0], dense.shape[1])
    arrays = matrix.indptr, matrix.indices, matrix.data, dense, out
    over_rows(lambda first, stop: _multiply_rows(*arrays, first, stop), matrix.indptr)
    return out


def _spectrum(tall: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Singular values and right vectors, largest first, from the Gram matrix in float64."""
    gram = np.zeros((tall.shape[1],) * 2)
    for start in range(0, len(tall), _ROWS_AT_ONCE):
        rows = tall[start : start + _ROWS_AT_ONCE].astype(np.float64)
        gram += rows.T @ rows
    squares, axes = np.linalg.eigh(gram)
    singular = np.sqrt(np.maximum(squares[::-1], 0))
    singular[singular < 1e-6 * singular[0]] = 0  # below float32's reach
    return singular, axes[:, ::-1]


def _whiten(tall: np.ndarray, singular: np.ndarray, axes: np.ndarray) -> np.ndarray:
    scaled = np.divide(axes, singular, out=np.zeros_like(axes), where=singular > 0)
    return np.matmul(tall, scaled.astype(np.float32), out=_aligned_zeros(len(tall), len(singular)))


def truncated_svd(
    matrix: sparse.csc_array, rank: int, seed: int, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, S and V with `matrix ≈ U · diag(S) · Vᵀ`."""
    forward, backward = matrix.tocsr(), matrix.T
    basis = _aligned_zeros(matrix.shape[1], min(rank + OVERSAMPLING, matrix.shape[1]))
    np.random.default_rng(seed).standard_normal(dtype=np.float32, out=basis)
    products = [forward, backward] * (POWER_ITERATIONS + 1)
    for done, factor in enumerate(products):
        progress("Factorising", done, len(products))
        previous, image = basis, _multiply(factor, basis)
        singular, axes = _spectrum(image)
        basis = _whiten(image, singular, axes)
    progress("Factorising", len(products), len(products))
    left = previous @ axes[:, :rank].astype(np.float32)
    return left, singular[:rank].astype(np.float32), basis[:, :rank]
