"""Finds a word's uses in a corpus, through a full-text index that is made once."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import numpy as np

from glossator.documents.formats import Passage
from glossator.documents.reading import corpus_files, read_passages
from glossator.documents.sentences import sentences_in, without_code
from glossator.errors import GlossatorError
from glossator.files import cache
from glossator.files.opening import distinct_names
from glossator.progress import Progress
from glossator.text.definitions import FOLLOWING, Quotation, quotation_at
from glossator.text.keys import folded, key_of
from glossator.text.lemmas import english_forms, guessed_lemmas
from glossator.text.target import Use, check_text, runs_of
from glossator.text.tokens import WORD
from glossator.text.words import as_read

LONGEST_PHRASE = 8
_LAYOUT = 8
_SEARCHED_FOR_DEFINITIONS = 2000
# A token that stands for punctuation, so that no phrase is found across it.
_BREAK = "¦"
_FOLDED = "~"  # marks a lemma or form that is listed without its accents
_PUNCTUATION = re.compile(r"""[,;:!?()\[\]{}"“”«»…—]| -+ |--""")
_NOT = re.compile(r"n['’]t\b")


@dataclass(frozen=True)
class Citation:
    use: Use
    source: str
    document: str
    line: int
    around: str
    """The sentences before and after."""


def place_of(source: str, document: str, line: int) -> str:
    return ", ".join(filter(None, [document, f"{source}:{line}" if line else source]))


def check_headword(word: str) -> str:
    """With single spaces."""
    check_text(word, "word")
    if not 0 < len(key_of(word).split()) <= LONGEST_PHRASE:
        raise GlossatorError(
            f"'{word[:60]}' is not a word, or a phrase of up to {LONGEST_PHRASE} words."
        )
    return " ".join(word.split())


def _spaced(sentence: str) -> str:
    """With single spaces. A line end stays only where it breaks a word."""
    return "\n".join(" ".join(part.split()) for part in sentence.split("\r"))


def _indexed(text: str, language: str) -> str:
    """SQLite's own tokenizer is quick, and agrees with our keys on most ASCII text."""
    text = _NOT.sub(" not", as_read(text, language))
    if text.isascii() and "+" not in text and "#" not in text and language not in ("tr", "az"):
        return _PUNCTUATION.sub(f" {_BREAK} ", text)
    return f" {_BREAK} ".join(
        key_of.__wrapped__(part, language) for part in _PUNCTUATION.split(text)
    )


def _fill(
    connection: sqlite3.Connection,
    files: list[Path],
    language: str,
    read: Callable[[Path], Iterator[Passage]],
    progress: Progress,
) -> None:
    connection.executescript("""
        CREATE TABLE sentences (id INTEGER PRIMARY KEY, file, document, line, text);
        CREATE TABLE documents (id INTEGER PRIMARY KEY, name);
        CREATE VIRTUAL TABLE words USING fts5(
            text, content='', tokenize="ascii tokenchars '+#'", columnsize=0
        );
        CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
        CREATE TABLE forms (lemma, form, PRIMARY KEY (lemma, form)) WITHOUT ROWID;
        CREATE TABLE counts (form PRIMARY KEY, count) WITHOUT ROWID;
        INSERT INTO words (words, rank) VALUES ('hashsize', 1 << 26);
    """)
    count, document, name = 0, 0, ""
    for number, file in enumerate(files):
        progress("Indexing files", number, len(files))
        for passage in read(file):
            prose, texts = without_code(passage.text), []
            for place in sentences_in(passage):
                if place.document != name:
                    document, name = document + 1, place.document
                    connection.execute("INSERT INTO documents VALUES (?, ?)", (document, name))
                if text := _spaced(prose[place.start : place.end]):
                    texts.append((document, place.line, text))
            plain = (_indexed(text, language) for *_, text in texts)
            rows = ((n, number, *own) for n, own in enumerate(texts, count))
            connection.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?)", rows)
            connection.executemany(
                "INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(plain, count)
            )
            count += len(texts)
    connection.commit()
    connection.execute("INSERT INTO counts SELECT term, cnt FROM vocabulary")
    forms = [form for (form,) in connection.execute("SELECT form FROM counts")]
    pairs = (
        (lemma, form)
        for form in forms
        for own in [{form, *guessed_lemmas(form, language)}]
        for lemma in own - {form} | {_FOLDED + folded(w, language) for w in own if folded(w) != w}
    )
    connection.executemany("INSERT INTO forms VALUES (?, ?)", pairs)
    progress("Indexing files", len(files), len(files))


