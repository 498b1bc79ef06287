"""A person's changes to a draft. Each gives the senses anew, and touches no other sense."""

import math
import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from glossator.entry.draft import Apart, CitedUse, DraftEntry, DraftSense
from glossator.errors import GlossatorError
from glossator.reading.glosses import Gloss
from glossator.text.labels import part_of_speech
from glossator.text.target import check_text

Spot = tuple[str, int]
_JOINT = "; "


def new_key() -> str:
    """One that no sense ever had, so that text typed for another sense cannot land on it."""
    return f"own.{uuid.uuid4().hex[:12]}"


def marks(uses: Sequence[CitedUse]) -> list[str]:
    return [use.mark for use in uses]


def numbered(entry: DraftEntry, number: int) -> DraftSense:
    if not 1 <= number <= len(entry.senses):
        raise GlossatorError(f"'{entry.word}' has no sense {number}.")
    return entry.senses[number - 1]


def with_sense(entry: DraftEntry, sense: DraftSense) -> list[DraftSense]:
    return [sense if own.number == sense.number else own for own in entry.senses]


def _worded(senses: Sequence[DraftSense]) -> list[DraftSense]:
    return [sense for sense in senses if sense.reworded and sense.definition]


def _with_wording(sense: DraftSense, definition: str) -> DraftSense:
    """A wording that is changed is still for the uses that it was first written for."""
    is_changed = sense.definition and written_among(sense, sense.uses)
    written_for = sense.written_for if is_changed else marks(sense.uses)
    return replace(
        sense, definition=definition, reworded=True, draft=False, written_for=written_for
    )


def _likeness(clause: str, sense: DraftSense) -> float:
    return max(SequenceMatcher(None, clause, own).ratio() for own in sense.definition.split(_JOINT))


def _shared_out(definition: str, parts: list[DraftSense]) -> list[DraftSense]:
    """Each clause goes to the part whose wording it is most like, or else to the largest part."""
    takers = _worded(parts) or [max(parts, key=lambda part: len(part.uses))]
    clauses: dict[str, list[str]] = {part.key: [] for part in parts}
    for clause in definition.split(_JOINT):
        clauses[max(takers, key=partial(_likeness, clause)).key].append(clause)
    texts = (_JOINT.join(clauses[part.key]) for part in parts)
    return [reworded(part, text) if text else part for part, text in zip(parts, texts, strict=True)]


def reworded(sense: DraftSense, definition: str) -> DraftSense:
    check_text(definition, "definition")
    parts = sense.parts and _shared_out(definition.strip(), sense.parts)
    return replace(_with_wording(sense, definition.strip()), parts=parts)


def with_pos(sense: DraftSense, pos: str) -> DraftSense:
    check_text(pos, "part of speech")
    parts = sense.parts and [with_pos(sense.parts[0], pos), *sense.parts[1:]]
    return replace(sense, pos=part_of_speech(pos), pos_set=True, parts=parts)


def adopted(entry: DraftEntry, number: int, text: str, replacing: bool) -> DraftSense:
    """With one of its candidate glosses, and that gloss's id and part of speech."""
    sense = numbered(entry, number)
    if not (gloss := next((own for own in sense.glosses if own.text == text), None)):
        raise GlossatorError(f"Sense {number} has no such candidate gloss.")
    for other in (own for own in entry.senses if own is not sense):
        if other.definition == text or gloss.id in other.ids:
            raise GlossatorError(f"That is sense {other.number}. Merge the two instead.")
    if is_own_wording(sense) and not replacing:
        raise GlossatorError(f"Sense {number} has your own wording. Say that it is to be replaced.")
    return _with_gloss(sense, gloss)


def _with_gloss(sense: DraftSense, gloss: Gloss) -> DraftSense:
    """Of a merged sense, the part that brought the gloss takes it too."""
    pos = sense.pos if sense.pos_set else gloss.pos or sense.pos
    ids = sense.ids if gloss.id in sense.ids else []
    if parts := sense.parts:
        taker = max(parts, key=lambda part: (gloss.id in part.ids, gloss in part.glosses))
        parts = [_with_gloss(part, gloss) if part is taker else part for part in parts]
        ids = ids or [name for part in parts for name in part.ids]
    sense = replace(_with_wording(sense, gloss.text), pos=pos, label=gloss.label, parts=parts)
    if not gloss.id:
        return replace(sense, draft=True)
    ids = list(dict.fromkeys([gloss.id, *ids]))
    return replace(sense, id=gloss.id, ids=ids, fields=gloss.fields, in_dictionary=True)


def is_own_wording(sense: DraftSense) -> bool:
    candidates = (gloss.text for gloss in sense.glosses)
    return sense.reworded and sense.definition not in ("", *candidates)


