"""The commands that train decoders and write glosses with them."""

import inspect
import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import print_json, progress_bars, show, table


def _pairs(flag: str, given: list[str] | None, example: str) -> dict[str, Any]:
    for pair in given or []:
        if "=" not in pair:
            raise glossator.GlossatorError(f"{flag} takes a pair such as {example}, not '{pair}'.")
    pairs = (pair.split("=", 1) for pair in given or [])
    return {key.strip().replace("-", "_"): value.strip() for key, value in pairs}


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
    encoder: Annotated[str | None, Option(help="A Hugging Face encoder, as a source.")] = None,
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
    overrides: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Any setting, such as layers=5."),
    ] = None,
    minutes: Annotated[
        float | None, Option(help="A budget, turned into a number of steps.")
    ] = None,
    steps: Annotated[int | None, Option(help="The number of updates.")] = None,
    seed: Annotated[int | None, Option(help="The random seed.")] = None,
    seeds: Annotated[int, Option(help="Train an ensemble of this many seeds.")] = 1,
    resume: Annotated[bool, Option("--resume", help="Go on from the checkpoint.")] = False,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Train a decoder to write a dictionary's glosses from vectors."""
    flags = {"minutes": minutes, "steps": steps, "seed": seed, "sources": sources}
    settings = _pairs("--set", overrides, "layers=5")
    settings |= {key: value for key, value in flags.items() if value is not None}
    if "sources" in settings:
        settings["sources"] = settings["sources"].replace(",", " ").split()
    if clash := sorted(settings.keys() & inspect.signature(glossator.train).parameters.keys()):
        raise glossator.GlossatorError(f"Give {clash[0]} as an option of its own, not with --set.")
    with progress_bars() as progress:
        results = glossator.train(
            dictionary,
            out,
            dev=dev,
            vectors=vectors,
            extra_vectors=_pairs("--extra-vectors", extra_vectors, "glove=glove.txt"),
            encoder=encoder,
            language=language,
            track=track,
            start=start,
            preset=preset,
            config=config,
            seeds=seeds,
            resume=resume,
            overwrite=overwrite,
            encoding=encoding,
            progress=progress,
            **settings,
        )
    if os.environ.get("RANK", "0") != "0":
        return
    if json:
        print_json(results[0] if seeds == 1 else {"members": results})
        return
    for result in results:
        scores = ", ".join(f"dev {name} {value:.3f}" for name, value in result.dev.items())
        show(f"{result.folder}: kept step {result.best_step:,} of {result.steps:,}; {scores}")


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
    with progress_bars() as progress:
        glosses = glossator.generate(
            input,
            out,
            model=model,
            vectors=vectors,
            beam=beam,
            samples=samples,
            overwrite=overwrite,
            encoding=encoding,
            progress=progress,
        )
    kind = "glosses" if isinstance(glosses[0], str) else "embeddings"
    if json:
        print_json({"out": str(out), kind: len(glosses)})
    else:
        show(f"{out}: {len(glosses):,} {kind}")
