"""A use of a word, and the ways of saying which word of a sentence is meant."""

import re
import unicodedata
from dataclasses import dataclass
from functools import partial

from glossator.errors import GlossatorError
from glossator.text.lemmas import is_form_of
from glossator.text.tokens import WORD, normalise, tokenize

LONGEST_SENTENCE = 100_000
_nfc = partial(unicodedata.normalize, "NFC")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARKED = re.compile(r"(?<!\*)\*{1,2}([^*\s](?:[^*]*[^*\s])?)\*{1,2}")


@dataclass(frozen=True)
class Use:
    """A sentence cut around its target. `lemma` is the dictionary form, where that is known."""

    before: str
    target: str
    after: str
    lemma: str | None = None

    @classmethod
    def at(cls, sentence: str, start: int, end: int, lemma: str | None = None) -> "Use":
        return cls(_nfc(sentence[:start]), _nfc(sentence[start:end]), _nfc(sentence[end:]), lemma)

    @property
    def sentence(self) -> str:
        return self.before + self.target + self.after

    @property
    def span(self) -> tuple[int, int]:
        return len(self.before), len(self.before) + len(self.target)

    def context_spans(self) -> list[tuple[int, int]]:
        """Where each word but the target stands in `sentence`."""
        shift = len(self.before) + len(self.target)
        return [word.span() for word in WORD.finditer(self.before) if normalise(word[0])] + [
            (shift + word.start(), shift + word.end())
            for word in WORD.finditer(self.after)
            if normalise(word[0])
        ]


def occurrences(sentence: str, word: str, language: str) -> list[tuple[int, int]]:
    """Where the word or phrase stands, in any letter case and perhaps inflected."""
    wanted = tokenize(word)
    found = list(WORD.finditer(sentence))
    tokens = [normalise(token[0]) for token in found]
    return [
        (found[at].start(), found[at + len(wanted) - 1].end())
        for at in range(len(tokens) - len(wanted) + 1 if wanted else 0)
        if all(is_form_of(tokens[at + i], part, language) for i, part in enumerate(wanted))
    ]


def use_in_example(example: str, word: str, language: str) -> Use | None:
    """A dictionary's example shows one sense, so a repeated headword is no ambiguity there."""
    if (mark := _MARKED.search(example)) and WORD.search(mark[1]):
        return _marked_use(example, mark, word)
    spans = occurrences(example, word, language)
    return Use.at(example, *spans[0], word) if spans else None


def check_text(text: str, name: str) -> None:
    if len(text) > LONGEST_SENTENCE:
        raise GlossatorError(
            f"The {name} has {len(text):,} characters; the limit is {LONGEST_SENTENCE:,}."
        )
    if _SURROGATE.search(text):
        raise GlossatorError(f"The {name} is not valid Unicode. Set the terminal to UTF-8.")


def parse_use(sentence: str, word: str | None = None, language: str = "en") -> Use:
    """From `The *bank* was closed`, from a sentence and a word, or from a bare word."""
    check_text(sentence, "sentence")
    check_text(word or "", "word")
    if not WORD.search(sentence):
        raise GlossatorError('The sentence holds no word. Give one like "The *bank* was closed".')
    if word is None and "*" not in sentence and len(sentence.split()) == 1:
        sentence = f"*{sentence.strip()}*"
    marks = [mark for mark in _MARKED.finditer(sentence) if WORD.search(mark[1])]
    if len(marks) > 1:
        raise GlossatorError(
            f"{len(marks)} words are marked ({marks[0][0]}, {marks[1][0]}). Mark only one; "
            "a phrase takes one pair of asterisks, as in *ice cream*."
        )
    if marks:
        if word and not occurrences(marks[0][1], word, language):
            raise GlossatorError(f"{marks[0][0]} is marked, but --word is '{word}'. Give one.")
        return _marked_use(sentence, marks[0], word)
    if word is None:
        raise GlossatorError(
            'No word is marked. Put asterisks around it, as in "The *bank* was closed", '
            "or name it with --word."
        )
    spans = occurrences(sentence, word, language)
    if len(spans) != 1:
        problem = f"occurs {len(spans)} times" if spans else "is not"
        raise GlossatorError(
            f"'{word}' {problem} in the sentence. Put asterisks around the word you mean, "
            'as in "The *bank* was closed".'
        )
    return Use.at(sentence, *spans[0], word)


def use_at(sentence: str, start: int, end: int) -> Use:
    check_text(sentence, "sentence")
    if not (0 <= start < end <= len(sentence) and WORD.search(sentence, start, end)):
        raise GlossatorError(f"The sentence has no word from character {start} to {end}.")
    return Use.at(sentence, start, end)


def _marked_use(sentence: str, mark: re.Match[str], lemma: str | None) -> Use:
    """Marks move to the edges of words: `*bank*s` marks `banks`, and `*bank.*` marks `bank`."""
    start, end = mark.start(), mark.start() + len(mark[1])
    plain = sentence[:start] + mark[1] + sentence[mark.end() :]
    inside = list(WORD.finditer(plain, start, end))
    start, end = inside[0].start(), inside[-1].end()
    while start and WORD.match(plain[start - 1]):
        start -= 1
    rest = WORD.match(plain, end)
    return Use.at(plain, start, rest.end() if rest else end, lemma)
