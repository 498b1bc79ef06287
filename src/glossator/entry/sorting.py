"""Sorts a word's uses: into its dictionary's senses, and into clusters where none fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from glossator.corpus.concordance import Citation
from glossator.dictionary.types import Sense
from glossator.encoders.static import softmax
from glossator.entry import grouping
from glossator.entry.novelty import Novelty
from glossator.entry.sampling import Read
from glossator.entry.use_vectors import UseVectors
from glossator.reading.choosing import USUAL_WEIGHTS
from glossator.reading.search import Search
from glossator.vectors.space import unit

# Two groups are one sense above this likeness: by an encoder, with vectors too, or by those.
_SAME_ALONE, _SAME_WITH_VECTORS, _SAME_STATIC = 0.9, 0.85, 0.33
# New senses are parted less finely, and a dictionary is slow to be told that it has none right.
_NEW_SAME_SOONER, _NEARLY_ALL, _ALL_NEW_ABOVE = 0.06, 0.8, 0.08
# What static vectors add beside a sense encoder: to a use's row, and to a sense's score.
_STATIC_ROW, _STATIC_FIT = 0.8, 4.0
# A use's scores lean on its nearest neighbours', and away from what all the word's uses share.
_NEIGHBOURS, _SMOOTHING, _CONTRAST, _CONTRAST_FROM = 5, 0.4, 1.0, 10
_CLEAR, _FEW_USES, _IMPOSSIBLE = 0.9, 30, -1e3


@dataclass
class Group:
    """`senses` are those that it stands for, commonest first. `new` says that none fits."""

    rows: np.ndarray
    senses: list[Sense] = field(default_factory=list)
    new: bool = False
    newness: float = 0.0


@dataclass(frozen=True)
class Sorted:
    """`vectors` place the uses. `shares` has each one's probability of each sense."""

    groups: list[Group]
    vectors: np.ndarray
    shares: np.ndarray


def _labels(groups: Sequence[Group]) -> tuple[np.ndarray, np.ndarray]:
    rows = np.concatenate([group.rows for group in groups])
    return rows, np.repeat(np.arange(len(groups)), [len(group.rows) for group in groups])


