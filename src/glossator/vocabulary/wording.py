"""How a vocabulary's rows are worded, in every format."""

from collections.abc import Callable

from glossator.dictionary.types import DRAFT
from glossator.vocabulary.collecting import Example, Meaning


def marked(example: Example, as_text: Callable[[str], str], opening: str, closing: str) -> str:
    text, start, end = example.sentence, example.start, example.end
    before, word, after = map(as_text, (text[:start], text[start:end], text[end:]))
    return f"{before}{opening}{word}{closing}{after}"


def quotation(word: Meaning) -> str:
    return f"“{word.quoted}” (quoted from {word.quoted_from})" * bool(word.quoted)


def remarks(word: Meaning) -> str:
    """What a learner should know before trusting or using it."""
    usage = word.fields.get("usage") or word.label
    notes = [usage * (usage not in word.gloss), DRAFT * (word.origin == "generated")]
    return "".join(f" ({own})" for own in [*notes, "unsure" * word.unsure] if own)


def shown_gloss(word: Meaning) -> str:
    """The text's definition, the translation and the hint come before the dictionary's wording."""
    leading = quotation(word), ", ".join(word.translation), word.hint
    parts = dict.fromkeys(filter(None, [*leading, word.gloss]))
    return " — ".join(parts) + remarks(word)


def facts_of(word: Meaning) -> str:
    uses = f"{word.count:,} use{'s' * (word.count != 1)}"
    return ", ".join(filter(None, [word.pos, word.gender, word.level, word.status, uses]))
