"""The evidence by which `find` ranks words for a description."""

import numpy as np

from glossator.encoders.static import StaticEncoder
from glossator.text.lemmas import lemma_of
from glossator.text.tokens import tokenize

USUAL_WEIGHTS = {
    "find.fit": 14.0,  # the gloss encoder's match with the word
    "find.frequency": 0.5,
    "find.common": -0.5,  # as common as a function word
    "find.lemma": 1.5,  # not an inflected form
    "find.used": -3.0,  # the description holds the word
    "find.stem": 2.5,  # the description holds a word that begins alike
}
SHORTLIST = 500
_STEM = 4


def weights_of(static: StaticEncoder) -> np.ndarray:
    return np.array([static.weights.get(name, usual) for name, usual in USUAL_WEIGHTS.items()])


def _log_frequencies(static: StaticEncoder) -> np.ndarray:
    logs = np.log(static.vectors.frequencies)
    return logs - logs.mean()


def shortlist(
    static: StaticEncoder, fits: np.ndarray, allowed: np.ndarray, size: int
) -> np.ndarray:
    """The rows that are worth the slower evidence. `fits` has a cosine for every word."""
    rough = (fits + np.minimum(_log_frequencies(static), 3) / 28)[allowed]
    if len(allowed) <= size:
        return allowed
    return allowed[np.argpartition(-rough, size)[:size]]


def word_features(
    static: StaticEncoder, description: str, words: list[str], fits: np.ndarray
) -> np.ndarray:
    """A row for each word, in the order of USUAL_WEIGHTS. A word need not have a vector."""
    vectors, used = static.vectors, set(tokenize(description))
    stems: dict[str, float] = {}
    for word in used:
        if len(word) >= _STEM:
            rarity = float(static.damping[vectors.find(word)]) if word in vectors else 1.0
            stems[word[:_STEM]] = max(rarity, stems.get(word[:_STEM], 0))
    # An unknown word's row is -1, the rarest word's.
    frequency = _log_frequencies(static)[[vectors.find(word) for word in words]]
    return np.column_stack(
        [
            fits,
            frequency,
            np.maximum(frequency - 5, 0),
            [lemma_of(word, vectors.language) == word for word in words],
            [word in used for word in words],
            [stems.get(word[:_STEM], 0) for word in words],
        ]
    )
