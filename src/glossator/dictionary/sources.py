"""Which dictionary to use: the one named, or else those that this machine has."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from glossator.dictionary.formats import plain
from glossator.dictionary.index import Dictionary
from glossator.dictionary.installed import LANGUAGES, downloaded, installed_wordnet
from glossator.dictionary.types import ReadOptions
from glossator.errors import GlossatorError
from glossator.files.opening import PathLike

if TYPE_CHECKING:
    from wn import Lexicon, Wordnet

DictionaryLike = Union[PathLike, Dictionary, "Lexicon", "Wordnet", Sequence[Any], None]


def default_sources(language: str) -> list[str]:
    """The plain dictionary, a wordnet, and Wiktionary, of which Kaikki's edition is newer."""
    newer = downloaded(f"kaikki-{language}")
    if language != "en":
        return list(filter(None, [downloaded(language), newer]))
    found = str(plain.FOLDER), installed_wordnet(), newer or downloaded("wiktionary")
    return list(filter(None, found))


def dictionary_advice(language: str) -> str:
    """What to tell a user who has no dictionary in use. One may be installed all the same."""
    if installed := default_sources(language):
        name = Path(installed[0]).name.removesuffix(f"-{language}")
        return f"Give one, as with `--dictionary {name}`."
    name = language if language in LANGUAGES else f"kaikki --language {language}"
    return f"Run `glossator download {name}`, or give --dictionary."


def _named(name: str, language: str) -> str | None:
    """Where a download is. None if this is not the name of one."""
    if name == "plain":
        return str(plain.FOLDER)
    if name == "wordnet":
        found = installed_wordnet()
    elif name == "kaikki":
        found, name = downloaded(f"kaikki-{language}"), f"kaikki --language {language}"
    elif name in ("wiktionary", *LANGUAGES):
        found = downloaded(name)
    else:
        return None
    if not found:
        raise GlossatorError(
            f"That dictionary is not installed. Get it with `glossator download {name}`."
        )
    return found


def _path_of(source: Any, language: str) -> Path:
    if not isinstance(source, str | os.PathLike):
        lexicons = source.lexicons() if hasattr(source, "lexicons") else [source]
        if len(lexicons) != 1 or not hasattr(lexicons[0], "specifier"):
            raise GlossatorError("Give a path, or one lexicon as in wn.Wordnet('oewn:2024').")
        source = lexicons[0].specifier()
    return Path(
        source if Path(source).exists() else _named(str(source).lower(), language) or source
    )


def open_dictionary(
    sources: DictionaryLike, how: ReadOptions, language: str, has_default: bool
) -> Dictionary | None:
    """None means GLOSSATOR_DICTIONARY, or else, with `has_default`, what is installed.

    An empty string means no dictionary, and a name such as `wordnet` the installed one.
    """
    if sources is None:
        sources = os.environ.get("GLOSSATOR_DICTIONARY")
    if sources is None and has_default:
        sources = default_sources(language)
    if isinstance(sources, Dictionary | None):
        return sources
    given = sources if isinstance(sources, list | tuple) else [sources]
    named = (_path_of(source, language) for source in given if source != "")
    paths = {path.resolve(): path for path in named}
    return Dictionary(list(paths.values()), how, language) if paths else None
