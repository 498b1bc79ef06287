"""The Open Multilingual Wordnet's `.tab` files: words of other languages for English synsets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from glossator.dictionary.formats.rows import clean
from glossator.dictionary.formats.wordnet import wordnet_entries
from glossator.dictionary.installed import princeton_wordnet
from glossator.dictionary.offence import ENGLISH_WORDS
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError
from glossator.files.opening import read_lines
from glossator.progress import Progress

_ROW = re.compile(r"^(\d{8})-([nvars])\t(?:\w+:)?(lemma|def|exe)\t(?:\d+\t)?(.+)", re.MULTILINE)
# MultiWordNet's marks for a meaning that has no word, and links that stand for a definition.
_NO_TEXT = re.compile(r"(PSEUDO)?GAP!|\S+\.\w+/\S+")
_ENGLISH_SHOWN = 3


def is_tab(start: str) -> bool:
    return start.startswith("#") and bool(_ROW.search(start))


def rows_of(paths: list[Path]) -> dict[str, dict[str, list[str]]]:
    """The texts of each kind, by synset."""
    rows: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        for number, line in read_lines(path, "utf-8"):
            if found := _ROW.match(line):
                offset, letter, kind, text = found.groups()
                text = clean(text.replace("_", " "), kind, f"{path}, line {number}")
                texts = rows[f"{offset}-{letter.replace('s', 'a')}"][kind]
                if any(map(str.isalnum, text)) and not _NO_TEXT.fullmatch(text):
                    texts += [text] * (text not in texts)
    return rows


def tab_entries(paths: list[Path], progress: Progress) -> Iterator[Entry]:
    """The commonest in English come first. A synset weighs one more than all its words' tags."""
    if not (wordnet := princeton_wordnet()):
        raise GlossatorError(
            f"{paths[0]} takes its glosses from WordNet 3.0. "
            "Get that with `glossator download wordnet`."
        )
    rows, english, tags = rows_of(paths), dict[str, Entry](), Counter[str]()
    for entry in wordnet_entries(wordnet, progress):
        if entry.synset in rows:
            english.setdefault(entry.synset, entry)
            tags[entry.synset] += int(entry.weight) - 1
    for name, _ in tags.most_common():
        like, own = english[name], rows[name]
        examples = (*own["exe"], *like.examples)
        fields = {ENGLISH_WORDS: ", ".join(like.synonyms[:_ENGLISH_SHOWN])}
        for word in own["lemma"]:
            yield Entry(
                word,
                own["def"][0] if own["def"] else like.gloss,
                like.pos,
                own["exe"][0] if own["exe"] else "",
                f"{word.replace(' ', '_')}.{name}",
                1.0 + tags[name],
                examples=examples,
                synonyms=like.synonyms,
                related=like.related,
                fields=fields | like.fields,
                synset=name,
                hypernyms=like.hypernyms,
                in_wordnet=True,
                gloss_language="" if own["def"] else "en",
            )
