"""Dictionaries of any form, indexed once so that a word is looked up without reading them all."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec.structs import replace

from glossator.dictionary.formats import lexicons, stardict
from glossator.dictionary.indexing import LAYOUT, PLAIN, WIKTIONARY, WORDNET, fill, unpacked
from glossator.dictionary.meanings import in_meanings
from glossator.dictionary.offence import marked_like
from glossator.dictionary.types import ReadOptions, Sense
from glossator.errors import GlossatorError
from glossator.files import cache
from glossator.text.lemmas import english_readings

WORDS_KEPT = 1 << 14
# A dictionary with this many forms is taken to list all the irregular ones.
_MANY_FORMS = 1000


def _merged(rows: Iterable[Sense]) -> Iterator[Sense]:
    """Rows that differ only in their examples are one sense."""
    senses: dict[tuple[str | None, ...], Sense] = {}
    for row in rows:
        if same := senses.get(name := (row.id, row.word, row.pos, row.gloss)):
            row = replace(
                same, weight=same.weight + row.weight, examples=same.examples + row.examples
            )
        senses[name] = row
    places: dict[str, int] = {}
    for sense in senses.values():
        places[sense.pos] = places.get(sense.pos, 0) + 1
        yield replace(sense, place=places[sense.pos])


def _stamps(path: Path) -> list[tuple[str, int, int, int]]:
    if lexicons.names_lexicon(path):
        return cache.stamps(filter(Path.exists, [lexicons.lexicon_database()]))
    if not path.exists():
        raise GlossatorError(f"{path}: no such dictionary file or folder.")
    files = stardict.files_of(path) or sorted([*path.glob("*"), *path.glob("dict/*")])
    return cache.stamps(filter(Path.exists, files or [path]))


class _Part:
    """One dictionary's index, and its role among the others."""

    def __init__(
        self, path: Path, name: str, stamps: object, how: ReadOptions, language: str
    ) -> None:
        self.ask = cache.Database(
            "dictionary.sqlite",
            [str(path.resolve() if path.exists() else path), language, dict(how.columns)],
            [LAYOUT, how.encoding, stamps],
            lambda connection: fill(connection, path, how, language),
        ).ask
        self.name, self.special, self.fallback = name, False, False
        self.size, self.digest, self.kind = self.ask("SELECT * FROM about")[0]
        if not (self.size or how.terms_suffice):
            raise GlossatorError(
                f"No sense was read from {path}: none of its words has a definition or translation."
            )

    def sense(self, packed: bytes) -> Sense:
        return unpacked(packed, self.name, self.special, self.fallback)

    def senses(self, key: str, table: str = "senses") -> list[Sense]:
        rows = self.ask(f"SELECT packed FROM {table} WHERE key = ? ORDER BY rowid", key)
        senses = [self.sense(packed) for (packed,) in rows]
        return list(_merged(senses)) if senses[1:] else senses

    @cached_property
    def rude_words(self) -> set[str]:
        """Those that have an offensive sense, in some spelling."""
        return {key for (key,) in self.ask("SELECT key FROM rude")}

    def respelled(self, key: str) -> list[Sense]:
        """The senses that it has under another spelling, as `color` has for `colour`."""
        others = self.ask("SELECT key, pos FROM forms WHERE form = ? AND respelled", key)
        return [sense for other, pos in others for sense in self.senses(other) if sense.pos == pos]

    def readings(self, form: str) -> list[tuple[str, str]]:
        return self.ask("SELECT DISTINCT key, pos FROM forms WHERE form = ? ORDER BY 1, 2", form)


