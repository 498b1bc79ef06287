"""The commands `find`, `probe` and `serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import note, print_json, progress_bars, show, table
from glossator.errors import need_extra

if TYPE_CHECKING:
    from glossator.find.finder import FoundWord


def find(
    description: Annotated[
        str | None, Argument(help='Such as "a person who leads a city".')
    ] = None,
    pos: options.Pos = None,
    prefix: Annotated[str | None, Option(help="The word's first letters.")] = None,
    length: Annotated[int | None, Option(help="The word's number of characters.")] = None,
    top: Annotated[int, Option(help="How many words to give.")] = 10,
    offensive: Annotated[
        bool, Option("--offensive", help="Rank senses marked as offensive like any other.")
    ] = False,
    index: Annotated[
        bool, Option("--index", help="Encode every sense first, so that no later answer waits.")
    ] = False,
    dictionary: options.Dictionary = None,
    language: options.Language = None,
    native: options.Native = None,
    encoder: options.Encoder = None,
    model: Annotated[Path | None, Option(help="A model folder.", show_default="bundled")] = None,
    vectors: options.VectorsAlone = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    json: options.Json = False,
) -> None:
    """Find words from a description."""
    asked: dict[str, Any] = {
        "pos": pos,
        "prefix": prefix,
        "length": length,
        "top": top,
        "offensive": offensive,
    }
    given = options.passed_on(locals(), "asked", "description", "index", *asked)
    if description is None and not index:
        raise glossator.GlossatorError('Give a description, such as "a young dog", or --index.')
    with progress_bars() as progress:
        finder = glossator.Finder(progress=progress, **given)
        indexed = finder.index() if index else 0
        if description is not None:
            found = finder.find(description, **asked)
    if description is None:
        print_json({"senses": indexed}) if json else show(f"{indexed:,} senses are encoded.")
    elif json:
        print_json(found)
    elif found.words:
        show(table([""] * 4, map(_found_row, found.words)))
    else:
        show("No word passes the filters.")


def _found_row(word: "FoundWord") -> list[str]:
    texts = dict.fromkeys(filter(None, [word.hint, word.gloss]))
    gloss = f"[{word.label}] " * bool(word.label) + " — ".join(texts)
    gloss = f"= {', '.join(word.translation)}: " * bool(word.translation) + gloss
    return [f"{word.score:.2f}", ", ".join([word.word, *word.synonyms[:3]]), gloss, word.id or ""]


def probe(
    vectors: Annotated[list[Path], Argument(help="Vector files or folders to compare.")],
    dictionary: Annotated[Path, Option(help="A dictionary, in any form that train reads.")],
    out: Annotated[Path, Option(help="The HTML report to write.")],
    dev: Annotated[
        Path | None, Option(help="Entries to score on.", show_default="10% held out")
    ] = None,
    steps: Annotated[int, Option(help="The updates for each decoder.")] = 500,
    seed: Annotated[int, Option(help="The random seed.")] = 0,
    encoders: Annotated[
        bool, Option("--encoders", help="Also score meaning, with a Hugging Face encoder.")
    ] = False,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    columns: options.Columns = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Compare what sets of vectors encode, by training one small decoder on each."""
    given = options.passed_on(locals(), "vectors")
    with progress_bars() as progress:
        result = glossator.probe(vectors, progress=progress, **given)
    if json:
        print_json(result)
        return
    rows = (
        [system.name, *(f"{e.mean:.3f} ({e.low:.3f}–{e.high:.3f})" for e in system.scores.values())]
        for system in result.systems
    )
    show(table(["vectors", *result.systems[0].scores], rows), f"The report is {out}")


def serve(
    corpus: Annotated[
        list[Path] | None,
        Option(help="A text file or folder, for entries. Give two to compare them too."),
    ] = None,
    dictionary: options.Dictionary = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    language: options.Language = None,
    writer: options.Writer = None,
    text_field: options.TextField = None,
    probe: Annotated[
        list[Path] | None, Option(help="Vectors that the page may probe. May be repeated.")
    ] = None,
    edits: Annotated[
        Path | None,
        Option(help="The folder for edited entries.", show_default="one for each corpus"),
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name by which browsers reach this machine.")
    ] = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    columns: options.Columns = None,
) -> None:
    """Serve the page and its JSON API."""
    given = options.passed_on(locals(), "host", "port", "allow_host")
    given |= {"corpus": corpus or [], "probe": probe or []}
    given["dictionary_encoding"] = dictionary_encoding or encoding
    need_extra("serve", "serve")
    from glossator.web import server
    from glossator.web.workbench import Workbench

    with server.listening(host, port) as socket:
        with progress_bars() as progress:
            workbench = Workbench(progress=progress, **given)
        if corpus:
            note(f"Edits are saved in {workbench.edits.folder}")
        note(f"Open {server.address_of(socket)} and press Ctrl+C here to stop.")
        server.run(workbench, socket, [host, *(allow_host or [])])
