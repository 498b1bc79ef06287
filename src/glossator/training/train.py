"""Trains a decoder, or a model for the reverse track."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from glossator.camf.model import KIND, Model
from glossator.camf.opening import REVERSE_KIND
from glossator.camf.settings import ARCHITECTURE, MATCHING, PRESETS, TrainSettings
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.files.opening import PathLike, read_whole
from glossator.progress import Progress, silent
from glossator.settings import resolve
from glossator.text.labels import check_language, language_of
from glossator.training import reverse, runs
from glossator.training.camf import fitting
from glossator.vectors.exchange import MODEL_VECTORS, VectorsLike, load_vectors


def train_settings(
    presets: Mapping[str, TrainSettings],
    preset: str,
    config: PathLike | None,
    flags: dict[str, Any],
) -> TrainSettings:
    flags = {key: value for key, value in flags.items() if value is not None}
    if config is None:
        return resolve(presets, preset, flags)
    text = read_whole(Path(config))
    try:
        written = tomllib.loads(text)
        resolve(presets, preset, written)
    except (tomllib.TOMLDecodeError, RecursionError, GlossatorError) as error:
        raise GlossatorError(f"{config}: {error}") from None
    if flags.keys() & {"steps", "minutes"}:
        written |= {"steps": None, "minutes": None}
    return resolve(presets, preset, written | flags)


def train(
    dictionary: PathLike,
    out: PathLike,
    *,
    dev: PathLike | None = None,
    vectors: VectorsLike = None,
    extra_vectors: Mapping[str, VectorsLike] | None = None,
    encoder: str | None = None,
    language: str | None = None,
    track: str = "defmod",
    start: PathLike | None = None,
    preset: str = "default",
    config: PathLike | None = None,
    seeds: int = 1,
    resume: bool = False,
    overwrite: bool = False,
    encoding: str = "utf-8",
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> list[runs.Trained]:
    """Trains a decoder for each seed. `settings` override `config`, which overrides `preset`."""
    if track not in ("defmod", "revdict"):
        raise GlossatorError(f"There is no track '{track}'. Choose defmod or revdict.")
    backwards = track == "revdict"
    if backwards and (extra_vectors or encoder or start or seeds != 1):
        raise GlossatorError("--extra-vectors, --encoder, --start and --seeds are for defmod.")
    if start and (vectors is not None or extra_vectors):
        raise GlossatorError("--start brings its own sources. Leave out vectors.")
    earlier = (
        Model.load(store.BUNDLED_MODEL if start == "bundled" else Path(start)) if start else None
    )
    presets = {"default": MATCHING} if backwards else PRESETS
    if earlier:
        fixed = {key: getattr(earlier.settings, key) for key in ARCHITECTURE}
        presets = {name: msgspec.structs.replace(p, **fixed) for name, p in presets.items()}
    chosen = train_settings(presets, preset, config, settings)
    if earlier and (changed := [key for key in fixed if getattr(chosen, key) != fixed[key]]):
        raise GlossatorError(f"--start fixes {changed[0]} at {fixed[changed[0]]}. Leave it out.")
    kind = REVERSE_KIND if backwards else KIND
    inputs = dictionary, dev, vectors, extra_vectors, encoder, config, start
    folders = runs.plan_folders(Path(out), kind, chosen.seed, seeds, resume, overwrite, *inputs)
    spaces = {} if vectors is None else {MODEL_VECTORS: load_vectors(vectors)}
    for name, source in (extra_vectors or {}).items():
        if not re.fullmatch(r"[a-z0-9_-]{1,40}", name) or name == MODEL_VECTORS:
            raise GlossatorError(f"'{name}' cannot name extra vectors. Choose one like 'glove'.")
        spaces[name] = load_vectors(source)
    entries, held = runs.read_splits(
        Path(dictionary), Path(dev) if dev else None, encoding, columns
    )
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    if earlier:
        spaces, language = earlier.spaces, language or earlier.language
    language = language or next((space.language for space in spaces.values()), "en")
    language = language_of(check_language(language))
    options: dict[str, Any] = {"resume": resume, "overwrite": overwrite, "progress": progress}
    if backwards:
        main, folder = spaces.get(MODEL_VECTORS), folders[chosen.seed]
        return [reverse.train_reverse([entries, held], main, language, chosen, folder, **options)]
    return fitting.train_models(
        entries, held, spaces, encoder, language, chosen, folders, start=earlier, **options
    )
