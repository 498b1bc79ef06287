"""Where the words of a sentence are. What kind of word each is, is not decided here."""

import re
from functools import partial
from typing import NamedTuple

import regex

from glossator.text.keys import KEY_WORD
from glossator.text.lemmas import is_known
from glossator.text.tokens import INVISIBLE, LINE_END_HYPHEN, SOFT_HYPHEN, normalise

_MAY_NEED_MENDING = re.compile(r"[^ -&(-~]")
_BROKEN = regex.compile(rf"\b([\p{{L}}\p{{M}}]++)({LINE_END_HYPHEN.pattern})(?=(\w++))")
_DROPPED_G = regex.compile(r"\b(\p{L}{2,}+)(?<=in)['’](?!\w)", regex.IGNORECASE)
_FOOTNOTE = regex.compile(r"(?<=\p{L}{3})[⁰¹²³⁴-⁹]++(?!\w)")
_OPENING_QUOTE = regex.compile(r"(?<!\w)['‘]\w")
_CODE = regex.compile(
    r"""`[^`]*+` | \b(?:\w++://|www\.|mailto:)\S+ | &\#?\w++; | \x1b\[[\d;]*+m
    | <[/!]?\w++(?:\s[^<>=]*+=[^<>]*+)?/?>
    | (?<=\])\([^()\s]++(?:\s"[^"()]*+")?\)  # the target of a Markdown link
    | (?<![\w.+-])[\w.+-]++@\S+  # an address
    | (?<![^\s(\["“])(?:[@\#$]|[~.]*+/|[A-Z]:\\)\w\S* | (?<!\S)--?\w\S*  # handles, paths, flags
    | (?<![\w.-])[\w-]++(?:\.[\w-]++)++(?<=\p{L}{2})(?::\d++)?/\S*  # site.example/page
    | (?<![\w./\\-])(?:[\w-]++[/\\])++[\w-]++\.\p{Ll}\S*  # folder/file.txt
    | (?<![\w:]):\p{Ll}[\w+-]*+:(?!\w) | (?<!\S)[:;]-?\p{L}\b  # emoji, typed out
    | \b(?!\p{L}\p{Ll}++\.\p{Lu}\p{Ll}*+(?![\w(]|\.\w))  # a stop that only lacks its space
        \w++(?:(?:\.|::|->)\p{L}\w++)++(?:\([^()]*+\))?  # file.txt
    | \b\w++\((?!s\))[^()]*+\) | (?<=\w)\(s\)  # call(x)
    | \b_*+[^\W_]++_++[^\W_]\w* | \b\p{Ll}{2,}+\p{Lu}\w*  # snake_case, camelCase""",
    regex.VERBOSE,
)
_AROUND_APOSTROPHES = regex.compile(
    r"""\b\p{L}++['’][tT]\b | (?<=[^\W_])['’]\p{L}++  # don't, Anna's
    | ’\p{L}++ | (?<![,:]\s)(?<=\s)'\p{Ll}++(?![^']*+'(?!\w))  # 'em, which opens no quotation""",
    regex.VERBOSE,
)


class Tag(NamedTuple):
    """What a corpus says of one of its tokens. What it does not say is empty."""

    start: int
    end: int
    lemma: str
    pos: str


def _rejoined(language: str, found: regex.Match[str]) -> str:
    """`mem-bers` is one word at a line's end, but `well-known` keeps its hyphen."""
    first, gap, second = found.groups()
    spellings = first + second, f"{first}-{second}", first, second
    closed, hyphenated, *parts = (is_known(normalise(own), language) for own in spellings)
    is_compound = (hyphenated and len(first) > 2) if closed else (hyphenated or all(parts))
    if is_compound and gap[0] != SOFT_HYPHEN:
        return first + gap[0].ljust(len(gap))
    return first + SOFT_HYPHEN * len(gap)


def unbroken(text: str, language: str) -> str:
    """With each word that a line's end breaks written as it would be within a line."""
    return _BROKEN.sub(lambda found: _rejoined(language, found).rstrip(f" {SOFT_HYPHEN}"), text)


def _with_its_g(quoting: bool, found: regex.Match[str]) -> str:
    word = found[1].lower()
    if not is_known(f"{word}g", "en") or (quoting and is_known(word, "en")):
        return found[0]
    return found[1] + "gG"[found[1].isupper()]


def as_read(sentence: str, language: str) -> str:
    """The sentence for lookup and the encoder. It keeps its length, so spans hold in both.

    Whatever breaks a word becomes soft hyphens, which keys and word pieces pass over.
    """
    if not _MAY_NEED_MENDING.search(sentence):
        return sentence
    text = INVISIBLE.sub(lambda found: SOFT_HYPHEN * len(found[0]), sentence)
    text = _BROKEN.sub(partial(_rejoined, language), text)
    if language == "ru":  # a learner's text marks each word's stress
        text = text.replace("\u0301", SOFT_HYPHEN)
    if language == "en":
        text = _DROPPED_G.sub(partial(_with_its_g, bool(_OPENING_QUOTE.search(text))), text)
    return _FOOTNOTE.sub(blank, text)


def blank(found: regex.Match[str]) -> str:
    return " " * len(found[0])


def word_spans(sentence: str, language: str) -> list[tuple[int, int]]:
    """Every word that could be looked up, in order. Read its text from `as_read(sentence)`.

    Addresses, code, numbers, emoji and the pieces that English apostrophes leave are no words.
    """
    text = _CODE.sub(blank, as_read(sentence, language))
    if language == "en":
        text = _AROUND_APOSTROPHES.sub(blank, text)
    return [word.span() for word in KEY_WORD.finditer(text) if word[0][0].isalpha()]
