"""Says any dictionary's sense in plain words: a hint, a level and a translation."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from glossator.dictionary.formats import omw, plain
from glossator.dictionary.index import WORDS_KEPT, Dictionary
from glossator.dictionary.indexing import OWN, PLAIN, WORDNET
from glossator.dictionary.installed import downloaded, princeton_wordnet
from glossator.dictionary.lookup import senses_of_word
from glossator.dictionary.offence import ENGLISH_WORDS, label_of
from glossator.dictionary.types import NATIVE_LANGUAGES, Meaning, ReadOptions, Sense
from glossator.errors import GlossatorError
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.labels import check_language, language_of
from glossator.text.tokens import tokenize

LEVELS = "A1", "A2", "B1", "B2", "C1", "C2", "rare"
LONGEST_HINT, _MOST_TRANSLATIONS = 9, 2
_HARDEST_IN_A_HINT = LEVELS.index("B2")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_CLAUSE_END = re.compile(r"[;:.](?: |$)|,? (?:especially|usually|often|such as|as in)\b")
_CLAUSE_START = re.compile(r", | (?:that|which|having) ")
# An ending, the part of speech that it makes and is added to, and how the base's hint is framed.
_DERIVED = [
    ("ly", "adverb", "adjective", "in a way that is {}"),
    ("ness", "noun", "adjective", "being {}"),
    ("like", "adjective", "noun", "like {}"),
    ("less", "adjective", "noun", "without {}"),
]


class PlainWords(NamedTuple):
    """`meaning` is the plain dictionary's id for it. Any of these may be empty."""

    hint: str = ""
    translation: tuple[str, ...] = ()
    meaning: str | None = None


def native_language(code: str | None, language: str) -> str:
    """Empty for none. A text in another language is translated into English unless told."""
    if not code:
        return "" if language == "en" else "en"
    if (native := language_of(check_language(code))) not in (known := ("en", *NATIVE_LANGUAGES)):
        raise GlossatorError(
            f"There are no translations into '{code}'. Choose: {', '.join(known)}."
        )
    return "" if native == language else native


def _holds(text: str, word: str) -> bool:
    """Whether the text has the word, or one that begins as it does."""
    stem = key_of(word)[: max(len(word) - 3, 4)]
    return f" {stem}" in f" {key_of(text)}"


