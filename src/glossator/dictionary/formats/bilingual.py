"""The language of a dictionary's glosses, where its format does not say."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from glossator.dictionary.types import Entry
from glossator.text.labels import language_of

UNKNOWN = "und"
"""The code of a language that is still to judge or, once judged, is anything but English."""
_PAIR = re.compile(r"(?<![a-z])([a-z]{3})[-_]([a-z]{3})(?![a-z])(?![-_][a-z]{3}\b)")
_SAMPLE, _LEAST_ENGLISH = 500, 0.6


def _judged(path: Path, sample: list[Entry]) -> str:
    """By a name such as FreeDict's `eng-spa`, or else by how many of the words are English."""
    for pair in _PAIR.findall(path.name):
        if all(len(language_of(code)) == 2 for code in pair):
            return language_of(pair[1])
    from simplemma import in_target_language

    text = " ".join(entry.gloss[:200] for entry in sample)
    return "en" if in_target_language(text, "en") >= _LEAST_ENGLISH else UNKNOWN


def with_gloss_language(entries: Iterator[Entry], path: Path) -> Iterator[Entry]:
    sample = list(islice(entries, _SAMPLE))
    unknown = [entry for entry in sample if entry.gloss_language == UNKNOWN]
    language = _judged(path, unknown) if unknown else UNKNOWN
    for entry in chain(sample, entries):
        is_known = entry.gloss_language != UNKNOWN
        yield entry if is_known else replace(entry, gloss_language=language)
