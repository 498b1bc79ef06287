"""The texts that were opened to be read, and what their reader has said of their words."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from glossator.errors import GlossatorError
from glossator.files import store
from glossator.files.scratch import scratch
from glossator.progress import silent
from glossator.tag.sources import opens_paragraph, sources_in_files
from glossator.tag.tagger import Tagger, with_names
from glossator.tag.words import TaggedWord
from glossator.text.sentence import Sentence
from glossator.web.kept import locked, now, read_json, write_json

MOST_CHARACTERS = 10_000_000
_PART_CHARACTERS, _SHORTEST_PART = 8000, 1500
PASTED = "Pasted text"
_MEND = "Open or paste that text again to mend it, or remove it under All texts."


@dataclass(frozen=True)
class Part:
    """What the page shows at once: the sentences from `first` up to `end`."""

    place: str
    first: int
    end: int


@dataclass(frozen=True)
class Text:
    """`choices` has the id of each sense that was chosen, by `sentence:start`."""

    id: str
    name: str
    time: str
    parts: list[Part]
    choices: dict[str, str] = field(default_factory=dict)


def _parts(sources: list[Sentence]) -> list[Part]:
    """Each ends with a chapter or a paragraph, unless that goes on for far too long."""
    starts, size = [0], 0
    for number, (before, source) in enumerate(zip([None, *sources], sources, strict=False)):
        is_chapter = before and before.document != source.document and ":" not in source.document
        room = _SHORTEST_PART if is_chapter else _PART_CHARACTERS
        if size > room * (1 if opens_paragraph(source, before) else 2):
            starts, size = [*starts, number], 0
        size += len(source.text)
    ends = [*starts[1:], len(sources)]
    return [Part(sources[a].document, a, b) for a, b in zip(starts, ends, strict=True)]


def _within_the_limit(sources: Iterable[Sentence], name: str) -> list[Sentence]:
    kept, size = [], 0
    for source in sources:
        if (size := size + len(source.text)) > MOST_CHARACTERS:
            raise GlossatorError(f"{name} has over {MOST_CHARACTERS:,} characters. Split it.")
        kept.append(source)
    if not kept:
        raise GlossatorError(f"{name} is empty.")
    return kept


def sources_of(data: bytes, name: str, language: str) -> list[Sentence]:
    """Of its name, only the suffixes reach the disk."""
    suffixes = re.search(r"(\.[A-Za-z0-9]{1,8}){0,2}$", name)
    with scratch() as folder:
        (path := folder / f"text{suffixes[0] if suffixes else ''}").write_bytes(data)
        try:
            sources = sources_in_files([path], "utf-8", None, silent, {path: name}, None, language)
            return _within_the_limit(sources if data.strip() else [], name)
        except GlossatorError as error:
            message = str(error).replace(str(path), name)
            if "--encoding" in message:
                message = f"{name} is not UTF-8 text. Save it in UTF-8, and open it again."
            raise GlossatorError(message) from None


class Tagging:
    """A text's words, each sentence tagged when it is first asked for."""

    def __init__(self, sources: list[Sentence], tagger: Tagger) -> None:
        (self._lines,), self._tagger = with_names([sources]), tagger
        self._words: dict[int, list[TaggedWord]] = {}

    def words(self, first: int, end: int) -> dict[int, list[TaggedWord]]:
        numbers = range(first, min(end, len(self._lines)))
        if new := [number for number in numbers if number not in self._words]:
            found = self._tagger.words_of([self._lines[number] for number in new])
            self._words |= zip(new, found, strict=True)
        return {number: self._words[number] for number in numbers}


def _identity(sources: list[Sentence]) -> str:
    """Two files with the same words differ by their names, or by their cues' times."""
    return store.digest_of([(own.name, own.document, own.written) for own in sources])[:16]


class Texts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources = lru_cache(4)(self._sources)
        self.tagging = lru_cache(4)(lambda id, tagger: Tagging(self.sources(id), tagger))

    def _path(self, id: str, name: str = "text") -> Path:
        if not (re.fullmatch("[0-9a-f]{16}", id) and (self.folder / id / "text.json").exists()):
            raise GlossatorError("That text is no longer here. Open it again.")
        return self.folder / id / f"{name}.json"

    def _sources(self, id: str) -> list[Sentence]:
        return read_json(self._path(id, "sentences"), list[Sentence], _MEND)

    def _id_of(self, sources: list[Sentence], name: str) -> str:
        """A text that is stored under the digest of its words alone stays there."""
        id, by_words = _identity(sources), store.digest_of([own.written for own in sources])[:16]
        if (self.folder / id).exists() or not (self.folder / by_words).exists():
            return id
        with suppress(GlossatorError):
            return by_words if _identity(self._sources(by_words)) == id else id
        with suppress(GlossatorError):
            return by_words if self.get(by_words).name == name else id
        return by_words

    def add(self, sources: list[Sentence], name: str) -> Text:
        """A text that is opened again keeps its choices, and is mended if it was damaged."""
        if name == PASTED:
            name = " ".join(sources[0].written.split()[:6]) + "…"
        with locked(self.folder):
            text = Text(self._id_of(sources, name), name, now(), _parts(sources))
            if (path := self.folder / text.id / "text.json").exists():
                try:
                    text = replace(text, choices=self.get(text.id).choices)
                except GlossatorError:  # a person may still read the choices in it
                    path.replace(path.with_name("damaged.json"))
            write_json(path.with_name("sentences.json"), sources)
            write_json(path, text)
        self._clear_caches()
        return text

    def get(self, id: str) -> Text:
        return read_json(self._path(id), Text, _MEND)

    def _listed(self, id: str) -> Text:
        try:
            return replace(self.get(id), parts=[], choices={})
        except GlossatorError:
            return Text(id, f"A damaged text ({id})", "", [])

    def newest(self) -> list[Text]:
        """Without their parts and choices."""
        texts = (self._listed(path.parent.name) for path in self.folder.glob("*/text.json"))
        return sorted(texts, key=lambda text: text.time, reverse=True)

    def remove(self, id: str) -> None:
        with locked(self.folder):
            shutil.rmtree(self._path(id).parent)
        self._clear_caches()

    def _clear_caches(self) -> None:
        self.sources.cache_clear()
        self.tagging.cache_clear()

    def choose(self, id: str, spot: str, sense: str | None) -> None:
        with locked(self.folder):
            text = self.get(id)
            others = {key: own for key, own in text.choices.items() if key != spot}
            write_json(
                self._path(id), replace(text, choices=others | ({spot: sense} if sense else {}))
            )
