"""Dictionaries of any form, indexed once so that a word is looked up without reading them all."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import msgspec

from glossator.dictionary import lexicons
from glossator.dictionary.types import Entry, Reading, Sense
from glossator.errors import GlossatorError, some_of, warn
from glossator.files import cache
from glossator.text.keys import folded, key_of
from glossator.text.labels import language_of

_LAYOUT = 6
WORDS_KEPT = 1 << 14
# A dictionary with this many forms is taken to list all the irregular ones.
_MANY_FORMS = 1000
_SENSE = msgspec.msgpack.Decoder(Sense)


def _derived_id(entry: Entry) -> str:
    """From the sense's own text, so that adding or moving other rows leaves it alone."""
    digest = hashlib.sha256("\n".join([entry.word, entry.pos, entry.gloss]).encode()).hexdigest()
    return f"{key_of(entry.word).replace(' ', '_')}.{digest[:8]}"


def _insert(connection: sqlite3.Connection, entry: Entry) -> None:
    name, language = entry.id or _derived_id(entry), entry.language and language_of(entry.language)
    lemma, fields = key_of(entry.form_of), tuple(entry.fields.items())
    # The whole cell is a word too, in case it was no list: `valve, safety`.
    for word in {key_of(word): word for word in (entry.word, *entry.variants)}.values():
        texts = entry.examples, entry.synonyms or entry.variants, entry.related
        sense = Sense(word, entry.pos, entry.gloss, name, entry.weight, 1, *texts, fields)
        row = (
            key_of(word),
            entry.pos,
            language,
            lemma,
            bool(entry.gloss),
            msgspec.msgpack.encode(sense),
        )
        connection.execute("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?)", row)
    pairs = [(form, entry.word) for form in entry.forms] + [(entry.word, lemma)] * bool(lemma)
    rows = [(key_of(form), key_of(word), entry.pos, language) for form, word in pairs]
    connection.executemany("INSERT INTO listed VALUES (?, ?, ?, ?)", rows)


def _fill(connection: sqlite3.Connection, path: Path, how: Reading, language: str) -> None:
    from glossator.dictionary.reading import entries_of

    connection.executescript("""
        CREATE TEMP TABLE rows (key, pos, language, lemma, defined, packed);
        CREATE TEMP TABLE listed (form, key, pos, language);
    """)
    signs = []
    for entry in entries_of(path, replace(how, indexing=True)):
        signs += [repr(entry.word)] * (not key_of(entry.word))
        _insert(connection, entry)
    if signs:
        warn(f"{path}: these hold no letter or digit, and cannot be looked up: {some_of(signs)}.")
    found = sorted(
        own for (own,) in connection.execute("SELECT DISTINCT language FROM rows") if own
    )
    if len(found) > 1 and language not in found:
        raise GlossatorError(f"{path} has no words in '{language}', but in {some_of(found, 12)}.")
    if len(found) > 1:
        for table in ("rows", "listed"):
            connection.execute(f"DELETE FROM {table} WHERE language NOT IN ('', ?)", [language])
    # An inflected form is a sense of its own only where its lemma is missing.
    connection.executescript("""
        CREATE TABLE senses AS SELECT key, pos, packed FROM rows WHERE key != '' AND defined
            AND (lemma = '' OR lemma NOT IN (SELECT key FROM rows WHERE lemma = ''));
        CREATE TABLE undefined AS SELECT key, packed FROM rows WHERE NOT defined;
        CREATE TABLE forms AS SELECT DISTINCT form, key, pos FROM listed;
        CREATE TABLE classes AS SELECT DISTINCT pos FROM senses;
        CREATE INDEX senses_by_key ON senses (key);
        CREATE INDEX undefined_by_key ON undefined (key);
        CREATE INDEX forms_by_form ON forms (form);
        CREATE TABLE contents (digest);
        CREATE TABLE accented (plain, key, PRIMARY KEY (plain, key)) WITHOUT ROWID;
    """)
    if not connection.execute("SELECT 1 FROM rows WHERE key != ''").fetchone():
        raise GlossatorError(f"{path} has no words to look up.")
    hasher = hashlib.sha256()
    for (packed,) in connection.execute("SELECT packed FROM senses"):
        hasher.update(packed)
    connection.execute("INSERT INTO contents VALUES (?)", [hasher.hexdigest()])
    for (key,) in connection.execute("SELECT DISTINCT key FROM senses"):
        if folded(key) != key:
            connection.execute("INSERT INTO accented VALUES (?, ?)", (folded(key), key))


