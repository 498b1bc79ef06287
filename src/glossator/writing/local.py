"""The writer that `glossator download writer` fetches, or that `train-writer` made."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

from glossator.dictionary.query import Query
from glossator.files import store
from glossator.reading.weights import SURE_ABOVE
from glossator.text.target import occurrences
from glossator.text.tokens import WORD, printable, tokenize
from glossator.writing import prompt
from glossator.writing.language_model import LanguageModel
from glossator.writing.writer import UNCALIBRATED, Written

KIND = "writer"
GRAPH, WEIGHTS, TOKENIZER = "writer.onnx", "weights.bin", "tokenizer.json"
ADAPTER = "adapter.safetensors"
CANDIDATES = 4
_SHORTEST_STEM, _LONGEST_ENDING = 5, 4


class Details(msgspec.Struct):
    """`digest` names the base's files. `weights` are those of `reading.weights.WRITTEN`.

    `encoder` is the digest of the encoder that they were fitted with.
    """

    base: str
    revision: str | None
    digest: str
    language: str
    opening: str
    weights: dict[str, float] = {}
    encoder: str = ""


def _is_empty_handed(text: str, group: Sequence[Query], details: Details) -> bool:
    """Whether it uses the word that it defines, or only copies a sentence or an example's gloss."""
    forms = {form for query in group for form in query.forms if form}
    words = f" {' '.join(tokenize(text))} "
    lines = prompt.excerpts([query.use for query in group if query.use])
    return (
        not WORD.search(text)
        or any(occurrences(text, form, details.language) for form in forms)
        or f": {text}\n" in details.opening
        or any(words in f" {' '.join(tokenize(line))} " for line in lines)
    )


def _stops_at_a_cut(text: str, group: Sequence[Query]) -> bool:
    """A model that echoes a sentence breaks off where its excerpt does, or just after."""
    uses, words = [query.use for query in group if query.use], text.split()
    whole = [use.sentence.split()[-3:] for use in uses]
    cuts = [end for line in prompt.excerpts(uses) if (end := line.split()[-3:]) not in whole]
    return any(words[-1] == end[-1] or end in (words[-4:-1], words[-5:-2]) for end in cuts)


def is_roundabout(text: str, word: str) -> bool:
    """As `in a haunting manner` is for `hauntingly`: it only sends the reader to a kindred word."""
    stem = word.lower()[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
    return len(stem) >= _SHORTEST_STEM and any(own.startswith(stem) for own in tokenize(text))


class LocalWriter:
    """The model is loaded when it first has to write."""

    def __init__(self, folder: Path, details: Details, name: str) -> None:
        self.name: str | None = name
        self.folder, self.details = folder, details
        self.candidates, self._turn = CANDIDATES, threading.Lock()

    @classmethod
    def open(cls, folder: Path) -> "LocalWriter":
        return cls(folder, store.read_details(folder, KIND, Details), folder.resolve().name)

    def weights_with(self, encoder: str) -> Mapping[str, float]:
        """Another encoder's fits are on another scale, so then no gloss is called sure."""
        if self.details.encoder in ("", encoder):
            return {**UNCALIBRATED, **self.details.weights}
        return {**UNCALIBRATED, SURE_ABOVE: 1.0}

    @cached_property
    def _loaded(self) -> tuple[Tokenizer, LanguageModel]:
        store.read_manifest(self.folder, KIND)
        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        opening = prompt.pieces_of(self.details.opening, tokenizer)
        return tokenizer, LanguageModel(self.folder / GRAPH, tokenizer, opening)

    def _search(self, group: Sequence[Query]) -> list[Written]:
        uses = [query.use for query in group if query.use]
        with self._turn:  # there is one cache
            tokenizer, model = self._loaded
            question = prompt.question(group[0].word, group[0].pos, uses, tokenizer)
            return model.glosses(question, self.candidates)

    def write(self, groups: Sequence[Sequence[Query]]) -> Iterator[list[Written]]:
        for group in groups:
            found = self._search(group)
            tidy = (replace(own, text=" ".join(printable(own.text).split())) for own in found)
            kept = [g for g in tidy if not _is_empty_handed(g.text, group, self.details)]
            kept = [g for g in kept if not _stops_at_a_cut(g.text, group)]
            yield [g for g in kept if not is_roundabout(g.text, group[0].word)] or kept
