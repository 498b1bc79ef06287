"""Gathers the few senses of a dictionary that are worth encoding for a question."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glossator.arrays import unit
from glossator.dictionary.index import Dictionary
from glossator.dictionary.indexing import OWN
from glossator.dictionary.offence import label_of, label_of_word
from glossator.dictionary.types import Sense
from glossator.files import cache
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.tokens import normalise, tokenize

SMALL = 1000
"""A dictionary of so many senses is encoded whole."""
_SENSES_OF_A_WORD, _UNGUESSED_RANK, _MOST_TERMS, _AT_ONCE = 4, 300, 40, 2048
_LAYOUT = 2


@dataclass(frozen=True)
class Filters:
    pos: str = ""
    prefix: str = ""
    length: int | None = None

    def spells(self, word: str) -> bool:
        return word.startswith(self.prefix) and self.length in (None, len(word))

    def allows(self, sense: Sense) -> bool:
        is_class = not self.pos or sense.pos in (self.pos, "")
        return is_class and self.spells(normalise(sense.word))


class Guesses:
    """A guesser's log-probabilities. A word that it lacks is taken for a middling guess."""

    def __init__(self, rows: dict[str, int], scores: np.ndarray) -> None:
        self._rows, self.scores = rows, scores - np.logaddexp.reduce(scores)
        self._middling = np.sort(self.scores)[-_UNGUESSED_RANK:][0] if len(scores) else 0.0

    def of(self, word: str) -> float:
        row = self._rows.get(normalise(word))
        return float(self._middling if row is None else self.scores[row])


