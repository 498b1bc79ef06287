"""The reverse track: from a gloss to its word, or to the embeddings that came with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from glossator.camf.model import RANKER
from glossator.camf.opening import REVERSE_KIND
from glossator.camf.settings import TrainSettings
from glossator.camf.sources import GivenSource, gather
from glossator.camf.tokenizer import encode, train_tokenizer
from glossator.device import best_device
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.encoders.static import GLOSS_WORDS
from glossator.errors import GlossatorError, some_of
from glossator.files import store, writing
from glossator.progress import Progress
from glossator.training import hardware
from glossator.training.batches import Examples
from glossator.training.checkpoint import Run
from glossator.training.matcher import Regressor, regression_loss
from glossator.training.runs import Trained, remove_checkpoints, summary
from glossator.training.static import train_static
from glossator.training.trainer import Trainer
from glossator.vectors.exchange import MODEL_VECTORS
from glossator.vectors.space import Vectors


class _Details(msgspec.Struct):
    settings: TrainSettings
    widths: list[tuple[str, int]]
    """The embeddings that it predicts. None, if it finds words."""


@dataclass
class Predictor:
    network: Regressor
    tokenizer: Tokenizer

    def pieces(self, entries: Sequence[Entry]) -> list[list[int]]:
        return [ids[:GLOSS_WORDS] for ids in encode(self.tokenizer, [e.gloss for e in entries])]

    @torch.inference_mode()
    def predict(self, entries: Sequence[Entry]) -> list[dict[str, np.ndarray]]:
        examples, found = Examples(self.pieces(entries), {}), {}
        for rows in examples.by_length(1024):
            tables = self.network(examples.tensors(rows, torch.device("cpu"))[0])
            for place, row in enumerate(rows):
                found[row] = {name: table[place].numpy() for name, table in tables.items()}
        return [found[row] for row in range(len(entries))]

    @classmethod
    def load(cls, folder: Path) -> "Predictor":
        details = store.read_details(folder, REVERSE_KIND, _Details)
        if not details.widths:
            raise GlossatorError(f"{folder} finds words, not embeddings. Use `glossator find`.")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with torch.random.fork_rng(devices=[]):
            network = Regressor(
                tokenizer.get_vocab_size(), details.settings.width, dict(details.widths)
            )
        network.load_state_dict(load_file(folder / "regressor.safetensors"))
        return cls(network.eval(), tokenizer)


def _train_predictor(
    splits: Sequence[list[Entry]], settings: TrainSettings, checkpoint: Path, progress: Progress
) -> tuple[Predictor, Run]:
    widths = {name: len(row) for entry in splits[0] for name, row in entry.vectors.items()}
    if not widths:
        raise GlossatorError("The dictionary has no embeddings of its own. Pass --vectors.")
    if unknown := [name for name in settings.sources if name not in widths]:
        raise GlossatorError(f"There is no '{unknown[0]}'. Choose from: {', '.join(widths)}.")
    widths = {name: widths[name] for name in sorted(settings.sources or widths)}
    if lacking := [e.id or e.word for s in splits for e in s if widths.keys() - e.vectors.keys()]:
        raise GlossatorError(f"Embeddings are missing for {some_of(lacking)}.")
    tokenizer = train_tokenizer((entry.gloss for entry in splits[0]), settings.vocabulary)
    torch.manual_seed(settings.seed)
    network = Regressor(tokenizer.get_vocab_size(), settings.width, widths)
    predictor, device = Predictor(network, tokenizer), best_device()
    sources = [GivenSource(*pair) for pair in widths.items()]
    examples, dev = (
        Examples.weighted(
            predictor.pieces(split),
            gather(sources, [Query(given=entry.vectors) for entry in split], {}),
            [entry.weight for entry in split],
        )
        for split in splits
    )
    network.adapt(examples.glosses, examples.vectors)

    def judge() -> dict[str, float]:
        batches = (dev.tensors(rows, device) for rows in dev.by_length(512))
        loss = sum(regression_loss(network, *batch).item() for batch in batches) / len(dev)
        return {"loss": loss, "merit": -loss}

    fingerprint = store.digest_of([settings, examples.digest(), dev.digest()])
    trainer = Trainer(network.to(device), regression_loss, examples, settings)
    return predictor, trainer.fit(judge, checkpoint, fingerprint, progress)


def train_reverse(
    splits: Sequence[list[Entry]],
    vectors: Vectors | None,
    language: str,
    settings: TrainSettings,
    folder: Path,
    *,
    resume: bool,
    overwrite: bool,
    progress: Progress,
) -> Trained:
    """With `vectors`, a model for `find`; without, one that predicts the entries' embeddings."""
    if not resume:
        remove_checkpoints(folder)
    checkpoint = store.checkpoint_of(folder)
    with hardware.process_group():
        if vectors is None:
            predictor, run = _train_predictor(splits, settings, checkpoint, progress)
        elif all(entry.word for split in splits for entry in split):
            queried = [(split, [Query.of(entry, language) for entry in split]) for split in splits]
            static, run = train_static(vectors, queried, settings, checkpoint, progress)
        else:
            raise GlossatorError("The entries have no words to look up. Leave out --vectors.")
        if hardware.rank() == 0:
            with writing.new_folder(folder, REVERSE_KIND, overwrite) as draft:
                widths = []
                if vectors is None:
                    widths = list(predictor.network.widths.items())
                    save_file(predictor.network.cpu().state_dict(), draft / "regressor.safetensors")
                    (draft / "tokenizer.json").write_bytes(predictor.tokenizer.to_str().encode())
                else:
                    vectors.save(draft / MODEL_VECTORS)
                    static.write(draft / RANKER)
                curves = {"best_step": run.best_step, "curve": run.curve}
                store.write_json(draft / store.CURVES, curves)
                details = msgspec.to_builtins(_Details(settings, widths))
                store.write_manifest(draft, REVERSE_KIND, details, ("torch", "tokenizers"))
        remove_checkpoints(folder)
    return summary(folder, run)
