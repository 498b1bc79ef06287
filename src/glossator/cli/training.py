"""The commands that train models and write glosses with them."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import print_json, progress_bars, show, table

if TYPE_CHECKING:
    from glossator.training.runs import Trained


def _trained(command: Callable, arguments: dict[str, Any]) -> Any:
    """An option that was left out leaves its setting to `--set`."""
    settings: dict[str, Any] = options.pairs("--set", arguments["overrides"], "batch=64")
    if clash := sorted(settings.keys() & inspect.signature(command).parameters.keys()):
        raise glossator.GlossatorError(f"Give {clash[0]} as an option of its own, not with --set.")
    given = options.passed_on(arguments, "overrides")
    settings |= {name: value for name, value in given.items() if value is not None}
    if "sources" in settings:
        settings["sources"] = settings["sources"].replace(",", " ").split()
    with progress_bars() as progress:
        return command(progress=progress, **settings)


def train(
    dictionary: Annotated[Path, Argument(help="JSON Lines, CSV, TSV, CODWOE JSON or WordNet.")],
    out: Annotated[Path, Option(help="The model folder to make.")],
    dev: Annotated[
        Path | None, Option(help="Entries to choose the weights by.", show_default="5% held out")
    ] = None,
    vectors: Annotated[
        Path | None, Option(help="A vectors folder or file. Not needed for CODWOE files.")
    ] = None,
    extra_vectors: Annotated[
        list[str] | None, Option(metavar="NAME=PATH", help="Further word vectors, as a source.")
    ] = None,
    encoder: Annotated[
        str | None,
        Option(help="A source: bundled, bundled-base, a tuned encoder or a Hugging Face model."),
    ] = None,
    sources: Annotated[
        str | None, Option(help="Read only these, such as word,context or sgns,char.")
    ] = None,
    language: options.Language = None,
    track: Annotated[
        str, Option(help="defmod writes glosses; revdict reads them, for find or for CODWOE.")
    ] = "defmod",
    start: Annotated[
        str | None, Option(metavar="MODEL", help="Go on from this model, or from: bundled.")
    ] = None,
    preset: options.Preset = "default",
    config: Annotated[Path | None, Option(help="A TOML file of settings.")] = None,
    overrides: options.Overrides = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    seed: options.Seed = None,
    seeds: Annotated[int, Option(help="Train an ensemble of this many seeds.")] = 1,
    resume: options.Resume = False,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Train a decoder to write a dictionary's glosses from vectors."""
    given = dict(locals())
    given["extra_vectors"] = options.pairs("--extra-vectors", extra_vectors, "glove=glove.txt")
    _report(_trained(glossator.train, given), json, several=seeds != 1)


def train_encoder(
    data: Annotated[
        list[Path], Argument(help="Unified X.data.xml files, or dictionaries with examples.")
    ],
    out: Annotated[Path, Option(help="The encoder folder to make.")],
    dev: Annotated[
        list[Path] | None,
        Option(help="Such files to choose and calibrate by.", show_default="5% held out"),
    ] = None,
    dictionary: options.Dictionary = None,
    start: Annotated[
        Path | None, Option(help="Go on from this encoder.", show_default="bundled")
    ] = None,
    base: Annotated[str | None, Option(help="Begin from this Hugging Face BERT model.")] = None,
    language: options.Language = None,
    overrides: options.Overrides = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    seed: options.Seed = None,
    resume: options.Resume = False,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Tune the sense encoder on tagged text, or on a dictionary's examples."""
    _report([_trained(glossator.train_encoder, locals())], json, several=False)


def train_writer(
    dictionary: Annotated[Path, Argument(help="Words and glosses, best with examples of each.")],
    out: Annotated[Path, Option(help="The writer folder to make, for --writer.")],
    dev: Annotated[
        Path | None, Option(help="Entries to choose the adapter by.", show_default="5% held out")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="WRITER", help="Go on from this one.", show_default="bundled")
    ] = None,
    base: Annotated[str | None, Option(help="Begin from this Hugging Face Llama model.")] = None,
    language: options.Language = None,
    overrides: options.Overrides = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    seed: options.Seed = None,
    resume: options.Resume = False,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Teach the writer a dictionary's style of definition."""
    _report([_trained(glossator.train_writer, locals())], json, several=False)


def _report(results: list["Trained"], json: bool, several: bool) -> None:
    if os.environ.get("RANK", "0") != "0":
        return
    if json:
        print_json({"members": results} if several else results[0])
        return
    for result in results:
        scores = ", ".join(f"dev {name} {value:.3f}" for name, value in result.dev.items())
        folder = str(result.folder).removeprefix(f"{Path.cwd()}{os.sep}")
        show(f"{folder}: kept step {result.best_step:,} of {result.steps:,}; {scores}")


def curves(
    model: Annotated[Path, Argument(help="A model folder, or the --out of a running training.")],
    plot: Annotated[Path | None, Option(help="Draw them: .png, .svg or .pdf.")] = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Show the losses and dev scores of a training."""
    rows = glossator.curves(model, plot, overwrite=overwrite)
    if json:
        print_json({"curve": rows})
    else:
        cells = ([f"{v:.4g}" if isinstance(v, float) else str(v) for v in r.values()] for r in rows)
        show(table(list(rows[0]), cells))


def generate(
    input: Annotated[Path, Argument(help="Entries in any form that train reads; no gloss needed.")],
    out: Annotated[Path, Option(help="A .jsonl, .json, .csv or .tsv file, or a CODWOE .zip.")],
    model: options.Models = None,
    vectors: options.OwnVectors = None,
    beam: Annotated[int | None, Option(help="Search with a beam of this width.")] = None,
    samples: Annotated[
        int | None, Option(help="Choose among this many samples.", show_default="the model's")
    ] = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Write a gloss for each entry of a file, or embeddings with a revdict model."""
    given = options.passed_on(locals(), "input")
    with progress_bars() as progress:
        glosses = glossator.generate(input, progress=progress, **given)
    kind = "glosses" if isinstance(glosses[0], str) else "embeddings"
    if json:
        print_json({"out": str(out), kind: len(glosses)})
    else:
        show(f"{out}: {len(glosses):,} {kind}")
