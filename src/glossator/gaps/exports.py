"""Gaps as a glossary that `--dictionary` reads."""

from pathlib import Path

from glossator.dictionary.types import DRAFT
from glossator.errors import GlossatorError
from glossator.files import writing
from glossator.files.opening import PathLike, plain_suffix
from glossator.files.tables import table_bytes
from glossator.gaps.ranking import Gaps

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def separator_for(out: Path) -> str:
    if plain_suffix(out) not in _SEPARATORS:
        raise GlossatorError(f"End the name {out} in .csv or .tsv.")
    return _SEPARATORS[plain_suffix(out)]


def glossary_of(found: Gaps, separator: str) -> bytes:
    """A gap with no gloss is a term that is still to be defined."""
    if not found.words:
        raise GlossatorError("No gaps were found, so there is nothing to export.")
    rows = [
        {
            "word": gap.word,
            "pos": gap.gloss.pos if gap.gloss else "",
            "gloss": gap.gloss.text if gap.gloss else "",
            "example": "".join(use.sentence for use in gap.examples[:1]),
            "example cited from": "".join(use.cited for use in gap.examples[:1]),
            "draft": gap.gloss.quoted or DRAFT if gap.gloss else "",
            "gap": "new sense (a guess)" if gap.kind == "new sense" else gap.kind,
            "count in corpus": str(gap.count),
            "used like": ", ".join(gap.similar),
            "abbreviation": gap.abbreviation,
        }
        for gap in found.words
    ]
    return table_bytes(rows, separator)


def export_gaps(found: Gaps, out: PathLike, *, overwrite: bool = False) -> None:
    data = glossary_of(found, separator_for(Path(out)))
    writing.write_file(Path(out), data, overwrite)
