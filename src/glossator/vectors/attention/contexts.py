"""A batch of uses as flat arrays, one element for each known context word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from glossator.arrays import unit
from glossator.text.target import Use
from glossator.text.tokens import tokenize
from glossator.vectors.space import UNKNOWN, Vectors


@dataclass(frozen=True)
class Reading:
    """What one head saw: a weight for each context word, and a vector for each use."""

    name: str
    share: float
    weights: np.ndarray
    vectors: np.ndarray


class Contexts:
    def __init__(self, uses: Sequence[Use], space: Vectors) -> None:
        self.space, self.size = space, len(uses)
        self.targets = [space.known_form(use) for use in uses]
        sides = [tokenize(side) for use in uses for side in (use.before, use.after)]
        lengths = np.array([len(side) for side in sides]).reshape(-1, 2)
        rows = np.fromiter(
            map(space.index.get, chain.from_iterable(sides), repeat(UNKNOWN)), np.intp
        )
        totals = lengths.sum(axis=1)
        owners = np.repeat(np.arange(self.size), totals)
        places = np.arange(len(rows)) - (np.cumsum(totals) - totals)[owners]
        offsets = places - lengths[owners, 0]
        known = rows != UNKNOWN
        self.rows = rows[known]
        self.owners = owners[known]
        # Each word's index among its use's context words, unknown ones included.
        self.places = places[known]
        self.offsets = (offsets + (offsets >= 0))[known]  # -1 just before the target, 1 just after
        self.starts = np.searchsorted(self.owners, np.arange(self.size + 1))
        # A table is read once for each distinct word, not once for each occurrence.
        self._distinct, self._indices = np.unique(self.rows, return_inverse=True)
        self._tables: dict[tuple[str, bool], np.ndarray] = {}

    def table(self, name: str, centre: bool) -> np.ndarray:
        if (name, centre) not in self._tables:
            read = self.space.centred if centre else self.space.rows
            self._tables[name, centre] = read(name, self._distinct)
        return self._tables[name, centre]

    def each_word(self, name: str, centre: bool, chosen: np.ndarray) -> np.ndarray:
        return self.table(name, centre)[self._indices[chosen]]

    def weighted_sums(self, weights: np.ndarray, name: str, centre: bool) -> np.ndarray:
        table, chosen = self.table(name, centre), np.flatnonzero(weights)
        indices, shares = self._indices[chosen], weights[chosen]
        edges = np.searchsorted(self.owners[chosen], np.arange(self.size + 1))
        counts, sums = np.diff(edges), np.zeros((self.size, table.shape[1]), np.float32)
        for count in np.unique(counts[counts > 0]):  # uses with as many words make one product
            rows = np.flatnonzero(counts == count)
            for some in np.array_split(rows, -(-len(rows) * count // 512))[: len(rows)]:
                own = edges[some, None] + np.arange(count)
                sums[some] = (shares[own][:, None] @ table[indices[own]])[:, 0]
        return sums

    def normalised(self, weights: np.ndarray) -> np.ndarray:
        """Scaled to add up to 1 in each use."""
        totals = np.bincount(self.owners, weights, self.size)
        return (weights / np.maximum(totals, 1e-30)[self.owners]).astype(np.float32)

    @cached_property
    def has_target(self) -> np.ndarray:
        return np.array([bool(self.space.find_parts(target)) for target in self.targets])

    def cosines(
        self, target_table: str, table: str, chosen: np.ndarray, centre: bool
    ) -> np.ndarray:
        """Of each chosen word with its use's target: 0 if that is unknown."""
        targets = unit(self.space.of_phrases(target_table, self.targets, centre))
        words = self.table(table, centre) if centre else unit(self.table(table, centre))
        result = np.empty(len(chosen), np.float32)
        for start in range(0, len(chosen), 256):  # pieces that stay in cache
            some = chosen[start : start + 256]
            pairs = words[self._indices[some]], targets[self.owners[some]]
            result[start : start + 256] = np.vecdot(*pairs)
        return result

    def similarity(self, centre: bool) -> np.ndarray:
        return self.cosines("word", "word", np.arange(len(self.rows)), centre)

    def association(self, centre: bool) -> np.ndarray:
        """For `a` before `b`, the cosine of a's right vector and b's left vector."""
        result = np.empty(len(self.rows), np.float32)
        before, after = np.flatnonzero(self.offsets < 0), np.flatnonzero(self.offsets > 0)
        result[before] = self.cosines("left", "right", before, centre)
        result[after] = self.cosines("right", "left", after, centre)
        return result
