"""Scores predictions against references, item by item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata

import numpy as np

from glossator.camf.submission import check_unique_ids
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, some_of
from glossator.evaluation.metrics import faults, overlap
from glossator.evaluation.metrics.intervals import RESAMPLES, mean_interval, paired_p_value
from glossator.evaluation.metrics.reverse import vector_scores
from glossator.progress import Progress
from glossator.text.tokens import normalise

LONGEST_GLOSS = 10_000
Items = dict[str, np.ndarray | None]
"""Each metric's value for every item, or None where the references cannot give it."""


@dataclass(frozen=True)
class Comparison:
    """Another system's means, and the paired p-value of each difference from ours."""

    scores: dict[str, float | None]
    p_values: dict[str, float]


@dataclass(frozen=True)
class Scores:
    scores: dict[str, float | None]
    intervals: dict[str, tuple[float, float]]
    signature: str
    items: dict[str, dict[str, float]]
    others: dict[str, Comparison] = field(default_factory=dict)


def align(predictions: list[Entry], references: list[Entry], name: str) -> list[Entry]:
    """The predictions in the order of the references: by id, or by position if those have none."""
    check_unique_ids(predictions, name)
    check_unique_ids(references, "The reference file")
    if all(entry.id for entry in references):
        ours = {entry.id: entry for entry in predictions}
        if missing := [entry.id for entry in references if entry.id not in ours]:
            raise GlossatorError(f"{name} has no prediction for the ids {some_of(missing)}.")
        if extra := sorted(set(ours) - {entry.id for entry in references}):
            raise GlossatorError(f"{name} has ids that the references lack: {some_of(extra)}.")
        return [ours[entry.id] for entry in references]
    if len(predictions) != len(references):
        raise GlossatorError(
            f"{name} has {len(predictions):,} predictions for {len(references):,} references."
        )
    for number, (prediction, reference) in enumerate(zip(predictions, references, strict=True), 1):
        for key in ("word", "example"):
            mine, gold = normalise(getattr(prediction, key)), normalise(getattr(reference, key))
            if mine and gold and mine != gold:
                raise GlossatorError(
                    f"{name}, entry {number} has the {key} '{mine}', and its reference '{gold}'. "
                    "Keep the same order, or give both files ids."
                )
    return predictions


def gloss_items(
    ours: Sequence[str], references: Sequence[Entry], encoders: bool, progress: Progress
) -> Items:
    theirs = [entry.gloss for entry in references]
    if max(map(len, [*ours, *theirs])) > LONGEST_GLOSS:
        raise GlossatorError(f"A gloss has over {LONGEST_GLOSS:,} characters, the limit to score.")
    senses = defaultdict(list)
    for entry in references:
        senses[entry.word, entry.pos].append(entry.gloss)
    words = [entry.word for entry in references]
    items: dict[str, list | np.ndarray | None] = {
        "sense_bleu": list(map(overlap.sense_bleu, ours, theirs)),
        "lemma_bleu": None,
        "moverscore": None,
        "meaning": None,
        "bleu": list(map(overlap.bleu, ours, theirs)),
        "chrf": list(map(overlap.chrf, ours, theirs)),
        "rouge_l": list(map(overlap.rouge_l, ours, theirs)),
        "self_reference": list(map(faults.holds_headword, ours, words)) if all(words) else None,
        "redundancy": list(map(faults.is_redundant, ours)),
        "loops": list(map(faults.loops, ours)),
        "stock_phrases": faults.stock_phrases(ours),
    }
    if all(words):
        items["lemma_bleu"] = [
            max(overlap.sense_bleu(gloss, other) for other in senses[entry.word, entry.pos])
            for gloss, entry in zip(ours, references, strict=True)
        ]
    if encoders:
        from glossator.evaluation.metrics import semantic

        items["moverscore"] = semantic.moverscore(ours, theirs, progress)
        items["meaning"] = semantic.meaning(ours, theirs)
    return {name: None if v is None else np.array(v, float) for name, v in items.items()}


def vector_items(predictions: Sequence[Entry], references: Sequence[Entry], name: str) -> Items:
    items: Items = {}
    for key, first in sorted(predictions[0].vectors.items()):
        both = [*predictions, *references]
        if odd := [e.id or e.word for e in both if len(e.vectors.get(key, ())) != len(first)]:
            raise GlossatorError(
                f"{name} or its references lack a '{key}' vector of {len(first)} numbers "
                f"for {some_of(odd)}."
            )
        ours, theirs = np.split(np.stack([entry.vectors[key] for entry in both]), 2)
        items |= {f"{metric}_{key}": v for metric, v in vector_scores(ours, theirs).items()}
    return items


def _means(items: Items) -> dict[str, float | None]:
    return {name: None if v is None else float(v.mean()) for name, v in items.items()}


def summarise(items: Items, others: dict[str, Items], references: Sequence[Entry]) -> Scores:
    known = {name: values for name, values in items.items() if values is not None}
    comparisons = {
        system: Comparison(
            _means(theirs),
            {
                name: paired_p_value(values - other)
                for name, values in known.items()
                if (other := theirs.get(name)) is not None
            },
        )
        for system, theirs in others.items()
    }
    return Scores(
        _means(items),
        {name: mean_interval(values) for name, values in known.items()},
        _signature(len(references), "moverscore" in known),
        {
            entry.id or str(row + 1): {name: float(values[row]) for name, values in known.items()}
            for row, entry in enumerate(references)
        },
        comparisons,
    )


def _signature(count: int, encoders: bool) -> str:
    parts = [f"items:{count}", "bleu:method4", f"bootstrap:{RESAMPLES}"]
    libraries = ["glossator", "nltk", "sacrebleu"]
    if encoders:
        from glossator.evaluation.metrics.semantic import MEANING_ENCODER, MOVER_ENCODER

        parts += [f"mover:{MOVER_ENCODER}", f"meaning:{MEANING_ENCODER}"]
        libraries.append("transformers")
    return "|".join(parts + [f"{name}:{metadata.version(name)}" for name in libraries])


def labelling_sheet(ours: Sequence[str], references: Sequence[Entry], size: int) -> list[dict]:
    """A seeded sample, with an empty column for each of the paper's seven error types."""
    rows = np.sort(np.random.default_rng(0).permutation(len(references))[:size])
    return [
        {"id": references[row].id or str(row + 1)}
        | {key: getattr(references[row], key) for key in ("word", "pos", "example")}
        | {"reference": references[row].gloss, "prediction": ours[row]}
        | dict.fromkeys(faults.ERROR_TYPES, "")
        for row in rows
    ]
