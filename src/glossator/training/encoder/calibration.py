"""Fits the weights of the reader's decisions on dev."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from glossator.dictionary.types import Candidate
from glossator.models import Models
from glossator.reading import kinds, weights
from glossator.reading.choosing import weighing_of
from glossator.reading.reader import Reader
from glossator.reading.reading import Reading
from glossator.text.sentence import Sentence
from glossator.training.calibration import Case, fit_weights
from glossator.training.encoder.lessons import Lesson, Question

_MOST_QUESTIONS, _FEWEST_CASES = 2500, 200
_LACKING = 0.12
"""The share of words in ordinary text whose meaning a dictionary is taken to lack."""
_AS_GLOSSARY_ONE_IN = 4


class Asked(NamedTuple):
    unit: Reading
    question: Question
    weight: float


def one_of(
    evidence: Mapping[str, Any], right: Any, names: Mapping[str, float], weight: float
) -> Case:
    columns = [np.broadcast_to(evidence.get(name, 0), len(right)) for name in names]
    return Case(np.column_stack(columns).astype(float), np.array(right), weight)


def whether(
    evidence: Mapping[str, float], truth: bool, names: Mapping[str, float], weight: float = 1.0
) -> Case:
    rows = {name: [value, 0] for name, value in evidence.items()}
    return one_of(rows, [truth, not truth], names, weight)


def doubts_of(reading: Reading) -> dict[str, float]:
    return {name: float(own[0]) for name, own in weighing_of(reading).doubts().items()}


def _stripped(candidates: Sequence[Candidate], **fields: Any) -> list[Candidate]:
    return [replace(own, sense=replace(own.sense, **fields)) for own in candidates]


def asked_in(lessons: Sequence[Lesson], reader: Reader) -> list[Asked]:
    """A small file counts as much as a large one."""
    samples = []
    for lesson in lessons:
        pairs = [(line.text, question) for line in lesson.lines for question in line.questions]
        pairs = pairs[:: len(pairs) // _MOST_QUESTIONS + 1]
        units = reader.read([Sentence(text, focus=question.span) for text, question in pairs])
        questions = [question for _, question in pairs]
        if lesson.from_examples:
            questions = [
                q._replace(candidates=_stripped(q.candidates, examples=())) for q in questions
            ]
        samples += [list(zip(units, questions, strict=True))] * bool(pairs)
    usual = sum(map(len, samples)) / max(len(samples), 1)
    return [Asked(unit, q, usual / len(own)) for own in samples for (unit,), q in own]


def other_meanings(choice: Reading, right: Sequence[bool]) -> list[bool]:
    """Which candidates are left when the right sense is hidden, with those that are close to it."""
    assert choice.menu
    topics = choice.menu.topics()
    categories = [(c.sense.pos, *c.sense.related[:1]) for c in choice.candidates]
    meant = {own for own in compress(categories, right) if len(own) > 1}
    alike = (topics @ topics[np.array(right)].T).max(1) > choice.menu.weights[weights.AKIN_ABOVE]
    return [not (close or own in meant) for close, own in zip(alike, categories, strict=True)]


def _menus(
    asked: Asked, choice: Reading, chance: random.Random
) -> Iterator[tuple[list, bool, float]]:
    """Menus that hold the meaning and menus that lack it, large and small, with their weights."""
    _, candidates, right = asked.question
    if asked.unit.kind == kinds.NAME:
        bearers = [candidate.sense.is_name for candidate in candidates]
        yield list(compress(candidates, bearers)), not any(compress(right, bearers)), 1
    elif any(right):
        others = list(compress(candidates, other_meanings(choice, right)))
        yield list(candidates), False, 1 - _LACKING
        yield others, True, _LACKING
        if not chance.randrange(_AS_GLOSSARY_ONE_IN):
            few = chance.sample(others, min(chance.randint(1, 2), len(others)))
            bare = {"examples": (), "related": (), "synonyms": (), "weight": 1.0}
            meant = choice.candidates[int((choice.shares * right).argmax())]
            yield _stripped([meant, *few[1:]], **bare), False, 1 - _LACKING
            yield _stripped(few, **bare), True, _LACKING


def _none(asked: Sequence[Asked], choices: Sequence[Reading], reader: Reader) -> list[Case]:
    chance = random.Random(0)
    menus = [
        (own, *menu)
        for own, choice in zip(asked, choices, strict=True)
        for menu in _menus(own, choice, chance)
        if menu[0] and own.unit.bar is not None
    ]
    found = reader.weigh([(own.unit, candidates) for own, candidates, *_ in menus])
    return [
        whether(doubts_of(choice), is_lacking, weights.NONE, own.weight * share)
        for choice, (own, _, is_lacking, share) in zip(found, menus, strict=True)
    ]


def _between(higher: Sequence[float], lower: Sequence[float]) -> float:
    """The threshold that errs least, when each side counts the same."""
    values = np.sort([*higher, *lower])
    below = [np.searchsorted(np.sort(own), values) / len(own) for own in (higher, lower)]
    return round(float(values[(below[0] - below[1]).argmin()]), 4)


def _likeness(
    asked: Sequence[Asked], choices: Sequence[Reading], reader: Reader
) -> dict[str, float]:
    uses, cosines = defaultdict(list), defaultdict(list)
    for own, choice in zip(asked, choices, strict=True):
        if sum(right := own.question.right) == 1:
            sense = next(compress(choice.candidates, right)).sense
            uses[sense.word, sense.pos].append((sense, reader.encoder.meanings(own.unit.vector)))
    for found in uses.values():
        shuffled = random.Random(0).sample(found, len(found))
        for (sense, ours), (its, theirs) in pairwise(shuffled):
            cosines[its == sense].append(float(ours @ theirs))
    if not (len(cosines[True]) > _FEWEST_CASES and cosines[False]):
        return {}
    return {weights.SAME_ABOVE: _between(cosines[True], cosines[False])}


def _words(lesson: Lesson, models: Models) -> tuple[list[Case], list[Case]]:
    """The cases for phrases, and for words that had a capital earlier."""
    reader, earlier = models.reader(lesson.dictionary), kinds.EarlierNames()
    seen = [earlier.in_next(line.text) for line in lesson.lines]
    lines = [pair for pair in zip(lesson.lines, seen, strict=True) if pair[0].phrases or pair[1]]
    lines = [(line, own) for line, own in lines if line.kinds][:_MOST_QUESTIONS]
    sentences, phrases, names = reader.hear([Sentence(line.text) for line, _ in lines]), [], []
    for (line, own), sentence, found in zip(
        lines, sentences, reader.phrases(sentences), strict=True
    ):
        for phrase in (phrase for phrase in found if phrase in line.phrases):
            phrases.append(whether(found[phrase].evidence, line.phrases[phrase], weights.PHRASES))
        for word in (w for w in sentence.words if w in line.kinds and line.text[slice(*w)] in own):
            evidence = kinds.name_evidence(sentence.chances_of([word]))
            names.append(whether(evidence, line.kinds[word] == kinds.NAME, weights.NAMES))
    return phrases, names


def calibrated(models: Models, dev: Sequence[Lesson]) -> dict[str, float]:
    """A decision for which dev has few cases keeps the weights that it had."""
    reader = models.reader(None)
    fitted = dict(models.encoder.weights)

    def fit(cases: Sequence[Case], names: Mapping[str, float], fewest: int) -> None:
        if len(cases) >= fewest:
            fitted.update(fit_weights(cases, {name: reader.weights[name] for name in names}))
            reader.weights.update(fitted)

    asked = asked_in(dev, reader)
    choices = reader.weigh([(own.unit, own.question.candidates) for own in asked])
    cases = [
        one_of(weighing_of(choice).evidence, own.question.right, weights.SENSES, own.weight)
        for own, choice in zip(asked, choices, strict=True)
        if any(own.question.right)
    ]
    fit(cases, weights.SENSES, 0)
    # Beside counts, order says nothing. It must not count against a dictionary that has none.
    fitted["dictionary.place"] = max(fitted["dictionary.place"], 0.0)
    reader = models.reader(None)  # with new menus, for the new weights
    reader.weights.update(fitted)
    fit(_none(asked, choices, reader), weights.NONE, _FEWEST_CASES)
    found = [_words(lesson, models) for lesson in dev]
    fit([case for phrases, _ in found for case in phrases], weights.PHRASES, _FEWEST_CASES)
    fit([case for _, names in found for case in names], weights.NAMES, _FEWEST_CASES)
    if len(choices) >= _FEWEST_CASES:
        fitted[weights.USUAL_FIT] = round(float(np.median([c.fits.max() for c in choices])), 4)
    return fitted | _likeness(asked, choices, reader)
