"""Trains a sense encoder, calibrates it, and saves it as a folder."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import torch

from glossator.camf.settings import TUNING
from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.sources import DictionaryLike, open_dictionary
from glossator.dictionary.types import ReadOptions
from glossator.encoders.multilingual import ANY_LANGUAGE
from glossator.encoders.pieces import Pieces
from glossator.encoders.transformer import KIND, TOKENIZER, Details
from glossator.errors import GlossatorError
from glossator.files import hub, store, writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.models import Models, encoder_folder
from glossator.progress import Progress, silent
from glossator.reading.weights import SAME_ABOVE, USUAL
from glossator.settings import resolve
from glossator.text.labels import check_language, language_of
from glossator.training import hardware, runs
from glossator.training.encoder.calibration import calibrated
from glossator.training.encoder.fitting import fit_encoder
from glossator.training.encoder.lessons import Lesson, read_lesson
from glossator.training.encoder.network import Base, Learned
from glossator.training.encoder.objective import PAIR_ABOVE, SHARPNESS
from glossator.training.encoder.onnx_graphs import read_graphs, write_graphs

_BASE_FILES = ["config.json", "model.safetensors", TOKENIZER]
_GOING_ON_RATE = 5e-5
_HELD_OUT_ONE_IN, _MOST_HELD_OUT = 20, 2000


def _from_base(name: str, language: str) -> tuple[Base, Learned, Path, Details]:
    folder = hub.model_folder(name, _BASE_FILES, silent)
    base, weights = Base.of_bert(folder), {"dictionary.fit": SHARPNESS}
    named = folder.resolve().name if Path(name).is_dir() else name.partition("@")[0]
    details = Details(named, language, base.tokens.embedding_dim, base.heads, weights)
    return base, Learned(base), folder / TOKENIZER, details


def _from_encoder(folder: Path) -> tuple[Base, Learned, Path, Details]:
    details = store.read_details(folder, KIND, Details)
    return *read_graphs(folder, details.heads), folder / TOKENIZER, details


def _held_out(lessons: Sequence[Lesson]) -> tuple[list[Lesson], list[Lesson]]:
    """The rest, and one sentence in twenty."""
    sentences = {line.text for lesson in lessons for line in lesson.lines}
    if len(sentences) < 2:
        raise GlossatorError("There is only one sentence to learn from. Add more, or pass --dev.")
    order = sorted(sentences, key=lambda text: (zlib.crc32(text.encode()), text))
    held = set(order[: min(len(order) // _HELD_OUT_ONE_IN + 1, _MOST_HELD_OUT)])
    train, dev = (
        [
            replace(lesson, lines=own)
            for lesson in lessons
            if (own := [line for line in lesson.lines if (line.text in held) == wanted])
        ]
        for wanted in (False, True)
    )
    return train, dev


def write_details(folder: Path, details: Details) -> None:
    """With every weight. A threshold that dev could not fit is the one that training aimed at."""
    details.weights = USUAL | {SAME_ABOVE: PAIR_ABOVE} | details.weights
    details.complete = True
    store.write_manifest(folder, KIND, msgspec.to_builtins(details), ("torch", "onnx"))


def train_encoder(
    data: Paths,
    out: PathLike,
    *,
    dev: Paths | None = None,
    dictionary: DictionaryLike = None,
    start: PathLike | None = None,
    base: str | None = None,
    language: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    encoding: str = "utf-8",
    columns: Columns | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> runs.Trained:
    """From CoNLL-U and unified WSD files, whose keys are `dictionary`'s, and from examples.

    It goes on from the bundled encoder, unless `start` names another or `base` a BERT model.
    """
    if start and base:
        raise GlossatorError("Give --start or --base, not both.")
    usual = TUNING if base else msgspec.structs.replace(TUNING, learning_rate=_GOING_ON_RATE)
    chosen = resolve({"tuning": usual}, "tuning", settings)
    data, dev = paths_of(data), dev and paths_of(dev)
    earlier = encoder_folder(start or "bundled")
    inputs = data, dev, dictionary, base or earlier
    (folder,) = runs.plan_folders(
        Path(out), KIND, chosen.seed, 1, resume, overwrite, *inputs
    ).values()
    code = language_of(check_language(language or "en"))
    torch.manual_seed(chosen.seed)
    frozen, learned, tokenizer, details = _from_base(base, code) if base else _from_encoder(earlier)
    if language and details.language not in (code, ANY_LANGUAGE):
        raise GlossatorError(
            f"That encoder reads '{details.language}'. Give a --base for '{code}'."
        )
    how = ReadOptions(encoding, columns or {}, progress=progress)
    code = code if details.language == ANY_LANGUAGE else details.language
    inventory = cache(lambda: open_dictionary(dictionary, how, code, code == "en"))
    lesson = cache(lambda path: read_lesson(path, inventory, how, code))
    lessons, pieces = [lesson(path) for path in paths_of(data)], Pieces(tokenizer)
    splits = (lessons, [lesson(path) for path in paths_of(dev)]) if dev else _held_out(lessons)
    if not resume:
        runs.remove_checkpoints(folder)
    with hardware.process_group():
        checkpoint = store.checkpoint_of(folder)
        run = fit_encoder(frozen, learned, pieces, splits, chosen, checkpoint, progress)
        if hardware.rank() == 0:
            with writing.new_folder(folder, KIND, overwrite) as draft:
                write_graphs(frozen, learned, pieces, draft)
                store.write_json(
                    draft / store.CURVES, {"best_step": run.best_step, "curve": run.curve}
                )
                # Signs that nothing has taught would be noise, so then they are not used.
                details.signs |= any(line.kinds for own in splits[0] for line in own.lines)
                write_details(draft, details)
                details.weights = calibrated(Models(encoder=draft, language=code), splits[1])
                write_details(draft, details)
        runs.remove_checkpoints(folder)
    return runs.summary(folder, run)
