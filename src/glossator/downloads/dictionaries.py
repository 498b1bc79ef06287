"""Fetches dictionaries, each into a folder of its own."""

import gzip
import hashlib
import io
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from glossator.dictionary.formats import kaikki, wiktionary
from glossator.dictionary.installed import downloads
from glossator.downloads.transfer import LargeFile, NotFetched, fetch_bytes
from glossator.errors import GlossatorError
from glossator.files import store, writing
from glossator.files.opening import read_lines
from glossator.progress import Progress

KIND = "dictionary"
KAIKKI_URL = "https://kaikki.org/dictionary/raw-wiktextract-data.jsonl.gz"
OMW_URL = "https://raw.githubusercontent.com/omwn/omw-data/v1.4"
_LARGEST_TAB, _LARGEST_UNPACKED = 8 << 20, 200 << 20


@dataclass(frozen=True)
class Archive:
    url: str
    most_bytes: int
    sha256: str


ARCHIVES = {
    "wordnet": Archive(
        "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz",
        11_537_239,
        "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
    ),
    # GitHub may pack it anew, so this checksum is of the files in it.
    "wiktionary": Archive(
        "https://github.com/mhollingshead/open-dictionary/archive/"
        "8c59b17fd91d744aeecc8c3b59b57a3d5353dbe6.tar.gz",
        30_000_000,
        "602a66e47b224d8e287aff91e7032cc3a6b3cea2ed322a816797749af98738de",
    ),
}
# The files under `wns/` for each language, and the checksum of them all.
WORDNETS = {
    "es": (
        ["mcr/wn-data-spa.tab", "wikt/wn-wikt-spa.tab"],
        "881c175f4359d6a5a7c98f927d2d92d4ae3d43f3bb41d7f2b494039d45fbc077",
    ),
    "fr": (
        ["fra/wn-data-fra.tab", "wikt/wn-wikt-fra.tab"],
        "8cd9617d74cf814e43ad2f123c494b17ec5cef75316bf40951b624d21b01a894",
    ),
    "it": (
        ["ita/wn-data-ita.tab", "wikt/wn-wikt-ita.tab"],
        "ad72fd6dc9c84a70c8b3d76a3dfb38dd294bc1be8e46b742f385eca794ec89c5",
    ),
    "pt": (
        ["por/wn-data-por.tab", "wikt/wn-wikt-por.tab"],
        "c6a3b8570684ba2657b1113e8206780628eac1a0b978a661610bf55151bfa526",
    ),
    "de": (
        ["wikt/wn-wikt-deu.tab"],
        "88df94afe560db68126f117232678502a08f27a4edcf8ff5bf0793bf013ad2df",
    ),
    "ru": (
        ["wikt/wn-wikt-rus.tab"],
        "bdb2f68c2ba46ca89e131b6b3c5bd14fdbb2c2f00a9dc7cb1dd24e00f08c6751",
    ),
}


def _check(url: str, contents: list[bytes], sha256: str) -> None:
    hasher = hashlib.sha256()
    for data in contents:
        hasher.update(data)
    if hasher.hexdigest() != sha256:
        raise NotFetched(f"{url} came cut short or changed: its checksum is wrong.")


def _files_in(data: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
    """As far as the archive can be read. A checksum tells whether that was all of it."""
    size = 0
    try:
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            for member in archive:
                if (size := size + member.size) > _LARGEST_UNPACKED:
                    return
                if member.isfile() and (file := archive.extractfile(member)):
                    yield PurePosixPath(member.name), file.read()
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        return


def _folder(name: str, fill: Callable[[Path], None], version: str = "") -> Path:
    """One that is whole already, and of this version, is not fetched again."""
    folder = downloads() / name
    try:
        if store.read_manifest(folder, KIND).details.get("version", "") == version:
            return folder
    except GlossatorError:
        if folder.exists() and store.kind_of(folder) != KIND:
            raise GlossatorError(f"{folder} is in the way. Move it, and try again.") from None
    with writing.new_folder(folder, KIND, overwrite=True) as draft:
        fill(draft)
        store.write_manifest(draft, KIND, {"name": name, "version": version})
    return folder


def fetch_wordnet(mirror: str | None, progress: Progress) -> Path:
    def fill(draft: Path) -> None:
        archive = ARCHIVES["wordnet"]
        data = fetch_bytes(url := mirror or archive.url, archive.most_bytes, progress)
        _check(url, [data], archive.sha256)
        for path, contents in _files_in(data):
            if path.parent.name == "dict" or path.name == "LICENSE":
                (draft / path.name).write_bytes(contents)

    return _folder("wordnet", fill)


def fetch_wiktionary(mirror: str | None, progress: Progress) -> Path:
    def fill(draft: Path) -> None:
        archive = ARCHIVES["wiktionary"]
        data = fetch_bytes(url := mirror or archive.url, archive.most_bytes, progress)
        pages = [page for path, page in sorted(_files_in(data)) if path.match("api/?/[!.]*.json")]
        _check(url, pages, archive.sha256)
        with gzip.open(draft / wiktionary.ROWS, "wb", compresslevel=3) as file:
            for page in pages:
                file.write(msgspec.json.Encoder().encode_lines(wiktionary.rows_of(page)))

    return _folder("wiktionary", fill)


def fetch_wordnets(language: str, mirror: str | None, progress: Progress) -> Path:
    """Each comes with its licence. `mirror` is of the folder that holds `wns/`."""

    def fill(draft: Path) -> None:
        (names, sha256), base = WORDNETS[language], f"{(mirror or OMW_URL).rstrip('/')}/wns"
        tabs = [fetch_bytes(f"{base}/{name}", _LARGEST_TAB, progress) for name in names]
        _check(base, tabs, sha256)
        for path, tab in zip(map(PurePosixPath, names), tabs, strict=True):
            (draft / path.name).write_bytes(tab)
            licence = fetch_bytes(f"{base}/{path.parent}/LICENSE", _LARGEST_TAB, progress)
            (draft / f"LICENSE-{path.parent}").write_bytes(licence)

    return _folder(language, fill)


def fetch_kaikki(language: str, mirror: str | None, progress: Progress) -> Path:
    """The dump stays on disk until it is read, since gzip cannot be entered halfway."""
    from filelock import FileLock, Timeout

    dump = LargeFile(mirror or KAIKKI_URL)
    part = downloads() / f".kaikki-{store.digest_of(dump.version)[:16]}.jsonl.gz"

    def fill(draft: Path) -> None:
        for older in set(part.parent.glob(".kaikki-*.jsonl.gz")) - {part}:
            older.unlink()
        dump.save(part, progress)
        kept = 0
        with gzip.open(draft / kaikki.LINES, "wb", compresslevel=3) as file:
            try:
                for line in kaikki.of_language(read_lines(part, "utf-8", progress), language):
                    kept += file.write(line)
            except (GlossatorError, msgspec.DecodeError):
                part.unlink()
                raise NotFetched(f"{dump.url} came damaged, or is not Kaikki's dump.") from None
        if not kept:
            raise GlossatorError(
                f"{dump.url} has no words in '{language}'. Give another --language. "
                f"The dump is kept for that as {part}."
            )
        part.unlink()

    downloads().mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(downloads() / ".kaikki.lock", timeout=0):
            return _folder(f"kaikki-{language}", fill, dump.version)
    except Timeout:
        raise GlossatorError(
            "Another `glossator download kaikki` is running. Wait for it."
        ) from None
