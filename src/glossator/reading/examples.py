"""The vectors of the plain dictionary's meanings, which come from their examples."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from glossator.arrays import unit
from glossator.dictionary.types import Meaning
from glossator.encoders.encoder import Encoder
from glossator.files import store
from glossator.files.cache import Memo, cache_folder
from glossator.text.target import Use

KIND, TABLE = "examples", "examples.safetensors"


class Shown(NamedTuple):
    """Marked examples of a word or a phrase."""

    word: str
    examples: tuple[str, ...]

    @property
    def key(self) -> bytes:
        return hashlib.sha256("\n".join(self.examples).encode()).digest()[:8]

    def uses(self) -> list[Use]:
        """As in any text, a verb that is split from its particle is read alone."""
        found = []
        for before, target, after in (example.split("*", 2) for example in self.examples):
            first, *rest = target.split(" ")
            is_split = len(rest) > 1 == self.word.count(" ")
            cut = len(first) if is_split else len(target)
            found.append(Use(before, target[:cut], target[cut:] + after))
        return found


_NOT_SHOWN = Shown("", ())


def shown_by(meaning: Meaning | None, literal: bool = False) -> Shown:
    examples = meaning and (meaning.literal if literal else meaning.examples)
    return Shown(meaning.word, examples) if meaning and examples else _NOT_SHOWN


def mean_vectors(wanted: Sequence[Shown], encoder: Encoder) -> np.ndarray:
    rows = encoder.uses([use for own in wanted for use in own.uses()])
    sizes = np.array([len(own.examples) for own in wanted])
    return unit(np.add.reduceat(rows, sizes.cumsum() - sizes))


class ExampleVectors:
    """The bundled encoder's come with it. Any others are computed once, and kept on disk."""

    def __init__(self, encoder: Encoder, bundled: bool = True) -> None:
        self.encoder, self._reads_bundled = encoder, bundled

    @cached_property
    def _known(self) -> Memo:
        return Memo(cache_folder() / f"{self.encoder.digest[:16]}-examples.sqlite")

    @cached_property
    def _bundled(self) -> dict[str, np.ndarray]:
        """Bytes along the axes that keep most of each vector, in the order of their keys."""
        if self._reads_bundled and store.kind_of(folder := store.BUNDLED_EXAMPLES) == KIND:
            details = store.read_manifest(folder, KIND).details
            if details["encoder"] == self.encoder.digest:
                return store.map_arrays(folder / TABLE)
        return {}

    def _from_bundled(self, keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
        if not (table := self._bundled):
            return {}
        numbers = np.frombuffer(b"".join(keys), "<i8")
        rows = np.searchsorted(table["keys"][:-1], numbers)
        # A row at a time, since a product's last bits would depend on its other rows.
        return {
            key: table["centre"] + table["rows"][row] @ table["axes"]
            for key, row, is_found in zip(keys, rows, table["keys"][rows] == numbers, strict=True)
            if is_found
        }

    def of(self, wanted: Sequence[Shown], width: int) -> np.ndarray:
        """A unit row for each, or zeros where there are no examples."""
        keys = {own: own.key for own in set(wanted) if own.examples}
        found = self._from_bundled(list(keys.values()))
        if missing := {key: own for own, key in keys.items() if key not in found}:
            kept = self._known.get(missing)
            if new := {key: own for key, own in missing.items() if key not in kept}:
                rows = mean_vectors(list(new.values()), self.encoder).astype(np.float16)
                self._known.put(computed := dict(zip(new, map(bytes, rows), strict=True)))
                kept |= computed
            found |= {key: np.frombuffer(row, np.float16) for key, row in kept.items()}
        table = np.zeros((len(wanted), width), np.float32)
        for row, own in zip(table, wanted, strict=True):
            if own.examples:
                row[:] = found[keys[own]]
        return table
