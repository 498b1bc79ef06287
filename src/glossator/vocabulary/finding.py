"""From files to their vocabulary."""

from pathlib import Path
from typing import Any

from glossator.files import writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.progress import Progress, silent
from glossator.tag.running import Job
from glossator.tag.sources import sources_in_files
from glossator.tag.tagger import Tagger, tagged
from glossator.vocabulary.collecting import Vocabulary, collect
from glossator.vocabulary.exports import export_vocabulary, writer_for
from glossator.vocabulary.known import read_known


def find_vocabulary(
    texts: Paths,
    *,
    level: str | None = None,
    known: Paths | None = None,
    top: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    workers: int | None = 1,
    encoding: str = "utf-8",
    dictionary_encoding: str | None = None,
    text_field: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Vocabulary:
    """The meanings in these files that are above a reader's level. `options` are `Tagger`'s."""
    paths, lists = paths_of(texts), paths_of(known) if known else []
    options["encoding"] = dictionary_encoding or encoding
    already, tagger = read_known(lists, encoding), Tagger(progress=progress, **options)
    if out:
        writer_for(Path(out))
        writing.check_outside(Path(out), paths)
        writing.check_new_file(Path(out), overwrite, paths, lists, tagger.dictionary.paths)
    names, language = {path: path.name for path in paths}, tagger.models.language
    sources = sources_in_files(paths, encoding, text_field, progress, names, language=language)
    sentences = (tagged(*pair) for pair in Job(sources, tagger, options, workers).run())
    title = paths[0].resolve().stem + f" and {len(paths) - 1} more" * (len(paths) > 1)
    found = collect(sentences, tagger.dictionary, level=level, known=already, top=top, title=title)
    if out:
        export_vocabulary(found, out, overwrite)
    return found
