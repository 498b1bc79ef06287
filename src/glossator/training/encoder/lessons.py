"""From tagged text and dictionaries' examples to lines whose answers are known."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import conllu

from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import (
    preferred,
    senses_of_phrase,
    senses_of_word,
)
from glossator.dictionary.phrases import Phrase, phrases_in
from glossator.dictionary.types import Candidate, ReadOptions
from glossator.documents.tagged import is_unified, read_tagged
from glossator.encoders.encoder import Span
from glossator.errors import GlossatorError
from glossator.files.opening import plain_suffix, read_whole
from glossator.reading.kinds import kind_of_tag
from glossator.text.target import Use, use_in_example

NO_SENSE, UNKNOWN = "-", "?"


class Question(NamedTuple):
    """If none of its candidates is right, then "none of these" is."""

    span: Span
    candidates: Sequence[Candidate]
    right: Sequence[bool]


@dataclass
class Line:
    text: str
    questions: list[Question] = field(default_factory=list)
    kinds: dict[Span, str] = field(default_factory=dict)
    phrases: dict[Phrase, bool] = field(default_factory=dict)
    """Whether each is meant."""


@dataclass(frozen=True)
class Lesson:
    """The lines of one file."""

    lines: list[Line]
    dictionary: Dictionary | None
    from_examples: bool
    """Its sentences are its senses' own examples, which must then be kept from the encoder."""


def _question(span: Span, keys: Sequence[str], *menus: Sequence[Candidate]) -> list[Question]:
    """With the first menu that holds the answer."""
    for candidates in filter(None, map(preferred, menus)):
        if any(right := [c.sense.id in keys for c in candidates]) or NO_SENSE in keys:
            return [Question(span, candidates, right)]
    return []


def _lines_of_uses(
    answers: list[tuple[Use, Sequence[str]]], dictionary: Dictionary, language: str
) -> Iterator[Line]:
    for text, own in groupby(answers, lambda answer: answer[0].sentence):
        line = Line(text)
        for use, keys in own:
            # As a user would ask, with no lemma. SemCor gives names the lemma `person`.
            menus = [senses_of_word(use.target, False, dictionary, language)]
            if use.lemma and use.target.islower():
                menus.append(senses_of_word(use.lemma, True, dictionary, language))
            line.questions += _question(use.span, keys, *menus)
        yield line


def _line_of_tokens(tokens: conllu.TokenList, dictionary: Dictionary | None, language: str) -> Line:
    words = [token for token in tokens if isinstance(token["id"], int)]
    line = Line(tokens.metadata.get("text") or " ".join(token["form"] for token in words))
    notes, members, done = {}, defaultdict(list), 0
    for token in words:
        if (start := line.text.find(token["form"], done)) >= 0:
            span = start, (done := start + len(token["form"]))
            notes[span] = token["misc"] or {}
            members[notes[span].get("Phrase")].append(span)
            if kind := kind_of_tag(token["upos"] or "", token["lemma"] or ""):
                line.kinds[span] = kind
    if not dictionary:
        return line
    phrases = phrases_in(line.text, dictionary, language) if "phrases" in tokens.metadata else []
    for phrase in phrases:
        marks = {notes[span].get("Phrase") if span in notes else UNKNOWN for span in phrase.words}
        senses = senses_of_phrase(phrase.key, phrase.pos, dictionary)
        is_covered = tokens.metadata["phrases"] == "all" or not preferred(senses)[0].sense.fallback
        if is_covered and UNKNOWN not in marks:
            line.phrases[phrase] = len(marks) == 1 and None not in marks
    for span, note in notes.items():
        if not (keys := (note.get("Sense") or "").split()):
            continue
        if note.get("Phrase") in (None, UNKNOWN):
            menu = senses_of_word(line.text[slice(*span)], False, dictionary, language)
            line.questions += _question(span, keys, menu)
        for phrase in (p for p in phrases if list(p.words) == members[note.get("Phrase")]):
            menu = senses_of_phrase(phrase.key, phrase.pos, dictionary)
            line.questions += _question(phrase.span, keys, menu) if note.get("Phrase") else []
    return line


def read_lesson(
    path: Path, inventory: Callable[[], Dictionary | None], how: ReadOptions, language: str
) -> Lesson:
    """`inventory` opens the senses that a tagged file's keys name."""
    from_examples = False
    if plain_suffix(path) == ".conllu":
        try:
            sentences = conllu.parse_incr(io.StringIO(read_whole(path, how.encoding)))
            dictionary = inventory()
            lines = [_line_of_tokens(tokens, dictionary, language) for tokens in sentences]
        except (conllu.exceptions.ParseException, KeyError) as error:
            raise GlossatorError(f"{path} is not CoNLL-U: {error}.") from None
    elif is_unified(path):
        if (dictionary := inventory()) is None:
            raise GlossatorError(f"{path} names senses by key. Give their --dictionary.")
        lines = list(
            _lines_of_uses([(t.use, t.keys) for t in read_tagged(path)], dictionary, language)
        )
    else:
        dictionary, from_examples = Dictionary([path], how, language), True
        answers: list[tuple[Use, Sequence[str]]] = [
            (use, (sense.id or "",))
            for sense in dictionary.senses_at(range(len(dictionary))).values()
            for example in sense.examples
            if (use := use_in_example(example, sense.word, language))
        ]
        lines = list(_lines_of_uses(answers, dictionary, language))
    if not (lines := [line for line in lines if line.questions or line.kinds]):
        raise GlossatorError(
            f"{path} has nothing to learn from. It needs sentences that show a sense of a word, "
            "or that give its part of speech."
        )
    return Lesson(lines, dictionary, from_examples)
