"""From uses to answers: a dictionary's senses or written glosses, with hints and reasons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from glossator.dictionary.lookup import candidates_for
from glossator.documents.questions import Question
from glossator.encoders.pieces import WINDOW
from glossator.errors import GlossatorError, some_of, warn
from glossator.find.search import Search
from glossator.find.similar import Hinter, Hints, Similar
from glossator.reading.because import Reasons
from glossator.reading.choosing import Gloss, worth_showing
from glossator.reading.hearing import sentence_of
from glossator.reading.kinds import GRAMMAR, NAME
from glossator.reading.reader import Reader
from glossator.reading.unit import Unit, pooled
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.lemmas import english_readings, guessed_lemmas
from glossator.text.target import Use
from glossator.vectors.attending import AttendedWord, attended_words
from glossator.writing.written import Unlisted, written_choices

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


class _Asked(NamedTuple):
    """`whole` is the first use as it was given. `unit` pools the readings of all the uses."""

    whole: Use
    pos: str
    unit: Unit
    units: list[Unit]


class Answerer:
    def __init__(self, reader: Reader, attends: bool) -> None:
        self.reader, self.models, self.dictionary = reader, reader.models, reader.dictionary
        self._reasons = Reasons(self.models.encoder, self.models.language)
        self._hinter = Hinter(Search(self.models, self.dictionary))
        self.attends = attends

    def _is_listed(self, use: Use) -> bool:
        return bool(self.dictionary and candidates_for(use, self.dictionary, self.models.language))

    def _unlisted(self, asked: _Asked) -> Unlisted:
        use = replace(asked.unit.use, lemma=asked.whole.lemma)
        word = asked.unit.sense.word if asked.unit.sense else self.models.vectors.headword(use)
        return Unlisted(word, asked.units, asked.pos)

    def pooled(self, given: list[Use], pos: str, top: int | None) -> Definition:
        if not given:
            raise GlossatorError("There is no sentence to define the word from.")
        self.models.check_language_of(use.sentence for use in given)
        given = list(dict.fromkeys(given))
        uses = given = given[:: -(-len(given) // POOLED)]
        if len({key_of(use.target) for use in uses}) > 1:
            word = self._common_lemma(uses)
            uses = [use if self._is_listed(use) else replace(use, lemma=word) for use in uses]
        units = self.reader.read_uses(uses, pos)
        (unit,) = self.reader.weighed([pooled(units)]) if len(units) > 1 else units
        return next(self._answers([_Asked(uses[0], pos, unit, units)], top, True, strict=True))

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

    def each(
        self, questions: Iterable[Question], top: int | None, because: bool
    ) -> Iterator[Definition]:
        waiting = iter(questions)
        while batch := list(islice(waiting, _USES_AT_ONCE)):
            found = self.reader.read([sentence_of(*question) for question in batch])
            asked = [_Asked(*pair, own[0], own) for pair, own in zip(batch, found, strict=True)]
            yield from self._answers(asked, top, because)

    def _is_lacking(self, asked: _Asked) -> bool:
        """A word is not lacking if another part of speech is listed, or if it is known grammar."""
        unit, grammar = asked.unit, function_words(self.models.language)
        is_grammar = unit.kind == GRAMMAR and key_of(unit.use.target) in grammar
        return not (unit.listed or is_grammar or (asked.pos and self._is_listed(asked.whole)))

    def _needs_writing(self, asked: _Asked) -> bool:
        """CAMF would only repeat a listed sense, so a new meaning takes a language model."""
        unit = asked.unit
        is_new = bool(unit.choice and unit.unfit and self.models.language_model)
        # Our writers would make up who a name is. A user's own model may have learned it.
        is_word = unit.kind not in (NAME, GRAMMAR) or not (self.models.bundled or unit.choice)
        return is_word and (is_new or self._is_lacking(asked))

    def _answers(
        self, batch: list[_Asked], top: int | None, because: bool, strict: bool = False
    ) -> Iterator[Definition]:
        wanted = [asked for asked in batch if self._needs_writing(asked)]
        fresh = written_choices(self.reader, [*map(self._unlisted, wanted)], strict)
        written = dict(zip(map(id, wanted), fresh, strict=True))
        choices = [written.get(id(asked)) or asked.unit.choice for asked in batch]
        # The reasons of a pooled answer are those of its first use.
        firsts = zip(batch, choices, strict=True) if because else ()
        reasons = self._reasons.of(
            [c.asked._replace(vector=a.units[0].vector) for a, c in firsts if c]
        )
        found = []
        for asked, choice in zip(batch, choices, strict=True):
            glosses = choice.glosses(next(reasons) if because else ()) if choice else []
            glosses, listed = worth_showing(glosses, top), asked.unit.choice
            if listed and choice is not listed:  # the nearest listed sense goes beneath
                glosses = [*glosses[:1], *listed.glosses()][: top or 2]
            found.append(self._definition(asked, glosses, not choice or choice.unsure, top))
        yield from self._with_attention(batch, found) if self.attends else found

    def _with_attention(self, batch: list[_Asked], found: list[Definition]) -> Iterator[Definition]:
        named = [
            replace(asked.whole.own_sentence(), lemma=own.lemma)
            for asked, own in zip(batch, found, strict=True)
        ]
        attention = attended_words(named, self.models.vectors, self.models.attention)
        for own, use, words in zip(found, named, attention, strict=True):
            shift = own.start - len(use.before)
            placed = [replace(w, start=w.start + shift, end=w.end + shift) for w in words]
            yield replace(own, attention=placed)

    def _definition(
        self, asked: _Asked, glosses: list[Gloss], unsure: bool, top: int | None
    ) -> Definition:
        models, (whole, pos, unit, units) = self.models, asked
        own, hints = whole.own_sentence(), Hints([], [], None)
        lemma = glosses[0].lemma if glosses else models.vectors.headword(own)
        if self._is_lacking(asked):
            uses = [replace(unit.use, lemma=lemma), *(other.use for other in units[1:])]
            hints = self._hinter.hints(uses, pos)
            if hints.spelling and not models.language_model:
                glosses = []  # CAMF's gloss of a slip is nonsense
        if len(own.sentence) > WINDOW and models.encoder.is_cut(own.sentence):
            warn(f"'{own.target[:40]}' is read with only the nearest {WINDOW} word pieces.")
        unfit = bool(unit.choice) and unit.unfit
        if unfit and unit.kind in (NAME, GRAMMAR) and not top:
            glosses = []  # `Cook` is no one who cooks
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
            unfit=unfit,
            uses=len(units),
            kind=unit.kind,
            none=round(unit.none, 4),
            unit=(unit.span[0] + shift, unit.span[1] + shift),
            **vars(hints),
        )
