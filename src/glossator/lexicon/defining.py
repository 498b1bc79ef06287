"""What a word means in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from glossator.errors import GlossatorError
from glossator.lexicon.attending import AttendedWord, attended_words
from glossator.pipeline.generation import write_glosses
from glossator.pipeline.model import Model
from glossator.sources import ContextSource, GivenSource, PosSource, Query
from glossator.text.lemmas import lemma_of, part_of_speech
from glossator.text.target import Use
from glossator.text.tokens import normalise
from glossator.vectors.exchange import MODEL_VECTORS

_USES_AT_ONCE = 480


@dataclass(frozen=True)
class Gloss:
    text: str
    score: float
    origin: Literal["generated", "dictionary"]


@dataclass(frozen=True)
class Definition:
    """`word` stands at `start` in `sentence`. `known` says whether the model has its vector."""

    word: str
    lemma: str
    sentence: str
    start: int
    known: bool
    attention: list[AttendedWord]
    glosses: list[Gloss]


def check_reads_words(model: Model) -> None:
    if all(isinstance(source, GivenSource) for source in model.sources):
        raise GlossatorError(
            "This model reads only the embeddings that come in a file, not words in sentences. "
            "Use `glossator generate`, or train with --vectors."
        )


def _checked_pos(pos: str | None, model: Model) -> str:
    label = part_of_speech(pos or "")
    for source in model.sources:
        if label and isinstance(source, PosSource) and label not in source.labels:
            raise GlossatorError(
                f"There is no part of speech '{pos}'. Choose from: {', '.join(source.labels)}."
            )
    return label


def headword(use: Use, model: Model) -> str:
    """The user's lemma, or the lemmatiser's guess if that is a word the model knows."""
    if use.lemma:
        return use.lemma
    form = normalise(use.target)
    lemma = form if " " in form else lemma_of(form, model.language)
    return lemma if lemma in model.spaces.get(MODEL_VECTORS, ()) else form


def define_uses(
    models: Sequence[Model], uses: Sequence[Use], pos: str | None, top: int
) -> Iterator[Definition]:
    model, label = models[0], _checked_pos(pos, models[0])
    if not 1 <= top <= 100:
        raise GlossatorError("--top must be from 1 to 100.")
    context = next((source for source in model.sources if isinstance(source, ContextSource)), None)
    for start in range(0, len(uses), _USES_AT_ONCE):
        batch = [replace(u, lemma=headword(u, model)) for u in uses[start : start + _USES_AT_ONCE]]
        queries = [Query(use.lemma or "", label, use) for use in batch]
        attention: list[list[AttendedWord]] = [[] for _ in batch]
        if context:
            attention = attended_words(batch, model.spaces[context.space], context.method)
        written = write_glosses(models, queries, max(top, model.settings.beam))
        for use, query, words, found in zip(batch, queries, attention, written, strict=True):
            known = any(space.find_parts(query.word) for space in model.spaces.values())
            glosses = [Gloss(text, score, "generated") for text, score in found[:top]]
            yield Definition(
                use.target, query.word, use.sentence, len(use.before), known, words, glosses
            )
