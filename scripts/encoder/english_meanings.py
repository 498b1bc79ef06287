"""The everyday meanings of common words that have several, and sentences that show each.

Wikipedia seldom has a jug's *pitcher* or a dog's *bark*, and dictionaries give one example at
most. So a language model wrote english_meanings.txt. A line holds, between bars: a word; its
WordNet 3.0 sense, such as `n2` for the second noun; words that suggest it; and sentences.
A word's commonest meaning comes first.
"""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from building import entries_of

from glossator.dictionary.types import Entry
from glossator.text.target import Use, parse_use

LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}


@dataclass
class Meaning:
    entry: Entry
    cues: list[str]
    uses: list[Use]


def senses_by_place(wordnet):
    """Names are not counted."""
    senses, places = {}, Counter()
    for entry in entries_of(wordnet):
        if entry.word.islower():
            places[entry.word, entry.pos] += 1
            senses[entry.word, f"{LETTERS[entry.pos]}{places[entry.word, entry.pos]}"] = entry
    return senses


def read_meanings(wordnet):
    senses, meanings = senses_by_place(wordnet), []
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        word, place, cues, *sentences = line.split("|")
        uses = [replace(parse_use(sentence), lemma=word) for sentence in sentences]
        if (word, place) in senses:  # a trial build has only some words
            meanings.append(Meaning(senses[word, place], cues.split(), uses))
    return meanings
