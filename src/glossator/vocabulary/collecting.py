"""Gathers tagged words into a row for each meaning, and puts the most useful first."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from glossator.dictionary.credits import credits_of
from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import readings_of
from glossator.dictionary.offence import ENGLISH_WORDS, label_of
from glossator.dictionary.types import Sense
from glossator.errors import GlossatorError
from glossator.reading.reader import LARGEST_GLOSSARY
from glossator.tag.levels import Levels, grade_of, level_name
from glossator.tag.tagger import TaggedSentence
from glossator.tag.words import TaggedWord
from glossator.text.function_words import word_set
from glossator.text.keys import key_of
from glossator.text.words import unbroken
from glossator.vocabulary.known import Known

USUAL_LEVEL = "B1"
_EXAMPLES = 3
_FEWEST_WORDS, _MOST_WORDS = 8, 25  # of a sentence that suits a card
_STATUS = re.compile(r"(?i)status|estado|statut|stato|статус|normative")
_BEFORE_A_HEADWORD = word_set("to a an the el la le l il lo o un une der die das")
_NOTHING_KNOWN = Known()


@dataclass(frozen=True)
class Example:
    """`place` is the sentence's chapter, page, cue time or line."""

    sentence: str
    start: int
    end: int
    source: str
    place: str


@dataclass(frozen=True)
class Meaning:
    """In a terminology report, `unfit` holds the uses that fit none of the term's senses."""

    lemma: str
    pos: str
    id: str | None
    gloss: str
    count: int
    level: str
    examples: list[Example]
    unsure: bool
    unusual: bool
    label: str
    origin: str
    source: str | None
    status: str
    fields: dict[str, str]
    unfit: list[Example]


@dataclass(frozen=True)
class Vocabulary:
    """A terminology report has no `level`, and lists as `unused` the terms that the text lacks."""

    title: str
    language: str
    level: str | None
    words: list[Meaning]
    unused: list[Meaning]
    credits: dict[str, str]


def _status(fields: dict[str, str]) -> str:
    return next((own for name, own in fields.items() if _STATUS.search(name)), "")


def _tidy(text: str) -> str:
    """With single spaces, and without the underscores of plain text's italics."""
    return re.sub(r"[\s\x00-\x1f]+", " ", re.sub(r"(?<!\w)_+(?=\w)|(?<=\w)_+(?!\w)", "", text))


def _example(sentence: TaggedSentence, word: TaggedWord, language: str) -> Example:
    text = sentence.sentence
    parts = text[: word.start], text[word.start : word.end], text[word.end :]
    before, marked, after = (_tidy(unbroken(part, language)) for part in parts)
    before, after = before.removesuffix("_"), after.removeprefix("_")
    place = sentence.document or f"line {sentence.line}"
    end = len(before) + len(marked)
    return Example(before + marked + after, len(before), end, sentence.source, place)


@dataclass
class _Uses:
    """Of one meaning. Only the best sentences are kept, so memory does not grow with the text."""

    surest: TaggedWord
    count: int = 0
    forms: set[str] = field(default_factory=set)
    best: list[tuple[float, TaggedSentence, TaggedWord]] = field(default_factory=list)
    unfit: list[Example] = field(default_factory=list)

    def add(self, sentence: TaggedSentence, word: TaggedWord) -> None:
        if not self.count or word.score > self.surest.score:
            self.surest = word
        self.count += 1
        self.forms.add(word.text)
        length = max(len(sentence.sentence.split()), 1)
        merit = word.score * min(length / _FEWEST_WORDS, 1, _MOST_WORDS / length)
        if all(sentence.sentence != other.sentence for _, other, _ in self.best):
            self.best.append((merit, replace(sentence, words=[]), word))
            self.best = sorted(self.best, key=lambda own: -own[0])[:_EXAMPLES]

    def meaning(self, level: str, language: str) -> Meaning:
        word = self.surest
        return Meaning(
            lemma=word.lemma,
            pos=word.pos,
            id=word.id,
            gloss=word.gloss,
            count=self.count,
            level=level,
            examples=[_example(sentence, own, language) for _, sentence, own in self.best],
            unsure=word.unsure and self.count > 0,
            unusual=word.unusual,
            label=word.label,
            origin=word.origin,
            source=word.source,
            status=_status(word.fields),
            fields={name: own for name, own in word.fields.items() if name != ENGLISH_WORDS},
            unfit=self.unfit,
        )


def _sure_of(sense: Sense, word: TaggedWord) -> TaggedWord:
    return replace(
        word,
        lemma=sense.word,
        pos=sense.pos,
        id=sense.id,
        gloss=sense.gloss,
        source=sense.source,
        fields=dict(sense.fields),
        synset=sense.synset,
        hypernyms=list(sense.hypernyms),
        label=label_of(sense),
        score=1.0,
        unsure=False,
        unfit=False,
    )


