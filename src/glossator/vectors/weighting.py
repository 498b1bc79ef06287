"""Turns counts into the matrix that is factorised."""

from typing import Literal

import numpy as np
from scipy import sparse

Weight = Literal["raw", "log", "pmi", "ppmi"]
_CELLS_AT_ONCE = 1 << 22


def weigh(counts: sparse.csc_array, weight: Weight) -> sparse.csc_array:
    """PMI is the textbook form in base 2, with 0 for a pair that was never seen."""
    values = counts.data.astype(np.float32)
    if weight == "log":
        np.log1p(values, out=values)
    elif weight != "raw":
        ones = np.ones(counts.shape[0])
        log_rows = np.log2(np.maximum(counts @ ones, 1)).astype(np.float32)
        column_sums = ones @ counts
        log_shares = np.log2(np.maximum(column_sums, 1) / column_sums.sum()).astype(np.float32)
        np.log2(values, out=values)
        values -= np.repeat(log_shares, np.diff(counts.indptr))
        for start in range(0, len(values), _CELLS_AT_ONCE):
            cells = slice(start, start + _CELLS_AT_ONCE)
            values[cells] -= log_rows[counts.indices[cells]]
        if weight == "ppmi":
            np.maximum(values, 0, out=values)
    return sparse.csc_array((values, counts.indices, counts.indptr), shape=counts.shape)
