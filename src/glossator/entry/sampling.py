"""Draws a word's uses from a corpus, and sets apart those that are not of that word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import regex

from glossator.corpus.concordance import Citation, Concordance
from glossator.dictionary.lookup import candidates_for
from glossator.dictionary.types import Candidate, Sense
from glossator.entry.draft import Apart, CitedUse
from glossator.models import Models
from glossator.reading.kinds import GRAMMAR, NAME
from glossator.reading.reader import Reader
from glossator.reading.reading import Reading
from glossator.text.keys import key_of
from glossator.text.target import Use

_LOOKED_AT, _LEAST_PLAIN, _LEAST_OWN = 3, 0.25, 0.3
_MOST_APART, _APART_EXAMPLES = 8, 2
_CAPITALS_BEFORE = regex.compile(r"(?:\b\p{Lu}[\p{L}.]*\s){0,3}$")
_CAPITALS_AFTER = regex.compile(r"(?:\s(?:(?:of|de) )?\p{Lu}\p{L}*){0,3}")


class Read(NamedTuple):
    citation: Citation
    unit: Reading


@dataclass(frozen=True)
class Drawn:
    """`sentences` is how many of the corpus's hold the word."""

    sentences: int
    reads: list[Read]
    apart: list[Apart]


def cited(citation: Citation, x: float = 0.5, y: float = 0.5) -> CitedUse:
    use = citation.use
    place = citation.document, citation.line
    return CitedUse(use.sentence, *use.span, citation.source, x, y, *place)


def citation_of(use: CitedUse, word: str) -> Citation:
    return Citation(use.use(word), use.source, use.document, use.line, "")


def _name_of(use: Use) -> str:
    before, after = _CAPITALS_BEFORE.search(use.before[-80:]), _CAPITALS_AFTER.match(use.after)
    name = f"{before[0] if before else ''}{use.target}{after[0] if after else ''}"
    return name.removeprefix("The ")


def _stranger(word: str, own: set[Sense], read: Read, kinds: set[str]) -> tuple[str, str] | None:
    """Its kind and text, if the reader takes the use for a phrase, a name or another word."""
    use, unit, sense = read.citation.use, read.unit, read.unit.sense
    if sense and len(unit.words) > len(key_of(use.target).split()):
        return NAME if sense.is_name else "phrase", sense.word
    if unit.kind in kinds:
        return (NAME, _name_of(use)) if unit.kind == NAME else ("word", word)
    if own and sense and key_of(sense.word) != key_of(word):
        share = unit.shares[[c.sense in own for c in unit.candidates]].sum()
        return ("word", sense.word) if share < _LEAST_OWN else None
    return None


class Sampler:
    def __init__(self, models: Models, reader: Reader) -> None:
        self.reader, self.models, self.dictionary = reader, models, reader.dictionary

    def _candidates(self, use: Use) -> Sequence[Candidate]:
        return candidates_for(use, self.dictionary, self.models.language) if self.dictionary else []

    def headword(self, word: str) -> str:
        """`plants` is drafted as `plant`, unless the dictionary has it as it is."""
        found = [] if self.senses(word) else self._candidates(Use("", word, ""))
        lemma = max(found, key=lambda c: c.sense.weight).sense.word if found else word
        return lemma if word.islower() or not found else lemma[:1].upper() + lemma[1:]

    def senses(self, word: str) -> list[Candidate]:
        """A word in lower case has no name among its senses, unless it has no other.

        A plural that is a headword, as `bags` is, has its singular's senses too.
        """
        listed = list(self._candidates(Use("", word, "", word)))
        if any(own.sense.pos == "noun" for own in listed):
            forms = self._candidates(Use("", word, ""))
            listed += [own for own in forms if own.inflected and own.sense.pos == "noun"]
        return [c for c in listed if not (word.islower() and c.sense.is_name)] or list(listed)

    def read(self, citations: Sequence[Citation]) -> list[Read]:
        units = self.reader.read_uses(replace(citation.use, lemma=None) for citation in citations)
        return [Read(*pair) for pair in zip(citations, units, strict=True)]

    def draw(self, word: str, concordance: Concordance, most: int) -> Drawn:
        total, found = concordance.sample(word, _LOOKED_AT * most)
        waiting = [found[at] for at in np.random.default_rng(0).permutation(len(found))]
        senses = {candidate.sense for candidate in self.senses(word)}
        reads: list[Read] = []
        apart: dict[tuple[str, str], list[Citation]] = defaultdict(list)
        strange: set[str] | None = None
        while waiting and (wanted := most - len(reads)):
            some, waiting = self.read(waiting[:wanted]), waiting[wanted:]
            if strange is None:
                # `West Bank` is no use of `bank`. But `paris` has few uses that are not names.
                kinds = [read.unit.kind for read in some]
                strange = {GRAMMAR, *[NAME] * word.islower()}
                strange -= {k for k in strange if kinds.count(k) > (1 - _LEAST_PLAIN) * len(kinds)}
            for read in some:
                if stranger := _stranger(word, senses, read, strange):
                    apart[stranger].append(read.citation)
                else:
                    reads.append(read)
        if not reads:  # the user did ask for this word
            return Drawn(total, self.read(found[:most]), [])
        others = sum(len(own) for (kind, _), own in apart.items() if kind == "word")
        total -= round(total * others / (len(found) - len(waiting)))
        return Drawn(max(total, len(reads)), reads, _listed(apart))


def _listed(apart: dict[tuple[str, str], list[Citation]]) -> list[Apart]:
    """The commonest of each kind, and the rest as one with no text."""
    found = []
    for kind in ("name", "phrase"):
        own = sorted(((t, c) for (k, t), c in apart.items() if k == kind), key=lambda p: -len(p[1]))
        rest = [citation for _, citations in own[_MOST_APART:] for citation in citations]
        for text, citations in own[:_MOST_APART] + [("", rest)] * bool(rest):
            shortest = sorted(citations, key=lambda c: len(c.use.sentence))[:_APART_EXAMPLES]
            found.append(Apart(kind, text, len(citations), [cited(c) for c in shortest]))  # type: ignore[arg-type]
    return found
