"""A WordNet database, as wndb(5), senseidx(5), cntlist(5) and lexnames(5) describe it."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from glossator.dictionary.offence import usage_field
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError
from glossator.progress import Progress, silent

Folder = Path | zipfile.Path

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_SENSE_KEY_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
# The nouns' and verbs' lexicographer files, from 04 on.
_FILE_NAMES = """
    act animal artifact attribute body cognition communication event feeling food group location
    motive object person phenomenon plant possession process quantity relation shape state
    substance time body change cognition communication competition consumption contact creation
    emotion motion perception possession social stative weather
"""
_CATEGORIES = dict(enumerate(_FILE_NAMES.split(), 4))
# How many words each pointer may add: broader, similar, topic, usage, whole, derived, narrower.
_RELATED = {"@": 2, "@i": 2, "&": 2, ";c": 1, ";u": 2, "#p": 1, "\\": 1, "+": 1, "~": 2}
_MOST_RELATED = 6
# Debian's build moves a pointer between two verbs, and adds a space to an adjective's gloss.
# These are the offsets that it shifts, and by how many bytes.
_SHIFTED = {"v": (range(613_036, 2_422_682), 18), "a": (range(1_681_478, 10**8), 1)}
_ADJECTIVE_POSITION = re.compile(r"\((?:a|p|ip)\)")
_FIRST_EXAMPLE = re.compile(r'[;:,]\s*(?:e\.g\.,? )?"')


class Synset(NamedTuple):
    kind: str
    file: int
    words: list[str]
    lexical_ids: list[int]
    pointers: list[tuple[str, str]]
    """Each symbol, and the name of the synset that it leads to."""
    gloss: str
    examples: list[str]
    usages: list[tuple[int, str]]
    """The number of the word that each applies to, or 0 for all, and its synset."""


def _lines(path: Folder) -> Iterator[tuple[int, str]]:
    # WordNet 3.0 is ASCII, and its descendants are UTF-8.
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith(" "):  # the licence is indented
            yield number, line


def _synset(line: str) -> Synset:
    head, _, text = line.partition(" | ")
    _, file, kind, count, *rest = _ADJECTIVE_POSITION.sub("", head).split()
    size = 2 * int(count, 16)
    links = rest[size + 1 : size + 1 + 4 * int(rest[size])]
    gloss, starts = _FIRST_EXAMPLE.split(text, maxsplit=1)[0], range(0, len(links), 4)
    return Synset(
        kind,
        int(file),
        [word.replace("_", " ") for word in rest[:size:2]],
        [int(number, 16) for number in rest[1:size:2]],
        [(links[n], links[n + 2].replace("s", "a") + links[n + 1]) for n in starts],
        gloss.strip("; \r"),
        re.findall(r'"([^"]+)"', text[len(gloss) :]),
        [(int(links[n + 3][:2], 16), f"n{links[n + 1]}") for n in starts if links[n] == ";u"],
    )


def read_synsets(folder: Folder) -> dict[str, Synset]:
    """By the letter of their file and their offset in it."""
    synsets = {}
    for letter, name in _FILES.items():
        for number, line in _lines(folder / f"data.{name}"):
            try:
                synsets[letter + line[:8]] = _synset(line)
            except (ValueError, LookupError):
                raise GlossatorError(
                    f"{folder / f'data.{name}'}, line {number} is damaged. Install WordNet again."
                ) from None
    return synsets


def sense_key(word: str, synset: Synset, synsets: dict[str, Synset]) -> str:
    at, head = [own.lower() for own in synset.words].index(word.lower()), ":"
    if synset.kind == "s":
        similar = synsets[dict(synset.pointers)["&"]]
        head = f"{similar.words[0]}:{similar.lexical_ids[0]:02}"
    place = f"{_SENSE_KEY_TYPES[synset.kind]}:{synset.file:02}:{synset.lexical_ids[at]:02}"
    return f"{word}%{place}:{head}".lower().replace(" ", "_")


def is_version_3_0(path: Path) -> bool:
    """By its licence. Other versions number their synsets in other ways."""
    if not (nouns := _database_in(path) / "data.noun").exists():
        return False
    with nouns.open("rb") as file:
        return b"WordNet 3.0 Copyright" in file.read(4096)


def _princeton_name(name: str, synsets: dict[str, Synset]) -> str:
    letter, offset = name[0], int(name[1:])
    shifted, by = _SHIFTED.get(letter, (range(0), 0))
    if offset in shifted and f"{letter}{shifted[0]:08}" in synsets:
        offset -= by
    return f"{offset:08}-{letter}"


def _hypernyms(synset: Synset, synsets: dict[str, Synset]) -> tuple[str, ...]:
    above = (name for symbol, name in synset.pointers if symbol[0] == "@" and name in synsets)
    return tuple(synsets[name].words[0] for name in above)


def _related(synset: Synset, synsets: dict[str, Synset]) -> tuple[str, ...]:
    linked = defaultdict(list)
    for symbol, name in synset.pointers:
        if symbol in _RELATED and name in synsets:
            linked[symbol].append(synsets[name].words[0])
    words = [_CATEGORIES[synset.file]] if synset.file in _CATEGORIES else []
    words += [word for symbol, most in _RELATED.items() for word in linked[symbol][:most]]
    return tuple(dict.fromkeys(words))[:_MOST_RELATED]


def _usage(word: str, synset: Synset, synsets: dict[str, Synset]) -> dict[str, str]:
    own = (0, synset.words.index(word) + 1)
    named = (name for at, name in synset.usages if at in own and name in synsets)
    return usage_field(synsets[name].words[0] for name in named)


def _tag_counts(folder: Folder) -> dict[str, int]:
    """By sense key. The list keeps a satellite's head with its marker, as in `cold(a)`."""
    rows = (_ADJECTIVE_POSITION.sub("", line).split() for _, line in _lines(folder / "cntlist.rev"))
    return {row[0]: int(row[-1]) for row in rows if row[-1].isdigit()}


