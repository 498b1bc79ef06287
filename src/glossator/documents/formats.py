"""Corpora that are more than text: CoNLL-U, unified sets, JSON and tables."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from glossator.documents.tagged import read_sentences
from glossator.errors import GlossatorError, some_of
from glossator.files.opening import read_lines, read_whole
from glossator.files.records import json_lines, json_records, parse_record, read_utf8
from glossator.files.tables import table_rows
from glossator.text.words import Tag

_TEXT_FIELDS = "text", "content", "body", "sentence", "paragraph", "article", "contents"
_NAME_FIELDS = "title", "headline", "id", "doc_id", "name", "url"
_WORD_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_FARTHEST = 200  # characters of a sentence's text that its tokens may leave out
_ATTRIBUTE = re.compile(r"""\b(\w++)=(?:"([^"]*)"|'([^']*)')""")


@dataclass(frozen=True)
class Passage:
    """Text from `line` of a file on. No sentence runs over a line end in it."""

    text: str
    line: int
    document: str = ""
    as_written: str | None = None
    """The same with the file's own line ends, where those count its lines."""
    is_sentence: bool = False
    offset: int = 0
    rows: Sequence[str] = ()
    """Of a CoNLL-U sentence."""
    instances: Sequence[tuple[str, int, int]] | None = None
    """The id and span of each, in a sentence of a unified set."""
    tags: Sequence[Tag] = ()
    origins: Sequence[tuple[int, int, int]] = ()
    """Where markup was taken out: places in the text, each with its line and offset."""
    places: Sequence[tuple[int, str]] = ()
    """Where in the text each chapter, page or cue begins, with its name."""
    is_heading: bool = False


def name_in(attributes: str) -> str:
    """The title or id in a tag's attributes."""
    found = {
        name: html.unescape(one or other) for name, one, other in _ATTRIBUTE.findall(attributes)
    }
    return next((found[name] for name in _NAME_FIELDS if found.get(name)), "")


def conllu_passages(path: Path, encoding: str) -> Iterator[Passage]:
    import conllu

    document, first = "", 0
    lines: list[str] = []
    for number, line in chain(read_lines(path, encoding), [(0, "")]):
        if line.strip():
            first = first if lines else number
            lines.append(line)
        elif lines:
            try:
                (tokens,) = conllu.parse("".join(lines), fields=["id", "form"]) or [
                    conllu.TokenList()
                ]
            except (conllu.exceptions.ParseException, ValueError) as error:
                raise GlossatorError(f"{path}, line {first} on is not CoNLL-U: {error}.") from None
            notes, rows = tokens.metadata, [row for row in lines if not row.startswith("#")]
            named = notes.get("newdoc id") or notes.get("newdoc_id")
            document = (
                notes.get("meta::title") or named or "" if named or "newdoc" in notes else document
            )
            if text := notes.get("text") or _surface(tokens, rows):
                yield Passage(
                    text,
                    first,
                    document or notes.get("sent_id") or "",
                    is_sentence=True,
                    rows=lines,
                    tags=list(_conllu_tags(rows, text)),
                )
            lines = []


def _surface(tokens: Iterable[Any], rows: list[str]) -> str:
    """`del` stands for its parts `de` and `el`, and an empty node for nothing."""
    text, covered = "", 0
    for token, row in zip(tokens, rows, strict=True):
        first, sign, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "", 0)
        if sign != "." and (first or 0) > covered:
            text += token.get("form", "") + " " * ("SpaceAfter=No" not in row)
            covered = last
    return text.strip()


def token_spans(rows: Iterable[list[str]], text: str) -> Iterator[tuple[list[str], int, int]]:
    """Each word's CoNLL-U row, and where it stands. The parts of `del` share its span."""
    start = end = covered = 0
    for cells in rows:
        if len(cells) == 10 and (number := _WORD_ID.fullmatch(cells[0])):
            if int(number[1]) > covered:
                if (found := text.find(cells[1], end, end + len(cells[1]) + _FARTHEST)) < 0:
                    continue
                start, end, covered = found, found + len(cells[1]), int(number[2] or 0)
            if not number[2]:
                yield cells, start, end


def _conllu_tags(rows: list[str], text: str) -> Iterator[Tag]:
    """`do` and `n't` each get their own part of `don't`."""
    spans = token_spans((row.rstrip("\r\n").split("\t") for row in rows), text)
    for (start, end), group in groupby(spans, itemgetter(1, 2)):
        words = [cells for cells, _, _ in group]
        are_parts, at = "".join(cells[1] for cells in words) == text[start:end], start
        for cells in words:
            span = (at, at := at + len(cells[1])) if are_parts else (start, end)
            lemma, universal, own = (cell if cell != "_" else "" for cell in cells[2:5])
            yield Tag(*span, lemma, universal or own)


def unified_passages(path: Path) -> Iterator[Passage]:
    """The sentences' numbers stand for lines."""
    for number, (name, text, instances) in enumerate(read_sentences(path), 1):
        spans = [(fields.get("id", ""), start, end) for fields, start, end in instances]
        yield Passage(text, number, name.rpartition(".")[0], is_sentence=True, instances=spans)


def _text_field(names: Iterable[str], wanted: str | None, path: Path) -> str:
    known = {name.strip().casefold(): name for name in names if name}
    found = [
        known[name] for name in ([wanted.casefold()] if wanted else _TEXT_FIELDS) if name in known
    ]
    if len(found) == 1 or found[:1] == [known.get("text")]:
        return found[0]
    problem = f"has no field '{wanted}'" if wanted else "does not say which field holds the text"
    raise GlossatorError(
        f"{path} {problem}. It has {some_of(list(known.values()), 20)}: name one with --text-field."
    )


def _passages(
    records: Iterable[tuple[int, dict[str, Any]]], wanted: str | None, path: Path
) -> Iterator[Passage]:
    field = None
    for line, record in records:
        field = field or _text_field(record, wanted, path)
        text = record.get(field, ...)
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n".join(text)
        if not isinstance(text, str | None):
            raise GlossatorError(f"{path}, line {line}: '{field}' is missing, or is not text.")
        named = {key.strip().casefold(): value for key, value in record.items() if key != field}
        names = (named[key] for key in _NAME_FIELDS if named.get(key) not in (None, ""))
        yield Passage(text or "", line, " ".join(str(next(names, "")).split())[:200])


def json_passages(
    path: Path, encoding: str, wanted: str | None, is_list: bool
) -> Iterator[Passage]:
    """A list has no lines to cite, so its entries' numbers stand for them."""
    if is_list:
        records = json_records(read_utf8(path, encoding), path)
    else:
        records = ((at, parse_record(line, at)) for at, line in json_lines(path, encoding))
    return _passages(((int(at.rpartition(" ")[2]), own) for at, own in records), wanted, path)


def table_passages(path: Path, encoding: str, wanted: str | None) -> Iterator[Passage]:
    names = [wanted.casefold()] if wanted else _TEXT_FIELDS

    def field_of(heading: str) -> str | None:
        return "text" if heading.casefold() in names else None

    rows = table_rows(read_whole(path, encoding), path, field_of, ["text"])
    header = next(rows, (0, []))[1]
    _text_field(header, wanted, path)

    def records() -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in rows:
            if any(cells[len(header) :]):
                raise GlossatorError(
                    f"{path}, line {line}: {len(cells)} cells under {len(header)} headings. "
                    "Put quotes around a cell that holds the separator."
                )
            if cells != header:
                yield line, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))

    return _passages(records(), wanted, path)
