"""A small language model on ONNX Runtime, and the search for a few glosses with it.

A word's candidates lie in one sequence with one cache. A mask says which earlier pieces each new
one sees. So nothing is padded, the opening is read once, and the candidates share their question.

Words never share the cache. Their places in it would change the order in which attention adds up,
and rounding to bytes makes so small a difference grow until it changes a gloss.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from glossator.encoders.transformer import THREADS
from glossator.runtime import onnxruntime
from glossator.writing.prompt import LONGEST_GLOSS
from glossator.writing.writer import Written

ROOM = 1280
"""The pieces that the cache holds."""
# A plain beam would fill with rewordings of its best gloss, so this one branches only at first.
_BRANCHING_STEPS = 3
_UNSEEN = np.float32(-1e9)


class _Path(NamedTuple):
    """`seen` has the cache's slots that hold its text, and `unread` the pieces that follow."""

    seen: list[int]
    unread: list[int]
    gloss: list[int]
    log_probability: float = 0.0


class LanguageModel:
    def __init__(self, graph: Path, tokenizer: Tokenizer, opening: list[int]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = THREADS, 3
        # The graph is fused already, and looking for more would slow every start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._tokenizer, self._binding, self._cache = tokenizer, self._session.io_binding(), []
        self._binding.bind_output("chances")
        for past in (own for own in self._session.get_inputs() if own.name.startswith("past")):
            self._cache.append(np.zeros(past.shape, np.float32))
            shared = onnxruntime.OrtValue.ortvalue_from_numpy(self._cache[-1])
            self._binding.bind_ortvalue_input(past.name, shared)
            self._binding.bind_ortvalue_output(past.name.replace("past", "present"), shared)
        self._filled = 0
        (self._opening,), _ = self._read([_Path([], opening, [])])

    def _read(self, paths: Sequence[_Path]) -> tuple[list[list[int]], np.ndarray]:
        """The slots that now hold each path, and the log-probabilities of its next piece."""
        pieces = [piece for path in paths for piece in path.unread]
        start, self._filled = self._filled, self._filled + len(pieces)
        mask = np.full((len(pieces), self._filled), _UNSEEN)
        places, slots, row = list[int](), [], 0
        for path in paths:
            count = len(path.unread)
            slots.append([*path.seen, *range(start + row, start + row + count)])
            mask[row : row + count, slots[-1]] = 0  # the graph hides later slots by itself
            places += range(len(path.seen), len(slots[-1]))
            row += count
        inputs = {
            "pieces": np.array([pieces], np.int64),
            "places": np.array([places], np.int64),
            "mask": mask[None, None],
            "last": np.array([self._filled - 1], np.int32),
            "filled": np.array([self._filled], np.int32),
            "wanted": np.array([own[-1] - start for own in slots], np.int64),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._binding.bind_output("chances")  # anew, since its shape changes
        self._session.run_with_iobinding(self._binding)
        return slots, self._binding.get_outputs()[0].numpy()[0].copy()

    def glosses(self, question: list[int], width: int) -> list[Written]:
        """Up to `width` lines that go on from the question. One that never ends is dropped."""
        self._filled = len(self._opening)
        paths, found = [_Path(self._opening, question, [])], list[Written]()
        for step in range(LONGEST_GLOSS):
            offers, branches = [], width if step < _BRANCHING_STEPS else 1
            for path, seen, chances in zip(paths, *self._read(paths), strict=True):
                for piece in np.argpartition(chances, -branches)[-branches:].tolist():
                    total = path.log_probability + float(chances[piece])
                    offers.append(_Path(seen, [piece], [*path.gloss, piece], total))
            offers.sort(key=lambda path: -path.log_probability)
            paths = []
            for path in offers[: width - len(found)]:
                # A control token, such as the end of the text, is decoded as nothing.
                if "\n" in (self._tokenizer.decode(path.unread) or "\n"):
                    text = self._tokenizer.decode(path.gloss).partition("\n")[0]
                    found.append(Written(text, path.log_probability, len(path.gloss)))
                else:
                    paths.append(path)
            if not paths:
                break
        return found
