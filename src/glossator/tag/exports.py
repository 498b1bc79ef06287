"""Tagged sentences as JSON Lines, CoNLL-U, a key file, CSV, a page, or text to read."""

import json
from collections.abc import Callable, Iterable, Iterator
from html import escape

import regex

from glossator.files.tables import table_line
from glossator.tag.sources import Source
from glossator.tag.tagger import TaggedWord, tagged
from glossator.text.keys import KEY_WORD
from glossator.text.tokens import printable

Tagged = Iterable[tuple[Source, list[TaggedWord]]]

_TOKEN = regex.compile(rf"{KEY_WORD.pattern}|\S")
_UNIVERSAL = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}
_OWN_NOTES = "Sense=", "SenseScore=", "SenseSpan=", "SenseUnfit="
_COLUMNS = "text", "start", "end", "lemma", "pos", "id", "gloss", "score", "unsure", "unusual"
UNFIT = "fits none of the senses"
_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Glossed text</title>
<style>
:root { color-scheme: light dark; }
body { max-width: 42rem; margin: 2rem auto 40vh; padding: 0 1rem; font: 1.15rem/1.8 Georgia, serif; overflow-wrap: anywhere; }
h2 { font: 600 .9rem system-ui, sans-serif; }
.word { border-bottom: 1px dotted GrayText; cursor: help; }
.unusual { background: #ffc94d55; }
.unsure { border-bottom: 2px dashed #d0483b; }
.word:is(:hover, :focus) { outline: 2px solid Highlight; }
.word:is(:hover, :focus)::after { content: attr(data-gloss); position: fixed; inset: auto 0 0; padding: 1rem max(1rem, 50% - 21rem); border-top: 1px solid GrayText; background: Canvas; font: 1rem/1.5 system-ui, sans-serif; }
.word:hover::after { z-index: 1; }
</style>
<p><small>Point at a word, touch it or tab to it. <span class="unusual">Shaded</span>: not its usual sense. <span class="unsure">Dashed</span>: unsure.</small>
"""  # noqa: E501


def _json_lines(found: Tagged) -> Iterator[str]:
    return (json.dumps(tagged(*pair), default=vars) + "\n" for pair in found)


def _text(found: Tagged) -> Iterator[str]:
    for source, words in found:
        yield printable(" ".join(source.written.split())) + "\n"
        width = max((len(word.text) for word in words), default=0)
        for word in words:
            name = f"{word.lemma} ({word.pos})" if word.pos else word.lemma
            text = (
                f"  {word.text:{width}}  {word.score:.2f}{' ?'[word.unsure]} {name}: {word.gloss}"
            )
            text += f"  ({UNFIT})" * word.unfit
            yield printable(text) + "\n"
        yield "\n"


def _csv(found: Tagged) -> Iterator[str]:
    places = "source", "document", "line", "offset"
    yield "\ufeff" + table_line([*places, *_COLUMNS, "dictionary", "fields", "sentence", "unfit"])
    for source, words in found:
        for word in words:
            cells = source.name, source.document, source.line, source.offset
            fields = "; ".join(f"{name}: {value}" for name, value in word.fields.items())
            rest = word.source or "", fields, source.written, str(word.unfit)
            yield table_line(
                [*map(str, (*cells, *(getattr(word, name) for name in _COLUMNS))), *rest]
            )


def _keys(found: Tagged) -> Iterator[str]:
    """A unified input's instances keep their ids. Each takes the unit that covers most of it."""
    for number, (source, words) in enumerate(found):
        own = [(f"d000.s{number:03}.t{n:03}", w.start, w.end) for n, w in enumerate(words)]
        for name, start, end in own if source.instances is None else source.instances:
            shared = {
                w.id: min(end, w.end) - max(start, w.start)
                for w in words
                if w.start < end and start < w.end
            }
            if shared:
                yield f"{name} {'_'.join(str(max(shared, key=lambda key: shared[key])).split())}\n"


def _own_rows(source: Source, number: int, words: list[TaggedWord]) -> list[str]:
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


def _token_spans(rows: list[list[str]], text: str) -> Iterator[tuple[list[str], int, int]]:
    """Each word's row, and where it stands. The parts of a token such as `del` share its span."""
    start = end = covered = 0
    for cells in rows:
        if len(cells) == 10 and "." not in cells[0] and cells[0][0] != "#":
            first, _, last = cells[0].partition("-")
            if int(first) > covered:
                if (start := text.find(cells[1], end)) < 0:
                    continue
                end, covered = start + len(cells[1]), int(last or 0)
            if not last:
                yield cells, start, end


def _conllu(found: Tagged) -> Iterator[str]:
    """A CoNLL-U input keeps its rows. Each token of a unit gets its sense, and a phrase's span."""
    for number, (source, words) in enumerate(found, 1):
        lines = source.rows or _own_rows(source, number, words)
        rows = [line.rstrip("\r\n").split("\t") for line in lines]
        spans = list(_token_spans(rows, source.written))
        for word in words:
            own = [cells for cells, start, end in spans if start < word.end and word.start < end]
            sense = str(word.id).replace("|", r"\p").replace(" ", r"\s")
            notes = [f"Sense={sense}", f"SenseScore={word.score}"]
            notes += ["SenseUnfit=Yes"] * word.unfit
            if len(own) > 1:
                notes.append(f"SenseSpan={own[0][0]}-{own[-1][0]}")
            for cells in own:
                earlier = (n for n in cells[9].split("|") if not n.startswith(_OWN_NOTES))
                cells[9] = "|".join([*(note for note in earlier if note != "_"), *notes])
        yield "".join("\t".join(cells) + "\n" for cells in rows) + "\n"


def _html(found: Tagged) -> Iterator[str]:
    yield _PAGE
    place, next_line = None, 0
    for source, words in found:
        if place != (place := (source.name, source.document)) and any(place):
            yield f"<h2>{escape(', '.join(filter(None, reversed(place))))}</h2>\n"
        yield "<p>" * (source.line != next_line or source.offset == 0)
        next_line, at = source.line + source.written.count("\n"), 0
        for word in words:
            classes = " ".join(["word", *["unusual"] * word.unusual, *["unsure"] * word.unsure])
            gloss = escape(
                f"{word.lemma} ({word.pos}): {word.gloss} [{word.id}]".replace(" ()", "")
                + f" ({UNFIT})" * word.unfit
            )
            yield escape(source.written[at : word.start])
            yield f'<span class="{classes}" tabindex="0" title="{gloss}" data-gloss="{gloss}">'
            yield f"{escape(word.text)}</span>"
            at = word.end
        yield escape(source.written[at:]) + "\n"


FORMATS: dict[str, Callable[[Tagged], Iterator[str]]] = {
    "jsonl": _json_lines,
    "conllu": _conllu,
    "key": _keys,
    "csv": _csv,
    "html": _html,
    "text": _text,
}
