"""Which column is which, by the headings that people give them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from glossator.errors import GlossatorError, some_of
from glossator.text.tokens import tokenize

Columns = Mapping[str, str]
"""From a field to the heading or number of its column, where the user says so."""

_NAMES = {
    "word": "word words headword lemma term terms palabra término lema mot terme parola termine "
    "слово термин begriff benennung",
    "gloss": "gloss glosses definition definitions meaning definición definicion significado "
    "définition definizione определение значение",
    "pos": "pos partofspeech wordclass categoría categoria catégorie частьречи wortart",
    "example": "example examples examplesentence sentence ejemplo exemple esempio пример",
    "id": "id",
    "weight": "weight",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
# These serve only where no column has one of the names above.
_LOOSE = {
    "entry": "word", "name": "word", "concept": "word", "keyword": "word", "expression": "word",
    "description": "gloss", "explanation": "gloss", "def": "gloss",
    "context": "example", "identifier": "id",
}  # fmt: skip
# What may stand beside a name: a role, a language, or a language's code.
_QUALIFIER = re.compile(
    "source|preferred|main|head|short|brief|concept|sense|entry|term|word|usage|glossary|in|text"
    "|english|spanish|french|german|italian|russian|portuguese|dutch|polish|swedish|turkish"
    "|chinese|japanese|arabic|(?!id|no|of|by)[a-z]{2}|eng|spa|fra|deu|ita|rus|[0-9]"
)
_OWN, _USUAL, _SOURCE, _QUALIFIED, _VAGUE = range(5)


@lru_cache(maxsize=1024)
def _guess(heading: str) -> tuple[str, int] | None:
    """A field, and how loosely the heading names it."""
    if field := _FIELDS.get(whole := "".join(tokenize(heading))):
        return field, _OWN if heading == field else _USUAL
    words = tokenize(re.sub(r"[(\[].*|(?<=[a-z])(?=[A-Z])", " ", heading))
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            name, rest = "".join(words[start:end]), words[:start] + words[end:]
            # `Source term` is a term, but `Term source` says where one came from.
            if "source" not in words[end:] and all(map(_QUALIFIER.fullmatch, rest)):
                if name in _FIELDS and not {"entry", "term", "word"} & {*words[end:]}:
                    return _FIELDS[name], _SOURCE if "source" in whole else _QUALIFIED
                if name in _LOOSE and end == len(words):
                    return _LOOSE[name], _VAGUE
    return None


def field_of(heading: str, columns: Columns | None = None) -> str | None:
    for field, named in (columns or {}).items():
        if named.strip().casefold() == heading.strip().casefold():
            return field
    return guess[0] if (guess := _guess(heading)) else None


def check_columns(columns: Columns) -> None:
    if unknown := sorted(columns.keys() - _NAMES.keys()):
        raise GlossatorError(
            f"--columns has no field '{unknown[0]}'. Choose from: {', '.join(_NAMES)}."
        )


def mapping_advice(headings: Sequence[str]) -> str:
    listed = some_of([f"'{heading[:40]}'" for heading in headings if heading], 20)
    return (
        f"It has {listed}. Name the columns word,gloss, or say which they are, by heading or "
        'number: --columns "word=HEADING,gloss=HEADING"'
    )


def fields_of(headings: Sequence[str], columns: Columns, place: str) -> dict[str, int]:
    """Each field's column. The closest heading wins, and a tie is for the user to settle."""
    offers: dict[str, list[tuple[int, int]]] = {}
    for at, heading in enumerate(headings):
        named = (
            f for f, name in columns.items() if name.casefold() in (heading.casefold(), str(at + 1))
        )
        if guess := next(((field, -1) for field in named), None) or _guess(heading):
            offers.setdefault(guess[0], []).append((guess[1], at))
    found = {}
    for field, own in offers.items():
        (looseness, found[field]), *others = sorted(own)
        if others and others[0][0] == looseness and field in ("word", "gloss"):
            raise GlossatorError(
                f"{place}: '{headings[found[field]]}' and '{headings[others[0][1]]}' could both be "
                f"the {field}. {mapping_advice(headings)}"
            )
    return found