def interleaved(senses: Sequence[DraftSense]) -> list[CitedUse]:
    """Their uses in one list, which still has the most typical first."""
    places = {use: at / len(s.uses) for s in senses for at, use in enumerate(s.uses)}
    return sorted(places, key=lambda use: places[use])


def glosses_of(senses: Sequence[DraftSense]) -> list[Gloss]:
    return list({gloss.text: gloss for sense in senses for gloss in sense.glosses}.values())


def merged(entry: DraftEntry, numbers: Sequence[int]) -> list[DraftSense]:
    """The largest sense names the whole. Reworded definitions are joined."""
    merging = [numbered(entry, number) for number in sorted(set(numbers))]
    if len(merging) < 2:
        raise GlossatorError("Choose two senses or more to merge.")
    ranked = sorted(merging, key=lambda sense: (not sense.definition, -len(sense.uses)))
    whole = replace(
        ranked[0],
        uses=placed(interleaved(merging)),
        ids=list(dict.fromkeys(name for sense in ranked for name in sense.ids)),
        glosses=glosses_of(ranked),
        parts=[replace(sense, left=[], right=[], examples=[]) for sense in ranked],
    )
    if chosen := next((sense for sense in ranked if sense.pos_set), None):
        whole = replace(whole, pos=chosen.pos, pos_set=True)
    if worded := _worded(ranked):
        whole = replace(
            whole,
            definition=_JOINT.join(dict.fromkeys(sense.definition for sense in worded)),
            reworded=True,
            draft=any(sense.draft for sense in worded),
            written_for=[mark for s in worded for mark in s.written_for or marks(s.uses)],
        )
    return [whole if s is merging[0] else s for s in entry.senses if s not in merging[1:]]


def unmerged(whole: DraftSense) -> list[DraftSense]:
    """The senses that were merged into it, each with the wording, ids and uses that it brought."""
    brought = {use.spot: at for at, part in enumerate(whole.parts) for use in part.uses}
    settled = [use for use in whole.uses if use.spot in brought]
    uses: list[list[CitedUse]] = [[] for _ in whole.parts]
    for use in whole.uses:
        # A use that came later follows its neighbour on the map.
        like = (
            use if use.spot in brought else min(settled, key=partial(_distance, use), default=use)
        )
        uses[brought.get(like.spot, 0)].append(use)
    first, *others = (
        replace(part, uses=placed(own), key=new_key())
        for part, own in zip(whole.parts, uses, strict=True)
    )
    taken = {name for part in whole.parts for name in part.ids}
    ids = first.ids + [name for name in whole.ids if name not in taken]
    return [replace(first, key=whole.key, ids=ids), *others]


def _distance(one: CitedUse, other: CitedUse) -> float:
    return math.dist((one.x, one.y), (other.x, other.y))


def remainder(whole: DraftSense, part: DraftSense) -> DraftSense:
    """What stays of a sense when this part is split off."""
    uses = placed(without(whole.uses, {use.spot for use in part.uses}))
    return replace(whole, uses=uses, ids=[name for name in whole.ids if name not in part.ids])


def written_among(sense: DraftSense, uses: Sequence[CitedUse]) -> set[Spot]:
    """Those of the uses that the sense's wording was written for."""
    written = set(sense.written_for)
    return {use.spot for use in uses if use.mark in written}


def placed(uses: Sequence[CitedUse]) -> list[CitedUse]:
    return [replace(use, placed=True) for use in uses]


def without(uses: Sequence[CitedUse], spots: Collection[Spot]) -> list[CitedUse]:
    return [use for use in uses if use.spot not in spots]


def moved(entry: DraftEntry, spots: Collection[Spot], number: int) -> DraftEntry:
    """From any sense, or from a deleted one."""
    target, deleted = numbered(entry, number), [a for a in entry.apart if a.kind == "deleted"]
    lists = [*(sense.uses for sense in entry.senses), *(own.uses for own in deleted)]
    found = {use.spot: use for uses in lists for use in uses if use.spot in spots}
    if not spots or len(found) < len(set(spots)):
        raise GlossatorError(f"'{entry.word}' has no such use.")
    senses = [
        replace(s, uses=without(s.uses, found) + placed([*found.values()]) * (s is target))
        for s in entry.senses
    ]
    rest = [replace(a, uses=(left := without(a.uses, found)), count=len(left)) for a in deleted]
    apart = [a for a in entry.apart if a.kind != "deleted"] + [a for a in rest if a.uses]
    return replace(entry, senses=senses, apart=apart)


def deleted(entry: DraftEntry, number: int) -> DraftEntry:
    """Its uses are set apart, from where they can be moved to another sense."""
    sense = numbered(entry, number)
    apart = [Apart("deleted", sense.definition, len(sense.uses), sense.uses)] * bool(sense.uses)
    senses = [own for own in entry.senses if own is not sense]
    return replace(entry, senses=senses, apart=entry.apart + apart)
