"""The `tag` command."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import print_json, progress_bars, show
from glossator.progress import silent


@contextmanager
def with_standard_input(paths: list[Path]) -> Iterator[tuple[list[Path], dict[Path, str]]]:
    """`-` becomes a file, since a format is told by reading its start twice. Gives its name too."""
    from glossator.files.scratch import scratch

    if Path("-") not in paths:
        yield paths, {}
        return
    with scratch() as folder:
        with (piped := folder / "standard input").open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield [piped if path == Path("-") else path for path in paths], {piped: "-"}


def list_chapters(corpus: list[Path], encoding: str, text_field: str | None, json: bool) -> None:
    from glossator.tag.chapters import chapter_list
    from glossator.tag.sources import sources_in_files

    with with_standard_input(corpus) as (paths, _):
        lines = chapter_list(sources_in_files(paths, encoding, text_field, silent))
    print_json({"chapters": [line.strip() for line in lines]}) if json else show(*lines)


def tag(
    corpus: Annotated[list[Path], Argument(help="Files or folders, or - for standard input.")],
    out: Annotated[
        Path | None, Option(help="Write to this file. Run again, a killed run goes on.")
    ] = None,
    format: Annotated[
        str | None,
        Option(
            help="jsonl, conllu, key, csv, html, epub or text.",
            show_default="by --out; text at a terminal; else jsonl",
        ),
    ] = None,
    level: Annotated[
        str | None, Option(help="The reader's level, from A1 to C2. Only harder words are tagged.")
    ] = None,
    known: options.Known = None,
    chapters: options.Chapters = None,
    write: Annotated[
        bool, Option("--write", help="Also write a gloss for each word or meaning that is lacking.")
    ] = False,
    writer: options.Writer = None,
    dictionary: options.Dictionary = None,
    encoder: options.Encoder = None,
    language: options.Language = None,
    native: options.Native = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    columns: options.Columns = None,
    text_field: options.TextField = None,
    workers: options.Workers = None,
    scheduler: Annotated[str | None, Option(help="Tag on the Dask cluster here.")] = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Give every word of a text its sense."""
    from glossator.files.writing import check_new_file
    from glossator.tag import exports, running, sources
    from glossator.tag.chapters import within
    from glossator.tag.known import read_known

    if chapters == "":
        list_chapters(corpus, encoding, text_field, json)
        return
    if json and not out and format not in (None, "jsonl"):
        raise glossator.GlossatorError(
            f"--json prints JSON. Leave it out, or give {format} an --out."
        )
    given: dict[str, Any] = {"dictionary": dictionary, "columns": options.columns_of(columns)}
    given |= {"encoder": encoder, "model": model, "vectors": vectors, "language": language}
    given |= {"encoding": dictionary_encoding or encoding, "write": write, "writer": writer}
    given["native"] = native
    with progress_bars() as progress, with_standard_input(corpus) as (corpus, names):
        tagger = glossator.Tagger(progress=progress, **given)
        # Bars would mix with results on the same terminal.
        quiet = not out and sys.stdout.isatty()
        language = tagger.models.language
        read = sources.sources_in_files(
            corpus, encoding, text_field, silent if quiet else progress, names, out, language
        )
        job = running.Job(within(read, chapters), tagger, given, workers, scheduler, level)
        job.known = read_known(known or [], encoding)
        if out:
            check_new_file(out, overwrite, known)
            count = job.write(out, format, overwrite, corpus, encoding)
        else:
            format = running.format_of(None, format or ("text" if quiet and not json else "jsonl"))
            texts = exports.written(job.run(), format, tagger.dictionary, level)
            try:
                if quiet:
                    sys.stdout.writelines(texts)
                else:
                    sys.stdout.buffer.writelines(text.encode() for text in texts)
            finally:
                sys.stdout.flush()
    if out and json:
        print_json({"out": str(out), "words": count})
    elif out:
        show(f"{out}: {count:,} words and phrases")
