"""Searches of the corpus, which run one after another and keep their results on disk."""

import re
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from glossator.errors import GlossatorError
from glossator.progress import Progress
from glossator.web.kept import now, read_json, write_json
from glossator.web.refusals import message_of

MOST_UNFINISHED, _MOST_LISTED, _SECONDS_TO_STOP = 20, 30, 10
Kind = Literal["gaps", "change"]


@dataclass(frozen=True)
class Search:
    """`asked` is the request that started it. `fraction` is how far its `stage` has come."""

    id: str
    kind: Kind
    asked: dict[str, Any]
    time: str
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    stage: str | None = None
    fraction: float = 0.0
    error: str | None = None
    result: dict[str, Any] | None = None


class _Cancelled(Exception):
    pass


class Searches:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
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
            search = Search(uuid.uuid4().hex[:12], kind, asked, now())
            # This is all that will be left of it if the server is killed.
            stopped = "The server was stopped before this search ended. Start it again."
            write_json(self._path(search.id), replace(search, state="failed", error=stopped))
            self._unfinished[search.id] = search
            given = search.id, work, self._last
            self._last = threading.Thread(target=self._run, args=given, daemon=True)
            self._last.start()
            return search

    def _path(self, id: str, part: str = "search") -> Path:
        return self.folder / f"{part}-{id}.json"

    def _advance(self, id: str, stage: str | None, done: float, total: float) -> None:
        with self._lock:
            if not (search := self._unfinished.get(id)):
                raise _Cancelled
            fraction = round(done / max(total, 1), 3)
            self._unfinished[id] = replace(search, state="running", stage=stage, fraction=fraction)

    def _end(self, id: str, **outcome: Any) -> None:
        with self._lock:
            if search := self._unfinished.pop(id, None):
                write_json(self._path(id), replace(search, stage=None, **outcome))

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
            return self._unfinished.get(id) or read_json(self._path(id), Search)

    def get(self, id: str) -> Search:
        if (search := self._summary(id)).state != "done":
            return search
        return replace(search, result=read_json(self._path(id, "result"), dict))

    def newest(self, kind: Kind | None) -> list[Search]:
        """Without their results. One that is damaged says so when it is asked for."""
        found = []
        for path in self.folder.glob("search-*.json"):
            with suppress(GlossatorError):
                found.append(self._summary(path.stem.removeprefix("search-")))
        found.sort(key=lambda search: search.time, reverse=True)
        return [search for search in found if kind in (None, search.kind)][:_MOST_LISTED]

    def cancel(self, id: str) -> Search:
        """The work itself stops at its next step."""
        self._end(id, state="cancelled")
        return self.get(id)

    def stop(self) -> None:
        """Python may abort if it exits while another thread is inside the encoder."""
        with self._lock:
            self._unfinished.clear()
        if self._last:
            self._last.join(_SECONDS_TO_STOP)
