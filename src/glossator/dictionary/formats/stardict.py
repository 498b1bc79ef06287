"""StarDict and dictd: a list of headwords with places, beside one file of articles."""

import base64
import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from glossator.dictionary.formats import gcide
from glossator.dictionary.formats.articles import BULLET, EXAMPLE, article_entries
from glossator.dictionary.formats.bilingual import with_gloss_language
from glossator.dictionary.types import Entry, ReadOptions
from glossator.errors import GlossatorError
from glossator.files.opening import LARGEST_ZIP_CONTENT, read_lines, read_whole
from glossator.text.html import html_text
from glossator.text.target import LONGEST_SENTENCE

_ENDING = re.compile(r"\.(ifo|index|(idx|syn|dict)(\.[dg]z)?)$")
_ENDINGS = "ifo", "index", "idx", "idx.gz", "syn", "syn.dz", "dict", "dict.dz"
_PLAIN, _MARKED_UP = "mlyw", "ghxk"
# The headword, its sound, files, its origin, related words, and an example's translation.
_NO_GLOSS = re.compile(
    r"<(k|tr|rref|etm|sr|categ|ex_tran)\b[^<>]*(?<!/)>.*?(?:</\1>|\Z)", re.DOTALL
)
_XDXF_EXAMPLE = re.compile(r"<ex(?:\s[^<>]*)?>(.*?)(?:</ex>|\Z)", re.DOTALL)
_WORDNET_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_Places = dict[tuple[int, int], list[str]]
"""The headwords of each article, by its start and length."""


def files_of(path: Path) -> list[Path]:
    """Those of the dictionary that `path` is a file of, or that is alone in the folder `path`.

    The first is StarDict's `.ifo` or dictd's `.index`. For anything else there are none.
    """
    if path.is_dir() and len(heads := [*path.glob("*.ifo"), *path.glob("*.index")]) == 1:
        path = heads[0]
    if not (ending := _ENDING.search(path.name)):
        return []
    files = (path.with_name(f"{path.name[: ending.start()]}.{own}") for own in _ENDINGS)
    found = list(filter(Path.is_file, files))
    return found if found and found[0].suffix in (".ifo", ".index") else []


def _read(files: list[Path], ending: str) -> bytes:
    if not (path := next((own for own in files if ending in own.suffixes[-2:]), None)):
        raise GlossatorError(f"{files[0]} needs its {ending} file in the same folder.")
    try:
        with (open if path.suffix == ending else gzip.open)(path, "rb") as file:
            data = bytearray()
            while block := file.read(1 << 22):
                data += block
                if len(data) > LARGEST_ZIP_CONTENT:
                    raise GlossatorError(f"{path} holds over {LARGEST_ZIP_CONTENT >> 30} GB.")
            return bytes(data)
    except (OSError, EOFError, zlib.error) as error:
        raise GlossatorError(f"{path} cannot be read: {error}.") from None


def _articles(
    files: list[Path], places: _Places, how: ReadOptions
) -> Iterator[tuple[tuple, bytes]]:
    data = _read(files, ".dict")
    for number, (start, length) in enumerate(places):
        if start + length > len(data):
            raise ValueError("the file of articles is cut short")
        if number % 1000 == 0:
            how.progress("Reading articles", number, len(places))
        yield (start, length), data[start : start + length]


def _records(data: bytes, width: int) -> Iterator[tuple[str, bytes]]:
    """Each is a word, a NUL and `width` bytes of numbers."""
    at = 0
    while at < len(data):
        if (end := data.find(0, at)) < 0 or end + width >= len(data):
            raise ValueError("a list of words is cut short")
        yield data[at:end].decode(), data[end + 1 : (at := end + 1 + width)]


def _xdxf(markup: str) -> str:
    """With each example on a line of its own, and each nested `def` as a sense."""
    markup = _XDXF_EXAMPLE.sub(
        lambda found: f"\n{EXAMPLE}{' '.join(html_text(found[1]).split()).replace('<', '&lt;')}\n",
        _NO_GLOSS.sub("", markup),
    )
    markup = re.sub(r"<(gr|pos)>(?:<\w+>)*([\w .]+)(?:</\w+>)*?</\1>", r"&lt;\2&gt;", markup)
    return re.sub(r"<def\b[^<>]*>", f"\n{BULLET} ", markup)


