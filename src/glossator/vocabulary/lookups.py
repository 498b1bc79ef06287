"""The words that were looked up on a Kindle or in KOReader, each in its saved sentence."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from glossator.errors import GlossatorError, some_of, warn
from glossator.files.cache import read_only_address
from glossator.text.labels import language_of
from glossator.text.sentence import Sentence
from glossator.text.target import Use, occurrences
from glossator.text.tokens import WORD

_KINDLE = """SELECT WORDS.word, usage, title, WORDS.lang FROM LOOKUPS
    JOIN WORDS ON word_key = WORDS.id LEFT JOIN BOOK_INFO ON book_key = BOOK_INFO.id
    ORDER BY LOOKUPS.timestamp"""
_KOREADER = """SELECT vocabulary.*, name AS book FROM vocabulary
    LEFT JOIN title ON title_id = title.id ORDER BY create_time"""


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _on_kindle(connection: sqlite3.Connection, language: str) -> Iterator[tuple[Use, str]]:
    rows = connection.execute(_KINDLE).fetchall()
    codes = [language_of(row["lang"] or language) for row in rows]
    if others := sorted(set(codes) - {language}):
        warn(f"Words in {some_of(others)} are left out. Give --language to have those.")
    for (word, text, book, _), code in zip(rows, codes, strict=True):
        if code == language and word:
            spans = occurrences(text or "", word, language)
            yield Use.at(text, *spans[0]) if spans else Use("", word, ""), book or ""


def _in_koreader(connection: sqlite3.Connection) -> Iterator[tuple[Use, str]]:
    """Only newer versions keep the word as it was written, as `highlight`."""
    for row in map(dict, connection.execute(_KOREADER)):
        before, after = row["prev_context"] or "", row["next_context"] or ""
        before += " " * before[-1:].isalnum()
        after = " " * after[:1].isalnum() + after
        yield Use(before, row.get("highlight") or row["word"], after), row["book"] or ""


def looked_up(path: Path, language: str) -> list[Sentence]:
    """Each has the word as its focus, and its book as its document."""
    try:
        with closing(sqlite3.connect(read_only_address(path.resolve()), uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            is_kindle = "LOOKUPS" in tables
            found = list(
                _on_kindle(connection, language) if is_kindle else _in_koreader(connection)
            )
    except (sqlite3.DatabaseError, KeyError) as error:
        raise GlossatorError(f"{path} is no word list of a Kindle or KOReader: {error}.") from None
    uses = ((use.own_sentence(), book) for use, book in found if WORD.search(use.target))
    blank = Sentence("", name=path.name)
    return [
        replace(blank, text=use.sentence, written=use.sentence, document=book, focus=use.span)
        for use, book in uses
    ]
