"""The multilingual encoder. Its tuned layers are bundled, and its base model is fetched."""

import shutil
from pathlib import Path

import msgspec

from glossator.dictionary.installed import LANGUAGES, downloaded, downloads
from glossator.encoders import weights
from glossator.errors import GlossatorError
from glossator.files import store, writing

NAME, ANY_LANGUAGE = "multilingual", "mul"
_KIND = "encoder"


def _updated(folder: Path) -> bool:
    """Puts this release's tuned layers beside an earlier download of the same base model."""
    ours, theirs = (own / store.MANIFEST for own in (store.BUNDLED_MULTILINGUAL, folder))
    if store.kind_of(folder) != _KIND or theirs.read_bytes() == ours.read_bytes():
        return store.kind_of(folder) == _KIND
    new, old = (
        msgspec.json.decode(own.read_bytes(), type=store.Manifest) for own in (ours, theirs)
    )
    if any(old.files.get(name) != new.files[name] for name in (weights.FROZEN, "tokenizer.json")):
        return False
    # The manifest comes last, so that an update that was stopped is begun again.
    for file in sorted(ours.parent.iterdir(), key=lambda own: own == ours):
        with writing.new_file(folder / file.name, overwrite=True) as draft:
            shutil.copyfile(file, draft)
    return True


def installed(language: str = "") -> Path:
    """If `language` lacks its wordnets too, the error names the download that brings both."""
    if not _updated(folder := downloads() / NAME):
        name = language if language in LANGUAGES and not downloaded(language) else NAME
        raise GlossatorError(
            f"This needs the multilingual encoder. Get it with `glossator download {name}`."
        )
    return folder
