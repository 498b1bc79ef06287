"""Gives each word and phrase of a text its sense, a batch of sentences at a time."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from glossator.dictionary.headings import Columns
from glossator.dictionary.sources import DictionaryLike, download_command
from glossator.dictionary.types import Reading
from glossator.errors import GlossatorError, warn
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.progress import Progress, silent
from glossator.reading.choosing import UNSURE_BELOW, choose
from glossator.reading.models import Models
from glossator.tag.sources import Source, sources_in_files, sources_in_text
from glossator.tag.units import Answer, Span, Units
from glossator.vectors.exchange import VectorsLike

CHARACTERS_AT_ONCE = 20_000
_BATCHES_JUDGED = 50


@dataclass(frozen=True)
class TaggedWord:
    """A word or phrase. `unusual` says that the word has a far commoner sense.

    `fit` is the encoder's match of the use and the sense, and `unfit` says that none matches well.
    """

    text: str
    start: int
    end: int
    lemma: str
    pos: str
    id: str | None
    gloss: str
    score: float
    unsure: bool
    unusual: bool
    source: str | None
    fields: dict[str, str]
    unfit: bool
    fit: float


@dataclass(frozen=True)
class TaggedSentence:
    """`offset` counts code points from the start of the file, or of its record's text."""

    source: str
    sentence: str
    offset: int
    line: int
    document: str
    words: list[TaggedWord]


def _batches_of(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch, size = [], 0
    for source in sources:
        batch.append(source)
        if (size := size + len(source.text)) >= CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield from [batch] * bool(batch)


def tagged(source: Source, words: list[TaggedWord]) -> TaggedSentence:
    return TaggedSentence(
        source.name, source.written, source.offset, source.line, source.document, words
    )


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A batch makes many objects and no cycles, and each collection would walk all the caches."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Tagger:
    """Loaded models and a dictionary, as in `Definer`, with which it agrees."""

    def __init__(
        self,
        model: Paths | Models | None = None,
        *,
        dictionary: DictionaryLike = None,
        vectors: VectorsLike = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        encoding: str = "utf-8",
        columns: Columns | None = None,
        progress: Progress = silent,
    ) -> None:
        self.models = models = (
            model if isinstance(model, Models) else Models(model, vectors, encoder, language)
        )
        how = Reading(encoding, columns or {}, progress=progress)
        if not (listed := models.dictionary(dictionary, how)):
            mend = download_command(models.language)
            raise GlossatorError(f"Tagging needs a dictionary. Run `{mend}`, or give --dictionary.")
        self.dictionary = listed
        self._menus: dict[Any, Any] = {}

    def tag(self, text: str) -> Iterator[TaggedSentence]:
        """The sentences of a text of any length, as they are ready."""
        return self.tag_sources(sources_in_text(text))

    def tag_files(
        self,
        paths: Paths,
        *,
        encoding: str = "utf-8",
        text_field: str | None = None,
        progress: Progress = silent,
    ) -> Iterator[TaggedSentence]:
        """The same for files or folders of any corpus format, in constant memory."""
        return self.tag_sources(sources_in_files(paths_of(paths), encoding, text_field, progress))

    def batches(self, sources: Iterable[Source]) -> Iterator[list[Source]]:
        """A text in another language is refused. Of a very long one, later parts only warn."""
        batches, warned = _batches_of(sources), set()
        ahead = list(islice(batches, _BATCHES_JUDGED))
        self.models.check_language_of(source.text for batch in ahead for source in batch)
        yield from ahead
        for batch in batches:
            fault = self.models.language_fault(source.text for source in batch)
            if fault and batch[0].name not in warned:
                warn(f"{batch[0].name}, line {batch[0].line}: {fault}")
                warned.add(batch[0].name)
            yield batch

    def tag_sources(self, sources: Iterable[Source]) -> Iterator[TaggedSentence]:
        for batch in self.batches(sources):
            yield from map(tagged, batch, self.words_of([(s.text, s.written) for s in batch]))

    @_without_collecting()
    def words_of(self, sentences: Sequence[tuple[str, str]]) -> list[list[TaggedWord]]:
        """Each sentence comes as it is to be read, and as written; the two are of one length."""
        language = self.models.language
        plans = [Units(text, self.dictionary, language) for text, _ in sentences]
        asked = [question for plan in plans for question in plan.questions.values()]
        uses, candidates = [use for use, _ in asked], [own for _, own in asked]
        choices = filter(None, choose(self.models.encoder, uses, candidates, self._menus))
        settled = [plan.settle(islice(choices, len(plan.questions))) for plan in plans]
        return [
            [_word(written, span, answer) for span, answer in units]
            for (_, written), units in zip(sentences, settled, strict=True)
        ]


def _word(written: str, span: Span, answer: Answer) -> TaggedWord:
    sense, score, (start, end) = answer.candidate.sense, answer.score, span
    names = sense.word, sense.pos, sense.id, sense.gloss
    rest = score < UNSURE_BELOW or answer.unfit, answer.unusual, sense.source, dict(sense.fields)
    fit = answer.unfit, round(answer.fit, 3)
    return TaggedWord(written[start:end], start, end, *names, score, *rest, *fit)
