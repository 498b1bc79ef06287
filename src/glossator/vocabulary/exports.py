"""A vocabulary as a table, as a glossary to print, or as a deck for Anki."""

import hashlib
import io
import itertools
import re
import sqlite3
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from html import escape
from pathlib import Path, PurePath

import msgspec

from glossator.dictionary.types import DRAFT
from glossator.errors import GlossatorError, need_extra
from glossator.files import writing
from glossator.files.opening import PathLike, plain_suffix
from glossator.files.tables import table_line
from glossator.text.keys import folded
from glossator.text.markdown import escaped
from glossator.vocabulary.collecting import Example, Meaning, Vocabulary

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
# Anki updates a note only if its type is unchanged, so a change of fields needs a new number.
_NOTE_TYPE = 1_739_204_817
_FIELDS = "Word", "Part of speech", "Sentence", "Meaning", "Level", "Place", "Credit"
_FRONT = "<h1>{{Word}}</h1><small>{{Part of speech}}</small><p>{{Sentence}}</p>"
_BACK = (
    '{{FrontSide}}<hr id="answer"><p>{{Meaning}}</p>'
    "<p><small>{{Level}} {{Place}}<br>{{Credit}}</small></p>"
)
_CARD_STYLE = ".card { font: 20px/1.5 Georgia, serif; text-align: center } small { opacity: .65 }"


def _marked(example: Example, as_text: Callable[[str], str], opening: str, closing: str) -> str:
    text, start, end = example.sentence, example.start, example.end
    before, word, after = map(as_text, (text[:start], text[start:end], text[end:]))
    return f"{before}{opening}{word}{closing}{after}"


def _cited(example: Example) -> str:
    return ", ".join(filter(None, [PurePath(example.source).name.strip("-"), example.place]))


def shown_gloss(word: Meaning) -> str:
    """With what a learner should know before trusting or using it."""
    notes = [word.label * (word.label not in word.gloss), DRAFT * (word.origin == "generated")]
    return " ".join([word.gloss, *(f"({own})" for own in [*notes, "unsure" * word.unsure] if own)])


def facts_of(word: Meaning) -> str:
    uses = f"{word.count:,} use{'s' * (word.count != 1)}"
    return ", ".join(filter(None, [word.pos, word.level, word.status, uses]))


def _heading(vocabulary: Vocabulary) -> str:
    kind = f"Words above {vocabulary.level}" if vocabulary.level else "Terms"
    return f"{kind} in {vocabulary.title}" if vocabulary.title else kind


def _table(vocabulary: Vocabulary, separator: str) -> bytes:
    last = ["level"] if vocabulary.level else ["status", "unfit", "unfit uses"]
    rows = [["lemma", "pos", "gloss", "count", *last, "example", "place", "id", "dictionary"]]
    for word in vocabulary.words + vocabulary.unused:
        unfit = "\n".join(f"{_marked(own, str, '*', '*')} ({_cited(own)})" for own in word.unfit)
        own = [word.level] if vocabulary.level else [word.status, str(len(word.unfit)), unfit]
        best = [[_marked(one, str, "*", "*"), _cited(one)] for one in word.examples] or [["", ""]]
        source = word.id or "", vocabulary.credits.get(word.source or "", "")
        rows.append(
            [word.lemma, word.pos, shown_gloss(word), str(word.count), *own, *best[0], *source]
        )
    return "".join(table_line(row, separator) for row in rows).encode("utf-8-sig")


def _in_alphabet(vocabulary: Vocabulary) -> list[Meaning]:
    return sorted(vocabulary.words + vocabulary.unused, key=lambda word: folded(word.lemma.lower()))


def _quoted(word: Meaning) -> Iterator[tuple[Example, str]]:
    yield from ((example, _cited(example)) for example in word.examples[:1])
    yield from ((example, f"{UNFIT}: {_cited(example)}") for example in word.unfit)


def _html(vocabulary: Vocabulary) -> bytes:
    title = escape(_heading(vocabulary))
    lines = [_PAGE.format(title=title, language=escape(vocabulary.language)), "<main>"]
    for word in _in_alphabet(vocabulary):
        lines.append(f"<article><p><b>{escape(word.lemma)}</b>")
        lines.append(f"<small>{escape(facts_of(word))}</small> {escape(shown_gloss(word))}</p>")
        for example, note in _quoted(word):
            sentence = _marked(example, escape, "<u>", "</u>")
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
            blocks.append(f"> {_marked(example, escaped, '**', '**')} ({escaped(note)})")
    return (
        "\n\n".join([*blocks, "---", *map(escaped, vocabulary.credits.values())]).encode() + b"\n"
    )


def _card_text(text: str) -> str:
    """Anki also acts on `[sound:…]`, `[latex]`, `{{c1::…}}` and MathJax's `\\(…\\)`."""
    text = escape(re.sub(r"[\x00-\x1f]", " ", text))
    return text.replace("[", "&#91;").replace("{", "&#123;").replace("\\", "<span>\\</span>")


def _deck(vocabulary: Vocabulary) -> bytes:
    need_extra("vocabulary", "An Anki deck")
    import genanki

    name = re.sub(":+", ":", " ".join(vocabulary.title.split())) or "Vocabulary"  # `::` nests decks
    number = int.from_bytes(hashlib.sha256(name.encode()).digest()[:5])
    deck = genanki.Deck(number, name, _card_text(" ".join(vocabulary.credits.values())))
    template = {"name": "Meaning", "qfmt": _FRONT, "afmt": _BACK}
    fields = [{"name": own} for own in _FIELDS]
    model = genanki.Model(_NOTE_TYPE, "Glossator meaning", fields, [template], _CARD_STYLE)
    for place, word in enumerate(vocabulary.words, 1):
        best = word.examples[:1]
        credit = vocabulary.credits.get(word.source or "", "")
        rest = shown_gloss(word), word.level or word.status, "".join(map(_cited, best)), credit
        sentence = "".join(_marked(own, _card_text, "<b>", "</b>") for own in best)
        texts = [*map(_card_text, (word.lemma, word.pos)), sentence, *map(_card_text, rest)]
        guid = genanki.guid_for("glossator", vocabulary.language, word.lemma, word.id or word.pos)
        deck.add_note(genanki.Note(model, texts, guid=guid, due=place))
    # genanki's own `write_to_file` leaves a copy of the deck in the temporary folder.
    now, packed = time.time(), io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(deck).write_to_db(database.cursor(), now, itertools.count(int(now * 1000)))
        database.commit()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki2", database.serialize())
            archive.writestr("media", "{}")
    return packed.getvalue()


FORMATS: dict[str, Callable[[Vocabulary], bytes]] = {
    "csv": lambda vocabulary: _table(vocabulary, ","),
    "tsv": lambda vocabulary: _table(vocabulary, "\t"),
    "json": msgspec.json.encode,
    "html": _html,
    "md": _markdown,
    "apkg": _deck,
}


def writer_for(out: Path) -> Callable[[Vocabulary], bytes]:
    if (name := plain_suffix(out)[1:]) not in FORMATS:
        raise GlossatorError(f"End the name {out} in one of: .{', .'.join(FORMATS)}.")
    return FORMATS[name]


def export_vocabulary(vocabulary: Vocabulary, out: PathLike, overwrite: bool = False) -> None:
    """The suffix of `out` chooses the format."""
    data = writer_for(Path(out))(vocabulary)
    writing.write_file(Path(out), data, overwrite)
