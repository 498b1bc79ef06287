"""A vocabulary with its tables of vectors, and their folder."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

from glossator.arrays import unit
from glossator.errors import GlossatorError
from glossator.files import store, writing
from glossator.text.labels import language_of
from glossator.text.lemmas import lemma_of
from glossator.text.target import Use
from glossator.text.tokens import normalise, tokenize

KIND = "vectors"
UNKNOWN = -1
_CENTRE_WORDS = 10_000
_ROWS_AT_ONCE = 16_384


@dataclass(frozen=True)
class Table:
    """float32 rows, or int8 rows with a scale each."""

    values: np.ndarray
    scales: np.ndarray | None = None

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        rows = self.values[ids]
        return rows if self.scales is None else rows * self.scales[ids, None]


class Vectors:
    """Words, most frequent first, with `word` (paradigmatic), `left` and `right` tables."""

    def __init__(
        self,
        words: list[str],
        tables: dict[str, Table],
        counts: np.ndarray | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.words = words
        self.tables = tables
        self.counts = counts
        self.settings = settings or {}
        self._centres: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    @classmethod
    def of_no_words(cls, language: str = "en") -> "Vectors":
        table = Table(np.ones((1, 1), np.float32))
        return cls(["<none>"], {"word": table}, settings={"language": language})

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) != UNKNOWN

    @cached_property
    def language(self) -> str:
        return language_of(self.settings.get("language", "en"))

    @property
    def syntagmatic(self) -> bool:
        return "left" in self.tables

    @cached_property
    def index(self) -> dict[str, int]:
        """Keys as they are, and their normal forms where no key has that spelling."""
        index = {word: row for row, word in enumerate(self.words)}
        if "tokens" not in self.settings:  # learned words are normal already
            for row, word in enumerate(self.words):
                index.setdefault(normalise(word), row)
        return index

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Each word's share of the text, by Zipf's law where a file gave no counts."""
        counts = 1 / np.arange(1, len(self) + 1) if self.counts is None else self.counts
        return (counts / counts.sum()).astype(np.float32)

    @cached_property
    def digest(self) -> str:
        """Names these exact numbers. A decoder pins it."""
        hasher = hashlib.sha256(json.dumps(self.words).encode())
        for name, array in sorted(self._arrays().items()):
            hasher.update(f"{name}{array.shape}".encode())
            hasher.update(array.data)
        return hasher.hexdigest()

    def find(self, word: str) -> int:
        """The row of a word or of a phrase stored as one key, or UNKNOWN."""
        if word in self.index:
            return self.index[word]
        normal = normalise(word)
        return self.index.get(normal, self.index.get(normal.replace(" ", "_"), UNKNOWN))

    def find_parts(self, phrase: str) -> list[int]:
        """The phrase's own row, or else the rows of its known words."""
        if (row := self.find(phrase)) != UNKNOWN:
            return [row]
        return [self.index[token] for token in tokenize(phrase) if token in self.index]

    def known_form(self, use: Use) -> str:
        """The target's given lemma; else the target as written; else the lemmatiser's guess."""
        if use.lemma and use.lemma in self:
            return use.lemma
        if self.find(use.target) != UNKNOWN or not use.target:
            return use.target
        lemma = lemma_of(normalise(use.target), self.language)
        return lemma if lemma in self else use.target

    def width(self, table: str) -> int:
        return self.rows(table, np.zeros(0, np.intp)).shape[1]

    def rows(self, table: str, ids: np.ndarray) -> np.ndarray:
        """Without a `word` table, a word is its left and right vectors joined."""
        if table == "word" and table not in self.tables:
            return np.hstack([unit(self.tables[side][ids]) for side in ("left", "right")])
        return self.tables[table][ids]

    def centred(self, table: str, ids: np.ndarray) -> np.ndarray:
        """Unit rows, less the direction that all words share."""
        if table not in self._centres:
            self._centres[table] = self._centre_and_scale(table)
        centre, scale = self._centres[table]
        result = self.rows(table, ids)
        for start in range(0, len(result), 256):  # pieces that stay in cache
            rows = result[start : start + 256]
            lengths = np.sqrt(np.vecdot(rows, rows))[:, None]
            rows[:] = unit((rows - lengths * centre) * scale)
        return result

    def _centre_and_scale(self, table: str) -> tuple[np.ndarray, np.ndarray]:
        """From an even sample, so that a large table is not read whole."""
        sample = np.arange(0, len(self), len(self) // _CENTRE_WORDS + 1)
        rows, weights = unit(self.rows(table, sample)), np.sqrt(self.frequencies[sample])
        centre = np.average(rows, axis=0, weights=weights)
        if table == "word" and table in self.tables:
            return centre, np.ones_like(centre)
        # The SVD's first axes would drown the rest.
        return centre, (np.average((rows - centre) ** 2, axis=0, weights=weights) + 1e-8) ** -0.25

    def of_phrases(self, table: str, phrases: Sequence[str], centre: bool = True) -> np.ndarray:
        """The sum over each phrase's known words: zero where it has none."""
        numbers: dict[str, int] = {}
        places = [numbers.setdefault(phrase, len(numbers)) for phrase in phrases]
        parts = [self.find_parts(phrase) for phrase in numbers]
        ids = np.array([row for rows in parts for row in rows], np.intp)
        rows = self.centred(table, ids) if centre else self.rows(table, ids)
        sums = np.zeros((len(parts), rows.shape[1]), np.float32)
        lengths = np.array([len(rows) for rows in parts])
        starts = np.cumsum(lengths) - lengths
        for nth in range(lengths.max()):
            sums[lengths > nth] += rows[starts[lengths > nth] + nth]
        return sums[places]

    def cosines(self, table: str, query: np.ndarray) -> np.ndarray:
        """The cosine of every word with `query`."""
        return np.concatenate([unit(self.rows(table, ids)) @ unit(query) for ids in self.pieces()])

    def pieces(self) -> list[np.ndarray]:
        """All rows, in runs short enough to hold in memory."""
        return np.array_split(np.arange(len(self)), len(self) // _ROWS_AT_ONCE + 1)

    def need_sides(self, purpose: str) -> None:
        if not self.syntagmatic:
            raise GlossatorError(
                f"{purpose} needs left and right vectors, and these have none. Learn some with "
                "`glossator embed`, or join them in with `glossator convert --syntagmatic`."
            )

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {"counts": self.counts}
        for name, table in self.tables.items():
            arrays |= {name: table.values, f"{name}.scales": table.scales}
        return {k: np.ascontiguousarray(v) for k, v in arrays.items() if v is not None}

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        with writing.new_folder(Path(folder), KIND, overwrite) as draft:
            save_file(self._arrays(), draft / "vectors.safetensors")
            words = json.dumps(self.words, ensure_ascii=False, separators=(",", ":"))
            (draft / "vocabulary.json").write_text(words, encoding="utf-8")
            details = {"settings": self.settings, "digest": self.digest}
            store.write_manifest(draft, KIND, details, ("scipy", "numba", "gensim"))

    @classmethod
    def open(cls, folder: Path) -> "Vectors":
        details = store.read_manifest(folder, KIND).details
        arrays = store.map_arrays(folder / "vectors.safetensors")
        tables: dict[str, Table] = {
            name: Table(arrays[name], arrays.get(f"{name}.scales"))
            for name in ("word", "left", "right")
            if name in arrays
        }
        words = json.loads((folder / "vocabulary.json").read_bytes())
        vectors = cls(words, tables, arrays.get("counts"), details["settings"])
        vectors.digest = details["digest"]
        return vectors
