"""The vectors by which uses are grouped: what sets each apart from the corpus's usual."""

from collections.abc import Callable, Sequence

import numpy as np

from glossator.corpus.concordance import Citation
from glossator.encoders.static import StaticEncoder
from glossator.vectors.space import unit

# For the encoder's reading, the topic and the syntax: its weight, and how far it is whitened.
_PARTS = ((1.0, 0.0), (1.0, 0.5), (0.7, 0.25))
_NEIGHBOURING_SENTENCES = 0.7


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


class UseVectors:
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

    def of(self, citations: Sequence[Citation]) -> np.ndarray:
        parts = zip(self._parts(citations), self._whiteners, _PARTS, strict=True)
        return unit(np.hstack([weight * unit(whiten(part)) for part, whiten, (weight, _) in parts]))
