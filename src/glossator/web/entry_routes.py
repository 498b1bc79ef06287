"""The JSON API for entries, their edits, and searches of the corpus."""

from collections.abc import Callable
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import Field

from glossator.change.comparing import Changes
from glossator.entry.draft import DraftEntry
from glossator.entry.editing import numbered
from glossator.entry.exports import FORMATS
from glossator.errors import GlossatorError
from glossator.gaps.ranking import Gaps
from glossator.text.keys import key_of
from glossator.web.edits import Revised
from glossator.web.routes import Request
from glossator.web.workbench import Conflict, Workbench, Working

_QUOTED = 80


class Edit(Request):
    word: str
    revision: int


class Regroup(Edit):
    senses: int | None = None


class Merge(Edit):
    senses: list[int]


class OfSense(Edit):
    """With a `key`, it is refused if the sense of that number is no longer that one."""

    sense: int
    key: str | None = None


class Reword(OfSense):
    definition: str


class Adopt(OfSense):
    gloss: str
    replacing: bool = False


class Move(OfSense):
    """Each use is named by its sentence and start."""

    uses: list[tuple[str, int]]


class Add(Edit):
    definition: str = ""
    pos: str = ""
    id: str | None = None


class Restore(Edit):
    to: int


class AskGaps(Request):
    kind: str | None = None
    top: int = 20


class AskChanges(Request):
    words: list[str] = Field([], max_length=200)
    top: int | None = None


def edit_routes(bench: Workbench) -> APIRouter:
    api = APIRouter(prefix="/entry")

    def apply(edit: Edit, action: str, change: Callable[[DraftEntry], DraftEntry]) -> Revised:
        def revise(current: Revised) -> Revised:
            if (
                isinstance(edit, OfSense)
                and edit.key
                and numbered(current.entry, edit.sense).key != edit.key
            ):
                raise Conflict(edit.word)
            return bench.edits.edit(current, change(current.entry), action)

        return bench.revise(edit.word, edit.revision, revise)

    @api.post("/regroup")
    def regroup(edit: Regroup) -> Revised:
        return apply(edit, "regrouped", lambda e: bench.drafter.regroup(e, edit.senses))

    @api.post("/merge")
    def merge(edit: Merge) -> Revised:
        action = f"merged senses {', '.join(map(str, edit.senses))}"
        return apply(edit, action, lambda e: bench.drafter.merge(e, edit.senses))

    @api.post("/reword")
    def reword(edit: Reword) -> Revised:
        action = f"reworded sense {edit.sense}: {edit.definition[:_QUOTED]}"
        return apply(edit, action, lambda e: bench.drafter.reword(e, edit.sense, edit.definition))

    @api.post("/adopt")
    def adopt(edit: Adopt) -> Revised:
        asked = edit.sense, edit.gloss, edit.replacing
        action = f"took a gloss for sense {edit.sense}: {edit.gloss[:_QUOTED]}"
        return apply(edit, action, lambda e: bench.drafter.adopt(e, *asked))

    @api.post("/move")
    def move(edit: Move) -> Revised:
        action = f"moved uses to sense {edit.sense}"
        return apply(edit, action, lambda e: bench.drafter.move(e, edit.uses, edit.sense))

    @api.post("/split")
    def split(edit: OfSense) -> Revised:
        return apply(
            edit, f"split sense {edit.sense}", lambda e: bench.drafter.split(e, edit.sense)
        )

    @api.post("/add")
    def add(edit: Add) -> Revised:
        return apply(
            edit,
            "added a sense",
            lambda e: bench.drafter.add(e, edit.definition, pos=edit.pos, id=edit.id),
        )

    @api.post("/delete")
    def delete(edit: OfSense) -> Revised:
        action = f"deleted sense {edit.sense}"
        return apply(edit, action, lambda e: bench.drafter.delete(e, edit.sense))

    @api.post("/undo")
    def undo(edit: Edit) -> Revised:
        return bench.revise(edit.word, edit.revision, bench.edits.undo)

    @api.post("/redo")
    def redo(edit: Edit) -> Revised:
        return bench.revise(edit.word, edit.revision, bench.edits.redo)

    @api.post("/restore")
    def restore(edit: Restore) -> Revised:
        def revise(current: Revised) -> Revised:
            earlier = bench.edits.state(current, edit.to)
            return bench.edits.edit(current, earlier, f"restored revision {edit.to}")

        return bench.revise(edit.word, edit.revision, revise)

    return api


def entry_routes(bench: Workbench) -> APIRouter:
    api = APIRouter()

    @api.get("/entry")
    def entry(word: str) -> Revised:
        return bench.entry(word)

    @api.get("/entries")
    def edited_words() -> list[str]:
        return [entry.word for entry in bench.edits.entries()[0]]

    @api.get("/entries/damaged")
    def damaged_files() -> list[str]:
        return bench.edits.entries()[1]

    @api.get("/export")
    def export(format: Literal["json", "csv", "tsv", "md", "xml"], word: str = "") -> Response:
        """One word's entry or, with no word, every edited one that can be read."""
        entries = [bench.entry(word).entry] if word else bench.edits.entries()[0]
        if not entries:
            raise GlossatorError("No entry has been edited yet.")
        name = quote(f"{key_of(word)[:60] or 'entries'}.{format}")
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
        return Response(FORMATS[format](entries), 200, headers, "application/octet-stream")

    @api.post("/gaps")
    def gaps(asked: AskGaps) -> Gaps:
        return bench.gaps(**asked.model_dump())

    @api.post("/change")
    def change(asked: AskChanges) -> Changes:
        return bench.changes(asked.words, asked.top)

    @api.get("/working")
    def working() -> Working:
        return bench.working

    return api
