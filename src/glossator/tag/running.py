"""Tags a corpus on every core or on a cluster, and goes on where a killed run stopped."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from glossator import cluster
from glossator.encoders import transformer
from glossator.errors import GlossatorError
from glossator.files import cache, store, writing
from glossator.files.opening import PathLike, Paths, open_binary, paths_of, plain_suffix
from glossator.progress import Progress, silent
from glossator.tag import glossed_epub
from glossator.tag.chapters import within
from glossator.tag.exports import FORMATS, written
from glossator.tag.known import Known, read_known
from glossator.tag.learner import NOTHING_KNOWN, USUAL_LEVEL, Learner
from glossator.tag.sources import sources_in_files
from glossator.tag.tagger import Tagger, with_names
from glossator.tag.unlisted import Tagged
from glossator.tag.words import TaggedWord
from glossator.text.sentence import Sentence

# Starting processes pays only past this many batches.
_BATCHES_ALONE = 30
_MOST_WINDOWS_WORKERS = 61  # all that its ProcessPoolExecutor takes
_SUFFIXES = {".json": "jsonl", ".htm": "html", ".txt": "text"}
_WORDS = msgspec.msgpack.Decoder(list[list[TaggedWord]])
_TURN = threading.Lock()

Sentences = list[Sentence]
Words = list[list[TaggedWord]]
Start = Callable[[Sentences], Callable[[], Words | bytes]]
"""Starts a batch, and gives the function that waits for its words, which a worker packs."""


@lru_cache(1)
def _tagger(options: bytes, identity: str) -> Tagger:
    tagger = Tagger(**msgspec.json.decode(options))
    if _identity(tagger) != identity:
        raise GlossatorError("A worker has another model or dictionary. Give each the same files.")
    return tagger


def _identity(tagger: Tagger) -> str:
    """What must be the same on every machine."""
    encoder = tagger.models.encoder
    return store.digest_of(
        [
            encoder.digest,
            encoder.weights,
            tagger.dictionary.digest,
            tagger.models.language,
            tagger.reader.explainer.native,
        ]
    )


def _work(options: bytes, identity: str, batch: bytes) -> bytes:
    sentences = msgspec.msgpack.decode(batch, type=Sentences)
    with _TURN:  # a Dask worker may run several tasks at once
        return msgspec.msgpack.encode(_tagger(options, identity).words_of(sentences))


def _alone_on_a_core() -> None:
    transformer.THREADS = 1
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_run, daemon=True).start()


def _end_with_the_run() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _in_order(
    batches: Iterable[list[Sentence]], start: Start, ahead: int, done: cache.Memo | None, state: str
) -> Tagged:
    pending: deque[tuple[list[Sentence], bytes, Callable[[], Words | bytes]]] = deque()
    for batch in with_names(chain(batches, [[]] * ahead)):
        # Without their places, so that a checkpoint serves wherever the files now are.
        sentences = [
            Sentence(s.text, s.written, tags=s.tags, names=s.names, focus=s.focus) for s in batch
        ]
        key = hashlib.sha256(msgspec.msgpack.encode([state, sentences])).digest()
        if batch:
            known = done.get([key]) if done else {}
            pending.append(
                (batch, key, partial(known.__getitem__, key) if known else start(sentences))
            )
        if pending and (len(pending) > ahead or not batch):
            oldest, key, wait = pending.popleft()
            words = wait()
            if done:
                done.put(
                    {key: words if isinstance(words, bytes) else msgspec.msgpack.encode(words)}
                )
            words = _WORDS.decode(words) if isinstance(words, bytes) else words
            yield from zip(oldest, words, strict=True)


@dataclass
class Job:
    """`options` make the same `Tagger` elsewhere. No `workers` means one for each core."""

    sources: Iterable[Sentence]
    tagger: Tagger
    options: dict[str, Any]
    workers: int | None = 1
    scheduler: str | None = None
    level: str | None = None
    known: Known = NOTHING_KNOWN
    words: int = 0

    def _starter(self, workers: int, stack: ExitStack) -> tuple[Start, int]:
        """How a batch is started, and how many to start ahead of need."""
        if workers == 1 and not self.scheduler:
            return lambda s: partial(self.tagger.words_of, s), 0
        options = self.options | {"dictionary": self.tagger.dictionary.paths}
        given = msgspec.json.encode(options, enc_hook=_absolute)
        work = partial(_work, given, _identity(self.tagger))
        if self.scheduler:
            client = stack.enter_context(cluster.connect(self.scheduler))
            submit, ahead = partial(client.submit, work, pure=False), 2 * cluster.workers_of(client)
            # As one value, or Dask would look for tasks among the sentences.
            return lambda s: partial(
                cluster.result_of, client, submit(msgspec.msgpack.encode(s))
            ), ahead
        if sys.platform == "win32":
            workers = min(workers, _MOST_WINDOWS_WORKERS)
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _alone_on_a_core)
        stack.callback(pool.shutdown, cancel_futures=True)
        return lambda s: pool.submit(work, msgspec.msgpack.encode(s)).result, 2 * workers

    def run(self, done: cache.Memo | None = None) -> Tagged:
        if self.workers is not None and not 1 <= self.workers <= 256:
            raise GlossatorError("--workers must be from 1 to 256.")
        hard = Learner(self.tagger.dictionary, self.level, self.known).lacking
        batches = self.tagger.batches(self.sources)
        first = list(islice(batches, 0 if self.workers else _BATCHES_ALONE))
        workers = self.workers or (transformer.THREADS if len(first) == _BATCHES_ALONE else 1)
        with ExitStack() as stack:
            start, ahead = self._starter(workers, stack)
            state = f"{_identity(self.tagger)} {self.tagger.writes}" if done else ""
            try:
                found = _in_order(chain(first, batches), start, ahead, done, state)
                for source, words in self.tagger.finished(found):
                    words = hard(words)
                    self.words += sum(not word.is_unlisted for word in words)
                    yield source, words
            except BrokenExecutor:
                raise GlossatorError(
                    "A worker was killed. Run again, or use fewer --workers."
                ) from None

    def write(
        self, out: Path, format: str | None, overwrite: bool, corpus: list[Path], encoding: str
    ) -> int:
        """Finished batches lie in a checkpoint beside `out` until all is written."""
        format, done = format_of(out, format), cache.Memo(store.checkpoint_of(out))
        writing.check_outside(out, corpus)
        writing.check_new_file(out, overwrite, corpus, self.tagger.dictionary.paths, self.options)
        if done.path.exists() and not done.is_ours():
            raise GlossatorError(f"{done.path} is in the way. Move it, or choose another --out.")
        with writing.new_file(out, overwrite) as draft, open_binary(draft, "wb") as file:
            if format == "epub":
                book, self.level = glossed_epub.check_one_book(corpus), self.level or USUAL_LEVEL
                found, listed = self.run(done), self.tagger.dictionary
                self.words = glossed_epub.write_glossed(book, found, listed, file, encoding)
            else:
                texts = written(self.run(done), format, self.tagger.dictionary, self.level)
                file.writelines(text.encode() for text in texts)
        done.path.unlink(missing_ok=True)
        return self.words


def _absolute(path: object) -> str:
    if not isinstance(path, Path):
        raise GlossatorError("Several workers need models and vectors given as paths.")
    return str(path.resolve() if path.exists() else path)


def format_of(out: Path | None, format: str | None) -> str:
    suffix = plain_suffix(out) if out else ""
    named = (
        "key"
        if out and out.name.lower().endswith(".key.txt")
        else _SUFFIXES.get(suffix, suffix[1:])
    )
    if (chosen := (format or named).lower()) not in (known := (*FORMATS, *["epub"] * bool(out))):
        raise GlossatorError(f"Give a --format, or end --out in one: {', '.join(known)}.")
    return chosen


def write_tags(
    corpus: Paths,
    out: PathLike,
    *,
    format: str | None = None,
    level: str | None = None,
    known: Paths | None = None,
    chapters: str | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    encoding: str = "utf-8",
    dictionary_encoding: str | None = None,
    text_field: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> int:
    """Writes a corpus's senses to `out`, and counts them. `options` are `Tagger`'s."""
    paths, options["encoding"] = paths_of(corpus), dictionary_encoding or encoding
    lists, tagger = paths_of(known) if known else [], Tagger(progress=progress, **options)
    writing.check_new_file(Path(out), overwrite, lists)
    language = tagger.models.language
    read = sources_in_files(paths, encoding, text_field, progress, None, Path(out), language)
    job = Job(within(read, chapters), tagger, options, workers, scheduler, level)
    job.known = read_known(lists, encoding)
    return job.write(Path(out), format, overwrite, paths, encoding)
