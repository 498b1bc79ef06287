"""Where this machine keeps WordNet, and the dictionaries that were downloaded."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from glossator.dictionary.formats.wordnet import is_version_3_0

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


def downloaded(name: str) -> str | None:
    return str(folder) if (folder := downloads() / name).is_dir() else None
