"""What a learner knows already: a word list, an export from Anki, or an earlier vocabulary."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from glossator.dictionary.formats.word_list import read_words
from glossator.errors import GlossatorError
from glossator.files.opening import plain_suffix, read_whole
from glossator.files.tables import find_header, split_rows, unguarded
from glossator.text.html import html_text

_ANKI_HEADER = re.compile(r"(?:#[a-z ]+:.*\n)+")
_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}
_CLOZE = re.compile(r"\{\{c\d+::(.*?)(?:::.*?)?\}\}")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")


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


def _card_words(text: str, path: Path) -> Iterator[str]:
    """What is on the front of each note, or in its cloze deletions."""
    header = found[0] if (found := _ANKI_HEADER.match(text)) else ""
    settings = dict(line[1:].split(":", 1) for line in header.splitlines())
    separator = _ANKI_SEPARATORS.get(settings.get("separator", "").strip().lower(), "\t")
    # These hold a note's id, type, deck and tags.
    taken = {value.strip() for name, value in settings.items() if name.endswith(" column")}
    try:
        rows = list(csv.reader(io.StringIO(text[len(header) :]), delimiter=separator))
    except csv.Error as error:
        raise GlossatorError(f"{path} is no export from Anki: {error}.") from None
    for cells in rows:
        front = next((cell for at, cell in enumerate(cells, 1) if str(at) not in taken), "")
        for own in _CLOZE.findall(front) or [front]:
            yield from re.split("[,;/]", _ASIDE.sub("", html_text(own).partition("\n")[0]))


def _read(path: Path, encoding: str) -> Known:
    if plain_suffix(path) in (".apkg", ".colpkg", ".html", ".htm", ".md"):
        raise GlossatorError(
            f"--known cannot read {path}. Give a vocabulary as .csv or .json, or export the "
            "deck from Anki as Notes in Plain Text."
        )
    is_text = plain_suffix(path) not in (".xlsx", ".xlsm", ".tbx", ".xml")
    text = read_whole(path, encoding) if is_text else ""
    if re.match(r'\s*\{.*"words"\s*:', text, re.DOTALL):
        try:
            earlier = msgspec.json.decode(text, type=_Earlier)
        except msgspec.DecodeError as error:
            raise GlossatorError(f"{path} is no vocabulary: {error}.") from None
        return Known(meanings=frozenset((row.lemma, row.id) for row in earlier.words))
    if header := find_header(text, path, str.lower, ["lemma", "id"]):
        names = [cell.lower() for cell in header.cells]
        rows = split_rows(text[header.end :], header.separator, path, header.line + 1)
        records = [dict(zip(names, map(unguarded, cells), strict=False)) for _, cells in rows]
        # A row that was added by hand has no id, and stands for the whole word.
        return Known(
            frozenset(own.get("lemma", "") for own in records if not own.get("id")),
            frozenset((own.get("lemma", ""), own["id"]) for own in records if own.get("id")),
        )
    has_heading = find_header(text, path, lambda cell: cell.lower(), ["word"])
    # Older versions of Anki write no header.
    if _ANKI_HEADER.match(text) or ("\t" in text.strip() and not has_heading):
        return Known(frozenset(_card_words(text, path)))
    return Known(frozenset(read_words(path, encoding)))


def read_known(paths: Sequence[Path], encoding: str = "utf-8") -> Known:
    found = [_read(path, encoding) for path in paths]
    return Known(
        frozenset(word for own in found for word in own.words),
        frozenset(meaning for own in found for meaning in own.meanings),
    )
