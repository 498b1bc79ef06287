"""Groups a word's uses into senses. The vectors are rows of length 1, or zero."""

import numpy as np

from glossator.arrays import unit

FEWEST_USES = 3
_FIRST_GROUPS, _USES_A_GROUP, _TRIES, _ROUNDS = 10, 10, 5, 20
_NEIGHBOURS = 10


def _sums(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return (labels == np.unique(labels)[:, None]).astype(rows.dtype) @ rows


def _k_means(rows: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """On the sphere. Each first centre keeps its own row, so that no group is empty."""
    seeds = random.choice(len(rows), count, replace=False)
    labels = (rows @ rows[seeds].T).argmax(1)
    labels[seeds] = np.arange(count)
    return _settled(rows, labels)


def _settled(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Moves each row to the nearest centre. Its own is taken without it, or it would stay put."""
    labels = np.unique(labels, return_inverse=True)[1]
    every, squares = np.arange(len(rows)), np.vecdot(rows, rows)
    for _ in range(_ROUNDS):
        sums = _sums(rows, labels)
        dots, lengths = rows @ sums.T, np.tile(np.vecdot(sums, sums), (len(rows), 1))
        lengths[every, labels] += squares - 2 * dots[every, labels]
        dots[every, labels] -= squares
        cosines = dots / np.sqrt(np.maximum(lengths, 1e-6))
        moved = cosines.argmax(1)
        for group in set(range(len(sums))) - set(moved.tolist()):
            moved[labels == group] = group
        if (moved == labels).all() or len(np.unique(moved)) < len(sums):
            break
        labels = moved
    return labels


def likeness(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Cosines of the groups' true centres: a row's product with itself is left out."""
    sums, sizes = _sums(rows, labels), np.bincount(labels)
    between = sums @ sums.T / np.outer(sizes, sizes)
    own = np.vecdot(sums, sums) - np.bincount(labels, np.vecdot(rows, rows))
    within = np.where(sizes > 1, own / np.maximum(sizes * (sizes - 1), 1), 1).clip(min=1e-3)
    return between / np.sqrt(np.outer(within, within))


def _by_size(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0, largest first."""
    labels = np.unique(labels, return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _merged(
    rows: np.ndarray, labels: np.ndarray, same: float, count: int | None, fewest: int
) -> np.ndarray:
    """Nearest first, until `count` groups remain, or none are as alike as `same`."""
    while (labels := _by_size(labels)).max() + 1 > (count or 1):
        alike, sizes = likeness(rows, labels), np.bincount(labels)
        costs = 1 - alike
        if count and (costs + np.eye(len(sizes))).min() > 1 - same:
            # Two meanings must be joined, so join those by which the fewest uses are misplaced.
            costs *= np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
        np.fill_diagonal(costs, np.inf)
        if sizes[-1] < fewest:
            costs[:-1] = np.inf
        one, other = np.unravel_index(costs.argmin(), costs.shape)
        if not count and sizes[-1] >= fewest and alike[one, other] < same:
            break
        labels = np.where(labels == other, one, labels)
    return labels


def group(rows: np.ndarray, same: float, count: int | None = None) -> np.ndarray:
    """A label for each row. Too many groups are made, and merged until `count` or unlike remain.

    Two are alike if their `likeness` passes `same`. K-means alone would cut a common sense in two
    before it found a rare one.
    """
    first = min(_FIRST_GROUPS, len(rows) // _USES_A_GROUP + 2, len(rows) // FEWEST_USES or 1)
    first = min(max(first, count + 1 if count else 0), len(rows))
    random = np.random.default_rng(0)
    tries = (_k_means(rows, first, random) for _ in range(_TRIES))
    labels = max(tries, key=lambda found: np.linalg.norm(_sums(rows, found), axis=1).sum())
    return _by_size(_settled(rows, _merged(rows, labels, same, count, FEWEST_USES)))


def regrouped(rows: np.ndarray, labels: np.ndarray, same: float, count: int | None) -> np.ndarray:
    """From given groups, however small. If `count` asks for more, the widest are halved."""
    labels = _merged(rows, labels, same, count, 1)
    while labels.max() + 1 < min(count or 0, len(rows)):
        sizes, sums = np.bincount(labels), _sums(rows, labels)
        spreads = np.where(sizes > 1, sizes - np.vecdot(sums, sums) / sizes, -np.inf)
        widest = np.flatnonzero(labels == spreads.argmax())
        labels[widest[group(rows[widest], same, 2) == 1]] = len(sizes)
    return _by_size(labels)


def typicality(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How near each row is to its group's centre, less its nearness to the next."""
    cosines = rows @ unit(_sums(rows, labels)).T
    own = labels[:, None] == np.arange(cosines.shape[1])
    return cosines[own] - cosines.max(1, where=~own, initial=0)


def map_positions(rows: np.ndarray) -> np.ndarray:
    """Two coordinates from 0 to 1 for each row. They do not depend on any grouping."""
    near = np.argsort(-rows @ rows.T, axis=1)[:, : min(_NEIGHBOURS, len(rows) // 4 + 1)]
    smooth = unit(unit(rows[near].sum(1)) + rows / 2)
    smooth -= smooth.mean(0)
    places = np.zeros((len(rows), 2))
    axes = np.linalg.eigh(smooth @ smooth.T)[1][:, :-3:-1]
    places[:, : axes.shape[1]] = axes
    spans = np.ptp(places, axis=0)
    return np.where(spans > 1e-6, (places - places.min(0)) / np.maximum(spans, 1e-6), 0.5)
