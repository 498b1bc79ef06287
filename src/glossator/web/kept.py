"""The small files in which the server keeps a user's work."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import BaseFileLock, FileLock

from glossator.errors import GlossatorError
from glossator.files import writing

T = TypeVar("T")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def locked(folder: Path) -> BaseFileLock:
    """Keeps other servers out of the folder."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return FileLock(folder / ".lock")


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)  # it quotes the user's texts
    writing.write_file(path, msgspec.json.encode(value), overwrite=True)


def read_json(path: Path, type: type[T], mend: str = "Restore or remove it.") -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=type)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OSError):
        raise GlossatorError(f"{path} is damaged. {mend}") from None
