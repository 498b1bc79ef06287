"""Gives each word and phrase of a text its sense, a batch of sentences at a time."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING

from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.sources import DictionaryLike, dictionary_advice
from glossator.dictionary.types import ReadOptions
from glossator.errors import GlossatorError, warn
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.reading.kinds import EarlierNames
from glossator.reading.reading import Reading
from glossator.tag.sources import sources_in_files, sources_in_text
from glossator.tag.tokens import Token, sources_in_tokens
from glossator.tag.unlisted import Tagged, with_written
from glossator.tag.words import TaggedWord, unlisted_word, word_of
from glossator.text.keys import key_of
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech
from glossator.text.sentence import Sentence

if TYPE_CHECKING:
    from glossator.vectors.exchange import VectorsLike

CHARACTERS_AT_ONCE = 20_000
_BATCHES_JUDGED = 50


@dataclass(frozen=True)
class TaggedSentence:
    """`offset` counts code points from the start of the file, or of its record's text.

    `unlisted` has the words that no dictionary has.
    """

    source: str
    sentence: str
    offset: int
    line: int
    document: str
    words: list[TaggedWord]
    unlisted: list[TaggedWord] = field(default_factory=list)


def _batches_of(sources: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch, size = [], 0
    for source in sources:
        batch.append(source)
        if (size := size + len(source.text)) >= CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield from [batch] * bool(batch)


def tagged(source: Sentence, words: list[TaggedWord]) -> TaggedSentence:
    place = source.name, source.written, source.offset, source.line, source.document
    unlisted = [word for word in words if word.is_unlisted]
    return TaggedSentence(*place, [word for word in words if not word.is_unlisted], unlisted)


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
        vectors: "VectorsLike" = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        native: str | None = None,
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
            advice = dictionary_advice(models.language)
            raise GlossatorError(f"Tagging needs a dictionary. {advice}")
        self.dictionary = listed
        self.reader, self._progress = models.reader(listed, native), progress
        self.writes = write or bool(writer)
        if self.writes and not models.language_model:
            raise GlossatorError(
                f"--write needs the writer. Get it with `{models.writer_to_get}`."
                if models.writer_to_get
                else "--write needs a language model. Name one for this language with --writer."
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
        files, language = paths_of(paths), self.models.language
        return self.tag_sources(
            sources_in_files(files, encoding, text_field, progress, language=language)
        )

    def _checked(self, sentences: Iterator[Sentence]) -> Iterator[Sentence]:
        """One file's. Of a very long one, a later part in another language only warns."""
        batches, warned = _batches_of(sentences), False
        ahead = list(islice(batches, _BATCHES_JUDGED))
        if fault := self.models.language_fault(own.text for batch in ahead for own in batch):
            name = ahead[0][0].name
            raise GlossatorError(f"{name}: {fault}" if name else fault)
        yield from chain.from_iterable(ahead)
        for batch in batches:
            if not warned and (fault := self.models.language_fault(own.text for own in batch)):
                warn(f"{batch[0].name}, line {batch[0].line}: {fault}")
                warned = True
            yield from batch

    def batches(self, sources: Iterable[Sentence]) -> Iterator[list[Sentence]]:
        """A file in another language is refused."""
        files = groupby(sources, lambda sentence: sentence.name)
        return _batches_of(own for _, sentences in files for own in self._checked(sentences))

    def tag_sources(self, sources: Iterable[Sentence]) -> Iterator[TaggedSentence]:
        found = (
            pair
            for batch in with_names(self.batches(sources))
            for pair in zip(batch, self.words_of(batch), strict=True)
        )
        return (tagged(*pair) for pair in self.finished(found))

    def finished(self, found: Tagged) -> Tagged:
        """With the glosses that `words_of` left to be written."""
        writing = self.models.writing if self.writes else None
        return with_written(found, self.reader, writing, self._progress) if writing else found

    @_without_collecting()
    def words_of(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        found = zip(sentences, self.reader.read(sentences), strict=True)
        return [list(self.words_from(own.written, units)) for own, units in found]

    def words_from(self, written: str, readings: Sequence[Reading]) -> Iterator[TaggedWord]:
        """Beside a glossary alone, most words are unlisted, and that is not worth saying."""
        for reading in readings:
            if reading.menu:
                yield from [word_of(written, reading)] if _is_shown(reading) else ()
            elif reading.is_ordinary and self.writes:
                yield unlisted_word(written, reading, self.models.headword(reading.use))
            elif reading.is_ordinary and not self.reader.is_glossary and reading.use.target[1:]:
                yield unlisted_word(written, reading, key_of(reading.use.target))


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


def _is_shown(reading: Reading) -> bool:
    """A glossary's terms always are. Of grammar, only what the plain dictionary explains is."""
    assert reading.menu
    sense = reading.menu.candidates[reading.best].sense
    if sense.pos not in OPEN_CLASSES and is_part_of_speech(sense.pos) and not sense.meaning:
        return False
    return reading.has_sense or reading.menu.terms or sense.special
