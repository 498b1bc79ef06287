"""Reads a corpus once into word numbers on disk, so that it never has to fit in memory."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numba import njit

from glossator.documents.reading import read_blocks
from glossator.progress import Progress
from glossator.text.tokens import NON_SPACE, WORD, break_sentences, normalise
from glossator.vectors.threads import threaded_map

BREAK = -1
_RARE = -2
SHARD_TOKENS = 1 << 24


@cache
def _word_characters(tokenized: bool) -> np.ndarray:
    """The tokenizer's own pattern as a table, so that the kernel cannot disagree with it."""
    points = np.arange(sys.maxunicode + 1, dtype="<u4")
    alphabet = points.tobytes().decode("utf-32-le", "surrogatepass")
    table = np.zeros(len(points), np.bool_)
    for run in (NON_SPACE if tokenized else WORD).finditer(alphabet):
        table[run.start() : run.end()] = True
    return table


@njit(cache=True, nogil=True)
def _number_words(text: np.ndarray, in_word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each token and BREAK for each line end; and where each word first stands."""
    size = 16
    while size < len(text):
        size *= 2
    slots = np.full(size, -1, np.int32)
    spans = np.empty((len(text) // 2 + 1, 2), np.int32)
    numbers = np.empty(len(text), np.int32)
    tokens = words = at = 0
    while at < len(text):
        if not in_word[text[at]]:
            if text[at] == 10:
                numbers[tokens] = BREAK
                tokens += 1
            at += 1
            continue
        start, code = at, 2166136261
        while at < len(text) and in_word[text[at]]:
            code = ((code ^ text[at]) * 16777619) & 0xFFFFFFFF  # FNV-1a
            at += 1
        slot = code & (size - 1)
        while slots[slot] >= 0:
            first, stop = spans[slots[slot], 0], spans[slots[slot], 1]
            if stop - first == at - start:
                same = 0
                while first + same < stop and text[first + same] == text[start + same]:
                    same += 1
                if first + same == stop:
                    break
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot] = words
            spans[words, 0], spans[words, 1] = start, at
            words += 1
        numbers[tokens] = slots[slot]
        tokens += 1
    return numbers[:tokens], spans[:words]


def number_block(block: str, tokenized: bool) -> tuple[np.ndarray, list[str]]:
    """The block's tokens as indices into its own list of words."""
    if not tokenized:
        block = break_sentences(block)
    # Line by line, because most lines are ASCII and take the fast path.
    block = "\n".join(map(normalise, block.split("\n")))
    points = np.frombuffer(block.encode("utf-32-le", "replace"), "<u4")
    numbers, spans = _number_words(points, _word_characters(tokenized))
    return numbers, [block[start:stop] for start, stop in zip(*spans.T.tolist(), strict=True)]


@dataclass(frozen=True)
class TokenStream:
    path: Path
    words: list[str]
    counts: np.ndarray

    def vocabulary(self, min_count: int) -> np.ndarray:
        """The numbers of the words to keep, most frequent first."""
        order = np.argsort(-self.counts, kind="stable")
        return order[self.counts[order] >= min_count]

    def shards(self, vocabulary: np.ndarray) -> Iterator[np.ndarray]:
        """The stream in pieces, as ranks in `vocabulary`, with the other words dropped."""
        rank = np.full(len(self.words) + 1, _RARE, np.int32)
        rank[vocabulary] = np.arange(len(vocabulary))
        rank[BREAK] = BREAK
        with self.path.open("rb") as file:
            while len(shard := np.fromfile(file, np.int32, SHARD_TOKENS)):
                shard = rank[shard]
                yield shard[shard != _RARE]

    @property
    def shard_count(self) -> int:
        return -(-self.path.stat().st_size // (4 * SHARD_TOKENS))


def write_stream(
    files: list[Path],
    path: Path,
    tokenized: bool,
    encoding: str,
    progress: Progress,
    text_field: str | None = None,
) -> TokenStream:
    def blocks() -> Iterator[str]:
        for done, file in enumerate(files):
            progress("Reading files", done, len(files))
            yield from read_blocks(file, encoding, text_field, tokenized)

    known: dict[str, int] = {}
    counts = np.zeros(0, np.int64)
    with path.open("wb") as out:
        for local, words in threaded_map(lambda block: number_block(block, tokenized), blocks()):
            numbers = np.array([known.setdefault(w, len(known)) for w in words] + [BREAK], np.int32)
            if len(known) > len(counts):
                counts = np.pad(counts, (0, len(known)))
            counts[numbers[:-1]] += np.bincount(local[local != BREAK], minlength=len(words))
            out.write(numbers[local].data)
    progress("Reading files", len(files), len(files))
    return TokenStream(path, list(known), counts[: len(known)])
