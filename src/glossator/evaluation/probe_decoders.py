"""What do word vectors encode? The same small decoder learns to define words from each set."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional as F

from glossator.camf.settings import TrainSettings
from glossator.camf.sources import SpellingSource
from glossator.camf.tokenizer import PAD, START, encode, train_tokenizer
from glossator.device import best_device
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError
from glossator.evaluation.controls import derangement
from glossator.evaluation.metrics import overlap
from glossator.evaluation.metrics.intervals import mean_interval, paired_p_value
from glossator.files.scratch import scratch
from glossator.progress import Progress
from glossator.training.batches import Examples
from glossator.training.camf import assembly
from glossator.training.camf.generation import decode
from glossator.training.camf.network import Decoder
from glossator.training.camf.objectives import camf_loss
from glossator.training.trainer import Trainer
from glossator.vectors.space import Vectors

SPELLING, SHUFFLED = "spelling only", "shuffled"
FEWEST_TRAIN, FEWEST_DEV, MOST_DEV = 20, 2, 2000
_SHOWN = 40
log = logging.getLogger("glossator")

Items = dict[str, np.ndarray]


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class ProbedSystem:
    """`p_values` has, for each control, the paired test of each score against it."""

    name: str
    control: bool
    scores: dict[str, Estimate]
    p_values: dict[str, dict[str, float]]
    by_group: dict[str, dict[str, Estimate]]


@dataclass(frozen=True)
class Sample:
    word: str
    pos: str
    reference: str
    glosses: dict[str, str]


@dataclass(frozen=True)
class Probe:
    """`groups` counts the dev senses of each part of speech and third by frequency."""

    train: int
    dev: int
    steps: int
    groups: dict[str, int]
    systems: list[ProbedSystem]
    samples: list[Sample]


def shared_entries(
    entries: Sequence[Entry], spaces: Mapping[str, Vectors], fewest: int, name: str
) -> list[Entry]:
    kept = [entry for entry in entries if all(entry.word in space for space in spaces.values())]
    if len(kept) < fewest:
        raise GlossatorError(
            f"Only {len(kept)} of the {name} entries ({len(entries):,}) have a word that is in "
            f"every set of vectors; {fewest} are needed. Check that they are in one language."
        )
    return kept


@torch.inference_mode()
def _losses(decoder: Decoder, examples: Examples) -> np.ndarray:
    """Each gloss's cross-entropy, in nats a piece."""
    losses = np.empty(len(examples))
    for rows in examples.by_length(64):
        glosses, vectors = examples.tensors(rows, decoder.tokens.device)
        inputs = F.pad(glosses[:, :-1], (1, 0), value=START)
        logits = decoder.logits(decoder(inputs, decoder.remember(vectors)))
        each = F.cross_entropy(logits.flatten(0, 1), glosses.flatten(), reduction="none")
        losses[rows] = (each.view_as(glosses) * (glosses != PAD)).sum(1).cpu().numpy()
    return losses / examples.lengths


def _fit(
    tokenizer: Tokenizer, examples: Examples, settings: TrainSettings, progress: Progress
) -> Decoder:
    """The last weights are kept, so that dev chooses nothing."""
    decoder = assembly.new_decoder(settings, tokenizer, examples, None).to(best_device())
    with scratch() as folder:
        trainer = Trainer(decoder, camf_loss, examples, settings)
        trainer.fit(lambda: {"merit": 0.0}, folder / "checkpoint", "", progress)
    return decoder


def _groups(dev: Sequence[Entry], spaces: Mapping[str, Vectors]) -> dict[str, np.ndarray]:
    """Vector files list frequent words first, so a word's row stands for its frequency."""
    classes = np.array([entry.pos for entry in dev])
    groups = {pos: np.flatnonzero(classes == pos) for pos in sorted(set(classes.tolist()) - {""})}
    ranks = [np.mean([np.log1p(space.find(e.word)) for space in spaces.values()]) for e in dev]
    thirds = np.array_split(np.argsort(ranks, kind="stable"), 3)
    groups |= zip(("commonest third", "middle third", "rarest third"), thirds, strict=True)
    return {name: rows for name, rows in groups.items() if len(rows)}


def _estimates(items: Items, rows: np.ndarray | slice = slice(None)) -> dict[str, Estimate]:
    return {k: Estimate(float(v[rows].mean()), *mean_interval(v[rows])) for k, v in items.items()}


def probe_vectors(
    spaces: Mapping[str, Vectors],
    train: Sequence[Entry],
    dev: Sequence[Entry],
    settings: TrainSettings,
    encoders: bool,
    progress: Progress,
) -> Probe:
    train = shared_entries(train, spaces, FEWEST_TRAIN, "training")
    dev = shared_entries(dev, spaces, FEWEST_DEV, "dev")
    dev = [dev[row] for row in np.random.default_rng(0).permutation(len(dev))[:MOST_DEV]]
    tokenizer = train_tokenizer((entry.gloss for entry in train), settings.vocabulary)
    references, queries = [entry.gloss for entry in dev], [Query(entry.word) for entry in dev]
    pieces = [
        [ids[: settings.max_tokens] for ids in encode(tokenizer, [entry.gloss for entry in split])]
        for split in (train, dev)
    ]
    items: dict[str, Items] = {}
    glosses: dict[str, list[str]] = {}

    def inputs(name: str, split: Sequence[Entry]) -> np.ndarray:
        if name in spaces:
            return spaces[name].of_phrases("word", [entry.word for entry in split])
        (letters,) = SpellingSource("", None).vectors([Query(e.word) for e in split], {}).values()
        return letters

    def test(name: str, decoder: Decoder, table: np.ndarray) -> None:
        written = decode([decoder], tokenizer, queries, {"word": table}, 1)
        ours = glosses[name] = [found[0].text for found in written]
        items[name] = {"loss": _losses(decoder, Examples(pieces[1], {"word": table}))}
        for metric in (overlap.sense_bleu, overlap.rouge_l):
            items[name][metric.__name__] = np.array(list(map(metric, ours, references)))
        if encoders:
            from glossator.evaluation.metrics.semantic import meaning

            items[name]["meaning"] = meaning(ours, references)

    for name in [*spaces, SPELLING]:
        log.info("Training on %s", name)
        examples = Examples(pieces[0], {"word": inputs(name, train)})
        decoder, table = _fit(tokenizer, examples, settings, progress), inputs(name, dev)
        test(name, decoder, table)
        if name in spaces:
            test(f"{name}, {SHUFFLED}", decoder, table[derangement(len(dev))])

    groups, systems = _groups(dev, spaces), []
    for name, own in items.items():
        controls = {SHUFFLED: f"{name}, {SHUFFLED}", SPELLING: SPELLING} if name in spaces else {}
        p_values = {
            control: {metric: paired_p_value(v - items[key][metric]) for metric, v in own.items()}
            for control, key in controls.items()
        }
        by_group = {group: _estimates(own, rows) for group, rows in groups.items()}
        systems.append(ProbedSystem(name, not controls, _estimates(own), p_values, by_group))
    samples = [
        Sample(e.word, e.pos, e.gloss, {name: glosses[name][row] for name in [*spaces, SPELLING]})
        for row, e in enumerate(dev[:_SHOWN])
    ]
    sizes = {group: len(rows) for group, rows in groups.items()}
    return Probe(len(train), len(dev), settings.steps or 0, sizes, systems, samples)