def _irregular_forms(path: Folder) -> dict[str, tuple[str, ...]]:
    forms: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for _, line in _lines(path):
        form, *lemmas = line.replace("-", "_").split()
        for lemma in lemmas:
            forms[lemma] += (form.replace("_", " "),)
    return dict(forms)


def _database_in(path: Path) -> Folder:
    """NLTK keeps its copy zipped, and Princeton's is in a subfolder."""
    top: Folder = path if path.is_dir() else zipfile.Path(path)
    for folder in (top, top / "dict", top / path.stem):
        if (folder / "index.noun").exists():
            return folder
    raise GlossatorError(
        f"{path} is a {'folder' if path.is_dir() else 'zip'}, but not a WordNet database "
        "(it has no index.noun). Give a dictionary file."
    )


def wordnet_entries(path: Path, progress: Progress = silent) -> Iterator[Entry]:
    """Each word's senses in WordNet's order, weighted by one more than their tag count."""
    try:
        folder = _database_in(path)
        progress("Indexing WordNet", 0, 1)
        synsets, counts = read_synsets(folder), _tag_counts(folder)
        numbered = is_version_3_0(path)
    except (zipfile.BadZipFile, UnicodeError) as error:
        raise GlossatorError(f"{path} is no readable WordNet database: {error}.") from None
    related = {name: _related(synset, synsets) for name, synset in synsets.items()}
    done, total = 0, sum(len(synset.words) for synset in synsets.values())
    for letter, file in _FILES.items():
        forms = _irregular_forms(folder / f"{file}.exc")
        for number, line in _lines(folder / f"index.{file}"):
            try:
                lemma, _, count, *rest = line.split()
                done += int(count)
                if number % 1000 == 0:
                    progress("Indexing WordNet", done, total)
                for offset in rest[-int(count) :]:
                    synset = synsets[letter + offset]
                    word = next(w for w in synset.words if w.lower() == lemma.replace("_", " "))
                    key = sense_key(word, synset, synsets)
                    # A synset's examples show any of its words, so this one's come first.
                    stem = word.lower()[: max(len(word) - 1, 3)]
                    examples = sorted(synset.examples, key=lambda e: stem not in e.lower())
                    yield Entry(
                        word,
                        synset.gloss,
                        _PARTS_OF_SPEECH[letter],
                        example=examples[0] if examples else "",
                        id=key,
                        weight=1.0 + counts.get(key, 0),
                        examples=tuple(synset.examples),
                        synonyms=tuple(synset.words),
                        related=related[letter + offset],
                        forms=forms.get(lemma.replace("-", "_"), ()),
                        fields=_usage(word, synset, synsets),
                        synset=_princeton_name(letter + offset, synsets) if numbered else None,
                        hypernyms=_hypernyms(synset, synsets),
                        in_wordnet=True,
                    )
            except (ValueError, LookupError, StopIteration):
                raise GlossatorError(
                    f"{folder / f'index.{file}'}, line {number} does not match data.{file}. "
                    "Install WordNet again."
                ) from None
