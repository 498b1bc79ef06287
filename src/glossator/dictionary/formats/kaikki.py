"""Wiktionary as Wiktextract writes it and kaikki.org serves it: a line for each word and class."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import msgspec

from glossator.dictionary.formats.rows import clean
from glossator.dictionary.formats.wiktionary import Row, cleaned
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError

LINES = "kaikki.jsonl.gz"
"""The name of the file in a downloaded folder."""
# Rows of an inflection table that are no forms of the word.
_NO_FORM = {"auxiliary", "class", "classifier", "inflection-template", "romanization", "table-tags"}
# Wiktextract calls these forms too, but each is a word with a meaning of its own.
_DERIVED = re.compile(r"(?i)\b(equivalent|diminutive|augmentative|(agent|verbal) noun) of\b")
_NO_LABEL = {"form-of", "alt-of"}


class _Named(msgspec.Struct, omit_defaults=True):
    word: str = ""
    text: str | None = ""
    form: str = ""
    tags: list[str] = []


class _Sense(msgspec.Struct, omit_defaults=True):
    id: str = ""
    glosses: list[str] = []
    tags: list[str] = []
    topics: list[str] = []
    examples: list[_Named] = []
    synonyms: list[_Named] = []
    form_of: list[_Named] = []


class _Word(msgspec.Struct):
    word: str = ""
    pos: str = ""
    lang_code: str = ""
    senses: list[_Sense] = []
    forms: list[_Named] = []


_DECODER = msgspec.json.Decoder(_Word)


def is_kaikki(line: str) -> bool:
    try:
        return any(sense.glosses or sense.tags for sense in _DECODER.decode(line).senses)
    except (msgspec.DecodeError, RecursionError):
        return False


def of_language(lines: Iterable[tuple[int, str]], language: str) -> Iterator[bytes]:
    """One language's lines of the whole dump, with only what is read of them."""
    for _, line in lines:
        if f'"{language}"' in line:
            with suppress(msgspec.ValidationError):  # one odd line must not cost the download
                if (record := _DECODER.decode(line)).lang_code == language:
                    yield msgspec.json.encode(record) + b"\n"


def _row(word: str, pos: str, sense: _Sense, place: str) -> Row:
    gloss = clean(" ".join(sense.glosses), "gloss", place)  # a subsense follows its parent
    labels = (own for own in (*sense.topics[:2], *sense.tags) if own not in _NO_LABEL)
    return Row(
        word,
        pos,
        gloss,
        tuple(clean(own.text, "example", place) for own in sense.examples if own.text),
        sense.id,
        tuple(labels),
        tuple(own.word for own in sense.synonyms[:3]),
        sense.form_of[0].word if sense.form_of and not _DERIVED.search(gloss) else "",
    )


def kaikki_entries(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Entry]]:
    """Redirects have no senses, and Wiktionary has entries even for kinds of space."""
    for place, line in lines:
        try:
            record = _DECODER.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise GlossatorError(
                f"{place}: {error}. It is not as Wiktextract writes a line."
            ) from None
        word = clean(record.word, "word", place)
        forms = tuple({own.form: 0 for own in record.forms if _NO_FORM.isdisjoint(own.tags)})
        rows = [_row(word, record.pos, sense, place) for sense in record.senses if word]
        for entry in cleaned(rows, record.lang_code):
            yield place, replace(entry, forms=forms) if forms else entry
            forms = ()  # once is enough
