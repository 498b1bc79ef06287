"""Edited entries on disk: a file for each word, and one for each of its earlier states."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from glossator.entry.draft import DraftEntry
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.text.keys import key_of
from glossator.web.kept import now, write_json

FORMAT_VERSION = 3
_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Step:
    revision: int
    action: str
    time: str


@dataclass(frozen=True)
class Revised:
    """`revision` counts the edits, undoing too: 0 is a draft that has none.

    `history` has every state. `shown`, `undo` and `redo` name states by their revisions.
    """

    revision: int
    entry: DraftEntry
    history: list[Step] = field(default_factory=list)
    shown: int = 0
    undo: list[int] = field(default_factory=list)
    redo: list[int] = field(default_factory=list)


def _from_version_1(fields: dict[str, Any]) -> Revised:
    """Its senses had no keys, and nothing marked a written gloss."""
    old = msgspec.convert(fields, Revised)
    senses = [
        replace(
            sense,
            key=f"own.{sense.number}",
            ids=[sense.id] if sense.id else [],
            draft=not sense.reworded
            and any((g.text, g.origin) == (sense.definition, "generated") for g in sense.glosses),
        )
        for sense in old.entry.senses
    ]
    return Revised(old.revision, replace(old.entry, senses=senses), shown=old.revision)


def _write(path: Path, value: object) -> None:
    write_json(path, {"format": FORMAT_VERSION} | msgspec.to_builtins(value))


def _read(path: Path) -> Revised:
    try:
        fields = msgspec.json.decode(path.read_bytes(), type=dict)
        if fields.get("format") == 1:
            return _from_version_1(fields)
        if isinstance(version := fields.get("format"), int) and version > FORMAT_VERSION:
            raise GlossatorError(f"{path} needs a newer glossator. Upgrade to open it.")
        return msgspec.convert(fields, Revised)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OSError) as error:
        raise GlossatorError(f"{path} is damaged ({error}). Restore or remove it.") from None


def _essence(entry: DraftEntry, key: str) -> list[object]:
    """What an edit of one sense rests on. Its number and its share follow from the others."""
    senses = (sense for sense in entry.senses if sense.key == key)
    return [(own.definition, own.pos, {use.spot for use in own.uses}) for own in senses]


class Edits:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # Version 1 filed `Bush` under `bush`, and `C++` under `c`.
        for path in list(folder.glob("entry-*.json")):
            with suppress(GlossatorError, OSError):
                if not (named := self._path(_read(path).entry.word)).exists():
                    path.rename(named)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other servers out, from the reading of a revision to the writing of the next."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)  # edits quote the corpus
        try:
            with FileLock(self.folder / ".lock", timeout=_PATIENCE_SECONDS):
                yield
        except Timeout:
            raise GlossatorError(f"Another server is busy with {self.folder}. Try again.") from None

    def _path(self, word: str) -> Path:
        name: object = key_of(word)
        if word != word.lower():
            name = [name, [c for c in unicodedata.normalize("NFC", word) if c.isalpha()]]
        return self.folder / f"entry-{store.digest_of(name)[:20]}.json"

    def _state_path(self, word: str, revision: int) -> Path:
        return self.folder / "history" / f"{self._path(word).stem}-{revision}.json"

    def get(self, word: str) -> Revised | None:
        return _read(self._path(word)) if self._path(word).exists() else None

    def entries(self) -> tuple[list[DraftEntry], list[str]]:
        """Those that can be read, and what is wrong with the others."""
        found, faults = [], []
        for path in sorted(self.folder.glob("entry-*.json")):
            try:
                found.append(_read(path).entry)
            except GlossatorError as error:
                faults.append(str(error))
        return sorted(found, key=lambda entry: (key_of(entry.word), entry.word)), faults

    def _keep(self, revision: int, entry: DraftEntry, action: str) -> Step:
        _write(self._state_path(entry.word, revision), Revised(revision, entry))
        return Step(revision, action, now())

    def _put(self, revised: Revised) -> Revised:
        _write(self._path(revised.entry.word), revised)
        return revised

    def edit(self, current: Revised, entry: DraftEntry, action: str) -> Revised:
        """States are written first, so a crash leaves the entry as it was."""
        if not current.history and not current.revision:
            self._set_aside(entry.word)
        first = "opened" if current.revision else "drafted"
        history = current.history or [self._keep(current.shown, current.entry, first)]
        step = self._keep(current.revision + 1, entry, action)
        undo = [*current.undo, current.shown]
        return self._put(Revised(step.revision, entry, [*history, step], step.revision, undo))

    def _set_aside(self, word: str) -> None:
        """The states of an entry whose file was removed may be all that is left of it."""
        for path in list((self.folder / "history").glob(f"{self._path(word).stem}-*.json")):
            path.rename(path.with_name(f"removed-{path.stat().st_mtime_ns}-{path.name}"))

    def state(self, current: Revised, revision: int) -> DraftEntry:
        if all(step.revision != revision for step in current.history):
            raise GlossatorError(f"'{current.entry.word}' has no revision {revision}.")
        return _read(self._state_path(current.entry.word, revision)).entry

    def is_unchanged(self, current: Revised, key: str, since: int) -> bool:
        path, sense = self._state_path(current.entry.word, since), _essence(current.entry, key)
        is_kept = 0 <= since < current.revision and path.exists()
        return is_kept and bool(sense) and _essence(_read(path).entry, key) == sense

    def undo(self, current: Revised) -> Revised:
        if not current.undo:
            raise GlossatorError("There is nothing to undo.")
        *undo, shown = current.undo
        return self._show(current, shown, undo, [*current.redo, current.shown])

    def redo(self, current: Revised) -> Revised:
        if not current.redo:
            raise GlossatorError("There is nothing to redo.")
        *redo, shown = current.redo
        return self._show(current, shown, [*current.undo, current.shown], redo)

    def _show(self, current: Revised, shown: int, undo: list[int], redo: list[int]) -> Revised:
        entry = self.state(current, shown)
        self._keep(current.revision + 1, entry, "")  # for `is_unchanged`; history gets no row
        return self._put(Revised(current.revision + 1, entry, current.history, shown, undo, redo))
