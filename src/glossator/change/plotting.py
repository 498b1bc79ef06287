"""A picture of each sense's share in two corpora."""

import textwrap
from pathlib import Path

import numpy as np

from glossator.change.comparing import ChangedSense, Changes
from glossator.errors import GlossatorError
from glossator.files.opening import PathLike
from glossator.files.pictures import new_picture

MOST_PLOTTED = 30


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
        return "[draft] " * sense.draft + (sense.hint or sense.definition)
    return f"(used like {', '.join(sense.similar)})" if sense.similar else "(no gloss)"
