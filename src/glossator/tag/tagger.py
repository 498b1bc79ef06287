"""Gives each word and phrase of a text its sense, a batch of sentences at a time."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.sources import DictionaryLike, download_command
from glossator.dictionary.types import ReadOptions
from glossator.errors import GlossatorError, warn
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.reading.choosing import Choice
from glossator.reading.kinds import NAME, EarlierNames
from glossator.reading.reader import Reader
from glossator.reading.unit import Unit
from glossator.tag.sources import sources_in_files, sources_in_text
from glossator.tag.tokens import Token, sources_in_tokens
from glossator.tag.unlisted import Tagged, with_written
from glossator.tag.words import TaggedWord, blank_word, word_of
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech
from glossator.text.sentence import Sentence
from glossator.vectors.exchange import VectorsLike
from glossator.writing import installed

CHARACTERS_AT_ONCE = 20_000
_BATCHES_JUDGED = 50


@dataclass(frozen=True)
class TaggedSentence:
    """`offset` counts code points from the start of the file, or of its record's text."""

    source: str
    sentence: str
    offset: int
    line: int
    document: str
    words: list[TaggedWord]


def _batches_of(sources: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch, size = [], 0
    for source in sources:
        batch.append(source)
        if (size := size + len(source.text)) >= CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield from [batch] * bool(batch)


def tagged(source: Sentence, words: list[TaggedWord]) -> TaggedSentence:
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
        write: bool = False,
        writer: str | None = None,
        encoding: str = "utf-8",
        columns: Columns | None = None,
        progress: Progress = silent,
    ) -> None:
        """With `write`, a word that no sense fits gets a written gloss, once all is read."""
        self.models = models = (
            model
            if isinstance(model, Models)
            else Models(model, vectors, encoder, language, writer)
        )
        how = ReadOptions(encoding, columns or {}, progress=progress)
        if not (listed := models.dictionary(dictionary, how)):
            mend = download_command(models.language)
            raise GlossatorError(f"Tagging needs a dictionary. Run `{mend}`, or give --dictionary.")
        self.dictionary = listed
        self._reader, self._progress = Reader(models, listed), progress
        self.writes = write or bool(writer)
        if self.writes and not models.language_model:
            raise GlossatorError(
                f"--write needs the writer. Get it with `glossator download {installed.NAME}`."
                if models.bundled
                else "The downloaded writer is for English. Name one with --writer."
            )

    def tag(self, text: str | Iterable[str]) -> Iterator[TaggedSentence]:
        """The sentences of a text of any length, as they are ready.

        Of a list of texts, each sentence has its text's place in the list as its `document`.
        """
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            return self.tag_sources(sources_in_text(text))  # type: ignore[arg-type]
        return self.tag_sources(
            replace(source, document=str(number))
            for number, own in enumerate(text)
            for source in sources_in_text(own)
        )

    def tag_tokens(self, sentences: Iterable[Sequence[Token]]) -> Iterator[TaggedSentence]:
        """Each token is a word, `(word, tag)` or `(word, tag, lemma)`. A space joins them."""
        return self.tag_sources(sources_in_tokens(sentences))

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

    def batches(self, sources: Iterable[Sentence]) -> Iterator[list[Sentence]]:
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

    def tag_sources(self, sources: Iterable[Sentence]) -> Iterator[TaggedSentence]:
        found = (
            pair
            for batch in with_names(self.batches(sources))
            for pair in zip(batch, self.words_of(batch), strict=True)
        )
        return (tagged(*pair) for pair in self.finished(found))

    def finished(self, found: Tagged) -> Tagged:
        """With the glosses that `words_of` left to be written."""
        return with_written(found, self._reader, self._progress) if self.writes else found

    @_without_collecting()
    def words_of(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        found = zip(sentences, self._reader.read(sentences), strict=True)
        return [list(self._words(own.written, units)) for own, units in found]

    def _words(self, written: str, units: Sequence[Unit]) -> Iterator[TaggedWord]:
        for unit in units:
            if unit.choice and _is_shown(unit, unit.choice):
                yield word_of(written, unit, unit.choice)
            elif self.writes and not unit.choice and unit.kind in OPEN_CLASSES:
                yield blank_word(written, unit, self.models.vectors.headword(unit.use))


def with_names(batches: Iterable[list[Sentence]]) -> Iterator[list[Sentence]]:
    """Each sentence with the names that it repeats, which are remembered until a document ends."""
    document, earlier = ("", ""), EarlierNames()
    for batch in batches:
        named = []
        for source in batch:
            if document != (document := source.work):
                earlier = EarlierNames()
            names = earlier.in_next(source.text)
            named.append(replace(source, names=names) if names else source)
        yield named


def _is_shown(unit: Unit, choice: Choice) -> bool:
    """A name gets a sense only if that is its very bearer. A glossary's terms are always shown."""
    sense = choice.candidates[choice.best].sense
    if sense.pos not in OPEN_CLASSES and is_part_of_speech(sense.pos):
        return False
    return not (unit.kind == NAME and unit.unfit) or choice.menu.terms or sense.special
