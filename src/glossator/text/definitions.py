"""The definitions that an English text gives of its own terms, found by their wording."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

import regex

from glossator.text.keys import key_of
from glossator.text.lemmas import english_readings
from glossator.text.target import Use, runs_of
from glossator.text.tokens import sentence_spans, with_whole_lines
from glossator.text.wrapping import wrapping_width

FOLLOWING = 8
"""The most sentences after a term's own that its definition may take in."""
_REACH = 600  # characters before a term that are searched
_LONGEST_WHOLE = 200  # characters of a sentence that is quoted whole
_IN_QUOTES = regex.compile(r"""(?<!\w)["“‘'](\p{L}[\w -]{0,60}\w)[.,]?["”’'](?!\w)""")
_OPENS, _CLOSES = regex.compile(r"""["“‘']$"""), regex.compile(r"""[.,]?["”’']""")
# What may come before a sentence's subject: a number, a setting, or another name for it.
_LEAD = regex.compile(
    r"""(?i)(?:[^\p{L}]*|\(\w{1,3}\)\s)(?:(?:in|for|as|within)\b[^,;]{0,60},\s|here,?\s)?
    (?:[^,;()]{1,50}(?:,?\s\(?(?:also\s)?(?:known\sas|called)|,\sor|["”]\s\(?or)\s)?
    (?:the\s(?:term|word|phrase)\s|(?P<article>an?|the|to|this)\s)?["“‘']?""",
    regex.VERBOSE,
)
_ASIDES = r"(?:\s?\([^()]*\)|,?\s(?:or|also\sknown\sas|also\scalled)\s[^,;()]{1,50}?|[,)]){0,4}"
_MEANS = (
    r"(?:also\s|shall\s)?(?:means?|refers?\sto|denotes|(?:is|are|be)\sdefined\s(?:as|to\sbe)"
    r"|stands\sfor)(?!\s(?:and|or|of|from|by|for|is|are|was|were)\b)"  # `means` is a noun too
)
_STIPULATED = regex.compile(
    rf"""{_ASIDES}(?:,?\s[^;.]{{1,80}}?)??\s{_MEANS}\b[:,]?\s?(?P<text>.*)
    |{_ASIDES}(?:\s(?:of|for)\s[^,;.]{{1,60}}?)??
    \s(?:is\s(?=(?:an?|the|any|one\s(?:that|in\swhich))\s)|are\s(?=(?:\w+\s){{0,2}}\w+s\s))(?P<text>.+)""",
    regex.VERBOSE,
)
_STATED = regex.compile(rf"{_ASIDES}\s(?!mean\s|refer\s){_MEANS}\s(?!that\b)(?P<text>.+)")
_PRAISE = "most|more|best|only|very|good|major|main|important|common|typical|example|also|not"
# A kind alone, as in `a disaster`, defines nothing. What sets the thing apart must follow.
_SAID = regex.compile(
    rf"""{_ASIDES}(?:,\s[^;.]{{1,150}}?,|(?P<of>\sof\san?\s[^,;.]{{1,30}}?))??
    \s(?:is\s(?=(?:an?|the|any|one\s(?:that|in\swhich))\s)|are\s(?=(?:[\w-]+\s){{0,3}}\w+s\s))
    (?!(?:\w+\s)?(?:{_PRAISE}|\w+est|\w+ly)\b)
    (?P<text>(?!\w+(?:ed|ing|times|ways)\s|(?:of|in|on|at|by|for|to)\s)(?:[\w,-]+\s){{1,6}}?
    (?:of|that|which|who|whose|where|in\swhich|by\swhich|for|with|between|\w+ed|\w+ing)\s.+)""",
    regex.VERBOSE,
)
_NAMING = r"(?:(?:also|often|commonly|usually)\s)?(?:called|termed|known\sas|referred\sto\sas)"
_CALLED = regex.compile(
    rf"""(?P<text>.{{20,}}?)(?:(?P<is>\s(?:is|are))|,(?:\s(?:an?\s\w+|which\sis))?)
    \s{_NAMING}\s(?:an?\s|the\s)?["“‘']?""",
    regex.VERBOSE,
)
_ONE_CLAUSE = regex.compile(r"(?:[^,;:]{1,40},\s)?((?:(?!\s(?:is|are)\s.*\s(?:and|but)\s)[^,;:])+)")
_POINTS_BACK = regex.compile(
    r"(?i)(?:.*,\s)?(?:this|these|that|those|it|they|such)\b[^,]*|.*\s(?:it|they|this|what)"
)
_BRACKETED = regex.compile(
    r"""(?P<text>[^;()]{8,}?)\s\((?:(?:the|an?|each|hereinafter|collectively|together),?\s)+["“]$"""
)
_ENDS_PHRASE = regex.compile(r"\s*(?:$|[.,;:()]|(?:and|or|which|because)\b)")
_ITEM = regex.compile(r"\(?\w{1,3}\)|[-•*]\s")
_SHORT_FORM = regex.compile(
    r"""["”]?\s\((?:(?:or|the)\s)?["“]?(\p{L}?\p{Lu}[\p{L}\d]{0,6}?\p{Lu}\d?)s?["”]?\)"""
)


