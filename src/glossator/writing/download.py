"""Fetches the writer's base model, and joins it with the bundled adapter."""

import shutil
from pathlib import Path

from safetensors.numpy import load_file

from glossator.dictionary.sources import downloads
from glossator.encoders.weights import write_weights
from glossator.errors import GlossatorError
from glossator.files import hub, store, writing
from glossator.progress import Progress
from glossator.writing.conversion import CHECKPOINT, CONFIG, converted
from glossator.writing.local import ADAPTER, KIND, TOKENIZER, WEIGHTS, Details, LocalWriter

NAME, LARGE = NAMES = "writer", "large-writer"
BASE_FILES = CONFIG, TOKENIZER, CHECKPOINT


def digest_of_base(base: Path) -> str:
    return store.digest_of([store.sha256(base / name) for name in BASE_FILES])


def _bundled(name: str) -> Path:
    return store.BUNDLED_WRITER.with_name(name)


def _installed(name: str) -> LocalWriter | None:
    """None if it was never fetched, or was made with another release's adapter."""
    if store.kind_of(folder := downloads() / name) != KIND:
        return None
    bundled = store.read_manifest(_bundled(name), KIND)
    theirs = store.read_manifest(folder, KIND).files
    if any(theirs.get(own) != file for own, file in bundled.files.items()):
        return None
    return LocalWriter(folder, store.details_of(bundled, folder, Details), name)


def best_installed() -> LocalWriter | None:
    return _installed(LARGE) or _installed(NAME)


def needed(name: str) -> LocalWriter:
    if not (writer := _installed(name)):
        raise GlossatorError(
            f"That writer is not installed. Get it with `glossator download {name}`."
        )
    return writer


def fetch(name: str, mirror: str | None, progress: Progress) -> Path:
    folder = downloads() / name
    if folder.exists() and store.kind_of(folder) != KIND:
        raise GlossatorError(f"{folder} is in the way. Move it, and try again.")
    try:
        if _installed(name) and store.read_manifest(folder, KIND, hash_all=True):
            return folder
    except GlossatorError:
        pass  # it is damaged, and is made again
    details = store.read_details(_bundled(name), KIND, Details)
    base = hub.fetch_files(details.base, details.revision, BASE_FILES, mirror, progress)
    if digest_of_base(base) != details.digest:
        raise GlossatorError(
            f"The files in {base} came cut short or changed. Delete that folder, and try again."
        )
    with writing.new_folder(folder, KIND, overwrite=True) as draft:
        for file in [*_bundled(name).iterdir(), base / TOKENIZER]:
            shutil.copyfile(file, draft / file.name)
        write_weights(converted(base, load_file(draft / ADAPTER), progress), draft / WEIGHTS)
        store.write_manifest(draft, KIND, details)
    return folder
