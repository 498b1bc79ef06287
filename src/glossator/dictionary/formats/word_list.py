"""A list of words: one on each line, or the word column of a dictionary."""

import re
from pathlib import Path

from glossator.dictionary.formats.headings import Columns, field_of
from glossator.dictionary.formats.reading import read_dictionary
from glossator.errors import GlossatorError, warn
from glossator.files.opening import plain_suffix, read_whole
from glossator.files.records import is_json
from glossator.files.tables import HEADER_WITHIN_LINES, SEPARATORS

_SEPARATOR = re.compile(f"[{SEPARATORS}]")


def read_words(path: Path, encoding: str, columns: Columns | None = None) -> list[str]:
    def of_dictionary() -> list[str]:
        entries = read_dictionary(path, encoding=encoding, columns=columns, needs="word")
        return [next(iter(entry.variants), entry.word) for entry in entries]

    if plain_suffix(path) in (".xlsx", ".xlsm", ".tbx", ".xml"):
        return of_dictionary()
    text = read_whole(path, encoding)
    lines = [line.strip(f' "{SEPARATORS}') for line in text.split("\n")]
    words = [line for line in lines if line]
    cells = (
        _SEPARATOR.split(line) for line in words[:HEADER_WITHIN_LINES] if _SEPARATOR.search(line)
    )
    if is_json(text.encode()) or any(field_of(c, columns) == "word" for own in cells for c in own):
        return of_dictionary()
    for number, line in enumerate(lines, 1):
        if _SEPARATOR.search(line):
            raise GlossatorError(
                f"{path}, line {number} has several cells. Put one word on each line, "
                "or add a header row with a column named 'word'."
            )
    # `term` may well be a word to look up, unless a capital or a table's suffix makes it a heading.
    stands_out = plain_suffix(path) in (".csv", ".tsv") or not "".join(words[:1]).islower()
    if words[1:] and stands_out and field_of(words[0], columns) == "word":
        warn(f"{path}: the first line, '{words[0]}', is taken for a header and not for a word.")
        return words[1:]
    return words
