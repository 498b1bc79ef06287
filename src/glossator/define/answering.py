"""From uses to answers: a dictionary's senses or written glosses, with hints and reasons."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from glossator.camf.sources import Query
from glossator.corpus.questions import Question
from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import candidates_for
from glossator.dictionary.types import Candidate
from glossator.encoders.pieces import WINDOW
from glossator.encoders.transformer import TransformerEncoder
from glossator.errors import GlossatorError, some_of, warn
from glossator.reading.because import Reasons
from glossator.reading.choosing import (
    UNSURE_BELOW,
    Choice,
    Gloss,
    choose,
    choose_each,
    pooled,
    worth_showing,
)
from glossator.reading.models import Models
from glossator.reading.search import Search
from glossator.reading.similar import Hinter, Hints, Similar
from glossator.text.keys import key_of
from glossator.text.lemmas import english_readings, guessed_lemmas
from glossator.text.target import Use
from glossator.vectors.attending import AttendedWord, attended_words

POOLED = 50
"""The most uses that are pooled, spread evenly over those given."""
_USES_AT_ONCE, _USES_FOR_WRITING = 256, 5


@dataclass(frozen=True)
class Definition:
    """`word` stands at `start` in `sentence`. `known` says whether the model has its vector.

    `unfit` says that it fits none of the dictionary's senses. `similar`, `parts` and `spelling`
    are for a word that the dictionary lacks. `uses` counts the sentences that were pooled.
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


class Answerer:
    def __init__(self, models: Models, dictionary: Dictionary | None) -> None:
        self.models, self.dictionary = models, dictionary
        self._reasons, self._hinter = (
            Reasons(models.encoder, models.language),
            Hinter(Search(models, dictionary)),
        )

    def _listed(self, use: Use) -> list[Candidate]:
        dictionary = self.dictionary
        return candidates_for(use, dictionary, self.models.language) if dictionary else []

    def _queries(self, uses: Sequence[Use], pos: str) -> list[Query]:
        word = self.models.static.vectors.headword(uses[0])
        return [Query(word, pos, replace(use, lemma=word)) for use in uses[:_USES_FOR_WRITING]]

    def pooled(self, given: list[Use], pos: str, top: int | None) -> Definition:
        if not given:
            raise GlossatorError("There is no sentence to define the word from.")
        models = self.models
        models.check_language_of(use.sentence for use in given)
        given = list(dict.fromkeys(given))
        given = given[:: -(-len(given) // POOLED)]
        uses = [_as_read(use) for use in given]
        if len({key_of(use.target) for use in uses}) > 1:
            word = self._common_lemma(uses)
            uses = [use if self._listed(use) else replace(use, lemma=word) for use in uses]
        # The senses that most of its forms allow.
        found_in = [self._listed(use) for use in uses]
        counts = Counter(c.sense for own in found_in for c in own)
        listed = {c.sense: c for own in reversed(found_in) for c in own}
        if most := max(counts.values(), default=0):
            candidates = _of_class([listed[s] for s in counts if counts[s] == most], pos)
        else:
            candidates = next(models.write([self._queries(uses, pos)], strict=True))
        choices = choose_each(models.encoder, uses, candidates)
        choice = pooled(choices) if choices else None
        reasons = next(self._reasons.of(choices[:1]), [])
        found = self._definition(given[0], uses, pos, top, choice, reasons, not counts)
        return next(self._attended([found], uses[:1]))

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
        """Glosses are written only for a word that the dictionary lacks."""
        models, waiting = self.models, iter(questions)
        while batch := list(islice(waiting, _USES_AT_ONCE)):
            asked = [(use := _as_read(whole), pos, self._listed(use)) for whole, pos in batch]
            written = models.write([self._queries([u], pos) for u, pos, own in asked if not own])
            candidates = [_of_class(own, pos) if own else next(written) for _, pos, own in asked]
            choices = list(choose(models.encoder, [use for use, *_ in asked], candidates))
            reasons = self._reasons.of(list(filter(None, choices)))
            found = []
            for (whole, _), (use, pos, own), choice in zip(batch, asked, choices, strict=True):
                words = next(reasons) if choice and because else []
                found.append(self._definition(whole, [use], pos, top, choice, words, not own))
            yield from self._attended(found, [use for use, *_ in asked])

    def _attended(self, found: list[Definition], uses: list[Use]) -> Iterator[Definition]:
        """With Tiny Attention's weights, placed in the whole of the user's text."""
        named = [replace(use, lemma=own.lemma) for use, own in zip(uses, found, strict=True)]
        attention = attended_words(named, self.models.static.vectors, self.models.attention)
        for own, use, words in zip(found, uses, attention, strict=True):
            shift = own.start - len(use.before)
            placed = [replace(w, start=w.start + shift, end=w.end + shift) for w in words]
            yield replace(own, attention=placed)

    def _definition(
        self,
        whole: Use,
        uses: list[Use],
        pos: str,
        top: int | None,
        choice: Choice | None,
        reasons: list[list[str]],
        lacking: bool,
    ) -> Definition:
        models, vectors = self.models, self.models.static.vectors
        glosses = worth_showing(choice.glosses(reasons), top) if choice else []
        use = replace(uses[0], lemma=glosses[0].lemma if glosses else vectors.headword(uses[0]))
        hints = self._hinter.hints([use, *uses[1:]], pos) if lacking else Hints([], [], None)
        unfit, encoder = bool(choice and choice.unfit), models.encoder
        if (
            len(use.sentence) > WINDOW
            and isinstance(encoder, TransformerEncoder)
            and encoder.is_cut(use)
        ):
            warn(f"'{use.target[:40]}' is read with only the nearest {WINDOW} word pieces.")
        if hints.spelling and not models.named_writer:
            glosses = []  # CAMF's gloss of a slip is nonsense
        if unfit and models.named_writer:
            written = next(models.write([self._queries(uses, pos)]))
            fresh = choose_each(encoder, uses, written)
            glosses += pooled(fresh).glosses()[:1] if fresh else []
        return Definition(
            word=use.target,
            lemma=use.lemma or "",
            sentence=whole.sentence,
            start=len(whole.before),
            known=models.knows(use.lemma or ""),
            unsure=unfit or not glosses or glosses[0].score < UNSURE_BELOW,
            attention=[],
            glosses=glosses,
            unfit=unfit,
            uses=len(uses),
            **vars(hints),
        )


def _of_class(candidates: list[Candidate], pos: str) -> list[Candidate]:
    return [c for c in candidates if not pos or c.sense.pos in (pos, "")]


def _as_read(use: Use) -> Use:
    """In its own sentence. A word named as it is written there need not be its lemma."""
    named_as_written = use.lemma and key_of(use.lemma) == key_of(use.target)
    return replace(use.own_sentence(), lemma=None if named_as_written else use.lemma)
