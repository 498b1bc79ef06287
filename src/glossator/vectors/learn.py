"""From corpus files to vectors."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import psutil

from glossator.cluster import connect
from glossator.documents.reading import corpus_files
from glossator.errors import GlossatorError, some_of, warn
from glossator.files import writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.files.scratch import scratch
from glossator.progress import Progress, silent
from glossator.settings import resolve
from glossator.text.labels import check_language
from glossator.vectors import cluster
from glossator.vectors.counting import count, expected_cells
from glossator.vectors.settings import PRESETS, EmbedSettings
from glossator.vectors.space import KIND, Table, Vectors
from glossator.vectors.stream import TokenStream, write_stream
from glossator.vectors.svd import OVERSAMPLING, truncated_svd
from glossator.vectors.weighting import weigh


def embed(
    corpus: Paths,
    out: PathLike,
    *,
    preset: str = "default",
    encoding: str = "utf-8",
    text_field: str | None = None,
    scheduler: str | None = None,
    memory: float | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> Vectors:
    """Learns vectors from text files or folders, and saves them in the folder `out`."""
    if settings.get("weight") and not settings.get("paradigmatic_weight"):
        settings["paradigmatic_weight"] = settings["weight"]
    chosen, folder = resolve(PRESETS, preset, settings), Path(out)
    check_language(chosen.language)
    writing.check_outside(folder, paths := paths_of(corpus))
    writing.check_new_folder(folder, KIND, overwrite, paths)
    vectors = learn(
        paths,
        chosen,
        beside=folder.resolve().parent,
        encoding=encoding,
        text_field=text_field,
        scheduler=scheduler,
        memory=memory,
        progress=progress,
    )
    vectors.save(folder, overwrite=overwrite)
    return Vectors.open(folder)


def learn(
    corpus: Sequence[Path],
    settings: EmbedSettings,
    *,
    beside: Path | None = None,
    encoding: str = "utf-8",
    text_field: str | None = None,
    scheduler: str | None = None,
    memory: float | None = None,
    progress: Progress = silent,
) -> Vectors:
    """The token stream lies in `beside` meanwhile, and `memory` is a limit in GB."""
    files = corpus_files(corpus)
    with ExitStack() as stack:
        client = stack.enter_context(connect(scheduler)) if scheduler else None
        work = stack.enter_context(scratch(beside))
        stream = write_stream(
            files, work / "tokens", settings.tokenized, encoding, progress, text_field
        )
        settings, kept = _choose_words(stream, settings, some_of([str(path) for path in corpus]))
        counts, size = stream.counts[kept], len(kept)
        _check_memory(counts, settings, memory)

        def shards(stage: str) -> Iterator[np.ndarray]:
            for done, shard in enumerate(stream.shards(kept)):
                progress(stage, done, stream.shard_count)
                yield shard
            progress(stage, stream.shard_count, stream.shard_count)

        def factorise(window: int, symmetric: bool) -> tuple[np.ndarray, np.ndarray]:
            if client:
                matrix = cluster.count_on_cluster(client, shards("Counting"), size, window)
            else:
                matrix = count(shards("Counting"), size, window)
            if not matrix.nnz:
                raise GlossatorError(
                    "No sentence holds two words of the vocabulary. A line end ends a "
                    "sentence, so give running text, not a word a line."
                )
            if symmetric:
                matrix = weigh(matrix + matrix.T, settings.paradigmatic_weight)
            else:
                matrix = weigh(matrix, settings.weight)
            left, singular, right = truncated_svd(matrix, settings.dim, settings.seed, progress)
            scale = singular**settings.power
            return left * scale, right * scale

        arrays = {}
        if settings.only != "paradigmatic":
            arrays["left"], arrays["right"] = factorise(settings.window, symmetric=False)
        if settings.only != "syntagmatic" and settings.paradigmatic == "svd":
            arrays["word"], _ = factorise(settings.paradigmatic_window, symmetric=True)
        elif settings.only != "syntagmatic":
            from glossator.vectors.skipgram import skipgram, write_lines

            assert settings.epochs
            write_lines(shards("Preparing skip-gram"), size, work / "lines")
            shape = settings.dim, settings.paradigmatic_window, settings.epochs
            arrays["word"] = skipgram(work / "lines", counts, *shape, settings.seed, progress)
    return Vectors(
        [stream.words[number] for number in kept.tolist()],
        {name: Table(array) for name, array in arrays.items()},
        counts,
        msgspec.to_builtins(settings) | {"tokens": int(stream.counts.sum())},
    )


def _choose_words(
    stream: TokenStream, settings: EmbedSettings, source: str
) -> tuple[EmbedSettings, np.ndarray]:
    if not stream.words:
        raise GlossatorError(f"{source} holds no words.")
    settings = settings.scaled_to(int(stream.counts.sum()))
    assert settings.min_count
    kept = stream.vocabulary(settings.min_count)
    if len(kept) < 2:
        raise GlossatorError(
            f"Fewer than two words of {source} occur {settings.min_count} times. "
            "Lower --min-count, or give more text."
        )
    if len(kept) < settings.dim:
        warn(f"The vocabulary has only {len(kept)} words, so the vectors have as many dimensions.")
        settings = msgspec.structs.replace(settings, dim=len(kept))
    return settings, kept


def bytes_needed(counts: np.ndarray, settings: EmbedSettings) -> int:
    """The peak: two copies of the sparse matrix, the SVD's dense blocks and the results."""
    windows = [0]
    if settings.only != "paradigmatic":
        windows.append(settings.window)
    if settings.only != "syntagmatic" and settings.paradigmatic == "svd":
        windows.append(2 * settings.paradigmatic_window)
    cells = expected_cells(counts, max(windows))
    return (20 if cells < 2**31 else 30) * cells + 28 * len(counts) * (settings.dim + OVERSAMPLING)


def _check_memory(counts: np.ndarray, settings: EmbedSettings, limit: float | None) -> None:
    available = psutil.virtual_memory().available if limit is None else limit * 1e9
    needed = bytes_needed(counts, settings)
    if needed <= available:
        return
    advice = "Lower --dim or --window."
    assert settings.min_count
    min_count = 2 * settings.min_count
    while len(fewer := counts[counts >= min_count]) >= settings.dim:
        if bytes_needed(fewer, settings) <= available:
            advice = f"--min-count {min_count} would fit, with {len(fewer):,} words."
            break
        min_count *= 2
    raise GlossatorError(
        f"{len(counts):,} words need about {needed / 1e9:.2g} GB of memory, "
        f"and {available / 1e9:.2g} GB is available. {advice}"
    )
