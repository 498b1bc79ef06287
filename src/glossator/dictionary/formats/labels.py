"""Labels such as (transitive), (slang) and (obsolete), and what they say about a sense."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

from glossator.dictionary.offence import offensive_word

_IN_BRACKETS = regex.compile(r"\s*(\((?:[^()]++|(?1))*+\))[\s:,]*")
_BETWEEN = regex.compile(r"\([^()]*\)(*SKIP)(*FAIL)|[,;]")
_GRAMMAR = re.compile(
    r"transitive|countable|comparable|plural|singular|reflexive|ergative|attributiv|copulative"
    r"|postpositive|stative|relational|impersonal|auxiliary|passive|predicat|in.combination"
    r"|capitali[sz]ed|followed by|preceded by|^with |^(masculine|feminine|neuter|(im)?perfective)$"
)
_USAGE = re.compile(
    r"slang|formal|colloq|figurativ|extension|poetic|literary|humorous|jocular|euphemis|childish"
    r"|proscribed|neologism|idiom|loosely|specifically|ironic|sarcastic"
)
# How likely a sense with such a label is in today's text, beside one with none.
_WEIGHTS = {
    re.compile(r"\bobsolete\b"): 0.05,
    re.compile(r"\b(archaic|nonce)\b"): 0.1,
    re.compile(r"\b(rare|dialect(al)?)\b"): 0.2,
    re.compile(r"\b(dated|uncommon|regional|nonstandard|historical)\b(?! (in|linguistics))"): 0.4,
}


@dataclass(frozen=True)
class Labels:
    """`context` holds subjects, regions and whatever else is neither grammar nor usage."""

    grammar: tuple[str, ...]
    usage: tuple[str, ...]
    context: tuple[str, ...]
    weight: float

    @property
    def fields(self) -> dict[str, str]:
        kinds = {"usage": self.usage, "context": self.context, "grammar": self.grammar}
        return {kind: ", ".join(labels) for kind, labels in kinds.items() if labels}


@lru_cache(1 << 14)
def sort_labels(labels: tuple[str, ...]) -> Labels:
    grammar, usage, context, weight = list[str](), list[str](), list[str](), 1.0
    for label in dict.fromkeys(labels):
        weights = [own for pattern, own in _WEIGHTS.items() if pattern.search(label)]
        if offensive := offensive_word(label):
            usage.append(label if label.count(" ") < 3 and label.endswith(offensive) else offensive)
        elif weights or _USAGE.search(label):
            usage.append(label)
        else:
            (grammar if _GRAMMAR.search(label) else context).append(label)
        # `archaic or dialectal` is as likely as the likelier of the two.
        weight = min(weight, max(weights, default=1.0))
    return Labels(tuple(grammar), tuple(usage), tuple(context), weight)


def without_labels(gloss: str) -> tuple[tuple[str, ...], str]:
    """The labels in brackets at the start of a gloss, and the rest of it."""
    labels: list[str] = []
    while gloss.startswith("(") and (found := _IN_BRACKETS.match(gloss)):
        labels += _items(found[1][1:-1])
        gloss = gloss[found.end() :]
    return tuple(labels), gloss


def _items(text: str) -> Iterable[str]:
    return filter(None, map(str.strip, _BETWEEN.split(text)))
