"""The evidence that a phrase is meant, and that Wiktionary has a meaning which others lack."""

import math
from functools import lru_cache

import numpy as np

from glossator.dictionary.phrases import Phrase
from glossator.encoders.encoder import BAR_SCALE, KINDS
from glossator.reading.hearing import Hearing
from glossator.reading.menus import Menu
from glossator.reading.reading import Reading
from glossator.reading.weights import logit

_AT_VERB = KINDS.index("verb")


def phrase_evidence(
    hearing: Hearing, phrase: Phrase, reading: Reading, is_term: bool, has_plain: bool
) -> dict[str, float]:
    """`reading` has the phrase's senses weighed."""
    menu = reading.menu
    assert menu
    senses = [candidate.sense for candidate in menu.candidates]
    verb = math.log(hearing.chances_of(phrase.words[:1]).item(_AT_VERB) + 1e-3)
    link, margin = hearing.link(phrase), reading.margin
    found = {
        "": 1.0,
        ".link": link,
        ".margin": margin,
        ".verb": verb * all(sense.pos == "verb" for sense in senses),
        ".split": phrase.split,
        ".long": len(phrase.words) > 2,
        ".fallback": senses[0].fallback,
    }
    if is_term or not has_plain:
        found[".term"] = is_term and not phrase.split
        return {f"phrase{name}": value for name, value in found.items()}
    found[".slots"] = phrase.slots
    if not menu.in_meanings:
        found |= {".left_out": 1.0, ".left_out.link": link, ".left_out.margin": margin}
    else:
        found[".examples"] = like = float((menu.vectors[len(senses) :] @ reading.vector).max())
        if menu.literal is not None:
            lead = like - float(menu.literal @ reading.vector)
            found |= {".literal": 1.0, ".literal.lead": lead}
    return {f"idiom{name}": value for name, value in found.items()}


@lru_cache(512)
def _twins(first: Menu, other: Menu) -> np.ndarray:
    return (other.vectors @ first.vectors[: len(first.candidates)].T).max(1)


def fallback_evidence(first: Reading, other: Reading) -> dict[str, float]:
    """That the meaning is one of Wiktionary's, and none of those that come first."""
    assert first.menu and other.menu
    lead = BAR_SCALE * float(other.shares @ other.fits - first.fits.max())
    return {
        "fallback": 1.0,
        "fallback.plain": first.menu.in_meanings,
        "fallback.none": logit(first.none),
        "fallback.lead": lead,
        "fallback.twin": BAR_SCALE * (float(other.shares @ _twins(first.menu, other.menu)) - 1),
    }
