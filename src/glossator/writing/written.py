"""Has glosses written for meanings that no dictionary lists, and ranks them with the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from glossator.dictionary.query import Query
from glossator.errors import warn
from glossator.reading.glosses import Gloss, glosses_of
from glossator.reading.reader import Reader
from glossator.reading.reading import Reading, part_of_speech_of, pooled
from glossator.text.target import Use
from glossator.writing.telling import most_telling
from glossator.writing.writer import NoGloss, Writer, candidates_of

if TYPE_CHECKING:
    from glossator.encoders.static import StaticEncoder


class Unlisted(NamedTuple):
    """Uses of one meaning of `word`. With no `pos`, the reader's is taken."""

    word: str
    readings: Sequence[Reading]
    pos: str = ""

    def queries(self, static: "StaticEncoder") -> list[Query]:
        pos = self.pos or part_of_speech_of(self.readings)
        shown = most_telling([own.use for own in self.readings], static)
        return [Query(self.word, pos, replace(use, lemma=self.word)) for use in shown]


class Writing(NamedTuple):
    """A writer, and the word vectors that tell when two of its glosses say the same."""

    writer: Writer
    static: "StaticEncoder"

    def readings(
        self, reader: Reader, meanings: Sequence[Unlisted], strict: bool = False
    ) -> Iterator[Reading | None]:
        """None where nothing fit to show was written. Unless `strict`, a refusal only warns."""
        writer, groups = self.writer, [meaning.queries(self.static) for meaning in meanings]
        glosses = writer.write(groups) if groups else ()
        for meaning, group, written in zip(meanings, groups, glosses, strict=True):
            if isinstance(written, NoGloss):
                if strict:
                    raise written
                warn(str(written))
                written = []
            candidates = candidates_of(written, group, self.static, writer.name)
            asked = [(pooled(meaning.readings), candidates)]
            yield (
                reader.weigh(asked, writer.weights_with(reader.encoder.digest))[0]
                if candidates
                else None
            )

    def drafts(
        self, reader: Reader, words: Sequence[tuple[str, Sequence[Use]]]
    ) -> Iterator[Gloss | None]:
        """One gloss for each word, from its uses."""
        meanings = [
            Unlisted(word, reader.read_uses(most_telling(uses, self.static)))
            for word, uses in words
        ]
        for reading in self.readings(reader, meanings):
            yield next(iter(glosses_of(reading)), None) if reading else None
