"""Minimum Bayes risk: the gloss that is most like the decoder's samples."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from glossator.dictionary.query import Query
from glossator.encoders.static import StaticEncoder
from glossator.text.target import Use
from glossator.text.tokens import tokenize
from glossator.writing.writer import Written

# Chosen on bench-en dev.
WEIGHTS = {
    "words": 1.0,
    "pairs": 1.5,
    "meaning": 0.3,
    "headword": 0.4,
    "context": 0.4,
    "fluency": 0.02,
    "length": -0.1,  # a rambling gloss is a little like every other
}


def _runs(words: list[str], size: int) -> set[tuple[tuple[str, ...], int]]:
    """Repeats are numbered, so that saying a thing twice costs precision."""
    counts = Counter(tuple(words[at : at + size]) for at in range(len(words) - size + 1))
    return {(run, repeat) for run, count in counts.items() for repeat in range(count)}


def _overlap(glosses: Sequence[list[str]], voters: int, size: int) -> np.ndarray:
    """Each gloss's mean F1 with the first `voters`, itself aside, over runs of `size` words."""
    runs = [_runs(words, size) for words in glosses]
    columns = {run: n for n, run in enumerate(set().union(*runs))}
    held = np.zeros((len(runs), len(columns)), np.float32)
    for row, own in zip(held, runs, strict=True):
        row[[columns[run] for run in own]] = 1
    counts = held.sum(1)
    scores = 2 * held @ held[:voters].T / np.maximum(counts[:, None] + counts[:voters], 1)
    np.fill_diagonal(scores, 0)
    return scores.mean(1)


def choose(
    static: StaticEncoder,
    queries: Sequence[Query],
    drawn: Sequence[Sequence[Written]],
    searched: Sequence[Sequence[Written]],
) -> Iterator[str]:
    """A beam's glosses may be chosen but do not vote, since they are no fair draw.

    With no word vectors, the gloss encoder has no say.
    """
    contexts, _ = static.read_contexts([query.use or Use("", "", "") for query in queries])
    headwords, _ = static.read_words(static.word_inputs([query.word for query in queries]))
    for samples, beam, context, headword in zip(drawn, searched, contexts, headwords, strict=True):
        glosses, voters = [*samples, *beam], len(samples)
        texts = [gloss.text for gloss in glosses]
        words, read = [tokenize(text) for text in texts], static.read_glosses(texts)
        evidence = {
            "words": _overlap(words, voters, 1),
            "pairs": _overlap(words, voters, 2),
            "meaning": read.for_word @ read.for_word[:voters].mean(0),
            "headword": read.for_word @ headword,
            "context": read.for_context @ context,
            "fluency": np.array([gloss.log_probability / gloss.pieces for gloss in glosses]),
            "length": np.log1p([len(own) for own in words]),
        }
        yield texts[np.argmax(sum(WEIGHTS[name] * evidence[name] for name in WEIGHTS))]
