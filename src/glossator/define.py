"""What a word means in a sentence, and whether it means the same in another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal

from glossator.corpus.concordance import Concordance, check_headword
from glossator.corpus.questions import Failure, Question, read_questions
from glossator.dictionary.headings import Columns
from glossator.dictionary.lookup import candidates_for
from glossator.dictionary.sources import DictionaryLike
from glossator.dictionary.types import Candidate, Reading
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.progress import Progress, silent
from glossator.senses.because import Reasons
from glossator.senses.camf.sources import Query
from glossator.senses.choosing import (
    UNSURE_BELOW,
    Choice,
    Gloss,
    choose,
    choose_once,
    worth_showing,
)
from glossator.senses.models import Models
from glossator.senses.pieces import WINDOW
from glossator.senses.search import Search
from glossator.senses.similar import Hinter, Hints, Similar
from glossator.senses.transformer import TransformerEncoder
from glossator.senses.writing import Wording
from glossator.text.keys import key_of
from glossator.text.labels import USUAL_CLASSES, part_of_speech
from glossator.text.lemmas import english_readings, guessed_lemmas
from glossator.text.target import Sentence, Use, parse_use, use_of, uses_of
from glossator.vectors.attending import AttendedWord, attended_words, head_cosines
from glossator.vectors.exchange import VectorsLike

MOST_TOP = 100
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


@dataclass(frozen=True)
class Comparison:
    """`similarity` is the cosine of Tiny Attention's vectors, and `heads` has each head's."""

    verdict: Literal["same", "different", "unknown"]
    unsure: bool
    same_gloss: bool
    similarity: float
    heads: dict[str, float]
    first: Definition
    second: Definition


class Definer:
    """Loaded models, by default the bundled English ones. Keep it for as long as you can."""

    def __init__(
        self,
        model: Paths | Models | None = None,
        *,
        dictionary: DictionaryLike = None,
        vectors: VectorsLike = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        writer: str | None = None,
        encoding: str = "utf-8",
        columns: Columns | None = None,
        progress: Progress = silent,
    ) -> None:
        """`dictionary` may be a list, or empty for none. `encoding` and `columns` are for it."""
        if not isinstance(model, Models):
            model = Models(model, vectors, encoder, language, writer)
        how = Reading(encoding, columns or {}, progress=progress)
        self.models, self.dictionary = model, model.dictionary(dictionary, how)
        self._reasons, self._hinter = Reasons(model.encoder), Hinter(Search(model, self.dictionary))

    def define(
        self,
        sentence: Sentence | list[Sentence],
        *,
        word: str | None = None,
        pos: str | None = None,
        top: int | None = None,
    ) -> Definition:
        """`sentence` has its target in *asterisks*, or holds `word`, or is one bare word.

        A list of sentences about one word is pooled into one answer. With no `top`, there are
        up to three glosses: the best, and its serious rivals.
        """
        language, label = self.models.language, self._checked(pos, top)
        if isinstance(sentence, list):
            named = [(own, word) if word and isinstance(own, str) else own for own in sentence]
            return self._pooled(uses_of(named, language), label, top)
        use = use_of(sentence, language) if word is None else parse_use(sentence, word, language)  # type: ignore[arg-type]
        return self._pooled([use], label, top)

    def define_in(
        self,
        corpus: Paths,
        word: str,
        *,
        pos: str | None = None,
        top: int | None = None,
        encoding: str = "utf-8",
        text_field: str | None = None,
        progress: Progress = silent,
    ) -> Definition:
        """One answer from a word's uses in a corpus, or in a file of sentences."""
        label = self._checked(pos, top)
        found = Concordance(paths_of(corpus), self.models.language, encoding, progress, text_field)
        if not (citations := found.sample(check_headword(word), POOLED)[1]):
            raise GlossatorError(f"The corpus has no use of '{word}'.")
        return self._pooled([citation.use for citation in citations], label, top)

    def define_uses(
        self,
        path: PathLike,
        *,
        word: str | None = None,
        pos: str | None = None,
        top: int | None = None,
        encoding: str = "utf-8",
    ) -> Definition:
        """One answer from a file that `define_file` reads, all about one word."""
        rows = self._rows(path, word, pos, top, False, encoding)
        questions = [row for row in rows if isinstance(row, Question)]
        label = next((own for _, own in questions if own), "")
        return self._pooled([use for use, _ in questions], label, top)

    def define_all(
        self,
        sentences: Iterable[Sentence],
        *,
        pos: str | None = None,
        top: int | None = None,
        because: bool = True,
    ) -> Iterator[Definition]:
        """Many at once, much quicker. Every sentence is checked before the first answer."""
        uses, label = uses_of(sentences, self.models.language), self._checked(pos, top)
        self.models.check_language_of(use.sentence for use in uses)
        return self._defined([Question(use, label) for use in uses], top, because)

    def define_file(
        self,
        path: PathLike,
        *,
        word: str | None = None,
        pos: str | None = None,
        top: int | None = None,
        because: bool = True,
        keep_going: bool = False,
        encoding: str = "utf-8",
    ) -> Iterator[Definition | Failure]:
        """As `define_all`, for a file's rows. With `keep_going`, a bad one gives a `Failure`."""
        rows = self._rows(path, word, pos, top, keep_going, encoding)
        answers = self._defined([row for row in rows if isinstance(row, Question)], top, because)
        return (row if isinstance(row, Failure) else next(answers) for row in rows)

    def _rows(
        self,
        path: PathLike,
        word: str | None,
        pos: str | None,
        top: int | None,
        keep_going: bool,
        encoding: str,
    ) -> list[Question | Failure]:
        self._checked(pos, top)

        def label(own: str) -> str:
            return self._checked(own or pos, top)

        rows = list(read_questions(Path(path), encoding, self.models.language, word, label))
        if not keep_going and (bad := next((r for r in rows if isinstance(r, Failure)), None)):
            raise GlossatorError(bad.error)
        self.models.check_language_of(r.use.sentence for r in rows if isinstance(r, Question))
        return rows

    def compare(self, first: Sentence, second: Sentence, *, top: int | None = None) -> Comparison:
        """Two uses, most usefully of one word: whether their senses are the same, and which."""
        one, other = self.define_all([first, second], top=top)
        static, same = self.models.static, False
        if both := bool(one.glosses and other.glosses):
            ours, theirs = one.glosses[0], other.glosses[0]
            same = ours.text == theirs.text or (
                ours.origin == theirs.origin == "generated"
                and Wording(ours.text, static).agrees(Wording(theirs.text, static))
            )
        uses = [use.own_sentence() for use in uses_of([first, second], self.models.language)]
        return Comparison(
            "same" if same else "different" if both else "unknown",
            one.unsure or other.unsure,
            same,
            *head_cosines(uses, static.vectors, static.method),
            one,
            other,
        )

    def _checked(self, pos: str | None, top: int | None) -> str:
        if top is not None and not 1 <= top <= MOST_TOP:
            raise GlossatorError(f"--top must be from 1 to {MOST_TOP}.")
        if not (self.models.decoders or self.models.named_writer or self.dictionary):
            what = "Vectors alone" if self.models.has_vectors else "The encoder alone"
            raise GlossatorError(
                f"{what} cannot write a gloss. Add --dictionary, --model or --writer."
            )
        label, known = part_of_speech(pos or ""), {*USUAL_CLASSES, *self.models.parts_of_speech}
        known |= self.dictionary.parts_of_speech if self.dictionary and label else set()
        if label and label not in known:
            raise GlossatorError(
                f"There is no part of speech '{pos}'. Choose from: {', '.join(sorted(known))}."
            )
        return label

    def _listed(self, use: Use) -> list[Candidate]:
        dictionary = self.dictionary
        return candidates_for(use, dictionary, self.models.language) if dictionary else []

    def _queries(self, uses: Sequence[Use], pos: str) -> list[Query]:
        word = self.models.static.vectors.headword(uses[0])
        return [Query(word, pos, replace(use, lemma=word)) for use in uses[:_USES_FOR_WRITING]]

    def _pooled(self, given: list[Use], pos: str, top: int | None) -> Definition:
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
        counts = Counter(c.sense for use in uses for c in self._listed(use))
        listed = {c.sense: c for use in reversed(uses) for c in self._listed(use)}
        if candidates := [listed[s] for s in counts if counts[s] == max(counts.values())]:
            candidates = _of_class(candidates, pos)
        else:
            candidates = next(models.write([self._queries(uses, pos)], strict=True))
        choice = choose_once(models.encoder, uses, candidates)
        alone = (
            choice and next(choose(models.encoder, uses[:1], [candidates])) if uses[1:] else choice
        )
        reasons = next(self._reasons.of([alone])) if alone else []
        return self._definition(given[0], uses, pos, top, choice, reasons, not counts)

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

    def _defined(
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
            for (whole, _), (use, pos, own), choice in zip(batch, asked, choices, strict=True):
                words = next(reasons) if choice and because else []
                yield self._definition(whole, [use], pos, top, choice, words, not own)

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
        unfit, shift = bool(choice and choice.unfit), len(whole.before) - len(use.before)
        encoder = models.encoder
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
            fresh = choose_once(models.encoder, uses, written)
            glosses += fresh.glosses()[:1] if fresh else []
        (attention,) = attended_words([use], vectors, models.attention)
        return Definition(
            word=use.target,
            lemma=use.lemma or "",
            sentence=whole.sentence,
            start=len(whole.before),
            known=models.knows(use.lemma or ""),
            unsure=unfit or not glosses or glosses[0].score < UNSURE_BELOW,
            attention=[replace(w, start=w.start + shift, end=w.end + shift) for w in attention],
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
