"""The JSON API for reading a text."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath
from typing import Annotated, Literal

import fastapi
from fastapi import APIRouter, Depends, Query, Response

from glossator.dictionary.index import Dictionary
from glossator.errors import GlossatorError
from glossator.tag import exports as tag_exports
from glossator.tag.corrections import with_sense
from glossator.tag.known import Known
from glossator.tag.learner import Learner
from glossator.tag.levels import Levels
from glossator.tag.sources import opens_paragraph
from glossator.tag.tagger import tagged
from glossator.tag.words import TaggedWord
from glossator.text.sentence import Sentence
from glossator.vocabulary import exports as vocabulary_exports
from glossator.vocabulary.collecting import collect
from glossator.web.routes import Request, attachment
from glossator.web.texts import PASTED, Text, sources_of
from glossator.web.workbench import Workbench

_MOST_AT_ONCE = 200
Number = Annotated[int, Query(ge=0)]


@dataclass(frozen=True)
class ShownSentence:
    text: str
    place: str
    opens_paragraph: bool


@dataclass(frozen=True)
class GradedWord:
    """`grade` counts from 0 for A1. It is -1 for a name, and None if the language has no levels."""

    word: TaggedWord
    grade: int | None
    chosen: bool


class Choose(Request):
    """No `sense` takes the choice back."""

    sentence: int
    start: int
    sense: str | None = None


class Know(Request):
    lemma: str
    known: bool


async def _body(request: fastapi.Request) -> bytes:
    return await request.body()


@lru_cache(1)
def _levels(dictionary: Dictionary) -> Levels | None:
    try:
        return Levels(dictionary)
    except GlossatorError:
        return None


def _graded(bench: Workbench, text: Text, first: int, end: int) -> list[list[GradedWord]]:
    """With the reader's own choices, as far as the dictionary still has them."""

    def graded(word: TaggedWord, sense: str | None) -> GradedWord:
        if sense:
            with suppress(GlossatorError):
                word = with_sense(word, sense, bench.tagger.reader.explainer)
        return GradedWord(word, levels.grade(word) if levels else None, word.id == sense)

    with bench.turn():
        levels = _levels(bench.tagger.dictionary)
        return [
            [graded(word, text.choices.get(f"{number}:{word.start}")) for word in words]
            for number, words in bench.texts.tagging(text.id, bench.tagger)
            .words(first, end)
            .items()
        ]


def _whole(bench: Workbench, text: Text) -> Iterator[tuple[Sentence, list[TaggedWord]]]:
    sources = bench.texts.sources(text.id)
    for part in text.parts:
        found = _graded(bench, text, part.first, part.end)
        for source, words in zip(sources[part.first : part.end], found, strict=True):
            yield source, [own.word for own in words]


def text_routes(bench: Workbench) -> APIRouter:
    api, texts = APIRouter(), bench.texts

    @api.post("/texts")
    def add(data: Annotated[bytes, Depends(_body)], name: str = PASTED) -> Text:
        """The body is the file itself."""
        sources = sources_of(data, name[-200:], bench.tagger.models.language)
        next(bench.tagger.batches(sources))  # which refuses a text in another language
        return texts.add(sources, name[-200:])

    @api.get("/texts")
    def newest() -> list[Text]:
        return texts.newest()

    @api.get("/texts/{id}")
    def get(id: str) -> Text:
        return texts.get(id)

    @api.post("/texts/{id}/remove")
    def remove(id: str) -> None:
        texts.remove(id)

    @api.get("/texts/{id}/sentences")
    def sentences(id: str, first: Number, end: Number) -> list[ShownSentence]:
        own = texts.sources(id)[first:end]
        return [
            ShownSentence(source.written, source.document, opens_paragraph(source, before))
            for before, source in zip([None, *own], own, strict=False)
        ]

    @api.get("/texts/{id}/words")
    def words(id: str, first: Number, end: Number) -> list[list[GradedWord]]:
        return _graded(bench, texts.get(id), first, min(end, first + _MOST_AT_ONCE))

    @api.post("/texts/{id}/choose")
    def choose(id: str, asked: Choose) -> GradedWord:
        def word() -> GradedWord:
            found = _graded(bench, texts.get(id), max(asked.sentence, 0), asked.sentence + 1)
            for own in (own for words in found for own in words if own.word.start == asked.start):
                return own
            raise GlossatorError("No word with a sense starts there.")

        if asked.sense:
            with_sense(word().word, asked.sense, bench.tagger.reader.explainer)  # or it is refused
        texts.choose(id, f"{asked.sentence}:{asked.start}", asked.sense)
        return word()

    @api.get("/texts/{id}/vocabulary")
    def vocabulary(
        id: str, format: Literal["csv", "html", "md", "apkg", "json"], level: str | None = None
    ) -> Response:
        text, known = texts.get(id), Known(frozenset(bench.known.words()))
        title, read = PurePath(text.name).stem, (tagged(*pair) for pair in _whole(bench, text))
        found = collect(read, bench.tagger.dictionary, level=level, known=known, title=title)
        return attachment(vocabulary_exports.FORMATS[format](found), f"{title}.{format}")

    @api.get("/texts/{id}/tags")
    def tags(
        id: str, format: Literal["jsonl", "conllu", "key", "csv", "html"], level: str | None = None
    ) -> Response:
        dictionary = bench.tagger.dictionary
        hard = Learner(dictionary, level).lacking
        found = ((source, hard(words)) for source, words in _whole(bench, texts.get(id)))
        content = "".join(tag_exports.written(found, format, dictionary, level))
        return attachment(content.encode(), f"tagged.{format}")

    @api.get("/known")
    def known() -> list[str]:
        return bench.known.words()

    @api.post("/known")
    def know(asked: Know) -> list[str]:
        return bench.known.mark(asked.lemma, asked.known)

    return api
