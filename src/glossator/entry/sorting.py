"""Sorts a word's uses into meanings, and says which of its dictionary's senses each one is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from glossator.dictionary.types import Candidate, Sense
from glossator.entry import grouping
from glossator.entry.sampling import Read
from glossator.entry.use_vectors import UseVectors
from glossator.reading.reader import Reader

_CLEAR, _FEW_USES = 0.75, 30
# A group stands for each sense that has this share of the support of its best.
_ALSO_MEANT = 0.3


@dataclass
class Group:
    """`senses` are those that it stands for, commonest first. `new` says that none fits.

    `newness` is above 0 if it is new, and grows with the evidence.
    """

    rows: np.ndarray
    senses: list[Sense] = field(default_factory=list)
    new: bool = False
    newness: float = 0.0


@dataclass(frozen=True)
class Sorted:
    """`vectors` place the uses."""

    groups: list[Group]
    vectors: np.ndarray


class Sorter:
    def __init__(self, reader: Reader, space: UseVectors) -> None:
        self.reader, self.space = reader, space

    def _chances(
        self, reads: Sequence[Read], senses: Sequence[Sense]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each use's share of each sense, and its chance of none, as `define` would give them."""
        candidates, columns = tuple(map(Candidate, senses)), {s: n for n, s in enumerate(senses)}
        readings = {row: read.unit for row, read in enumerate(reads)}
        # Such as a name that was kept, or a use whose sense is not among those offered.
        strays = [row for row, read in enumerate(reads) if read.unit.sense not in columns]
        again = self.reader.weigh([(reads[row].unit, candidates) for row in strays])
        shares, none = np.zeros((len(reads), len(senses))), np.zeros(len(reads))
        for row, reading in (readings | dict(zip(strays, again, strict=True))).items():
            none[row] = reading.none
            for candidate, share in zip(reading.candidates, reading.shares, strict=True):
                if candidate.sense in columns:
                    shares[row, columns[candidate.sense]] = share
        return _by_meaning(shares, senses), none

    def sort(
        self, reads: Sequence[Read], senses: Sequence[Sense], count: int | None = None
    ) -> Sorted:
        """Into `count` groups, or as many as can be told apart. The largest comes first."""
        vectors, same = self.space.of(reads), self.space.same
        if not senses:
            labels = grouping.group(vectors, self.space.same_unlisted, count)
            return Sorted([Group(rows, new=True) for rows in _rows_of(labels)], vectors)
        shares, none = self._chances(reads, senses)

        def newness(rows: np.ndarray) -> float:
            return self.space.newness([reads[row] for row in rows], senses, none[rows])

        labels = grouping.group(vectors, same)
        # Clusters that the dictionary gives one sense are one, and a rare sense is a cluster too.
        for rows in _rows_of(labels):
            is_new = newness(rows) > 0
            if is_new and reads[0].unit.bar is None:
                none[rows] = 1  # word vectors give no use its own chance of none
            labels[rows] = -1 - rows[0] if is_new else shares[rows].sum(0).argmax()
        labels = _with_clear_senses(labels, shares * (1 - none[:, None]))
        labels = grouping.regrouped(vectors, labels, same, count)
        groups = [Group(rows, newness=newness(rows)) for rows in _rows_of(labels)]
        for group in groups:
            group.new = group.newness > 0
        _give_senses([group for group in groups if not group.new], shares, senses)
        return Sorted(groups, vectors)


def _by_meaning(shares: np.ndarray, senses: Sequence[Sense]) -> np.ndarray:
    """All of a meaning's share goes to the one of its senses that has most."""
    pooled, leaders = np.zeros_like(shares), dict[object, int]()
    for column in np.argsort(-shares.sum(0), kind="stable").tolist():
        pooled[:, leaders.setdefault(senses[column].identity, column)] += shares[:, column]
    return pooled


def _rows_of(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _with_clear_senses(labels: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """A use that clearly has a sense goes to it. In a large sample it takes two to start one."""
    best = np.where(chances.max(1) > _CLEAR, chances.argmax(1), -1)
    for sense in np.unique(best[best >= 0]):
        if sense in labels or (best == sense).sum() > (len(labels) > _FEW_USES):
            labels = np.where(best == sense, sense, labels)
    return labels


def _give_senses(groups: Sequence[Group], shares: np.ndarray, senses: Sequence[Sense]) -> None:
    """A sense goes to the one group that has most of it, and only if that group bears it out."""
    if not groups:
        return
    support = np.array([shares[group.rows].sum(0) for group in groups])
    for number, (group, own) in enumerate(zip(groups, support, strict=True)):
        order = np.argsort(-own, kind="stable")
        meant = [column for column in order if own[column] >= _ALSO_MEANT * own.max() > 0]
        group.senses = [senses[n] for n in meant if support[:, n].argmax() == number]
