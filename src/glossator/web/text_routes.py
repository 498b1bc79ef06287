"""The JSON API for reading a text."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

import fastapi
from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field

from glossator.define.answering import Definition
from glossator.errors import GlossatorError
from glossator.tag import exports as tag_exports
from glossator.tag.corrections import in_every_meaning, with_sense
from glossator.tag.glossed_epub import write_glossed
from glossator.tag.known import Known
from glossator.tag.learner import USUAL_LEVEL, Learner
from glossator.tag.tagger import tagged
from glossator.tag.unlisted import Tagged
from glossator.tag.words import TaggedWord
from glossator.text.labels import check_language, language_of
from glossator.text.language import other_language
from glossator.text.tokens import printable
from glossator.vocabulary import exports as vocabulary_exports
from glossator.vocabulary.collecting import collect, title_of
from glossator.web.known_words import KnownWords
from glossator.web.outline import ShownSentence, shown
from glossator.web.routes import Request, attachment
from glossator.web.tagging import GradedWord, Tagging
from glossator.web.texts import PASTED, Text, sources_of, spot
from glossator.web.workbench import Workbench

_MOST_AT_ONCE, _SENTENCES_JUDGED = 200, 500
_UNDETERMINED = "und"
Number = Annotated[int, Query(ge=0)]


class Word(Request):
    sentence: int
    start: int


class Choose(Word):
    """A `sense`'s id, the reader's own `hint`, or a `written` gloss. None takes the choice back."""

    sense: str | None = None
    hint: str = Field("", max_length=200)
    written: str = Field("", max_length=1000)


class Split(Word):
    apart: bool


class SetLanguage(Request):
    language: str


class Know(Request):
    lemma: str
    known: bool
    language: str = ""


async def _body(request: fastapi.Request) -> bytes:
    return await request.body()


def _known(bench: Workbench, language: str) -> KnownWords:
    code = language_of(check_language(language)) if language else bench.models.language
    return KnownWords(bench.texts.folder, code)


def _opened(bench: Workbench, id: str, native: str | None) -> tuple[Text, Tagging]:
    with bench.turn():
        text = bench.texts.get(id)
        return text, bench.tagging(id, bench.desk(native, text.language))


def text_routes(bench: Workbench) -> APIRouter:
    api, texts = APIRouter(), bench.texts

    @api.post("/texts")
    def add(data: Annotated[bytes, Depends(_body)], name: str = PASTED) -> Text:
        """The body is the file itself. An English server tells its language from a sample."""
        language = bench.models.language
        sources = sources_of(data, name[-200:], language)
        sample = [own.text for own in sources[:: 1 + len(sources) // _SENTENCES_JUDGED]]
        if bench.models.language_fault(sample):
            language = other_language(sample) or _UNDETERMINED
        bench.tagging.cache_clear()
        return texts.add(sources, name[-200:], language, data)

    @api.get("/texts")
    def newest() -> list[Text]:
        return texts.newest()

    @api.get("/texts/{id}")
    def get(id: str) -> Text:
        return texts.get(id)

    @api.post("/texts/{id}/remove")
    def remove(id: str) -> None:
        texts.remove(id)
        bench.tagging.cache_clear()

    @api.post("/texts/{id}/language")
    def set_language(id: str, asked: SetLanguage) -> Text:
        language = language_of(check_language(asked.language))
        return texts.change(id, lambda text: replace(text, language=language))

    @api.get("/texts/{id}/sentences")
    def sentences(id: str, first: Number, end: Number) -> list[ShownSentence]:
        return list(shown(texts.sources(id)[first:end]))

    @api.get("/known")
    def known(language: str = "") -> list[str]:
        return _known(bench, language).words()

    @api.post("/known")
    def know(asked: Know) -> list[str]:
        return _known(bench, asked.language).mark(asked.lemma, asked.known)

    return api


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _with_choice(text: Text, asked: Choose, phrase: tuple[int, int] | None) -> Text:
    key = spot(asked.sentence, asked.start)
    text = text.without({key})
    if asked.sense:
        text.choices[key] = asked.sense
    elif hint := _one_line(asked.hint):
        text.hints[key] = hint
    elif written := _one_line(asked.written):
        text.written[key] = written
    # A phrase that only a choice held apart stays apart when that choice is changed.
    apart = [spot(asked.sentence, phrase[0])] if phrase else []
    return replace(text, apart=sorted({*text.apart, *apart}))


def _split(text: Text, asked: Split, start: int, end: int) -> Text:
    """What was said of the phrase is not said of its words, nor the other way round."""
    key, spots = spot(asked.sentence, start), {spot(asked.sentence, at) for at in range(start, end)}
    apart = {*text.apart, key} if asked.apart else {*text.apart} - {key}
    return replace(text.without(spots), apart=sorted(apart))


def reading_routes(bench: Workbench) -> APIRouter:
    api = APIRouter(prefix="/texts/{id}")

    @api.get("/words")
    def words(
        id: str, first: Number, end: Number, native: str | None = None
    ) -> list[list[GradedWord]]:
        with bench.turn():
            text, tagging = _opened(bench, id, native)
            return tagging.words(text, first, min(end, first + _MOST_AT_ONCE))

    @api.post("/define")
    def define(id: str, asked: Word, native: str | None = None) -> Definition:
        with bench.turn():
            text, tagging = _opened(bench, id, native)
            return tagging.definition(text, asked.sentence, asked.start)

    @api.post("/meanings")
    def meanings(id: str, asked: Word, native: str | None = None) -> list[TaggedWord]:
        with bench.turn():
            text, tagging = _opened(bench, id, native)
            own = tagging.word_at(text, asked.sentence, asked.start)
            return in_every_meaning(tagging.as_read(asked.sentence, own), tagging.desk.explainer)

    @api.post("/choose")
    def choose(id: str, asked: Choose, native: str | None = None) -> GradedWord:
        if sum(map(bool, [asked.sense, asked.hint, asked.written])) > 1:
            raise GlossatorError("Give only one of sense, hint and written.")
        with bench.turn():
            text, tagging = _opened(bench, id, native)
            own = tagging.word_at(text, asked.sentence, asked.start)
            read = tagging.as_read(asked.sentence, own)
            if asked.sense:  # one that the word lacks is refused
                with_sense(read, asked.sense, tagging.desk.explainer)
            text = bench.texts.change(id, lambda text: _with_choice(text, asked, own.phrase))
            return tagging.word_at(text, asked.sentence, asked.start)

    @api.post("/split")
    def split(id: str, asked: Split, native: str | None = None) -> list[GradedWord]:
        """Takes a phrase apart, or joins it again. Gives its sentence's words."""
        with bench.turn():
            text, tagging = _opened(bench, id, native)
            own = tagging.word_at(text, asked.sentence, asked.start)
            if not (own.is_phrase if asked.apart else own.phrase):
                raise GlossatorError(f"'{own.word.text}' is no phrase, or is that way already.")
            if asked.apart and not tagging.words_in(asked.sentence, own.word):
                raise GlossatorError(f"No word of '{own.word.text}' has a meaning of its own here.")
            span = own.phrase or (own.word.start, own.word.end)
            text = bench.texts.change(id, lambda text: _split(text, asked, *span))
            return tagging.words(text, asked.sentence, asked.sentence + 1)[0]

    return api


