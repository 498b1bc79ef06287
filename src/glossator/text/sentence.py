"""A sentence to read, with where it stands and what is already known of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from glossator.text.words import Tag


@dataclass(frozen=True)
class Sentence:
    """`text` is `written` with spaces for blocks of code, and for line ends between words.

    `name` is its file's. `rows` and `instances` are what a tagged corpus had for it.
    """

    text: str
    written: str = ""
    name: str = ""
    offset: int = 0
    line: int = 1
    document: str = ""
    rows: Sequence[str] = ()
    instances: Sequence[tuple[str, int, int]] | None = None
    tags: tuple[Tag, ...] = ()
    opens_passage: bool = False
    is_placed: bool = False
    """Its `document` is only a chapter, page or cue of its file."""
    names: tuple[str, ...] = ()
    """Those of its words that had a capital earlier in its document."""
    focus: tuple[int, int] | None = None
    """The only span that is asked about, if there is one."""
    is_heading: bool = False

    @property
    def work(self) -> tuple[str, str]:
        """The text that it belongs to as a whole."""
        return self.name, "" if self.is_placed else self.document
