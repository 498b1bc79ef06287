"""Reads a dictionary of any form, an entry at a time."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from glossator.dictionary.formats import (
    kaikki,
    lexicons,
    omw,
    rows,
    stardict,
    termbases,
    wiktionary,
)
from glossator.dictionary.formats.bilingual import with_gloss_language
from glossator.dictionary.formats.headings import Columns, check_columns, field_of
from glossator.dictionary.formats.plain import is_plain, plain_entries
from glossator.dictionary.formats.wordnet import wordnet_entries
from glossator.dictionary.types import Entry, Needs, ReadOptions
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.markup import root_of
from glossator.files.opening import PathLike, plain_suffix, read_text, read_whole
from glossator.files.records import is_json, json_lines, json_records, parse_record, read_utf8
from glossator.files.tables import table_rows
from glossator.files.workbooks import read_sheets

Placed = Iterator[tuple[str, Entry]]
"""Each entry with its place, such as `words.csv, line 3`."""


def read_dictionary(
    path: PathLike,
    *,
    encoding: str = "utf-8",
    columns: Columns | None = None,
    needs: Needs = "both",
) -> list[Entry]:
    """The rows of a dictionary in any form. A term that is still to define has an empty gloss."""
    return list(entries_of(Path(path), ReadOptions(encoding, columns or {}, needs)))


def read_defined(path: Path, encoding: str, columns: Columns | None = None) -> list[Entry]:
    """For learning, which a term with no gloss cannot serve."""
    entries = read_dictionary(path, encoding=encoding, columns=columns)
    entries = [entry for entry in entries if not entry.form_of]
    if blank := [entry.word or entry.id for entry in entries if not entry.gloss]:
        if len(blank) == len(entries):
            raise GlossatorError(f"No entry of {path} has a gloss.")
        warn(f"{path}: left out, for want of a gloss: {some_of(blank)}.")
    return [entry for entry in entries if entry.gloss]


def entries_of(path: Path, how: ReadOptions) -> Iterator[Entry]:
    check_columns(how.columns)
    widths: dict[str, int] = {}
    place = ""
    for place, entry in _placed(path, how):
        if how.needs != "gloss" and not (entry.word or entry.vectors or entry.id):
            raise GlossatorError(f"{place}: the entry has no word. Add one, or remove the entry.")
        if how.indexing and not entry.word:
            raise GlossatorError(f"{place}: the entry has no word to look up. Add one.")
        for name, vector in entry.vectors.items():
            if widths.setdefault(name, len(vector)) != len(vector):
                raise GlossatorError(
                    f"{place}: '{name}' has {len(vector)} numbers, but {widths[name]} in "
                    "earlier entries."
                )
        yield entry
    if not place:
        raise GlossatorError(f"{path} holds no entries.")


def _placed(path: Path, how: ReadOptions) -> Placed:
    suffix = plain_suffix(path)
    if (path / kaikki.LINES).is_file():
        return kaikki.kaikki_entries(json_lines(path / kaikki.LINES, "utf-8", how.progress))
    if (entries := _of_several_files(path, how)) is not None:
        return ((str(path), entry) for entry in entries)
    if lexicons.names_lexicon(path):
        return lexicons.installed_entries(str(path))
    if suffix in (".tar", ".tgz"):
        return lexicons.packed_entries(path, how.encoding)
    if suffix in (".xlsx", ".xlsm"):
        return _sheets(path, how)
    if (root := root_of(path)) in termbases.TBX_ROOTS:
        return termbases.tbx_entries(path, how.progress)
    if root in termbases.TEI_ROOTS:
        entries = with_gloss_language(termbases.tei_entries(path, how.progress), path)
        return ((str(path), entry) for entry in entries)
    if root or suffix in (".xml", ".tbx", ".tei"):
        return lexicons.lmf_entries(path, how.encoding)
    with read_text(path, how.encoding) as file:
        start = file.read(1 << 16)
    if omw.is_tab(start):
        return ((str(path), entry) for entry in omw.tab_entries([path], how.progress))
    if not (is_json(start.encode()) or suffix in (".json", ".jsonl")):
        text = read_whole(path, how.encoding)
        found = table_rows(
            text, path, lambda c: field_of(c, how.columns), how.required, how.progress
        )
        return rows.table_entries(found, str(path), "line", how)
    if re.match(r"\s*(\[|$)", start):
        return rows.json_entries(json_records(read_utf8(path, how.encoding), path), how)
    lines = json_lines(path, how.encoding, how.progress)
    first = list(islice(lines, 100))
    if any(kaikki.is_kaikki(line) for _, line in first):
        return kaikki.kaikki_entries(chain(first, lines))
    return rows.json_entries(
        ((at, parse_record(line, at)) for at, line in chain(first, lines)), how
    )


def _of_several_files(path: Path, how: ReadOptions) -> Iterator[Entry] | None:
    if files := stardict.files_of(path):
        return stardict.indexed_entries(files, how)
    if is_plain(path):
        return plain_entries(path)
    if (path / wiktionary.ROWS).is_file():
        return wiktionary.wiktionary_entries(path / wiktionary.ROWS, how.progress)
    if tabs := sorted(path.glob("wn-*.tab")):
        return omw.tab_entries(tabs, how.progress)
    if path.is_dir() or (
        plain_suffix(path) == ".zip" and path.exists() and _is_no_single_file(path)
    ):
        return wordnet_entries(path, how.progress)
    return None


def _sheets(path: Path, how: ReadOptions) -> Placed:
    """Every sheet that has a header."""
    unread, any_read = {}, False
    for name, own in read_sheets(path, how.progress):
        if first := list(islice(own, 1)):
            try:
                yield from rows.table_entries(
                    chain(first, own), f"{path}, sheet {name}", "row", how
                )
                any_read = True
            except rows.NoHeader as error:
                unread[name] = error
    if unread and not any_read:
        raise next(iter(unread.values()))
    if unread:
        warn(f"{path}: no header row, so not read: sheet {some_of(list(unread))}.")


def _is_no_single_file(path: Path) -> bool:
    """`words.csv.zip` holds one table. Any other zip is taken for NLTK's WordNet."""
    return not re.search(r"\.(csv|tsv|txt|jsonl?|xml|tbx)$", path.stem, re.IGNORECASE)