def export_routes(bench: Workbench) -> APIRouter:
    api = APIRouter(prefix="/texts/{id}")

    def whole(text: Text, tagging: Tagging) -> Tagged:
        """Other questions are answered between its parts."""

        def words() -> Iterator[list[GradedWord]]:
            for part in text.parts:
                with bench.turn():
                    found = tagging.words(text, part.first, part.end)
                yield from found

        pairs = zip(bench.texts.sources(text.id), words(), strict=True)
        return ((source, [own.word for own in found]) for source, found in pairs)

    def known(text: Text) -> Known:
        return Known(frozenset(_known(bench, text.language).words()))

    def hard(text: Text, tagging: Tagging, level: str | None) -> Tagged:
        learner = Learner(tagging.desk.tagger.dictionary, level, known(text))
        return ((source, learner.lacking(words)) for source, words in whole(text, tagging))

    def written(text: Text, tagging: Tagging, format: str, level: str | None) -> bytes:
        found, dictionary = hard(text, tagging, level), tagging.desk.tagger.dictionary
        return "".join(tag_exports.written(found, format, dictionary, level)).encode()

    @api.get("/vocabulary")
    def vocabulary(
        id: str,
        format: Literal["csv", "html", "md", "apkg", "json"],
        level: str | None = None,
        native: str | None = None,
    ) -> Response:
        text, tagging = _opened(bench, id, native)
        title, read = title_of(text.name), (tagged(*pair) for pair in whole(text, tagging))
        dictionary = tagging.desk.tagger.dictionary
        found = collect(read, dictionary, level=level, known=known(text), title=title)
        return attachment(vocabulary_exports.FORMATS[format](found), f"{title}.{format}")

    @api.get("/tags")
    def tags(
        id: str,
        format: Literal["jsonl", "conllu", "key", "csv", "html"],
        level: str | None = None,
        native: str | None = None,
    ) -> Response:
        return attachment(written(*_opened(bench, id, native), format, level), f"tagged.{format}")

    @api.get("/book")
    def book(id: str, level: str | None = None, native: str | None = None) -> Response:
        """The EPUB that was opened, with hints. Any other text becomes a page."""
        text, tagging = _opened(bench, id, native)
        name = f"{title_of(text.name)} glossed"
        level = level or (USUAL_LEVEL if tagging.desk.levels else None)
        if not text.is_epub:
            return attachment(written(text, tagging, "html", level), f"{name}.html")
        found, dictionary = hard(text, tagging, level), tagging.desk.tagger.dictionary
        write_glossed(bench.texts.book(text.id), found, dictionary, out := io.BytesIO(), "utf-8")
        return attachment(out.getvalue(), f"{name}.epub")

    return api
