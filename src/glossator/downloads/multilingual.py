"""Fetches the multilingual encoder's base model, and puts the bundled layers beside it."""

import shutil
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file

from glossator.dictionary.installed import downloads
from glossator.encoders import weights
from glossator.encoders.multilingual import NAME, installed
from glossator.errors import GlossatorError
from glossator.files import hub, store, writing
from glossator.progress import Progress

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_KIND, _FILES = "encoder", ("tokenizer.json", "model.safetensors")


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
