"""The words that a reader knows. Each is known in every text of its language."""

from pathlib import Path

from glossator.errors import GlossatorError
from glossator.web.kept import locked, read_json, write_json


class KnownWords:
    def __init__(self, folder: Path, language: str) -> None:
        self.folder, self.language = folder, language
        self._path = folder / "known-words.json"

    def _lists(self) -> dict[str, list[str]]:
        return read_json(self._path, dict[str, list[str]]) if self._path.exists() else {}

    def words(self) -> list[str]:
        """Words that were stored with no language are the start of every language's list."""
        if (words := self._lists().get(self.language)) is not None:
            return words
        unsorted = self.folder / "known.json"
        return sorted(read_json(unsorted, list[str])) if unsorted.exists() else []

    def mark(self, lemma: str, is_known: bool) -> list[str]:
        if is_known and not lemma.strip():
            raise GlossatorError("Type the word that you know.")
        with locked(self.folder):
            words = sorted(
                {*self.words(), lemma.strip()} if is_known else {*self.words()} - {lemma}
            )
            write_json(self._path, self._lists() | {self.language: words})
        return words
