"""What kind of word each is: one of the four open classes, a name, or grammar."""

from glossator.text.labels import OPEN_CLASSES, is_part_of_speech, part_of_speech

NAME, GRAMMAR = "name", "grammar"
_KIND_OF_TAG = {"PROPN": NAME, "NNP": NAME, "NNPS": NAME, "AUX": GRAMMAR, "MD": GRAMMAR}


def kind_of_tag(tag: str, lemma: str = "") -> str:
    """From a Universal or Penn tag, or a dictionary's label. Empty if it says nothing."""
    if kind := _KIND_OF_TAG.get(tag.upper()):
        return kind
    if (pos := part_of_speech(tag)) in OPEN_CLASSES:
        # Tag sets differ on whether the copula is a verb, and no reader wants it glossed.
        return GRAMMAR if (pos, lemma) == ("verb", "be") else pos
    return GRAMMAR if is_part_of_speech(pos) else ""
