"""Arithmetic that every kind of vector needs."""

import numpy as np


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.vecdot(rows, rows))[..., None]
    return rows / np.maximum(lengths, np.float32(1e-20))
