"""Indexes of users' files: made once, and again when the files change. All can be deleted.

They quote those files, so only their owner can read them, and they go when the files do.
"""

import json
import os
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from glossator.errors import GlossatorError
from glossator.files import store, writing

_KEYS_AT_ONCE, _PAGE_BYTES, _CHECKSUM_BYTES = 500, 4096, 4
# Every run looks for the sources of every index, so a large corpus is watched by some of its files.
_MOST_WATCHED = 500
_PREFIX, _RECORD = "[0-9a-f]" * 16, ".sources"
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB


def stamps(files: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    """What changes when any of the files does."""
    stats = ((str(file.resolve()), file.stat()) for file in files)
    return [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("GLOSSATOR_CACHE") or user_cache_path("glossator"))


def _record_of(index: Path) -> Path:
    """The file beside an index that has its size and its sources."""
    return index.with_name(index.name + _RECORD)


def _sources_in(given: object) -> list[str]:
    paths = [path for path in writing.paths_in(given) if path.is_absolute()]
    return [str(path) for path in paths[:: len(paths) // _MOST_WATCHED + 1] if path.exists()]


def _is_sound(index: Path) -> bool:
    """Whether it is whole, and its sources are still there."""
    try:
        record = json.loads(_record_of(index).read_bytes())
        return index.stat().st_size == record["bytes"] and all(
            Path(source).exists() for source in record["sources"]
        )
    except (FileNotFoundError, ValueError):
        return False


def _drop_unsound(folder: Path) -> None:
    for index in folder.glob(f"{_PREFIX}-{_PREFIX}-*"):
        with suppress(OSError):  # on Windows, while another process reads it
            if index.suffix != _RECORD and not _is_sound(index):
                index.unlink()
                _record_of(index).unlink()


def cached(name: str, subject: object, state: object, build: Callable[[Path], None]) -> Path:
    """The file that `build` writes for `subject`. One of an older `state` is replaced.

    Its sources are the absolute paths that `subject` and `state` name.
    """
    folder = cache_folder()
    prefix = store.digest_of([name, subject])[:16]
    path = folder / f"{prefix}-{store.digest_of(state)[:16]}-{name}"
    _drop_unsound(folder)
    if not path.exists():
        sources = _sources_in(subject) + _sources_in(state)
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            with writing.new_file(path, overwrite=True) as draft:
                build(draft)
                draft.chmod(0o600)
                with writing.new_file(_record_of(path), overwrite=True) as record:
                    record.touch(0o600)
                    about = {"bytes": draft.stat().st_size, "sources": sources}
                    record.write_bytes(json.dumps(about).encode())
        except (OSError, sqlite3.OperationalError) as error:
            raise GlossatorError(
                f"An index cannot be written in {folder} ({error}). "
                "Free some space, or set GLOSSATOR_CACHE to another folder."
            ) from None
        for older in set(folder.glob(f"{prefix}-*")) - {path, _record_of(path)}:
            with suppress(OSError):
                older.unlink()
    return path


def read_only_address(path: PurePath) -> str:
    """With its slashes escaped, or SQLite would refuse the server's name in a network path."""
    return f"file:{quote(os.fsencode(path), safe='')}?immutable=1&mode=ro"


def _is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


class Database:
    """A cached SQLite file. It stays open, so it outlives another process's new index."""

    def __init__(
        self, name: str, subject: object, state: object, fill: Callable[[sqlite3.Connection], None]
    ) -> None:
        def build(draft: Path) -> None:
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                fill(connection)
                connection.commit()

        self.path = cached(name, subject, state, build)
        address = read_only_address(self.path.resolve())
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._turn = threading.Lock()
        weakref.finalize(self, self._connection.close)

    def ask(self, query: str, *values: object) -> list[tuple]:
        try:
            with self._turn:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            mend = "Delete it, and start again."
            with suppress(OSError):
                if _is_damage(error):
                    self.path.unlink(missing_ok=True)
                    mend = "Start again, and it will be made anew."
            raise GlossatorError(
                f"The index {self.path} cannot be read ({error}). {mend}"
            ) from None


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(_CHECKSUM_BYTES)


class Memo:
    """Values that are slow to compute, kept between runs wherever the disk allows.

    Each call has a connection of its own, so threads may share it. A damaged file is begun again.
    SQLite does not notice damage inside a value, so each ends in a checksum.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def is_ours(self) -> bool:
        with self.path.open("rb") as file:
            start = file.read(_PAGE_BYTES)
        return not start or b"CREATE TABLE memo" in start

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # SQLite would read the missing end of a last page as zeros.
        if self.path.exists() and self.path.stat().st_size % _PAGE_BYTES:
            self.path.unlink()
        if not self.path.exists():
            self.path.touch(0o600)
        try:
            with closing(sqlite3.connect(self.path, timeout=2)) as connection:
                connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
                connection.execute(
                    "CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value BLOB)"
                )
                yield connection
        except UnicodeDecodeError as error:  # SQLite's message quotes a damaged schema
            self.path.unlink()
            raise sqlite3.DatabaseError from error
        except sqlite3.DatabaseError as error:
            # The queries are fixed, so a plain error means that the table's definition has changed.
            if _is_damage(error) or getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_ERROR:
                self.path.unlink()
            raise

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        wanted, found = list(set(keys)), dict[bytes, bytes]()
        with suppress(OSError, sqlite3.DatabaseError), self._connect() as connection:
            connection.execute("BEGIN")  # one lock for them all
            for start in range(0, len(wanted), _KEYS_AT_ONCE):
                some = wanted[start : start + _KEYS_AT_ONCE]
                query = (
                    "SELECT CAST(key AS BLOB), CAST(ifnull(value, '') AS BLOB) FROM memo "
                    f"WHERE key IN ({','.join('?' * len(some))})"
                )
                for key, stored in connection.execute(query, some):
                    value, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
                    if checksum == _checksum(key, value):
                        found[key] = value
        return found

    def put(self, values: dict[bytes, bytes]) -> None:
        rows = ((key, value + _checksum(key, value)) for key, value in values.items())
        with suppress(OSError, sqlite3.DatabaseError), self._connect() as connection, connection:
            connection.executemany("INSERT OR REPLACE INTO memo VALUES (?, ?)", rows)
