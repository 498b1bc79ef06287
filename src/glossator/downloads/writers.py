"""Fetches a writer's model, and rounds its weights for the bundled graph."""

import shutil
from pathlib import Path

from safetensors.numpy import load_file

from glossator.dictionary.installed import downloads
from glossator.encoders.weights import write_weights
from glossator.errors import GlossatorError
from glossator.files import hub, store, writing
from glossator.progress import Progress
from glossator.writing.conversion import BASE_FILES, converted, digest_of_base
from glossator.writing.installed import bundled, is_current
from glossator.writing.local import ADAPTER, KIND, TOKENIZER, WEIGHTS, Details


def fetch(name: str, mirror: str | None, progress: Progress) -> Path:
    folder = downloads() / name
    if folder.exists() and store.kind_of(folder) != KIND:
        raise GlossatorError(f"{folder} is in the way. Move it, and try again.")
    try:
        if is_current(name) and store.read_manifest(folder, KIND, hash_all=True):
            return folder
    except GlossatorError:
        pass  # it is missing or damaged, and is made again
    details = store.read_details(bundled(name), KIND, Details)
    base = hub.fetch_files(details.base, details.revision, BASE_FILES, mirror, progress)
    if digest_of_base(base) != details.digest:
        raise GlossatorError(
            f"The files in {base} came cut short or changed. Delete that folder, and try again."
        )
    with writing.new_folder(folder, KIND, overwrite=True) as draft:
        for file in [*bundled(name).iterdir(), base / TOKENIZER]:
            shutil.copyfile(file, draft / file.name)
        write_weights(converted(base, load_file(draft / ADAPTER), progress), draft / WEIGHTS)
        store.write_manifest(draft, KIND, details)
    return folder
