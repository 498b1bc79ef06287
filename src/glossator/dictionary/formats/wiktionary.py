"""Wiktionary's senses, cleaned: labels become fields, and cross-references lead to their word."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from glossator.dictionary.formats.labels import sort_labels, without_labels
from glossator.dictionary.formats.rows import without_html
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError
from glossator.files.opening import read_lines
from glossator.progress import Progress, silent
from glossator.text.labels import part_of_speech

ROWS = "wiktionary.jsonl.gz"
"""The name of the file of rows in a downloaded folder."""

_INFLECTED = r"(?:plural|singular|participle|tense|gerund|comparative|superlative|past|present)"
_BESIDE_IT = r"""(?:first|second|third|person|simple|indicative|subjunctive|form|degree|and|or
    |(?:in)?definite|nominative|masculine|feminine|neuter|alternative|obsolete|archaic|strong)"""
_REFERENCE = re.compile(
    rf"""(?:an?\ (?=plural|synonym|alternat|variant|(?:\w+\ )?misspelling))?
    (?:(?P<inflection>(?:{_BESIDE_IT}[ ,;/-]+)*{_INFLECTED}
                (?:[ ,;/-]+(?:{_BESIDE_IT}|{_INFLECTED}))*)
        |(?P<spelling>(?:(?:(?!an?\ |the\ )\w+\ ){{0,3}}misspelling|misconstruction|eye\ dialect)
            |(?:(?!(?:an?|the|to|of)\ )[\w-]+,?\ ){{1,12}}?spelling(?:\ standard)?(?:\ form)?
            |(?:(?:alternat\w+|obsolete|archaic|dated|rare|uncommon|nonstandard
                |informal|variant|dialectal|euphemistic|elongated|emphatic|attributive|misspelled
                |standard|letter-case|ap[ho]\w+ic|syncopic|british|american|scottish|uk|us|aave
                |or),?\ )+form)
        |(?P<short>synonym|clipping|ellipsis|abbreviation|initialism|acronym
            |short(?:ened)?(?:\ form)?)
    )\ (?:of|for)\ (?P<word>[^(;:,“"]+?)
    (?:\.?$|\.\ |\ ?[;:,]\ ?|\ (?=[(“"])|\ (?:used|in\ its|in\ the\ sense)\ .*)(?P<rest>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTED = re.compile(r"""\(?["“]([^"”]*)["”]\)?|\(([^()]*)\)\.?$""")
_FORMULA = re.compile(r"</?(?:math|chem)\b[^<>]*>|\[\[|\]\]")
_BEFORE_A_LIST = re.compile(r"[,;]?(?: (?:especially|specifically|in particular|particularly))?:$")
_NO_SENSE = {"heading", "definition needed"}
_NOUNS = {"name", "proper noun"}
_MOST_RELATED = 4


class Row(msgspec.Struct, omit_defaults=True):
    """A sense as Wiktionary has it. Only Wiktextract gives what follows `examples`."""

    word: str
    pos: str
    gloss: str
    examples: tuple[str, ...] = ()
    id: str = ""
    labels: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    form_of: str = ""


class Reference(NamedTuple):
    """`short` is for a synonym or an abbreviation, which stands for one meaning of its word."""

    kind: Literal["inflection", "spelling", "short"]
    word: str
    meaning: str


def _plain(text: str) -> str:
    if "<" in text or "&" in text or "]]" in text:
        text = without_html(_FORMULA.sub("", text))
    return " ".join(text.split())


def _reference(gloss: str) -> Reference | None:
    if not (found := _REFERENCE.match(gloss)):
        return None
    quoted = _QUOTED.match(rest := found["rest"])
    meaning = (quoted[1] or quoted[2] or "") if quoted else without_labels(rest)[1]
    if _REFERENCE.match(meaning.removeprefix("the ").removeprefix("an ")):
        meaning = ""
    if found["inflection"]:
        return Reference("inflection", found["word"], "")
    return Reference("short" if found["short"] else "spelling", found["word"], meaning)


def _trimmed(gloss: str) -> str:
    """Without a last clause that opens a list, or that only refers to another word."""
    if gloss.endswith(":"):
        return _BEFORE_A_LIST.sub("", gloss)
    first, _, last = gloss.rpartition("; " if "; " in gloss else ". ")
    return first if first and (to := _reference(last)) and not to.meaning else gloss


def _id_of(row: Row, pos: str) -> str:
    """From Wiktionary's own text, so that neither other senses nor the cleaning change it."""
    digest = hashlib.sha256(f"{row.word}\n{pos}\n{row.gloss}".encode()).hexdigest()
    return f"{row.word.lower().replace(' ', '_')}.{digest[:8]}"


def cleaned(rows: Iterable[Row], language: str = "en") -> Iterator[Entry]:
    """The entries for the rows of one word. One that only leads to another word has no gloss."""
    read = []
    for row in rows:
        named, gloss = without_labels(_plain(row.gloss))
        if _NO_SENSE.isdisjoint(named) and any(map(str.isalnum, gloss)):
            to = Reference("inflection", row.form_of, "") if row.form_of else _reference(gloss)
            read.append((row, sort_labels(row.labels + named), gloss, to))
    has_own_sense = any(not to for *_, to in read)
    heaviest = max((labels.weight for _, labels, *_ in read), default=1.0)
    for row, labels, gloss, to in read:
        pos = "noun" if row.pos in _NOUNS else part_of_speech(row.pos)
        if to:
            # `went` is no longer a form of `wend`, and `lol` is seldom short for `lolly`.
            if labels.weight == heaviest and not (to.kind == "short" and has_own_sense):
                yield Entry(
                    row.word,
                    pos=pos,
                    form_of=to.word,
                    respelled=to.kind == "spelling",
                    language=language,
                    fallback=True,
                )
            gloss = ": ".join(filter(None, [to.word * (to.kind == "short"), to.meaning]))
        if gloss := gloss.lstrip(".;: "):
            parts = (part for example in row.examples for part in example.split("&emsp;"))
            examples = tuple(filter(None, (_plain(part).rstrip(";") for part in parts)))
            yield Entry(
                row.word,
                _trimmed(gloss),
                pos,
                examples[0] if examples else "",
                row.id or _id_of(row, pos),
                labels.weight,
                examples=examples,
                synonyms=row.synonyms,
                related=(labels.context + labels.usage)[:_MOST_RELATED],
                language=language,
                fields=labels.fields,
                fallback=True,
                gloss_language="en",
            )


def rows_of(page: bytes) -> Iterator[Row]:
    """From a JSON file of the Open Dictionary archive."""
    for word, article in msgspec.json.decode(page).items():
        for part in (part for own in article["etymologies"] for part in own["partsOfSpeech"]):
            for sense in part["senses"]:
                yield Row(word, part["partOfSpeech"].lower(), sense["sense"], sense["examples"])


def wiktionary_entries(path: Path, progress: Progress = silent) -> Iterator[Entry]:
    """From JSON Lines with `word`, `pos`, `gloss` and `examples`, a word's rows together."""
    decoder = msgspec.json.Decoder(Row)
    rows = (decoder.decode(line) for _, line in read_lines(path, "utf-8", progress))
    try:
        for _, own in groupby(rows, lambda row: row.word):
            yield from cleaned(own)
    except (msgspec.DecodeError, GlossatorError):
        raise GlossatorError(
            f"{path} is damaged. Get it again with `glossator download wiktionary`."
        ) from None
