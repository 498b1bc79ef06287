"""A stored text's words, as its reader corrected them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from glossator.define.answering import Definition, Read
from glossator.errors import GlossatorError
from glossator.reading.reading import Reading
from glossator.tag.corrections import with_gloss, with_sense
from glossator.tag.ruby import over_word
from glossator.tag.tagger import with_names
from glossator.tag.words import TaggedWord
from glossator.text.sentence import Sentence
from glossator.text.target import Use
from glossator.web.desks import Desk
from glossator.web.texts import Text, spot

_BETWEEN_WORDS = re.compile(r"[\s‐‑-]")


@dataclass(frozen=True)
class GradedWord:
    """`grade` counts from 0 for A1. It is -1 for a name, and None if the language has no levels.

    `chosen` says that the reader corrected it, and `over` is what stands over it. If it was taken
    out of a phrase, `phrase` is that phrase's span.
    """

    word: TaggedWord
    grade: int | None
    chosen: bool
    over: str
    is_phrase: bool
    phrase: tuple[int, int] | None


def _is_phrase(word: TaggedWord) -> bool:
    return bool(_BETWEEN_WORDS.search(word.text + word.lemma))


class Tagging:
    """A sentence is read when it is first asked for, so a book opens without the rest."""

    def __init__(self, sources: list[Sentence], desk: Desk) -> None:
        self.desk, self._tagger, self._count = desk, desk.tagger, len(sources)
        self._unnamed = chain.from_iterable(with_names([own] for own in sources))
        self._named: list[Sentence] = []
        self._words: dict[int, list[TaggedWord]] = {}
        self._alone = lru_cache(None)(self._read_alone)

    def _sentence(self, number: int) -> Sentence:
        self._named += islice(self._unnamed, max(number + 1 - len(self._named), 0))
        return self._named[number]

    def _read_alone(self, number: int, start: int, end: int) -> list[Reading]:
        """Each word there, as no part of a phrase."""
        reader = self._tagger.reader
        (heard,) = reader.hear([self._sentence(number)])
        spans = (span for span in heard.words if start <= span[0] < end)
        return reader.weighed([reader.word_at(heard, span) for span in spans])

    def words_in(self, number: int, phrase: TaggedWord) -> list[TaggedWord]:
        readings = self._alone(number, phrase.start, phrase.end)
        return list(self._tagger.words_from(self._sentence(number).written, readings))

    def _corrected(self, text: Text, number: int, word: TaggedWord) -> TaggedWord | None:
        """A chosen sense counts for as long as the dictionary has it."""
        if (key := spot(number, word.start)) in text.hints:
            return with_gloss(word, text.hints[key], "own")
        if key in text.written:
            return with_gloss(word, text.written[key], "generated")
        if key in text.choices:
            with suppress(GlossatorError):
                return with_sense(word, text.choices[key], self.desk.explainer)
        return None

    def _is_apart(self, text: Text, number: int, phrase: TaggedWord) -> bool:
        """A sense that was chosen for one word outlasts a dictionary that adds its phrase."""
        spots = [spot(number, at) for at in range(phrase.start, phrase.end)]
        has_choice = not text.choices.keys().isdisjoint(spots)
        return spots[0] in text.apart or (has_choice and not self._corrected(text, number, phrase))

    def _graded(self, text: Text, number: int, unit: TaggedWord) -> Iterator[GradedWord]:
        is_apart = _is_phrase(unit) and self._is_apart(text, number, unit)
        parts, levels = self.words_in(number, unit) if is_apart else [], self.desk.levels
        for read in parts or [unit]:
            word = self._corrected(text, number, read) or read
            yield GradedWord(
                word,
                grade=levels.grade(word) if levels else None,
                chosen=word is not read,
                over=over_word(word) or word.hint or word.gloss,
                is_phrase=not parts and _is_phrase(unit),
                phrase=(unit.start, unit.end) if parts else None,
            )

    def words(self, text: Text, first: int, end: int) -> list[list[GradedWord]]:
        numbers = range(max(first, 0), min(end, self._count))
        if new := [number for number in numbers if number not in self._words]:
            found = self._tagger.words_of([self._sentence(number) for number in new])
            self._words |= zip(new, found, strict=True)
        return [
            [own for unit in self._words[number] for own in self._graded(text, number, unit)]
            for number in numbers
        ]

    def word_at(self, text: Text, number: int, start: int) -> GradedWord:
        for own in chain.from_iterable(self.words(text, number, number + 1)):
            if own.word.start == start:
                return own
        raise GlossatorError("No word with a sense starts there.")

    def as_read(self, number: int, own: GradedWord) -> TaggedWord:
        """The same word before any correction, which may have changed its lemma."""
        start = own.phrase[0] if own.phrase else own.word.start
        unit = next(word for word in self._words[number] if word.start == start)
        words = self.words_in(number, unit) if own.phrase else [unit]
        return next(word for word in words if word.start == own.word.start)

    def definition(self, text: Text, number: int, start: int) -> Definition:
        """From the reading that it was tagged by. If no sense fits, a gloss is written."""
        phrase, sentence = self.word_at(text, number, start).phrase, self._sentence(number)
        found = self._alone(number, *phrase) if phrase else self._tagger.reader.read([sentence])[0]
        reading = next(own for own in found if own.span[0] == start)
        read = Read(Use.at(sentence.text, *reading.span), "", reading, [reading])
        return self.desk.answerer.answers([read], None, because=True)[0]
