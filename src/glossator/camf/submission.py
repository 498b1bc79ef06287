"""Predictions as files, and the rules for a CODWOE submission."""

import json
import re
import zipfile
import zlib
from collections import Counter
from pathlib import Path, PurePosixPath

from glossator.dictionary.formats.reading import read_dictionary
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, some_of
from glossator.files import writing
from glossator.files.opening import (
    PathLike,
    Paths,
    check_zip,
    open_binary,
    paths_of,
    plain_suffix,
)
from glossator.files.scratch import scratch
from glossator.files.tables import write_table

SUBMISSION_ID = re.compile(r"(en|es|fr|it|ru)\.(defmod|revdict)\.([1-9][0-9]{0,8})")
_EMBEDDINGS = {"sgns", "char", "electra"}


def read_predictions(path: Path, encoding: str = "utf-8") -> dict[str, list[Entry]]:
    """The predictions of one file, or of each JSON file in a zip, by file name."""
    if path.suffix.lower() != ".zip":
        return {str(path): read_dictionary(path, encoding=encoding, needs="gloss")}
    files = {}
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if _is_prediction(member.filename)]
            check_zip(archive, path)
            for member in members:
                name = f"{path}:{member.filename}"
                with scratch() as folder:
                    unpacked = archive.extract(member, folder)
                    try:
                        files[name] = read_dictionary(
                            Path(unpacked), encoding=encoding, needs="gloss"
                        )
                    except GlossatorError as error:
                        raise GlossatorError(str(error).replace(unpacked, name)) from None
    except FileNotFoundError:
        raise GlossatorError(f"{path}: no such file.") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise GlossatorError(f"{path} cannot be unpacked: {error}.") from None
    if not files:
        raise GlossatorError(f"{path} holds no .json file.")
    return files


def _is_prediction(name: str) -> bool:
    # macOS adds a hidden twin of each file.
    return name.lower().endswith(".json") and not PurePosixPath(name).name.startswith(".")


def check_unique_ids(entries: list[Entry], name: str) -> None:
    if doubled := [id for id, times in Counter(e.id for e in entries).items() if id and times > 1]:
        raise GlossatorError(f"{name} repeats the ids {some_of(doubled)}. Give each once.")


def check_submission(entries: list[Entry], name: str) -> tuple[str, str]:
    """The language and track of a file that follows the organisers' rules."""
    if odd := [entry.id or "(none)" for entry in entries if not SUBMISSION_ID.fullmatch(entry.id)]:
        raise GlossatorError(
            f"{name}: a submission's ids look like en.defmod.1, not {some_of(odd)}."
        )
    kinds = sorted({entry.id.rpartition(".")[0] for entry in entries})
    if len(kinds) > 1:
        raise GlossatorError(f"{name} mixes {some_of(kinds)}. Give each a file of its own.")
    check_unique_ids(entries, name)
    ids = {entry.id for entry in entries}
    expected = (f"{kinds[0]}.{number}" for number in range(1, len(entries) + 1))
    if missing := [id for id in expected if id not in ids]:
        raise GlossatorError(f"{name} lacks the ids {some_of(missing)}. They must run from 1.")
    language, track = kinds[0].split(".")
    keys = {key for entry in entries for key in entry.vectors}
    bare = [entry.id for entry in entries if not keys or set(entry.vectors) != keys]
    if track == "revdict" and bare:
        raise GlossatorError(f"{name} lacks vectors for {some_of(bare)}.")
    return language, track


def write_zip(files: dict[str, list[Entry]], path: Path, overwrite: bool) -> list[str]:
    """Checks each file, and gives the names that they have in the zip."""
    with (
        writing.new_file(path, overwrite) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, entries in files.items():
            language, track = check_submission(entries, name)
            if track == "revdict" and (odd := sorted(entries[0].vectors.keys() - _EMBEDDINGS)):
                raise GlossatorError(
                    f"{name} has the embedding '{odd[0]}'. CODWOE's scorer takes only "
                    f"{', '.join(sorted(_EMBEDDINGS))}."
                )
            # The scorer reads each *.json at the top of the zip.
            member = f"{language}.{track}.json"
            if member in archive.namelist():
                raise GlossatorError(f"{name} is a second file for {language}.{track}. Give one.")
            records = [
                {"id": entry.id, "gloss": entry.gloss}
                if track == "defmod"
                else {"id": entry.id} | {key: row.tolist() for key, row in entry.vectors.items()}
                for entry in entries
            ]
            archive.writestr(member, json.dumps(records))
        return archive.namelist()


def write_predictions(entries: list[Entry], path: Path, overwrite: bool) -> None:
    """The suffix chooses the form: .zip, .json, .csv, .tsv, or else JSON Lines."""
    suffix = plain_suffix(path)
    if suffix == ".zip":
        write_zip({str(path): entries}, path, overwrite)
        return
    keys = [
        key for key in ("id", "word", "pos", "example") if any(getattr(e, key) for e in entries)
    ]
    if all(SUBMISSION_ID.fullmatch(entry.id) for entry in entries):
        keys = ["id"]
    records = [{key: getattr(entry, key) for key in [*keys, "gloss"]} for entry in entries]
    if all(entry.vectors and not entry.gloss for entry in entries):
        if suffix in (".csv", ".tsv"):
            raise GlossatorError("Embeddings are written as JSON. End --out in .json or .zip.")
        for record, entry in zip(records, entries, strict=True):
            del record["gloss"]
            record |= {name: row.tolist() for name, row in entry.vectors.items()}
    with writing.new_file(path, overwrite) as draft:
        if suffix in (".csv", ".tsv"):
            write_table(draft, records, "," if suffix == ".csv" else "\t")
            return
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        text = "[\n" + ",\n".join(lines) + "\n]" if suffix == ".json" else "\n".join(lines)
        with open_binary(draft, "wb") as file:
            file.write(text.encode() + b"\n")


def pack(
    submissions: Paths, out: PathLike, *, overwrite: bool = False, encoding: str = "utf-8"
) -> list[str]:
    """Checks CODWOE submissions and zips them for upload. Returns their names in the zip."""
    writing.check_new_file(Path(out), overwrite, paths := paths_of(submissions))
    files: dict[str, list[Entry]] = {}
    for path in paths:
        files |= read_predictions(path, encoding)
    return write_zip(files, Path(out), overwrite)