def _wordnet(markup: str) -> str:
    """A synset has a `type`, its words, and a `gloss` that ends in quoted examples."""
    lines = []
    for tag, text in re.findall(r"<(type|gloss)>([^<]*)", markup):
        if tag == "type":
            lines.append(f"{BULLET} <{_WORDNET_CLASSES.get(text.strip(), '')}>".removesuffix("<>"))
        else:
            gloss, *examples = re.split(r'[;:]\s*"', html_text(text))
            lines += [gloss, *(EXAMPLE + own.partition('"')[0] for own in examples)]
    return "\n".join(lines)


def _texts(data: bytes, kinds: str) -> Iterator[str]:
    """Of an article's fields. With `kinds`, they have no marks, and the last has no end."""
    at, waiting = 0, list(kinds)
    while at < len(data):
        kind, at = (waiting.pop(0), at) if kinds else (chr(data[at]), at + 1)
        if kinds and not waiting:
            field, at = data[at:], len(data)
        elif kind.isupper():  # a sound or a picture, after its length
            field, at = b"", at + 4 + int.from_bytes(data[at : at + 4])
        else:
            end = end if (end := data.find(0, at)) >= 0 else len(data)
            field, at = data[at:end], end + 1
        if kind in _PLAIN:
            yield field.decode().rstrip("\0")
        elif kind == "n":
            yield _wordnet(field.decode())
        elif kind in _MARKED_UP:
            markup = re.sub(r"(?i)<li\b[^<>]*>", f"<li>{BULLET} ", field.decode().rstrip("\0"))
            markup = _xdxf(markup) if kind == "x" else markup
            yield html_text(markup if kind == "h" else markup.replace("\n", "<br>"))


def _stardict(files: list[Path], how: ReadOptions) -> Iterator[Entry]:
    about = dict(re.findall(r"(\w+) *= *(.*\S)", read_whole(files[0])))
    width = 12 if about.get("idxoffsetbits") == "64" else 8
    places: _Places = defaultdict(list)
    order, forms = [], defaultdict(list)
    for word, numbers in _records(_read(files, ".idx"), width):
        order.append((int.from_bytes(numbers[:-4]), int.from_bytes(numbers[-4:])))
        places[order[-1]] += [word] * bool(word.strip())
    if any(".syn" in own.suffixes[-2:] for own in files):
        for word, number in _records(_read(files, ".syn"), 4):
            forms[order[int.from_bytes(number)]].append(word)
    for place, article in _articles(files, places, how):
        text = "\n".join(_texts(article, about.get("sametypesequence", "")))
        if words := places[place]:
            for entry in article_entries(words, text[:LONGEST_SENTENCE], str(files[0])):
                yield replace(entry, forms=tuple(forms[place])) if place in forms else entry


def _number(digits: str) -> int:
    return int.from_bytes(base64.b64decode(digits.rjust(12, "A"), validate=True))


def _dictd(files: list[Path], how: ReadOptions) -> Iterator[Entry]:
    places: _Places = defaultdict(list)
    with files[0].open("rb") as index:
        says_utf8 = any(re.match(rb"00-?database-?utf8\t", line) for line in index)
    encoding = "utf-8" if says_utf8 else how.encoding
    for number, line in read_lines(files[0], encoding):
        if len(cells := line.rstrip("\n").split("\t")) < 3 and line.strip():
            raise ValueError(f"line {number} does not give a word, a start and a length")
        if cells[0].strip() and not re.match("00-?database", cells[0]):
            # A fourth cell has the word as it was before it was simplified for sorting.
            places[_number(cells[1]), _number(cells[2])].append((cells[3:] or cells)[0].strip())
    for place, article in _articles(files, places, how):
        words, text = places[place], article.decode(encoding)[:LONGEST_SENTENCE]
        if gcide.is_gcide(text):
            words, text = gcide.plain_article(text)
        yield from article_entries(words or places[place], text, str(files[0]))


def indexed_entries(files: list[Path], how: ReadOptions) -> Iterator[Entry]:
    read = _stardict if files[0].suffix == ".ifo" else _dictd
    try:
        yield from with_gloss_language(read(files, how), files[0])
    except UnicodeError:
        mend = "Get it again" if read is _stardict else "Name its own with --dictionary-encoding"
        raise GlossatorError(f"{files[0]} has text in another encoding. {mend}.") from None
    except (ValueError, IndexError) as error:
        raise GlossatorError(f"{files[0]} is damaged: {error}. Get it again.") from None
