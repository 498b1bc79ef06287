"""Tagged sentences as JSON Lines, CoNLL-U, a key file, CSV, a page, or text to read."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from operator import itemgetter

import msgspec
import regex

from glossator.dictionary.credits import credits_of
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import DRAFT
from glossator.documents.formats import token_spans
from glossator.documents.sentences import LONGEST_WHOLE
from glossator.files.tables import table_line
from glossator.tag.ruby import in_full, over_word
from glossator.tag.sources import opens_paragraph
from glossator.tag.tagger import tagged
from glossator.tag.unlisted import Tagged
from glossator.tag.words import TaggedWord
from glossator.text.keys import KEY_WORD
from glossator.text.sentence import Sentence
from glossator.text.tokens import printable

_TOKEN = regex.compile(rf"{KEY_WORD.pattern}|\S")
_BEYOND_ASCII = re.compile("[^\0-~]+")
_UNIVERSAL = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}
_OWN_NOTES = "Sense=", "SenseScore=", "SenseSpan=", "SenseUnfit=", "SenseWritten="
_COLUMNS = "text", "start", "end", "lemma", "pos", "id", "gloss", "score", "unsure", "unusual"
_BESIDE = 250
UNFIT, UNLISTED = "fits none of the senses", "in no dictionary here"
_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Glossed text</title>
<style>
:root { color-scheme: light dark; }
body { max-width: 42rem; margin: 2rem auto 40vh; padding: 0 1rem; font: 1.15rem/1.8 Georgia, serif; overflow-wrap: anywhere; }
h2 { font: 600 .9rem system-ui, sans-serif; }
small { color: GrayText; font-family: system-ui, sans-serif; }
.chapter { margin-top: 2em; font-weight: bold; }
.word { border-bottom: 1px dotted GrayText; cursor: help; }
.unusual { background: #ffc94d55; }
.unsure { border-bottom: 2px dashed #d0483b; }
.word:is(:hover, :focus) { outline: 2px solid Highlight; }
.word:is(:hover, :focus)::after { content: attr(data-gloss); position: fixed; inset: auto 0 0; padding: 1rem max(1rem, 50% - 21rem); border-top: 1px solid GrayText; background: Canvas; font: 1rem/1.5 system-ui, sans-serif; }
.word:hover::after { z-index: 1; }
rt, .hint { font: .6em system-ui, sans-serif; color: GrayText; }
@media screen { .dense :is(rt, .hint) { display: none; } }
@media print { body { margin: 0; max-width: none; } .legend { display: none; } }
</style>
<p class=legend><small>Point at a word, touch it or tab to it. <span class="unusual">Shaded</span>: not its usual sense. <span class="unsure">Dashed</span>: unsure.</small>
"""  # noqa: E501


def said_of(word: TaggedWord) -> str:
    """The hint first, and then the dictionary's own wording."""
    if word.is_unlisted:
        return f"{word.lemma}: {UNLISTED}"
    name = word.lemma + f" ({word.pos})" * bool(word.pos) + f" [{word.label}]" * bool(word.label)
    name += f" = {', '.join(word.translation)}" * bool(word.translation)
    remark = f" ({DRAFT})" if word.origin == "generated" else f" ({UNFIT})" * word.unfit
    return f"{name}: {' — '.join(dict.fromkeys(filter(None, [word.hint, word.gloss])))}{remark}"


def _json_lines(found: Tagged) -> Iterator[str]:
    """In ASCII, so that no character is taken for a line's end, or drives a terminal."""
    for pair in found:
        line = msgspec.json.encode(tagged(*pair)).decode()
        yield _BEYOND_ASCII.sub(lambda text: json.dumps(text[0])[1:-1], line) + "\n"


def _text(found: Tagged) -> Iterator[str]:
    for source, words in found:
        yield printable(" ".join(source.written.split())) + "\n"
        width = max((len(word.text) for word in words), default=0)
        for word in words:
            score = " " * 5 if word.is_unlisted else f"{word.score:.2f}{' ?'[word.unsure]}"
            shown = " ".join(word.text.split())
            yield printable(f"  {shown:{width}}  {score} {said_of(word)}") + "\n"
        yield "\n"


def _csv(found: Tagged, dictionary: Dictionary) -> Iterator[str]:
    places = "source", "document", "line", "offset"
    last = "dictionary", "fields", "sentence", "unfit", "origin", "hint", "translation", "credit"
    credits = credits_of(dictionary, dictionary.names)
    yield "\ufeff" + table_line([*places, *_COLUMNS, *last])
    for source, words in found:
        for word in words:
            offset, sentence, word = _excerpt(source, word)
            cells = source.name, source.document, source.line, offset
            fields = "; ".join(f"{name}: {value}" for name, value in word.fields.items())
            rest = (
                word.source or "",
                fields,
                sentence,
                str(word.unfit),
                word.origin,
                word.hint,
                ", ".join(word.translation),
                credits.get(word.source or "", ""),
            )
            values = (getattr(word, name) for name in _COLUMNS)
            yield table_line([*("" if v is None else str(v) for v in (*cells, *values)), *rest])


def _excerpt(source: Sentence, word: TaggedWord) -> tuple[int, str, TaggedWord]:
    """Of a very long sentence that a corpus marks as one, each row has the part near its word."""
    if len(source.written) <= LONGEST_WHOLE:
        return source.offset, source.written, word
    first, last = max(word.start - _BESIDE, 0), word.end + _BESIDE
    moved = replace(word, start=word.start - first, end=word.end - first)
    return source.offset + first, source.written[first:last], moved


