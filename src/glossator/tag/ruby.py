"""What stands over a hard word in a glossed text."""

import re

from glossator.tag.words import TaggedWord

# Hints are set at half size, so one of this length is not much wider than a long word.
_ROOM_OVER = 24
_LEAD = re.compile(r"[^,;]+(?=, (?:or|as|often|like)\b)")


def in_full(word: TaggedWord) -> str:
    """The translation and the hint. The dictionary's wording stands in for a missing hint."""
    return ": ".join(filter(None, [", ".join(word.translation), word.hint or word.gloss]))


def over_word(word: TaggedWord) -> str:
    """The translation, or the hint or its first part. Empty if even that is too long."""
    lead = _LEAD.match(word.hint)
    texts = *word.translation[:1], word.hint, lead[0] if lead else ""
    return next(
        (text for text in texts if 0 < len(text) <= max(_ROOM_OVER, 2 * len(word.text))), ""
    )
