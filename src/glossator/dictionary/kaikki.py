"""Wiktionary as Wiktextract writes it and kaikki.org serves it: a line for each word and class."""

from collections.abc import Iterable, Iterator

import msgspec

from glossator.dictionary.offence import usage_field
from glossator.dictionary.rows import clean
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError
from glossator.text.labels import part_of_speech

# Rows of an inflection table that are no forms of the word.
_NO_FORM = {"auxiliary", "class", "classifier", "inflection-template", "romanization", "table-tags"}


class _Named(msgspec.Struct):
    word: str = ""
    text: str | None = ""
    form: str = ""
    tags: list[str] = []


class _Sense(msgspec.Struct):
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


def kaikki_entries(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Entry]]:
    """Redirects have no senses, and a sense marked `no-gloss` says nothing."""
    for place, line in lines:
        try:
            record = _DECODER.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise GlossatorError(
                f"{place}: {error}. It is not as Wiktextract writes a line."
            ) from None
        word, pos = clean(record.word, "word", place), part_of_speech(record.pos)
        forms = tuple({own.form: 0 for own in record.forms if _NO_FORM.isdisjoint(own.tags)})
        for sense in (sense for sense in record.senses if sense.glosses):
            examples = tuple(
                clean(own.text, "example", place) for own in sense.examples if own.text
            )
            entry = Entry(
                word,
                clean(" ".join(sense.glosses), "gloss", place),  # a subsense follows its parent
                "noun" if pos == "name" else pos,
                examples[0] if examples else "",
                sense.id,
                examples=examples,
                synonyms=tuple(own.word for own in sense.synonyms[:3]),
                related=(*sense.topics[:2], *sense.tags),
                forms=forms,
                form_of=sense.form_of[0].word if sense.form_of else "",
                language=record.lang_code,
                fields=usage_field(sense.tags),
            )
            yield place, entry
            forms = ()  # once is enough
