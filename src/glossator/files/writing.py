"""Outputs appear whole or not at all, and replace nothing but an earlier output."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from safetensors import SafetensorError

from glossator.errors import GlossatorError, some_of
from glossator.files import store
from glossator.files.opening import files_below, open_binary
from glossator.files.scratch import REPLACED, scratch

_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def paths_in(given: object) -> Iterator[Path]:
    """However they are nested. Vectors in memory and other objects name none."""
    if isinstance(given, str | os.PathLike):
        yield from [Path(given)] * bool(str(given))
    elif isinstance(given, list | tuple | set | Mapping):
        for item in given.values() if isinstance(given, Mapping) else given:
            yield from paths_in(item)


def _check_apart(path: Path, inputs: Iterable[object]) -> None:
    for source in filter(Path.exists, paths_in(list(inputs))) if path.exists() else ():
        for read in [source, *files_below(source)]:
            if read.samefile(path) or read.resolve().is_relative_to(path.resolve()):
                raise GlossatorError(
                    f"Writing {path} would destroy {read}, which is an input. Choose another name."
                )


def check_outside(path: Path, corpus: Iterable[Path]) -> None:
    """Refuses an output that would become part of the corpus. Hidden names are never read."""
    for folder in filter(Path.is_dir, corpus):
        for place in (path.resolve(), path.parent.resolve() / path.name):
            if place.is_relative_to(root := folder.resolve()) and not any(
                part.startswith(".") for part in place.relative_to(root).parts
            ):
                raise GlossatorError(
                    f"{path} is in {root}, which is an input, so the next run would read it as "
                    "corpus. Choose a place outside that folder."
                )


def _strangers(folder: Path) -> Iterator[Path]:
    """What a user has put into one of our folders."""
    ours = store.contents_of(folder)
    for path in sorted(folder.iterdir()):
        if path.name in ours and path.is_dir():
            yield from _strangers(path)
        elif path.name not in ours | _LITTER:
            yield path


def check_new_folder(path: Path, kind: str, overwrite: bool, *inputs: object) -> None:
    """Refuses before long work what `new_folder` would refuse after it."""
    _check_apart(path, inputs)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        if store.kind_of(path) != kind:
            raise GlossatorError(f"{path} exists and is not a {kind} folder. Choose another --out.")
        if not overwrite:
            raise GlossatorError(f"{path} exists. Choose another --out, or pass --overwrite.")
        if strangers := [str(one.relative_to(path)) for one in _strangers(path)]:
            raise GlossatorError(
                f"{path} holds {some_of(strangers)}, which glossator did not make. Move that "
                "out first, or choose another --out."
            )
    if Path.cwd().is_relative_to(path.resolve()):
        raise GlossatorError(f"{path} holds the current directory. Choose another --out.")
    path.resolve().parent.mkdir(parents=True, exist_ok=True)


def check_new_file(path: Path, overwrite: bool, *inputs: object) -> None:
    if path.is_dir():
        raise GlossatorError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():
        raise GlossatorError(f"{path} is a device or a pipe. Give the name of a file.")
    _check_apart(path, inputs)
    if path.exists() and not overwrite:
        raise GlossatorError(f"{path} exists. Choose another name, or pass --overwrite.")
    path.resolve().parent.mkdir(parents=True, exist_ok=True)


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """It has the same name, so that its suffix still selects the file format."""
    try:
        with scratch(path.resolve().parent) as work:
            yield work / path.name
    except (OSError, SafetensorError) as error:
        if isinstance(error, OSError) and error.errno not in (
            errno.ENOSPC,
            errno.EDQUOT,
            errno.EFBIG,
            None,
        ):
            raise
        raise GlossatorError(
            f"{path} could not be written ({getattr(error, 'strerror', None) or error}). Anything "
            "that was there is intact. Free some space, and run the command again."
        ) from None


def _keep_access(earlier: Path, draft: Path) -> None:
    """A result is open to the same people as the one that it replaces."""
    if earlier.exists():
        if hasattr(os, "chown"):
            with suppress(OSError):  # only a member of the group may give it a file
                os.chown(draft, -1, earlier.stat().st_gid)
        shutil.copymode(earlier, draft)


def _outrun(draft: Path, path: Path) -> GlossatorError:
    """Keeps the result of a run that finds its name taken when it ends."""
    spare = draft.rename(path.with_name(f"{uuid.uuid4().hex[:6]}-{path.name}"))
    return GlossatorError(
        f"{path} exists: something else wrote to it during this run. It is left as it is, and "
        f"this run's result is in {spare}."
    )


@contextmanager
def new_folder(path: Path, kind: str, overwrite: bool) -> Iterator[Path]:
    """An empty draft folder that becomes `path` if the block succeeds."""
    check_new_folder(path, kind, overwrite)
    with _draft_of(path := path.resolve()) as draft:
        draft.mkdir()
        yield draft
        _keep_access(path, draft)
        for file in filter(Path.is_file, draft.rglob("*")):
            _sync(file)
            # safetensors writes files that only their owner can read.
            file.chmod(draft.stat().st_mode & 0o666)
        try:
            if path.exists() and overwrite:
                check_new_folder(path, kind, overwrite)
                (draft.parent / REPLACED).mkdir()
                path.rename(draft.parent / REPLACED / path.name)
            elif path.exists():
                path.rmdir()
            draft.rename(path)  # neither this nor rmdir removes a folder that holds anything
        except (OSError, GlossatorError):
            if not (path.is_file() or any(path.glob("*"))):
                raise
            raise _outrun(draft, path) from None


def _take_name(draft: Path, path: Path) -> None:
    """Of several runs that try at once, all but one get FileExistsError."""
    try:
        os.link(draft, path)
    except OSError:  # the name is taken, or the disk has no hard links
        path.touch(exist_ok=False)
        draft.replace(path)


@contextmanager
def new_file(path: Path, overwrite: bool) -> Iterator[Path]:
    """A draft path that becomes `path` if the block succeeds. A link is written through."""
    check_new_file(path, overwrite)
    with _draft_of(path) as draft:
        yield draft
        _sync(draft)
        if overwrite:
            _keep_access(path, draft)
            draft.replace(path.resolve())
        else:
            try:
                _take_name(draft, path.resolve())
            except FileExistsError:
                raise _outrun(draft, path.resolve()) from None


def write_file(path: Path, data: bytes, overwrite: bool) -> None:
    """Whole or not at all, and compressed if its suffix says so."""
    with new_file(path, overwrite) as draft, open_binary(draft, "wb") as file:
        file.write(data)
