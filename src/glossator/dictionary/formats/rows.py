"""Entries from the rows of a table or workbook, and from JSON objects."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import numpy as np

from glossator.dictionary.formats.headings import field_of, fields_of, mapping_advice
from glossator.dictionary.types import Entry, ReadOptions
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.tables import HEADER_WITHIN_LINES, Row, unguarded
from glossator.text.html import html_text
from glossator.text.labels import part_of_speech
from glossator.text.target import LONGEST_SENTENCE

_DECIMAL = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?")
_LISTS = "synonyms", "related", "forms"
# Not `TCP/IP`, `and/or` or `1,2-diol`.
_BETWEEN_VARIANTS = re.compile(r"\s*(?:[|;\n]|,\s| /|/ |(?<=[a-z]{3})[/,](?=[a-z]{4}))\s*")
# Not `a < b`, or a gloss that only names a tag, such as `the <div> element`.
_MARKUP = re.compile(r"(?i)</[a-z]\w*>|<br ?/?>|&(?:[a-z]{2,8}\d{0,2}|#\d+|#x[\da-f]+);")
_ASIDE = re.compile(r"\s+\(([^()]*)\)")


def clean(value: object, name: str, place: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise GlossatorError(f"{place}: the {name} must be text, not {str(value)[:40]}.")
    text = unicodedata.normalize("NFC", " ".join(str(value).split()))
    if len(text) > LONGEST_SENTENCE:
        raise GlossatorError(f"{place}: the {name} has over {LONGEST_SENTENCE:,} characters.")
    return text


def without_html(text: str) -> str:
    """The text of what is marked up, with semicolons between its paragraphs or items."""
    if not _MARKUP.search(text):
        return text
    lines = (" ".join(line.split()) for line in html_text(text).split("\n"))
    return re.sub(r"([.;:!?,])?\n", lambda end: f"{end[1] or ';'} ", "\n".join(filter(None, lines)))


def _texts(value: object, name: str, place: str) -> tuple[str, ...]:
    """Other tools keep objects in such lists, and those are left out."""
    items = value if isinstance(value, list) else [value]
    return tuple(
        filter(None, (clean(item, name, place) for item in items if isinstance(item, str)))
    )


def _weight(value: Any, place: str) -> float:
    try:
        if 0 < float(value) < math.inf:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise GlossatorError(f"{place}: the weight '{value}' is not a positive number such as 1.5.")


def _is_number(item: object) -> bool:
    """Some exporters quote their decimals."""
    return type(item) in (int, float) or (isinstance(item, str) and bool(_DECIMAL.fullmatch(item)))


def _vectors(record: dict[str, Any], place: str) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in record.items():
        if isinstance(value, list) and any(map(_is_number, value)):
            try:
                with np.errstate(over="ignore"):
                    vector = np.array(value, np.float32)
            except (TypeError, ValueError, OverflowError):
                vector = np.array(np.nan)
            if not np.isfinite(vector).all():
                raise GlossatorError(f"{place}: '{name}' holds something other than numbers.")
            yield name, vector


def variants_of(cell: str) -> tuple[str, ...]:
    """`sofa|settee` holds two words, and so does `random-access memory (RAM)`."""
    words = _BETWEEN_VARIANTS.split(_ASIDE.sub("", cell))
    words += [aside for aside in _ASIDE.findall(cell) if aside.isupper() and len(aside) > 2]
    return () if words == [cell] else tuple(dict.fromkeys(filter(None, map(str.strip, words))))


def _entry(known: dict[str, Any], others: dict[str, Any], place: str) -> Entry:
    known = {name: value for name, value in known.items() if value not in (None, "", [])}
    word, gloss, pos, name = (
        clean(known.get(f, ""), f, place) for f in ("word", "gloss", "pos", "id")
    )
    # In a table that `entry` exported, a tag is part of what someone wrote.
    as_text = str if "candidate glosses" in others else without_html
    examples = tuple(map(as_text, _texts(known.get("example"), "example", place)))
    synonyms, related, forms = (_texts(others.get(own), own, place) for own in _LISTS)
    scalars = ((k, v) for k, v in others.items() if isinstance(v, str | int | float) and v != "")
    return Entry(
        word,
        as_text(gloss),
        part_of_speech(pos),
        examples[0] if examples else "",
        name,
        _weight(known.get("weight", 1), place),
        dict(_vectors(others, place)),
        examples,
        synonyms,
        related,
        forms,
        variants=variants_of(unicodedata.normalize("NFC", str(known.get("word", "")).strip())),
        fields={heading: str(value) for heading, value in scalars},
    )


def json_entries(
    records: Iterable[tuple[str, dict[str, Any]]], how: ReadOptions
) -> Iterator[tuple[str, Entry]]:
    fields = lru_cache(256)(lambda keys: fields_of(keys, how.columns, place))
    for place, record in records:
        keys = tuple(record)
        known = {field: record.pop(keys[at]) for field, at in fields(keys).items()}
        entry = _entry(known, record, place)
        # A gloss may be empty, but other keys with none among them hint at another name for it.
        if how.needs == "gloss":
            lacks_gloss = "gloss" not in known and not entry.vectors
        else:
            lacks_gloss = how.needs == "both" and "gloss" not in known and bool(record)
        if lacks_gloss:
            raise GlossatorError(f"{place}: the entry has no gloss. {mapping_advice(keys)}")
        yield place, entry


def _below_header(rows: Iterator[Row], how: ReadOptions) -> tuple[list[str], Iterator[Row]] | None:
    first = list(islice(rows, HEADER_WITHIN_LINES))
    for at, (_, cells) in enumerate(first):
        if set(how.required) <= {field_of(cell, how.columns) for cell in cells}:
            return cells, chain(first[at + 1 :], rows)
    if first and all(how.columns.get(field, "").isdecimal() for field in how.required):
        return [f"column {n + 1}" for n in range(max(len(cells) for _, cells in first))], chain(
            first, rows
        )
    return None


def table_entries(
    rows: Iterator[Row], name: str, unit: str, how: ReadOptions
) -> Iterator[tuple[str, Entry]]:
    """`name` and `unit` make a row's place, as in `words.csv, line 3`."""
    first = list(islice(rows, HEADER_WITHIN_LINES))
    if not (found := _below_header(chain(first, rows), how)):
        widest = max(
            (cells for _, cells in first[:10]), key=lambda c: sum(map(bool, c)), default=[]
        )
        raise NoHeader(f"{name} has no header row that glossator knows. {mapping_advice(widest)}")
    header, rows = found
    width = max(column for column, heading in enumerate(header, 1) if heading)
    fields = fields_of(header, how.columns, name)
    others: dict[str, int] = {}
    for at in sorted({*range(width)} - {*fields.values()}):
        others[header[at] if header[at] and header[at] not in others else f"column {at + 1}"] = at
    above, continued = None, []
    for line, cells in rows:
        place = f"{name}, {unit} {line}"
        if any(cells[width:]):
            raise GlossatorError(
                f"{place}: {len(cells)} cells under {width} headings. Give each column a heading, "
                "and put quotes around a cell that holds the separator."
            )
        if cells[:width] != header[:width]:
            cells = [*map(unguarded, cells), *[""] * (width - len(cells))]
            known, own = ({k: cells[at] for k, at in part.items()} for part in (fields, others))
            entry = _entry(known, own, place)
            if (
                above and "word" in fields and entry.gloss and not entry.word
            ):  # as merged cells are saved
                entry = replace(
                    entry, word=above.word, variants=above.variants, pos=entry.pos or above.pos
                )
                continued.append(str(line))
            yield place, (above := entry)
    if continued:
        warn(f"{name}: the word above is taken for the empty one in {unit} {some_of(continued)}.")


class NoHeader(GlossatorError):
    """A workbook may have such sheets beside its glossary."""
