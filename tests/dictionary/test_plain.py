"""The form of the plain dictionary, which anyone may correct."""

import lzma
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pytest
from nltk.stem.snowball import EnglishStemmer
from wordfreq import zipf_frequency

from glossator import read_dictionary
from glossator.dictionary.formats.plain import FOLDER
from glossator.dictionary.hints import LEVELS
from glossator.text.keys import key_of
from glossator.text.labels import USUAL_CLASSES
from glossator.text.lemmas import lemma_of

RELEASED = Path(__file__).parents[1] / "fixtures" / "plain-ids.txt.xz"
stem = cache(EnglishStemmer().stem)


@pytest.fixture(scope="module")
def entries():
    return read_dictionary(FOLDER)


@pytest.fixture(scope="module")
def by_word(entries):
    found = defaultdict(list)
    for entry in entries:
        found[entry.id.partition(".")[0]].append(entry)
    return found


@cache
def zipf(word):
    return max(zipf_frequency(own, "en") for own in (word, lemma_of(word, "en")))


def test_it_covers_what_it_promises(by_word):
    kinds = Counter(" " in own[0].word for own in by_word.values())
    assert kinds[False] >= 20_000 and kinds[True] >= 4_000


def test_each_key_is_wordnets_and_is_used_once(entries, wordnet):
    keys = Counter(key for entry in entries for key in entry.meaning.covers)
    assert not [key for key, count in keys.items() if count > 1]
    assert not keys.keys() - {entry.id for entry in read_dictionary(wordnet)}


def test_no_id_that_was_released_is_gone_or_names_another_class(entries):
    named = {f"{entry.id} {entry.pos}" for entry in entries}
    assert len({entry.id for entry in entries}) == len(entries)
    assert not set(lzma.decompress(RELEASED.read_bytes()).decode().splitlines()) - named


def test_every_meaning_is_whole(by_word):
    labels = {"informal", "old", "British", "offensive"}
    for own in by_word.values():
        for entry in own:
            meaning, usage = entry.meaning, entry.fields.get("usage", "old").split(", ")
            assert entry.pos in USUAL_CLASSES and meaning.level in LEVELS, entry.id
            assert 1 <= meaning.share <= 100 and labels >= set(usage), entry.id
            assert len(meaning.translations) == 6 and all(meaning.translations), entry.id
            assert len(meaning.examples) == 3 * (len(own) > 1 or " " in entry.word), entry.id


def holds(marked, word, forms):
    """One of its own forms, or a regular one."""
    marked, word = (key_of(own).replace(" ", "") for own in (marked, word))
    return (
        marked in forms or word in marked or marked[:2] == word[:2] or word == "be" or len(word) < 4
    )


def test_every_example_marks_its_word(by_word):
    slots = {"someone", "something", "one", "s", "oneself"}
    for own in by_word.values():
        forms = {form for entry in own for form in entry.forms}
        for entry in own:
            for example in (*entry.meaning.examples, *entry.meaning.literal):
                _, marked, _ = example.split("*")
                if " " not in entry.word:
                    assert any(holds(marked, word, forms) for word in entry.variants), example
                else:
                    words = {
                        word[:3]
                        for name in entry.variants
                        for word in set(key_of(name).split()) - slots
                    }
                    shown = key_of(marked).split()
                    shown += [lemma_of(word, "en") for word in shown]
                    assert words & {word[:3] for word in shown}, example


def test_hints_are_short_and_easy_and_do_not_hold_their_word(entries):
    """A Zipf frequency of 2.8 is about once in 1.6 million words, and 3.6 once in 250,000."""
    easy = {key_of(own.word) for own in entries if own.meaning.level in ("A1", "A2", "B1")}
    hard = []
    for entry in entries:
        hint, word = entry.gloss.lower(), entry.word.lower()
        words = re.findall(r"[a-zé]+", re.sub(r"n't|'\w+", "", hint))
        assert len(hint.split()) <= 10, entry.id
        assert word not in hint if " " in word else word not in words, entry.id
        assert len(word) < 3 or stem(word) not in map(stem, words), entry.id
        assert all(zipf(own) >= 2.8 for own in words), entry.id
        hard += [entry.id] * any(
            zipf(own) < 3.6 and lemma_of(own, "en") not in easy for own in words
        )
    assert len(hard) < 0.08 * len(entries)