def with_sense(word: TaggedWord, sense_id: str, dictionary: Dictionary) -> TaggedWord:
    """The word as its reader corrected it. The sense may be another lemma's, as `left` has."""
    forms = [reading for own in (word.lemma, word.text) for reading in _lemmas(own, dictionary)]
    for sense in (sense for form in forms for sense in dictionary.senses(form)):
        if sense.id == sense_id:
            # Whoever looks a sense up finds it hard, so its rarity counts toward its level.
            return replace(_sure_of(sense, word), unusual=sense.place > 1)
    raise GlossatorError(f"'{word.text}' has no sense '{sense_id}'.")


def _lemmas(form: str, dictionary: Dictionary) -> list[str]:
    return [lemma for lemma, _ in readings_of(form, dictionary, dictionary.language)]


def _glossaries(dictionary: Dictionary) -> list[str]:
    return [
        name
        for name, rows in dictionary.rows.items()
        if dictionary.kinds[name] == "own" and len(rows) <= LARGEST_GLOSSARY
    ]


def _gathered(
    sentences: Iterable[TaggedSentence], glossaries: list[str], language: str
) -> list[_Uses]:
    found: dict[tuple[str, str], _Uses] = {}
    for sentence in sentences:
        for word in sentence.words:
            # A written gloss has no id, and is there because no listed sense fits.
            is_unfit = word.unfit and bool(word.id)
            if word.source in glossaries if glossaries else not is_unfit:
                uses = found.setdefault((word.lemma, word.id or word.gloss), _Uses(word))
                if is_unfit:
                    uses.unfit.append(_example(sentence, word, language))
                else:
                    uses.add(sentence, word)
    return list(found.values())


def _without_doubtful_twins(found: list[_Uses]) -> list[_Uses]:
    """A meaning with no sure use counts toward its word's likeliest, and gets no row of its own."""
    by_word = defaultdict(list)
    for uses in found:
        by_word[uses.surest.lemma, uses.surest.pos].append(uses)
    kept = []
    for own in by_word.values():
        own.sort(key=lambda uses: (uses.surest.unsure, -uses.count * uses.surest.score))
        own[0].count += sum(uses.count for uses in own[1:] if uses.surest.unsure)
        kept += [own[0], *(uses for uses in own[1:] if not uses.surest.unsure)]
    return kept


def _worth(uses: _Uses, levels: Levels, reader: int) -> float:
    """A card is worth most if its gloss is sure, its word recurs, and the reader will lack it."""
    word = uses.surest
    # A common word in a rare sense is also what a wrong answer looks like.
    doubt = 2 if word.unusual else 1
    steps = min(levels.grade(word) - reader, 2)
    return word.score ** (2 * doubt) / doubt * (1 + math.log(uses.count) / 2) * steps


def _unknown(found: list[_Uses], known: Known, language: str) -> list[_Uses]:
    """A card's `to flatter` or `der Hund` is the word too, and so is a form that the text has."""
    words = {key_of(word, language) for word in known.words}
    for first, _, rest in [word.partition(" ") for word in words]:
        words |= {rest} if first in _BEFORE_A_HEADWORD else set()
    return [
        uses
        for uses in found
        if (uses.surest.lemma, uses.surest.id) not in known.meanings
        and words.isdisjoint(key_of(form, language) for form in [uses.surest.lemma, *uses.forms])
    ]


def _unused(dictionary: Dictionary, glossaries: list[str], found: list[_Uses]) -> list[Meaning]:
    used = {(uses.surest.lemma, uses.surest.id) for uses in found}
    rows = (row for name in glossaries for row in dictionary.rows[name])
    senses = {(own.word, own.id): own for own in dictionary.senses_at(rows).values()}
    return [
        Meaning(own.word, own.pos, own.id, own.gloss, 0, "", [], False, False, label_of(own),
                "dictionary", own.source, _status(dict(own.fields)), dict(own.fields), [])
        for name, own in senses.items()
        if name not in used
    ]  # fmt: skip


def collect(
    sentences: Iterable[TaggedSentence],
    dictionary: Dictionary,
    *,
    level: str | None = None,
    known: Known = _NOTHING_KNOWN,
    top: int | None = None,
    title: str = "",
) -> Vocabulary:
    """The meanings above a reader's level. With a glossary and no level, that glossary's terms."""
    if top is not None and top < 1:
        raise GlossatorError("--top must be at least 1.")
    language = dictionary.language
    if level is None and (glossaries := _glossaries(dictionary)):
        found = _gathered(sentences, glossaries, language)
        ranked = sorted(_unknown(found, known, language), key=lambda uses: -uses.count)
        words = [uses.meaning("", language) for uses in ranked[:top]]
        unused = _unused(dictionary, glossaries, found)
        return Vocabulary(title, language, None, words, unused, credits_of(dictionary, glossaries))
    reader, levels = grade_of(level or USUAL_LEVEL), Levels(dictionary)
    found = _without_doubtful_twins(_gathered(sentences, [], language))
    hard = _unknown([uses for uses in found if levels.grade(uses.surest) > reader], known, language)
    hard.sort(key=lambda uses: -_worth(uses, levels, reader))
    words = [uses.meaning(level_name(levels.grade(uses.surest)), language) for uses in hard[:top]]
    credits = credits_of(dictionary, {word.source for word in words})
    return Vocabulary(title, language, level_name(reader), words, [], credits)
