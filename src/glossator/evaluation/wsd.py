"""Word sense disambiguation on a unified set, beside the dictionary's first sense."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.lookup import candidates_for
from glossator.dictionary.sources import DictionaryLike
from glossator.dictionary.types import ReadOptions
from glossator.documents.tagged import Tagged, gold_beside, key_lines, read_keys, read_tagged
from glossator.errors import GlossatorError, some_of
from glossator.evaluation.metrics.intervals import interval, paired_p_value
from glossator.files import writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.text.sentence import Sentence
from glossator.text.words import Tag
from glossator.vectors.exchange import VectorsLike

_AT_ONCE = 512
Answers = Mapping[str, str | None]


@dataclass(frozen=True)
class WsdPart:
    instances: int
    f1: float
    interval: tuple[float, float]
    first_sense: float


@dataclass(frozen=True)
class WsdRival:
    """`p_value` is that of a paired bootstrap test of its answers against ours."""

    f1: float
    p_value: float


@dataclass(frozen=True)
class WsdResult(WsdPart):
    """`not_first` covers the instances on which the first sense is wrong."""

    answered: int
    by_pos: dict[str, WsdPart]
    not_first: WsdPart | None
    against: dict[str, WsdRival]


def _marks(tagged: Sequence[Tagged], answers: Answers) -> np.ndarray:
    """For each instance, whether it is answered rightly, and whether at all."""
    return np.array([(answers.get(t.id) in t.keys, bool(answers.get(t.id))) for t in tagged], float)


def _f1(marks: np.ndarray) -> float:
    right, answered = marks.sum(0)
    return float(2 * right / (answered + len(marks)))


def _part(ours: np.ndarray, first: np.ndarray) -> WsdPart:
    return WsdPart(len(ours), _f1(ours), interval(lambda n: _f1(ours[n]), len(ours)), _f1(first))


def _line(instance: Tagged, find_lemma: bool) -> Sentence:
    use = instance.use
    tags = () if find_lemma else (Tag(*use.span, use.lemma or "", instance.pos),)
    return Sentence(use.sentence, tags=tags, focus=use.span)


def evaluate_wsd(
    data: PathLike,
    *,
    dictionary: DictionaryLike = None,
    encoder: PathLike | None = None,
    model: Paths | None = None,
    vectors: VectorsLike = None,
    find_lemmas: bool = False,
    against: Paths | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    encoding: str = "utf-8",
    columns: Columns | None = None,
    progress: Progress = silent,
) -> WsdResult:
    """Each instance's lemma and part of speech are given, unless `find_lemmas`.

    `against` names other systems' key files, and `out` gets ours. `encoding` is the dictionary's.
    """
    tagged, models = read_tagged(Path(data)), Models(model, vectors, encoder)
    rivals = {str(path): read_keys(path) for path in (paths_of(against) if against else ())}
    for name, keys in rivals.items():
        if not any(instance.id in keys for instance in tagged):
            raise GlossatorError(f"{name} answers none of the instances of {data}.")
    how = ReadOptions(encoding, columns or {}, progress=progress)
    if dictionary is None:  # the answers are sense keys, which Wiktionary has none of
        dictionary = os.environ.get("GLOSSATOR_DICTIONARY", "wordnet")
    if not (listed := models.dictionary(dictionary, how)):
        raise GlossatorError("This needs the senses that the keys name. Give --dictionary wordnet.")
    if out is not None:
        inputs = data, gold_beside(Path(data)), list(rivals), listed.paths, model, vectors, encoder
        writing.check_new_file(Path(out), overwrite, *inputs)
    given = [
        [
            c
            for c in candidates_for(t.use, listed, models.language)
            if c.sense.pos in (t.pos, "") or not t.pos
        ]
        for t in tagged
    ]
    if not any(c.sense.id in t.keys for t, own in zip(tagged, given, strict=True) for c in own):
        raise GlossatorError(
            f"No gold key of {data} is the id of a sense in {some_of(listed.names)}. "
            "Give the --dictionary that it was tagged with."
        )
    answers: dict[str, str | None] = {}
    reader = models.reader(listed)
    for start in range(0, len(tagged), _AT_ONCE):
        progress("Choosing senses", start, len(tagged))
        some = tagged[start : start + _AT_ONCE]
        found = reader.read([_line(instance, find_lemmas) for instance in some])
        for instance, (unit,) in zip(some, found, strict=True):
            answers[instance.id] = unit.sense.id if unit.sense else None
    if out is not None:
        with writing.new_file(Path(out), overwrite) as draft:
            draft.write_text(key_lines(answers), encoding="utf-8")
    ours = _marks(tagged, answers)
    first = _marks(
        tagged, {t.id: own[0].sense.id for t, own in zip(tagged, given, strict=True) if own}
    )
    classes, hard = np.array([instance.pos for instance in tagged]), first[:, 0] == 0
    theirs = {n: _marks(tagged, {k: v[0] for k, v in keys.items()}) for n, keys in rivals.items()}
    return WsdResult(
        **vars(_part(ours, first)),
        answered=int(ours[:, 1].sum()),
        by_pos={
            p: _part(ours[classes == p], first[classes == p]) for p in sorted(set(classes.tolist()))
        },
        not_first=_part(ours[hard], first[hard]) if hard.any() else None,
        against={
            n: WsdRival(_f1(m), paired_p_value(ours[:, 0] - m[:, 0])) for n, m in theirs.items()
        },
    )
