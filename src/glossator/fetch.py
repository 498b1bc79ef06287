"""What `glossator download` fetches."""

from pathlib import Path

from glossator.dictionary.download import ARCHIVES, fetch_dictionary
from glossator.encoders import multilingual
from glossator.errors import GlossatorError
from glossator.progress import Progress, silent


def download(name: str = "wordnet", *, url: str | None = None, progress: Progress = silent) -> Path:
    """The folder that holds it. `url` is a mirror: of WordNet's file, or of the model hub."""
    if name.lower() == multilingual.NAME:
        return multilingual.fetch(url, progress)
    if name.lower() not in ARCHIVES:
        names = ", ".join([*ARCHIVES, multilingual.NAME])
        raise GlossatorError(f"There is no download '{name}'. Choose from: {names}.")
    return fetch_dictionary(name.lower(), url, progress)
