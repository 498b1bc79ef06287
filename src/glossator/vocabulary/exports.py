"""A vocabulary as a table, as a glossary to print, or as a deck for Anki."""

from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

import msgspec

from glossator.errors import GlossatorError
from glossator.files import writing
from glossator.files.opening import PathLike, plain_suffix
from glossator.files.tables import table_line
from glossator.text.keys import folded
from glossator.text.markdown import escaped
from glossator.vocabulary.collecting import Example, Meaning, Vocabulary
from glossator.vocabulary.deck import deck_of
from glossator.vocabulary.wording import facts_of, marked, quotation, remarks, shown_gloss

UNFIT = "Fits none of the senses"
_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.45 Georgia, serif; overflow-wrap: anywhere; }}
article {{ break-inside: avoid; margin-bottom: .9em; }}
p, blockquote {{ margin: 0; }}
blockquote {{ margin-left: 1.5em; }}
small, footer {{ color: #555; font: .8em system-ui, sans-serif; }}
@media print {{ body {{ max-width: none; margin: 0; font-size: 10pt; }} main {{ columns: 2; }} }}
</style>
<h1>{title}</h1>
"""  # noqa: E501


def _heading(vocabulary: Vocabulary) -> str:
    kind = f"Words above {vocabulary.level}" if vocabulary.level else "Terms"
    return f"{kind} in {vocabulary.title}" if vocabulary.title else kind


def _table(vocabulary: Vocabulary, separator: str) -> bytes:
    last = ["level"] if vocabulary.level else ["status", "unfit", "unfit uses"]
    rows = [
        [
            "lemma",
            "pos",
            "gloss",
            "count",
            *last,
            "example",
            "place",
            "id",
            "dictionary",
            "hint",
            "translation",
            *["defined in the text"] * (not vocabulary.level),
        ]
    ]
    for word in vocabulary.words + vocabulary.unused:
        unfit = "\n".join(f"{marked(own, str, '*', '*')} ({own.cited})" for own in word.unfit)
        own = [word.level] if vocabulary.level else [word.status, str(len(word.unfit)), unfit]
        best = [[marked(one, str, "*", "*"), one.cited] for one in word.examples] or [["", ""]]
        source = (
            word.id or "",
            vocabulary.credits.get(word.source or "", ""),
            word.hint,
            ", ".join(word.translation),
            *[quotation(word)] * (not vocabulary.level),
        )
        rows.append(
            [
                word.lemma,
                word.pos,
                word.gloss + remarks(word),
                str(word.count),
                *own,
                *best[0],
                *source,
            ]
        )
    return "".join(table_line(row, separator) for row in rows).encode("utf-8-sig")


def _in_alphabet(vocabulary: Vocabulary) -> list[Meaning]:
    return sorted(vocabulary.words + vocabulary.unused, key=lambda word: folded(word.lemma.lower()))


def _quoted(word: Meaning) -> Iterator[tuple[Example, str]]:
    yield from ((example, example.cited) for example in word.examples[:1])
    yield from ((example, f"{UNFIT}: {example.cited}") for example in word.unfit)


def _html(vocabulary: Vocabulary) -> bytes:
    title = escape(_heading(vocabulary))
    lines = [_PAGE.format(title=title, language=escape(vocabulary.language)), "<main>"]
    for word in _in_alphabet(vocabulary):
        lines.append(f"<article><p><b>{escape(word.lemma)}</b>")
        lines.append(f"<small>{escape(facts_of(word))}</small> {escape(shown_gloss(word))}</p>")
        for example, note in _quoted(word):
            sentence = marked(example, escape, "<u>", "</u>")
            lines.append(
                f"<blockquote><i>{sentence}</i> <small>{escape(note)}</small></blockquote>"
            )
        lines.append("</article>")
    credits = escape(" ".join(vocabulary.credits.values()))
    return "\n".join([*lines, "</main>", f"<footer>{credits}</footer>\n"]).encode()


def _markdown(vocabulary: Vocabulary) -> bytes:
    blocks = [f"# {escaped(_heading(vocabulary))}"]
    for word in _in_alphabet(vocabulary):
        lemma, facts, gloss = map(escaped, (word.lemma, facts_of(word), shown_gloss(word)))
        blocks.append(f"**{lemma}** ({facts}): {gloss}")
        for example, note in _quoted(word):
            blocks.append(f"> {marked(example, escaped, '**', '**')} ({escaped(note)})")
    return (
        "\n\n".join([*blocks, "---", *map(escaped, vocabulary.credits.values())]).encode() + b"\n"
    )


FORMATS: dict[str, Callable[[Vocabulary], bytes]] = {
    "csv": lambda vocabulary: _table(vocabulary, ","),
    "tsv": lambda vocabulary: _table(vocabulary, "\t"),
    "json": msgspec.json.encode,
    "html": _html,
    "md": _markdown,
    "apkg": deck_of,
}


def writer_for(out: Path) -> Callable[[Vocabulary], bytes]:
    if (name := plain_suffix(out)[1:]) not in FORMATS:
        raise GlossatorError(f"End the name {out} in one of: .{', .'.join(FORMATS)}.")
    return FORMATS[name]


def export_vocabulary(vocabulary: Vocabulary, out: PathLike, overwrite: bool = False) -> None:
    """The suffix of `out` chooses the format."""
    data = writer_for(Path(out))(vocabulary)
    writing.write_file(Path(out), data, overwrite)
