"""Our own folders, which are checked against a manifest when read."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from glossator.errors import GlossatorError

_FORMATS = {"encoder": 2}
"""The format in which each kind of folder is written, where that is not 1."""
MANIFEST, CURVES = "manifest.json", "curves.json"
_PACKAGED = Path(__file__).parents[1] / "bundled"
BUNDLED = Path(os.environ.get("GLOSSATOR_MODELS") or _PACKAGED).absolute()
BUNDLED_MODEL, BUNDLED_ENCODER, BUNDLED_GUESSER, BUNDLED_MULTILINGUAL, BUNDLED_WRITER = (
    BUNDLED / name for name in ("en", "encoder", "guesser", "multilingual", "writer")
)
BUNDLED_EXAMPLES = BUNDLED / "examples"
# Hashing a larger file on every open would mean reading it whole; its size is still checked.
HASH_ON_OPEN_BYTES = 64 << 20
T = TypeVar("T")
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "I8": "i1", "I64": "<i8"}


class StoredFile(msgspec.Struct):
    bytes: int
    sha256: str


class Manifest(msgspec.Struct):
    kind: str
    format: int
    libraries: dict[str, str]
    files: dict[str, StoredFile]
    details: dict[str, Any]
    checksum: str = ""

    def own_checksum(self) -> str:
        return digest_of(msgspec.structs.replace(self, checksum=""))


def digest_of(value: object) -> str:
    text = json.dumps(msgspec.to_builtins(value), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(
    folder: Path, kind: str, details: object, libraries: tuple[str, ...] = ()
) -> None:
    from importlib import metadata

    files = {
        path.name: StoredFile(path.stat().st_size, sha256(path))
        for path in sorted(folder.iterdir())
        if path.is_file() and path.name != MANIFEST
    }
    found = (metadata.distributions(name=name) for name in ("glossator", "numpy", *libraries))
    versions = {library.name.lower(): library.version for own in found for library in own}
    manifest = Manifest(kind, _FORMATS.get(kind, 1), versions, files, msgspec.to_builtins(details))
    manifest.checksum = manifest.own_checksum()
    write_json(folder / MANIFEST, manifest)


def write_json(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def read_manifest(folder: Path, kind: str, hash_all: bool = False) -> Manifest:
    """The manifest of a folder, once every file it lists has been checked."""

    def damaged(what: str) -> GlossatorError:
        return GlossatorError(f"{folder} is damaged: {what}. Restore it or make it again.")

    if not folder.exists():
        raise GlossatorError(f"{folder}: no such {kind} folder.")
    if not (folder / MANIFEST).is_file():
        raise GlossatorError(f"{folder} is not a {kind} folder: it has no {MANIFEST}.")
    try:
        fields = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict)
        newest = _FORMATS.get(str(fields.get("kind")), 1)
        if isinstance(fields.get("format"), int) and fields["format"] > newest:
            raise GlossatorError(f"{folder} was made by a newer glossator. Upgrade to open it.")
        manifest = msgspec.convert(fields, Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(f"{MANIFEST} cannot be read ({error})") from None
    if manifest.checksum != manifest.own_checksum():
        raise damaged(f"{MANIFEST} has been changed")
    if manifest.kind != kind:
        raise GlossatorError(f"{folder} is a {manifest.kind} folder, not a {kind} folder.")
    # The installer has checked what came with the package.
    hashed = 0 if folder.is_relative_to(_PACKAGED) else HASH_ON_OPEN_BYTES
    for name, stored in manifest.files.items():
        path = folder / name
        if not path.is_file():
            raise damaged(f"{name} is missing")
        if path.stat().st_size != stored.bytes:
            raise damaged(f"{name} has {path.stat().st_size:,} bytes, not {stored.bytes:,}")
        if (hash_all or stored.bytes <= hashed) and sha256(path) != stored.sha256:
            raise damaged(f"{name} has been changed")
    return manifest


def read_details(folder: Path, kind: str, type: type[T]) -> T:
    return details_of(read_manifest(folder, kind), folder, type)


def details_of(manifest: Manifest, folder: Path, type: type[T]) -> T:
    try:
        return msgspec.convert(manifest.details, type)
    except msgspec.ValidationError as error:
        raise GlossatorError(f"{folder} needs a newer glossator: {error}.") from None


def kind_of(folder: Path) -> str | None:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest).kind
    except (OSError, msgspec.DecodeError):
        return None


def contents_of(folder: Path) -> set[str]:
    """The names of the files and subfolders that were made with a folder."""
    if not kind_of(folder):
        return set()
    manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    parts = ["vectors", "ranker", "encoder"] if manifest.kind.endswith("model") else []
    return {MANIFEST, *manifest.files, *manifest.details.get("vector_digests", ()), *parts}


def checkpoint_of(folder: Path, part: str = "") -> Path:
    return folder.with_name(f"{folder.name}{part}.checkpoint")


def map_arrays(path: Path) -> dict[str, np.ndarray]:
    """The arrays of a safetensors file, memory-mapped; the library's own loader copies them."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
    header.pop("__metadata__", None)
    return {
        name: np.asarray(
            np.memmap(
                path,
                _DTYPES[entry["dtype"]],
                mode="r",
                offset=8 + size + entry["data_offsets"][0],
                shape=tuple(entry["shape"]),
            )
        )
        for name, entry in header.items()
    }
