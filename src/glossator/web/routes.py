"""The JSON API for words, texts and probes."""

from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from glossator.define.answering import Definition
from glossator.define.definer import Comparison
from glossator.dictionary.types import NATIVE_LANGUAGES
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.files.opening import distinct_names
from glossator.find.finder import Found
from glossator.tag import exports as tag_exports
from glossator.tag.running import Job
from glossator.tag.sources import sources_in_text
from glossator.tag.tagger import TaggedSentence
from glossator.text.labels import language_of
from glossator.text.lemmas import lemma_of
from glossator.text.target import SentenceLike, occurrences, use_of
from glossator.web.desks import READABLE
from glossator.web.probing import ProbeState
from glossator.web.workbench import Workbench

# The report has its style inline, and may run nothing.
_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


class Request(BaseModel, extra="forbid", str_max_length=100_000):
    pass


class Target(Request):
    """The word is marked with asterisks, named, or given by its span in code points."""

    sentence: str
    word: str | None = None
    span: tuple[int, int] | None = None

    def marked(self) -> SentenceLike:
        if self.span and self.word:
            raise GlossatorError("Give word or span, not both.")
        if self.span:
            return self.sentence, self.span
        return (self.sentence, self.word) if self.word else self.sentence


class Define(Target):
    """`more` uses of the word are pooled with it."""

    more: list[Target] = Field([], max_length=200)
    pos: str | None = None
    top: int | None = None


class Compare(Request):
    first: Target
    second: Target
    top: int | None = None


class Locate(Request):
    target: Target
    sentence: str


class Find(Request):
    description: str
    pos: str | None = None
    prefix: str | None = None
    length: int | None = None
    top: int = 10
    offensive: bool = False


class Explain(Request):
    """Each sense is named by its word and its id."""

    senses: list[tuple[str, str]]


@dataclass(frozen=True)
class Explained:
    hint: str = ""
    translation: tuple[str, ...] = ()


class Text(Request):
    text: str


class Tag(Text):
    """`most` sentences from number `first` on, so that a page can show them as they come."""

    first: Annotated[int, Field(ge=0)] = 0
    most: Annotated[int, Field(ge=1)] | None = None


class ExportTags(Text):
    format: Literal["jsonl", "conllu", "key", "csv", "html"]


@dataclass(frozen=True)
class Tagged:
    """`next` is the first sentence still to ask for, if any."""

    sentences: list[TaggedSentence]
    next: int | None


class StartProbe(Request):
    steps: Annotated[int, Field(ge=1, le=100_000)] = 500


@dataclass(frozen=True)
class Status:
    """The names of what the server was started with."""

    corpus: list[str]
    dictionary: str | None
    probe: list[str]
    edits: str
    """Names the folder of edits, for a page to keep unsaved text under."""
    corpus_id: str | None
    language: str
    languages: list[str]
    """Those that a text may be given."""
    native: str
    natives: list[str]
    lacks_writer: bool


def attachment(content: bytes, name: str) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, 200, headers, "application/octet-stream")


def word_routes(bench: Workbench) -> APIRouter:
    api = APIRouter()

    @api.get("/status")
    def status() -> Status:
        listed = bench.dictionary
        return Status(
            distinct_names(bench.corpus),
            ", ".join(listed.names) if listed else None,
            bench.probe.state.vectors,
            store.digest_of(str(bench.edits.folder.resolve()))[:16],
            bench.searches.corpus_id,
            bench.models.language,
            list(dict.fromkeys([bench.models.language, *READABLE])),
            language_of(bench.native or "en"),
            ["en", *NATIVE_LANGUAGES],
            bool(bench.models.writer_to_get),
        )

    @api.post("/define")
    def define(asked: Define, native: str | None = None) -> Definition:
        uses: list[SentenceLike] = [target.marked() for target in (asked, *asked.more)]
        with bench.turn():
            return bench.desk(native).definer.define(
                uses if asked.more else uses[0], pos=asked.pos, top=asked.top
            )

    @api.post("/compare")
    def compare(asked: Compare, native: str | None = None) -> Comparison:
        with bench.turn():
            uses = asked.first.marked(), asked.second.marked()
            return bench.desk(native).definer.compare(*uses, top=asked.top)

    @api.post("/locate")
    def locate(asked: Locate) -> list[tuple[int, int]]:
        """Where the target's word or phrase stands in another sentence, in any of its forms."""
        language = bench.models.language
        words = use_of(asked.target.marked(), language).target.split()
        forms = " ".join(words), " ".join(lemma_of(word.lower(), language) for word in words)
        return sorted(
            {span for own in forms for span in occurrences(asked.sentence, own, language)}
        )

    @api.post("/tag")
    def tag(asked: Tag, native: str | None = None) -> Tagged:
        sources = list(sources_in_text(asked.text))
        end = asked.first + (asked.most or len(sources))
        with bench.turn():
            found = list(bench.desk(native).tagger.tag_sources(sources[asked.first : end]))
        return Tagged(found, end if end < len(sources) else None)

    @api.post("/tag/export")
    def export_tags(asked: ExportTags, native: str | None = None) -> Response:
        with bench.turn():
            tagger = bench.desk(native).tagger
            found = Job(sources_in_text(asked.text), tagger, {}).run()
            text = "".join(tag_exports.written(found, asked.format, tagger.dictionary, None))
        return Response(text, 200, media_type="application/octet-stream")

    @api.post("/find")
    def find(asked: Find, native: str | None = None) -> Found:
        with bench.turn():
            return bench.desk(native).finder.find(**asked.model_dump())

    @api.post("/hints")
    def hints(asked: Explain, native: str | None = None) -> list[Explained]:
        """For the senses of stored entries and searches, which outlast a choice of language."""
        explainer = bench.desk(native).explainer
        senses = (explainer.sense_named(*own) for own in asked.senses)
        return [Explained(*explainer.of(own)[:2]) if own else Explained() for own in senses]

    return api


def probe_routes(bench: Workbench) -> APIRouter:
    api = APIRouter()

    @api.get("/probe")
    def state() -> ProbeState:
        return bench.probe.state

    @api.post("/probe")
    def start(asked: StartProbe) -> ProbeState:
        bench.probe.start(asked.steps)
        return bench.probe.state

    @api.get("/probe/report")
    def report() -> Response:
        if not bench.probe.report.exists():
            raise GlossatorError("No probe has finished yet.")
        headers = {"content-security-policy": _REPORT_POLICY}
        return Response(bench.probe.report.read_bytes(), 200, headers, "text/html")

    return api
