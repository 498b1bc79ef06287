"""CSV and TSV as spreadsheets and people write them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import regex

from glossator.errors import GlossatorError
from glossator.files.opening import LONGEST_LINE, open_binary, plain_suffix
from glossator.progress import Progress, silent

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))  # a cell may be a whole document
SEPARATORS = "\t;,|"
HEADER_WITHIN_LINES = 100
# A spreadsheet quotes a whole cell; any other quote in TSV is text.
_TSV_CELL = regex.compile(r'(?:"((?:[^"\t]|"")*+)"|([^\t\n]*))(\t|\n|\Z)')
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def _tsv_rows(text: str) -> Iterator[Row]:
    line, cells, breaks = 1, [], 1
    for cell in _TSV_CELL.finditer(text):
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        breaks += cells[-1].count("\n")
        if cell[3] != "\t":
            yield line, cells
            line, cells, breaks = line + breaks, [], 1


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line, str(error)) from None


def split_rows(text: str, separator: str, path: Path, first_line: int = 1) -> Iterator[Row]:
    """The rows that hold something, with their cells stripped."""
    try:
        for line, cells in _tsv_rows(text) if separator == "\t" else _csv_rows(text, separator):
            # A table pasted from a chat or a README comes inside a fence.
            if any(cells := [cell.strip() for cell in cells]) and not cells[0].startswith("```"):
                yield line + first_line - 1, cells
    except csv.Error as error:
        line, reason = error.args
        raise GlossatorError(
            f"{path}, line {line + first_line - 1}: a quoted cell is not closed properly "
            f'({reason}). Inside quotes, write a quote as "".'
        ) from None


class Header(NamedTuple):
    cells: list[str]
    separator: str
    line: int
    end: int
    """The offset of the line after it."""


def find_header(
    text: str, path: Path, field_of: Callable[[str], str | None], required: list[str]
) -> Header | None:
    """The first line that names every required field."""
    end = 0
    for number, line in enumerate(islice(io.StringIO(text), HEADER_WITHIN_LINES), 1):
        end += len(line)
        headers = {
            separator: [field_of(cell.strip(' "\n\t')) for cell in line.split(separator)]
            for separator in SEPARATORS
        }
        separator = max(headers, key=lambda s: sum(map(bool, headers[s])))
        if all(field in headers[separator] for field in required):
            return Header(
                next(split_rows(line, separator, path, number))[1], separator, number, end
            )
    return None


def table_rows(
    text: str,
    path: Path,
    field_of: Callable[[str], str | None],
    required: list[str],
    progress: Progress = silent,
) -> Iterator[Row]:
    """From the header on. With none, all rows, by the separator that the first lines use most."""
    header, lines = find_header(text, path, field_of, required), text.count("\n") + 1
    top = text[:10_000].split("\n")[:10]
    separator = max(SEPARATORS, key=lambda s: sum(s in line for line in top))
    if header:
        yield header.line, header.cells
        separator = (
            header.separator
            if len(header.cells) > 1
            else ","
            if plain_suffix(path) == ".csv"
            else "\t"
        )
    start, line = (header.end, header.line + 1) if header else (0, 1)
    # People put a space after a comma in prose, and seldom between cells.
    spaced = f"{separator} " in text[:start].rstrip().rpartition("\n")[2]
    edge = re.compile(re.escape(separator) + ("" if spaced else r"(?!\s|(?<=\d.)\d{3})"))
    for number, cells in split_rows(text[start:], separator, path, line):
        later = (part for cell in cells if "\n" in cell for part in cell.split("\n")[1:])
        if any(len(edge.findall(part)) >= max(len(cells) // 2, 1) for part in later):
            raise GlossatorError(
                f"{path}, line {number}: a quote opens a cell that swallows the rows below it. "
                'Close it, or write a quote that is text as "" inside quotes.'
            )
        if number % 1000 == 0:
            progress("Reading rows", number, lines)
        yield number, cells


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_START) else cell


def table_line(cells: Iterable[str], separator: str = ",") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    # Unquoted, a cell would be cut at `;` by a spreadsheet that takes that for the separator.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerow("'" * cell.startswith(_FORMULA_START) + cell for cell in cells)
    return text.getvalue()


def table_bytes(rows: list[dict[str, str]], separator: str) -> bytes:
    lines = [table_line(rows[0], separator), *(table_line(r.values(), separator) for r in rows)]
    return "".join(lines).encode("utf-8-sig")


def write_table(path: Path, rows: list[dict[str, str]], separator: str = ",") -> None:
    with open_binary(path, "wb") as file:
        file.write(table_bytes(rows, separator))
