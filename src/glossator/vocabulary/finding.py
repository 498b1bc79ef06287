"""From files to their vocabulary."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from glossator.files import writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.progress import Progress, silent
from glossator.tag.chapters import within
from glossator.tag.known import read_known
from glossator.tag.running import Job
from glossator.tag.sources import sources_in_files
from glossator.tag.tagger import Tagger, tagged
from glossator.text.sentence import Sentence
from glossator.vocabulary.collecting import Vocabulary, collect, title_of
from glossator.vocabulary.exports import export_vocabulary, writer_for
from glossator.vocabulary.lookups import is_database, looked_up


def find_vocabulary(
    texts: Paths,
    *,
    level: str | None = None,
    known: Paths | None = None,
    chapters: str | None = None,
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
    if is_looked_up := all(map(is_database, paths)):
        sources: Iterable[Sentence] = [own for path in paths for own in looked_up(path, language)]
    else:
        sources = sources_in_files(paths, encoding, text_field, progress, names, language=language)
    sources = within(sources, chapters)
    sentences = (tagged(*pair) for pair in Job(sources, tagger, options, workers).run())
    title = title_of(paths[0].resolve().name) + f" and {len(paths) - 1} more" * (len(paths) > 1)
    asked: dict[str, Any] = {"level": level, "known": already, "top": top, "title": title}
    found = collect(sentences, tagger.dictionary, looked_up=is_looked_up, **asked)
    if out:
        export_vocabulary(found, out, overwrite)
    return found