class Concordance:
    def __init__(
        self,
        paths: Sequence[Path],
        language: str,
        encoding: str,
        progress: Progress,
        text_field: str | None = None,
    ) -> None:
        self.files, self.language = corpus_files(paths), language
        self.name = ", ".join(path.resolve().name for path in paths)
        # A file is cited by its path within the folder that was given.
        self._names = [
            next((f.relative_to(p).as_posix() for p in paths if p in f.parents), f.name)
            for f in self.files
        ]
        if len(set(self._names)) < len(self._names):
            self._names = distinct_names(self.files)
        read = partial(read_passages, encoding=encoding, text_field=text_field, language=language)
        self._database = cache.Database(
            "corpus.sqlite",
            [[str(path.resolve()) for path in paths], language],
            [_LAYOUT, encoding, text_field, cache.stamps(self.files)],
            lambda connection: _fill(connection, self.files, language, read, progress),
        )

    def __len__(self) -> int:
        """Its sentences."""
        return self._database.ask("SELECT coalesce(max(id) + 1, 0) FROM sentences")[0][0]

    @cached_property
    def tokens(self) -> int:
        return self._database.ask("SELECT coalesce(sum(count), 1) FROM counts")[0][0]

    def counts(self, forms: Iterable[str]) -> dict[str, int]:
        """Of those that occur."""
        query = "SELECT form, count FROM counts WHERE form IN (SELECT value FROM json_each(?))"
        return dict(self._database.ask(query, json.dumps(list(forms))))

    def vocabulary(self, least: int) -> dict[str, int]:
        """The forms that occur so often, commonest first."""
        query = "SELECT form, count FROM counts WHERE count >= ? ORDER BY count DESC, form"
        return dict(self._database.ask(query, least))

    def sentences(self, most: int) -> list[str]:
        """Distinct ones, spread evenly over the corpus."""
        ids = np.linspace(0, max(len(self) - 1, 0), min(most, len(self))).astype(int)
        query = "SELECT text FROM sentences WHERE id IN (SELECT value FROM json_each(?))"
        return list({text: 0 for (text,) in self._database.ask(query, json.dumps(ids.tolist()))})

    def _listed(self, lemma: str) -> set[str]:
        return {
            form for (form,) in self._database.ask("SELECT form FROM forms WHERE lemma = ?", lemma)
        }

    def _forms(self, lemma: str) -> set[str]:
        return {
            lemma,
            *self._listed(lemma),
            *(english_forms(lemma) if self.language == "en" else ()),
        }

    def _accented_forms(self, plain: str) -> set[str]:
        forms = self._forms(plain)
        return forms.union(*(self._listed(_FOLDED + form) for form in forms))

    def _phrases(self, tokens: list[str], forms: Callable[[str], set[str]]) -> set[tuple[str, ...]]:
        """A phrase may inflect at either end: `gave up`, `ice creams`, `casas blancas`."""
        ends = 0, len(tokens) - 1
        return set(product(*(forms(t) if n in ends else {t} for n, t in enumerate(tokens))))

    def _sentences_with(self, phrases: set[tuple[str, ...]]) -> np.ndarray:
        query = " OR ".join(f'"{" ".join(phrase)}"' for phrase in sorted(phrases))
        ((listed,),) = self._database.ask(
            "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?", query
        )
        return np.sort(np.array(json.loads(listed), np.int64))

    def count(self, word: str) -> int:
        """The sentences that hold it, in any form."""
        key = key_of(word, self.language)
        return len(self._sentences_with(self._phrases(key.split(), self._forms)))

    def sample(self, word: str, most: int) -> tuple[int, list[Citation]]:
        """How many sentences hold the word, and a seeded sample with no sentence twice.

        Only a word that is not there as spelled is sought with other accents.
        """
        key = key_of(word, self.language)
        phrases = self._phrases(key.split(), self._forms)
        if not len(ids := self._sentences_with(phrases)):
            phrases = self._phrases(folded(key, self.language).split(), self._accented_forms)
            ids = self._sentences_with(phrases)
        citations = {}
        for text, *place in self._read(np.random.default_rng(0).permutation(ids)[:most]):
            if text not in citations and (use := next(self._uses(text, phrases, word), None)):
                citations[text] = Citation(use, *place)
        return len(ids), list(citations.values())

    def quotations(self, word: str) -> list[tuple[Quotation, Citation]]:
        """The definitions of it in the first sentences that hold it, the plainest first."""
        if self.language != "en":
            return []
        phrases, found = self._phrases(key_of(word).split(), self._forms), []
        ids = self._sentences_with(phrases)[:_SEARCHED_FOR_DEFINITIONS]
        for number, (text, *place) in zip(ids.tolist(), self._read(ids), strict=True):
            following = self._database.ask(
                """SELECT n.text FROM sentences s JOIN sentences n USING (file, document)
                   WHERE s.id = ? AND n.id BETWEEN s.id + 1 AND s.id + ? ORDER BY n.id""",
                number,
                FOLLOWING,
            )
            for use in self._uses(text, phrases, word):
                if own := quotation_at(use, [row[0] for row in following], place_of(*place[:3])):
                    found.append((own, Citation(use, *place)))
        return sorted(found, key=lambda pair: -pair[0].force)

    def background(self, most: int) -> list[Citation]:
        """Uses of any word, from sentences spread over the corpus."""
        random, citations = np.random.default_rng(0), []
        for text, *place in self._read(np.linspace(0, max(len(self) - 1, 0), most).astype(int)):
            if words := list(WORD.finditer(text)):
                use = Use.at(text, *words[random.integers(len(words))].span())
                citations.append(Citation(use, *place))
        return citations

    def _read(self, ids: np.ndarray) -> list[tuple]:
        """Each sentence, and then the rest of its citation."""
        rows = self._database.ask(
            """SELECT s.text, s.file, coalesce(d.name, ''), s.line,
                   (SELECT coalesce(group_concat(text, ' '), '') FROM sentences
                    WHERE id IN (s.id - 1, s.id + 1) AND file = s.file)
               FROM sentences s LEFT JOIN documents d ON d.id = s.document
               WHERE s.id IN (SELECT value FROM json_each(?)) ORDER BY s.id""",
            json.dumps(ids.tolist()),
        )
        return [(text, self._names[file], *rest) for text, file, *rest in rows]

    def _uses(self, sentence: str, phrases: set[tuple[str, ...]], lemma: str) -> Iterator[Use]:
        for span, words in runs_of(as_read(sentence, self.language), len(next(iter(phrases)))):
            if tuple(key_of(word, self.language) for word in words) in phrases:
                yield Use.at(sentence, *span, lemma)
