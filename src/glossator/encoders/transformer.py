"""The fine-tuned sense encoder, on ONNX Runtime."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import groupby, islice
from pathlib import Path

import msgspec
import numpy as np

from glossator.dictionary.types import Sense
from glossator.encoders.encoder import SIGNS, Marked, Signs
from glossator.encoders.pieces import WINDOW, Pieced, Pieces, Window, texts_of
from glossator.encoders.weights import FROZEN, TUNED
from glossator.files import store
from glossator.files.cache import Memo, cache_folder, stamps
from glossator.runtime import onnxruntime
from glossator.text.target import Use

KIND = "encoder"
TOKENIZER = "tokenizer.json"
GRAPHS = {name: f"{name}.onnx" for name in ("uses", "texts", "senses")}
_PIECES_AT_ONCE, _SENSES_AT_ONCE, _SIGNS_KEPT = 160, 1024, 5000
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Details(msgspec.Struct):
    base: str
    language: str
    width: int
    heads: int
    weights: dict[str, float]
    signs: bool = False
    """Whether it was trained to give them. No encoder of format 1 was."""
    complete: bool = False
    """Whether `weights` must have every fitted number, as it does since release 0.4."""


_Pass = tuple[Window, int]
"""A window, and a number that tells two passes over it apart."""


def _batches(passes: Iterable[_Pass]) -> Iterator[list[_Pass]]:
    """Of one length each, so that nothing is padded. The longest come first, to end together."""
    for length, group in groupby(sorted(passes, key=_length, reverse=True), _length):
        while batch := list(islice(group, max(_PIECES_AT_ONCE // length, 1))):
            yield batch


def _length(own: _Pass) -> int:
    return len(own[0].pieces)


class TransformerEncoder:
    def __init__(self, folder: Path) -> None:
        manifest = store.read_manifest(folder, KIND)
        self.details = store.details_of(manifest, folder, Details)
        self.weights, self.language = self.details.weights, self.details.language
        self._folder, self._pieces = folder, Pieces(folder / TOKENIZER)
        self.digest = store.digest_of(manifest.files)
        base = FROZEN if FROZEN in manifest.files else TUNED  # format 1 has one file for both
        self.base_digest = store.digest_of([manifest.files[name] for name in (base, TOKENIZER)])
        """Names the frozen base model, which no training of the reader changes."""
        self._known = Memo(cache_folder() / f"{self.digest[:16]}-checked-senses.sqlite")
        self._session = cache(self._open)
        self._signs: dict[Marked, np.ndarray] = {}

    def _open(self, graph: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # Sentences are too short to share out, so each thread takes a batch of its own.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # The runtime's further fusions are slower than the steps that they replace.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        path = self._folder / GRAPHS[graph]
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def _run(self, graph: str, targets: Sequence[Pieced], *widths: int) -> list[np.ndarray]:
        """All the targets of one sentence share a pass, but `texts` reads one at a time."""
        tables = [np.zeros((len(targets), width), np.float32) for width in widths]
        if not targets:
            return tables
        session, rows_of = self._session(graph), defaultdict(list)
        inputs, alone = [given.name for given in session.get_inputs()], graph == "texts"
        for row, target in enumerate(targets):
            rows_of[target.window, row * alone].append(row)

        def run(passes: list[_Pass]) -> None:
            windows, rows = [window for window, _ in passes], [rows_of[own] for own in passes]
            pieces, cases = (np.array(own, np.int64) for own in zip(*windows, strict=True))
            places = np.tile(np.arange(pieces.shape[1], dtype=np.int64), (len(pieces), 1))
            spans = np.tile([0, pieces.shape[1]], (len(pieces), 1 + max(map(len, rows)), 1))
            for own, wanted in zip(spans, rows, strict=True):
                # The first span is the whole sentence's, and is the only one that `texts` gives.
                own[1 - alone : 1 + len(wanted)] = [targets[row][1:] for row in wanted]
            inside = (spans[..., :1] <= places[0]) & (places[0] < spans[..., 1:])
            pooling = (inside / inside.sum(2, keepdims=True)).astype(np.float32)
            arrays = {"pieces": pieces, "cases": cases, "places": places, "pooling": pooling}
            outputs = session.run(None, {name: arrays[name] for name in inputs})
            for table, output in zip(tables, outputs, strict=False):
                for own, wanted in zip(output, rows, strict=True):
                    table[wanted] = own[: len(wanted)]

        with ThreadPoolExecutor(THREADS) as threads:
            list(threads.map(run, _batches(rows_of)))
        return tables

    def read(self, sentences: Sequence[Marked]) -> tuple[np.ndarray, Signs | None]:
        targets = [own for marked in sentences for own in self._pieces.of_sentence(*marked)]
        widths = [2 * self.details.width, *[SIGNS] * self.details.signs]
        vectors, *signs = self._run("uses", targets, *widths)
        return vectors, Signs.of(signs[0]) if signs else None

    def signs(self, sentences: Sequence[Marked]) -> Signs:
        """For an encoder that has none. They are small, so those of recent sentences are kept."""
        if len(known := self._signs) > _SIGNS_KEPT:
            known = self._signs = {}  # not cleared, since another thread may be reading it
        keys = [(text, tuple(spans)) for text, spans in sentences]
        new = [key for key in dict.fromkeys(keys) if key not in known]
        targets = [own for key in new for own in self._pieces.of_sentence(*key)]
        _, table = self._run("uses", targets, 2 * self.details.width, SIGNS)
        ends = np.cumsum([len(spans) for _, spans in new], dtype=int)
        known |= zip(new, np.split(table, ends), strict=False)
        return Signs.of(np.concatenate([known[key] for key in keys]))

    def uses(self, uses: Sequence[Use]) -> np.ndarray:
        by_sentence = groupby(uses, lambda use: use.sentence)
        return self.read([(text, [use.span for use in own]) for text, own in by_sentence])[0]

    def meanings(self, vectors: np.ndarray) -> np.ndarray:
        """The second half is the sentence's topic."""
        own = vectors[..., : self.details.width]
        return own / np.linalg.norm(own, axis=-1, keepdims=True)

    def reads(self, text: str) -> bool:
        return True

    def is_cut(self, sentence: str) -> bool:
        (target,) = self._pieces.of_sentence(sentence, [(0, 1)])
        return len(target.window.pieces) == WINDOW + 2

    def senses(self, senses: Sequence[Sense]) -> np.ndarray:
        """A dictionary's are encoded when first asked for, and then kept on disk."""
        texts = [texts_of(sense) for sense in senses]
        keys = [hashlib.sha256("\n".join(own).encode()).digest()[:16] for own in texts]
        known = self._known.get(keys)
        wanted = list(
            {key: own for key, own in zip(keys, texts, strict=True) if key not in known}.items()
        )
        # Written glosses and descriptions are not worth keeping.
        listed = {key for key, s in zip(keys, senses, strict=True) if s.id or not s.gloss}
        for start in range(0, len(wanted), _SENSES_AT_ONCE):
            some = dict(wanted[start : start + _SENSES_AT_ONCE])
            found = dict(zip(some, map(bytes, self._encode(list(some.values()))), strict=True))
            self._known.put({key: found[key] for key in found.keys() & listed})
            known |= found
        numbers = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return numbers.reshape(len(keys), 2 * self.details.width).astype(np.float32)

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """The base model's own unit vector of each. An empty text has zeros."""
        targets = [Pieced(Window(own, ()), 0, len(own)) for own in self._pieces.of_texts(texts)]
        (vectors,) = self._run("texts", targets, self.details.width)
        vectors[[not text for text in texts]] = 0
        return vectors

    def base_uses(self, uses: Sequence[Use]) -> np.ndarray:
        """The base model's own unit vector of each target."""
        targets = [self._pieces.of_sentence(use.sentence, [use.span])[0] for use in uses]
        return self._run("texts", targets, self.details.width)[0]

    def _encode(self, texts: list[tuple[str, str, str]]) -> np.ndarray:
        rows = {text: n for n, text in enumerate({text for own in texts for text in own})}
        three = self.texts(list(rows))[[[rows[text] for text in own] for own in texts]]
        return self._session("senses").run(None, {"texts": three})[0].astype(np.float16)


@lru_cache(4)
def _opened(folder: Path, stamps: str) -> TransformerEncoder:
    return TransformerEncoder(folder)


def open_encoder(folder: Path) -> TransformerEncoder:
    """One for all who ask, until its folder changes."""
    return _opened(folder, str(stamps(folder.glob("*"))))
