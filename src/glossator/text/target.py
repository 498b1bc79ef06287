"""A use of a word, and the ways of saying which word of a sentence is meant."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral

import regex

from glossator.errors import GlossatorError
from glossator.text.keys import KEY_WORD, key_of
from glossator.text.lemmas import is_form_of, lemma_of, without_clitic
from glossator.text.tokens import WORD, normalise, sentence_around, sentence_spans
from glossator.text.words import as_read

LONGEST_SENTENCE = 100_000
_STRETCH = 1500  # characters, and more than any encoder reads on one side
# What may stand between the words of a phrase: `o'clock`, `St. Louis`, but not `hot, dogs`.
PHRASE_GAP = regex.compile(r"\s+|[–/&]|[-‐‑'’.]\s*")
_NOT = re.compile(r"(?<=n)['’]t\b", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARKED = re.compile(r"(?<!\*)\*{1,2}([^*\s](?:[^*]*[^*\s])?)\*{1,2}")

SentenceLike = str | tuple[str, str] | tuple[str, tuple[int, int]]
"""A sentence with its target in asterisks; or with the word to find in it, or its span."""


@dataclass(frozen=True)
class Use:
    """A sentence cut around its target. `lemma` is the dictionary form, where that is known."""

    before: str
    target: str
    after: str
    lemma: str | None = None

    @classmethod
    def at(cls, sentence: str, start: int, end: int, lemma: str | None = None) -> "Use":
        return cls(sentence[:start], sentence[start:end], sentence[end:], lemma)

    @classmethod
    def near(cls, sentence: str, start: int, end: int, lemma: str | None = None) -> "Use":
        """Of a very long sentence, a stretch that neighbouring words share."""
        if len(sentence) <= 3 * _STRETCH:
            return cls.at(sentence, start, end, lemma)
        first, last = max(start // _STRETCH - 1, 0) * _STRETCH, (end // _STRETCH + 2) * _STRETCH
        return cls(sentence[first:start], sentence[start:end], sentence[end:last], lemma)

    @property
    def sentence(self) -> str:
        return self.before + self.target + self.after

    @property
    def span(self) -> tuple[int, int]:
        return len(self.before), len(self.before) + len(self.target)

    def own_sentence(self) -> "Use":
        """Without the other sentences of its paragraph."""
        text, (start, end) = self.sentence, self.span
        first, last = sentence_around(text, start, end)
        return Use.near(text[first:last], start - first, end - first, self.lemma)

    def context_spans(self) -> list[tuple[int, int]]:
        """Where each word but the target stands in `sentence`."""
        shift = len(self.before) + len(self.target)
        return [word.span() for word in WORD.finditer(self.before) if normalise(word[0])] + [
            (shift + word.start(), shift + word.end())
            for word in WORD.finditer(self.after)
            if normalise(word[0])
        ]


def headword_of(use: Use, language: str, words: Container[str]) -> str:
    """The given lemma, or else the lemmatiser's guess if that is one of the words."""
    if use.lemma:
        return use.lemma
    form = normalise(without_clitic(use.target)[0] if language == "en" else use.target)
    lemma = form if " " in form else lemma_of(form, language)
    return lemma if lemma in words else form


def runs_of(sentence: str, size: int) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """The span and the words of each stretch of `size` words that could be a phrase."""
    found = list(KEY_WORD.finditer(sentence))
    for at in range(len(found) - size + 1 if size else 0):
        run = found[at : at + size]
        start, end = run[0].start(), run[-1].end()
        if all(PHRASE_GAP.fullmatch(sentence, a.end(), b.start()) for a, b in pairwise(run)):
            words = [word[0] for word in run]
            if ending := _NOT.match(sentence, end):  # `won't` holds no `won`
                words[-1], end = without_clitic(words[-1] + ending[0])[0], ending.end()
            yield (start, end), words


def occurrences(sentence: str, word: str, language: str) -> list[tuple[int, int]]:
    """Where the word or phrase stands, in any letter case and perhaps inflected."""
    wanted, text = key_of(word, language).split(), as_read(sentence, language)
    if language == "en" and _NOT.search(word):
        wanted = key_of(without_clitic(word)[0]).split()
    return [
        span
        for span, words in runs_of(text, len(wanted))
        if all(is_form_of(*pair, language) for pair in zip(words, wanted, strict=True))
        and (len(words) == 1 or len(list(sentence_spans(text[slice(*span)]))) == 1)
    ]


def use_in_example(example: str, word: str, language: str) -> Use | None:
    """A dictionary's example shows one sense, so a repeated headword is no ambiguity there."""
    if (mark := _MARKED.search(example)) and WORD.search(mark[1]):
        return _marked_use(example, mark, word, language)
    spans = occurrences(example, word, language)
    return Use.at(example, *spans[0], word) if spans else None


def check_text(text: str, name: str) -> None:
    if not isinstance(text, str):
        raise GlossatorError(f"The {name} must be text, not {str(text)[:40]}.")
    if len(text) > LONGEST_SENTENCE:
        raise GlossatorError(
            f"The {name} has {len(text):,} characters; the limit is {LONGEST_SENTENCE:,}."
        )
    if _SURROGATE.search(text):
        raise GlossatorError(f"The {name} is not valid Unicode. Set the terminal to UTF-8.")


def parse_use(sentence: str, word: str | None = None, language: str = "en") -> Use:
    """From `The *bank* was closed`, from a sentence and a word, or from a bare word."""
    check_text(sentence, "sentence")
    check_text("" if word is None else word, "word")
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
        return _marked_use(sentence, marks[0], word, language)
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


def use_of(sentence: SentenceLike, language: str) -> Use:
    match sentence:
        case str():
            return parse_use(sentence, None, language)
        case [str(text), str(word)]:
            return parse_use(text, word, language)
        case [str(text), [Integral() as start, Integral() as end]]:
            check_text(text, "sentence")
            if not (0 <= start < end <= len(text) and WORD.search(text, start, end)):
                raise GlossatorError(f"The sentence has no word from character {start} to {end}.")
            return Use.at(text, start, end)
    raise GlossatorError("It must be text: marked, or beside its word or a span in it.")


def uses_of(sentences: Iterable[SentenceLike], language: str) -> list[Use]:
    if isinstance(sentences, str):
        raise GlossatorError("Give a list of sentences, not one string.")
    uses: list[Use] = []
    try:
        for sentence in sentences:
            uses.append(use_of(sentence, language))
    except GlossatorError as error:
        raise GlossatorError(f"Sentence {len(uses) + 1}: {error}") from None
    return uses


def _marked_use(sentence: str, mark: re.Match[str], lemma: str | None, language: str) -> Use:
    """Marks move to the edges of words: `*bank*s` marks `banks`, and `*bank.*` marks `bank`."""
    start, end = mark.start(), mark.start() + len(mark[1])
    plain = sentence[:start] + mark[1] + sentence[mark.end() :]
    text = as_read(plain, language)
    if not (inside := list(WORD.finditer(text, start, end))):  # a footnote's number alone
        return Use.at(plain, start, end, lemma)
    start = inside[0].start()
    while start and WORD.match(text[start - 1]):
        start -= 1
    word = KEY_WORD.match(text, inside[-1].start()) or inside[-1]
    return Use.at(plain, start, (_NOT.match(text, word.end()) or word).end(), lemma)
