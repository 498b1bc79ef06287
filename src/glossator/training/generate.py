"""Writes glosses, or embeddings, for a file of entries."""

import dataclasses
from pathlib import Path

import numpy as np

from glossator.camf.model import load_ensemble
from glossator.camf.opening import REVERSE_KIND
from glossator.camf.submission import check_submission, check_unique_ids, write_predictions
from glossator.dictionary.formats.reading import read_dictionary
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, some_of
from glossator.files import store, writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.progress import Progress, silent
from glossator.training import reverse
from glossator.training.camf import assembly
from glossator.training.camf.generation import best_glosses
from glossator.vectors.exchange import VectorsLike, load_vectors


def generate(
    entries: PathLike,
    out: PathLike | None = None,
    *,
    model: Paths | None = None,
    vectors: VectorsLike = None,
    beam: int | None = None,
    samples: int | None = None,
    overwrite: bool = False,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> list[str] | list[dict[str, np.ndarray]]:
    """A gloss for each entry of a file, in order; or embeddings by name, from a revdict model.

    Several models decode as an ensemble.
    """
    if beam is not None and not 1 <= beam <= 100:
        raise GlossatorError("--beam must be from 1 to 100.")
    if samples is not None and (beam or not 1 <= samples <= 256):
        raise GlossatorError("--samples must be from 1 to 256, and not given with --beam.")
    folders = paths_of(model or store.BUNDLED_MODEL)
    if out is not None:
        writing.check_new_file(Path(out), overwrite, entries, folders, vectors)
    backwards = store.kind_of(folders[0]) == REVERSE_KIND
    asked = read_dictionary(
        Path(entries), encoding=encoding, needs="gloss" if backwards else "word"
    )
    check_unique_ids(asked, str(entries))
    if backwards:
        return _predict_embeddings(asked, folders, out, overwrite)
    if out is not None and Path(out).suffix.lower() == ".zip":
        check_submission(asked, str(entries))
    models = load_ensemble(folders, None if vectors is None else load_vectors(vectors))
    assembly.check_given(models[0].sources, asked, str(entries))
    queries = assembly.queries_for(asked, models[0].sources, models[0].language, str(entries))
    glosses: list[str] = []
    for gloss in best_glosses(models, queries, beam, samples):
        glosses.append(gloss)
        progress("Writing glosses", len(glosses), len(queries))
    if out is not None:
        written = [dataclasses.replace(e, gloss=g) for e, g in zip(asked, glosses, strict=True)]
        write_predictions(written, Path(out), overwrite)
    return glosses


def _predict_embeddings(
    asked: list[Entry], folders: list[Path], out: PathLike | None, overwrite: bool
) -> list[dict[str, np.ndarray]]:
    if len(folders) > 1:
        raise GlossatorError("Give one revdict model. Only decoders make an ensemble.")
    if bare := [entry.id or entry.word for entry in asked if not entry.gloss]:
        raise GlossatorError(f"A revdict model reads glosses, and {some_of(bare)} has none.")
    found = reverse.Predictor.load(folders[0]).predict(asked)
    if out is not None:
        pairs = zip(asked, found, strict=True)
        written = [Entry(entry.word, id=entry.id, vectors=rows) for entry, rows in pairs]
        write_predictions(written, Path(out), overwrite)
    return found
