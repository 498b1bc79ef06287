"""What a writer of glosses is asked to define."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from glossator.dictionary.types import Entry
from glossator.text.target import Use, use_in_example


@dataclass(frozen=True, slots=True)
class Query:
    """All that is known of the word to define."""

    word: str = ""
    pos: str = ""
    use: Use | None = None
    given: Mapping[str, np.ndarray] = field(default_factory=dict)

    @property
    def forms(self) -> set[str]:
        return {self.word, self.use.target if self.use else ""}

    @classmethod
    def of(cls, entry: Entry, language: str) -> "Query":
        use = use_in_example(entry.example, entry.word, language) if entry.example else None
        return cls(entry.word, entry.pos, use, entry.vectors)
