"""A draft dictionary entry, as it is returned, exported and saved."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from glossator.corpus.concordance import place_of
from glossator.reading.glosses import Gloss
from glossator.text.target import Use


@dataclass(frozen=True)
class CitedUse:
    """The word stands from `start` to `end`. `x` and `y`, from 0 to 1, place it on a map.

    `placed` says that a person gave it to its sense, by a move, a merge or a split.
    """

    sentence: str
    start: int
    end: int
    source: str
    x: float
    y: float
    document: str = ""
    line: int = 0
    placed: bool = False

    @property
    def spot(self) -> tuple[str, int]:
        """What it is known by, from one draft to the next."""
        return self.sentence, self.start

    @property
    def mark(self) -> str:
        """A short name for its spot."""
        return hashlib.sha256(f"{self.start} {self.sentence}".encode()).hexdigest()[:12]

    @property
    def cited(self) -> str:
        return place_of(self.source, self.document, self.line)

    def use(self, lemma: str) -> Use:
        return Use.at(self.sentence, self.start, self.end, lemma)


@dataclass(frozen=True)
class Collocate:
    word: str
    count: int


@dataclass(frozen=True)
class DraftSense:
    """`definition` is the best of `glosses`, unless it is `reworded`.

    `draft` says that a machine wrote it. `in_dictionary` is None with no dictionary. `uses` has
    the most typical first. `id` and `fields` are those of its row in the dictionary, and `ids`
    are of all the rows that it stands for. `key` names it through every edit.

    `written_for` has the marks of the uses that it had when it was first reworded. If senses
    were merged into it, `parts` has them, for a split to give back. `pos_set` says that a person
    chose its part of speech.
    """

    number: int
    share: float
    definition: str
    reworded: bool
    pos: str
    in_dictionary: bool | None
    left: list[Collocate]
    right: list[Collocate]
    examples: list[CitedUse]
    glosses: list[Gloss]
    uses: list[CitedUse]
    id: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    ids: list[str] = field(default_factory=list)
    key: str = ""
    draft: bool = False
    label: str = ""
    similar: list[str] = field(default_factory=list)
    written_for: list[str] = field(default_factory=list)
    parts: list["DraftSense"] = field(default_factory=list)
    pos_set: bool = False
    hint: str = ""

    @property
    def quoted(self) -> str:
        """Where its definition is quoted from, if it is."""
        return "".join([own.quoted for own in self.glosses if own.text == self.definition][:1])


@dataclass(frozen=True)
class ListedSense:
    id: str
    pos: str
    gloss: str
    label: str = ""
    hint: str = ""


@dataclass(frozen=True)
class Apart:
    """Uses that belong to no sense. Those of a deleted sense are all kept."""

    kind: Literal["name", "phrase", "deleted"]
    text: str
    count: int
    uses: list[CitedUse]


@dataclass(frozen=True)
class DraftEntry:
    """`sentences` of the corpus hold the word. The senses are those of `sampled` of them.

    `unseen` has the dictionary's senses that the sample does not show. `credits` has a line for
    each dictionary that it quotes, by name.
    """

    word: str
    language: str
    sentences: int
    sampled: int
    senses: list[DraftSense]
    unseen: list[ListedSense] = field(default_factory=list)
    apart: list[Apart] = field(default_factory=list)
    credits: dict[str, str] = field(default_factory=dict)
