"""The texts that were opened to be read, and what their reader has said of their words."""

import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from glossator.errors import GlossatorError
from glossator.files import store, writing
from glossator.files.scratch import scratch
from glossator.progress import silent
from glossator.tag.sources import sources_in_files
from glossator.text.sentence import Sentence
from glossator.web.kept import locked, now, read_json, write_json
from glossator.web.outline import Part, parts_of

MOST_CHARACTERS = 10_000_000
PASTED = "Pasted text"
_MEND = "Open or paste that text again to mend it, or remove it under All texts."


def spot(sentence: int, start: int) -> str:
    return f"{sentence}:{start}"


@dataclass(frozen=True)
class Text:
    """What its reader said of a word is kept by `sentence:start`.

    `choices` has the ids of chosen senses, `hints` the reader's own words, `written` the
    machine-written glosses that they kept, and `apart` the phrases that they took apart.
    With no `language`, it is in the server's. `is_epub` says that its file is kept too.
    """

    id: str
    name: str
    time: str
    parts: list[Part]
    choices: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    apart: list[str] = field(default_factory=list)
    language: str = ""
    is_epub: bool = False

    def without(self, spots: set[str]) -> "Text":
        """With nothing said of the words there."""
        choices, hints, written = (
            {key: own for key, own in said.items() if key not in spots}
            for said in (self.choices, self.hints, self.written)
        )
        return replace(self, choices=choices, hints=hints, written=written)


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


def _identity(sources: list[Sentence]) -> str:
    """Two files with the same words differ by their names, or by their cues' times."""
    return store.digest_of([(own.name, own.document, own.written) for own in sources])[:16]


class Texts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources = lru_cache(4)(self._sources)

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

    def add(self, sources: list[Sentence], name: str, language: str, data: bytes) -> Text:
        """A text that is opened again keeps what its reader said, and is mended if damaged."""
        is_epub = name.lower().endswith(".epub")
        if name == PASTED:
            name = " ".join(sources[0].written.split()[:6]) + "…"
        with locked(self.folder):
            text = Text(self._id_of(sources, name), name, "", [])
            if (path := self.folder / text.id / "text.json").exists():
                try:
                    text = self.get(text.id)
                except GlossatorError:  # a person may still read the choices in it
                    path.replace(path.with_name("damaged.json"))
            text = replace(text, name=name, time=now(), parts=parts_of(sources), is_epub=is_epub)
            text = replace(text, language=text.language or language)
            write_json(path.with_name("sentences.json"), sources)
            if is_epub:
                writing.write_file(self.book(text.id), data, overwrite=True)
            write_json(path, text)
        self.sources.cache_clear()
        return text

    def book(self, id: str) -> Path:
        return self.folder / id / "book.epub"

    def get(self, id: str) -> Text:
        return read_json(self._path(id), Text, _MEND)

    def _listed(self, id: str) -> Text:
        try:
            text = self.get(id)
            return Text(id, text.name, text.time, [], language=text.language, is_epub=text.is_epub)
        except GlossatorError:
            return Text(id, f"A damaged text ({id})", "", [])

    def newest(self) -> list[Text]:
        """Without their parts and choices."""
        texts = (self._listed(path.parent.name) for path in self.folder.glob("*/text.json"))
        return sorted(texts, key=lambda text: text.time, reverse=True)

    def remove(self, id: str) -> None:
        with locked(self.folder):
            shutil.rmtree(self._path(id).parent)
        self.sources.cache_clear()

    def change(self, id: str, changed: Callable[[Text], Text]) -> Text:
        with locked(self.folder):
            write_json(self._path(id), text := changed(self.get(id)))
        return text
