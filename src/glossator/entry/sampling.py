"""Draws a word's uses from a corpus, and sets apart those that are not of that word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from glossator.corpus.concordance import Citation, Concordance
from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import candidates_for
from glossator.dictionary.types import Candidate, Sense
from glossator.entry.draft import Apart, CitedUse
from glossator.reading.choosing import Choice, choose
from glossator.reading.models import Models
from glossator.text.keys import key_of
from glossator.text.target import Use
from glossator.text.tokens import tokenize

_LOOKED_AT, _LEAST_PLAIN, _LEAST_OWN = 3, 0.25, 0.3
_MOST_APART, _APART_EXAMPLES = 8, 2
_CAPITALS_BEFORE = regex.compile(r"(?:\b\p{Lu}[\p{L}.]*\s){0,3}$")
_CAPITALS_AFTER = regex.compile(r"(?:\s(?:(?:of|de) )?\p{Lu}\p{L}*){0,3}")


@dataclass(frozen=True)
class Read:
    """A use with the encoder's vector, and the prior of each sense that its form allows."""

    citation: Citation
    vector: np.ndarray
    priors: dict[Sense, float]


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


def _is_name(use: Use) -> bool:
    return use.target[0].isupper() and bool(tokenize(use.before)) and not use.sentence.isupper()


def _name_of(use: Use) -> str:
    before, after = _CAPITALS_BEFORE.search(use.before[-80:]), _CAPITALS_AFTER.match(use.after)
    name = f"{before[0] if before else ''}{use.target}{after[0] if after else ''}"
    return name.removeprefix("The ")


class Sampler:
    def __init__(self, models: Models, dictionary: Dictionary | None) -> None:
        self.models, self.dictionary = models, dictionary

    def _candidates(self, use: Use) -> list[Candidate]:
        return candidates_for(use, self.dictionary, self.models.language) if self.dictionary else []

    def headword(self, word: str) -> str:
        """`plants` is drafted as `plant`, unless the dictionary has it as it is."""
        found = [] if self.senses(word) else self._candidates(Use("", word, ""))
        lemma = max(found, key=lambda c: c.sense.weight).sense.word if found else word
        return lemma if word.islower() or not found else lemma[:1].upper() + lemma[1:]

    def senses(self, word: str) -> list[Candidate]:
        """A word in lower case has no name among its senses, unless it has no other."""
        listed = self._candidates(Use("", word, "", word))
        return [c for c in listed if not (word.islower() and c.sense.is_name)] or listed

    def _choices(self, word: str, citations: Sequence[Citation]) -> list[Choice | None]:
        uses, own = [replace(c.use, lemma=None) for c in citations], self.senses(word)
        found = [(self._candidates(use) or own) if own else [] for use in uses]
        return list(choose(self.models.encoder, uses, found))

    def _reads(self, citations: Sequence[Citation], choices: list[Choice | None]) -> list[Read]:
        if citations and not choices[0]:
            vectors = self.models.encoder.uses([citation.use for citation in citations])
            return [Read(*pair, {}) for pair in zip(citations, vectors, strict=True)]
        return [
            Read(
                citation,
                c.vector,
                dict(zip((x.sense for x in c.candidates), c.menu.prior, strict=True)),
            )
            for citation, c in zip(citations, filter(None, choices), strict=True)
        ]

    def read(self, word: str, citations: Sequence[Citation]) -> list[Read]:
        return self._reads(citations, self._choices(word, citations))

    def _stranger(
        self, word: str, own: set[Sense], choice: Choice | None
    ) -> tuple[str, str] | None:
        """Its kind and text, if the encoder takes the use for a phrase, a name or another word."""
        if not choice:
            return None
        shares = 1 / (1 + np.exp(-choice.log_odds(choice.fits)))
        if shares[[c.sense in own for c in choice.candidates]].sum() >= _LEAST_OWN:
            return None
        best = choice.candidates[shares.argmax()]
        if best.wider:
            return "name" if best.sense.is_name else "phrase", best.sense.word
        if key_of(best.sense.word) != key_of(word):
            return "word", best.sense.word
        return None if choice.use.target.islower() else ("name", _name_of(choice.use))

    def draw(self, word: str, concordance: Concordance, most: int) -> Drawn:
        total, found = concordance.sample(word, _LOOKED_AT * most)
        waiting = [found[at] for at in np.random.default_rng(0).permutation(len(found))]
        # `West Bank` is no use of `bank`. But `paris`, or a German noun, has few other uses.
        plain = sum(not _is_name(citation.use) for citation in found)
        without_names = word.islower() and plain > _LEAST_PLAIN * len(found)
        senses = {candidate.sense for candidate in self.senses(word)}
        reads: list[Read] = []
        apart: dict[tuple[str, str], list[Citation]] = defaultdict(list)
        while waiting and (wanted := most - len(reads)):
            some, waiting = waiting[:wanted], waiting[wanted:]
            for citation in (c for c in some if without_names and _is_name(c.use)):
                apart["name", _name_of(citation.use)].append(citation)
            some = [c for c in some if not (without_names and _is_name(c.use))]
            choices = self._choices(word, some)
            for read, choice in zip(self._reads(some, choices), choices, strict=True):
                if stranger := self._stranger(word, senses, choice):
                    apart[stranger].append(read.citation)
                else:
                    reads.append(read)
        if not reads:  # the user did ask for this word
            return Drawn(total, self.read(word, found[:most]), [])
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
