"""Streams a corpus as passages of plain text, however long its lines are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from glossator.documents import formats
from glossator.documents.boilerplate import without_boilerplate
from glossator.documents.by_suffix import BINARY_SUFFIXES, document_passages
from glossator.documents.formats import Passage
from glossator.documents.tagged import is_unified
from glossator.documents.vertical import is_vertical, vertical_passages
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.markup import within_limits
from glossator.files.opening import NotText, files_below, plain_suffix, read_text, refuse_binary
from glossator.text.html import html_blocks, is_page
from glossator.text.tokens import with_whole_lines
from glossator.text.wrapping import wrapping_width

BLOCK_CHARACTERS = 1 << 22
_ABOUT_THE_CORPUS = re.compile(
    r"""read_?me([-_.].*)? | thumbs\.db | desktop\.ini | ~\$.*
    | (licen[cs]e|copying|citation|changelog)  # It may name its terms or its language.
      ([-_.](mit|apache|bsd|[al]?gpl|mpl|cc0?|lesser|data|code)([-_.]?(v?\d|by|sa|nc|nd))*
       | [-_.][a-z]{2})?
      (\.(txt|md|rst|cff|bib|html?|pdf))? (\.(gz|bz2|xz))?""",
    re.IGNORECASE | re.VERBOSE,
)
_ARTICLE = re.compile(r"^(?=<doc )", re.MULTILINE)
_DOC_LINE = re.compile(r"<(?:doc [^\n]*|/doc>)")
_ENTITY = re.compile(r"&#?\w+;")
_HOLDS_HTML = re.compile(r"</(?:p|div|a|b|i|em|strong|span|li|h[1-6])>|<br ?/?>", re.I)
_BROKEN = re.compile(r"[-‐\u00ad][ \t]*+\r[ \t]*")
_CONLLU = re.compile(r"\s*(#.*\n)*[\d.-]+(\t[^\t\n]*){9}$", re.MULTILINE)


def corpus_files(paths: Sequence[Path]) -> list[Path]:
    """The given files, and the texts below the given folders: no README, licence or picture."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise GlossatorError(f"{path}: no such file or folder.")
        below = [file for file in files_below(path) if not _ABOUT_THE_CORPUS.fullmatch(file.name)]
        faults = {file: fault for file in below if (fault := _why_no_text(file))}
        if path.is_dir() and len(faults) == len(below):
            raise GlossatorError(next(iter(faults.values()), f"{path} holds no files."))
        if faults:
            names = some_of([file.name for file in faults])
            warn(f"Left out of the corpus: {names}. {next(iter(faults.values()))}")
        for file in [file for file in below if file not in faults] or [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _why_no_text(path: Path) -> str | None:
    try:
        if plain_suffix(path) in BINARY_SUFFIXES and document_passages(path, "utf-8"):
            return None
    except GlossatorError as error:
        return str(error)
    try:
        with read_text(path):
            return None
    except NotText as error:
        return str(error)


def _blocks(path: Path, encoding: str, verbatim: bool) -> Iterator[str]:
    """Each ends between paragraphs if it can, else at a line end, else between two words."""
    rest = ""
    with read_text(path, encoding, newline="" if verbatim else None) as file:
        while block := file.read(BLOCK_CHARACTERS):
            block = rest + block + file.readline(BLOCK_CHARACTERS)
            refuse_binary(block, path)
            gap = max(block.rfind("\n\n", -2000), block.rfind("\n\r\n", -2000))
            cut = gap + 1 or max(map(block.rfind, "\n \t")) + 1
            if len(block) - cut > BLOCK_CHARACTERS:
                raise GlossatorError(
                    f"{path} has over {BLOCK_CHARACTERS:,} characters with no space. "
                    "Separate its words with spaces."
                )
            if len(block) < BLOCK_CHARACTERS:
                cut = len(block)
            block, rest = block[:cut], block[cut:]
            yield block
    yield rest + "\n"


def plain_passage(text: str, width: int | None) -> Passage:
    return Passage(with_whole_lines(text, width), 1, "", text)


def _marked_up(
    source: Iterable[str], xml: bool, line: int = 1, may_wrap: bool = True
) -> Iterator[Passage]:
    for block in html_blocks(source, xml):
        text = block.text
        width = (wrapping_width(text) or 0) if may_wrap and "\n" in text else None
        passage = plain_passage(text, width)
        origins = [(at, line + own - 1, offset) for at, own, offset in block.origins]
        yield replace(passage, document=block.title[:200], origins=origins)


def _text_passages(
    blocks: Iterator[str], width: int | None, of_articles: bool
) -> Iterator[Passage]:
    """WikiExtractor's articles are parsed apart, so that a tag left open costs only one."""
    line, offset, document = 1, 0, ""
    for block in blocks:
        for text in _ARTICLE.split(block) if of_articles else [block]:
            if of_articles and text.startswith("<doc "):
                document = formats.name_in(text.partition("\n")[0])
            plain = _DOC_LINE.sub(lambda tag: " " * len(tag[0]), text) if of_articles else text
            if of_articles and ("<" in plain or _ENTITY.search(plain)):  # most need no parser
                found = list(_marked_up([text], True, line, may_wrap=bool(width)))
            else:
                found = [plain_passage(plain, width)]
            yield from (replace(own, line=line, document=document, offset=offset) for own in found)
            line, offset = line + text.count("\n"), offset + len(text)


def read_passages(
    path: Path,
    encoding: str,
    text_field: str | None = None,
    tokenized: bool = False,
    verbatim: bool = False,
    language: str = "en",
) -> Iterator[Passage]:
    """Its form is told by its suffix or its first lines.

    `tokenized` text is taken as it is. With `verbatim`, offsets are true to a text file.
    `language` is the one that is kept of subtitles in two.
    """
    if passages := document_passages(path, encoding, language):
        return without_boilerplate(passages, path)
    with read_text(path, encoding) as file:
        start, suffix = file.read(100_000), plain_suffix(path)
    if not start.strip():
        warn(f"{path} is empty.")
    elif is_page(suffix, start):
        return without_boilerplate(_marked_up(_blocks(path, encoding, verbatim), False), path)
    elif suffix == ".conllu" or _CONLLU.match(start):
        return formats.conllu_passages(path, encoding)
    elif is_unified(path):
        return formats.unified_passages(path)
    elif suffix in (".vrt", ".vert") or is_vertical(start):
        return vertical_passages(path, encoding)
    elif suffix in (".csv", ".tsv"):
        return _as_prose(formats.table_passages(path, encoding, text_field), False)
    elif suffix in (".json", ".jsonl", ".ndjson") or re.match(
        r'\s*+\[?\s*+\{\s*"[^"\n]*"\s*:', start
    ):
        passages = formats.json_passages(path, encoding, text_field, start.lstrip()[0] == "[")
        # WikiExtractor leaves markup in its JSON too.
        return _as_prose(passages, bool(re.match(r'\{"id": "\d+", "(revid|url)"', start)))
    blocks, of_articles = _blocks(path, encoding, verbatim), start.lstrip().startswith("<doc ")
    if tokenized:
        return (Passage(block, 1, "", block) for block in blocks)
    if not of_articles and (suffix == ".xml" or re.match(r"\s*<(\?xml|!DOCTYPE)", start)):
        return _marked_up(within_limits(blocks, path), True)
    return without_boilerplate(_text_passages(blocks, wrapping_width(start), of_articles), path)


def _as_prose(records: Iterator[Passage], marked_up: bool) -> Iterator[Passage]:
    """Every sentence of a record is cited by the record's line."""
    for record in records:
        if marked_up or _HOLDS_HTML.search(record.text):
            for own in _marked_up([record.text], True):
                origins = [(at, record.line, offset) for at, _, offset in own.origins]
                yield replace(own, document=record.document, origins=origins)
        else:
            yield replace(record, text=with_whole_lines(record.text, wrapping_width(record.text)))


def read_blocks(
    path: Path, encoding: str, text_field: str | None = None, tokenized: bool = False
) -> Iterator[str]:
    """The text alone, in pieces of a useful size."""
    waiting, size = [], 0
    for passage in read_passages(path, encoding, text_field, tokenized):
        text = passage.text if tokenized else _BROKEN.sub("", passage.text)
        waiting.append(text + "\n" * (passage.as_written is None or bool(passage.origins)))
        if (size := size + len(passage.text)) >= BLOCK_CHARACTERS // 2:
            yield "".join(waiting)
            waiting, size = [], 0
    yield "".join(waiting)
