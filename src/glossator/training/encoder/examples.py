"""Lessons as tensors. All of a sentence's targets share one pass, and nothing is padded."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glossator.encoders.encoder import KINDS, Span
from glossator.encoders.pieces import Pieced, Pieces, Window, texts_of
from glossator.training.encoder.lessons import Lesson, Line, Question

# How far a lesson's own frequencies are added to the scores, so that the encoder need not learn
# them. At answering time the dictionary's take their place.
_FREQUENCY = 0.6
_SENTENCES_OF_A_WORD = 4
_MISPLACED = 0.1


class _Target(NamedTuple):
    at: int
    """Among its row's spans."""
    senses: np.ndarray
    right: np.ndarray
    usual: np.ndarray
    word: int
    """The number of its lemma and part of speech, or -1 if its sense is not known exactly."""
    shape: tuple[object, ...] | None
    """Words of one shape can stand in each other's places."""


class _Row(NamedTuple):
    window: Window
    spans: list[Span]
    kinds: list[int]
    targets: list[_Target]
    links: list[tuple[int, int, bool]]
    """The first and last span of each possible phrase, and whether it is meant."""


class SenseTable:
    """Numbers each distinct sense, text of one, category and word. Text 0 is the empty one."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {"": 0}
        self.senses: dict[tuple[int, ...], int] = {}
        self.categories: dict[tuple[str, ...], int] = {(): 0}
        self.words: dict[tuple[str, str], int] = {}

    def number(self, texts: Sequence[str], category: tuple[str, ...]) -> int:
        key = [self.texts.setdefault(text, len(self.texts)) for text in texts]
        key.append(self.categories.setdefault(category, len(self.categories)))
        return self.senses.setdefault(tuple(key), len(self.senses))


def packed(sentences: Sequence[Sequence[int]]) -> tuple[Tensor, list[tuple[int, int]]]:
    """Sentences in order of length, end to end, and their groups' shapes."""
    shapes = [(count, length) for length, count in Counter(map(len, sentences)).items()]
    return torch.from_numpy(np.concatenate(sentences)), shapes


class _Rows:
    """Turns one lesson's lines into rows."""

    def __init__(self, lesson: Lesson, pieces: Pieces, table: SenseTable) -> None:
        self.lesson, self.pieces, self.table = lesson, pieces, table
        self.counts: Counter[str | None] = Counter()
        for question in (question for line in lesson.lines for question in line.questions):
            for candidate in compress(question.candidates, question.right):
                self.counts[candidate.sense.id] += 1 / sum(question.right)  # type: ignore[assignment]
        self.known: dict[str | None, tuple[int, float]] = {}

    def _target(self, at: int, question: Question, pieced: Pieced, line: Line) -> _Target:
        for sense in (senses := [candidate.sense for candidate in question.candidates]):
            if sense.id not in self.known:
                definition, kin, examples = texts_of(sense)
                texts = definition, kin, examples * (not self.lesson.from_examples)
                category = (sense.pos, sense.related[0]) if sense.related else ()
                usual = _FREQUENCY * math.log1p(self.counts[sense.id])
                self.known[sense.id] = self.table.number(texts, category), usual
        numbers, usuals = zip(*(self.known[sense.id] for sense in senses), strict=True)
        word, shape = -1, None
        if sum(question.right) == 1:
            meant, words = question.candidates[list(question.right).index(True)], self.table.words
            word = words.setdefault((meant.sense.word, meant.sense.pos), len(words))
            form = line.text[slice(*question.span)]
            if form.isalpha() and all(question.span not in own.words for own in line.phrases):
                ending = form[-1] * meant.inflected
                shape = meant.sense.pos, meant.sense.is_name, ending, pieced.end - pieced.start
        choices = np.array(numbers), np.array(question.right), np.array(usuals, np.float32)
        return _Target(at, *choices, word, shape)

    def of(self, line: Line) -> Iterator[_Row]:
        ends = [span for own in line.phrases for span in (own.words[0], own.words[-1])]
        spans = list(dict.fromkeys([*line.kinds, *(q.span for q in line.questions), *ends]))
        pieced = dict(zip(spans, self.pieces.of_sentence(line.text, spans), strict=True))
        for window in dict.fromkeys(own.window for own in pieced.values()):
            at = {span: n for n, span in enumerate(s for s in spans if pieced[s].window == window)}
            yield _Row(
                window,
                [pieced[span][1:] for span in at],
                [KINDS.index(line.kinds[span]) if span in line.kinds else -1 for span in at],
                [
                    self._target(at[question.span], question, pieced[question.span], line)
                    for question in line.questions
                    if question.span in at
                ],
                [
                    (at[own.words[0]], at[own.words[-1]], meant)
                    for own, meant in line.phrases.items()
                    if own.words[0] in at and own.words[-1] in at
                ],
            )


