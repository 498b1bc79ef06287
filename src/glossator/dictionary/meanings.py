"""Joins the plain dictionary's meanings with the WordNet senses that they cover."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from glossator.dictionary.offence import with_usage
from glossator.dictionary.types import Sense
from glossator.text.keys import key_of


def _covered(
    own: Sense, by_id: dict[str | None, Sense], fine_senses: Callable[[str], list[Sense]]
) -> list[Sense]:
    assert own.meaning
    keys = own.meaning.covers
    if keys and by_id.keys().isdisjoint(keys):
        # WordNet may spell the word in another way, or have a phrase without its slots.
        by_id = {sense.id: sense for sense in fine_senses(key_of(keys[0].partition("%")[0]))}
    usage = dict(own.fields).get("usage", "")
    found = (with_usage(by_id[key], usage) for key in keys if key in by_id)
    return [replace(sense, meaning=own.meaning) for sense in found]


def in_meanings(senses: Sequence[Sense], fine_senses: Callable[[str], list[Sense]]) -> list[Sense]:
    """One word's senses, meaning by meaning, and then those that no meaning covers.

    A meaning is a sense itself only if it covers none.
    """
    others = [sense for sense in senses if not sense.meaning]
    by_id = {sense.id: sense for sense in others}
    joined = [
        sense
        for own in senses
        if own.meaning
        for sense in _covered(own, by_id, fine_senses) or [own]
    ]
    covered = {sense.id for sense in joined}
    return joined + [sense for sense in others if sense.id not in covered]
