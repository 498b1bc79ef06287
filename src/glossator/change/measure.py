"""How far a word's uses differ between two corpora, beyond what chance would give."""

import numpy as np

_WIDTH, _SHUFFLES = 0.25, 100


def change_between(old: np.ndarray, new: np.ndarray) -> float:
    """From each corpus's unit vectors: 0 if they could be from one, and 1 if no two are alike."""
    rows = np.vstack([old, new])
    alike = np.exp((rows @ rows.T - 1) / _WIDTH)
    np.fill_diagonal(alike, 0)
    later = np.arange(len(rows)) >= len(old)
    random = np.random.default_rng(0)
    sides = np.array([later, *(random.permutation(later) for _ in range(_SHUFFLES))], float)
    within = [
        np.vecdot(own @ alike, own) / max(n * (n - 1), 1)
        for own, n in ((1 - sides, len(old)), (sides, len(new)))
    ]
    between = np.vecdot((1 - sides) @ alike, sides) / (len(old) * len(new))
    found, *by_chance = 1 - between / np.sqrt(within[0] * within[1] + 1e-9)
    return round(float(np.clip(found - np.std(by_chance), 0, 1)), 4)
