"""A person's changes to a draft. Each gives the senses anew, and touches no other sense."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from glossator.entry.draft import Apart, CitedUse, DraftEntry, DraftSense
from glossator.errors import GlossatorError
from glossator.text.target import check_text

Spot = tuple[str, int]
_IDENTITY = "definition", "reworded", "pos", "id", "fields", "key", "draft", "label"


def numbered(entry: DraftEntry, number: int) -> DraftSense:
    if not 1 <= number <= len(entry.senses):
        raise GlossatorError(f"'{entry.word}' has no sense {number}.")
    return entry.senses[number - 1]


def with_sense(entry: DraftEntry, sense: DraftSense) -> list[DraftSense]:
    return [sense if own.number == sense.number else own for own in entry.senses]


def reworded(sense: DraftSense, definition: str) -> DraftSense:
    check_text(definition, "definition")
    return replace(sense, definition=definition.strip(), reworded=True, draft=False)


def adopted(entry: DraftEntry, number: int, text: str, replacing: bool) -> DraftSense:
    """With one of its candidate glosses, and that gloss's part of speech and id."""
    sense = numbered(entry, number)
    if not (gloss := next((own for own in sense.glosses if own.text == text), None)):
        raise GlossatorError(f"Sense {number} has no such candidate gloss.")
    for other in (own for own in entry.senses if own is not sense):
        if other.definition == text or gloss.id in other.ids:
            raise GlossatorError(f"That is sense {other.number}. Merge the two instead.")
    if is_own_wording(sense) and not replacing:
        raise GlossatorError(f"Sense {number} has your own wording. Say that it is to be replaced.")
    sense = replace(reworded(sense, text), pos=gloss.pos or sense.pos, label=gloss.label)
    if not gloss.id:
        return replace(sense, draft=True)
    ids = [gloss.id, *(own for own in sense.ids if own != gloss.id and gloss.id in sense.ids)]
    return replace(sense, id=gloss.id, ids=ids, fields=gloss.fields, in_dictionary=True)


def is_own_wording(sense: DraftSense) -> bool:
    candidates = (gloss.text for gloss in sense.glosses)
    return sense.reworded and sense.definition not in ("", *candidates)


def merged(entry: DraftEntry, numbers: Sequence[int]) -> list[DraftSense]:
    """The largest sense names the whole. Reworded definitions are joined."""
    merging = [numbered(entry, number) for number in sorted(set(numbers))]
    if len(merging) < 2:
        raise GlossatorError("Choose two senses or more to merge.")
    worded = [sense for sense in merging if sense.reworded and sense.definition]
    lead = max(worded or merging, key=lambda sense: (bool(sense.definition), len(sense.uses)))
    places = {use: at / len(s.uses) for s in merging for at, use in enumerate(s.uses)}
    whole = replace(
        lead,
        definition="; ".join(dict.fromkeys(s.definition for s in worded)) or lead.definition,
        draft=any(sense.draft for sense in worded or [lead]),
        uses=sorted(places, key=lambda use: places[use]),
        ids=list(dict.fromkeys(name for sense in [lead, *merging] for name in sense.ids)),
        glosses=list({g.text: g for sense in [lead, *merging] for g in sense.glosses}.values()),
    )
    return [whole if s is merging[0] else s for s in entry.senses if s not in merging[1:]]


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


def edited(entry: DraftEntry) -> list[DraftSense]:
    return [s for s in entry.senses if s.reworded or any(use.placed for use in s.uses)]


def _home(sense: DraftSense, old: DraftEntry, free: Sequence[DraftSense]) -> DraftSense | None:
    """The new sense with its id, or else the one that is mostly made of its uses."""
    owners = {use.spot: own.key for own in old.senses for use in own.uses}
    votes = {own.key: Counter(owners.get(use.spot) for use in own.uses) for own in free}
    fitting = [
        own
        for own in free
        if (count := votes[own.key][sense.key])
        and (
            (sense.id and own.id == sense.id)
            or 2 * count > votes[own.key].total() - votes[own.key][None]
        )
    ]
    return max(fitting, key=lambda s: (s.id == sense.id, votes[s.key][sense.key]), default=None)


def with_edits(old: DraftEntry, fresh: Sequence[DraftSense]) -> list[DraftSense]:
    """A wording never passes to another sense. One that finds no home keeps its own uses."""
    free, kept, held = list(fresh), [], set[Spot]()
    for sense in sorted(edited(old), key=lambda sense: -len(sense.uses)):
        own = sense.uses
        if home := _home(sense, old, free):
            free.remove(home)
            own = [use for use in sense.uses if use.placed]
            ids = list(dict.fromkeys([*filter(None, [sense.id]), *home.ids]))
            sense = replace(home, ids=ids, **{name: getattr(sense, name) for name in _IDENTITY})
        kept.append((sense, own))
        held |= {use.spot for use in own}
    # Uses keep their places on the new map.
    places = {use.spot: use for sense in fresh for use in sense.uses}
    senses = [
        replace(
            sense,
            uses=without(sense.uses, held)
            + [replace(places.get(use.spot, use), placed=use.placed) for use in own],
        )
        for sense, own in kept
    ]
    for sense in (replace(own, uses=without(own.uses, held)) for own in free):
        ids = [name for name in sense.ids if all(name not in s.ids for s, _ in kept)]
        if any(
            sense.key == s.key or sense.definition == s.definition or sense.id in s.ids
            for s, _ in kept
        ):
            key = f"{sense.key}.{len(senses)}"
            sense = replace(sense, definition="", id=None, fields={}, draft=False, key=key)
        senses += [replace(sense, ids=ids)] * bool(sense.uses)
    return sorted(senses, key=lambda sense: -len(sense.uses))
