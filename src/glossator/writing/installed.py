"""The writers that were downloaded."""

from pathlib import Path

from glossator.dictionary.installed import downloads
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.writing.local import KIND, Details, LocalWriter

NAME, LARGE = NAMES = "writer", "large-writer"


def bundled(name: str) -> Path:
    return store.BUNDLED_WRITER.with_name(name)


def is_current(name: str) -> bool:
    """Whether the download, which must be there, was made from this release's files."""
    ours, theirs = (store.read_manifest(own, KIND) for own in (bundled(name), downloads() / name))
    return all(theirs.files.get(own) == file for own, file in ours.files.items())


def opened(name: str) -> LocalWriter | None:
    """None if it was never fetched. One from another release keeps its own prompt and scores."""
    if store.kind_of(folder := downloads() / name) != KIND:
        return None
    details = store.read_details(bundled(name) if is_current(name) else folder, KIND, Details)
    return LocalWriter(folder, details, name)


def best_installed() -> LocalWriter | None:
    return opened(LARGE) or opened(NAME)


def needed(name: str) -> LocalWriter:
    if not (writer := opened(name)):
        raise GlossatorError(
            f"That writer is not installed. Get it with `glossator download {name}`."
        )
    return writer
