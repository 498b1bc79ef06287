"""The commands that score glosses and evaluate vectors."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import glossator
from glossator.cli import options
from glossator.cli.output import print_json, progress_bars, show, table

if TYPE_CHECKING:
    from glossator.evaluation.items import Scores
    from glossator.evaluation.pairs import Correlations

evaluate = Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Test senses, vectors and attention."
)


@evaluate.command()
def wsd(
    data: Annotated[Path, Argument(help="X.data.xml, with X.gold.key.txt beside it.")],
    find_lemmas: Annotated[
        bool, Option("--find-lemmas", help="Ignore the given lemmas and parts of speech.")
    ] = False,
    against: Annotated[
        list[Path] | None, Option(help="Another system's key file, for a paired test.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write the answers as a key file.")] = None,
    dictionary: options.Dictionary = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Word sense disambiguation: F1 on a unified set, beside the first sense."""
    given = options.passed_on(locals())
    with progress_bars() as progress:
        result = glossator.evaluate_wsd(progress=progress, **given)
    if json:
        print_json(result)
        return
    parts = {"all": result, **result.by_pos, "not the first sense": result.not_first}
    rows = [
        [name, f"{p.instances:,}", f"{p.f1:.3f}", _span(p.interval, 3), f"{p.first_sense:.3f}"]
        for name, p in parts.items()
        if p
    ]
    show(table(["", "instances", "F1", "95% interval", "first sense"], rows))
    show(*(f"{name}: F1 {r.f1:.3f}, p {r.p_value:.4f}" for name, r in result.against.items()))


@evaluate.command()
def wic(
    dev: Annotated[Path, Argument(help="Pairs to set the threshold on, with their gold file.")],
    test: Annotated[Path | None, Argument(help="Pairs to score. Else cross-validates dev.")] = None,
    vectors: options.VectorsPath = None,
    method: options.Method = "heads",
    encoder: options.Encoder = None,
    language: options.Language = None,
    encoding: options.Encoding = "utf-8",
    json: options.Json = False,
) -> None:
    """Word-in-Context accuracy, on WiC, SuperGLUE or MCL-WiC files."""
    result = glossator.evaluate_wic(**options.passed_on(locals()))
    if json:
        print_json(result)
        return
    low, high = result.interval
    show(
        f"{result.method}: accuracy {result.accuracy:.1%} ({low:.1%} to {high:.1%}) on "
        f"{result.pairs:,} pairs; AUC {result.auc:.3f}; threshold {result.threshold:.2f}; "
        f"{result.unknown_targets:,} targets with no vector"
    )


@evaluate.command()
def sp10k(
    data: Annotated[list[Path], Argument(help="The amod, nsubj and dobj files, or their folder.")],
    vectors: options.VectorsPath = None,
    encoding: options.Encoding = "utf-8",
    json: options.Json = False,
) -> None:
    """Selectional preference: association against SP-10K's plausibility scores."""
    result = glossator.evaluate_sp10k(data, vectors, encoding=encoding)
    (print_json if json else _show_correlations)(result)


@evaluate.command()
def similarity(
    data: Annotated[list[Path], Argument(help="Files of two words and a score, or their folder.")],
    vectors: options.VectorsPath = None,
    encoding: options.Encoding = "utf-8",
    json: options.Json = False,
) -> None:
    """Word similarity: cosines against human scores."""
    result = glossator.evaluate_similarity(data, vectors, encoding=encoding)
    (print_json if json else _show_correlations)(result)


def _span(interval: tuple[float, float] | None, digits: int) -> str:
    return " to ".join(f"{end:.{digits}f}" for end in interval or ())


def _show_correlations(result: "Correlations") -> None:
    rows = [
        [name, f"{found.spearman:.3f}", _span(found.interval, 3), f"{found.known} of {found.pairs}"]
        for name, found in result.sets.items()
    ]
    rows.append(["mean", f"{result.mean_spearman:.3f}", "", ""])
    show(table(["", "Spearman", "95% interval", "known pairs"], rows))


def score(
    predictions: Annotated[Path, Argument(help="A file from generate, or a CODWOE zip.")],
    references: Annotated[Path, Argument(help="The gold entries, or CODWOE's folder of them.")],
    against: Annotated[Path | None, Option(help="Other predictions, for a paired test.")] = None,
    controls: Annotated[
        Path | None, Option(metavar="TRAIN", help="Add the controls, from this training file.")
    ] = None,
    model: Annotated[
        list[Path] | None, Option(help="The model, for the nearest and shuffled controls.")
    ] = None,
    encoders: Annotated[
        bool, Option(help="MoverScore and meaning, which download two encoders.")
    ] = True,
    sheet: Annotated[Path | None, Option(help="Write a CSV sample to label by error type.")] = None,
    sample: Annotated[int, Option(min=1, help="Rows in that sheet.")] = 200,
    items: Annotated[bool, Option("--items", help="With --json, each item's scores too.")] = False,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: Annotated[
        str | None,
        Option(help="The encoding of the references and --controls.", show_default="--encoding"),
    ] = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Score glosses or vectors as CODWOE does, with intervals and controls."""
    given = options.passed_on(locals(), "items")
    with progress_bars() as progress:
        results = glossator.score(progress=progress, **given)
    if json:
        files = {name: _flat(result, items) for name, result in results.items()}
        print_json({"files": files} if len(files) > 1 else next(iter(files.values())))
        return
    for name, result in results.items():
        show(name, _score_table(result), result.signature)


def _flat(result: "Scores", items: bool) -> dict[str, Any]:
    rest = {"intervals": result.intervals, "others": result.others, "signature": result.signature}
    return {**result.scores, **rest} | ({"items": result.items} if items else {})


def _score_table(result: "Scores") -> Any:
    rows = []
    for metric, value in result.scores.items():
        row = [metric, "unavailable" if value is None else f"{value:.4f}"]
        row.append(_span(result.intervals.get(metric), 4))
        for other in result.others.values():
            p = other.p_values.get(metric)
            row.append("" if p is None else f"{other.scores[metric]:.4f} (p {p:.4f})")
        rows.append(row)
    return table(["", "score", "95% interval", *result.others], rows)


def pack(
    submissions: Annotated[list[Path], Argument(help="One file for each language and track.")],
    out: Annotated[Path, Option(help="The zip to make.")],
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Check CODWOE submissions and zip them for upload."""
    names = glossator.pack(submissions, out, overwrite=overwrite, encoding=encoding)
    if json:
        print_json({"out": str(out), "files": names})
    else:
        show(f"{out}: {', '.join(names)}")
