"""Sense-tagged text in the unified form of Raganato et al. (2017), and its key files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from glossator.errors import GlossatorError, some_of
from glossator.files.markup import read_elements
from glossator.files.opening import read_whole
from glossator.text.labels import part_of_speech
from glossator.text.target import Use
from glossator.text.tokens import space_before

_DATA = re.compile(r"\.data\.xml(?=(\.\w+)?$)", re.IGNORECASE)
# The sets are tokenised as the Penn Treebank is; people do not write so.
AS_WRITTEN = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}


@dataclass(frozen=True)
class Tagged:
    """`use` has the lemma. Any of `keys` is right."""

    id: str
    use: Use
    pos: str
    keys: tuple[str, ...]


def is_unified(path: Path) -> bool:
    return bool(_DATA.search(path.name))


def read_keys(path: Path, encoding: str = "utf-8") -> dict[str, tuple[str, ...]]:
    rows = (line.split() for line in read_whole(path, encoding).split("\n"))
    return {row[0]: tuple(row[1:]) for row in rows if len(row) > 1}


def key_lines(answers: Mapping[str, str | None]) -> str:
    return "".join(f"{name} {key}\n" for name, key in answers.items() if key)


def gold_beside(path: Path) -> Path:
    if not is_unified(path):
        raise GlossatorError(f"{path} is not named like a unified WSD set, X.data.xml.")
    stem = _DATA.split(path.name)[0]
    names = (f"{stem}.gold.key.txt{suffix}" for suffix in ("", ".xz", ".gz", ".bz2"))
    if gold := next(filter(Path.exists, map(path.with_name, names)), None):
        return gold
    raise GlossatorError(f"{path} has no gold keys. Put them beside it, as {stem}.gold.key.txt.")


def read_sentences(path: Path) -> Iterator[tuple[str, str, list[tuple[dict[str, str], int, int]]]]:
    """Each one's id and text, and its instances' attributes and spans."""
    for sentence in read_elements(path, {"sentence"}):
        text, spans = "", []
        for token in sentence:
            word = " ".join((token.text or "").split())
            word = AS_WRITTEN.get(word, word.replace("_", " "))
            text += space_before(word) * bool(text and word) + word
            if token.tag == "instance" and word:
                spans.append((token.attrib, len(text) - len(word), len(text)))
        yield sentence.get("id", ""), text, spans


def read_tagged(path: Path) -> list[Tagged]:
    """The instances that have gold keys. A corrected set leaves the others out on purpose."""
    found = [(own, text, a, b) for _, text, spans in read_sentences(path) for own, a, b in spans]
    if not found:
        raise GlossatorError(f"{path} has no <instance> inside a <sentence>.")
    gold_path = gold_beside(path)
    gold = read_keys(gold_path)
    if strangers := gold.keys() - {fields.get("id") for fields, *_ in found}:
        raise GlossatorError(
            f"{gold_path} has ids that {path} lacks: {some_of(sorted(strangers))}."
        )
    if not gold:
        raise GlossatorError(f"{gold_path} has no line with an id and a key.")
    return [
        Tagged(
            fields["id"],
            Use.at(text, start, end, fields.get("lemma", "").replace("_", " ") or None),
            part_of_speech(fields.get("pos", "")),
            gold[fields["id"]],
        )
        for fields, text, start, end in found
        if fields.get("id") in gold
    ]
