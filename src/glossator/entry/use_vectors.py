"""The vectors by which uses are grouped, and what tells that a group's meaning is new."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from glossator.arrays import unit
from glossator.corpus.concordance import Citation
from glossator.dictionary.types import Sense
from glossator.encoders.encoder import Encoder
from glossator.encoders.static import StaticEncoder
from glossator.entry.sampling import Read
from glossator.reading.weights import GROUPS_NEW, GROUPS_SAME, GROUPS_UNLISTED, Weights

# For the encoder's reading, the topic and the syntax: its weight, and how far it is whitened.
_PARTS = ((1.0, 0.0), (1.0, 0.5), (0.7, 0.25))
_NEIGHBOURING_SENTENCES, _STATIC_MATCH = 0.7, 0.25
_PRIOR_USES = 10


class UseVectors(Protocol):
    same: float
    """Two groups have one meaning above this likeness."""
    same_unlisted: float
    """The same, where no dictionary can tell that two topics have one sense."""

    def of(self, reads: Sequence[Read]) -> np.ndarray:
        """Rows of length 1."""

    def without_topic(self, rows: np.ndarray) -> np.ndarray:
        """As far as that can be done. Two corpora differ in topics, whatever their meanings."""

    def newness(self, reads: Sequence[Read], senses: Sequence[Sense], none: np.ndarray) -> float:
        """Above 0 if these uses have none of the senses. `none` has the reader's chances."""


def use_vectors(encoder: Encoder, background: Sequence[Citation]) -> UseVectors:
    if isinstance(encoder, StaticEncoder):
        return _FromWordVectors(encoder, background)
    return _FromReader(encoder)


def _weighed(evidence: float, uses: int) -> float:
    return evidence * uses / (uses + _PRIOR_USES)


class _FromReader:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder, self.weights = encoder, Weights(encoder.weights)
        self.same, self.same_unlisted = self.weights[GROUPS_SAME], self.weights[GROUPS_UNLISTED]

    def of(self, reads: Sequence[Read]) -> np.ndarray:
        return unit(np.stack([read.unit.vector for read in reads]))

    def without_topic(self, rows: np.ndarray) -> np.ndarray:
        return self.encoder.meanings(rows)

    def newness(self, reads: Sequence[Read], senses: Sequence[Sense], none: np.ndarray) -> float:
        return _weighed(float(none.mean()) - self.weights[GROUPS_NEW], len(reads))


def _whitener(usual: np.ndarray, power: float) -> Callable[[np.ndarray], np.ndarray]:
    """Centres rows, and shrinks the directions in which all the corpus varies."""
    centre = usual.mean(0)
    if not power:
        return lambda rows: rows - centre
    spread = usual - centre
    # From the smaller product, as imported vectors can be very wide.
    if spread.shape[1] <= len(spread):
        variances, axes = np.linalg.eigh(spread.T @ spread)
    else:
        variances, mixes = np.linalg.eigh(spread @ spread.T)
        axes = unit(mixes.T @ spread).T
    floor = max(variances.sum() / spread.shape[1], 1e-9)
    shrinking = 1 - (1 + variances.clip(min=0) / floor) ** -power
    return lambda rows: rows - centre - ((rows - centre) @ axes * shrinking) @ axes.T


class _FromWordVectors:
    """Word vectors say little of one use, so this takes what sets it apart from the corpus."""

    same = same_unlisted = 0.33

    def __init__(self, static: StaticEncoder, background: Sequence[Citation]) -> None:
        self.static = static
        parts = self._parts(background)
        self.usual_context = parts[0].mean(0)
        self._whiteners = [_whitener(p, power) for p, (_, power) in zip(parts, _PARTS, strict=True)]

    def _parts(self, citations: Sequence[Citation]) -> list[np.ndarray]:
        uses = [citation.use for citation in citations]
        heads = self.static.context_inputs(uses)
        topics = self.static.bags([f"{use.before} {use.after}" for use in uses])
        topics += _NEIGHBOURING_SENTENCES * self.static.bags([c.around for c in citations])
        syntax = heads[:, topics.shape[1] + 1 :]  # all but the first head, which is the topic's
        return [self.static.read_heads(heads)[0], unit(topics), syntax]

    def of(self, reads: Sequence[Read]) -> np.ndarray:
        citations = [read.citation for read in reads]
        parts = zip(self._parts(citations), self._whiteners, _PARTS, strict=True)
        return unit(np.hstack([weight * unit(whiten(part)) for part, whiten, (weight, _) in parts]))

    def without_topic(self, rows: np.ndarray) -> np.ndarray:
        return rows

    def newness(self, reads: Sequence[Read], senses: Sequence[Sense], none: np.ndarray) -> float:
        """Whether no gloss is near what sets these contexts apart."""
        contexts, _ = self.static.read_contexts([read.citation.use for read in reads])
        glosses = self.static.read_glosses([sense.gloss for sense in senses]).for_context
        own = unit(contexts.mean(0) - self.usual_context)
        return _weighed((_STATIC_MATCH - float((glosses @ own).max())) * glosses.any(), len(reads))
