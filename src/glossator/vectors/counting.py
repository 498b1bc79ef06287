"""C[w, c]: how often c stands within the window to the left of w, inside one sentence."""

from collections.abc import Iterable, Iterator

import numpy as np
from numba import njit
from scipy import sparse

from glossator.vectors.stream import BREAK
from glossator.vectors.threads import over_rows


@njit(cache=True, nogil=True)
def _invert(tokens: np.ndarray, lead: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Word w stands at `positions[starts[w]:starts[w + 1]]`."""
    starts = np.zeros(size + 1, np.int64)
    for word in tokens[lead:]:
        if word != BREAK:
            starts[word + 1] += 1
    starts = np.cumsum(starts)
    free = starts.copy()
    positions = np.empty(starts[-1], np.int32)
    for at in range(lead, len(tokens)):
        if tokens[at] != BREAK:
            positions[free[tokens[at]]] = at
            free[tokens[at]] += 1
    return starts, positions


@njit(cache=True, nogil=True)
def _count_rows(
    tokens: np.ndarray,
    starts: np.ndarray,
    positions: np.ndarray,
    window: int,
    first: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = len(starts) - 1
    room = np.minimum(np.diff(starts[first : stop + 1]) * window, size).sum()
    columns, counts = np.empty(room + 1, np.int32), np.empty(room, np.uint32)
    lengths = np.zeros(stop - first, np.int64)
    row = np.zeros(size, np.uint32)
    end = 0
    for word in range(first, stop):
        begin = end
        for at in positions[starts[word] : starts[word + 1]]:
            for before in range(at - 1, max(at - window, 0) - 1, -1):
                context = tokens[before]
                if context == BREAK:
                    break
                # Always written and kept only when new: a branch here is unpredictable.
                columns[end] = context
                end += row[context] == 0
                row[context] += 1
        for cell in range(begin, end):
            counts[cell] = row[columns[cell]]
            row[columns[cell]] = 0
        lengths[word - first] = end - begin
    return lengths, columns[:end].copy(), counts[:end].copy()


def count_shard(tokens: np.ndarray, lead: int, size: int, window: int) -> sparse.csc_array:
    """Counts for `tokens[lead:]`; the tokens before them serve only as context."""
    starts, positions = _invert(tokens, lead, size)
    parts = over_rows(
        lambda first, stop: _count_rows(tokens, starts, positions, window, first, stop), starts
    )
    lengths, columns, counts = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    del parts
    pointers = np.concatenate([[0], np.cumsum(lengths)])
    if pointers[-1] < 2**31:
        pointers = pointers.astype(np.int32)
    # Transposing the storage sorts the indices in linear time.
    return sparse.csr_array((counts, columns, pointers), shape=(size, size)).tocsc()


def with_lead(shards: Iterable[np.ndarray], window: int) -> Iterator[tuple[np.ndarray, int]]:
    """Each shard after the last `window` tokens before it, as a sentence may cross the cut."""
    lead = np.zeros(0, np.int32)
    for shard in shards:
        tokens = np.concatenate([lead, shard])
        yield tokens, len(lead)
        lead = tokens[-window:].copy()


def count(shards: Iterable[np.ndarray], size: int, window: int) -> sparse.csc_array:
    total = None
    for tokens, lead in with_lead(shards, window):
        part = count_shard(tokens, lead, size, window)
        total = part if total is None else total + part
    return total


def expected_cells(counts: np.ndarray, window: int) -> int:
    """Cells that would be non-zero if words fell independently. Real text fills fewer."""
    words, edges = np.histogram(np.log(counts), bins=200)
    frequency = np.exp((edges[:-1] + edges[1:]) / 2)
    rate = window * np.outer(frequency, frequency) / counts.sum()
    return int(words @ -np.expm1(-rate) @ words)
