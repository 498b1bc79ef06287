"""Draft entries as JSON, a table, Markdown or TEI Lex-0."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from glossator.dictionary.credits import credits_of
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import DRAFT
from glossator.entry.draft import CitedUse, Collocate, DraftEntry, DraftSense
from glossator.errors import GlossatorError
from glossator.files import writing
from glossator.files.opening import PathLike
from glossator.files.tables import table_bytes
from glossator.text.keys import key_of
from glossator.text.markdown import escaped

Entries = Sequence[DraftEntry]
NEW_SENSE = "not in the dictionary"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def credited(entry: DraftEntry, dictionary: Dictionary | None) -> DraftEntry:
    """With a credit for each dictionary that it quotes."""
    if not dictionary:
        return entry
    ids = {own.id for own in entry.unseen} | {name for sense in entry.senses for name in sense.ids}
    used = {sense.source for sense in dictionary.senses(key_of(entry.word)) if sense.id in ids}
    used |= {gloss.source for sense in entry.senses for gloss in sense.glosses}
    return dataclasses.replace(entry, credits=credits_of(dictionary, used) | entry.credits)


def _credits(entries: Entries) -> list[str]:
    """A dictionary that was itself exported as a table passes on the credits in its rows."""
    lines = [line for entry in entries for line in entry.credits.values()]
    lines += (sense.fields.get("credit", "") for entry in entries for sense in entry.senses)
    return list(dict.fromkeys(filter(None, lines)))


def words_of(collocates: list[Collocate]) -> str:
    return ", ".join(collocate.word for collocate in collocates)


def _candidates(sense: DraftSense) -> list[str]:
    marks = (g.quoted or DRAFT * (g.origin == "generated") for g in sense.glosses)
    return [f"[{m}] " * bool(m) + g.text for m, g in zip(marks, sense.glosses, strict=True)]


def apart_of(entry: DraftEntry) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for own in entry.apart:
        heading = {"name": "Names", "phrase": "Phrases", "deleted": "Deleted"}[own.kind]
        found.setdefault(heading, []).append(f"{own.text or 'others'} ({own.count})")
    return {heading: ", ".join(texts) for heading, texts in found.items()}


def _json(entries: Entries) -> bytes:
    text = json.dumps(
        {"entries": entries}, default=dataclasses.asdict, ensure_ascii=False, indent=1
    )
    return text.encode() + b"\n"


def _rows(entries: Entries) -> list[dict[str, str]]:
    """Headed so that the table is a dictionary that glossator reads."""
    rows = [
        {
            "word": entry.word,
            "sense": str(sense.number),
            "pos": sense.pos,
            "gloss": sense.definition,
            "share": f"{sense.share:.3f}",
            "in dictionary": {True: "yes", False: "no", None: ""}[sense.in_dictionary],
            "left collocates": words_of(sense.left),
            "right collocates": words_of(sense.right),
            "example": "".join(use.sentence for use in sense.examples[:1]),
            "more examples": "\n".join(use.sentence for use in sense.examples[1:]),
            "candidate glosses": "\n".join(_candidates(sense)),
            "id": sense.id or "",
            "example cited from": "".join(use.cited for use in sense.examples[:1]),
            "draft": DRAFT * sense.draft or sense.quoted,
            "merged ids": "\n".join(name for name in sense.ids if name != sense.id),
            "offensive label": sense.label,
            "credit": " ".join(_credits([entry])),
        }
        for entry in entries
        for sense in entry.senses
    ]
    if not rows:
        raise GlossatorError("There are no senses to export.")
    own = [sense.fields for entry in entries for sense in entry.senses]
    # Where the dictionary was such a table itself, its old counts give way to the new.
    others = dict.fromkeys((name for fields in own for name in fields if name not in rows[0]), "")
    return [
        row | {n: fields.get(n, "") for n in others} for row, fields in zip(rows, own, strict=True)
    ]


def _markdown_example(use: CitedUse) -> str:
    text = use.sentence
    parts = map(escaped, (text[: use.start], text[use.start : use.end], text[use.end :]))
    return "> {}**{}**{} ({})".format(*parts, escaped(use.cited))


def _markdown(entries: Entries) -> bytes:
    blocks = []
    for entry in entries:
        blocks.append(f"# {escaped(entry.word)}")
        blocks.append(f"Sentences: {entry.sentences:,}. Sampled: {entry.sampled:,}.")
        for sense in entry.senses:
            mark = f" ({DRAFT})" * sense.draft + f" ({escaped(sense.quoted)})" * bool(sense.quoted)
            blocks.append(f"## {sense.number}. {escaped(sense.definition)}{mark}".strip())
            facts = {
                "Id": ", ".join(sense.ids),
                "Label": sense.label,
                **{escaped(name): value for name, value in sense.fields.items()},
                "Part of speech": sense.pos,
                "Share": f"{sense.share:.0%}",
                "Note": NEW_SENSE * (sense.in_dictionary is False),
                "To its left": words_of(sense.left),
                "To its right": words_of(sense.right),
                "Candidate glosses": " / ".join(_candidates(sense)),
                "Used like": ", ".join(sense.similar),
            }
            blocks.append("\n".join(f"- {k}: {escaped(v)}" for k, v in facts.items() if v))
            blocks += map(_markdown_example, sense.examples)
        blocks += (f"{name}, set apart: {escaped(text)}" for name, text in apart_of(entry).items())
        if entry.unseen:
            lines = (f"- {escaped(f'{s.id} {s.pos}: {s.gloss}')}" for s in entry.unseen)
            blocks += ["In the dictionary, but not seen:", "\n".join(lines)]
    if credits := _credits(entries):
        blocks += ["---", *map(escaped, credits)]
    return "\n\n".join(blocks).encode() + b"\n"


def _add(parent: Element, path: str, text: str = "", **attributes: str) -> Element:
    """Nested elements. The last takes the text, and the first the attributes."""
    for tag in path.split("/"):
        parent, attributes = SubElement(parent, tag, attributes), {}
    parent.text = _NOT_XML.sub(" ", text) or None
    return parent


def _tei_sense(entry: Element, sense: DraftSense) -> None:
    element = _add(entry, "sense", n=str(sense.number))
    element.set("xml:id", f"{entry.get('xml:id')}.{sense.number}")
    if sense.pos:
        _add(element, "gramGrp/gram", sense.pos).set("type", "pos")
    if sense.definition:
        _add(element, "def", sense.definition, **{"cert": "low"} if sense.draft else {})
    if sense.label:
        _add(element, "usg", sense.label, type="attitude")
    _add(element, "usg", f"{sense.share:.0%}", type="frequency")
    for use in sense.examples:
        citation = _add(element, "cit", type="example")
        _add(citation, "quote", use.sentence)
        _add(citation, "bibl/title", use.cited)
    notes = [("left-collocates", words_of(sense.left)), ("right-collocates", words_of(sense.right))]
    candidates = zip(sense.glosses, _candidates(sense), strict=True)
    notes += [("candidate-gloss", text) for g, text in candidates if g.text != sense.definition]
    for name, value in sense.fields.items():
        _add(element, "note", value, type="field", n=_NOT_XML.sub(" ", name))
    for kind, text in [
        *(("id", name) for name in sense.ids),
        ("status", DRAFT * sense.draft or sense.quoted),
        *notes,
        ("status", NEW_SENSE * (sense.in_dictionary is False)),
    ]:
        if text:
            _add(element, "note", text, type=kind)


def _tei(entries: Entries) -> bytes:
    root = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    header = _add(root, "teiHeader")
    file = _add(header, "fileDesc")
    _add(file, "titleStmt/title", "Draft entries")
    publication = _add(file, "publicationStmt")
    _add(publication, "publisher", "Unpublished")
    terms = _add(publication, "availability")
    for line in ["The examples are under the terms of their corpus.", *_credits(entries)]:
        _add(terms, "p", line)
    languages = _add(header, "profileDesc/langUsage")
    for language in sorted({entry.language for entry in entries}):
        _add(languages, "language", ident=language, role="objectLanguage")
    body = _add(root, "text/body")
    for number, entry in enumerate(entries, 1):
        element = _add(body, "entry", type="mainEntry")
        element.attrib |= {"xml:id": f"entry{number}", "xml:lang": entry.language}
        _add(element, "form/orth", entry.word, type="lemma")
        for sense in entry.senses:
            _tei_sense(element, sense)
        _add(element, "note", f"{entry.sampled} of {entry.sentences} sentences", type="sample")
        for name, text in apart_of(entry).items():
            _add(element, "note", text, type=name.lower())
        for own in entry.unseen:
            _add(element, "note", own.gloss, type="unseen", n=_NOT_XML.sub(" ", own.id))
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"


FORMATS: dict[str, Callable[[Entries], bytes]] = {
    "json": _json,
    "csv": lambda entries: table_bytes(_rows(entries), ","),
    "tsv": lambda entries: table_bytes(_rows(entries), "\t"),
    "md": _markdown,
    "xml": _tei,
}
"""By suffix."""


def check_export(out: Path, overwrite: bool, *inputs: object) -> str:
    suffix = out.suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise GlossatorError(f"{out}: end the name in one of .{', .'.join(FORMATS)}.")
    writing.check_new_file(out, overwrite, *inputs)
    return suffix


def export_entries(
    entries: Iterable[DraftEntry], out: PathLike, *, overwrite: bool = False
) -> None:
    """By suffix: .json, .csv, .tsv, .md, or .xml for TEI Lex-0."""
    if not (drafts := list(entries)):
        raise GlossatorError("There are no entries to export.")
    content = FORMATS[check_export(Path(out), overwrite)](drafts)
    with writing.new_file(Path(out), overwrite) as draft:
        draft.write_bytes(content)
