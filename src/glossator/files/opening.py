"""Opens users' files, compressed or not, and turns what goes wrong into messages."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from glossator.errors import GlossatorError
from glossator.progress import Progress, silent

LARGEST_ZIP_CONTENT, MOST_EXPANSION, LONGEST_LINE = 2 << 30, 200, 1 << 26
_NOT_TEXT = {
    b"%PDF-": "a PDF. Save its text as a .txt file",
    b"PK\x03\x04": "a workbook, a Word document or another zip. Save it as CSV or text",
    b"\xd0\xcf\x11\xe0": "an old or protected Excel or Word file. Save it as .xlsx, CSV or text",
    b"{\\rtf": "an RTF document. Save it as plain text",
    b"SQLite format 3\0": "an SQLite database. Export a table as CSV",
    **dict.fromkeys(
        [b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"], "an image"
    ),
    b"RIFF": "an image or a recording",
}
_COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name its encoding (such as cp1252 or utf-16) with --encoding. That "
    "applies to the other inputs too: where only the dictionary or references differ, use "
    "--dictionary-encoding."
)

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class NotText(GlossatorError):
    """A folder of texts may hold such files beside them."""


def files_below(folder: Path) -> Iterator[Path]:
    """In name order, through links too, and each once. Hidden ones are left out."""
    seen, waiting = set(), [folder] * folder.is_dir()
    while waiting:
        if (path := waiting.pop()).exists() and path.resolve() not in seen:
            seen.add(path.resolve())
            if path.is_dir():
                waiting += sorted((p for p in path.iterdir() if p.name[0] != "."), reverse=True)
            elif path.is_file():
                yield path


def paths_of(paths: Paths) -> list[Path]:
    found = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    if not found:
        raise GlossatorError("Give at least one path.")
    return found


def distinct_names(paths: list[Path]) -> list[str]:
    """Their names, with as many folders before them as it takes to tell them apart."""
    whole, depth = [path.resolve().parts for path in paths], 1
    while len({parts[-depth:] for parts in whole}) < len(set(whole)):
        depth += 1
    return [Path(*parts[-depth:]).as_posix() for parts in whole]


def plain_suffix(path: Path) -> str:
    """The suffix under any compression: `.csv` for `Words.CSV.gz`."""
    compressed = path.suffix.lower() in _COMPRESSORS
    return (path.with_suffix("") if compressed else path).suffix.lower()


def open_binary(path: Path, mode: str) -> IO[bytes]:
    return _COMPRESSORS.get(path.suffix.lower(), open)(path, mode)


def check_zip(archive: zipfile.ZipFile, path: Path, largest: float = LARGEST_ZIP_CONTENT) -> None:
    """By the sizes that it states, which `zipfile` never reads past."""
    size = sum(member.file_size for member in archive.infolist())
    if size > min(largest, max(1 << 26, MOST_EXPANSION * path.stat().st_size)):
        raise GlossatorError(
            f"{path} unpacks to {size >> 20:,} MB. The limit is {MOST_EXPANSION} times its own "
            f"size, and {LARGEST_ZIP_CONTENT >> 30} GB for a workbook or submission."
        )


def _open_zipped(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds a hidden twin of each file.
        files = [f for f in archive.infolist() if not (f.is_dir() or "/." in f"/{f.filename}")]
        if len(files) != 1:
            raise GlossatorError(f"{path} holds {len(files)} files. Unpack the one that you mean.")
        check_zip(archive, path, largest=math.inf)
        return archive.open(files[0])


@contextmanager
def read_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with (
            _open_zipped(path) if path.suffix.lower() == ".zip" else open_binary(path, "rb") as file
        ):
            yield file
    except FileNotFoundError:
        raise GlossatorError(f"{path}: no such file.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or error
        raise GlossatorError(f"{path} cannot be read: {reason}.") from None


@contextmanager
def read_text(
    path: Path, encoding: str = "utf-8", mend: str = _NAME_THE_ENCODING, newline: str | None = None
) -> Iterator[IO[str]]:
    try:
        codec = codecs.lookup(encoding).name
    except LookupError:
        raise GlossatorError(f"--encoding {encoding} is not an encoding. Try cp1252.") from None
    with read_bytes(path) as file:
        start = file.peek(16)  # type: ignore[attr-defined]
        for magic, kind in _NOT_TEXT.items():
            if start.startswith(magic):
                raise NotText(f"{path} is not text, but {kind}.")
        # One --encoding covers several files, so a file's own mark outranks it.
        if codec == "utf-8" or start.startswith(codecs.BOM_UTF8):
            codec, encoding = "utf-8-sig", "utf-8"
        try:
            yield io.TextIOWrapper(file, codec, newline=newline)
        except UnicodeError:
            raise GlossatorError(f"{path} is not {encoding} text. {mend}") from None


def share_read(file: IO[Any], path: Path) -> tuple[int, int]:
    """How far into a file its reader is, in the bytes on disk; and their number."""
    try:
        return os.lseek(file.fileno(), 0, os.SEEK_CUR), path.stat().st_size
    except OSError:  # inside a zip
        return 0, 1


def read_lines(path: Path, encoding: str, progress: Progress = silent) -> Iterator[tuple[int, str]]:
    """Each with its number, from 1."""
    with read_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise GlossatorError(f"{path}, line {number} has over {LONGEST_LINE:,} characters.")
            if number % 1000 == 0:
                progress("Reading bytes", *share_read(file, path))
            refuse_binary(line, path)
            yield number, line


def read_whole(path: Path, encoding: str = "utf-8") -> str:
    with read_text(path, encoding) as file:
        text = file.read()
    if not text or text.isspace():
        raise GlossatorError(f"{path} is empty.")
    refuse_binary(text, path)
    return text


def refuse_binary(text: str, path: Path) -> None:
    if "\0" in text:
        raise GlossatorError(
            f"{path} holds NUL bytes, so it is not plain text. If it is UTF-16, "
            "pass --encoding utf-16-le."
        )
