"""What the public functions accept for a path, for vectors and for a sentence."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Union

from glossator.errors import GlossatorError
from glossator.formats import dictionary
from glossator.text.target import Use, parse_use
from glossator.vectors.exchange import from_keyed_vectors, open_vectors
from glossator.vectors.space import Vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

BUNDLED = Path(__file__).parents[1] / "bundled" / "en"

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
VectorsLike = Union[PathLike, Vectors, "KeyedVectors", None]
Sentence = str | tuple[str, str]
"""A sentence with its target in asterisks, or a sentence and the word to find in it."""


def paths_of(paths: Paths) -> list[Path]:
    found = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    if not found:
        raise GlossatorError("Give at least one path.")
    return found


def load_vectors(source: VectorsLike = None, *, encoding: str = "utf-8") -> Vectors:
    """Vectors from a folder, a model, a vector file or gensim. None means the bundled ones."""
    if isinstance(source, Vectors):
        return source
    if source is None or isinstance(source, str | os.PathLike):
        return open_vectors(BUNDLED if source is None else Path(source), encoding)
    return from_keyed_vectors(source)


def read_dictionary(path: PathLike, *, encoding: str = "utf-8") -> list[dictionary.Entry]:
    """The entries of any file or folder that `train` reads."""
    return dictionary.read_dictionary(Path(path), encoding)


def use_of(sentence: Sentence, language: str, place: str) -> Use:
    text, word = (sentence, None) if isinstance(sentence, str) else sentence
    try:
        return parse_use(text, word, language)
    except GlossatorError as error:
        raise GlossatorError(f"{place}: {error}") from None


def uses_of(sentences: Iterable[Sentence], language: str) -> list[Use]:
    if isinstance(sentences, str):
        raise GlossatorError("Give a list of sentences, not one string.")
    return [use_of(s, language, f"Sentence {number}") for number, s in enumerate(sentences, 1)]
