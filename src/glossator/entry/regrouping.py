"""Carries a person's edits over to senses that were sorted afresh, however they were sorted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from glossator.entry.draft import DraftEntry, DraftSense
from glossator.entry.editing import Spot, glosses_of, interleaved, marks, new_key, without


def _is_arranged(sense: DraftSense) -> bool:
    """Whether a person merged it, split it, or moved uses to it."""
    return bool(sense.parts) or any(use.placed for use in sense.uses)


def edited(entry: DraftEntry) -> list[DraftSense]:
    return [s for s in entry.senses if s.reworded or s.pos_set or _is_arranged(s)]


def _held(sense: DraftSense, fresh: Sequence[DraftSense]) -> set[Spot]:
    """The uses that it must keep.

    These are the placed ones, and then its uses in one fresh sense after another, until it has
    most of its own uses and most of those that its wording was written for.
    """
    own, written = {use.spot: use.mark for use in sense.uses}, set(sense.written_for)
    held = {use.spot for use in sense.uses if use.placed}
    pieces = [{use.spot for use in group.uses} & own.keys() for group in fresh]
    for piece in sorted(pieces, key=len, reverse=True):
        held |= piece
        kept = sum(own[spot] in written for spot in held)
        if 2 * len(held) > len(own) and (not written or 2 * kept > len(written)):
            return held
    return set(own)


def _owner(
    group: DraftSense, by_id: dict[str, str], by_spot: dict[Spot, str], known: set[Spot]
) -> str | None:
    """The key of the edited sense that has a fresh sense's id, or else most of its uses."""
    if group.id and group.id in by_id:
        return by_id[group.id]
    votes = Counter(by_spot[use.spot] for use in group.uses if use.spot in by_spot)
    if 2 * votes.total() > sum(use.spot in known for use in group.uses):
        return votes.most_common(1)[0][0]
    return None


def with_edits(old: DraftEntry, fresh: Sequence[DraftSense]) -> list[DraftSense]:
    """Every edited sense stays. It takes in the fresh senses that are its own."""
    kept = edited(old)
    by_spot = {spot: sense.key for sense in kept for spot in _held(sense, fresh)}
    by_id = {name: s.key for s in kept for name in s.ids if name == s.id or _is_arranged(s)}
    known = {use.spot for sense in old.senses for use in sense.uses}
    owners = [_owner(group, by_id, by_spot, known) for group in fresh]
    places = {use.spot: use for group in fresh for use in group.uses}

    senses = []
    for sense in kept:
        homes = [group for group, key in zip(fresh, owners, strict=True) if key == sense.key]
        # Uses take their places on the new map.
        held = {
            use.spot: replace(places.get(use.spot, use), placed=use.placed)
            for use in sense.uses
            if by_spot.get(use.spot) == sense.key
        }
        uses = [
            held.pop(use.spot, use)
            for use in interleaved(homes)
            if by_spot.get(use.spot, sense.key) == sense.key
        ]
        ids = [name for name in sense.ids if name in by_id]
        ids += [name for home in homes for name in home.ids if name not in by_id]
        senses.append(
            replace(
                sense,
                uses=[*uses, *held.values()],
                ids=ids,
                glosses=glosses_of(homes or [sense]),
                in_dictionary=(homes or [sense])[0].in_dictionary,
                written_for=sense.written_for or marks(sense.uses) * sense.reworded,
            )
        )

    for group, owner in zip(fresh, owners, strict=True):
        if owner is None and (uses := without(group.uses, by_spot)):
            group = replace(group, uses=uses, ids=[n for n in group.ids if n not in by_id])
            if any(group.key == sense.key for sense in kept):
                group = replace(group, key=new_key())
            if any(group.definition == sense.definition for sense in kept):
                group = replace(group, definition="", draft=False)
            senses.append(group)
    return sorted(senses, key=lambda sense: -len(sense.uses))
