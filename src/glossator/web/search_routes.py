"""The JSON API for searches of the corpus."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Response
from pydantic import Field

from glossator.change.comparing import MOST_TOP, Changes
from glossator.entry.draft import CitedUse
from glossator.errors import GlossatorError
from glossator.files.tables import table_bytes
from glossator.gaps.exports import glossary_of
from glossator.gaps.ranking import Gaps
from glossator.web.routes import Request, attachment
from glossator.web.searches import Kind, Search
from glossator.web.workbench import Workbench, Working

Top = Annotated[int, Field(ge=1, le=MOST_TOP)]
Rows = Iterator[dict[str, str]]


class AskGaps(Request):
    kind: str | None = None
    top: Top = 20


class AskChanges(Request):
    words: list[str] = Field([], max_length=200)
    top: Top | None = None


def _example(uses: list[dict[str, Any]]) -> str:
    return "".join(f"{use['sentence']} ({CitedUse(**use).cited})" for use in uses[:1])


def _change_rows(found: dict[str, Any]) -> Rows:
    for word in found["words"]:
        for sense in word["senses"]:
            row = {
                "word": word["word"],
                "change": str(word["change"]),
                "definition": sense["definition"],
                "machine-written": "yes" * sense["draft"],
            }
            sides = zip(found["corpora"], sense["shares"], sense["examples"], strict=True)
            for name, share, uses in sides:
                row |= {f"share in {name}": str(share), f"example in {name}": _example(uses)}
            yield row


def search_routes(bench: Workbench) -> APIRouter:
    api = APIRouter()

    @api.post("/gaps")
    def gaps(asked: AskGaps) -> Gaps:
        return bench.gaps(asked.kind, asked.top)

    @api.post("/change")
    def change(asked: AskChanges) -> Changes:
        return bench.changes(asked.words, asked.top)

    @api.get("/working")
    def working() -> Working:
        return bench.working

    @api.post("/searches/gaps")
    def start_gaps(asked: AskGaps) -> Search:
        return bench.searches.start(
            "gaps", asked.model_dump(), lambda report: bench.gaps(asked.kind, asked.top, report)
        )

    @api.post("/searches/change")
    def start_change(asked: AskChanges) -> Search:
        return bench.searches.start(
            "change",
            asked.model_dump(),
            lambda report: bench.changes(asked.words, asked.top, report),
        )

    @api.get("/searches")
    def searches(kind: Kind | None = None) -> list[Search]:
        return bench.searches.newest(kind)

    @api.get("/searches/{id}")
    def search(id: str) -> Search:
        return bench.searches.get(id)

    @api.post("/searches/{id}/cancel")
    def cancel(id: str) -> Search:
        return bench.searches.cancel(id)

    @api.get("/searches/{id}/export")
    def export(id: str, format: Literal["csv", "json"]) -> Response:
        search = bench.searches.get(id)
        if not (search.result and search.result["words"]):
            raise GlossatorError("This search has no words to export.")
        if format == "json":
            content = msgspec.json.format(msgspec.json.encode(search.result))
        elif search.kind == "gaps":
            content = glossary_of(msgspec.convert(search.result, Gaps), ",")
        else:
            content = table_bytes(list(_change_rows(search.result)), ",")
        return attachment(content, f"{search.kind}.{format}")

    return api
