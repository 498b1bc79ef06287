"""Tunes the local writer on a dictionary, and saves it as a folder."""

import json
import shutil
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from glossator.camf.settings import WRITING
from glossator.dictionary.formats.headings import Columns
from glossator.encoders.weights import Arrays
from glossator.errors import GlossatorError
from glossator.files import hub, store, writing
from glossator.files.opening import PathLike
from glossator.progress import Progress, silent
from glossator.settings import resolve
from glossator.text.labels import check_language, language_of
from glossator.training import hardware, runs
from glossator.training.writer.fitting import Lessons, fit_adapters
from glossator.training.writer.graph import write_graph
from glossator.writing import prompt
from glossator.writing.conversion import BASE_FILES, BLOCK, CONFIG, converted, digest_of_base
from glossator.writing.local import ADAPTER, KIND, TOKENIZER, Details

_MOST_DEV = 200


def base_folder(name: str, progress: Progress) -> Path:
    """Refuses a model that the writer's graph would run wrongly."""
    folder = hub.model_folder(name, BASE_FILES, progress)
    config = json.loads((folder / CONFIG).read_bytes())
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    if (
        (config.get("model_type"), config.get("hidden_act")) != ("llama", "silu")
        or config.get("attention_bias")
        or config.get("mlp_bias")
        or rope.get("rope_type", rope.get("type", "default")) != "default"
        or any(config[size] % BLOCK for size in ("hidden_size", "intermediate_size"))
    ):
        raise GlossatorError(
            f"{name} cannot be a --base. Give a plain Llama model, such as any of SmolLM2's."
        )
    return folder


def details_of(name: str, base: Path, opening: str) -> Details:
    """For a new writer. The hub's cache names a snapshot by its commit."""
    is_local = Path(name).is_dir()
    source, revision = (str(base.resolve()), None) if is_local else (name.split("@")[0], base.name)
    return Details(source, revision, digest_of_base(base), "en", opening)


def save_writer(
    base: Path, adapter: Arrays, details: Details, draft: Path, progress: Progress = silent
) -> None:
    write_graph(base, converted(base, adapter, progress), draft)
    shutil.copyfile(base / TOKENIZER, draft / TOKENIZER)
    save_file(adapter, draft / ADAPTER)
    store.write_manifest(draft, KIND, details, ("torch", "onnx"))


def train_writer(
    dictionary: PathLike,
    out: PathLike,
    *,
    dev: PathLike | None = None,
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
    """Teaches the writer to write a dictionary's glosses from up to five examples of each.

    It goes on from the small writer, unless `start` names a writer or `base` a Llama model.
    """
    if start and base:
        raise GlossatorError("Give --start or --base, not both.")
    chosen = resolve({"writing": WRITING}, "writing", settings)
    earlier = store.BUNDLED_WRITER if start in (None, "bundled") else Path(start or "")
    inputs = dictionary, dev, base or earlier
    (folder,) = runs.plan_folders(
        Path(out), KIND, chosen.seed, 1, resume, overwrite, *inputs
    ).values()
    train, held = runs.read_splits(Path(dictionary), Path(dev) if dev else None, encoding, columns)
    if base:
        source = base_folder(base, progress)
        details, adapter = details_of(base, source, prompt.OPENING), {}
    else:
        details, adapter = store.read_details(earlier, KIND, Details), load_file(earlier / ADAPTER)
        source = base_folder("@".join(filter(None, [details.base, details.revision])), progress)
        if details.digest != digest_of_base(source):
            raise GlossatorError(f"{details.base} has changed since {earlier} was tuned on it.")
    details.language = language_of(check_language(language or details.language))
    tokenizer = Tokenizer.from_file(str(source / TOKENIZER))
    held = held[:: -(-len(held) // _MOST_DEV)]
    splits = Lessons(train, tokenizer, details), Lessons(held, tokenizer, details)
    if not resume:
        runs.remove_checkpoints(folder)
    with hardware.process_group():
        checkpoint = store.checkpoint_of(folder)
        adapter, run = fit_adapters(source, adapter, splits, chosen, checkpoint, progress)
        if hardware.rank() == 0:
            with writing.new_folder(folder, KIND, overwrite) as draft:
                curves = {"best_step": run.best_step, "curve": run.curve}
                store.write_json(draft / store.CURVES, curves)
                save_writer(source, adapter, details, draft, progress)
        runs.remove_checkpoints(folder)
    return runs.summary(folder, run)
