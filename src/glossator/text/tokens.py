"""One definition of a word and of a sentence, for every space-separated script."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

# Marks carry accents and Indic vowels. Joiners and soft hyphens sit inside words.
# The marks that style an emoji belong to no word.
WORD = regex.compile(r"(?:[\p{L}\p{N}\u200c\u200d\u00ad]|[^\P{M}\ufe0e\ufe0f\u20e3])+")
NON_SPACE = regex.compile(r"[^\s\x1c-\x1f]+")
SOFT_HYPHEN = "\u00ad"
# Only between letters that have case: Thai and Persian spell with some of these.
INVISIBLE = regex.compile(r"[\u200b-\u200f\u2060\ufeff](?<=\p{LC}\p{M}?.)\p{Cf}*+(?=\p{LC})")
LINE_END_HYPHEN = regex.compile(r"[-‐\u00ad](?<=[\p{L}\p{M}].)[ \t]*+(?:\r\n?|\n)[ \t]*+(?=\p{Ll})")

_SENTENCE_END = regex.compile(
    r"""[.!?…։؟۔।॥።]
        (?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|St|Sra?|Mme|Prof|No|vs|e\.g|i\.e)\.)  # initials and titles
        ["'”’»)\]]{0,3}\K[\p{Zs}\t]++(?!\p{Ll})""",
    regex.VERBOSE,
)
_SENTENCE_END_IN_LOWER_CASE = regex.compile(r"(?:[!?]|\p{L}{4}\.)\K[\p{Zs}\t]++")
_JOINS_LEFT = regex.compile(r"n't|'(s|d|m|ll|re|ve)|[.,;:!?)%]", regex.IGNORECASE)
_SENTENCE_AT_LINE_END = regex.compile(r"""[.!?…]["'”’»)\]]{0,3}\K\r?\n\s*+|\n[ \t\r]*+\n\s*+""")


def normalise(text: str) -> str:
    """Lower case with composed accents: the form in which words are stored and looked up."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text.replace(SOFT_HYPHEN, "")).lower())


def tokenize(text: str) -> list[str]:
    return WORD.findall(normalise(text))


@lru_cache(maxsize=4096)
def tokenize_often(text: str) -> tuple[str, ...]:
    """For a dictionary's texts, which come back with every use of their word."""
    return tuple(tokenize(text))


def sentence_spans(line: str) -> Iterator[tuple[int, int]]:
    ends = _SENTENCE_END_IN_LOWER_CASE if line.islower() else _SENTENCE_END
    edges = [0, *(edge for gap in ends.finditer(line) for edge in gap.span()), len(line)]
    return zip(edges[::2], edges[1::2], strict=True)


def break_sentences(text: str) -> str:
    """The text with each sentence on a line of its own."""
    return _SENTENCE_END.sub("\n", text)


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the sentence that holds this span. A blank line ends one too."""
    first, last = 0, len(text)
    ends = _SENTENCE_END_IN_LOWER_CASE if text.islower() else _SENTENCE_END
    for gap in (*ends.finditer(text), *_SENTENCE_AT_LINE_END.finditer(text)):
        if gap.end() <= start:
            first = max(first, gap.end())
        elif gap.start() >= end:
            last = min(last, gap.start())
    return first, last


def space_before(token: str) -> str:
    """Where tokenised text is written out again as people write."""
    return "" if _JOINS_LEFT.fullmatch(token) else " "


def joined(tokens: list[str]) -> str:
    return "".join(space_before(token) + token for token in tokens).lstrip()


def printable(text: str) -> str:
    """Users' text must not drive the terminal. Offsets into it stay valid."""
    return regex.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)
