"""Agreement with human scores of word pairs: similarity, and SP-10K's plausibility."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glossator.arrays import unit
from glossator.documents.reading import corpus_files
from glossator.errors import GlossatorError
from glossator.evaluation.metrics.intervals import interval
from glossator.evaluation.pair_files import read_scored_pairs
from glossator.files.opening import Paths, paths_of
from glossator.vectors.exchange import VectorsLike, load_vectors
from glossator.vectors.space import UNKNOWN, Vectors

# The tables of the head and of its dependent, which precedes it unless it is an object.
_RELATIONS = {"amod": ("left", "right"), "nsubj": ("left", "right"), "dobj": ("right", "left")}


@dataclass(frozen=True)
class Correlation:
    """Spearman's ρ over the `known` pairs, of which both words have a vector."""

    spearman: float
    interval: tuple[float, float]
    known: int
    pairs: int


@dataclass(frozen=True)
class Correlations:
    mean_spearman: float
    sets: dict[str, Correlation]


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts + len(values)) / 2)[places]


def _spearman(ours: np.ndarray, theirs: np.ndarray) -> float:
    return float(unit(_centred_ranks(ours)) @ unit(_centred_ranks(theirs)))


def _correlate(path: Path, vectors: Vectors, tables: tuple[str, str], encoding: str) -> Correlation:
    pairs = read_scored_pairs(path, encoding)
    ids = np.array([[vectors.find(first), vectors.find(second)] for first, second, _ in pairs])
    known = (ids != UNKNOWN).all(axis=1)
    if known.sum() < 3:
        raise GlossatorError(f"The vectors know fewer than three of the pairs in {path}.")
    first, second = (unit(vectors.rows(t, i)) for t, i in zip(tables, ids[known].T, strict=True))
    ours, theirs = (first * second).sum(axis=1), np.array([pair[2] for pair in pairs])[known]
    bounds = interval(lambda chosen: _spearman(ours[chosen], theirs[chosen]), len(ours))
    return Correlation(_spearman(ours, theirs), bounds, len(ours), len(pairs))


def _together(sets: dict[str, Correlation]) -> Correlations:
    return Correlations(float(np.mean([result.spearman for result in sets.values()])), sets)


def evaluate_similarity(
    data: Paths, vectors: VectorsLike = None, *, encoding: str = "utf-8"
) -> Correlations:
    """How well cosines predict human similarity scores."""
    files, vectors = corpus_files(paths_of(data)), load_vectors(vectors)
    distinct = len({file.name for file in files}) == len(files)
    return _together(
        {
            file.name if distinct else str(file): _correlate(
                file, vectors, ("word", "word"), encoding
            )
            for file in files
        }
    )


def evaluate_sp10k(
    data: Paths, vectors: VectorsLike = None, *, encoding: str = "utf-8"
) -> Correlations:
    """How well association predicts the plausibility of SP-10K's pairs.

    A file's name says its relation. The two-step relations, such as `dobj_amod`, are skipped.
    """
    paths, vectors = paths_of(data), load_vectors(vectors)
    vectors.need_sides("SP-10K")
    sets = {}
    for file in corpus_files(paths):
        named = [relation for relation in _RELATIONS if relation in file.name.lower()]
        if len(named) == 1:
            if named[0] in sets:
                raise GlossatorError(f"{file} is a second file for {named[0]}. Give one.")
            sets[named[0]] = _correlate(file, vectors, _RELATIONS[named[0]], encoding)
    if not sets:
        raise GlossatorError(f"No file in {paths[0]} has amod, nsubj or dobj in its name.")
    return _together(sets)
