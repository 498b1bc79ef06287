"""What the stages of rebuild.py share."""

import gzip
import lzma
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import glossator
from glossator.dictionary.formats.plain import FOLDER
from glossator.dictionary.formats.wiktionary import ROWS

entries_of = cache(glossator.read_dictionary)


@dataclass
class Build:
    work: Path
    data: Path
    wordnet: Path
    recipe: dict
    plain: Path = FOLDER

    @property
    def tagged(self):
        """The encoder's training and dev files."""
        return self.work / "data"

    @property
    def wiktionary(self):
        return self.data / "dictionaries" / "wiktionary-en.jsonl.xz"

    @property
    def downloaded_wiktionary(self):
        """Only in this form does Wiktionary give way to the other dictionaries."""
        if not (folder := self.work / "wiktionary").exists():
            folder.mkdir()
            rows = lzma.decompress(self.wiktionary.read_bytes())
            (folder / ROWS).write_bytes(gzip.compress(rows, 1))
        return folder

    @property
    def wikipedia(self):
        return self.data / "corpora" / "en-wikipedia"


def is_held_out(name, one_in):
    return zlib.crc32(name.encode()) % one_in == 0


def some(chance, items, most):
    return chance.sample(items, min(most, len(items)))
