"""Paradigmatic vectors from gensim's skip-gram."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH

from glossator.progress import Progress
from glossator.vectors.stream import BREAK
from glossator.vectors.threads import THREADS

# gensim ignores whatever follows this many tokens in a line, so longer lines are cut first.
LONGEST_LINE = MAX_WORDS_IN_BATCH // 10


class _Report(CallbackAny2Vec):
    def __init__(self, progress: Progress) -> None:
        self.progress, self.done = progress, 0

    def on_epoch_end(self, model: Word2Vec) -> None:
        self.done += 1
        self.progress("Skip-gram epochs", self.done, model.epochs)


def write_lines(shards: Iterable[np.ndarray], size: int, path: Path) -> None:
    """A sentence a line, with ranks for words so that no script can trouble gensim's reader."""
    names = np.array([b"%d " % rank for rank in range(size)] + [b"\n"], object)
    with path.open("wb") as out:
        for shard in shards:
            breaks = np.concatenate([[-1], np.flatnonzero(shard == BREAK), [len(shard)]])
            cuts = [
                cut
                for line in np.flatnonzero(np.diff(breaks) > LONGEST_LINE)
                for cut in range(breaks[line] + 1 + LONGEST_LINE, breaks[line + 1], LONGEST_LINE)
            ]
            for piece in np.array_split(np.insert(shard, cuts, BREAK), 16):
                out.write(b"".join(names[piece].tolist()))
            out.write(b"\n")


def skipgram(
    lines: Path,
    counts: np.ndarray,
    dim: int,
    window: int,
    epochs: int,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    tokens = int(counts.sum())
    model = Word2Vec(
        sg=1,
        vector_size=dim,
        window=window,
        min_count=1,
        epochs=epochs,
        seed=seed,
        workers=THREADS,
        # Thins words seen over about 2,000 times: a fixed rate would starve a small corpus.
        sample=float(np.clip(2000 / tokens, 1e-5, 0.5)),
    )
    keys = [str(rank) for rank in range(len(counts))]
    model.build_vocab_from_freq(dict(zip(keys, counts.tolist(), strict=True)))
    progress("Skip-gram epochs", 0, epochs)
    model.train(
        corpus_file=str(lines), total_words=tokens, epochs=epochs, callbacks=[_Report(progress)]
    )
    return model.wv[keys]
