"""Settles which words of a sentence stand alone, which make a phrase, and which are names."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import Phrase, candidates_for, phrases_in
from glossator.dictionary.types import Candidate
from glossator.reading.choosing import Choice
from glossator.tag.targets import targets_in
from glossator.text.function_words import PRONOUNS
from glossator.text.keys import KEY_WORD, key_of
from glossator.text.labels import OPEN_CLASSES, is_part_of_speech
from glossator.text.target import Use
from glossator.text.words import as_read

# A phrase is taken as meant unless one of its words fits a sense of its own this much better.
_PHRASE_MARGIN, _VERB_MARGIN = 0.2, 0.1
_HYPHENATED = regex.compile(r"\b\p{L}++(?:[-‐‑]\p{L}++)++")

Span = tuple[int, int]


class Answer(NamedTuple):
    candidate: Candidate
    score: float
    fit: float
    unusual: bool
    unfit: bool


class Units:
    """`questions` holds each word, and each phrase that words may make, with its candidates."""

    def __init__(self, text: str, dictionary: Dictionary, language: str) -> None:
        self._text = text = as_read(text, language)
        self._targets = {(t.start, t.end): t for t in targets_in(text, language)}
        listed = phrases_in(text, dictionary, language)
        self._phrases = {
            (phrase.words[0][0], phrase.words[-1][1]): phrase
            for span in self._targets
            for phrase in listed.get(span, ())
        }
        # `co-operate` is one word, though the dictionary may spell it with no hyphen.
        self._hyphenated = set[Span]()
        for found in _HYPHENATED.finditer(text):
            words = tuple(word.span() for word in KEY_WORD.finditer(text, *found.span()))
            if not self._targets.keys().isdisjoint(words):
                self._phrases.setdefault(found.span(), Phrase("", "", words))
                self._hyphenated.add(found.span())
        self.questions: dict[Span, tuple[Use, list[Candidate]]] = {}
        for span in (*self._targets, *self._phrases):
            use = Use.near(text, *span)
            if candidates := candidates_for(use, dictionary, language):
                self.questions[span] = use, candidates

    def settle(self, choices: Iterable[Choice]) -> list[tuple[Span, Answer]]:
        """From a choice for each question. Longer phrases come first, and no two units overlap."""
        answers = {}
        for span, choice in zip(self.questions, choices, strict=True):
            row, score = choice.best()
            marks = choice.menu.unusual[row], choice.unfit
            answers[span] = Answer(choice.candidates[row], score, float(choice.fits[row]), *marks)
        units, taken = [], set[Span]()
        for span, phrase in sorted(self._phrases.items(), key=lambda pair: -len(pair[1].words)):
            if span in answers and taken.isdisjoint(phrase.words) and self._meant(span, answers):
                taken.update(phrase.words)
                capitals = (s in self._targets and self._targets[s].capital for s in phrase.words)
                if answers[span].candidate.sense.is_name or not all(capitals):
                    units.append(span)
        for span, target in self._targets.items():
            alone = span in answers and span not in taken and not target.in_name
            if alone and (not target.capital or answers[span].candidate.sense.is_name):
                units.append(span)
        return [(span, answers[span]) for span in sorted(units) if _is_content(answers[span])]

    def _meant(self, span: Span, answers: dict[Span, Answer]) -> bool:
        if span in self._hyphenated:
            return True
        phrase, whole = self._phrases[span], answers[span]
        # `picked the pen up` leaves `pen` its own sense, and the verb alone stands for the phrase.
        between = self._text[phrase.words[0][1] : phrase.words[1][0]].lower().split()
        if any(word.isalpha() and word not in PRONOUNS for word in between):
            return False
        members = [answers[word] for word in phrase.words if word in answers]
        if any(_stands_for(member.candidate, phrase) for member in members):
            return True
        is_verb = "verb" in (whole.candidate.sense.pos, phrase.pos)
        margin = _VERB_MARGIN if is_verb else _PHRASE_MARGIN
        return all(whole.fit > member.fit - margin for member in members)


def _stands_for(candidate: Candidate, phrase: Phrase) -> bool:
    return candidate.wider and key_of(candidate.sense.word) == phrase.key


def _is_content(answer: Answer) -> bool:
    pos = answer.candidate.sense.pos
    return pos in OPEN_CLASSES or not is_part_of_speech(pos)
