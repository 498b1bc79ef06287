"""Systems that know nothing, or nearly nothing. A result means little until it beats them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from glossator.arrays import unit
from glossator.camf.model import Model
from glossator.camf.sources import GivenSource, PosSource, Source, Spaces, gather
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.evaluation.metrics.overlap import sense_bleu
from glossator.text.tokens import tokenize
from glossator.training.camf.generation import best_glosses

_ROWS_AT_ONCE = 2048


def constant_gloss(train: Sequence[Entry]) -> str:
    """Of the 100 training glosses with the commonest words, the best by sense-BLEU on train."""
    words = {entry.gloss: set(tokenize(entry.gloss)) for entry in train}
    counts = Counter(word for own in words.values() for word in own)
    usual = np.mean([len(own) for own in words.values()])
    common = sorted(
        words, key=lambda g: -sum(counts[w] for w in words[g]) / (len(words[g]) + usual)
    )
    sample = [train[i].gloss for i in np.random.default_rng(0).permutation(len(train))[:200]]
    return max(common[:100], key=lambda gloss: sum(sense_bleu(gloss, other) for other in sample))


def _joined(
    entries: Sequence[Entry], sources: Sequence[Source], spaces: Spaces, language: str
) -> np.ndarray:
    parts, queries = [], [Query.of(entry, language) for entry in entries]
    for source in sources:
        slots = gather([source], queries, spaces)
        vector = unit(np.hstack([unit(table) for table in slots.values()]))
        # At full weight, a shared part of speech would outweigh any likeness of meaning.
        parts.append(vector * (0.5 if isinstance(source, PosSource) else 1))
    return unit(np.hstack(parts))


def nearest_glosses(
    train: Sequence[Entry], entries: Sequence[Entry], model: Model | None
) -> list[str]:
    """The gloss of the training entry that is nearest in the model's or the files' vectors."""
    given = [GivenSource(name, len(row)) for name, row in entries[0].vectors.items()]
    reading = (model.sources, model.spaces, model.language) if model else (given, {}, "")
    asked = _joined(entries, *reading)
    closest, glosses = np.full(len(entries), -np.inf), [""] * len(entries)
    for start in range(0, len(train), _ROWS_AT_ONCE):
        cosines = asked @ _joined(train[start : start + _ROWS_AT_ONCE], *reading).T
        for row in np.flatnonzero(cosines.max(axis=1) > closest):
            closest[row] = cosines[row].max()
            glosses[row] = train[start + cosines[row].argmax()].gloss
    return glosses


def derangement(size: int) -> np.ndarray:
    """A seeded order in which nothing keeps its place."""
    cycle = np.random.default_rng(0).permutation(size)
    return np.roll(cycle, 1)[np.argsort(cycle)]


def shuffled_glosses(entries: Sequence[Entry], models: Sequence[Model]) -> list[str]:
    """What the model writes when each entry is given another entry's vectors."""
    others = derangement(len(entries))
    queries = [Query.of(entries[other], models[0].language) for other in others]
    return list(best_glosses(models, queries))
