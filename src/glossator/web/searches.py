"""Searches of the corpus, which run one after another and keep their results on disk."""

import re
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from filelock import BaseFileLock, FileLock, Timeout

from glossator.errors import GlossatorError
from glossator.progress import Progress
from glossator.web.kept import now, read_json, write_json
from glossator.web.refusals import message_of

MOST_UNFINISHED, _MOST_LISTED, _SECONDS_TO_STOP = 20, 30, 10
_SECONDS_BETWEEN_WRITES = 1
_STOPPED = "The server was stopped before this search ended. Start it again."
Kind = Literal["gaps", "change"]


@dataclass(frozen=True)
class Search:
    """`asked` is the request that started it. `fraction` is how far its `stage` has come.

    `corpus` has the names of what was searched, and `corpus_id` tells corpora of one name apart.
    """

    id: str
    kind: Kind
    asked: dict[str, Any]
    time: str
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    stage: str | None = None
    fraction: float = 0.0
    error: str | None = None
    result: dict[str, Any] | None = None
    corpus: list[str] = field(default_factory=list)
    corpus_id: str | None = None

    @property
    def is_unfinished(self) -> bool:
        return self.state in ("waiting", "running")


class _Cancelled(Exception):
    pass


class Searches:
    """A server holds a file lock for each of its unfinished searches, so others know it lives."""

    def __init__(
        self, folder: Path, corpus: Sequence[str] = (), corpus_id: str | None = None
    ) -> None:
        self.folder, self.corpus, self.corpus_id = folder, list(corpus), corpus_id
        self._held: dict[str, BaseFileLock] = {}
        self._written = 0.0
        self._unfinished: dict[str, Search] = {}
        self._lock = threading.RLock()
        self._last: threading.Thread | None = None

    def start(self, kind: Kind, asked: dict[str, Any], work: Callable[[Progress], Any]) -> Search:
        """Asking for what is already under way gives that search."""
        with self._lock:
            for search in self._unfinished.values():
                if (search.kind, search.asked) == (kind, asked):
                    return search
            if len(self._unfinished) >= MOST_UNFINISHED:
                raise GlossatorError(f"{MOST_UNFINISHED} searches are waiting. Cancel one first.")
            id = uuid.uuid4().hex[:12]
            search = Search(id, kind, asked, now(), corpus=self.corpus, corpus_id=self.corpus_id)
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._held[id] = self._file_lock(id)
            self._held[id].acquire()
            write_json(self._path(id), search)
            self._unfinished[search.id] = search
            given = search.id, work, self._last
            self._last = threading.Thread(target=self._run, args=given, daemon=True)
            self._last.start()
            return search

    def _path(self, id: str, part: str = "search") -> Path:
        return self.folder / f"{part}-{id}.json"

    def _file_lock(self, id: str) -> BaseFileLock:
        return FileLock(self.folder / f".{id}.lock", thread_local=False)

    def _is_alive(self, id: str) -> bool:
        try:
            with self._file_lock(id).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _advance(self, id: str, stage: str | None, done: float, total: float) -> None:
        with self._lock:
            if not (search := self._unfinished.get(id)):
                raise _Cancelled
            fraction = round(done / max(total, 1), 3)
            self._unfinished[id] = replace(search, state="running", stage=stage, fraction=fraction)
            is_due = time.monotonic() - self._written > _SECONDS_BETWEEN_WRITES
            if is_due or search.stage != stage:
                write_json(self._path(id), self._unfinished[id])  # for other servers to show
                self._written = time.monotonic()

    def _end(self, id: str, **outcome: Any) -> None:
        with self._lock:
            if search := self._unfinished.pop(id, None):
                held = self._held.pop(id)
                try:
                    write_json(self._path(id), replace(search, stage=None, **outcome))
                finally:
                    held.release()
                with suppress(OSError):
                    Path(held.lock_file).unlink()

    def _run(
        self, id: str, work: Callable[[Progress], Any], earlier: threading.Thread | None
    ) -> None:
        if earlier:
            earlier.join()
        try:
            self._advance(id, None, 0, 1)
            write_json(self._path(id, "result"), work(lambda *step: self._advance(id, *step)))
            self._end(id, state="done", fraction=1.0)
        except _Cancelled:
            pass
        except Exception as error:
            self._end(id, state="failed", error=message_of(error))
            if not isinstance(error, GlossatorError | OSError):
                raise

    def _summary(self, id: str) -> Search:
        with self._lock:
            if not (re.fullmatch("[0-9a-f]{12}", id) and self._path(id).exists()):
                raise GlossatorError("There is no such search here. Start a new one.")
            if id in self._unfinished:
                return self._unfinished[id]
            search = read_json(self._path(id), Search)
            if not search.is_unfinished or self._is_alive(id):
                return search
            search = read_json(self._path(id), Search)  # it may have ended just now
            stopped = replace(search, state="failed", stage=None, error=_STOPPED)
            return stopped if search.is_unfinished else search

    def get(self, id: str) -> Search:
        if (search := self._summary(id)).state != "done":
            return search
        return replace(search, result=read_json(self._path(id, "result"), dict))

    def newest(self, kind: Kind | None) -> list[Search]:
        """Unfinished ones first, and without results. A damaged one says so when asked for."""
        found = []
        for path in self.folder.glob("search-*.json"):
            with suppress(GlossatorError):
                found.append(self._summary(path.stem.removeprefix("search-")))
        found.sort(key=lambda search: (search.is_unfinished, search.time), reverse=True)
        return [search for search in found if kind in (None, search.kind)][:_MOST_LISTED]

    def cancel(self, id: str) -> Search:
        """The work itself stops at its next step."""
        self._end(id, state="cancelled")
        if (search := self.get(id)).is_unfinished:
            raise GlossatorError("Another server is running this search. Cancel it there.")
        return search

    def stop(self) -> None:
        """Python may abort if it exits while another thread is inside the encoder."""
        with self._lock:
            for id in list(self._unfinished):
                self._end(id, state="failed", error=_STOPPED)
        if self._last:
            self._last.join(_SECONDS_TO_STOP)
