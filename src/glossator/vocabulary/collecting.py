"""Gathers tagged words into a row for each meaning, and puts the most useful first."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePath

from glossator.dictionary.credits import credits_of
from glossator.dictionary.hints import Explainer
from glossator.dictionary.index import Dictionary
from glossator.dictionary.offence import ENGLISH_WORDS, label_of
from glossator.errors import GlossatorError, need_extra, some_of, warn
from glossator.reading.reader import LARGEST_GLOSSARY
from glossator.tag.known import Known
from glossator.tag.learner import NOTHING_KNOWN, USUAL_LEVEL, Learner
from glossator.tag.levels import level_name
from glossator.tag.tagger import TaggedSentence
from glossator.tag.words import TaggedWord
from glossator.text.definitions import FOLLOWING, Quotation, quotation_at
from glossator.text.target import Use
from glossator.text.words import unbroken
from glossator.vocabulary.worth import worth

_EXAMPLES = 3
_FEWEST_WORDS, _MOST_WORDS = 8, 25  # of a sentence that suits a card
_STATUS = re.compile(r"(?i)status|estado|statut|stato|статус|normative")
_GENDER = re.compile(r"\b(masculine|feminine|neuter)\b")
_SUFFIXES = re.compile(r"(\.(?:[a-z]\w{1,7}|[A-Z]{2,4}))?(\.(?:gz|xz|bz2|zip))?$")


@dataclass(frozen=True)
class Example:
    """`place` is the sentence's chapter, page, cue time or line."""

    sentence: str
    start: int
    end: int
    source: str
    place: str

    @property
    def cited(self) -> str:
        return ", ".join(filter(None, [PurePath(self.source).name.strip("-"), self.place]))


@dataclass(frozen=True)
class Meaning:
    """In a terminology report, `unfit` holds the uses that fit none of the term's senses.

    `card` is the id that the meaning has in every book, whichever of its senses fits here.
    `quoted` is the text's own definition of a term, and `quoted_from` is its place.
    """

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
    hint: str = ""
    translation: list[str] = field(default_factory=list)
    gender: str = ""
    card: str | None = None
    quoted: str = ""
    quoted_from: str = ""


@dataclass(frozen=True)
class Vocabulary:
    """A terminology report has no `level`, and lists as `unused` the terms that the text lacks."""

    title: str
    language: str
    level: str | None
    words: list[Meaning]
    unused: list[Meaning]
    credits: dict[str, str]


def title_of(name: str) -> str:
    """A file's name without its suffix. `Mr. Darcy` has none."""
    return _SUFFIXES.sub("", name, count=1) or name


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
    best: list[tuple[float, TaggedSentence, TaggedWord]] = field(default_factory=list)
    unfit: list[Example] = field(default_factory=list)

    def add(self, sentence: TaggedSentence, word: TaggedWord) -> None:
        if not self.count or word.score > self.surest.score:
            self.surest = word
        self.count += 1
        length = max(len(sentence.sentence.split()), 1)
        merit = word.score * min(length / _FEWEST_WORDS, 1, _MOST_WORDS / length)
        if all(sentence.sentence != other.sentence for _, other, _ in self.best):
            self.best.append((merit, replace(sentence, words=[]), word))
            self.best = sorted(self.best, key=lambda own: -own[0])[:_EXAMPLES]

    def meaning(self, level: str, explainer: Explainer, language: str) -> Meaning:
        word = self.surest
        sense = explainer.sense_named(word.lemma, word.id)
        plain = sense and explainer.meaning_of(sense)
        gender = _GENDER.search(" ".join(word.fields.values())) if word.pos == "noun" else None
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
            hint=word.hint,
            translation=word.translation,
            gender=gender[0] if gender else "",
            card=next(iter(plain.covers), plain.id) if plain else word.id,
        )


def _name_of(word: TaggedWord) -> tuple[str, str]:
    return ("", word.meaning) if word.meaning else (word.lemma, word.id or word.gloss)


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
            is_term = word.source in glossaries or word.origin == "own"
            if is_term if glossaries else not is_unfit:
                uses = found.setdefault(_name_of(word), _Uses(word))
                if is_unfit:
                    uses.unfit.append(_example(sentence, word, language))
                else:
                    uses.add(sentence, word)
    return list(found.values())


def _noting_definitions(
    sentences: Iterable[TaggedSentence], glossaries: list[str], found: dict[str, Quotation]
) -> Iterator[TaggedSentence]:
    """The same sentences. The plainest definition of each term is put in `found`."""
    waiting = iter(sentences)
    window = deque(islice(waiting, FOLLOWING))
    while window:
        window.extend(islice(waiting, 1))
        sentence = window.popleft()
        following = [own.sentence.strip() for own in window if own.source == sentence.source]
        for word in (word for word in sentence.words if word.source in glossaries):
            at = _example(sentence, word, "en")
            own = quotation_at(Use.at(at.sentence, at.start, at.end), following, at.cited)
            if own and own.force > found.setdefault(word.lemma, own).force:
                found[word.lemma] = own
        yield sentence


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


def _with_every_word(sentences: Iterable[TaggedSentence]) -> Iterator[TaggedSentence]:
    """Of look-ups. One that fits no sense has the nearest, and one that has none is named."""
    lacking = []
    for own in sentences:
        lacking += [word.text for word in own.unlisted]
        yield replace(own, words=[replace(word, unfit=False) for word in own.words])
    if lacking:
        warn(f"No dictionary here has these, so they get no card: {some_of(lacking, 50)}.")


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
    known: Known = NOTHING_KNOWN,
    top: int | None = None,
    title: str = "",
    looked_up: bool = False,
) -> Vocabulary:
    """The meanings above a reader's level. With a glossary and no level, that glossary's terms.

    Words that were `looked_up` all count, unless a level is given.
    """
    if top is not None and top < 1:
        raise GlossatorError("--top must be at least 1.")
    language, explainer = dictionary.language, Explainer(dictionary)
    if level is None and not looked_up and (glossaries := _glossaries(dictionary)):
        quoted, learner = dict[str, Quotation](), Learner(dictionary, None, known)
        if language == "en":
            sentences = _noting_definitions(sentences, glossaries, quoted)
        found = _gathered(sentences, glossaries, language)
        ranked = sorted((own for own in found if learner.lacks(own.surest)), key=lambda u: -u.count)
        words = [uses.meaning("", explainer, language) for uses in ranked[:top]]
        for at, word in enumerate(words):
            if own := quoted.pop(word.lemma, None):  # it goes with the term's commonest sense
                words[at] = replace(word, quoted=own.text, quoted_from=own.place)
        unused = _unused(dictionary, glossaries, found)
        return Vocabulary(title, language, None, words, unused, credits_of(dictionary, glossaries))
    need_extra("vocabulary", "A vocabulary")
    learner = Learner(dictionary, level or (None if looked_up else USUAL_LEVEL), known)
    if looked_up:
        found = _gathered(_with_every_word(sentences), [], language)
    else:
        found = _without_doubtful_twins(_gathered(sentences, [], language))
    hard = [uses for uses in found if learner.lacks(uses.surest)]
    if not looked_up:
        hard.sort(key=lambda uses: -worth(uses.surest, uses.count, learner, language))
    words = [
        u.meaning(level_name(learner.levels.grade(u.surest)), explainer, language)
        for u in hard[:top]
    ]
    credits = credits_of(dictionary, {word.source for word in words})
    return Vocabulary(title, language, level_name(learner.grade or 0), words, [], credits)
