"""The JSON API for entries and their edits."""

from collections.abc import Callable
from typing import Literal

from fastapi import APIRouter, Response

from glossator.entry.draft import DraftEntry, DraftSense
from glossator.entry.editing import numbered
from glossator.entry.exports import FORMATS, credited
from glossator.errors import GlossatorError
from glossator.text.keys import key_of
from glossator.web.edits import Revised
from glossator.web.refusals import Conflict
from glossator.web.routes import Request, attachment
from glossator.web.workbench import Workbench

_QUOTED = 200
Change = Callable[[DraftEntry], DraftEntry]


class Edit(Request):
    word: str
    revision: int


class Regroup(Edit):
    senses: int | None = None


class Merge(Edit):
    """With their `keys`, it is refused if those numbers now stand for other senses."""

    senses: list[int]
    keys: list[str] | None = None


class OfSense(Edit):
    """With a `key`, edits of other senses since `revision` do not get it refused."""

    sense: int
    key: str | None = None


class Reword(OfSense):
    definition: str


class SetPos(OfSense):
    pos: str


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


def _quoted(text: str) -> str:
    return f"“{text[:_QUOTED]}{'…' * (len(text) > _QUOTED)}”" if text else "(no definition)"


def _named(sense: DraftSense) -> str:
    return f"sense {sense.number} {_quoted(sense.definition)}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def edit_routes(bench: Workbench) -> APIRouter:
    api = APIRouter(prefix="/entry")

    def apply(
        edit: Edit, change: Change, action: Callable[[DraftEntry, DraftEntry], str]
    ) -> Revised:
        """`action` words the row in history, from the entry before and after."""

        def revise(current: Revised) -> Revised:
            changed = change(current.entry)
            return bench.edits.edit(current, changed, action(current.entry, changed))

        return bench.revise(edit.word, edit.revision, revise)

    def apply_to_sense(
        edit: OfSense,
        change: Callable[[DraftEntry, int], DraftEntry],
        action: Callable[[DraftSense], str],
    ) -> Revised:
        def revise(current: Revised) -> Revised:
            if current.revision == edit.revision:
                sense = numbered(current.entry, edit.sense)
            else:  # an edit of another sense may have changed its number
                sense = next(own for own in current.entry.senses if own.key == edit.key)
            if edit.key and sense.key != edit.key:
                raise Conflict(edit.word)
            return bench.edits.edit(current, change(current.entry, sense.number), action(sense))

        return bench.revise(edit.word, edit.revision, revise, edit.key)

    @api.post("/regroup")
    def regroup(edit: Regroup) -> Revised:
        return apply(
            edit,
            lambda entry: bench.drafter.regroup(entry, edit.senses),
            lambda old, new: f"regrouped {_counted(len(old.senses), 'sense')} as {len(new.senses)}",
        )

    @api.post("/merge")
    def merge(edit: Merge) -> Revised:
        def change(entry: DraftEntry) -> DraftEntry:
            keys = {sense.key for sense in entry.senses if sense.number in edit.senses}
            if edit.keys is not None and keys != set(edit.keys):
                raise Conflict(edit.word)
            return bench.drafter.merge(entry, edit.senses)

        return apply(
            edit,
            change,
            lambda old, _: f"merged {' with '.join(_named(numbered(old, n)) for n in edit.senses)}",
        )

    @api.post("/add")
    def add(edit: Add) -> Revised:
        return apply(
            edit,
            lambda entry: bench.drafter.add(entry, edit.definition, pos=edit.pos, id=edit.id),
            lambda _, new: f"added {_named(new.senses[-1])}",
        )

    @api.post("/reword")
    def reword(edit: Reword) -> Revised:
        return apply_to_sense(
            edit,
            lambda entry, number: bench.drafter.reword(entry, number, edit.definition),
            lambda sense: f"reworded sense {sense.number} as {_quoted(edit.definition)}",
        )

    @api.post("/pos")
    def set_pos(edit: SetPos) -> Revised:
        return apply_to_sense(
            edit,
            lambda entry, number: bench.drafter.set_pos(entry, number, edit.pos),
            lambda sense: f"set the part of speech of {_named(sense)} to {edit.pos[:40] or 'none'}",
        )

    @api.post("/adopt")
    def adopt(edit: Adopt) -> Revised:
        return apply_to_sense(
            edit,
            lambda entry, number: bench.drafter.adopt(entry, number, edit.gloss, edit.replacing),
            lambda sense: f"took the gloss {_quoted(edit.gloss)} for sense {sense.number}",
        )

    @api.post("/move")
    def move(edit: Move) -> Revised:
        return apply_to_sense(
            edit,
            lambda entry, number: bench.drafter.move(entry, edit.uses, number),
            lambda sense: f"moved {_counted(len(edit.uses), 'use')} to {_named(sense)}",
        )

    @api.post("/split")
    def split(edit: OfSense) -> Revised:
        return apply_to_sense(
            edit,
            lambda entry, number: bench.drafter.split(entry, number),
            lambda sense: f"split {_named(sense)}",
        )

    @api.post("/delete")
    def delete(edit: OfSense) -> Revised:
        return apply_to_sense(
            edit,
            lambda entry, number: bench.drafter.delete(entry, number),
            lambda sense: f"deleted {_named(sense)}",
        )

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
        # An entry that was stored with no credits gets them here.
        entries = [credited(entry, bench.dictionary) for entry in entries]
        return attachment(FORMATS[format](entries), f"{key_of(word)[:60] or 'entries'}.{format}")

    return api
