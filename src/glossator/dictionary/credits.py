"""The line that credits a dictionary wherever its glosses are exported."""

from collections.abc import Container
from pathlib import Path

from glossator.dictionary.formats import lexicons
from glossator.dictionary.formats.wordnet import is_version_3_0
from glossator.dictionary.index import Dictionary
from glossator.files.opening import read_lines

_PRINCETON = "WordNet 3.0, © 2006 Princeton University (WordNet licence)."


def _of_tab(path: Path) -> str:
    """Its first line has a wordnet's name, language, address and licence."""
    _, heading = next(read_lines(path, "utf-8"))
    name, *facts = (cell.strip() for cell in heading.lstrip("#").split("\t"))
    return f"{name} ({', '.join(facts[1:]) or 'no licence stated'})"


def _credit(name: str, kind: str, path: Path) -> str:
    if kind == "plain":
        return "glossator's plain dictionary (model-written; CC BY-SA)."
    if kind == "wiktionary":
        return "Wiktionary, by its contributors (CC BY-SA)."
    tabs = [path] if ".tab" in path.suffixes else sorted(path.glob("wn-*.tab"))
    if kind == "wordnet" and tabs:
        wordnets = " and ".join(map(_of_tab, tabs))
        return f"{wordnets}, in the Open Multilingual Wordnet, with {_PRINCETON}"
    if lexicons.names_lexicon(path):
        return f"{' and '.join(lexicons.licensed_names(str(path)))}."
    return _PRINCETON if kind == "wordnet" and is_version_3_0(path) else f"{name}."


def credits_of(dictionary: Dictionary, used: Container[str | None]) -> dict[str, str]:
    """By the name of each dictionary that was used."""
    return {
        name: f"Glosses from {_credit(name, dictionary.kinds[name], path)}"
        for name, path in zip(dictionary.names, dictionary.paths, strict=True)
        if name in used
    }
