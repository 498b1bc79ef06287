"""What every training shares: its folders, its splits and its summary."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from glossator.camf.model import MEMBER_PREFIX
from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.formats.reading import read_defined
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, some_of, warn
from glossator.files import store, writing
from glossator.files.store import checkpoint_of
from glossator.text.tokens import normalise
from glossator.training import hardware
from glossator.training.checkpoint import Run


@dataclass(frozen=True)
class Trained:
    """A saved model, and the dev scores of the weights that it kept."""

    folder: str
    steps: int
    best_step: int
    seconds: float
    dev: dict[str, float]


def remove_checkpoints(folder: Path) -> None:
    for part in ("", ".ranker") if hardware.rank() == 0 else ():
        checkpoint_of(folder, part).unlink(missing_ok=True)


def plan_folders(
    out: Path, kind: str, seed: int, seeds: int, resume: bool, overwrite: bool, *inputs: object
) -> dict[int, Path]:
    """The folder for each seed that is still to train. Refuses before any long work."""
    if not 1 <= seeds <= 100:
        raise GlossatorError("--seeds must be from 1 to 100.")
    out = out.resolve()
    folders = {seed: out}
    if seeds > 1:
        folders = {n: out / f"{MEMBER_PREFIX}{n}" for n in range(seed, seed + seeds)}
        if set(out.glob("[!.]*/")) - set(folders.values()) or (out / store.MANIFEST).exists():
            raise GlossatorError(f"{out} holds another model. Choose another --out.")
    if resume:
        folders = {
            n: folder
            for n, folder in folders.items()
            if checkpoint_of(folder).exists() or not (folder / store.MANIFEST).exists()
        }
        if not folders:
            raise GlossatorError(f"{out} is a finished model, with no checkpoint to resume.")
    for folder in folders.values():
        writing.check_new_folder(folder, kind, overwrite, *inputs)
        if checkpoint_of(folder).exists() and not (resume or overwrite):
            raise GlossatorError(
                f"{checkpoint_of(folder)} holds an unfinished run. Pass --resume to go on "
                "with it, or --overwrite to start again."
            )
    return folders


def read_splits(
    train: Path, dev: Path | None, encoding: str, columns: Columns | None = None
) -> tuple[list[Entry], list[Entry]]:
    entries = read_defined(train, encoding, columns)
    if dev is not None:
        held = read_defined(dev, encoding, columns)
        shared = {normalise(e.word) for e in entries} & {normalise(e.word) for e in held} - {""}
        if shared:
            warn(
                f"{len(shared):,} headwords are in both {train} and {dev} "
                f"({some_of(sorted(shared))}), so dev scores will flatter the model."
            )
        return entries, held
    return hold_out(entries, 20, train)


def hold_out(entries: list[Entry], one_in: int, path: Path) -> tuple[list[Entry], list[Entry]]:
    """The rest, and the entries of one headword in `one_in`, up to 2,000 headwords."""
    keys = [normalise(entry.word or entry.gloss) for entry in entries]
    order = sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()), key))
    if len(order) < 2:
        raise GlossatorError(f"{path} has only one headword. Add more, or pass --dev.")
    chosen = set(order[: min(len(order) // one_in + 1, 2000)])
    marked = list(zip(entries, keys, strict=True))
    return [e for e, k in marked if k not in chosen], [e for e, k in marked if k in chosen]


def summary(folder: Path, run: Run) -> Trained:
    best = next(point.dev for point in run.curve if point.step == run.best_step)
    scores = {name: value for name, value in best.items() if name != "merit"}
    return Trained(str(folder), run.step, run.best_step, run.seconds, scores)