class Sorter:
    def __init__(self, search: Search, background: Sequence[Citation]) -> None:
        models = search.models
        self.encoder, self.static = models.encoder, models.static
        self._static_rows = UseVectors(models.static, background) if models.has_vectors else None
        self._is_static, self._weights = self.encoder is self.static, self.encoder.weights
        self._novelty = Novelty(search, self._static_rows)
        usual = _SAME_WITH_VECTORS if self._static_rows else _SAME_ALONE
        self.same = _SAME_STATIC if self._is_static else usual

    def vectors(self, reads: Sequence[Read]) -> np.ndarray:
        parts = [] if self._is_static else [np.stack([read.vector for read in reads])]
        if self._static_rows:
            parts.append(_STATIC_ROW * self._static_rows.of([read.citation for read in reads]))
        return unit(np.hstack(parts))

    def _scores(
        self, reads: Sequence[Read], senses: Sequence[Sense], fits: np.ndarray, vectors: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each use's probabilities as `define` has them, and its scores beside the other uses."""
        priors = np.array([[read.priors.get(s, _IMPOSSIBLE) for s in senses] for read in reads])
        priors[priors.max(1) == _IMPOSSIBLE] = 0
        alone = scores = (USUAL_WEIGHTS | self._weights)["dictionary.fit"] * fits
        if self._static_rows and not self._is_static:
            uses = [read.citation.use for read in reads]
            scores = scores + _STATIC_FIT * self.static.uses(uses) @ self.static.senses(senses).T
        if count := min(_NEIGHBOURS, len(reads) // 6):
            near = np.argsort(3 * np.eye(len(reads)) - vectors @ vectors.T, axis=1)[:, :count]
            for _ in range(2):
                scores = (1 - _SMOOTHING) * scores + _SMOOTHING * scores[near].mean(1)
        contrast = _CONTRAST * max(1 - _CONTRAST_FROM / len(reads), 0)
        return softmax(alone + priors), scores + contrast * (scores - scores.mean(0)) + priors

    def sort(
        self, reads: Sequence[Read], senses: Sequence[Sense], count: int | None = None
    ) -> Sorted:
        """Into `count` groups, or as many as can be told apart. The largest comes first."""
        vectors, every = self.vectors(reads), np.arange(len(reads))
        labels = grouping.group(vectors, self.same, None if senses else count)
        groups = [Group(every[labels == n], new=True) for n in range(labels.max() + 1)]
        if not senses:
            return Sorted(groups, vectors, np.zeros((len(reads), 0)))
        fits = np.stack([read.vector for read in reads]) @ self.encoder.senses(senses).T
        shares, scores = self._scores(reads, senses, fits, vectors)
        groups = self._new(groups, reads, senses, fits)
        groups = self._merged(groups, vectors, None, self.same - _NEW_SAME_SOONER)
        rest = np.setdiff1d(every, [row for group in groups for row in group.rows])
        if len(rest):
            known = _assigned(rest, scores, shares, senses)
            groups += self._merged(known, vectors, count and max(count - len(groups), 1), self.same)
        if count:
            groups = self._merged(groups, vectors, count, self.same)
        while count and len(groups) < min(count, len(reads)):
            taken = [sense for group in groups for sense in group.senses]
            widest = max(groups, key=lambda g: (len(g.rows) > 1, _spread(vectors[g.rows])))
            groups.append(_split_off(widest, vectors, scores, senses, taken))
        groups.sort(key=lambda group: -len(group.rows))
        return Sorted(groups, vectors, shares)

    def _new(
        self,
        clusters: list[Group],
        reads: Sequence[Read],
        senses: Sequence[Sense],
        fits: np.ndarray,
    ) -> list[Group]:
        for own in clusters:
            own.newness = self._novelty.of([reads[n] for n in own.rows], senses, fits[own.rows])
        new = [own for own in clusters if own.newness > 0]
        if sum(len(own.rows) for own in new) > _NEARLY_ALL * len(reads):
            return [
                own
                for own in new
                if own.newness > _ALL_NEW_ABOVE * len(own.rows) / (len(own.rows) + _CONTRAST_FROM)
            ]
        return new

    @staticmethod
    def _merged(
        groups: list[Group], vectors: np.ndarray, count: int | None, same: float
    ) -> list[Group]:
        """Likest first, and across parts of speech only where `count` demands it."""
        while len(groups) > (count or 1):
            rows, labels = _labels(groups)
            classes = np.array([g.senses[0].pos if g.senses else "" for g in groups])
            alike = grouping.likeness(vectors[rows], labels) - 2 * (classes[:, None] != classes)
            np.fill_diagonal(alike, -np.inf)
            if not count and alike.max() < same:
                break
            pair = np.unravel_index(alike.argmax(), alike.shape)
            kept, other = sorted(map(int, pair), key=lambda at: -len(groups[at].rows))
            one, two = groups[kept], groups[other]
            joined = np.concatenate([one.rows, two.rows]), one.senses + two.senses
            groups[kept] = Group(*joined, one.new and two.new, max(one.newness, two.newness))
            del groups[other]
        return groups


def _assigned(
    rows: np.ndarray, scores: np.ndarray, shares: np.ndarray, senses: Sequence[Sense]
) -> list[Group]:
    """A sense with few uses stands only if each of them, read alone, clearly has it."""
    scores, shares = scores[rows], shares[rows]
    clear = shares.max(1) > _CLEAR
    scores[clear, shares[clear].argmax(1)] += 3  # a rare sense has few neighbours of its own
    fewest = 1 + (len(rows) > _FEW_USES)
    while True:
        best = scores.argmax(1)
        columns, sizes = np.unique(best, return_counts=True)
        weak = [
            (size, column)
            for column, size in zip(columns, sizes, strict=True)
            if size < max(grouping.FEWEST_USES, len(rows) / 50)
            and (shares[best == column, column] > _CLEAR).sum() < fewest
        ]
        if not weak or len(columns) == 1:
            return [Group(rows[best == column], [senses[column]]) for column in columns]
        scores[:, np.setdiff1d(range(len(senses)), columns)] = -np.inf
        scores[:, min(weak, key=lambda w: (w[0], shares[:, w[1]].sum()))[1]] = -np.inf


def _spread(vectors: np.ndarray) -> float:
    return float(((vectors - vectors.mean(0)) ** 2).sum())


def _split_off(
    group: Group,
    vectors: np.ndarray,
    scores: np.ndarray,
    senses: Sequence[Sense],
    taken: Sequence[Sense],
) -> Group:
    """The half that has least of the group's sense. It takes another only if that fits it best."""
    labels = grouping.group(vectors[group.rows], 1, 2)
    halves = [group.rows[labels == n] for n in range(2)]
    if not group.senses:
        group.rows = halves[0]
        return Group(halves[1], [], group.new)
    column = senses.index(group.senses[0])
    group.rows, rows = sorted(halves, key=lambda own: -softmax(scores[own])[:, column].sum())
    best = senses[softmax(scores[rows]).sum(0).argmax()]
    if best in group.senses[1:]:
        group.senses.remove(best)
        return Group(rows, [best])
    return Group(rows, [best] * (best not in taken))
