"""Writes an EPUB again with a hint over each hard word. All else in it stays as it is."""

import re
import zipfile
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape, unescape
from operator import itemgetter
from pathlib import Path
from typing import IO

from glossator.dictionary.credits import credits_of
from glossator.dictionary.index import Dictionary
from glossator.documents.chapters import unless_damaged
from glossator.documents.epub import Epub
from glossator.errors import GlossatorError
from glossator.files.opening import read_bytes
from glossator.tag.ruby import in_full, over_word
from glossator.tag.unlisted import Tagged
from glossator.tag.words import TaggedWord
from glossator.text.html import Block, html_blocks

HINTED_USES = 2
"""Of each meaning in each chapter."""
_STYLE = """<style type="text/css">
.glossator-ruby { display: ruby; }
.glossator-hint { display: ruby-text; font-size: 50%; font-style: normal; opacity: .75; }
a.glossator-link { color: inherit; text-decoration: none; border-bottom: 1px dotted; }
.glossator-note { font-size: 85%; text-indent: 0; margin: .3em 0; }
</style>"""
_TYPED = 'xmlns:epub="http://www.idpf.org/2007/ops" epub:type'
# No hint or link may stand inside these.
_CLOSED = re.compile(
    r"<(?:\w+:)?(a|ruby|svg|math|head|button|select|textarea|pre|h[1-6])\b[^>]*+(?<!/)>.*?</(?:\w+:)?\1\s*>",
    re.DOTALL,
)
_Hinted = tuple[int, int, TaggedWord, str]
"""Where a word starts and ends in its paragraph, the word, and its chapter."""


def _in_page(block: Block, start: int, end: int, page: str) -> tuple[int, int] | None:
    """Where this part of a paragraph is in its page's markup. None if a tag cuts it."""

    def placed(at: int) -> int:
        own, _, offset = block.origins[bisect_right(block.origins, at, key=itemgetter(0)) - 1]
        return offset + at - own

    first, last = placed(start), placed(end - 1) + 1
    last = page.find(";", last) + 1 if page[last - 1 : last] == "&" else last
    is_whole = unescape(page[first:last]).split() == block.text[start:end].split()
    return (first, last) if is_whole and "<" not in page[first:last] else None


def _text(text: str) -> str:
    """In ASCII, so that it suits a page in any encoding."""
    return escape(" ".join(text.split())).encode("ascii", "xmlcharrefreplace").decode()


def _hinted(markup: str, word: TaggedWord, name: str, is_new: bool) -> tuple[str, str]:
    """The word's new markup, and its note. EPUB 2 has neither ruby nor types of element."""
    over, note = over_word(word), ""
    if over != in_full(word):
        link, kind = (f' {_TYPED}="{own}"' * is_new for own in ("noteref", "footnote"))
        markup = f'<a class="glossator-link" id="{name}-use" href="#{name}"{link}>{markup}</a>'
        back, tag = f'<a href="#{name}-use">{_text(word.lemma)}</a>', "aside" if is_new else "div"
        note = f'<p class="glossator-note">{back}: {_text(in_full(word))}</p>'
        note = f'<{tag} id="{name}"{kind}>{note}</{tag}>\n'
    if over and is_new:
        markup = f"<ruby>{markup}<rp> (</rp><rt>{_text(over)}</rt><rp>)</rp></ruby>"
    elif over:
        hint = f'<span class="glossator-hint"> ({_text(over)})</span>'
        markup = f'<span class="glossator-ruby">{markup}{hint}</span>'
    return markup, note


class _Glosser:
    def __init__(self, book: Epub, found: Tagged, dictionary: Dictionary) -> None:
        self.book, self.dictionary, self.words = (
            book,
            dictionary,
            defaultdict[int, list[_Hinted]](list),
        )
        for sentence, words in found:
            for word in (word for word in words if word.gloss and not (word.unfit and word.id)):
                start, end = sentence.offset + word.start, sentence.offset + word.end
                self.words[sentence.line].append((start, end, word, sentence.document))
        self.paragraphs, self.count, self.uses = 0, 0, Counter[tuple[str, str]]()

    def _spots(self, page: str) -> Iterator[tuple[int, int, TaggedWord]]:
        closed = [own.span() for own in _CLOSED.finditer(page)]
        for block in html_blocks([page], styles=self.book.styles):
            self.paragraphs += 1  # as a sentence's `line` counts them
            for start, end, word, chapter in self.words.get(self.paragraphs, ()):
                name = chapter, word.meaning or word.id or word.gloss
                if self.uses[name] < HINTED_USES and (span := _in_page(block, start, end, page)):
                    around = bisect_right(closed, span[0], key=itemgetter(0))
                    if not around or closed[around - 1][1] <= span[0]:
                        self.uses[name] += 1
                        yield *span, word

    def page(self, name: str) -> bytes:
        page, encoding = self.book.decoded(name)
        spots, head, body = list(self._spots(page)), page.find("</head>"), page.rfind("</body>")
        if not spots or min(head, body) < 0:
            return self.book.read(name)
        parts, notes, at = [page[:head], _STYLE], [], head
        for start, end, word in spots:
            self.count += 1
            own = f"glossator-{len(page)}-{self.count}"  # new even in a book that has hints
            markup, note = _hinted(page[start:end], word, own, self.book.version >= "3")
            parts += page[at:start], markup
            at = end
            notes.append(note)
        credits = credits_of(self.dictionary, {word.source for *_, word in spots}).values()
        notes.append(f'<p class="glossator-note">{_text(" ".join(credits))}</p>\n')
        return "".join([*parts, page[at:body], *notes, page[body:]]).encode(encoding)


def check_one_book(corpus: list[Path]) -> Path:
    if len(corpus) != 1 or not (corpus[0].is_file() and zipfile.is_zipfile(corpus[0])):
        raise GlossatorError("A glossed EPUB is made from one EPUB. For other texts, write .html.")
    return corpus[0]


def write_glossed(
    path: Path, found: Tagged, dictionary: Dictionary, out: IO[bytes], encoding: str
) -> int:
    """`found` has the book's sentences with their hard words. Counts the hints."""
    with read_bytes(path) as file:
        with unless_damaged(path, "EPUB"):
            book = Epub(file, path, encoding)
        glosser = _Glosser(book, found, dictionary)
        pages = {name: glosser.page(name) for name in book.spine}
        with zipfile.ZipFile(out, "w") as archive, unless_damaged(path, "EPUB"):
            for member in book.archive.infolist():
                data = pages.get(member.filename) or book.archive.read(member)
                own = zipfile.ZipInfo(member.filename, member.date_time)
                archive.writestr(own, data, member.compress_type)
    return glosser.count
