"""The texts that were opened to be read, and what their reader has said of their words."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from glossator.errors import GlossatorError
from glossator.files import store
from glossator.files.scratch import scratch
from glossator.progress import silent
from glossator.tag.sources import opens_paragraph, sources_in_files
from glossator.tag.tagger import Tagger, with_names
from glossator.tag.words import TaggedWord
from glossator.text.sentence import Sentence
from glossator.web.kept import now, read_json, write_json

MOST_CHARACTERS = 10_000_000
_PART_CHARACTERS, _SHORTEST_PART = 8000, 1500
PASTED = "Pasted text"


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


class Texts:
    """The words that are known are known in every text."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources = lru_cache(4)(self._sources)
        self.tagging = lru_cache(4)(lambda id, tagger: Tagging(self.sources(id), tagger))

    def _locked(self) -> FileLock:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / ".lock")

    def _path(self, id: str, name: str = "text") -> Path:
        if not (re.fullmatch("[0-9a-f]{16}", id) and (self.folder / id / "text.json").exists()):
            raise GlossatorError("That text is no longer here. Open it again.")
        return self.folder / id / f"{name}.json"

    def _sources(self, id: str) -> list[Sentence]:
        return read_json(self._path(id, "sentences"), list[Sentence])

    def add(self, sources: list[Sentence], name: str) -> Text:
        """A text that is opened again keeps its choices."""
        id = store.digest_of([source.written for source in sources])[:16]
        if name == PASTED:
            name = " ".join(sources[0].written.split()[:6]) + "…"
        with self._locked():
            if not (self.folder / id / "text.json").exists():
                write_json(self.folder / id / "sentences.json", sources)
                write_json(self.folder / id / "text.json", Text(id, name, now(), _parts(sources)))
        return self.get(id)

    def get(self, id: str) -> Text:
        return read_json(self._path(id), Text)

    def newest(self) -> list[Text]:
        """Without their parts and choices."""
        texts = (read_json(path, Text) for path in self.folder.glob("*/text.json"))
        bare = (replace(text, parts=[], choices={}) for text in texts)
        return sorted(bare, key=lambda text: text.time, reverse=True)

    def remove(self, id: str) -> None:
        with self._locked():
            shutil.rmtree(self._path(id).parent)
        self.sources.cache_clear()
        self.tagging.cache_clear()

    def choose(self, id: str, spot: str, sense: str | None) -> None:
        with self._locked():
            text = self.get(id)
            others = {key: own for key, own in text.choices.items() if key != spot}
            write_json(
                self._path(id), replace(text, choices=others | ({spot: sense} if sense else {}))
            )

    def known(self) -> list[str]:
        path = self.folder / "known.json"
        return read_json(path, list[str]) if path.exists() else []

    def set_known(self, lemma: str, is_known: bool) -> list[str]:
        with self._locked():
            words = sorted({*self.known()} - {lemma}) + [lemma] * is_known
            write_json(self.folder / "known.json", words)
        return words
