"""The multilingual encoder. Its tuned layers are bundled, and its base model is fetched."""

import shutil
from pathlib import Path

import msgspec
from safetensors import SafetensorError
from safetensors.numpy import load_file

from glossator.dictionary.sources import LANGUAGES, downloads
from glossator.encoders import weights
from glossator.errors import GlossatorError
from glossator.files import hub, store, writing
from glossator.progress import Progress

NAME, ANY_LANGUAGE = "multilingual", "mul"
BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_KIND, _FILES = "encoder", ("tokenizer.json", "model.safetensors")


def _updated(folder: Path) -> bool:
    """Puts this release's tuned layers beside an earlier download of the same base model."""
    ours, theirs = (own / store.MANIFEST for own in (store.BUNDLED_MULTILINGUAL, folder))
    if store.kind_of(folder) != _KIND or theirs.read_bytes() == ours.read_bytes():
        return store.kind_of(folder) == _KIND
    new, old = (
        msgspec.json.decode(own.read_bytes(), type=store.Manifest) for own in (ours, theirs)
    )
    if any(old.files.get(name) != new.files[name] for name in (weights.FROZEN, _FILES[0])):
        return False
    # The manifest comes last, so that an update that was stopped is begun again.
    for file in sorted(ours.parent.iterdir(), key=lambda own: own == ours):
        with writing.new_file(folder / file.name, overwrite=True) as draft:
            shutil.copyfile(file, draft)
    return True


def installed(language: str = "") -> Path:
    """For one of `LANGUAGES`, the error names the download that brings its wordnets too."""
    if not _updated(folder := downloads() / NAME):
        name = language if language in LANGUAGES else NAME
        raise GlossatorError(
            f"This needs the multilingual encoder. Get it with `glossator download {name}`."
        )
    return folder


def fetch(mirror: str | None, progress: Progress) -> Path:
    """The bundled manifest pins what the base model's files must turn into."""
    folder = downloads() / NAME
    try:
        store.read_manifest(installed(), _KIND)
        return folder
    except GlossatorError:
        if folder.exists() and store.kind_of(folder) != _KIND:
            raise GlossatorError(f"{folder} is in the way. Move it, and try again.") from None
    base = hub.fetch_files(BASE, REVISION, _FILES, mirror, progress)
    tokenizer, checkpoint = (base / name for name in _FILES)
    with writing.new_folder(folder, _KIND, overwrite=True) as draft:
        for file in [*store.BUNDLED_MULTILINGUAL.iterdir(), tokenizer]:
            shutil.copyfile(file, draft / file.name)
        try:
            arrays = weights.quantised(weights.renamed(load_file(checkpoint)))
            weights.write_weights(arrays, draft / weights.FROZEN)
            store.read_manifest(draft, _KIND, hash_all=True)
        except (GlossatorError, SafetensorError, KeyError):
            raise GlossatorError(
                f"The files in {base} came cut short or changed. Delete that folder, and try again."
            ) from None
    return folder