class Dictionary:
    """One or several, safe to share among threads.

    Of a multilingual one, only the words in `language` are read.
    """

    def __init__(self, paths: Sequence[Path], how: ReadOptions, language: str = "en") -> None:
        self.paths, self.how, self.language = list(paths), how, language
        self.state = [_stamps(path) for path in paths]
        distinct = len({path.name for path in paths}) == len(paths)
        self.names = [path.name if distinct and path.name else str(path) for path in paths]
        self._parts = [
            _Part(*own, how, language) for own in zip(paths, self.names, self.state, strict=True)
        ]
        is_general = any(part.kind in (WORDNET, PLAIN) for part in self._parts)
        for part in self._parts:
            part.fallback = is_general and part.kind == WIKTIONARY
        self._first = [part for part in self._parts if not part.fallback]
        self._fallbacks = [part for part in self._parts if part.fallback]
        for part in self._first:
            part.special = part.kind != PLAIN and part.size < max(own.size for own in self._first)
        self.senses = lru_cache(WORDS_KEPT)(self._senses)
        self.first_senses = lru_cache(2 * WORDS_KEPT)(self._first_senses)
        self.phrases_after = lru_cache(2 * WORDS_KEPT)(self._phrases_after)

    def __len__(self) -> int:
        return sum(part.size for part in self._parts)

    def __bool__(self) -> bool:
        return True

    def current(self) -> "Dictionary":
        """Itself, or read again if a file has changed since."""
        unchanged = [_stamps(path) for path in self.paths] == self.state
        return self if unchanged else Dictionary(self.paths, self.how, self.language)

    def _ask(self, query: str, *values: object) -> list[tuple]:
        return [row for part in self._parts for row in part.ask(query, *values)]

    def _first_senses(self, key: str) -> tuple[Sense, ...]:
        """Wiktionary's only if no other has the word. Most words never need them."""
        first = [sense for part in self._first for sense in part.senses(key)]
        if not first:
            return self._fallback_senses(key, False)
        first = in_meanings(first, self._fine_senses)
        if any(key in part.rude_words for part in self._fallbacks):
            return tuple(marked_like(first, list(self._fallback_senses(key, True))))
        return tuple(first)

    def _fallback_senses(self, key: str, is_listed: bool) -> tuple[Sense, ...]:
        found = (p.senses(key) or (p.respelled(key) if is_listed else []) for p in self._fallbacks)
        return tuple(sense for own in found for sense in own)

    def _senses(self, key: str) -> tuple[Sense, ...]:
        first = self.first_senses(key)
        return first + (self._fallback_senses(key, True) if first and not first[0].fallback else ())

    def _fine_senses(self, key: str) -> list[Sense]:
        return [own for part in self._parts if part.kind == WORDNET for own in part.senses(key)]

    def undefined(self, key: str) -> tuple[Sense, ...]:
        """The rows of a term that is still to define."""
        return tuple(sense for part in self._parts for sense in part.senses(key, "undefined"))

    def listed_readings(self, form: str) -> tuple[tuple[str, str], ...]:
        """Wiktionary's count only for a word that the others lack, and so change no key."""
        found = [reading for part in self._first for reading in part.readings(form)]
        more = [reading for part in self._fallbacks for reading in part.readings(form)]
        return tuple(found or (more if more and not self._is_known_first(form) else ()))

    def _is_known_first(self, form: str) -> bool:
        readings = [(form, ""), *(english_readings(form) if self.language == "en" else ())]
        query = "SELECT 1 FROM senses WHERE key = ?1 AND (?2 = '' OR pos IN (?2, '')) LIMIT 1"
        return any(part.ask(query, *reading) for part in self._first for reading in readings)

    def _phrases_after(self, word: str) -> list[str]:
        """The keys of the phrases that begin with this word."""
        query = "SELECT DISTINCT key FROM senses WHERE key > ? AND key < ?"
        return [key for (key,) in dict.fromkeys(self._ask(query, f"{word} ", f"{word}!"))]

    @property
    def digest(self) -> list[str]:
        """Of each one's contents, and so the same on any machine."""
        return [part.digest for part in self._parts] + self.names

    @cached_property
    def kinds(self) -> dict[str, str]:
        """By each one's name: `plain`, `wordnet`, `wiktionary`, or else `own`."""
        return {part.name: part.kind for part in self._parts}

    @cached_property
    def gloss_languages(self) -> set[str]:
        """A bilingual dictionary's glosses are in another language than its words."""
        return {own or self.language for (own,) in self._ask("SELECT * FROM gloss_languages")}

    def accented(self, plain: str) -> list[str]:
        """The keys that fold to this one."""
        return [key for (key,) in self._ask("SELECT key FROM accented WHERE plain = ?", plain)]

    @cached_property
    def lists_forms(self) -> bool:
        return bool(self._ask("SELECT 1 FROM forms WHERE rowid = ?", _MANY_FORMS))

    @cached_property
    def parts_of_speech(self) -> set[str]:
        return {pos for (pos,) in self._ask("SELECT pos FROM classes") if pos}

    def among(self, keys: Iterable[str]) -> set[str]:
        """Those that are headwords."""
        query = "SELECT key FROM senses WHERE key IN (SELECT value FROM json_each(?))"
        return {key for (key,) in self._ask(query, json.dumps(list(keys)))}

    @property
    def rows(self) -> dict[str, range]:
        """Each one's places for `senses_at`, by its name."""
        ends = list(accumulate((part.size for part in self._parts), initial=0))
        return {name: range(*pair) for name, pair in zip(self.names, pairwise(ends), strict=True)}

    def senses_at(self, rows: Iterable[int]) -> dict[int, Sense]:
        query = """SELECT rowid - 1 + ?1, packed FROM senses
                   WHERE rowid IN (SELECT value + 1 - ?1 FROM json_each(?2)) ORDER BY rowid"""
        wanted = json.dumps(list(rows))
        return {
            row: part.sense(packed)
            for part, own in zip(self._parts, self.rows.values(), strict=True)
            for row, packed in part.ask(query, own.start, wanted)
        }