class Explainer:
    """For the senses of one dictionary. Safe to share among threads."""

    def __init__(self, dictionary: Dictionary | None, native: str = "") -> None:
        self.dictionary, self.native = dictionary, native
        self.of = lru_cache(4 * WORDS_KEPT)(self._of)
        self.easiest_grade = lru_cache(WORDS_KEPT)(self._easiest_grade)

    @cached_property
    def _english(self) -> Dictionary:
        if self.dictionary and PLAIN in self.dictionary.kinds.values():
            return self.dictionary
        paths: list[Path | None] = [plain.FOLDER, princeton_wordnet()]
        return Dictionary([*filter(None, paths)], ReadOptions())

    def _of(self, sense: Sense) -> PlainWords:
        kind = self.dictionary and sense.id and self.dictionary.kinds.get(sense.source or "")
        if kind in (None, OWN):  # a glossary's wording is the one that its user wants
            return PlainWords()
        own = self.meaning_of(sense)
        shared = own or next(self._of_synonyms(sense), None)
        is_english = self.dictionary and self.dictionary.language == "en"
        if shared and (own or not (is_english and _holds(shared.hint, sense.word))):
            hint = shared.hint
        else:
            hint = next(self._other_hints(sense), "")
        return PlainWords(hint, self._translation(sense, shared), own.id if own else None)

    def sense_named(self, lemma: str, id: str | None) -> Sense | None:
        """By its own id, or by that of its meaning or of another sense in that meaning."""
        senses = (
            self.dictionary.senses(key_of(lemma, self.dictionary.language))
            if self.dictionary
            else ()
        )
        alike = (s for s in senses if s.meaning and id in (s.meaning.id, *s.meaning.covers))
        return next((sense for sense in senses if sense.id == id), None) or next(alike, None)

    def meaning_of(self, sense: Sense) -> Meaning | None:
        """The one that covers it, even where the plain dictionary is not in use."""
        if sense.meaning or not (sense.synset and self.dictionary):
            return sense.meaning
        if (self.dictionary.language, self.dictionary.kinds[sense.source or ""]) != ("en", WORDNET):
            return None
        return self._meaning_under(sense.word, sense)

    def _meaning_under(self, word: str, sense: Sense) -> Meaning | None:
        senses = self._english.first_senses(key_of(word))
        return next((own.meaning for own in senses if own.synset == sense.synset), None)

    def _of_synonyms(self, sense: Sense) -> Iterator[Meaning]:
        """The narrowest first, since a meaning that covers many senses says less of each."""
        found = (self._meaning_under(word, sense) for word in sense.synonyms if sense.synset)
        return iter(sorted(filter(None, found), key=lambda meaning: len(meaning.covers)))

    def _translation(self, sense: Sense, meaning: Meaning | None) -> tuple[str, ...]:
        if self.native == "en":
            return tuple(filter(None, dict(sense.fields).get(ENGLISH_WORDS, "").split(", ")))
        if not (self.native and meaning):
            return self._in_wordnet(sense.synset) if self.native else ()
        return (meaning.translations[NATIVE_LANGUAGES.index(self.native)],)

    @cached_property
    def _native_words(self) -> dict[str, dict[str, list[str]]]:
        folder = downloaded(self.native)
        return omw.rows_of(sorted(Path(folder).glob("wn-*.tab"))) if folder else {}

    def _in_wordnet(self, synset: str | None) -> tuple[str, ...]:
        """From the native language's own wordnets, if they were downloaded."""
        rows = self._native_words.get(synset) if synset else None
        return tuple(rows["lemma"][:_MOST_TRANSLATIONS]) if rows else ()

    def _easiest_grade(self, word: str) -> int:
        """The place in LEVELS of an English word's easiest meaning, or else the last."""
        if word in function_words("en") or not word.isalpha() or len(word) == 1:
            return 0
        senses = (own.sense for own in senses_of_word(word, False, self._english, "en", False))
        grades = (LEVELS.index(sense.meaning.level) for sense in senses if sense.meaning)
        return min(grades, default=len(LEVELS) - 1)

    def _other_hints(self, sense: Sense) -> Iterator[str]:
        """Those that are short, and easier than the word."""
        if sense.is_name and self.dictionary and self.dictionary.language != "de":
            return
        for hint in (*_cuts(sense.gloss), *self._from_base(sense), *self._synonyms(sense)):
            words = tokenize(hint)
            is_short = 0 < len(words) <= LONGEST_HINT + 2 and not _holds(hint, sense.word)
            if is_short and max(map(self.easiest_grade, words)) <= _HARDEST_IN_A_HINT:
                yield hint

    def _synonyms(self, sense: Sense) -> Iterator[str]:
        """Only one whose commonest sense is this one, since a learner would think of no other."""
        for word in sense.synonyms if sense.synset else ():
            first = next(iter(self._english.first_senses(key_of(word))), None)
            if first and first.synset == sense.synset and not label_of(first):
                yield word

    def _from_base(self, sense: Sense) -> Iterator[str]:
        word = key_of(sense.word)
        for ending, pos, base_pos, frame in _DERIVED:
            if sense.pos == pos and word.endswith(ending):
                stem = word.removesuffix(ending).strip()
                bases = stem, re.sub("i$", "y", stem), stem.removesuffix("al"), f"{stem}le"
                senses = (own for base in bases for own in self._english.first_senses(base))
                hints = {own.meaning.hint for own in senses if own.meaning and own.pos == base_pos}
                if len(hints) == 1:
                    yield frame.format(*hints)


def _cuts(gloss: str) -> Iterator[str]:
    """Its first clause without asides, and then that clause's main part, if it can stand alone."""
    clause = " ".join(_CLAUSE_END.split(_ASIDE.sub("", gloss), 1)[0].split()).strip(" ,")
    clause = re.sub("^[Tt]o ", "", clause)
    clause = clause[:1].lower() + clause[1:] if clause[1:].islower() else clause
    yield clause
    if len((main := _CLAUSE_START.split(clause, 1)[0]).split()) > 3:
        yield main
