"""Markdown's paragraphs, with no link targets or blocks of code, under their headings."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from glossator.documents.chapters import LARGEST_PART, chapter_name
from glossator.documents.formats import Passage
from glossator.errors import GlossatorError
from glossator.files.opening import read_text, refuse_binary
from glossator.text.html import html_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_DEEPEST = 100
_NEARBY = 5000  # Markup between two pieces of text is seldom longer than this.
_BETWEEN_RULES = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(\S.*?)^(?:\1|\.\.\.)\s", re.S | re.M)
_SETTING = re.compile(r"""[a-z_"'][^:=]*[:=]|[\w -]+[:=](?!.*[.!?…]\s*$)|[\s#\[\]-]|$""")
# The parser's time grows with the square of a paragraph's length, so it is given pieces.
_PIECE = re.compile(
    r""".{4000,8000}?[.!?](?=\s+[A-Z])(?![^\[\]]{0,500}\])  # a sentence's end, outside a link
    | .{8000,16000}?\S(?=\s) | .{1,16000}""",
    re.DOTALL | re.VERBOSE,
)


def _without_front_matter(source: str) -> str:
    """Prose may stand between two rules too, so every line must look like YAML or TOML."""
    found = _BETWEEN_RULES.match(source + "\n")
    lines = found[2].split("\n") if found else []
    if found and re.search("[:=]", found[2]) and all(map(_SETTING.match, lines)):
        return "\n" * found[0].count("\n") + source[found.end() :]
    return source


def _pieces(parser: "MarkdownIt", paragraph: str, links: dict) -> Iterator[tuple[str, str]]:
    """What each part of a paragraph shows, and text by which to find it in the file."""
    for piece in _PIECE.findall(paragraph):
        for token in parser.inline.parse(piece, parser, links, []):
            if token.type == "text":
                yield token.content, token.content
            elif token.type == "text_special":
                yield token.content, token.markup
            elif token.type == "code_inline":  # Its backticks tell later steps that it is no word.
                yield f"`{token.content.replace('`', '')}`", token.markup
            elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
                yield " " if token.type == "softbreak" else "\n", ""


def passages(path: Path, encoding: str) -> Iterator[Passage]:
    from markdown_it import MarkdownIt

    with read_text(path, encoding, newline="") as file:
        refuse_binary(source := file.read(LARGEST_PART + 1), path)
    if len(source) > LARGEST_PART:
        raise GlossatorError(f"{path} has over {LARGEST_PART:,} characters. Split it into parts.")
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", source)), len(source)]
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    links: dict = {}
    tokens = parser.disable("inline").parse(_without_front_matter(source), links)
    # Past its limit, the parser drops the rest of the file.
    holders = (token for token in tokens if token.type in ("list_item_open", "blockquote_open"))
    if deep := next((token.map for token in holders if token.level >= _DEEPEST - 1), None):
        raise GlossatorError(
            f"{path}, line {deep[0] + 1}: lists or quotations are nested {_DEEPEST // 2} or more "
            "levels deep. Indent them less."
        )
    chapter, at = "", 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not token.map or token.type not in ("inline", "html_block"):
            continue
        (first, last), parts, length = token.map, [], 0
        at, line = max(at, starts[first]), first + 1
        origins = [(0, line, at)]
        is_html = token.type == "html_block"
        pieces = (
            [(html_text(token.content), "")] if is_html else _pieces(parser, token.content, links)
        )
        for shown, written in pieces:
            end = min(starts[last], at + len(written) + _NEARBY)
            if written and (found := source.find(written, at, end)) >= 0:
                while starts[line] <= found:
                    line += 1
                origins.append((length, line, found))
                at = found + len(written)
            parts.append(shown)
            length += len(shown)
        if before and before.type == "heading_open":
            chapter = chapter_name("".join(parts))
        yield Passage("".join(parts), first + 1, origins=origins, places=[(0, chapter)])
