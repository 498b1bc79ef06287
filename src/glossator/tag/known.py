"""What a learner knows already: a word list, an export from Anki, or an earlier vocabulary."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from glossator.dictionary.formats.headings import field_of
from glossator.dictionary.formats.word_list import read_words
from glossator.errors import GlossatorError, warn
from glossator.files.opening import plain_suffix, read_whole
from glossator.files.records import is_json
from glossator.files.tables import HEADER_WITHIN_LINES, SEPARATORS, split_rows, unguarded
from glossator.text.html import html_text
from glossator.text.tokens import tokenize

_ANKI_HEADER = re.compile(r"(?:#(?:separator|html|tags|columns|notetype|deck|[a-z]+ column):.*\n)+")
_ANKI_SEPARATORS = {"comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_CLOZE = re.compile(r"\{\{c\d+::(.*?)(?:::.*?)?\}\}")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|(?<!\S)/[^/\s][^/\n]*/(?!\S)")
_NUMBERING = re.compile(r"^(?:\d+(?:[.):]\s*|\s+)(?:- )?|[-*•–]\s+)|\s[\d.,]+$")
_MEANING = re.compile(r"\s[-–—]+\s|[:=—→\t]|\s{2,}(?<![,;]\s\s)")
_LETTER = re.compile(r"[^\W\d_]")
_SENSE_ID = re.compile(r"%\d:|\d{8}-[nvasr]")
_LONGEST_PHRASE, _MOST_TITLES = 8, 5


@dataclass(frozen=True)
class Known:
    """`words` are known in every meaning. `meanings` are pairs of a lemma and a sense's id."""

    words: frozenset[str] = frozenset()
    meanings: frozenset[tuple[str, str | None]] = frozenset()


class _Row(msgspec.Struct):
    lemma: str
    id: str | None


class _Earlier(msgspec.Struct):
    words: list[_Row]


def _front_words(front: str) -> list[str]:
    """Those on the first line of a card's front, or in its cloze deletions."""
    shown = (html_text(own.replace("\n", "<br>")) for own in _CLOZE.findall(front) or [front])
    firsts = (_ASIDE.sub("", own).strip().partition("\n")[0] for own in shown)
    bare = (_MEANING.split(_NUMBERING.sub("", own), maxsplit=1)[0] for own in firsts)
    words = (word.strip(' "“”*\u00a0') for own in bare for word in re.split("[,;/|]", own))
    return [word for word in words if _LETTER.search(word) and len(word.split()) <= _LONGEST_PHRASE]


def _anki_fronts(header: str, text: str) -> list[str]:
    settings = dict(line[1:].split(":", 1) for line in header.splitlines())
    named = settings.get("separator", "tab")
    separator = named if len(named) == 1 else _ANKI_SEPARATORS.get(named.strip().lower(), "\t")
    # These hold a note's id, type, deck and tags.
    taken = {value.strip() for name, value in settings.items() if name.endswith(" column")}
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, strict=True))
    except csv.Error:  # Anki closes its quotes, so this one was typed as text.
        rows = [line.split(separator) for line in text.split("\n")]
    return [next((c for at, c in enumerate(row, 1) if str(at) not in taken), "") for row in rows]


def _rows(text: str, path: Path) -> list[list[str]]:
    """A table's cells, or else each line whole, since `go, went, gone` is a list of words."""
    lines = [
        line for line in text.split("\n") if line.strip() and not line.startswith(("#", "```"))
    ]
    top = [_MEANING.split(line)[0] for line in lines[:HEADER_WITHIN_LINES]]
    counts = {separator: sum(separator in line for line in top) for separator in SEPARATORS}
    tabs = sum("\t" in line.strip() for line in lines[:HEADER_WITHIN_LINES])
    separator = max(counts, key=lambda own: tabs if own == "\t" else counts[own])
    is_table = plain_suffix(path) in (".csv", ".tsv") or 2 * counts[separator] > len(top)
    is_one_list = len(lines) == 1 and _word_column(lines[0].split(separator)) is None
    if (tabs and separator == "\t") or (is_table and not is_one_list):
        return [cells for _, cells in split_rows(text, separator, path) if cells[0][:2] != "# "]
    return [[line] for line in lines]


