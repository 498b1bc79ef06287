"""How far a word's uses differ between two corpora, beyond what chance would give."""

import numpy as np

_SHUFFLES = 200


def change_between(old: np.ndarray, new: np.ndarray) -> float:
    return 0.0
