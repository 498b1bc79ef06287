"""All that one server holds: its models, its corpus and the user's edits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path

from glossator.change.comparing import Changes, Comparer
from glossator.corpus.concordance import check_headword
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import ReadOptions
from glossator.entry.drafter import Drafter
from glossator.errors import GlossatorError
from glossator.files import cache, store, writing
from glossator.files.opening import distinct_names, files_below
from glossator.gaps.ranking import Gaps, find_gaps
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.web.desks import Desk, open_language
from glossator.web.edits import Edits, Revised
from glossator.web.probing import ProbeJob
from glossator.web.refusals import Conflict
from glossator.web.searches import Searches
from glossator.web.tagging import Tagging
from glossator.web.texts import Texts

T = TypeVar("T")


@dataclass(frozen=True)
class Working:
    """How far a search of the corpus has come. No `stage` means that none is running."""

    stage: str | None = None
    fraction: float = 0.0


class Workbench:
    def __init__(
        self,
        *,
        corpus: list[Path],
        model: list[Path] | None = None,
        dictionary: list[str] | None = None,
        vectors: Path | None = None,
        encoder: Path | None = None,
        language: str | None = None,
        native: str | None = None,
        writer: str | None = None,
        probe: list[Path] | None = None,
        edits: Path | None = None,
        encoding: str = "utf-8",
        dictionary_encoding: str = "utf-8",
        columns: dict[str, str] | None = None,
        text_field: str | None = None,
        progress: Progress = silent,
    ) -> None:
        # The models fill caches as they answer, and each answer takes every core.
        self._lock, self._searching, self.working = threading.RLock(), threading.Lock(), Working()
        if edits:
            writing.check_outside(edits, corpus)
        models = Models(model, vectors, encoder, language, writer)
        opened = models.dictionary(
            dictionary,
            ReadOptions(dictionary_encoding, columns or {}, progress=progress, terms_suffice=True),
        )
        self.models, self.corpus, self.native = models, corpus, native
        self._reading: dict[str, Any] = {"encoding": encoding, "text_field": text_field}
        self._drafters: dict[tuple[Path, ...], tuple[object, Drafter]] = {}
        self._draft = lru_cache(64)(Drafter.entry)
        self._other_language, self._desk = lru_cache(2)(open_language), lru_cache(4)(self._new_desk)
        self.tagging = lru_cache(4)(lambda id, desk: Tagging(self.texts.sources(id), desk))
        self._open(opened)
        if corpus:
            self._drafter(corpus, progress)
        name = store.digest_of(sorted(str(path.resolve()) for path in corpus))[:16]
        self.edits = Edits(edits or user_data_path("glossator") / name)
        if self.edits.folder.is_file():
            raise GlossatorError(f"--edits {edits} is a file. Give a folder.")
        self.probe = ProbeJob(probe or [], opened, self.edits.folder / "probe.html")
        self.searches = Searches(self.edits.folder / "searches", distinct_names(corpus), name)
        self.texts = Texts(self.edits.folder / "texts")

    def _open(self, dictionary: Dictionary | None) -> None:
        self.dictionary = dictionary
        self._desk.cache_clear()
        self._drafters.clear()
        _ = self.desk().definer  # so that a wrong model is refused at once

    def _new_desk(self, native: str | None, language: str) -> Desk:
        if language == self.models.language:
            return Desk(self.models, self.dictionary, native)
        return Desk(*self._other_language(language), native)

    def desk(self, native: str | None = None, language: str = "") -> Desk:
        """By default, for the languages that the server was started with."""
        return self._desk(native or self.native, language or self.models.language)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One answer at a time, from the dictionary as it now is on disk."""
        with self._lock:
            if (old := self.dictionary) and (new := old.current()) is not old:
                self._open(new)
            yield

    def _drafter(self, paths: list[Path], progress: Progress = silent) -> Drafter:
        """Of the corpus as it now is on disk."""
        if not paths:
            raise GlossatorError("Entries need a corpus. Start the server with --corpus PATH.")
        files = (file for path in paths for file in [*files_below(path)] or [path])
        stamps = cache.stamps(file for file in files if file.exists())
        if self._drafters.get(tuple(paths), (None,))[0] != stamps:
            listed = self.dictionary or ""
            drafter = Drafter(
                paths, self.models, dictionary=listed, progress=progress, **self._reading
            )
            self._drafters[tuple(paths)] = stamps, drafter
        return self._drafters[tuple(paths)][1]

    @property
    def drafter(self) -> Drafter:
        return self._drafter(self.corpus)

    def entry(self, word: str) -> Revised:
        with self.turn():
            if edited := self.edits.get(word := check_headword(word)):
                return edited
            word = self.drafter.sampler.headword(word)
            return self.edits.get(word) or Revised(0, self._draft(self.drafter, word))

    def revise(
        self, word: str, revision: int, change: Callable[[Revised], Revised], key: str | None = None
    ) -> Revised:
        """An edit of the one sense `key` may name an older revision, if that sense is as it was."""
        with self.turn(), self.edits.locked():
            current = self.entry(word)
            if current.revision != revision and not (
                key and self.edits.is_unchanged(current, key, since=revision)
            ):
                raise Conflict(word)
            return change(current)

    def _search(self, work: Callable[[Progress], T], report: Progress) -> T:
        """A long one, which lets edits and other answers in between its steps."""

        def pause(stage: str, done: float, total: float) -> None:
            report(stage, done, total)
            self.working = Working(stage, done / max(total, 1))
            self._lock.release()
            time.sleep(0.005)
            self._lock.acquire()

        with self._searching, self.turn():
            self.working = Working("Starting")
            try:
                return work(pause)
            finally:
                self.working = Working()

    def gaps(self, kind: str | None, top: int, report: Progress = silent) -> Gaps:
        return self._search(
            lambda pause: find_gaps(self.drafter, kind=kind, top=top, progress=pause), report
        )

    def changes(self, words: list[str], top: int | None, report: Progress = silent) -> Changes:
        if len(self.corpus) != 2:
            raise GlossatorError("Start the server with --corpus OLD --corpus NEW.")

        def work(pause: Progress) -> Changes:
            old, new = (self._drafter([path], report) for path in self.corpus)
            return Comparer(old, new).compare(new.headwords(words), top, progress=pause)

        return replace(self._search(work, report), corpora=distinct_names(self.corpus))
