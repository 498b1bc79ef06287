"""What `glossator download` fetches."""

from collections.abc import Sequence
from pathlib import Path

from glossator.dictionary.formats.plain import FOLDER, plain_entries
from glossator.dictionary.index import Dictionary
from glossator.dictionary.installed import LANGUAGES, installed_wordnet, princeton_wordnet
from glossator.dictionary.sources import default_sources
from glossator.dictionary.types import ReadOptions
from glossator.downloads import dictionaries, writers
from glossator.downloads.multilingual import fetch as fetch_multilingual
from glossator.downloads.transfer import NotFetched
from glossator.encoders import multilingual
from glossator.errors import GlossatorError, warn
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.text.keys import key_of
from glossator.text.labels import check_language, language_of
from glossator.writing import installed as writer

ENGLISH = "wordnet", "wiktionary"
NAMES = *ENGLISH, *writer.NAMES, multilingual.NAME, "kaikki", *LANGUAGES
_AT_ONCE = 300


def _fetch(name: str, url: str | None, language: str, progress: Progress) -> Path:
    """A dictionary is indexed too, so that the first answer need not wait."""
    if name in writer.NAMES:
        return writers.fetch(name, url, progress)
    if name == multilingual.NAME:
        return fetch_multilingual(url, progress)
    try:
        if name in LANGUAGES:
            folder, language = dictionaries.fetch_wordnets(name, url, progress), name
        elif name == "kaikki":
            folder = dictionaries.fetch_kaikki(language, url, progress)
        elif name == "wiktionary":
            folder, language = dictionaries.fetch_wiktionary(url, progress), "en"
        else:
            folder, language = dictionaries.fetch_wordnet(url, progress), "en"
    except NotFetched as error:
        again = f"kaikki --language {language}" if name == "kaikki" else name
        raise GlossatorError(
            f"{error} Try `glossator download {again}` again, or give it a mirror with --url."
        ) from None
    if name in LANGUAGES:
        # With a mirror, nothing else is asked.
        if not princeton_wordnet():
            archive = dictionaries.ARCHIVES["wordnet"].url.rpartition("/")[2]
            _fetch("wordnet", url and f"{url.rstrip('/')}/{archive}", "en", progress)
        try:
            fetch_multilingual(url, progress)
        except GlossatorError as error:
            raise GlossatorError(
                f"{error} `glossator download {multilingual.NAME}` gets that model alone."
            ) from None
    Dictionary([folder], ReadOptions(progress=progress), language)
    return folder


def _encode_commonest(progress: Progress) -> None:
    """Nearly all the senses that a first text meets are those of the plain dictionary's words."""
    if not (wordnet := installed_wordnet()):
        return
    encoder, keys = Models().encoder, {key_of(own.word) for own in plain_entries(FOLDER)}
    words = sorted(Dictionary([Path(wordnet)], ReadOptions()).among(keys))
    dictionary = Dictionary([*map(Path, default_sources("en"))], ReadOptions(progress=progress))
    for start in range(0, len(words), _AT_ONCE):
        progress("Preparing the commonest senses", start, len(words))
        found = map(dictionary.first_senses, words[start : start + _AT_ONCE])
        encoder.senses([sense for own in found for sense in own])


def download_all(
    names: Sequence[str], url: str | None, language: str | None, progress: Progress
) -> dict[str, Path]:
    """The folder of each. One that fails does not keep the others from being fetched."""
    names = list(dict.fromkeys(name.lower() for name in names)) or ["wordnet"] * bool(url)
    if unknown := [name for name in names if name not in NAMES]:
        raise GlossatorError(
            f"There is no download '{unknown[0]}'. Choose from: {', '.join(NAMES)}. "
            "For another language, there is `glossator download kaikki --language CODE`."
        )
    if url and len(names) > 1:
        raise GlossatorError("--url is the mirror of one download. Give one name with it.")
    if language and "kaikki" not in names:
        raise GlossatorError(
            f"--language is for kaikki. For a language's wordnets, name it: {', '.join(LANGUAGES)}."
        )
    code, folders, faults = language_of(check_language(language or "en")), {}, {}
    for name in names or ENGLISH:
        try:
            if not names and name == "wordnet" and (installed := installed_wordnet()):
                Dictionary([Path(installed)], ReadOptions(progress=progress))
                folders[name] = Path(installed)
            else:
                folders[name] = _fetch(name, url, code, progress)
        except GlossatorError as error:
            faults[name] = f"{name} is missing: {error}"
    # Either English dictionary serves without the other.
    if faults and (names or not folders):
        raise GlossatorError(" ".join(faults.values()))
    for fault in faults.values():
        warn(fault)
    if not names or "wordnet" in names:
        _encode_commonest(progress)
    return folders


def download(
    name: str | Sequence[str] = (),
    *,
    url: str | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> Path:
    """Fetches one thing or several, and gives the first one's folder.

    With no name it gets Wiktionary, and WordNet unless one is installed. `url` is a mirror for
    one name, and `language` is the one that is kept of `kaikki`.
    """
    names = [name] if isinstance(name, str) else name
    return next(iter(download_all(names, url, language, progress).values()))
