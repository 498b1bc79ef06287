"""Minimum Bayes risk: of many sampled glosses, the one that is most like the rest."""

from collections.abc import Iterator, Sequence

import numpy as np

from glossator.pipeline.candidates import Written
from glossator.pipeline.ranker import Ranker
from glossator.sources import Query
from glossator.text.target import Use
from glossator.text.tokens import tokenize

# Chosen on bench-en dev.
WEIGHTS = {
    "words": 1.0,
    "pairs": 1.0,
    "meaning": 0.3,
    "headword": 0.4,
    "context": 0.4,
    "fluency": 0.02,
    "length": -0.07,  # a rambling gloss is a little like every other
}


def _overlap(glosses: Sequence[list[str]], size: int) -> np.ndarray:
    """Each gloss's mean F1 with the others, over runs of `size` words."""
    runs = [{tuple(own[at : at + size]) for at in range(len(own) - size + 1)} for own in glosses]
    columns = {run: n for n, run in enumerate(set().union(*runs))}
    held = np.zeros((len(runs), len(columns)), np.float32)
    for row, own in zip(held, runs, strict=True):
        row[[columns[run] for run in own]] = 1
    counts = held.sum(1)
    scores = 2 * held @ held.T / np.maximum(counts[:, None] + counts, 1)
    return (scores.sum(1) - scores.diagonal()) / len(runs)


def choose(
    ranker: Ranker, queries: Sequence[Query], drawn: Sequence[Sequence[Written]]
) -> Iterator[str]:
    """With no word vectors, the gloss encoder has no say."""
    contexts, _ = ranker.read_contexts([query.use or Use("", "", "") for query in queries])
    headwords, _ = ranker.read_words(ranker.word_inputs([query.word for query in queries]))
    for samples, context, headword in zip(drawn, contexts, headwords, strict=True):
        texts = [sample.text for sample in samples]
        words, read = [tokenize(text) for text in texts], ranker.read_glosses(texts)
        evidence = {
            "words": _overlap(words, 1),
            "pairs": _overlap(words, 2),
            "meaning": read.for_word @ read.for_word.mean(0),
            "headword": read.for_word @ headword,
            "context": read.for_context @ context,
            "fluency": np.array([sample.log_probability / sample.pieces for sample in samples]),
            "length": np.log1p([len(own) for own in words]),
        }
        yield texts[np.argmax(sum(WEIGHTS[name] * evidence[name] for name in WEIGHTS))]
