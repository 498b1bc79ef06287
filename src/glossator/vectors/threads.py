"""Threads for kernels that release the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numba
import numpy as np

T = TypeVar("T")
R = TypeVar("R")

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def threaded_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `Executor.map`, which would take in every item at once."""
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def over_rows(kernel: Callable[[int, int], R], cumulative_work: np.ndarray) -> list[R]:
    """Calls `kernel(first, stop)` on ranges of rows that hold about equal work."""
    rows = len(cumulative_work) - 1
    cuts = np.searchsorted(cumulative_work, np.linspace(0, cumulative_work[-1], 8 * THREADS + 1))
    ranges = pairwise(sorted({0, rows, *cuts.tolist()}))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(lambda bounds: kernel(*bounds), ranges))
