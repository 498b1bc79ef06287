"""An encoder for any language: static word vectors, read through Tiny Attention.

Untrained, it compares plain averages of word vectors. `training.matcher` learns corrections to
them, which a model keeps in its `ranker` folder.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file, save_file

from glossator.arrays import unit
from glossator.dictionary.types import Sense
from glossator.encoders.encoder import Marked
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.text.labels import part_of_speech
from glossator.text.target import Use
from glossator.text.tokens import tokenize_often
from glossator.vectors.attention.contexts import Contexts
from glossator.vectors.attention.methods import Method, method_named
from glossator.vectors.space import Vectors

KIND = "ranker"
GLOSS_WORDS = 32
_DAMPING = 3e-4
_GLOSSES_AT_ONCE = 1024
# Beside the learned match: how alike the two texts' words are, and whether the word class suits.
_SHARED_WORDS, _GRAMMAR = 0.5, 0.1


class _Details(msgspec.Struct):
    method: Method
    classes: list[str]
    weights: dict[str, float]
    vector_digest: str


@dataclass(frozen=True)
class ReadGlosses:
    for_context: np.ndarray
    for_word: np.ndarray
    classes: np.ndarray


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    shares = np.exp(scores - scores.max(axis, keepdims=True))
    return shares / shares.sum(axis, keepdims=True)


@dataclass
class StaticEncoder:
    vectors: Vectors
    method: Method
    classes: list[str]
    """Parts of speech; or one empty label."""
    weights: dict[str, float] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    """The network's, by their names in `training.matcher`. None, if it is untrained."""

    @classmethod
    def untrained(cls, vectors: Vectors, classes: Sequence[str] = ()) -> "StaticEncoder":
        return cls(vectors, method_named("heads", vectors), list(classes) or [""])

    def read(self, sentences: Sequence[Marked]) -> tuple[np.ndarray, None]:
        return self.uses([Use.near(text, *own) for text, spans in sentences for own in spans]), None

    def uses(self, uses: Sequence[Use]) -> np.ndarray:
        contexts, odds = self.read_contexts(uses)
        words = self.bags([f"{use.before} {use.after}" for use in uses])
        return np.hstack([contexts, _SHARED_WORDS * words, _GRAMMAR * np.log(odds + 1e-3)])

    def meanings(self, vectors: np.ndarray) -> np.ndarray:
        return unit(vectors[..., : -len(self.classes)])

    def reads(self, text: str) -> bool:
        return bool(self.vectors.find_parts(text))

    def is_cut(self, sentence: str) -> bool:
        return False

    def senses(self, senses: Sequence[Sense]) -> np.ndarray:
        read = self.read_glosses([sense.gloss for sense in senses])
        for row, sense in zip(read.classes, senses, strict=True):
            if sense.pos in self.classes:
                row[:] = np.array(self.classes) == sense.pos
        words = self.bags([" ".join([sense.gloss, *sense.examples]) for sense in senses])
        return np.hstack([read.for_context, words, read.classes])

    @cached_property
    def damping(self) -> np.ndarray:
        """For each word: near 0 if it is as common as `the`, near 1 if rare."""
        return _DAMPING / (_DAMPING + self.vectors.frequencies)

    def rows_of(self, text: str) -> list[int]:
        index = self.vectors.index
        return [index[token] for token in tokenize_often(text) if token in index]

    def bags(self, texts: Sequence[str]) -> np.ndarray:
        """The unit mean of each text's distinct words, in which rare ones weigh most."""
        words = [sorted(set(self.rows_of(text))) for text in texts]
        distinct = np.array(sorted(set().union(*words)), np.intp)
        table = self.vectors.centred("word", distinct) * self.damping[distinct, None]
        return unit(np.stack([table[np.searchsorted(distinct, own)].sum(0) for own in words]))

    def word_inputs(self, words: Sequence[str]) -> np.ndarray:
        return np.hstack([unit(self.vectors.of_phrases(name, words)) for name in self._tables])

    def context_inputs(self, uses: Sequence[Use]) -> np.ndarray:
        heads = self.method.attend(Contexts(uses, self.vectors))
        return np.hstack([unit(head.vectors) for head in heads])

    @property
    def _tables(self) -> tuple[str, ...]:
        return ("word", "left", "right") if self.vectors.syntagmatic else ("word",)

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        weight = self.arrays[f"{name}.weight"]
        return x[:, : weight.shape[1]] @ weight.T + self.arrays.get(f"{name}.bias", 0)

    def _correction(self, name: str, x: np.ndarray) -> np.ndarray:
        hidden = self._linear(f"{name}.expand", 8 * x)
        hidden *= (1 + np.tanh(0.7978846 * hidden * (1 + 0.044715 * hidden**2))) / 2  # GELU
        return 0.2 * self._linear(f"{name}.contract", hidden) + self._linear(f"{name}.direct", x)

    def _corrected(self, plain: np.ndarray, outputs: np.ndarray | None) -> list[np.ndarray]:
        """`outputs` has changes to the plain vector side by side, and then class logits."""
        if outputs is None:
            return [unit(plain), np.full((len(plain), len(self.classes)), 1 / len(self.classes))]
        *changes, logits = np.hsplit(
            outputs, range(plain.shape[1], outputs.shape[1] - len(self.classes) + 1, plain.shape[1])
        )
        return [*(unit(plain + change) for change in changes), softmax(4 * logits)]

    def _pools(self, texts: Sequence[str]) -> np.ndarray:
        """Several weighted means of each gloss's words: by word, neighbour, place and rarity."""
        glosses = [self.rows_of(text)[:GLOSS_WORDS] for text in texts]
        lengths = np.array([len(gloss) for gloss in glosses])
        real = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        rows = np.zeros(real.shape, np.intp)
        rows[real] = [row for gloss in glosses for row in gloss]
        distinct, places = np.unique(rows, return_inverse=True)
        words = self.vectors.centred("word", distinct)[places]
        logits = np.log(self.damping[rows])[..., None]
        if self.arrays:
            own, of_next = np.split(4 * words @ self.arrays["encoder.by_word"], 2, -1)
            own[:, 1:] += of_next[:, :-1]
            own += self.arrays["encoder.by_place"][: real.shape[1]]
            logits = own + logits * self.arrays["encoder.by_rarity"]
        shares = softmax(np.where(real[..., None], logits, -1e4), 1) * real[..., None]
        return unit(shares.mT @ words)

    def read_glosses(self, texts: Sequence[str]) -> ReadGlosses:
        parts = []
        for start in range(0, len(texts), _GLOSSES_AT_ONCE):
            pools, outputs = self._pools(texts[start : start + _GLOSSES_AT_ONCE]), None
            if self.arrays:
                outputs = self._correction("encoder.correction", pools.reshape(len(pools), -1))
            *vectors, classes = self._corrected(pools[:, 0], outputs)
            present = pools[:, 0].any(1, keepdims=True)
            parts.append((vectors[0] * present, vectors[-1] * present, classes))
        return ReadGlosses(*map(np.concatenate, zip(*parts, strict=True)))

    def read_contexts(self, uses: Sequence[Use]) -> tuple[np.ndarray, np.ndarray]:
        """Vectors, and how much likelier than usual each part of speech is there."""
        return self.read_heads(self.context_inputs(uses))

    def read_heads(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        outputs = self._correction("of_context", inputs) if self.arrays else None
        vectors, classes = self._corrected(inputs[:, : self.vectors.width("word")], outputs)
        present = inputs.any(1, keepdims=True)
        return vectors * present, np.where(present, classes / self.usual_classes, 1)

    def read_words(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Vectors, and the probability of each part of speech."""
        outputs = self._linear("of_word", inputs) if self.arrays else None
        vectors, classes = self._corrected(inputs[:, : self.vectors.width("word")], outputs)
        return vectors * inputs.any(1, keepdims=True), classes

    @cached_property
    def vocabulary(self) -> tuple[np.ndarray, np.ndarray]:
        """`read_words` for every word."""
        parts = [
            self.read_words(np.hstack([self.vectors.centred(name, ids) for name in self._tables]))
            for ids in self.vectors.pieces()
        ]
        return np.concatenate([part[0] for part in parts]), np.concatenate([p[1] for p in parts])

    @property
    def usual_classes(self) -> np.ndarray:
        counts = self.arrays["endings"].sum(1) if self.arrays else np.ones(len(self.classes))
        return counts / counts.sum()

    @cached_property
    def digest(self) -> str:
        numbers = b"".join(self.arrays[name].tobytes() for name in sorted(self.arrays))
        return store.digest_of([self.vectors.digest, zlib.crc32(numbers)])

    def write(self, folder: Path) -> None:
        """Into a draft folder. The vectors are the caller's to save."""
        folder.mkdir(exist_ok=True)
        halves = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        save_file(halves, folder / "matcher.safetensors")
        details = _Details(self.method, self.classes, self.weights, self.vectors.digest)
        store.write_manifest(folder, KIND, msgspec.to_builtins(details), ("torch",))

    @classmethod
    def load(cls, folder: Path, vectors: Vectors) -> "StaticEncoder":
        details = store.read_details(folder, KIND, _Details)
        if details.vector_digest != vectors.digest:
            raise GlossatorError(f"These vectors are not the ones that {folder} was trained on.")
        halves = load_file(folder / "matcher.safetensors")
        arrays = {name: array.astype(np.float32) for name, array in halves.items()}
        classes = [part_of_speech(label) for label in details.classes]
        return cls(vectors, details.method, classes, details.weights, arrays)
