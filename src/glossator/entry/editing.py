"""A person's changes to a draft. Each gives the senses anew, and touches no other sense."""

import math
import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace

from glossator.entry.draft import Apart, CitedUse, DraftEntry, DraftSense
from glossator.errors import GlossatorError
from glossator.reading.glosses import Gloss
from glossator.text.labels import part_of_speech
from glossator.text.target import check_text

Spot = tuple[str, int]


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


def reworded(sense: DraftSense, definition: str) -> DraftSense:
    check_text(definition, "definition")
    sense = replace(sense, definition=definition.strip(), reworded=True, draft=False)
    return replace(sense, written_for=marks(sense.uses), parts=[])


def with_pos(sense: DraftSense, pos: str) -> DraftSense:
    check_text(pos, "part of speech")
    return replace(sense, pos=part_of_speech(pos), pos_set=True)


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
    pos = sense.pos if sense.pos_set else gloss.pos or sense.pos
    sense = replace(reworded(sense, text), pos=pos, label=gloss.label)
    if not gloss.id:
        return replace(sense, draft=True)
    ids = [gloss.id, *(own for own in sense.ids if own != gloss.id and gloss.id in sense.ids)]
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


def _worded_as(sense: DraftSense, parts: list[DraftSense]) -> DraftSense:
    return replace(
        sense,
        definition="; ".join(dict.fromkeys(part.definition for part in parts)),
        reworded=True,
        draft=any(part.draft for part in parts),
        written_for=[mark for part in parts for mark in part.written_for or marks(part.uses)],
        parts=parts if len(parts) > 1 else [],
    )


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
    )
    if chosen := next((sense for sense in ranked if sense.pos_set), None):
        whole = with_pos(whole, chosen.pos)
    if worded := [sense for sense in ranked if sense.reworded and sense.definition]:
        whole = _worded_as(whole, [part for sense in worded for part in sense.parts or [sense]])
    return [whole if s is merging[0] else s for s in entry.senses if s not in merging[1:]]


def unmerged(whole: DraftSense) -> list[DraftSense]:
    """Its last part leaves, with the wording, ids and uses that it brought."""
    *others, part = whole.parts
    brought = {use.spot for use in part.uses}
    settled = [use for use in whole.uses if use.placed] or whole.uses

    def leaves(use: CitedUse) -> bool:
        if not use.placed:  # a regrouping added it, so it follows its neighbour on the map
            use = min(settled, key=lambda other: math.dist((use.x, use.y), (other.x, other.y)))
        return use.spot in brought

    part = replace(part, uses=placed([*filter(leaves, whole.uses)]), key=new_key())
    rest = _worded_as(remainder(whole, part), others)
    if part.pos_set and part.pos == whole.pos:  # the whole may have had it from this part alone
        source = next((own for own in others if own.pos_set), others[0])
        rest = replace(rest, pos=source.pos, pos_set=source.pos_set)
    return [rest, part]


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
