"""Scores a file of predictions, with its controls."""

from pathlib import Path

from glossator.camf import submission
from glossator.dictionary.formats.reading import read_defined, read_dictionary
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, need_extra, some_of, warn
from glossator.evaluation import items
from glossator.files import writing
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.files.tables import write_table
from glossator.progress import Progress, silent


def score(
    predictions: PathLike,
    references: PathLike,
    *,
    against: PathLike | None = None,
    controls: PathLike | None = None,
    model: Paths | None = None,
    encoders: bool = True,
    sheet: PathLike | None = None,
    sample: int = 200,
    overwrite: bool = False,
    encoding: str = "utf-8",
    dictionary_encoding: str | None = None,
    progress: Progress = silent,
) -> dict[str, items.Scores]:
    """Scores by file name: one, unless `predictions` is a zip of several.

    `against` is another system's predictions. `controls` is the training dictionary.
    `dictionary_encoding` is that of `references` and `controls`, if the predictions' differs.
    """
    gold_encoding = dictionary_encoding or encoding
    files = submission.read_predictions(Path(predictions), encoding)
    if len(files) > 1 and (against or controls or sheet):
        raise GlossatorError(
            "--against, --controls and --sheet take one file, not a zip of several."
        )
    if model and not controls:
        raise GlossatorError("--model serves the controls. Pass --controls with the training file.")
    if sheet:
        writing.check_new_file(
            Path(sheet), overwrite, predictions, references, against, controls, model
        )
    results = {}
    for name, entries in files.items():
        reverse = all(entry.vectors and not entry.gloss for entry in entries)
        gold = _references(Path(references), entries, name, reverse, gold_encoding)
        systems = {name: items.align(entries, gold, name)}
        if against:
            other, *_ = submission.read_predictions(Path(against), encoding).values()
            systems[f"against {against}"] = items.align(other, gold, str(against))
        if reverse:
            if controls or sheet:
                raise GlossatorError(f"--controls and --sheet are for glosses; {name} has vectors.")
            scored = {n: items.vector_items(found, gold, n) for n, found in systems.items()}
        else:
            glosses = {n: [entry.gloss for entry in found] for n, found in systems.items()}
            if controls:
                train = read_defined(Path(controls), gold_encoding)
                glosses |= _control_glosses(train, gold, model)
            scored = {n: items.gloss_items(g, gold, encoders, progress) for n, g in glosses.items()}
            if sheet:
                with writing.new_file(Path(sheet), overwrite) as draft:
                    write_table(draft, items.labelling_sheet(glosses[name], gold, max(sample, 1)))
        results[name] = items.summarise(scored.pop(name), scored, gold)
    return results


def _references(
    path: Path, ours: list[Entry], name: str, reverse: bool, encoding: str
) -> list[Entry]:
    if path.is_dir():
        language, track = submission.check_submission(ours, name)
        path /= f"{language}.test.{track}.complete.json"
    gold = read_dictionary(path, encoding=encoding, needs="word" if reverse else "both")
    if not reverse and (blank := [entry.id or entry.word for entry in gold if not entry.gloss]):
        raise GlossatorError(f"{path} has no gloss to score against for {some_of(blank)}.")
    return gold


def _control_glosses(
    train: list[Entry], gold: list[Entry], model: Paths | None
) -> dict[str, list[str]]:
    need_extra("train", "--controls")
    from glossator.camf.model import load_ensemble
    from glossator.evaluation import controls
    from glossator.training.camf.assembly import check_given

    glosses = {"constant": [controls.constant_gloss(train)] * len(gold)}
    if model:
        models = load_ensemble(paths_of(model))
        check_given(models[0].sources, gold, "The reference file")
        glosses["nearest"] = controls.nearest_glosses(train, gold, models[0])
        glosses["shuffled"] = controls.shuffled_glosses(gold, models)
    else:
        if gold[0].vectors:
            glosses["nearest"] = controls.nearest_glosses(train, gold, None)
        warn("The controls that need the model's vectors are left out. Pass --model for them.")
    return glosses