def _word_column(cells: list[str]) -> int | None:
    """The column of lemmas, or else of words, if these cells are headings."""
    names = [tokenize(cell) for cell in cells]
    lemmas = [at for at, name in enumerate(names) if "lemma" in name and len(name) < 3]
    words = [at for at, cell in enumerate(cells) if field_of(cell) == "word"]
    fronts = [at for at, name in enumerate(names) if name in (["front"], ["morph"])]
    return next(iter(lemmas + words + fronts), None)


def _of_rows(rows: list[list[str]], path: Path) -> Known:
    # Only titles stand above a header. A later row may well be a card for the word `word`.
    filled = [sum(map(bool, cells)) for cells in rows[:HEADER_WITHIN_LINES]]
    first = next((at for at, count in enumerate(filled) if count > 1), 0)
    heading = rows[first] if rows else []
    stands_out = heading[1:] or plain_suffix(path) == ".csv" or not "".join(heading).islower()
    if not stands_out or first > _MOST_TITLES or (column := _word_column(heading)) is None:
        fronts = (next(filter(_LETTER.search, cells), "") for cells in rows)
        return _of_fronts(fronts)
    names = [cell.lower() for cell in heading]
    records = [dict(zip(names, map(unguarded, row), strict=False)) for row in rows[first + 1 :]]
    pairs = [(own.get(names[column], ""), own.get("id", "")) for own in records]
    # Another program's ids only number its rows, and a row that was added by hand has none.
    is_ours = {"lemma", "gloss", "count"} <= {*names}
    meanings = {(word, id) for word, id in pairs if id and (is_ours or _SENSE_ID.search(id))}
    words = _of_fronts(word for word, id in pairs if (word, id) not in meanings).words
    return Known(words, frozenset(meanings))


def _of_fronts(fronts: Iterable[str]) -> Known:
    return Known(frozenset(word for front in fronts for word in _front_words(front)))


def _read(path: Path, encoding: str) -> Known:
    if plain_suffix(path) in (".apkg", ".colpkg", ".html", ".htm", ".md"):
        raise GlossatorError(
            f"--known cannot read {path}. Give a vocabulary as .csv or .json, or export the "
            "deck from Anki as Notes in Plain Text."
        )
    if plain_suffix(path) in (".xlsx", ".xlsm", ".tbx", ".xml"):
        return Known(frozenset(read_words(path, encoding)))
    text = read_whole(path, encoding)
    if re.match(r'\s*\{.*"words"\s*:', text, re.DOTALL):
        try:
            earlier = msgspec.json.decode(text, type=_Earlier)
        except msgspec.DecodeError as error:
            raise GlossatorError(f"{path} is no vocabulary: {error}.") from None
        return Known(meanings=frozenset((row.lemma, row.id) for row in earlier.words))
    if is_json(text.encode()):
        return Known(frozenset(read_words(path, encoding)))
    if header := _ANKI_HEADER.match(text):
        return _of_fronts(_anki_fronts(header[0], text[header.end() :]))
    return _of_rows(_rows(text, path), path)


def read_known(paths: Sequence[Path], encoding: str = "utf-8") -> Known:
    """Logs how much each file held, and warns of one that held nothing of use."""
    found = [_read(path, encoding) for path in paths]
    for path, own in zip(paths, found, strict=True):
        if count := len(own.words | {lemma for lemma, _ in own.meanings}):
            logging.getLogger("glossator").info(
                f"Read {count:,} known word{'s' * (count > 1)} from {path}."
            )
        else:
            warn(f"{path} gave no known words. Put one on each line, or head their column 'word'.")
    return Known(
        frozenset(word for own in found for word in own.words),
        frozenset(meaning for own in found for meaning in own.meanings),
    )
