"""Files of sentences to define: plain lines, lines with a tag, a table, or JSON."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from glossator.errors import GlossatorError
from glossator.files.opening import plain_suffix, read_whole
from glossator.files.records import is_json, json_records, parse_record
from glossator.files.tables import find_header, split_rows
from glossator.text.html import html_blocks, is_page
from glossator.text.labels import is_part_of_speech
from glossator.text.target import Use, use_of
from glossator.text.tokens import tokenize

_NAMES = {
    "sentence": "sentence sentences text context example",
    "word": "word lemma target headword term",
    "pos": "pos partofspeech wordclass tag postag upos xpos",
    "span": "span",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}

Rows = Iterator[tuple[int, dict[str, Any] | str]]
"""Each row's line, and its fields or else what is wrong with it."""


class Question(NamedTuple):
    use: Use
    pos: str


@dataclass(frozen=True)
class Failure:
    """A row that could not be read."""

    line: int
    error: str


def _field_of(heading: str) -> str | None:
    return _FIELDS.get("".join(tokenize(heading)))


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    named = ((_field_of(key), value) for key, value in reversed(record.items()))
    return {field: value for field, value in named if field and value}


def _json_rows(text: str, path: Path) -> Rows:
    if text.lstrip().startswith("["):
        records = json_records(bytearray(text.encode()), path)
        yield from ((number, _fields(record)) for number, (_, record) in enumerate(records, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, _fields(parse_record(line, "JSON"))
        except GlossatorError as error:
            yield number, str(error)


def _table_rows(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Rows:
    width = max(column for column, heading in enumerate(header, 1) if heading)
    for line, cells in rows:
        if any(cells[width:]):
            yield line, f"{len(cells)} cells under {width} headings. Put the sentence in quotes."
        elif cells != header:
            yield line, _fields(dict(zip(header, cells, strict=False)))


def _cells(line: str, separator: str) -> list[str]:
    """A comma or semicolon parts two cells only at the end of the line, and with no space."""
    if separator == "\t":
        cells = line.split(separator)
    else:
        cells = re.split(rf"{separator}(?=[^\s{separator}]*$)", line)
    quoted = len(cells) > 1 and all(re.fullmatch(r'[^"].*|"(?:[^"]|"")*"|', c) for c in cells)
    return [c[1:-1].replace('""', '"') if quoted and c[:1] == '"' else c.strip() for c in cells]


def _line_rows(text: str) -> Rows:
    """Where a third of the lines have a part of speech in one cell, that is what the cell holds."""
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    lines = {n: line for n, line in numbered if line.strip(",;") and not line.startswith("```")}
    for separator, column in product("\t,;", (1, 0, 2)):
        rows = {number: _cells(line, separator) for number, line in lines.items()}
        tags = [cells[column] for cells in rows.values() if len(cells) > max(column, 1)]
        if 3 * sum(map(is_part_of_speech, tags)) >= max(len(rows), 1):
            for number, cells in rows.items():
                pos = cells.pop(column) if len(cells) > max(column, 1) else ""
                yield number, {"sentence": max(cells, key=lambda c: ("*" in c, len(c))), "pos": pos}
            return
    yield from ((number, {"sentence": line}) for number, line in lines.items())


def _rows(text: str, path: Path) -> Rows:
    if is_page(plain_suffix(path), text):
        return ((own.origins[0][1], {"sentence": own.text}) for own in html_blocks([text]))
    if is_json(text[:1000].encode()):
        return _json_rows(text, path)
    found, suffix = find_header(text, path, _field_of, ["sentence"]), plain_suffix(path)
    if not found or "*" in text[: found.end]:
        return _line_rows(text)
    if len(found.cells) == 1 and suffix not in (".csv", ".tsv"):
        # A bare `text` is a word to define. Above marked sentences, it is their heading.
        is_heading = found.line == 1 and "*" in text
        return _line_rows("\n" + text[found.end :] if is_heading else text)
    separator = "," if (len(found.cells), suffix) == (1, ".csv") else found.separator
    return _table_rows(found.cells, split_rows(text[found.end :], separator, path, found.line + 1))


def _question(
    fields: dict[str, Any] | str, language: str, word: str | None, label: Callable[[str], str]
) -> Question:
    if isinstance(fields, str):
        raise GlossatorError(fields)
    sentence, pos = fields.get("sentence"), fields.get("pos", "")
    if not isinstance(sentence, str) or not isinstance(pos, str):
        raise GlossatorError("The row needs a sentence, and any pos must be text too.")
    named = fields.get("span") or fields.get("word") or word
    return Question(use_of((sentence, named) if named else sentence, language), label(pos))


def read_questions(
    path: Path, encoding: str, language: str, word: str | None, label: Callable[[str], str]
) -> Iterator[Question | Failure]:
    """`word` serves the rows that name none. `label` checks a row's part of speech."""
    for line, fields in _rows(read_whole(path, encoding), path):
        try:
            yield _question(fields, language, word, label)
        except GlossatorError as error:
            yield Failure(line, f"{path}, line {line}: {error}")
