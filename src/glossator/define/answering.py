"""From uses to answers: a dictionary's senses or written glosses, with hints and reasons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from glossator.dictionary.lookup import candidates_for
from glossator.documents.questions import Question
from glossator.encoders.pieces import WINDOW
from glossator.errors import GlossatorError, some_of, warn
from glossator.find.search import Search
from glossator.find.similar import Hinter, Hints, Similar
from glossator.models import Models
from glossator.reading.because import Reasons
from glossator.reading.glosses import Gloss, glosses_of, worth_showing
from glossator.reading.hearing import sentence_of
from glossator.reading.kinds import GRAMMAR
from glossator.reading.reader import Reader
from glossator.reading.reading import Reading, part_of_speech_of, pooled
from glossator.text.attended import AttendedWord
from glossator.text.definitions import Quotation, plainest, quotations_in
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.lemmas import english_readings, guessed_lemmas
from glossator.text.target import Use
from glossator.writing.written import Unlisted

POOLED = 50
"""The most uses that are pooled, spread evenly over those given."""
_USES_AT_ONCE = 256


@dataclass(frozen=True)
class Definition:
    """`word` stands at `start` in `sentence`. `known` says whether the model has its vector.

    `kind` is a part of speech, `name` or `grammar`. `unit` is the span of the word, or of the
    phrase that it was read in. `none` is the chance that no listed sense is meant, and `unfit`
    says that it beat the senses. `similar`, `parts` and `spelling` are for a word that the
    dictionary lacks. `uses` counts the sentences that were pooled.
    """

    word: str
    lemma: str
    sentence: str
    start: int
    known: bool
    unsure: bool
    attention: list[AttendedWord]
    glosses: list[Gloss]
    unfit: bool
    similar: list[Similar]
    parts: list[str]
    spelling: str | None
    uses: int
    kind: str
    none: float
    unit: tuple[int, int]


class Read(NamedTuple):
    """`whole` is the first use as it was given. `reading` pools the readings of all the uses."""

    whole: Use
    pos: str
    reading: Reading
    readings: list[Reading]
    quotation: Quotation | None = None


class Answerer:
    def __init__(self, models: Models, reader: Reader, attends: bool) -> None:
        self.reader, self.models, self.dictionary = reader, models, reader.dictionary
        self._reasons = Reasons(reader.encoder, reader.language)
        self._hinter = Hinter(Search(models, self.dictionary))
        self.attends = attends

    def _is_listed(self, use: Use) -> bool:
        return bool(self.dictionary and candidates_for(use, self.dictionary, self.models.language))

    def _unlisted(self, read: Read) -> Unlisted:
        use, sense = replace(read.reading.use, lemma=read.whole.lemma), read.reading.sense
        return Unlisted(sense.word if sense else self.models.headword(use), read.readings, read.pos)

    def _quotation(self, use: Use, within: str = "") -> Quotation | None:
        """The definition that the use's own paragraph gives."""
        if self.models.language != "en":
            return None
        return plainest(quotations_in(use.sentence, use.lemma or use.target, within))

    def pooled(
        self, given: list[Use], pos: str, top: int | None, quoted: Sequence[Quotation] | None = None
    ) -> Definition:
        """`quoted` has a corpus's definitions. Without it, they are sought around the uses."""
        if not given:
            raise GlossatorError("There is no sentence to define the word from.")
        self.models.check_language_of(use.sentence for use in given)
        given = list(dict.fromkeys(given))
        uses = given = given[:: -(-len(given) // POOLED)]
        if len({key_of(use.target) for use in uses}) > 1:
            word = self._common_lemma(uses)
            uses = [use if self._is_listed(use) else replace(use, lemma=word) for use in uses]
        readings = self.reader.read_uses(uses, pos)
        (reading,) = self.reader.weighed([pooled(readings)]) if len(readings) > 1 else readings
        if quoted is None:
            named = ((use, f"text {n}, " * (len(uses) > 1)) for n, use in enumerate(uses, 1))
            quoted = [own for pair in named if (own := self._quotation(*pair))]
        read = Read(uses[0], pos, reading, readings, plainest(quoted))
        return self.answers([read], top, True, strict=True)[0]

    def _common_lemma(self, uses: Sequence[Use]) -> str:
        language = self.models.language
        lemmas = [
            {form, *guessed_lemmas(form, language), *dict(english_readings(form))}
            for form in (key_of(use.lemma or use.target, language) for use in uses)
        ]
        if not (common := set.intersection(*lemmas)):
            words = some_of([f"'{word}'" for word in dict.fromkeys(use.target for use in uses)])
            raise GlossatorError(f"Pooled sentences must be about one word, not {words}.")
        return max(sorted(common), key=len)

    def read(self, questions: Sequence[Question]) -> list[Read]:
        found = self.reader.read([sentence_of(*question) for question in questions])
        return [
            Read(use, pos, own[0], own, self._quotation(use))
            for (use, pos), own in zip(questions, found, strict=True)
        ]

    def each(
        self, questions: Iterable[Question], top: int | None, because: bool
    ) -> Iterator[Definition]:
        waiting = iter(questions)
        while batch := list(islice(waiting, _USES_AT_ONCE)):
            yield from self.answers(self.read(batch), top, because)

    def _is_lacking(self, read: Read) -> bool:
        """A word is not lacking if another part of speech is listed, or if it is known grammar."""
        reading, grammar = read.reading, function_words(self.models.language)
        is_grammar = reading.kind == GRAMMAR and key_of(reading.use.target) in grammar
        return not (reading.listed or is_grammar or (read.pos and self._is_listed(read.whole)))

    def _needs_writing(self, read: Read) -> bool:
        """CAMF would only repeat a listed sense, so a new meaning takes a language model."""
        reading, models = read.reading, self.models
        if read.quotation:
            return False
        if reading.menu:
            return reading.is_new and bool(models.language_model)
        return (reading.is_ordinary or models.knows_names) and self._is_lacking(read)

    def answers(
        self, batch: list[Read], top: int | None, because: bool, strict: bool = False
    ) -> list[Definition]:
        shown = [read.reading for read in batch]
        wanted = {at: self._unlisted(r) for at, r in enumerate(batch) if self._needs_writing(r)}
        if wanted and (writing := self.models.writing):
            written = writing.readings(self.reader, list(wanted.values()), strict)
            for at, reading in zip(wanted, written, strict=True):
                shown[at] = reading or shown[at]
        # The reasons of a pooled answer are those of its first use.
        firsts = zip(batch, shown, strict=True) if because else ()
        reasons = self._reasons.of(
            [structs.replace(own, vector=read.readings[0].vector) for read, own in firsts]
        )
        found = []
        for read, own in zip(batch, shown, strict=True):
            glosses = worth_showing(
                glosses_of(own, next(reasons) if because and own.menu else ()), top
            )
            if read.reading.menu and own is not read.reading:  # the nearest listed sense is beneath
                glosses = [*glosses[:1], *glosses_of(read.reading)][: top or 2]
            found.append(self._definition(read, glosses, own.unsure, top))
        return self._with_attention(batch, found) if self.attends else found

    def _with_attention(self, batch: list[Read], found: list[Definition]) -> list[Definition]:
        from glossator.define.attention import attention_to

        named = [
            replace(read.whole, lemma=own.lemma) for read, own in zip(batch, found, strict=True)
        ]
        pairs = zip(found, attention_to(named, self.models), strict=True)
        return [replace(own, attention=words) for own, words in pairs]

    def _definition(
        self, read: Read, glosses: list[Gloss], unsure: bool, top: int | None
    ) -> Definition:
        models, (whole, pos, reading, readings, quotation) = self.models, read
        own, hints = whole.own_sentence(), Hints([], [], None)
        lemma = glosses[0].lemma if glosses else models.headword(own)
        if self._is_lacking(read):
            uses = [replace(reading.use, lemma=lemma), *(other.use for other in readings[1:])]
            hints = self._hinter.hints(uses, pos)
            if hints.spelling and not models.language_model:
                glosses = []  # CAMF's gloss of a slip is nonsense
        if len(own.sentence) > WINDOW and models.encoder.is_cut(own.sentence):
            warn(f"'{own.target[:40]}' is read with only the nearest {WINDOW} word pieces.")
        if reading.menu and not (reading.has_sense or top):
            glosses = []
        if quotation:
            quoted = Gloss.quoting(quotation, lemma, pos or part_of_speech_of(readings))
            glosses, unsure = [quoted, *glosses][:top], False
        shift = len(whole.before) - len(own.before)
        return Definition(
            word=whole.target,
            lemma=lemma,
            sentence=whole.sentence,
            start=len(whole.before),
            known=models.knows(lemma),
            unsure=unsure or not glosses,
            attention=[],
            glosses=glosses,
            unfit=bool(reading.menu) and reading.unfit,
            uses=len(readings),
            kind=reading.kind,
            none=round(reading.none, 4),
            unit=(reading.span[0] + shift, reading.span[1] + shift),
            **vars(hints),
        )
