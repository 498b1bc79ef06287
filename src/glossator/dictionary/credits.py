"""The line that credits a dictionary wherever its glosses are exported."""

from collections.abc import Container
from pathlib import Path

from glossator.dictionary.formats.wordnet import is_version_3_0
from glossator.dictionary.index import Dictionary
from glossator.dictionary.installed import LANGUAGES

_PRINCETON = "WordNet 3.0, © 2006 Princeton University (WordNet licence)."


def _credit(name: str, kind: str, path: Path) -> str:
    if kind == "plain":
        return "glossator's plain dictionary (model-written; CC BY-SA)."
    if kind == "wiktionary":
        return "Wiktionary, by its contributors (CC BY-SA)."
    if kind == "wordnet" and path.name in LANGUAGES:
        return f"Open Multilingual Wordnet 1.4, under each wordnet's licence, with {_PRINCETON}"
    return _PRINCETON if kind == "wordnet" and is_version_3_0(path) else f"{name}."


def credits_of(dictionary: Dictionary, used: Container[str | None]) -> dict[str, str]:
    """By the name of each dictionary that was used."""
    return {
        name: f"Glosses from {_credit(name, dictionary.kinds[name], path)}"
        for name, path in zip(dictionary.names, dictionary.paths, strict=True)
        if name in used
    }
