"""A dictionary's rows as read, and its senses as looked up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from msgspec import Struct

from glossator.progress import Progress, silent

DRAFT = "machine-written draft"
NATIVE_LANGUAGES = "es", "fr", "it", "pt", "de", "ru"
"""Those that the plain dictionary translates into."""
Needs = Literal["word", "gloss", "both"]


@dataclass(frozen=True)
class ReadOptions:
    """How a dictionary is read. Predictions need only a gloss, and words to define only a word."""

    encoding: str = "utf-8"
    columns: Mapping[str, str] = field(default_factory=dict)
    needs: Needs = "both"
    progress: Progress = silent
    indexing: bool = False
    terms_suffice: bool = False
    """A glossary whose every term is still to define is no error, as for drafting entries."""

    @property
    def required(self) -> list[str]:
        return ["word", "gloss"] if self.needs == "both" else [self.needs]


class Meaning(Struct, frozen=True, cache_hash=True, array_like=True, gc=False):
    """What a learner's dictionary lists as one: a row of the plain dictionary.

    `share` is its part of the word's uses, in percent, and `covers` has WordNet's sense keys.
    The examples mark their word with asterisks. In the `literal` ones, a phrase is not meant.
    """

    id: str
    word: str
    hint: str
    share: int
    level: str
    translations: tuple[str, ...]
    covers: tuple[str, ...]
    examples: tuple[str, ...]
    literal: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    """One row. `example` is the first of `examples`; `vectors` holds its embeddings, by name."""

    word: str = ""
    gloss: str = ""
    pos: str = ""
    example: str = ""
    id: str = ""
    weight: float = 1.0
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    examples: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    """The words in a cell that holds several."""
    form_of: str = ""
    """The word that it only leads to, as an inflected form or, if `respelled`, a spelling."""
    language: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    """Its other columns."""
    synset: str | None = None
    hypernyms: tuple[str, ...] = ()
    respelled: bool = False
    in_wordnet: bool = False
    fallback: bool = False
    """It is Wiktionary's, and so gives way to a WordNet that is used beside it."""
    gloss_language: str = ""
    """Empty unless the dictionary says."""
    meaning: Meaning | None = None


class Sense(Struct, frozen=True, cache_hash=True, gc=False):
    """A gloss that a writer made is a sense too: it has no id, and weighs its probability."""

    word: str
    pos: str
    gloss: str
    id: str | None = None
    weight: float = 1.0
    place: int = 1
    """Among the senses of this word and part of speech."""
    examples: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    """All the words that have this meaning, perhaps with its own."""
    related: tuple[str, ...] = ()
    """Its category, and broader or kindred words."""
    fields: tuple[tuple[str, str], ...] = ()
    source: str | None = None
    """The name of its dictionary."""
    special: bool = False
    """It is from a glossary that is used beside a larger dictionary."""
    synset: str | None = None
    """As in Princeton's WordNet 3.0: `08420278-n`. Every adjective's ends in `-a`."""
    hypernyms: tuple[str, ...] = ()
    """The first word of each synset directly above it."""
    fallback: bool = False
    """It is Wiktionary's, and a WordNet is used beside it, whose senses come first."""
    meaning: Meaning | None = None
    """The one that covers it, where the plain dictionary is in use."""

    @property
    def identity(self) -> "Meaning | Sense":
        """The same for two senses that a learner need not tell apart."""
        return self.meaning or self

    @property
    def is_name(self) -> bool:
        return self.word != self.word.lower()


class Candidate(Struct, frozen=True, cache_hash=True, gc=False):
    """A sense that a use may have, and how it was come by."""

    sense: Sense
    inflected: bool = False
    fluency: float = 0.0
    """Of a written gloss: the mean log-probability of its pieces."""
    strange: bool = False
    """Of a written gloss: its word is too rare for its writer to have learned."""
