"""Vertical files, as CWB, Korp and Sketch Engine keep them: a token a line, among XML tags."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import regex

from glossator.documents.formats import Passage, name_in
from glossator.files.opening import read_lines
from glossator.text.tokens import space_before
from glossator.text.words import Tag

_STRUCTURE = regex.compile(r"""<(/?)([A-Za-z][\w.:-]*+)((?:\s(?:"[^"]*+"|[^<>])*+)?)/?>""")
_COLUMNS = re.compile(r"<!--\s*#vrt\s+positional-attributes:(.*)-->")
_START = re.compile(
    r"\s*+(?:<.*+\n\s*+)*?<(?:s|p|sentence)\b[^<>\n]*+>\n[^\s<]++(?:\t.*+)?\n(?:\S++(?:\t.*+)?|<.*)$",
    re.MULTILINE,
)
_SENTENCES, _DOCUMENTS = ("s", "sentence"), ("doc", "text")
_ENDS = *_SENTENCES, *_DOCUMENTS, "p", "paragraph", "head"
_LINES_TO_JUDGE = 1000


def is_vertical(start: str) -> bool:
    return bool(_COLUMNS.search(start[:1000]) or _START.match(start))


def _columns(lines: list[str]) -> list[int | None]:
    """Those of the word, lemma and part of speech. With no header, their contents tell."""
    if header := next(filter(None, map(_COLUMNS.match, lines)), None):
        names = header[1].lower().replace("/", "").split()
        wanted = ["word"], ["lemma"], ["upos", "pos", "tag"]
        return [next((names.index(n) for n in own if n in names), None) for own in wanted]
    rows = [line.split("\t") for line in lines if "\t" in line and line[0].isalpha()]
    columns = list(zip(*rows, strict=False))[:5]
    lemmas, tags = [], []
    for at, cells in enumerate(columns[1:], 1):
        alike = sum(a[:2].lower() == b[:2].lower() for a, b in zip(columns[0], cells, strict=True))
        if 2 * alike > len(cells):
            lemmas.append(at)
        elif 2 * sum(cell[:1].isupper() for cell in cells) > len(cells):
            tags.append(at)
    return [0, next(iter(lemmas), None), next(iter(tags), None)]


def _cell(cells: list[str], at: int | None) -> str:
    """Korp writes a set of values as `|one|two|`, and TreeTagger no lemma as `<unknown>`."""
    cell = cells[at] if at is not None and at < len(cells) else ""
    return "" if cell in ("_", "<unknown>") else html.unescape(cell.strip("|").partition("|")[0])


def _without_comments(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    within = False
    for number, line in lines:
        if within or line.lstrip().startswith("<!--"):
            within = "-->" not in line
        elif not line.startswith(("<?xml", "<!DOCTYPE")):
            yield number, line.strip()


def vertical_passages(path: Path, encoding: str) -> Iterator[Passage]:
    """`<g/>` glues two tokens, and `<s>`, `<sentence>` or a gap ends a sentence."""
    opening = [line.strip() for _, line in islice(read_lines(path, encoding), _LINES_TO_JUDGE)]
    word_at, lemma_at, pos_at = _columns(opening)
    document, first, glued = "", 0, False
    parts: list[str] = []
    tags: list[Tag] = []
    for number, line in chain(_without_comments(read_lines(path, encoding)), [(0, "")]):
        tag = _STRUCTURE.fullmatch(line)
        if line and not tag:
            cells = line.split("\t")
            word = html.unescape(cells[min(word_at or 0, len(cells) - 1)])
            gap = "" if glued or not parts else space_before(word)
            first, start = (first, tags[-1].end + len(gap)) if parts else (number, 0)
            parts.append(gap + word)
            tags.append(Tag(start, start + len(word), _cell(cells, lemma_at), _cell(cells, pos_at)))
        elif parts and (not tag or tag[2] in _ENDS):
            is_sentence = bool(tag and tag[2] in _SENTENCES)
            yield Passage("".join(parts), first, document, is_sentence=is_sentence, tags=tags)
            parts, tags = [], []
        if tag and not tag[1] and tag[2] in _DOCUMENTS:
            document = name_in(tag[3])
        glued = bool(tag and tag[2] == "g")
