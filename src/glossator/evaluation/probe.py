"""Comparing what sets of vectors encode."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2

from glossator.camf.settings import PROBING
from glossator.errors import GlossatorError
from glossator.evaluation import probe_decoders
from glossator.files import writing
from glossator.files.opening import PathLike, paths_of
from glossator.progress import Progress, silent
from glossator.settings import resolve
from glossator.training.runs import hold_out, read_splits
from glossator.vectors.exchange import VectorsLike, load_vectors

MOST_SETS = 20


def _named(vectors: Mapping[str, VectorsLike] | Iterable[PathLike]) -> dict[str, VectorsLike]:
    if isinstance(vectors, Mapping):
        return dict(vectors)
    paths = paths_of(vectors)
    if len(set(paths)) < len(paths):
        raise GlossatorError("The same vectors are given twice. Give each once.")
    if len({path.name for path in paths}) < len(paths):
        return {str(path): path for path in paths}
    return {path.name or str(path): path for path in paths}


def probe(
    vectors: Mapping[str, VectorsLike] | Iterable[PathLike],
    dictionary: PathLike,
    out: PathLike | None = None,
    *,
    dev: PathLike | None = None,
    encoders: bool = False,
    overwrite: bool = False,
    encoding: str = "utf-8",
    dictionary_encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> probe_decoders.Probe:
    """Trains one small decoder on each set of vectors, and writes an HTML report to `out`."""
    chosen = resolve({"probe": PROBING}, "probe", settings)
    named = _named(vectors)
    if not 1 <= len(named) <= MOST_SETS or probe_decoders.SPELLING in named:
        raise GlossatorError(f"Give 1 to {MOST_SETS} sets of vectors, none named as a control.")
    if out is not None:
        writing.check_new_file(Path(out), overwrite, named, dictionary, dev)
    path = Path(dictionary)
    splits = read_splits(path, Path(dev) if dev else None, dictionary_encoding or encoding, columns)
    spaces = {name: load_vectors(source, encoding=encoding) for name, source in named.items()}
    if dev is None:  # held out anew, from the words that can be used
        everything = [entry for split in splits for entry in split]
        shared = probe_decoders.shared_entries(
            everything, spaces, probe_decoders.FEWEST_TRAIN, "dictionary's"
        )
        splits = hold_out(shared, 10, path)
    result = probe_decoders.probe_vectors(spaces, *splits, chosen, encoders, progress)
    if out is not None:
        source = Path(__file__).with_name("probe_report.html").read_text(encoding="utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True)
        with writing.new_file(Path(out), overwrite) as draft:
            page = template.render(probe=result, settings=chosen, dictionary=path.name)
            draft.write_text(page, encoding="utf-8", errors="replace")
    return result
