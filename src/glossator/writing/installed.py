"""The writers that were downloaded."""

from pathlib import Path

from glossator.dictionary.installed import downloads
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.writing.local import KIND, Details, LocalWriter

NAME, LARGE = NAMES = "writer", "large-writer"


def bundled(name: str) -> Path:
    return store.BUNDLED_WRITER.with_name(name)


def opened(name: str) -> LocalWriter | None:
    """None if it was never fetched, or was made with another release's adapter."""
    if store.kind_of(folder := downloads() / name) != KIND:
        return None
    ours = store.read_manifest(bundled(name), KIND)
    theirs = store.read_manifest(folder, KIND).files
    if any(theirs.get(own) != file for own, file in ours.files.items()):
        return None
    return LocalWriter(folder, store.details_of(ours, folder, Details), name)


def best_installed() -> LocalWriter | None:
    return opened(LARGE) or opened(NAME)


def needed(name: str) -> LocalWriter:
    if not (writer := opened(name)):
        raise GlossatorError(
            f"That writer is not installed. Get it with `glossator download {name}`."
        )
    return writer