class Force(IntEnum):
    """How plainly the wording says that it is a definition."""

    SPELLED = 1  # the long form of an abbreviation
    NAMED = 2  # ..., known as X
    SAID = 3  # X is a ...
    STATED = 4  # X is defined as ...
    STIPULATED = 5  # "X" means ...


class Quotation(NamedTuple):
    """`text` is in the writer's own words. `place` says where `use` stands."""

    text: str
    force: Force
    use: Use
    place: str


def in_quotes(sentence: str) -> list[Use]:
    return [Use.at(sentence, *found.span(1)) for found in _IN_QUOTES.finditer(sentence)]


def abbreviations(sentence: str) -> Iterator[tuple[str, str]]:
    """Each short form in brackets and its long form, by Schwartz and Hearst's rule.

    The long form is the fewest words that hold the letters in order and begin with the first.
    """
    for found in _SHORT_FORM.finditer(sentence):
        short, before = found[1], sentence[max(found.start() - _REACH, 0) : found.start()]
        words = regex.split(r"[^\w\s-]", before)[-1].split()
        for size in range(1, min(len(short) + 5, 2 * len(short), len(words)) + 1):
            long = " ".join(words[-size:])
            letters = iter(long.lower())
            if long[0].lower() == short[0].lower() and all(c in letters for c in short.lower()):
                yield from [(short, long)] * (short not in long)
                break


def _after_term(use: Use, after: str, is_quoted: bool) -> tuple[str, Force] | None:
    if not (lead := len(use.before) < _REACH and _LEAD.fullmatch(use.before)):
        return None
    if is_quoted and (found := _STIPULATED.match(after)):
        return found["text"], Force.STIPULATED
    if found := _STATED.match(after):
        return found["text"], Force.STATED
    if found := _SAID.match(after):
        # `The bank is a branch of ours` speaks of one bank, and not of the word.
        is_one = (lead["article"] or "").lower() in ("the", "this")
        if not is_one or found["of"] or (" " in use.target and " are " not in after[:5]):
            return found["text"], Force.SAID
    return None


def _before_term(use: Use, after: str, is_quoted: bool) -> tuple[str, Force] | None:
    before = use.before[-_REACH:]
    if is_quoted and after.startswith(")") and (found := _BRACKETED.search(before)):
        return regex.sub(r"^[\s,]*(?:and\s)?", "", found["text"]), Force.STIPULATED
    if _ENDS_PHRASE.match(after) and (found := _CALLED.fullmatch(before)):
        subject = found["is"] and _ONE_CLAUSE.fullmatch(found["text"])
        if not (found["is"] and _POINTS_BACK.fullmatch(found["text"])):
            if subject and " " in subject[1]:
                return subject[1], Force.NAMED
            if len(use.sentence) <= _LONGEST_WHOLE:  # it shows what is so called
                return use.sentence, Force.NAMED
    short = use.target.removesuffix("s")
    long = before.endswith("(") and dict(abbreviations(use.sentence)).get(short)
    return (long, Force.SPELLED) if long else None


def quotation_at(use: Use, following: Sequence[str], place: str) -> Quotation | None:
    """The definition that this very use is given. It may run on into the `following` sentences."""
    closing = _OPENS.search(use.before[-1:]) and _CLOSES.match(use.after)
    after = use.after[closing.end() :] if closing else use.after
    if closing and following and following[0][:1].islower() and not after.endswith("."):
        after, following = f"{after} {following[0]}", following[1:]  # the term was a heading
    after = regex.sub(r"\s+", " ", after)
    found = _after_term(use, after, bool(closing)) or _before_term(use, after, bool(closing))
    if not found:
        return None
    text, force = found
    if not text or text.endswith(":"):
        text = " ".join([text, *takewhile(_ITEM.match, following)])
    text = " ".join(text.split()).rstrip(".;")
    return Quotation(text, force, use, place) if text and not text.endswith(":") else None


def plainest(quotations: Iterable[Quotation]) -> Quotation | None:
    """Of equals, the first."""
    return max(quotations, key=lambda own: own.force, default=None)


def _singulars(word: str) -> set[str]:
    """By rule, since the lemmatiser is too slow to load for one question."""
    key = key_of(word)
    return {key, *(lemma for lemma, pos in english_readings(key) if pos == "noun")}


def quotations_in(text: str, word: str, within: str = "") -> Iterator[Quotation]:
    """Of a word in a paragraph. Their places are the numbers of its sentences."""
    lines = with_whole_lines(text, wrapping_width(text) or 0).split("\n")
    sentences = [
        own
        for line in lines
        for span in sentence_spans(line)
        if (own := line[slice(*span)].strip())
    ]
    wanted, size = _singulars(word), len(key_of(word).split())
    for number, sentence in enumerate(sentences, 1):
        following, place = sentences[number : number + FOLLOWING], f"{within}sentence {number}"
        for span, words in runs_of(sentence, size):
            is_term = not wanted.isdisjoint(_singulars(" ".join(words)))
            if is_term and (found := quotation_at(Use.at(sentence, *span), following, place)):
                yield found
