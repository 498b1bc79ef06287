"""Folders for unfinished work. One that a killed run left is cleared by the next run beside it."""

import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _LOCK, _BEGUN = ".glossator-", ".lock", ".begun"
REPLACED = ".replaced"
"""In a scratch folder, holds an earlier result while the new one takes its place."""


def _clear(folder: Path) -> None:
    for earlier in folder.glob(f"{REPLACED}/*"):
        if not (folder.parent / earlier.name).exists():
            earlier.rename(folder.parent / earlier.name)
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch(parent: Path | None = None) -> Iterator[Path]:
    """Its owner holds a lock, which the system lets go of however the owner ends."""
    from filelock import FileLock

    parent = parent or Path(tempfile.gettempdir())
    for left in parent.glob(f"{_PREFIX}{'[0-9a-f]' * 12}"):
        with suppress(OSError):  # as when the lock is held, or the folder is another user's
            if (left / _BEGUN).exists() or time.time() - left.stat().st_mtime > 60:
                with FileLock(left / _LOCK, timeout=0):
                    pass
                _clear(left)
    folder = parent / f"{_PREFIX}{uuid.uuid4().hex[:12]}"
    # On Windows, 0o700 sets an owner-only ACL, which a draft would keep when it is moved out.
    folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
    try:
        with FileLock(folder / _LOCK):
            (folder / _BEGUN).touch()
            yield folder
    finally:
        _clear(folder)
