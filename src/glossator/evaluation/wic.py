"""Word-in-Context accuracy, with the threshold found as in the Tiny Attention paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glossator.arrays import unit
from glossator.encoders.encoder import Encoder
from glossator.errors import GlossatorError
from glossator.evaluation.metrics.intervals import mean_interval
from glossator.evaluation.wic_files import Pair, read_wic
from glossator.files.opening import PathLike
from glossator.models import Models
from glossator.vectors.attention.methods import Method, contextual_vectors, method_named
from glossator.vectors.exchange import VectorsLike, load_vectors
from glossator.vectors.space import Vectors

THRESHOLDS = np.linspace(-1, 1, 101)  # steps of 0.02
FOLDS = 10


@dataclass(frozen=True)
class WicResult:
    """`threshold` is from all of dev. With no test set, `accuracy` is cross-validated on dev."""

    method: str
    accuracy: float
    interval: tuple[float, float]
    auc: float
    threshold: float
    dev_accuracy: float
    pairs: int
    unknown_targets: int


def similarities(pairs: Sequence[Pair], vectors: Vectors, method: Method | Encoder) -> np.ndarray:
    uses = [pair.first for pair in pairs] + [pair.second for pair in pairs]
    rows = (
        method.uses(uses)
        if isinstance(method, Encoder)
        else contextual_vectors(uses, vectors, method)
    )
    first, second = np.split(unit(rows), 2)
    return (first * second).sum(axis=1)


def best_threshold(scores: np.ndarray, same: np.ndarray) -> float:
    accuracies = ((scores >= THRESHOLDS[:, None]) == same).mean(axis=1)
    return round(float(THRESHOLDS[accuracies.argmax()]), 2)


def cross_validated(scores: np.ndarray, same: np.ndarray) -> np.ndarray:
    """Whether each pair is judged right by a threshold from the other folds."""
    # Runs of rows, because neighbouring pairs share a lemma and a sentence.
    folds = np.arange(len(same)) * FOLDS // len(same)
    right = np.zeros(len(same), bool)
    for fold in np.unique(folds):
        threshold = best_threshold(scores[folds != fold], same[folds != fold])
        right[folds == fold] = (scores[folds == fold] >= threshold) == same[folds == fold]
    return right


def auc(scores: np.ndarray, same: np.ndarray) -> float:
    if same.all() or not same.any():
        return 0.5
    different = np.sort(scores[~same])
    below = sum(np.searchsorted(different, scores[same], side) for side in ("left", "right"))
    return float(np.mean(below) / 2 / len(different))


def evaluate(
    dev: Sequence[Pair],
    test: Sequence[Pair] | None,
    vectors: Vectors,
    method: Method | Encoder,
    name: str,
) -> WicResult:
    pairs, scores = dev, similarities(dev, vectors, method)
    same = np.array([pair.same for pair in dev])
    threshold = best_threshold(scores, same)
    dev_accuracy = float(((scores >= threshold) == same).mean())
    if test is not None:
        pairs, scores = test, similarities(test, vectors, method)
        same = np.array([pair.same for pair in test])
        right = (scores >= threshold) == same
    elif len(dev) < FOLDS:
        raise GlossatorError(f"Cross-validation needs {FOLDS} pairs or more. Give a test file.")
    else:
        right = cross_validated(scores, same)
    uses = [use for pair in pairs for use in (pair.first, pair.second)]
    uses *= not isinstance(method, Encoder)  # which reads any word
    return WicResult(
        method=name,
        accuracy=float(right.mean()),
        interval=mean_interval(right),
        auc=auc(scores, same),
        threshold=threshold,
        dev_accuracy=dev_accuracy,
        pairs=len(pairs),
        unknown_targets=sum(not vectors.find_parts(vectors.known_form(use)) for use in uses),
    )


def evaluate_wic(
    dev: PathLike,
    test: PathLike | None = None,
    vectors: VectorsLike = None,
    *,
    method: str = "heads",
    encoder: PathLike | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
) -> WicResult:
    """Accuracy on `test` with the threshold from `dev`, or cross-validated on `dev` alone.

    It scores Tiny Attention, or a sense encoder: `encoder`, or the one for `language`.
    """
    chosen: Method | Encoder
    if encoder or (language and vectors is None):
        models = Models(encoder=encoder, language=language)
        space, chosen, method = models.vectors, models.encoder, "encoder"
    else:
        chosen = method_named(method, space := load_vectors(vectors))
    dev_pairs = read_wic(Path(dev), space.language, encoding)
    test_pairs = None if test is None else read_wic(Path(test), space.language, encoding)
    return evaluate(dev_pairs, test_pairs, space, chosen, method)
