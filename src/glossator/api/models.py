"""Training decoders, and writing glosses for a file of entries."""

import dataclasses
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from glossator import store
from glossator.api.arguments import BUNDLED, PathLike, Paths, VectorsLike, load_vectors, paths_of
from glossator.errors import GlossatorError
from glossator.formats.dictionary import read_dictionary
from glossator.formats.files import read_whole
from glossator.formats.submission import check_submission, check_unique_ids, write_predictions
from glossator.neural.settings import PRESETS, TrainSettings
from glossator.pipeline import assembly, training
from glossator.pipeline.generation import write_glosses
from glossator.pipeline.model import load_ensemble
from glossator.progress import Progress, silent
from glossator.settings import resolve
from glossator.vectors.exchange import MODEL_VECTORS


def _train_settings(preset: str, config: PathLike | None, flags: dict[str, Any]) -> TrainSettings:
    flags = {key: value for key, value in flags.items() if value is not None}
    if config is None:
        return resolve(PRESETS, preset, flags)
    text = read_whole(Path(config))
    try:
        written = tomllib.loads(text)
        resolve(PRESETS, preset, written)
    except (tomllib.TOMLDecodeError, RecursionError, GlossatorError) as error:
        raise GlossatorError(f"{config}: {error}") from None
    if flags.keys() & {"steps", "minutes"}:
        written |= {"steps": None, "minutes": None}
    return resolve(PRESETS, preset, written | flags)


def train(
    dictionary: PathLike,
    out: PathLike,
    *,
    dev: PathLike | None = None,
    vectors: VectorsLike = None,
    extra_vectors: Mapping[str, VectorsLike] | None = None,
    encoder: str | None = None,
    language: str | None = None,
    preset: str = "default",
    config: PathLike | None = None,
    seeds: int = 1,
    resume: bool = False,
    overwrite: bool = False,
    encoding: str = "utf-8",
    progress: Progress = silent,
    **settings: Any,
) -> list[training.Trained]:
    """Trains a decoder for each seed. `settings` override `config`, which overrides `preset`."""
    chosen = _train_settings(preset, config, settings)
    folders = training.plan_folders(Path(out), chosen.seed, seeds, resume, overwrite)
    spaces = {} if vectors is None else {MODEL_VECTORS: load_vectors(vectors)}
    for name, source in (extra_vectors or {}).items():
        if not re.fullmatch(r"[a-z0-9_-]{1,40}", name) or name == MODEL_VECTORS:
            raise GlossatorError(f"'{name}' cannot name extra vectors. Choose one like 'glove'.")
        spaces[name] = load_vectors(source)
    entries, held = training.read_splits(Path(dictionary), Path(dev) if dev else None, encoding)
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    language = language or next((space.language for space in spaces.values()), "en")
    return training.train_models(
        entries,
        held,
        spaces,
        encoder,
        language,
        chosen,
        folders,
        resume=resume,
        overwrite=overwrite,
        progress=progress,
    )


def generate(
    entries: PathLike,
    out: PathLike | None = None,
    *,
    model: Paths | None = None,
    vectors: VectorsLike = None,
    beam: int | None = None,
    overwrite: bool = False,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> list[str]:
    """A gloss for each entry of a file, in order. Several models decode as an ensemble."""
    if beam is not None and not 1 <= beam <= 100:
        raise GlossatorError("--beam must be from 1 to 100.")
    if out is not None:
        store.check_new_file(Path(out), overwrite)
    asked = read_dictionary(Path(entries), encoding, needs="word")
    check_unique_ids(asked, str(entries))
    if out is not None and Path(out).suffix.lower() == ".zip":
        check_submission(asked, str(entries))
    models = load_ensemble(
        paths_of(model or BUNDLED), None if vectors is None else load_vectors(vectors)
    )
    assembly.check_given(models[0].sources, asked, str(entries))
    queries = assembly.queries_for(asked, models[0].sources, models[0].language, str(entries))
    glosses: list[str] = []
    for found in write_glosses(models, queries, beam):
        glosses.append(found[0][0])
        progress("Writing glosses", len(glosses), len(queries))
    if out is not None:
        written = [dataclasses.replace(e, gloss=g) for e, g in zip(asked, glosses, strict=True)]
        write_predictions(written, Path(out), overwrite)
    return glosses