def _misplace(targets: list[_Target], spans: list[Span], pieces: Tensor) -> list[_Target]:
    """Puts other words in some targets' places, where none of their senses is meant."""
    asked, original, alike = list(targets), pieces.clone(), defaultdict(list)
    for target in targets:
        alike[target.shape].append(target)
    for n in torch.nonzero(torch.rand(len(targets)) < _MISPLACED).flatten().tolist():
        target = targets[n]
        other = alike[target.shape][torch.randint(len(alike[target.shape]), ())]
        if target.shape and other.word != target.word:
            pieces[slice(*spans[target.at])] = original[slice(*spans[other.at])]
            asked[n] = other._replace(at=target.at, right=np.zeros_like(other.right))
    return asked


class UseExamples:
    """A row is a sentence. `lengths` counts each one's targets, and is at least 1."""

    def __init__(
        self, lessons: Sequence[Lesson], pieces: Pieces, table: SenseTable, misplacing: bool
    ) -> None:
        read = {id(lesson): _Rows(lesson, pieces, table) for lesson in lessons}
        rows = {
            name: [row for line in own.lesson.lines for row in own.of(line)]
            for name, own in read.items()
        }
        self.rows = [row for lesson in lessons for row in rows[id(lesson)]]
        self.lengths = np.array([max(len(row.targets), 1) for row in self.rows])
        self.sizes = np.array([len(row.window.pieces) for row in self.rows])
        self.misplacing = misplacing

    def __len__(self) -> int:
        return len(self.rows)

    def digest(self) -> str:
        hasher = hashlib.sha256()
        for row in self.rows:
            answers = [(t.at, t.senses[t.right].tolist()) for t in row.targets]
            hasher.update(repr((row._replace(targets=[]), answers)).encode())
        return hasher.hexdigest()

    def steps_per_epoch(self, batch: int) -> int:
        return -(-len(self) // batch)

    def epoch(self, batch: int, seed: int, number: int) -> list[list[np.ndarray]]:
        """Sentences come a few to a word, so that a step has uses to compare."""
        random = np.random.default_rng([seed, number])
        choices = ([t.word for t in row.targets if t.word >= 0] or [-1] for row in self.rows)
        words = np.array([own[random.integers(len(own))] for own in choices])
        rows = random.permutation(len(self))
        rows = rows[np.argsort(words[rows], kind="stable")]
        runs = np.array_split(rows, -(-len(rows) // _SENTENCES_OF_A_WORD))
        rows = np.concatenate([runs[at] for at in random.permutation(len(runs))])
        return [[step] for step in np.array_split(rows, self.steps_per_epoch(batch))]

    def tensors(self, rows: np.ndarray, device: torch.device) -> tuple[Tensor, dict[str, Tensor]]:
        chosen = [self.rows[row] for row in rows[np.argsort(self.sizes[rows], kind="stable")]]
        pieces, shapes = packed([row.window.pieces for row in chosen])
        spans: list[Span] = []
        targets: list[_Target] = []
        links, start = [], 0
        for row in chosen:
            targets += [target._replace(at=len(spans) + target.at) for target in row.targets]
            links += [(len(spans) + a, len(spans) + b, meant) for a, b, meant in row.links]
            spans += [(start + a, start + b) for a, b in row.spans]
            start += len(row.window.pieces)
        pooling = np.zeros((len(spans), len(pieces)), np.float32)
        for own, (first, last) in zip(pooling, spans, strict=True):
            own[first:last] = 1 / (last - first)
        asked = _misplace(targets, spans, pieces) if self.misplacing else targets
        senses = np.unique(np.concatenate([[0], *(target.senses for target in targets)]))
        columns = np.zeros((len(asked), max((len(t.senses) for t in asked), default=1)), np.int64)
        usual, right = np.full(columns.shape, -np.inf, np.float32), np.zeros(columns.shape, bool)
        for at, target in enumerate(asked):
            cells = at, slice(len(target.senses))
            columns[cells] = np.searchsorted(senses, target.senses)
            usual[cells], right[cells] = target.usual, target.right
        meant = [t.senses[t.right.argmax()] if t.right.any() else -1 for t in targets]
        arrays = {
            "shapes": shapes,
            "cases": np.concatenate([row.window.cases for row in chosen]),
            "owners": [owner for owner, row in enumerate(chosen) for _ in row.spans],
            "pooling": pooling,
            "kinds": [kind for row in chosen for kind in row.kinds],
            "links": np.array(links, np.int64).reshape(-1, 3),
            "targets": np.array([target.at for target in asked], np.int64),
            "words": np.array([target.word for target in asked], np.int64),
            "meant": np.where(np.less(meant, 0), -1, np.searchsorted(senses, meant)),
            "senses": senses,
            "columns": columns,
            "usual": usual,
            "right": right,
        }
        return pieces.to(device), {k: torch.as_tensor(v, device=device) for k, v in arrays.items()}
