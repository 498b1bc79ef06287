"""Fetches a dictionary."""

import hashlib
import io
import tarfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from glossator.dictionary.index import Dictionary
from glossator.dictionary.sources import downloads
from glossator.dictionary.types import Reading
from glossator.errors import GlossatorError
from glossator.files import store, writing
from glossator.progress import Progress

KIND = "dictionary"


@dataclass(frozen=True)
class Archive:
    url: str
    bytes: int
    sha256: str


ARCHIVES = {
    "wordnet": Archive(
        "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz",
        11_537_239,
        "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
    )
}


def _fetch(url: str, archive: Archive, progress: Progress) -> bytes:
    data = bytearray()
    try:
        with urlopen(url, timeout=30) as response:
            while len(data) <= archive.bytes and (block := response.read(1 << 16)):
                data += block
                progress("Downloading bytes", len(data), archive.bytes)
    except (OSError, HTTPException, ValueError) as error:
        raise GlossatorError(
            f"{url} could not be fetched ({getattr(error, 'reason', error)}). Try again, give a "
            "mirror with --url, or install WordNet another way, such as Debian's wordnet-base."
        ) from None
    if hashlib.sha256(data).hexdigest() != archive.sha256:
        raise GlossatorError(f"{url} came cut short or changed: its checksum is wrong. Try again.")
    return bytes(data)


def fetch_dictionary(name: str, url: str | None, progress: Progress) -> Path:
    """The folder that holds it, indexed. `url` is a mirror of the very same file."""
    folder = downloads() / name
    try:
        store.read_manifest(folder, KIND)
    except GlossatorError:
        if folder.exists() and store.kind_of(folder) != KIND:
            raise GlossatorError(f"{folder} is in the way. Move it, and try again.") from None
        data = _fetch(url or ARCHIVES[name].url, ARCHIVES[name], progress)
        with (
            writing.new_folder(folder, KIND, overwrite=True) as draft,
            tarfile.open(fileobj=io.BytesIO(data)) as archive,
        ):
            for member in archive:
                path = PurePosixPath(member.name)
                wanted = path.parent.name == "dict" or path.name == "LICENSE"
                if wanted and member.isfile() and (file := archive.extractfile(member)):
                    (draft / path.name).write_bytes(file.read())
            store.write_manifest(draft, KIND, {"name": name})
    Dictionary([folder], Reading(progress=progress))
    return folder
