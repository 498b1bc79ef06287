"""Which words mean something else in one corpus than in another, and what."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from glossator.entry import illustration
from glossator.entry.describing import in_order
from glossator.entry.draft import CitedUse
from glossator.entry.drafter import Drafter, check_sample
from glossator.entry.sampling import Read
from glossator.entry.sorting import Sorted
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.opening import PathLike, Paths
from glossator.files.pictures import new_picture
from glossator.progress import Progress, silent
from glossator.reading.drift import drifting_words

SAMPLE, SCANNED, MOST_TOP, MOST_PLOTTED = 100, 4000, 1000, 30
_SHUFFLES, _SUSPECTS_EACH, _FEWEST_SUSPECTS, _FEWEST_USES, _EXAMPLES = 200, 2, 30, 5, 2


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


@dataclass(frozen=True)
class ChangedWord:
    """`change` is 0 for no more difference than chance gives, and 1 for no sense in common."""

    word: str
    change: float
    sampled: list[int]
    senses: list[ChangedSense]


@dataclass(frozen=True)
class Changes:
    corpora: list[str]
    words: list[ChangedWord]


def _divergence(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Jensen and Shannon's, in bits, along the last axis."""
    middle = np.maximum((first + second) / 2, 1e-12)
    both = np.stack([first, second])
    return (both * np.log2(np.maximum(both, 1e-12) / middle)).sum(-1).mean(0)


def change_of(found: Sorted, later: np.ndarray) -> float:
    """Of the senses' shares, less what it is when the uses are dealt to the corpora at random.

    Each use counts for its own likeliest sense, since senses that are merged may yet shift.
    """
    labels = found.shares.argmax(1) if found.shares.size else np.zeros(len(later), int)
    for number, group in enumerate(found.groups):
        if group.new:
            labels[group.rows] = -1 - number
    marks = (labels[:, None] == np.unique(labels)).astype(float)
    deals = np.random.default_rng(0).permuted(np.tile(later, (_SHUFFLES, 1)), axis=1)
    deals = np.vstack([later, deals]).astype(float)
    real, *by_chance = _divergence(
        deals @ marks / later.sum(), (1 - deals) @ marks / (~later).sum()
    )
    usual = float(np.mean(by_chance))
    return round(max(float(real) - usual, 0) / max(1 - usual, 1e-9), 4)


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
        return change_of(found, np.repeat([False, True], list(map(len, sides)))), found, sides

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
            facts = sense.pos, sense.ids, sense.draft, sense.similar, sense.label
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
        if words and (absent := [f"'{word}'" for word in words if word not in found]):
            message = f"One corpus or both have no use of {some_of(absent, 20)}."
            if not found:
                raise GlossatorError(message)
            warn(message)
        ranked = sorted(found, key=lambda word: -found[word][0])[:top]
        names = [own.concordance.name for own in self.drafters]
        return Changes(names, [self.described(word, *found[word]) for word in ranked])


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
    return Comparer(first, second).compare(asked, top, sample, scan, progress)


def plot_changes(found: Changes, out: PathLike, *, overwrite: bool = False) -> None:
    """Each sense's share in the two corpora, for the first 30 words."""
    if not (words := found.words[:MOST_PLOTTED]):
        raise GlossatorError("No word is common enough in both corpora, so there is no plot.")
    heights = [len(word.senses) + 1 for word in words]
    with new_picture(Path(out), (9, 0.45 * sum(heights) + 1.2), overwrite) as figure:
        rows = figure.subplots(len(words), 1, sharex=True, height_ratios=heights, squeeze=False)
        for (axes,), word in zip(rows, words, strict=True):
            places = np.arange(len(word.senses))
            for side, name in enumerate(found.corpora):
                shares = [100 * sense.shares[side] for sense in word.senses]
                axes.barh(places + 0.4 * side - 0.2, shares, 0.4, label=f" {name}")
            labels = [
                textwrap.shorten(caption_of(sense), 60, placeholder="…") for sense in word.senses
            ]
            axes.set_yticks(places, labels, parse_math=False)
            axes.set_title(f"{word.word}: change {word.change:.2f}", loc="left", parse_math=False)
            axes.set(xlim=(0, 100), ylim=(len(places) - 0.4, -0.6))
        figure.set_layout_engine("constrained")
        legend = figure.legend(*rows[0][0].get_legend_handles_labels(), loc="outside upper right")
        for text in legend.get_texts():
            text.set_parse_math(False)
        rows[-1][0].set_xlabel("Share of the word's uses, %")


def caption_of(sense: ChangedSense) -> str:
    if sense.definition:
        return "[draft] " * sense.draft + sense.definition
    return f"(used like {', '.join(sense.similar)})" if sense.similar else "(no gloss)"
