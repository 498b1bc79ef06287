"""The plain dictionary's tables, which have a row for each meaning."""

from collections.abc import Iterator
from pathlib import Path

from glossator.dictionary.types import NATIVE_LANGUAGES, Entry, Meaning
from glossator.errors import GlossatorError
from glossator.files.opening import read_lines

FOLDER = Path(__file__).parents[1] / "plain"
COLUMNS = (
    *("word", "id", "pos", "share", "level", "labels", "hint", *NATIVE_LANGUAGES),
    *("examples", "literal", "wordnet", "forms"),
)
BETWEEN = " | "
"""Parts the items of one cell."""


def is_plain(path: Path) -> bool:
    return (path / "a.tsv").is_file()


def _items(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(BETWEEN)) if cell else ()


def _entry(cells: list[str]) -> Entry:
    words, id, pos, share, level, labels, hint, *translations, shown, literal, keys, forms = cells
    (word, *variants), examples = _items(words), _items(shown)
    facts = tuple(translations), _items(keys), examples, _items(literal)
    return Entry(
        word,
        hint,
        pos,
        example=examples[0] if examples else "",
        id=id,
        weight=int(share),
        examples=tuple(example.replace("*", "") for example in examples),
        forms=_items(forms),
        variants=(word, *variants),
        fields={"usage": ", ".join(_items(labels))} if labels else {},
        meaning=Meaning(id, word, hint, int(share), level, *facts),
    )


def plain_entries(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.glob("*.tsv")):
        for number, line in read_lines(path, "utf-8"):
            cells = line.rstrip("\r\n").split("\t")
            if number == 1 or not any(cells):
                continue
            if len(cells) > len(COLUMNS) or not (cells[6:] and cells[3].isdecimal()):
                raise GlossatorError(f"{path}, line {number} needs: {', '.join(COLUMNS)}.")
            yield _entry(cells + [""] * (len(COLUMNS) - len(cells)))