def _merged(rows: Iterable[Sense], source: str, special: bool) -> Iterator[Sense]:
    """Rows that differ only in their examples are one sense."""
    senses: dict[tuple[str | None, ...], Sense] = {}
    for row in rows:
        if same := senses.get(name := (row.id, row.word, row.pos, row.gloss)):
            row = replace(
                same, weight=same.weight + row.weight, examples=same.examples + row.examples
            )
        senses[name] = row
    places: Counter[str] = Counter()
    for sense in senses.values():
        places[sense.pos] += 1
        yield replace(sense, place=places[sense.pos], source=source, special=special)


def _stamps(path: Path) -> list[tuple[str, int, int, int]]:
    if lexicons.names_lexicon(path):
        return cache.stamps(filter(Path.exists, [lexicons.lexicon_database()]))
    if not path.exists():
        raise GlossatorError(f"{path}: no such dictionary file or folder.")
    return cache.stamps(
        filter(Path.exists, sorted([*path.glob("*"), *path.glob("dict/*")]) or [path])
    )


class Dictionary:
    """One or several. Of a multilingual one, only the words in `language` are read."""

    def __init__(self, paths: Sequence[Path], how: Reading, language: str = "en") -> None:
        self.paths, self.how, self.language = list(paths), how, language
        self.state = [_stamps(path) for path in paths]
        self._indexes = []
        for path, stamps in zip(paths, self.state, strict=True):
            subject = [str(path.resolve() if path.exists() else path), language, dict(how.columns)]
            self._indexes.append(
                cache.Database(
                    "dictionary.sqlite",
                    subject,
                    [_LAYOUT, how.encoding, stamps],
                    lambda connection, path=path: _fill(connection, path, how, language),  # type: ignore[misc]
                )
            )
        self._sizes = [
            i.ask("SELECT coalesce(max(rowid), 0) FROM senses")[0][0] for i in self._indexes
        ]
        distinct = len({path.name for path in paths}) == len(paths)
        self.names = [path.name if distinct and path.name else str(path) for path in paths]
        self.senses = lru_cache(WORDS_KEPT)(self._senses)
        self.phrases_after = lru_cache(2 * WORDS_KEPT)(self._phrases_after)

    def __len__(self) -> int:
        return sum(self._sizes)

    def __bool__(self) -> bool:
        return True

    def current(self) -> "Dictionary":
        """Itself, or read again if a file has changed since."""
        unchanged = [_stamps(path) for path in self.paths] == self.state
        return self if unchanged else Dictionary(self.paths, self.how, self.language)

    def _ask(self, query: str, *values: object) -> list[tuple]:
        return [row for index in self._indexes for row in index.ask(query, *values)]

    def _senses(self, key: str, table: str = "senses") -> tuple[Sense, ...]:
        found: list[Sense] = []
        for index, name, size in zip(self._indexes, self.names, self._sizes, strict=True):
            rows = index.ask(f"SELECT packed FROM {table} WHERE key = ? ORDER BY rowid", key)
            if senses := [_SENSE.decode(packed) for (packed,) in rows]:
                found += _merged(senses, name, special=size < max(self._sizes))
        return tuple(found)

    def undefined(self, key: str) -> tuple[Sense, ...]:
        """The rows of a term that is still to define."""
        return self._senses(key, "undefined")

    def listed_readings(self, form: str) -> tuple[tuple[str, str], ...]:
        return tuple(self._ask("SELECT key, pos FROM forms WHERE form = ? ORDER BY key, pos", form))

    def _phrases_after(self, word: str) -> dict[str, list[list[str]]]:
        """The words of each phrase that begins with this one, by its second."""
        query = "SELECT DISTINCT key FROM senses WHERE key > ? AND key < ?"
        phrases: dict[str, list[list[str]]] = {}
        for (key,) in dict.fromkeys(self._ask(query, f"{word} ", f"{word}!")):
            phrases.setdefault(key.split()[1], []).append(key.split())
        return phrases

    @property
    def digest(self) -> list[str]:
        """Of each one's contents, and so the same on any machine."""
        return [digest for (digest,) in self._ask("SELECT digest FROM contents")] + self.names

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
        ends = list(accumulate(self._sizes, initial=0))
        return {name: range(*pair) for name, pair in zip(self.names, pairwise(ends), strict=True)}

    def senses_at(self, rows: Iterable[int]) -> dict[int, Sense]:
        query = """SELECT rowid - 1 + ?1, packed FROM senses
                   WHERE rowid IN (SELECT value + 1 - ?1 FROM json_each(?2)) ORDER BY rowid"""
        wanted = json.dumps(list(rows))
        return {
            row: replace(_SENSE.decode(packed), source=name)
            for at, (index, name) in enumerate(zip(self._indexes, self.names, strict=True))
            for row, packed in index.ask(query, sum(self._sizes[:at]), wanted)
        }
