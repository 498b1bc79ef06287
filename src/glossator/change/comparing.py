"""Ranks words by their change, and shows the senses that it lies in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from glossator.change.drift import drifting_words
from glossator.change.measure import change_between
from glossator.entry import illustration
from glossator.entry.describing import in_order
from glossator.entry.draft import CitedUse
from glossator.entry.drafter import Drafter, check_sample
from glossator.entry.sampling import Read
from glossator.entry.sorting import Sorted
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.opening import Paths
from glossator.progress import Progress, silent

SAMPLE, SCANNED, MOST_TOP = 100, 4000, 1000
_SUSPECTS_EACH, _FEWEST_SUSPECTS, _FEWEST_USES, _EXAMPLES = 2, 30, 5, 2


@dataclass(frozen=True)
class ChangedSense:
    """`shares` and `examples` have an item for each corpus. `draft` is as in an entry."""

    definition: str
    shares: list[float]
    examples: list[list[CitedUse]]
    pos: str
    ids: list[str]
    draft: bool
    similar: list[str]
    label: str
    hint: str = ""


@dataclass(frozen=True)
class ChangedWord:
    """`change` is 0 for no more difference than chance gives, and 1 for no sense in common."""

    word: str
    change: float
    sampled: list[int]
    senses: list[ChangedSense]


@dataclass(frozen=True)
class Changes:
    """`absent` has the words that were asked for, but that one corpus or both lack."""

    corpora: list[str]
    words: list[ChangedWord]
    absent: list[str]


class Comparer:
    def __init__(self, old: Drafter, new: Drafter) -> None:
        self.drafters, self.drafter = (old, new), new

    def _reads(self, word: str, sample: int) -> list[list[Read]]:
        return [own.sampler.draw(word, own.concordance, sample).reads for own in self.drafters]

    def measured(
        self, word: str, sample: int, fewest: int
    ) -> tuple[float, Sorted, list[list[Read]]] | None:
        sides = self._reads(word, sample)
        if min(map(len, sides)) < fewest:
            return None
        senses = [candidate.sense for candidate in self.drafter.sampler.senses(word)]
        found = self.drafter.sorter.sort([*sides[0], *sides[1]], senses)
        vectors = self.drafter.sorter.space.without_topic(found.vectors)
        return change_between(*np.split(vectors, [len(sides[0])])), found, sides

    def described(
        self, word: str, change: float, found: Sorted, sides: list[list[Read]]
    ) -> ChangedWord:
        describer, sizes, senses = self.drafter.describer, list(map(len, sides)), []
        unnamed = in_order([*sides[0], *sides[1]], found)
        for own, sense in zip(unnamed, describer.senses(word, unnamed), strict=True):
            later = own.group.rows >= sizes[0]
            counts = Counter(later.tolist())
            examples = [
                illustration.examples(
                    [
                        use
                        for use, is_later in zip(own.uses, later, strict=True)
                        if is_later == side
                    ],
                    describer.frequency,
                )[:_EXAMPLES]
                for side in (False, True)
            ]
            shares = [round(counts[bool(side)] / size, 4) for side, size in enumerate(sizes)]
            facts = sense.pos, sense.ids, sense.draft, sense.similar, sense.label, sense.hint
            senses.append(ChangedSense(sense.definition, shares, examples, *facts))
        senses.sort(key=lambda sense: -abs(sense.shares[1] - sense.shares[0]))
        return ChangedWord(word, change, sizes, senses)

    def compare(
        self,
        words: Sequence[str] | None,
        top: int | None = None,
        sample: int = SAMPLE,
        scan: int = SCANNED,
        progress: Progress = silent,
    ) -> Changes:
        check_sample(sample)
        if not (1 <= (20 if top is None else top) <= MOST_TOP and 1 <= scan <= 1_000_000):
            raise GlossatorError(f"--top must be from 1 to {MOST_TOP:,}, and --scan to 1,000,000.")
        asked, fewest = words, 1
        if not asked:
            top, fewest = top or 20, min(_FEWEST_USES, sample)
            corpora = [own.concordance.sentences(scan) for own in self.drafters]
            suspects = drifting_words(corpora, self.drafter.models, fewest, progress)
            asked = self.drafter.headwords(suspects[: max(_SUSPECTS_EACH * top, _FEWEST_SUSPECTS)])
        found = {}
        for number, word in enumerate(asked):
            progress("Comparing words", number, len(asked))
            if measured := self.measured(word, sample, fewest):
                found[word] = measured
        absent = [word for word in words or () if word not in found]
        ranked = sorted(found, key=lambda word: -found[word][0])[:top]
        names = [own.concordance.name for own in self.drafters]
        changed: list[ChangedWord] = []
        for word in ranked:
            progress("Describing senses", len(changed), len(ranked))
            changed.append(self.described(word, *found[word]))
        return Changes(names, changed, absent)


def changes(
    old: Paths,
    new: Paths,
    words: Iterable[str] | Path | None = None,
    *,
    top: int | None = None,
    sample: int = SAMPLE,
    scan: int = SCANNED,
    progress: Progress = silent,
    **options: Any,
) -> Changes:
    """Most changed first. With no `words`, it finds `top` of them. `options` are `Drafter`'s."""
    first = Drafter(old, progress=progress, **options)
    shared: dict[str, Any] = options | {"model": first.models, "dictionary": first.dictionary or ""}
    second = Drafter(new, progress=progress, **shared)
    asked = None if words is None else first.headwords(words, options.get("encoding", "utf-8"))
    if asked == []:
        raise GlossatorError("The list of words is empty.")
    found = Comparer(first, second).compare(asked, top, sample, scan, progress)
    if found.absent:
        message = f"One corpus or both have no use of {some_of([*map(repr, found.absent)], 20)}."
        if not found.words:
            raise GlossatorError(message)
        warn(message)
    return found
