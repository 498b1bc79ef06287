"""The commands that learn, convert and query vectors."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import print_json, progress_bars, show, table

if TYPE_CHECKING:
    from glossator.vectors.attending import Attention
    from glossator.vectors.space import Vectors


def embed(
    corpus: Annotated[list[Path], Argument(help="Text files (also gz, bz2, xz) or folders.")],
    out: Annotated[Path, Option(help="The vectors folder to make.")],
    preset: options.Preset = "default",
    window: Annotated[int | None, Option(help="Words on each side that count as context.")] = None,
    paradigmatic_window: Annotated[int | None, Option(help="The same, for word vectors.")] = None,
    dim: Annotated[int | None, Option(help="Dimensions of each vector.")] = None,
    min_count: Annotated[int | None, Option(help="Drop rarer words.")] = None,
    weight: Annotated[
        str | None,
        Option(help="raw, log, pmi or ppmi.", show_default="log; ppmi for svd word vectors"),
    ] = None,
    power: Annotated[float | None, Option(help="The power of the singular values.")] = None,
    paradigmatic: Annotated[str | None, Option(help="skipgram, or svd for speed.")] = None,
    only: Annotated[str | None, Option(help="syntagmatic or paradigmatic.")] = None,
    epochs: Annotated[int | None, Option(help="Passes of skip-gram.")] = None,
    tokenized: Annotated[
        bool, Option("--tokenized", help="A sentence a line, with spaces between tokens.")
    ] = False,
    language: options.Language = None,
    seed: Annotated[int | None, Option(help="The random seed.")] = None,
    scheduler: Annotated[str | None, Option(help="Count on the Dask cluster here.")] = None,
    memory: Annotated[float | None, Option(help="Refuse a job that needs more GB.")] = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Learn left, right and word vectors from a corpus."""
    given = options.passed_on(locals())
    with progress_bars() as progress:
        vectors = glossator.embed(progress=progress, **given)
    _report_saved(vectors, out, json)


def convert(
    vectors: Annotated[Path, Argument(help="A vectors folder, a model folder or a vector file.")],
    out: Annotated[Path, Option(help="The folder or file to make.")],
    format: Annotated[
        str, Option(help="folder, word2vec (also fastText .vec), word2vec-binary, glove or spvec.")
    ] = "folder",
    syntagmatic: Annotated[Path | None, Option(help="Take left and right vectors here.")] = None,
    words: Annotated[int | None, Option(help="Keep this many of the commonest words.")] = None,
    dim: Annotated[int | None, Option(help="Reduce word vectors to this width.")] = None,
    side_dim: Annotated[int | None, Option(help="The same, for left and right vectors.")] = None,
    int8: Annotated[bool, Option("--int8", help="Store each number in one byte.")] = False,
    language: options.Language = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Import, export, join or compress vectors."""
    _report_saved(glossator.convert(**options.passed_on(locals())), out, json)


def _report_saved(vectors: "Vectors", out: Path, json: bool) -> None:
    widths = {name: vectors.width(name) for name in vectors.tables}
    if json:
        print_json({"out": str(out), "words": len(vectors), "widths": widths} | vectors.settings)
    else:
        show(f"{out}: {len(vectors):,} words; " + ", ".join(f"{k} {v}" for k, v in widths.items()))


def neighbors(
    word: Annotated[str, Argument(help="The word to look up.")],
    vectors: options.VectorsPath = None,
    top: Annotated[int, Option(help="How many words in each list.")] = 10,
    encoding: options.Encoding = "utf-8",
    json: options.Json = False,
) -> None:
    """List similar words, and the associates to the left and right."""
    found = glossator.neighbors(word, glossator.load_vectors(vectors, encoding=encoding), top=top)
    if json:
        print_json(found)
        return
    lists = {"similar": found.similar, "to its left": found.left, "to its right": found.right}
    columns = {k: [f"{n.score:.2f} {n.word}" for n in near] for k, near in lists.items() if near}
    show(table(list(columns), zip_longest(*columns.values(), fillvalue="")))


def attend(
    sentence: Annotated[str, Argument(help="A sentence, perhaps with a word in *asterisks*.")],
    word: options.Word = None,
    vectors: options.VectorsPath = None,
    method: options.Method = "heads",
    plot: Annotated[Path | None, Option(help="Draw a heat map: .png, .svg or .pdf.")] = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Show how a sentence's words are associated, and each head's weights."""
    from glossator.files.writing import check_new_file

    if plot:
        check_new_file(plot, overwrite, vectors)
    space = glossator.load_vectors(vectors, encoding=encoding)
    found = glossator.attend(sentence, space, word=word, method=method)
    if plot:
        glossator.plot_attention(found, plot, overwrite=overwrite)
    (print_json if json else _show_attention)(found)


def _show_attention(found: "Attention") -> None:
    rows = [
        [word, *("-" if value is None else f"{value:.2f}" for value in row)]
        for word, row in zip(found.words, found.association, strict=True)
    ]
    show(table(["", *found.words], rows))
    if found.attention:
        rows = [
            [word.word, *(f"{weight:.2f}" for weight in (word.weight, *word.heads.values()))]
            for word in sorted(found.attention, key=lambda word: word.start)
        ]
        show("", table([f"for {found.word}", "weight", *found.attention[0].heads], rows))
    if found.unknown:
        show("", f"No vector, so left out: {', '.join(found.unknown)}")
