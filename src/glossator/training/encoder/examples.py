"""Lessons as tensors. All of a sentence's targets share one pass, and nothing is padded."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glossator.encoders.pieces import Pieces, texts_of
from glossator.training.encoder.lessons import Lesson

# How far a lesson's own frequencies are added to the scores, so that the encoder need not learn
# them. At answering time the dictionary's take their place.
_FREQUENCY = 0.6
_SENTENCES_OF_A_LENGTH = 14


class _Target(NamedTuple):
    start: int
    end: int
    senses: np.ndarray
    right: np.ndarray
    usual: np.ndarray


class SenseTable:
    """Numbers each distinct sense, and each distinct text of one. Text 0 is the empty one."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {"": 0}
        self.senses: dict[tuple[int, ...], int] = {}

    def number(self, texts: Sequence[str]) -> int:
        key = tuple(self.texts.setdefault(text, len(self.texts)) for text in texts)
        return self.senses.setdefault(key, len(self.senses))


def packed(sentences: Sequence[Sequence[int]]) -> tuple[Tensor, list[tuple[int, int]]]:
    """Sentences in order of length, end to end, and their groups' shapes."""
    shapes = [(count, length) for length, count in Counter(map(len, sentences)).items()]
    return torch.from_numpy(np.concatenate(sentences)), shapes


class UseExamples:
    """A row is a sentence. `lengths` counts each one's targets."""

    def __init__(self, lessons: Sequence[Lesson], pieces: Pieces, table: SenseTable) -> None:
        read = {id(lesson): lesson for lesson in lessons}
        rows = {name: self._rows(lesson, pieces, table) for name, lesson in read.items()}
        self.rows = [row for lesson in lessons for row in rows[id(lesson)]]
        self.lengths = np.array([len(targets) for _, targets in self.rows])
        self.sizes = np.array([len(sentence) for sentence, _ in self.rows])

    @staticmethod
    def _rows(
        lesson: Lesson, pieces: Pieces, table: SenseTable
    ) -> list[tuple[tuple[int, ...], list[_Target]]]:
        known: dict[str | None, tuple[int, float]] = {}
        sentences = defaultdict(list)
        answers = (compress(question.candidates, question.right) for question in lesson.questions)
        counts = Counter(candidate.sense.id for own in answers for candidate in own)
        for question in lesson.questions:
            for sense in (senses := [candidate.sense for candidate in question.candidates]):
                if sense.id not in known:
                    definition, kin, examples = texts_of(sense)
                    number = table.number([definition, kin, examples * (not lesson.from_examples)])
                    known[sense.id] = number, _FREQUENCY * math.log1p(counts[sense.id])
            numbers, usual = zip(*(known[sense.id] for sense in senses), strict=True)
            sentence, start, end = pieces.of_use(question.use)
            choices = np.array(numbers), np.array(question.right), np.array(usual, np.float32)
            sentences[sentence].append(_Target(start, end, *choices))
        return list(sentences.items())

    def __len__(self) -> int:
        return len(self.rows)

    def digest(self) -> str:
        hasher = hashlib.sha256()
        for sentence, targets in self.rows:
            answers = [(t.start, t.end, t.senses[t.right].tolist()) for t in targets]
            hasher.update(repr((sentence, answers)).encode())
        return hasher.hexdigest()

    def steps_per_epoch(self, batch: int) -> int:
        return -(-len(self) // batch)

    def epoch(self, batch: int, seed: int, number: int) -> list[list[np.ndarray]]:
        """Each step mixes several lengths, and so several kinds of text."""
        random = np.random.default_rng([seed, number])
        rows = random.permutation(len(self))
        rows = rows[np.argsort(self.sizes[rows], kind="stable")]
        runs = np.array_split(rows, -(-len(rows) // _SENTENCES_OF_A_LENGTH))
        rows = np.concatenate([runs[at] for at in random.permutation(len(runs))])
        return [[step] for step in np.array_split(rows, self.steps_per_epoch(batch))]

    def tensors(self, rows: np.ndarray, device: torch.device) -> tuple[Tensor, dict[str, Tensor]]:
        chosen = [self.rows[row] for row in rows[np.argsort(self.sizes[rows], kind="stable")]]
        pieces, shapes = packed([sentence for sentence, _ in chosen])
        starts = np.cumsum([0, *(len(sentence) for sentence, _ in chosen)])
        targets = [(owner, target) for owner, (_, own) in enumerate(chosen) for target in own]
        senses = np.unique(np.concatenate([target.senses for _, target in targets]))
        pooling = np.zeros((len(targets), len(pieces)), np.float32)
        columns = np.zeros((len(targets), max(len(t.senses) for _, t in targets)), np.int64)
        usual, right = np.full(columns.shape, -np.inf, np.float32), np.zeros(columns.shape, bool)
        for at, (owner, target) in enumerate(targets):
            span = slice(starts[owner] + target.start, starts[owner] + target.end)
            pooling[at, span] = 1 / (target.end - target.start)
            own = at, slice(len(target.senses))
            columns[own] = np.searchsorted(senses, target.senses)
            usual[own], right[own] = target.usual, target.right
        arrays = {
            "shapes": shapes,
            "owners": [owner for owner, _ in targets],
            "pooling": pooling,
            "senses": senses,
            "columns": columns,
            "usual": usual,
            "right": right,
        }
        return pieces.to(device), {k: torch.as_tensor(v, device=device) for k, v in arrays.items()}
