"""The articles of GCIDE, Webster's dictionary of 1913, reduced to a class and definitions."""

import regex

from glossator.dictionary.formats.articles import BULLET

# A headword is followed by its syllables, between backslashes.
_HEADWORD = regex.compile(
    r"(?:^|(?<=[,;] |\bor |\n ++))([^\s\\,;()\[\]][^\\\n,;()\[\]]{0,60}?)\s+\\[^\\]+\\"
)
_BRACKETS = r"(?<square>\[(?:[^\[\]]++|(?&square))*+\])"
_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "adj": "adjective", "adv": "adverb"}
# Spellings, sounds, the word's class, its forms and its origin come before the definition.
_HEADING = regex.compile(
    rf"""(?: [^\\\n\[(]{{0,60}}?\s*\\[^\\]+\\ | {_BRACKETS} | (?<field>\(\p{{Lu}}[\w .,&]*\))
    | (?!\(a\))(?<round>\((?:[^()]++|(?&round))*+\)) | (?<=(?:[.,]|\bor)\s+)\{{[^{{}}]*\}}\.?
    | (?<class>n|v|a|adj|adv|t|i|pl|sing|p|pr|vb|imp|prep|conj|interj|pron|prop)\.(?!\s+of\b)
    | or\b | [\s,;&.] )++""",
    regex.VERBOSE,
)
_DEFINITION = regex.compile(r" {1,3}(?!Note:|Syn[:.]|Usage:|\{|--)\S| {4,8}\([a-z]\) ")
_LETTER = regex.compile(r"\[[^\w\s\]]?([a-zA-Z]{1,2})(?:um|[^\w\s\].])?\]")
# Sources, quotations with their authors, and derived words.
_ASIDE = regex.compile(rf"""{_BRACKETS}|(?:"[^"]*"\s*)?--\s?\p{{Lu}}.*|--\s+\{{.*""")
_LETTERED = regex.compile(r"(?<=^|[.):;\]] +)\([a-z]\) ")
_LABELS = {"[Obs": "(obsolete) ", "[R.]": "(rare) ", "[Archaic": "(archaic) "}


def is_gcide(article: str) -> bool:
    return bool(_HEADWORD.match(article.lstrip()))


def _definition(text: str, field: str) -> str:
    number = found[0] if (found := regex.match(r"\d+\. ", text)) else ""
    labels = "".join(label for mark, label in _LABELS.items() if mark in text)
    return f"{number}{field}{labels}{_ASIDE.sub('', text[len(number) :])}"


def _definitions(paragraph: str, field: str) -> str:
    parts = _LETTERED.split(_LETTER.sub(r"\1", " ".join(paragraph.split())))
    return f"\n{BULLET} ".join(_definition(part, field) for part in parts)


def plain_article(article: str) -> tuple[list[str], str]:
    """Its headwords and its text. The index also leads here from phrases that it only mentions."""
    heading = _HEADING.match(article := article.strip())
    if not heading:
        return [], article
    pos = next(filter(None, map(_CLASSES.get, heading.captures("class"))), "")
    # A line that is not indented is the next article's.
    first, *later = regex.split(r"\n\s*?\n", regex.sub(r"\n\S.*", "", article[heading.end() :]))
    lines = [_definitions(first, "".join(heading.captures("field")[-1:]))]
    lines += [_definitions(paragraph, "") for paragraph in filter(_DEFINITION.match, later)]
    return _HEADWORD.findall(heading[0]), f"<{pos}>\n" * bool(pos) + "\n".join(lines)