def _touching(spans: Sequence[tuple[int, int]], start: int, end: int) -> slice:
    """Of spans in order, those that share a character with this one."""
    return slice(
        bisect_right(spans, start, key=itemgetter(1)), bisect_left(spans, end, key=itemgetter(0))
    )


def _keys(found: Tagged) -> Iterator[str]:
    """A unified input's instances keep their ids. Each takes the unit that covers most of it."""
    for number, (source, all_words) in enumerate(found):
        words = [word for word in all_words if word.id]
        own = [(f"d000.s{number:03}.t{n:03}", w.start, w.end) for n, w in enumerate(words)]
        spans = [(word.start, word.end) for word in words]
        for name, start, end in own if source.instances is None else source.instances:
            near = words[_touching(spans, start, end)]
            shared = {w.id: min(end, w.end) - max(start, w.start) for w in near}
            if shared:
                yield f"{name} {'_'.join(str(max(shared, key=lambda key: shared[key])).split())}\n"


def _own_rows(source: Sentence, number: int, words: list[TaggedWord]) -> list[str]:
    text, single = source.written, {(word.start, word.end): word for word in words}
    rows = [f"# sent_id = {number}", f"# text = {' '.join(text.split())}"]
    for at, token in enumerate(_TOKEN.finditer(text), 1):
        word = single.get(token.span())
        known = (word.lemma, _UNIVERSAL.get(word.pos, "_")) if word else ("_", "_")
        glued = text[token.end() : token.end() + 1].strip()
        rows.append(
            "\t".join([str(at), token[0], *known, *"_" * 5, "SpaceAfter=No" if glued else "_"])
        )
    return rows


def _conllu(found: Tagged) -> Iterator[str]:
    """A CoNLL-U input keeps its rows. Each token of a unit gets its sense, and a phrase's span."""
    for number, (source, words) in enumerate(found, 1):
        lines = source.rows or _own_rows(source, number, words)
        rows = [line.rstrip("\r\n").split("\t") for line in lines]
        tokens = list(token_spans(rows, source.written))
        spans = [(start, end) for _, start, end in tokens]
        for word in words:
            own = [cells for cells, _, _ in tokens[_touching(spans, word.start, word.end)]]
            sense = (word.id or word.gloss).replace("|", r"\p").replace(" ", r"\s")
            notes = [
                f"{'Sense' if word.id else 'SenseWritten'}={sense}",
                f"SenseScore={word.score}",
            ]
            notes += ["SenseUnfit=Yes"] * word.unfit
            if len(own) > 1:
                notes.append(f"SenseSpan={own[0][0]}-{own[-1][0]}")
            for cells in own:
                earlier = (n for n in cells[9].split("|") if not n.startswith(_OWN_NOTES))
                cells[9] = "|".join([*(note for note in earlier if note != "_"), *notes])
        yield "".join("\t".join(cells) + "\n" for cells in rows) + "\n"


def _html(found: Tagged, dictionary: Dictionary, with_ids: bool) -> Iterator[str]:
    # With a hint on every word, a screen would be too crowded to read.
    yield _PAGE + "<main class=dense>\n" * with_ids
    before, used = None, set()
    for source, words in found:
        if (not before or source.work != before.work) and any(source.work):
            yield f"<h2>{escape(', '.join(filter(None, reversed(source.work))))}</h2>\n"
        if opens_paragraph(source, before):
            is_new = source.is_placed and not (before and before.document == source.document)
            if is_new and source.document == source.written:
                yield "<p class=chapter>"
            else:
                yield "<p>" + f"<small>{escape(source.document)}</small> " * is_new
        before, at = source, 0
        for word in words:
            used.add(word.source)
            classes = " ".join(["word", *["unusual"] * word.unusual, *["unsure"] * word.unsure])
            gloss = escape(said_of(word) + f" [{word.id}]" * bool(with_ids and word.id))
            yield escape(source.written[at : word.start])
            marked = f'<span class="{classes}" tabindex="0" title="{gloss}" data-gloss="{gloss}">'
            marked += f"{escape(word.text)}</span>"
            if over := over_word(word):
                yield f"<ruby>{marked}<rt>{escape(over)}</rt></ruby>"
            else:
                yield f'{marked}<span class="hint"> [{escape(in_full(word) or UNLISTED)}]</span>'
            at = word.end
        yield escape(source.written[at:]) + "\n"
    yield f"<p><small>{escape(' '.join(credits_of(dictionary, used).values()))}</small>\n"


_PLAIN = {"jsonl": _json_lines, "conllu": _conllu, "key": _keys, "text": _text}
FORMATS = "jsonl", "conllu", "key", "csv", "text", "html"


def written(found: Tagged, format: str, dictionary: Dictionary, level: str | None) -> Iterator[str]:
    """A page for a learner, who gave a `level`, shows no ids of senses."""
    if format in ("conllu", "key", "csv"):  # these have a place only for senses
        found = ((source, [w for w in words if not w.is_unlisted]) for source, words in found)
    if format == "csv":
        return _csv(found, dictionary)
    return _html(found, dictionary, not level) if format == "html" else _PLAIN[format](found)
