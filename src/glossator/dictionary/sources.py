"""Which dictionary to use: the one named, or else those that this machine has."""

import os
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import Reading
from glossator.dictionary.wordnet import is_version_3_0
from glossator.errors import GlossatorError
from glossator.files.opening import PathLike

if TYPE_CHECKING:
    from wn import Lexicon, Wordnet

DictionaryLike = Union[PathLike, Dictionary, "Lexicon", "Wordnet", Sequence[Any], None]
LANGUAGES = "es", "fr", "it", "pt", "de", "ru"
"""Those whose wordnets can be downloaded."""
SYSTEM_FOLDERS = ["/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0/dict"]
NLTK_FOLDERS = [
    *(f"{sys.prefix}/{folder}nltk_data" for folder in ("", "share/", "lib/")),
    *(f"/usr/{folder}/nltk_data" for folder in ("share", "local/share", "lib", "local/lib")),
]


def downloads() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("GLOSSATOR_DOWNLOADS") or user_data_path("glossator"))


def _databases() -> Iterator[Path]:
    """Where `glossator download`, WordNet's own programs, Linux and NLTK keep one."""
    yield downloads() / "wordnet"
    yield from map(Path, filter(None, [os.environ.get("WNSEARCHDIR"), *SYSTEM_FOLDERS]))
    own = [f"{os.environ.get(name, '~')}/nltk_data" for name in ("", "APPDATA")]
    for folder in filter(
        None, [*os.environ.get("NLTK_DATA", "").split(os.pathsep), *own, *NLTK_FOLDERS]
    ):
        for name in ("wordnet", "wordnet.zip"):
            yield Path(os.path.expanduser(folder), "corpora", name)  # noqa: PTH111


def _wn_lexicon() -> str | None:
    """Asked of wn's database, since importing wn would make its folders."""
    database = Path(os.environ.get("WN_DATA_DIR") or os.path.expanduser("~/.wn_data"), "wn.db")  # noqa: PTH111
    if not (database.is_file() and find_spec("wn")):
        return None
    query = """SELECT id || ':' || version FROM lexicons
               WHERE id IN ('omw-en', 'oewn', 'ewn', 'omw-en31') ORDER BY id = 'omw-en', version"""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(database)) as connection:
        return next((name for (name,) in reversed(connection.execute(query).fetchall())), None)
    return None


def _installed_databases() -> Iterator[Path]:
    for path in _databases():
        with suppress(OSError):
            if (path / "index.noun").is_file() or (path.suffix == ".zip" and path.is_file()):
                yield path


def installed_wordnet() -> str | None:
    return next(map(str, _installed_databases()), None) or _wn_lexicon()


def princeton_wordnet() -> Path | None:
    """WordNet 3.0, to whose synsets the wordnets of other languages refer."""
    return next(filter(is_version_3_0, _installed_databases()), None)


def _downloaded(name: str) -> str | None:
    return str(folder) if (folder := downloads() / name).is_dir() else None


def default_sources(language: str) -> list[str]:
    """The language's wordnet, and Wiktionary. Kaikki's is the newer of the two editions."""
    wordnet = installed_wordnet() if language == "en" else _downloaded(language)
    older = _downloaded("wiktionary") if language == "en" else None
    return list(filter(None, [wordnet, _downloaded(f"kaikki-{language}") or older]))


def download_command(language: str) -> str:
    """The command that gets a dictionary for this language."""
    if language == "en":
        return "glossator download"
    return f"glossator download {'kaikki --language ' * (language not in LANGUAGES)}{language}"


def _named(name: str, language: str) -> str | None:
    """Where a download is. None if this is not the name of one."""
    if name == "wordnet":
        found = installed_wordnet()
    elif name == "kaikki":
        found, name = _downloaded(f"kaikki-{language}"), f"kaikki --language {language}"
    elif name in ("wiktionary", *LANGUAGES):
        found = _downloaded(name)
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
    sources: DictionaryLike, how: Reading, language: str, has_default: bool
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
