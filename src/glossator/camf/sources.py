"""From a word in use to named vectors, one class for each kind of source.

A source is plain data, so a model's manifest pins it whole. A zero vector means absent.
"""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from glossator.arrays import unit
from glossator.dictionary.query import Query
from glossator.errors import GlossatorError
from glossator.text.labels import part_of_speech
from glossator.text.target import Use
from glossator.text.tokens import normalise
from glossator.vectors.attention.contexts import Contexts
from glossator.vectors.attention.methods import Method
from glossator.vectors.space import UNKNOWN, Vectors

Spaces = Mapping[str, Vectors]
"""A model's sets of vectors, by the name of the subfolder that holds each."""
Slots = dict[str, np.ndarray]


class _Source(Struct, frozen=True, tag_field="kind"):
    name: str


class WordSource(_Source, frozen=True, tag="word"):
    """The static vectors of the headword, and of the form it takes in the sentence."""

    space: str

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        space = spaces[self.space]
        words = [query.word for query in queries]
        forms = [query.use.target if query.use else query.word for query in queries]
        slots = {
            f"{self.name}.headword": space.of_phrases("word", words),
            f"{self.name}.form": space.of_phrases("word", forms),
        }
        if space.syntagmatic:
            sides = [space.of_phrases(side, words) for side in ("left", "right")]
            slots[f"{self.name}.sides"] = np.hstack(sides)
        return slots


class SpellingSource(_Source, frozen=True, tag="spelling"):
    """Hashed character n-grams, and the vector of the longest known word inside the string."""

    space: str | None
    width: int = 256

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        words = [normalise(query.word)[:64] for query in queries]
        slots = {f"{self.name}.letters": unit(np.stack([self._letters(word) for word in words]))}
        if self.space:
            space = spaces[self.space]
            stems = [_longest_known_part(word, space) for word in words]
            slots[f"{self.name}.stem"] = space.of_phrases("word", stems)
        return slots

    def _letters(self, word: str) -> np.ndarray:
        vector = np.zeros(self.width, np.float32)
        text = f"<{word}>" if word else ""
        for size in (2, 3, 4, 5):
            for start in range(len(text) - size + 1):
                code = zlib.crc32(text[start : start + size].encode())
                # Prefixes and suffixes say the most about a word's kind.
                weight = 2 if start in (0, len(text) - size) else 1
                vector[code % self.width] += weight if code >> 31 else -weight
        return vector


def _longest_known_part(word: str, space: Vectors) -> str:
    for size in range(min(len(word) - 1, 24), 3, -1):
        for start in range(len(word) - size + 1):
            if space.index.get(word[start : start + size], UNKNOWN) != UNKNOWN:
                return word[start : start + size]
    return ""


class ContextSource(_Source, frozen=True, tag="context"):
    """A vector from each head of attention over the sentence."""

    space: str
    method: Method

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        uses = [query.use or Use("", "", "") for query in queries]
        heads = self.method.attend(Contexts(uses, spaces[self.space]))
        return {f"{self.name}.{head.name}": unit(head.vectors) for head in heads}


class PosSource(_Source, frozen=True, tag="pos"):
    labels: tuple[str, ...]

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        labels = [part_of_speech(label) for label in self.labels]
        hot = [[query.pos == label for label in labels] for query in queries]
        return {self.name: np.array(hot, np.float32)}


class GivenSource(_Source, frozen=True, tag="given"):
    """An embedding that comes with the entry, such as CODWOE's `sgns`."""

    width: int

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        absent = np.zeros(self.width, np.float32)
        rows = [query.given.get(self.name, absent) for query in queries]
        if wrong := {len(row) for row in rows} - {self.width}:
            raise GlossatorError(
                f"The '{self.name}' vectors have {wrong.pop()} numbers, "
                f"but the model reads {self.width}."
            )
        return {self.name: np.stack(rows)}


class EncoderSource(_Source, frozen=True, tag="encoder"):
    """The target's last-layer vector in a Hugging Face encoder: ELECTRA's role in CODWOE."""

    model: str
    digest: str
    spaced: bool = False
    """Puts a space before a lone word, which a byte-level tokenizer else takes for a word's end."""

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        from glossator.encoders.huggingface import load_encoder

        encoder = load_encoder(self.model)
        if encoder.digest != self.digest:
            raise GlossatorError(
                f"The weights of {self.model} are not those that this decoder was trained on."
            )
        uses = [query.use or Use("", query.word, "") for query in queries]
        if self.spaced:
            uses = [use if use.before or use.after else Use(" ", use.target, "") for use in uses]
        return {self.name: encoder.uses(uses)}


class UseSource(_Source, frozen=True, tag="uses"):
    """The sense encoder's vector of the use. `folder` is where that encoder now is."""

    digest: str
    folder: str = ""
    frozen: bool = False
    """It reads the encoder's base model, and so outlasts any retraining of the rest."""

    def vectors(self, queries: Sequence[Query], spaces: Spaces) -> Slots:
        from glossator.encoders.transformer import open_encoder

        encoder = open_encoder(Path(self.folder))
        if self.digest != (encoder.base_digest if self.frozen else encoder.digest):
            raise GlossatorError(f"{self.folder} is not the encoder that this decoder reads.")
        read = encoder.base_uses if self.frozen else encoder.uses
        return {self.name: read([q.use or Use("", q.word, "") for q in queries])}


Source = (
    WordSource
    | SpellingSource
    | ContextSource
    | PosSource
    | GivenSource
    | EncoderSource
    | UseSource
)


def placed(sources: Sequence[Source], folder: Path | str) -> list[Source]:
    return [replace(s, folder=str(folder)) if isinstance(s, UseSource) else s for s in sources]


def gather(sources: Sequence[Source], queries: Sequence[Query], spaces: Spaces) -> Slots:
    return {
        name: table for source in sources for name, table in source.vectors(queries, spaces).items()
    }
