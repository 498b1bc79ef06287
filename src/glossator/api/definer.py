"""Defining words in sentences."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from glossator.api.arguments import (
    BUNDLED,
    PathLike,
    Paths,
    Sentence,
    VectorsLike,
    load_vectors,
    paths_of,
    use_of,
    uses_of,
)
from glossator.formats.files import read_whole
from glossator.lexicon.defining import Definition, check_reads_words, define_uses
from glossator.pipeline.model import load_ensemble
from glossator.text.target import parse_use


class Definer:
    """A loaded model, by default the bundled English one. Keep it for as long as you can."""

    def __init__(self, model: Paths | None = None, *, vectors: VectorsLike = None) -> None:
        own = None if vectors is None else load_vectors(vectors)
        self._models = load_ensemble(paths_of(model or BUNDLED), own)
        self._language = self._models[0].language
        check_reads_words(self._models[0])

    def define(
        self, sentence: str, *, word: str | None = None, pos: str | None = None, top: int = 3
    ) -> Definition:
        """`sentence` has its target in *asterisks*, or holds `word`, or is one bare word."""
        use = parse_use(sentence, word, self._language)
        return next(define_uses(self._models, [use], pos, top))

    def define_all(
        self, sentences: Iterable[Sentence], *, pos: str | None = None, top: int = 3
    ) -> Iterator[Definition]:
        """Many at once, much quicker. Every sentence is checked before the first answer."""
        return define_uses(self._models, uses_of(sentences, self._language), pos, top)

    def define_file(
        self,
        path: PathLike,
        *,
        word: str | None = None,
        pos: str | None = None,
        top: int = 3,
        encoding: str = "utf-8",
    ) -> Iterator[Definition]:
        """As `define_all`, for a file with a sentence on each line that is not blank."""
        lines = enumerate(map(str.strip, read_whole(Path(path), encoding).split("\n")), 1)
        uses = [
            use_of((line, word) if word else line, self._language, f"{path}, line {number}")
            for number, line in lines
            if line
        ]
        return define_uses(self._models, uses, pos, top)
