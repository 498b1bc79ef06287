"""Guesses words from a description, or from the contexts of a word that is hidden."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import msgspec
import numpy as np
from safetensors.numpy import load_file

from glossator.arrays import unit
from glossator.encoders import word_evidence
from glossator.encoders.encoder import hidden
from glossator.encoders.static import StaticEncoder
from glossator.encoders.transformer import TransformerEncoder
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.text.target import Use
from glossator.text.tokens import normalise

KIND = "guesser"
SHARPNESS = 20.0
_LEAST_CLASS_PROBABILITY = 0.3


class Guesser(Protocol):
    """Each method gives a score for each of `words`, on the scale of log-probabilities."""

    is_general: bool
    """Whether it knows a language's common words, and not just those of one corpus."""

    @property
    def words(self) -> list[str]: ...

    @property
    def weights(self) -> dict[str, float]:
        """Of the evidence in `find` and `senses.similar`, where they were fitted for it."""

    def of_class(self, pos: str) -> np.ndarray:
        """Whether each word may be that part of speech."""

    def described(self, description: str) -> np.ndarray | None:
        """None if it can read no word of the description."""

    def in_place_of(self, uses: Sequence[Use]) -> np.ndarray: ...


class Details(msgspec.Struct):
    classes: list[str]
    reads: list[str]
    """The digests of the frozen base model and the static encoder."""
    weights: dict[str, float]


def description_inputs(
    texts: Sequence[str], encoder: TransformerEncoder, static: StaticEncoder
) -> np.ndarray:
    return np.hstack([encoder.texts(texts), static.read_glosses(texts).for_word])


def context_inputs(
    uses: Sequence[Use], encoder: TransformerEncoder, static: StaticEncoder
) -> np.ndarray:
    masked = [hidden(use) for use in uses]
    return np.hstack([encoder.base_uses(masked), static.context_inputs(masked) / 2])


class TrainedGuesser:
    """A table of English words, and two small networks that point into it."""

    is_general = True

    def __init__(self, folder: Path, encoder: TransformerEncoder, static: StaticEncoder) -> None:
        self.details = store.read_details(folder, KIND, Details)
        if self.details.reads != [encoder.base_digest, static.digest]:
            raise GlossatorError(f"{folder} was trained for other models. Install glossator again.")
        self._readers, self.weights = (encoder, static), self.details.weights
        self.words: list[str] = json.loads((folder / "words.json").read_bytes())
        stored = load_file(folder / "guesser.safetensors")
        self._arrays = {
            name: array * stored[f"{name}.scales"] if array.dtype == np.int8 else array
            for name, array in stored.items()
        }

    def _scores(self, head: str, inputs: np.ndarray) -> np.ndarray:
        def linear(layer: str, x: np.ndarray) -> np.ndarray:
            name = f"{head}.{layer}"
            return self._arrays[f"{name}.weight"] @ x + self._arrays[f"{name}.bias"]

        query = linear("direct", inputs) + linear("contract", linear("expand", inputs).clip(min=0))
        fits = np.vecdot(self._arrays["table"], unit(query))  # `@` would wake threads for it
        return SHARPNESS * fits + self._arrays[f"{head}.prior"]

    def of_class(self, pos: str) -> np.ndarray:
        bit = 1 << self.details.classes.index(pos) if pos in self.details.classes else 0
        return self._arrays["classes"] & bit > 0

    def described(self, description: str) -> np.ndarray:
        return self._scores("description", description_inputs([description], *self._readers)[0])

    def in_place_of(self, uses: Sequence[Use]) -> np.ndarray:
        return self._scores("context", context_inputs(uses, *self._readers).mean(0))


class StaticGuesser:
    """For a user's own vectors, with the ranker of their model if it has one."""

    is_general = False

    def __init__(self, static: StaticEncoder) -> None:
        self.static, self.weights = static, dict[str, float]()

    @cached_property
    def words(self) -> list[str]:
        return [normalise(word) for word in self.static.vectors.words]

    def of_class(self, pos: str) -> np.ndarray:
        if pos not in self.static.classes:
            return np.zeros(len(self.words), bool)
        shares = self.static.vocabulary[1][:, self.static.classes.index(pos)]
        return shares > _LEAST_CLASS_PROBABILITY

    def _scores(self, text: str, asked: np.ndarray) -> np.ndarray:
        static = self.static
        fits, scores = static.vocabulary[0] @ asked, np.full(len(self.words), -np.inf)
        rows = word_evidence.shortlist(static, fits, np.arange(len(fits)), word_evidence.SHORTLIST)
        words = [self.words[row] for row in rows]
        features = word_evidence.word_features(static, text, words, fits[rows])
        scores[rows] = features @ word_evidence.weights_of(static)
        return np.where(np.isfinite(scores), scores, scores[rows].min() + fits - 1)

    def described(self, description: str) -> np.ndarray | None:
        asked = self.static.read_glosses([description]).for_word[0]
        return self._scores(description, asked) if asked.any() else None

    def in_place_of(self, uses: Sequence[Use]) -> np.ndarray:
        contexts, _ = self.static.read_contexts([hidden(use) for use in uses])
        return self._scores("", unit(contexts.mean(0)))
