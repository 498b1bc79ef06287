"""Has glosses written for meanings that no dictionary lists, and ranks them with the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from glossator.camf.sources import Query
from glossator.errors import warn
from glossator.reading.choosing import Choice, Gloss
from glossator.reading.reader import Reader
from glossator.reading.unit import Unit, part_of_speech_of, pooled
from glossator.text.target import Use
from glossator.writing.prompt import MOST_USES
from glossator.writing.writer import NoGloss, candidates_of


class Unlisted(NamedTuple):
    """Uses of one meaning of `word`. With no `pos`, the reader's is taken."""

    word: str
    units: Sequence[Unit]
    pos: str = ""

    def queries(self) -> list[Query]:
        pos, units = self.pos or part_of_speech_of(self.units), self.units[:MOST_USES]
        return [Query(self.word, pos, replace(unit.use, lemma=self.word)) for unit in units]


def written_choices(
    reader: Reader, meanings: Sequence[Unlisted], strict: bool = False
) -> Iterator[Choice | None]:
    """None where nothing fit to show was written. Unless `strict`, a refusal only warns."""
    if not (meanings and (writer := reader.models.writer)):
        yield from (None for _ in meanings)
        return
    groups = [meaning.queries() for meaning in meanings]
    for meaning, group, written in zip(meanings, groups, writer.write(groups), strict=True):
        if isinstance(written, NoGloss):
            if strict:
                raise written
            warn(str(written))
            written = []
        candidates = candidates_of(written, group, reader.models.static, writer.name)
        yield reader.choices([(pooled(meaning.units), candidates)])[0] if candidates else None


def drafts_of(reader: Reader, words: Sequence[tuple[str, Sequence[Use]]]) -> Iterator[Gloss | None]:
    """One gloss for each word, from its uses. Only a language model's is good enough to offer."""
    if not reader.models.language_model:
        return (None for _ in words)
    meanings = [Unlisted(word, reader.read_uses(uses[:MOST_USES])) for word, uses in words]
    return (next(iter(c.glosses()), None) if c else None for c in written_choices(reader, meanings))
