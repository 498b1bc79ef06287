"""Writes a dictionary's entries into the tables of its index."""

import hashlib
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import msgspec

from glossator.dictionary.formats.bilingual import UNKNOWN
from glossator.dictionary.offence import offensive_word
from glossator.dictionary.types import Entry, Meaning, ReadOptions, Sense
from glossator.errors import GlossatorError, some_of, warn
from glossator.text.keys import folded, key_of
from glossator.text.labels import language_of

LAYOUT = 10
PLAIN, WORDNET, WIKTIONARY, OWN = "plain", "wordnet", "wiktionary", "own"
_AT_ONCE = 2000
_Words = tuple[str, ...]
_Fields = tuple[tuple[str, str], ...]
_PACKED = msgspec.msgpack.Decoder(
    tuple[
        str,
        str,
        str,
        str,
        float,
        int,
        _Words,
        _Words,
        _Words,
        _Fields,
        str | None,
        _Words,
        Meaning | None,
    ]
)


@cache
def _language_of(tag: str) -> str:
    return tag if tag == UNKNOWN else language_of(tag)


def unpacked(packed: bytes, source: str, special: bool, fallback: bool) -> Sense:
    values = _PACKED.decode(packed)
    return Sense(*values[:10], source, special, *values[10:12], fallback, values[12])


def _kind_of(entry: Entry) -> str:
    if entry.meaning:
        return PLAIN
    return WIKTIONARY if entry.fallback else WORDNET if entry.in_wordnet else OWN


def _derived_id(entry: Entry) -> str:
    """From the sense's own text, so that adding or moving other rows leaves it alone."""
    digest = hashlib.sha256("\n".join([entry.word, entry.pos, entry.gloss]).encode()).hexdigest()
    return f"{key_of(entry.word).replace(' ', '_')}.{digest[:8]}"


def _rows(entry: Entry) -> Iterator[tuple]:
    if entry.form_of:
        return
    languages = _language_of(entry.language), _language_of(entry.gloss_language)
    texts = entry.examples, entry.synonyms or entry.variants, entry.related
    facts = entry.pos, entry.gloss, entry.id or _derived_id(entry), entry.weight, 1, *texts
    rest = tuple(entry.fields.items()), entry.synset, entry.hypernyms, entry.meaning
    # The whole cell is a word too, in case it was no list: `valve, safety`.
    for key, word in {key_of(word): word for word in (entry.word, *entry.variants)}.items():
        packed = msgspec.msgpack.encode((word, *facts, *rest))
        yield key, entry.pos, *languages, bool(entry.gloss), packed


def _forms(entry: Entry) -> Iterator[tuple]:
    for form in entry.forms:
        yield key_of(form), key_of(entry.word), entry.pos, False, _language_of(entry.language)
    if entry.form_of:
        keys = key_of(entry.word), key_of(entry.form_of)
        yield *keys, entry.pos, entry.respelled, _language_of(entry.language)


def _keep_language(connection: sqlite3.Connection, path: Path, language: str) -> None:
    query = "SELECT DISTINCT language FROM rows WHERE language != '' ORDER BY 1"
    if len(found := [own for (own,) in connection.execute(query)]) > 1:
        if language not in found:
            raise GlossatorError(
                f"{path} has no words in '{language}', but in {some_of(found, 12)}."
            )
        for table in ("rows", "listed"):
            connection.execute(f"DELETE FROM {table} WHERE language NOT IN ('', ?)", [language])


def fill(connection: sqlite3.Connection, path: Path, how: ReadOptions, language: str) -> None:
    from glossator.dictionary.formats.reading import entries_of

    connection.executescript("""
        CREATE TEMP TABLE rows (key, pos, language, gloss_language, defined, packed);
        CREATE TEMP TABLE listed (form, key, pos, respelled, language);
        CREATE TABLE rude (key);
    """)
    entries = entries_of(path, replace(how, indexing=True))
    signs, kind = list[str](), OWN
    while batch := list(islice(entries, _AT_ONCE)):
        kind = _kind_of(batch[0])
        # Wiktionary defines thousands of signs, and its user can do nothing about that.
        signs += [repr(own.word) for own in batch if not (own.fallback or key_of(own.word))]
        rows = (row for entry in batch for row in _rows(entry))
        connection.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?)", rows)
        rude = (own for own in batch if offensive_word(own.fields.get("usage", "")))
        connection.executemany("INSERT INTO rude VALUES (?)", ([key_of(own.word)] for own in rude))
        forms = (row for entry in batch for row in _forms(entry))
        connection.executemany("INSERT INTO listed VALUES (?, ?, ?, ?, ?)", forms)
    if signs:
        warn(f"{path}: these hold no letter or digit, and cannot be looked up: {some_of(signs)}.")
    _keep_language(connection, path, language)
    connection.executescript("""
        CREATE TABLE senses AS SELECT key, pos, packed FROM rows WHERE key != '' AND defined;
        CREATE TABLE undefined AS SELECT key, packed FROM rows WHERE NOT defined;
        CREATE TABLE forms AS SELECT DISTINCT form, key, pos, respelled FROM listed
            WHERE form != key OR NOT respelled;
        CREATE TABLE classes AS SELECT DISTINCT pos FROM senses;
        -- A stray gloss in another language does not make a dictionary bilingual.
        CREATE TABLE gloss_languages AS SELECT gloss_language FROM rows WHERE defined
            GROUP BY 1 HAVING 20 * count(*) > (SELECT count(*) FROM rows WHERE defined);
        CREATE INDEX senses_by_key ON senses (key);
        CREATE INDEX undefined_by_key ON undefined (key);
        CREATE INDEX forms_by_form ON forms (form);
        -- `colours` leads to `colour`, which has no sense and leads on to `color`.
        INSERT INTO forms SELECT DISTINCT near.form, far.key, far.pos, 0
            FROM forms AS near JOIN forms AS far ON far.form = near.key AND far.pos = near.pos
            WHERE NOT EXISTS (SELECT 1 FROM senses WHERE key = near.key AND pos = near.pos);
        INSERT INTO rude SELECT form FROM forms WHERE respelled AND key IN (SELECT key FROM rude);
        CREATE TABLE about (size, digest, kind);
        CREATE TABLE accented (plain, key, PRIMARY KEY (plain, key)) WITHOUT ROWID;
    """)
    if not connection.execute("SELECT 1 FROM rows WHERE key != ''").fetchone():
        raise GlossatorError(f"{path} has no words to look up.")
    size, hasher = 0, hashlib.sha256()
    for (packed,) in connection.execute("SELECT packed FROM senses"):
        hasher.update(packed)
        size += 1
    about = size, hasher.hexdigest(), kind
    connection.execute("INSERT INTO about VALUES (?, ?, ?)", about)
    for (key,) in connection.execute("SELECT DISTINCT key FROM senses"):
        if folded(key) != key:
            connection.execute("INSERT INTO accented VALUES (?, ?)", (folded(key), key))
