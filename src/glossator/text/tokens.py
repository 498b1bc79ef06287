"""One definition of a word and of a sentence, for every space-separated script."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from glossator.text.wrapping import unwrapped, wrapping_width

# Marks carry accents and Indic vowels. Joiners and soft hyphens sit inside words.
# The marks that style an emoji belong to no word.
WORD = regex.compile(r"(?:[\p{L}\p{N}\u200c\u200d\u00ad]|[^\P{M}\ufe0e\ufe0f\u20e3])+")
NON_SPACE = regex.compile(r"[^\s\x1c-\x1f]+")
SOFT_HYPHEN = "\u00ad"
# Only between letters that have case: Thai and Persian spell with some of these.
INVISIBLE = regex.compile(r"[\u200b-\u200f\u2060\ufeff](?<=\p{LC}\p{M}?.)\p{Cf}*+(?=\p{LC})")
LINE_END_HYPHEN = regex.compile(r"[-‐\u00ad](?<=[\p{L}\p{M}].)[ \t]*+(?:\r\n?|\n)[ \t]*+(?=\p{Ll})")

_NO_END = r"""
    (?<!\b(?:\p{Lu}|Mrs?|Ms|Messrs|Drs?|St|Mt|Ft|Sra?|Mme|Mlle|Prof|Rev|Hon|Gen|Capt|Col|Lt|Sgt|Sen
        |Rep|Gov|vs?|[Cc]f|viz|[Ee]\.g|[Ii]\.e|et\ al(?=\.\W+\d))\.)  # initials and titles
    (?<!^\s{0,8}\d{1,3}\.)  # the number of an item
    (?!(?<=\b(?i:\p{L}|figs?|tab|eqn?s?|nos?|nr|vols?|pp|ch|chap|sect?|art|para|refs?|ed|op|ca|approx
        |est|ext|tel|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.)
        \s++[(\[$£€]?(?:\p{Lu}?\d|[IVX]{2,}\b))  # what stands before a number
    (?!(?<=(?:\b|\d)(?i:[ap]\.\ ?m)\.)\s++  # a time, before its day or its zone
        (?: (?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?
          | (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\p{Ll}*\.?\ \d+
          | \p{Lu}{1,3}[SDM]T|[ECMP]T|CET|UTC|Eastern|Central|Mountain|Pacific )(?![\w'’]))
    (?!\s++[(\[][\p{Ll}\d])  # an aside or a citation
"""
_SENTENCE_END = regex.compile(
    rf"""[.!?…։؟۔।॥።]{_NO_END}
    (?: (?:["'”’»)\]_*]{{0,3}}[⁰¹²³⁴-⁹]{{0,3}}|(?:\[\d{{1,3}}\]){{1,9}})
        \K[\p{{Zs}}\t]++(?!\p{{Ll}})
      | (?<=(?:^|\s)\p{{L}}\p{{Ll}}{{1,30}}.)\K(?=\p{{Lu}}\p{{Ll}}*+[\s,'’]) )  # with no space""",
    regex.VERBOSE,
)
_SENTENCE_END_IN_LOWER_CASE = regex.compile(
    rf"[.!?](?<=[!?]|\p{{L}}{{4}}\.){_NO_END}\K[\p{{Zs}}\t]++", regex.VERBOSE
)
_JOINS_LEFT = regex.compile(r"n't|'(s|d|m|ll|re|ve)|[.,;:!?)%]", regex.IGNORECASE)
_LINE_END = regex.compile(r"\n\s*+")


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


def with_whole_lines(text: str, width: int | None) -> str:
    """Of the same length, but a line end is left only where it ends a sentence.

    One that breaks a word becomes a carriage return, and others a space. `width` is `unwrapped`'s.
    """
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    joined = text if width is None else unwrapped(text, width)
    parts, at = list[str](), 0
    for found in LINE_END_HYPHEN.finditer(text):
        parts += joined[at : found.start()], found[0].replace("\n", "\r")
        at = found.end()
    return "".join([*parts, joined[at:]])


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the sentence that holds this span."""
    first, last = 0, len(text)
    if "\n" in text:
        text = with_whole_lines(text, wrapping_width(text) or 0)
    ends = _SENTENCE_END_IN_LOWER_CASE if text.islower() else _SENTENCE_END
    for gap in (*ends.finditer(text), *_LINE_END.finditer(text)):
        if gap.end() <= start:
            first = max(first, gap.end())
        elif gap.start() >= end:
            last = min(last, gap.start())
    return first, max(len(text[:last].rstrip()), end)


def space_before(token: str) -> str:
    """Where tokenised text is written out again as people write."""
    return "" if _JOINS_LEFT.fullmatch(token) else " "


def printable(text: str) -> str:
    """Users' text must not drive the terminal. Offsets into it stay valid."""
    return regex.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)
