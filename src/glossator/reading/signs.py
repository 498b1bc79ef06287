"""The signs of each word, for an encoder that was not trained to give them."""

from collections.abc import Mapping, Sequence

import numpy as np

from glossator.encoders.encoder import Encoder, Marked, Signs
from glossator.encoders.transformer import open_encoder
from glossator.files import store
from glossator.reading.kinds import plain_signs
from glossator.reading.weights import UNFIT_BELOW, USUAL_FIT

_BESIDE_THE_BAR = 0.1


def _fixed_bar(weights: Mapping[str, float]) -> float | None:
    """Encoders of format 1 predict no bar, so a fixed one comes from their manifest."""
    if UNFIT_BELOW in weights:
        return weights[UNFIT_BELOW] + _BESIDE_THE_BAR
    return weights[USUAL_FIT] - _BESIDE_THE_BAR if USUAL_FIT in weights else None


def read_with_signs(
    encoder: Encoder, sentences: Sequence[Marked], language: str
) -> tuple[np.ndarray, Signs]:
    """An encoder that gives no signs borrows them: from the English one, if it can."""
    vectors, signs = encoder.read(sentences)
    if signs:
        return vectors, signs
    if language == "en":
        signs = open_encoder(store.BUNDLED_ENCODER).signs(sentences)
    bar = _fixed_bar(encoder.weights)
    bars = None if bar is None else np.full(len(vectors), bar)
    # A phrase must then fit well to be meant. Word vectors cannot tell, and take every one.
    signs = signs or plain_signs(sentences, language, 1 if bar is None else -1)
    return vectors, signs._replace(bars=bars)