class Search:
    def __init__(self, models: Models, dictionary: Dictionary | None, progress: Progress = silent):
        self.models, self.dictionary, self._progress = models, dictionary, progress

    @cached_property
    def rows(self) -> dict[str, int]:
        """The guesser's words."""
        words = self.models.guesser.words if self.models.guesser else []
        return {word: row for row, word in reversed(list(enumerate(words)))}

    def guesses(self, scores: np.ndarray | None) -> Guesses:
        return Guesses({}, np.zeros(0)) if scores is None else Guesses(self.rows, scores)

    def senses_of(self, word: str, filters: Filters) -> list[Sense]:
        """Its commonest in each dictionary. With none, a sense that has no gloss stands in."""
        if not (listed := self.dictionary.senses(key_of(word)) if self.dictionary else ()):
            return [Sense(word, "", "")]
        own = sorted(filter(filters.allows, listed), key=lambda s: (s.is_name, -s.weight, s.place))
        sources = dict.fromkeys(sense.source for sense in own)
        return [
            s for name in sources for s in [s for s in own if s.source == name][:_SENSES_OF_A_WORD]
        ]

    def guessed(self, guesses: Guesses, filters: Filters, most: int) -> list[Sense]:
        """The dictionary says which parts of speech its words have; the rest are guessed."""
        if not (guesser := self.models.guesser):
            return []
        likely, found, words = guesser.of_class(filters.pos), [], guesser.words
        order = (row for row in np.argsort(-guesses.scores).tolist() if filters.spells(words[row]))
        for row in order:
            senses = self.senses_of(words[row], filters)
            if own := [s for s in senses if not filters.pos or s.pos or s.gloss or likely[row]]:
                found.append(own)
            if len(found) == most:
                break
        return [sense for own in found for sense in own]

    @cached_property
    def _small(self) -> tuple[list[Sense], np.ndarray]:
        sizes = self.dictionary.rows.values() if self.dictionary else ()
        senses = self._merged(row for rows in sizes if len(rows) <= SMALL for row in rows)
        return senses, unit(self.models.encoder.senses(senses)) if senses else np.zeros(0)

    def nearest(self, vector: np.ndarray, filters: Filters, most: int) -> list[Sense]:
        """Of the small dictionaries."""
        senses, table = self._small
        order = np.argsort(-(table @ vector)) if senses else ()
        return [senses[row] for row in order if filters.allows(senses[row])][:most]

    def _merged(self, rows: Iterable[int]) -> list[Sense]:
        """As a lookup gives them, with their places and weights."""
        if not (dictionary := self.dictionary):
            return []
        found = (
            sense
            for row in dictionary.senses_at(rows).values()
            for sense in dictionary.senses(key_of(row.word))
            if (sense.id, sense.gloss, sense.source) == (row.id, row.gloss, row.source)
            or (row.meaning and sense.id == next(iter(row.meaning.covers), None))
        )
        return list(dict.fromkeys(found))

    def _batches(self, stage: str, size: int) -> Iterator[range]:
        total = len(self.dictionary or ())
        for start in range(0, total, size):
            self._progress(stage, start, total)
            yield range(start, min(start + size, total))
        self._progress(stage, total, total)

    def encode_all(self) -> int:
        """Each batch is kept on disk at once, so a stopped run loses nothing."""
        for rows in self._batches("Encoding senses", _AT_ONCE):
            self.models.encoder.senses(self._merged(rows))
        return len(self.dictionary or ())

    def _fill(self, connection: sqlite3.Connection) -> None:
        connection.executescript("""
            CREATE VIRTUAL TABLE glosses USING fts5(gloss, content='', tokenize='porter');
            CREATE TABLE senses (id INTEGER PRIMARY KEY, word, pos);
        """)
        for rows in self._batches("Indexing glosses", 16 * _AT_ONCE):
            senses = self.dictionary.senses_at(rows).items() if self.dictionary else ()
            glosses = ((row, sense.gloss) for row, sense in senses)
            connection.executemany("INSERT INTO glosses (rowid, gloss) VALUES (?, ?)", glosses)
            words = ((row, normalise(sense.word), sense.pos) for row, sense in senses)
            connection.executemany("INSERT INTO senses VALUES (?, ?, ?)", words)
        connection.execute("CREATE INDEX by_word ON senses (word)")

    @cached_property
    def _glosses(self) -> cache.Database | None:
        if not self.dictionary or all(len(rows) <= SMALL for rows in self.dictionary.rows.values()):
            return None
        subject = [[str(path.resolve()) for path in self.dictionary.paths], self.models.language]
        state = [_LAYOUT, self.dictionary.digest]
        return cache.Database("glosses.sqlite", subject, state, self._fill)

    def matching(self, text: str, filters: Filters, most: int) -> list[Sense]:
        """By BM25, from each large dictionary."""
        grammar, english = function_words(self.models.language), self.models.language == "en"
        terms = [word for word in dict.fromkeys(tokenize(text)) if word not in grammar]
        # The index stems only English. Elsewhere a word's last letters may differ.
        quoted = [
            f'"{t}"' if english or len(t) < 6 else f'"{t[:-2]}"*' for t in terms[:_MOST_TERMS]
        ]
        if not (quoted and self.dictionary and self._glosses):
            return []
        query = """SELECT json_group_array(id) FROM (
                       SELECT id FROM glosses JOIN senses ON id = glosses.rowid
                       WHERE glosses MATCH ?1 AND (?2 = '' OR pos IN (?2, ''))
                       AND substr(word, 1, length(?3)) = ?3
                       AND length(word) = ifnull(?4, length(word))
                       AND id >= ?5 AND id < ?6 ORDER BY rank LIMIT ?7)"""
        asked = " OR ".join(quoted), filters.pos, filters.prefix, filters.length
        return self._merged(
            row
            for rows in self.dictionary.rows.values()
            if len(rows) > SMALL
            for row in json.loads(
                self._glosses.ask(query, *asked, rows.start, rows.stop, most)[0][0]
            )
        )

    def spelled(self, filters: Filters, most: int) -> list[Sense]:
        """Of the large dictionaries, all that have the prefix, if they are no more than `most`."""
        if not (filters.prefix and self._glosses):
            return []
        query = "SELECT id FROM senses WHERE word >= ?1 AND word < ?1 || char(1114111) LIMIT ?2"
        rows = [row for (row,) in self._glosses.ask(query, filters.prefix, most + 1)]
        return list(filter(filters.allows, self._merged(rows))) if len(rows) <= most else []

    def label(self, sense: Sense) -> str:
        """A word is offered here without its context, so its other senses count too.

        A glossary's own labels are taken as they are.
        """
        if label := label_of(sense):
            return label
        if not self.dictionary or self.dictionary.kinds.get(sense.source or "") == OWN:
            return ""
        return label_of_word(self.dictionary.senses(key_of(sense.word)), sense)

    def smallness(self, sense: Sense) -> float:
        """From 0 for a general dictionary to 1 for a glossary, whose every term is likelier."""
        if sense.meaning or not (self.dictionary and sense.source):
            return 0.0
        size = len(self.dictionary.rows[sense.source])
        return float(np.clip(np.log(100_000 / size) / np.log(100), 0, 1))

    def share(self, sense: Sense) -> float:
        """The logarithm of how common it is beside its word's commonest."""
        own = self.dictionary.senses(key_of(sense.word)) if self.dictionary else ()
        rivals = [other.weight for other in own if other.source == sense.source]
        return float(np.log(sense.weight / max([sense.weight, *rivals])))

    def scores(self, evidence: list[dict[str, float]], usual: dict[str, float]) -> np.ndarray:
        fitted = self.models.guesser.weights if self.models.guesser else {}
        weights = [fitted.get(name, weight) for name, weight in usual.items()]
        return np.array([[row[name] for name in usual] for row in evidence]) @ weights


def by_word(scored: dict[Sense, float]) -> dict[Sense, float]:
    """Best first. A word's best sense takes the probability of all its senses."""
    best: dict[str, Sense] = {}
    totals = dict(scored)
    for sense in sorted(scored, key=lambda sense: -scored[sense]):
        if (head := best.setdefault(normalise(sense.word), sense)) is not sense:
            totals[head] = float(np.logaddexp(totals[head], scored[sense]))
    return dict(sorted(totals.items(), key=lambda pair: -pair[1]))
