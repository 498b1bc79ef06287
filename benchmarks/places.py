"""The model-labelled words of MASC and of seven novels. This holds their places, not their text.

A third of each kind of text is for testing, a third for dev and a third for training.
"""

import csv
import lzma
import os
import re
from bisect import bisect_right
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from glossator.tag.sources import sources_in_text
from glossator.tag.tagger import with_names
from glossator.text.sentence import Sentence
from glossator.text.target import parse_use

LABELS = Path(__file__).with_name("labelled_words.tsv")
WRITTEN = Path(__file__).with_name("labelled_sentences.tsv")
SPLITS = "test", "dev", "train"
NOVELS = {
    "chesterton-thursday": 0,
    "bryant-stories": 0,
    "austen-persuasion": 1,
    "burgess-busterbrown": 1,
}
NAME, GRAMMAR, NONE = "name", "grammar", "none"


class Question(NamedTuple):
    """The word is the sentence's `focus`. `draw` says how it was chosen, and `kind` from what.

    `labels` has the id of each right meaning or sense, or else NAME, GRAMMAR or NONE.
    """

    sentence: Sentence
    labels: list[str]
    draw: str
    kind: str


def corpora(data=None):
    return Path(data or os.environ["GLOSSATOR_DATA"]) / "corpora"


@cache
def text_of(file, data=None):
    return lzma.decompress((corpora(data) / f"{file}.txt.xz").read_bytes()).decode()


def split_ranges(file, data=None):
    """A novel is in one split. MASC's files are cut between documents, if they have enough."""
    text = text_of(file, data)
    if file.startswith("en-novels"):
        return {SPLITS[NOVELS.get(file.partition("/")[2], 2)]: (0, len(text))}
    ends = [own.end() for own in re.finditer("\n\n", text)]
    ends = ends if len(ends) > 3 else [own.end() for own in re.finditer("\n", text)]
    cuts = [min(ends, key=lambda end: abs(end - n * len(text) / 3)) for n in (1, 2)]
    return dict(zip(SPLITS, zip([0, *cuts], [*cuts, len(text)], strict=True), strict=True))


@cache
def sentences_of(file, data=None):
    return next(with_names([list(sources_in_text(text_of(file, data)))]))


def sentence_at(file, start, end, data=None):
    """`start` and `end` count the characters of the whole file."""
    sentences = sentences_of(file, data)
    own = sentences[bisect_right(sentences, start, key=lambda own: own.offset) - 1]
    return replace(own, focus=(start - own.offset, end - own.offset))


def _rows(path, splits):
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if row["split"] in splits]


def asked(splits, data=None):
    """A word of the `random` draw is any word that is not in the list of function words.

    One of the `phrase` draw could begin a phrase. Files that the data lacks are passed over.
    """
    return [
        Question(
            sentence_at(row["file"], int(row["start"]), int(row["end"]), data),
            row["labels"].split(),
            row["draw"],
            row["file"],
        )
        for row in _rows(LABELS, splits)
        if (corpora(data) / f"{row['file']}.txt.xz").exists()
    ]


def written_sentences(split):
    """Model-written sentences for idioms, for their literal twins, and for newer meanings."""
    uses = ((row, parse_use(row["sentence"])) for row in _rows(WRITTEN, [split]))
    return [
        Question(
            Sentence(use.sentence, use.sentence, focus=use.span),
            row["labels"].split(),
            row["draw"],
            "",
        )
        for row, use in uses
    ]


def is_right(sense, labels):
    """A label names a meaning, or a sense of a word that had no meanings when it was labelled."""
    meaning = sense.meaning
    return sense.id in labels or bool(
        meaning and not {meaning.id, *meaning.covers}.isdisjoint(labels)
    )
