"""What a word means in a sentence, and whether it means the same in another."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from glossator.corpus.concordance import Concordance, check_headword
from glossator.define.answering import POOLED, Answerer, Definition
from glossator.define.comparing import Comparison, compared
from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.sources import DictionaryLike
from glossator.dictionary.types import ReadOptions
from glossator.documents.questions import Failure, Question, read_questions
from glossator.errors import GlossatorError
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.text.labels import USUAL_CLASSES, part_of_speech
from glossator.text.target import SentenceLike, parse_use, use_of, uses_of

if TYPE_CHECKING:
    from glossator.vectors.exchange import VectorsLike

MOST_TOP = 100


class Definer:
    """Loaded models, by default the bundled English ones. Keep it for as long as you can."""

    def __init__(
        self,
        model: Paths | Models | None = None,
        *,
        dictionary: DictionaryLike = None,
        vectors: "VectorsLike" = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        native: str | None = None,
        writer: str | None = None,
        attention: bool = True,
        encoding: str = "utf-8",
        columns: Columns | None = None,
        progress: Progress = silent,
    ) -> None:
        """`dictionary` may be a list, or empty for none. `encoding` and `columns` are for it.

        `native` is the language of the translations. Without `attention`, answers
        come sooner and lack Tiny Attention's weights.
        """
        if not isinstance(model, Models):
            model = Models(model, vectors, encoder, language, writer)
        how = ReadOptions(encoding, columns or {}, progress=progress)
        self.models, self.dictionary = model, model.dictionary(dictionary, how)
        self._answers = Answerer(model, model.reader(self.dictionary, native), attention)

    def define(
        self,
        sentence: SentenceLike | list[SentenceLike],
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
            return self._answers.pooled(uses_of(named, language), label, top)
        is_text = word is not None or not isinstance(sentence, tuple)
        use = (
            parse_use(cast(str, sentence), word, language)
            if is_text
            else use_of(sentence, language)
        )
        return self._answers.pooled([use], label, top)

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
        quoted = [quotation for quotation, _ in found.quotations(word)]
        return self._answers.pooled([citation.use for citation in citations], label, top, quoted)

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
        return self._answers.pooled([use for use, _ in questions], label, top)

    def define_all(
        self,
        sentences: Iterable[SentenceLike],
        *,
        pos: str | None = None,
        top: int | None = None,
        because: bool = True,
    ) -> Iterator[Definition]:
        """Many at once, much quicker. Every sentence is checked before the first answer."""
        uses, label = uses_of(sentences, self.models.language), self._checked(pos, top)
        self.models.check_language_of(use.sentence for use in uses)
        return self._answers.each([Question(use, label) for use in uses], top, because)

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
        answers = self._answers.each(
            [row for row in rows if isinstance(row, Question)], top, because
        )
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

    def compare(
        self, first: SentenceLike, second: SentenceLike, *, top: int | None = None
    ) -> Comparison:
        """Two uses, most usefully of one word: whether they mean the same, and what."""
        uses = uses_of([first, second], self.models.language)
        self._checked(None, top)
        self.models.check_language_of(use.sentence for use in uses)
        return compared(uses, self._answers, top)

    def _checked(self, pos: str | None, top: int | None) -> str:
        if top is not None and not 1 <= top <= MOST_TOP:
            raise GlossatorError(f"--top must be from 1 to {MOST_TOP}.")
        if not self.dictionary:
            self.models.check_can_define()
        label, known = part_of_speech(pos or ""), {*USUAL_CLASSES, *self.models.parts_of_speech}
        known |= self.dictionary.parts_of_speech if self.dictionary and label else set()
        if label and label not in known:
            raise GlossatorError(
                f"There is no part of speech '{pos}'. Choose from: {', '.join(sorted(known))}."
            )
        return label
