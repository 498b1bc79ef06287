"""Trains the static encoder's corrections on a dictionary, and weighs `find`'s evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor

from glossator.camf.settings import MATCHING, TrainSettings
from glossator.camf.tokenizer import SPECIAL
from glossator.device import best_device
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.encoders import word_evidence
from glossator.encoders.static import GLOSS_WORDS, StaticEncoder
from glossator.files import store
from glossator.progress import Progress
from glossator.text.target import Use
from glossator.text.tokens import normalise
from glossator.training.batches import Examples
from glossator.training.calibration import Case, fit_weights
from glossator.training.checkpoint import Run
from glossator.training.matcher import Matcher, matching_loss
from glossator.training.trainer import Trainer
from glossator.vectors.space import UNKNOWN, Vectors

EPOCHS, FEWEST_STEPS, _MOST_CASES = 8, 50, 1000
_ENTRIES_AT_ONCE, _MOST_CLASSES, _UNLABELLED = 4096, 16, -100  # cross_entropy skips -100


def _examples(
    static: StaticEncoder, entries: Sequence[Entry], queries: Sequence[Query]
) -> Examples:
    pieces = [
        queries[at : at + _ENTRIES_AT_ONCE] for at in range(0, len(queries), _ENTRIES_AT_ONCE)
    ]
    labels = {label: number for number, label in enumerate(static.classes)}
    vectors = {
        "word": np.concatenate([static.word_inputs([q.word for q in piece]) for piece in pieces]),
        "context": np.concatenate(
            [static.context_inputs([q.use or Use("", "", "") for q in piece]) for piece in pieces]
        ),
        "class": np.array([labels.get(entry.pos, _UNLABELLED) for entry in entries]),
    }
    rows = (static.rows_of(entry.gloss)[:GLOSS_WORDS] for entry in entries)
    glosses = [[row + len(SPECIAL) for row in gloss] for gloss in rows]
    return Examples.weighted(glosses, vectors, [entry.weight for entry in entries])


def train_static(
    vectors: Vectors,
    splits: Sequence[tuple[Sequence[Entry], Sequence[Query]]],
    settings: TrainSettings,
    checkpoint: Path,
    progress: Progress,
    most_steps: int | None = None,
) -> tuple[StaticEncoder, Run]:
    """`splits` are train and dev. With no budget in `settings`, `most_steps` caps the usual one."""
    labels = Counter(entry.pos for entry in splits[0][0] if entry.pos).most_common(_MOST_CLASSES)
    static = StaticEncoder.untrained(vectors, sorted(label for label, _ in labels))
    examples, dev = (_examples(static, *split) for split in splits)
    word, context = (examples.vectors[name].shape[1] for name in ("word", "context"))
    device = best_device()
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to use
        torch.manual_seed(0)
        network = Matcher(vectors.width("word"), word, context, len(static.classes)).to(device)
    rows = [vectors.centred("word", ids) for ids in vectors.pieces()]
    table = torch.from_numpy(np.pad(np.concatenate(rows), ((len(SPECIAL), 0), (0, 0)))).to(device)
    damping = torch.from_numpy(np.pad(static.damping, (len(SPECIAL), 0))).to(device)

    def objective(matcher: Matcher, glosses: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        return matching_loss(matcher, table[glosses], damping[glosses], inputs)

    def judge() -> dict[str, float]:
        groups = dev.by_length(MATCHING.batch // 2)
        total = sum(objective(network, *dev.tensors(rows, device)).item() for rows in groups)
        return {"loss": total / len(dev), "merit": -total / len(dev)}

    if not (settings.steps or settings.minutes or settings.epochs):
        usual = max(EPOCHS * examples.steps_per_epoch(settings.batch), FEWEST_STEPS)
        settings = msgspec.structs.replace(settings, steps=min(usual, most_steps or usual))
    fingerprint = store.digest_of([settings, examples.digest(), dev.digest()])
    run = Trainer(network, objective, examples, settings).fit(
        judge, checkpoint, fingerprint, progress
    )
    # Rounded as the folder stores them, so that both copies agree.
    static.arrays = {k: w.half().float().cpu().numpy() for k, w in network.state_dict().items()}
    shown = examples.vectors["class"][examples.vectors["context"].any(1)]
    counts = 1 + np.bincount(shown[shown != _UNLABELLED], minlength=len(static.classes))
    static.arrays["endings"] = (1000 * counts[:, None] / counts.max()).astype("f2").astype("f4")
    held = splits[1][0]
    sample = [
        held[row] for row in sorted(np.random.default_rng(0).permutation(len(held))[:_MOST_CASES])
    ]
    static.weights = fit_weights(list(_word_cases(static, sample)), word_evidence.USUAL_WEIGHTS)
    return static, run


def _word_cases(static: StaticEncoder, entries: Sequence[Entry]) -> Iterator[Case]:
    vectors = static.vectors
    everything = np.arange(len(vectors))
    glosses = static.read_glosses([entry.gloss for entry in entries]).for_word
    for start in range(0, len(entries), 64):
        block = glosses[start : start + 64] @ static.vocabulary[0].T
        for entry, fits in zip(entries[start : start + 64], block, strict=True):
            rows = word_evidence.shortlist(static, fits, everything, word_evidence.SHORTLIST)
            if (row := vectors.find(entry.word)) != UNKNOWN and row in rows:
                words = [normalise(vectors.words[row]) for row in rows]
                yield Case(
                    word_evidence.word_features(static, entry.gloss, words, fits[rows]), rows == row
                )
