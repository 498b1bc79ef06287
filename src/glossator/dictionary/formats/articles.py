"""The senses in an article of running text, as StarDict and dictd keep them."""

import re
from collections.abc import Iterator, Sequence

import regex

from glossator.dictionary.formats.bilingual import UNKNOWN
from glossator.dictionary.formats.labels import sort_labels, without_labels
from glossator.dictionary.formats.rows import clean, variants_of
from glossator.dictionary.types import Entry
from glossator.text.labels import is_part_of_speech, part_of_speech

BULLET, EXAMPLE = "•", "\ue000"
"""These open a sense and a line that is an example, in text that was made from markup."""
_LONG_ENOUGH = 200
_SOUND = r"/[^/\n]+/"
_AFTER_A_HEADWORD = re.compile(rf"(?:\s+(?:{_SOUND}|<[^<>\n]*>|\([^()\n]*\)))*\s*$")
_HEADING = re.compile(rf"\S.{{0,200}}? {_SOUND}(?: <[^<>]*>)?\s*")
# What opens a sense: `2.`, `II.`, `n 1:` or a bullet. Inside a line, only the next number does.
_NUMBER = re.compile(
    rf"^[ \t]*(?:[IVX]+\.(?=\s)|{BULLET}|(?P<pos>(?:n|v|adj|adv) )?\d{{1,2}}[.):](?=\s))"
    r"|(?<=\s)(?P<inside>\d{1,2})[.)](?=\s)",
    re.MULTILINE,
)
_GRAMMAR = re.compile(r"<([\w .,-]{1,40})>")
_CLASS = re.compile(r"[\s,]*(?:\(?(n|v|vt|vi|adj|adv)\.\)?\s|(noun|verb|adjective|adverb)\n)")
_EXAMPLE = regex.compile(rf'^[ \t]*(?|"([^"\n]+)" +- .*|{EXAMPLE} *(.*))$', regex.MULTILINE)
_REFERENCE = re.compile(
    r"^[ \t]*(?:(?:see(?: also)?|Synonyms?|Antonyms?|Note):.*|\[[^\]\n]*\][ \t]*)$\n?"
    r"|\[(?:syn|ant): [^\[\]]*\]",
    re.MULTILINE,
)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _headed(words: Sequence[str], text: str) -> tuple[str, str, str]:
    """The headword as the article spells it, the lines that repeat it, and the rest."""
    word, heading, bare = words[0], "", set(map(_bare, words))
    lines = text.strip().split("\n")
    while lines[1:] and len(lines[0]) < _LONG_ENOUGH:
        spelled = _AFTER_A_HEADWORD.sub("", lines[0], count=1)
        has_sound = bool(_HEADING.fullmatch(lines[0]))
        # `bank` may well be the translation of `bank`, on the line after its heading.
        if _HEADING.match(heading) or not (has_sound or _bare(spelled) in bare):
            break
        if _bare(word) and _bare(spelled) == _bare(word) and not spelled.isupper():
            word = spelled
        heading += lines.pop(0)
    text = "\n".join(lines)
    # As in `CAT, n. A pet`.
    if text[: len(word)].lower() == word.lower() and _CLASS.match(text, len(word)):
        text = text[len(word) :]
    return word, heading, text


def _numbered(text: str) -> Iterator[str]:
    """What stands before the first number, and then each sense."""
    start, expected = 0, 1
    for found in _NUMBER.finditer(text):
        before = text[start : found.start()]
        in_prose = expected == 1 and _GRAMMAR.sub("", before).rstrip()[-1:] not in ".]/"
        if found["inside"] and (int(found["inside"]) != expected or in_prose):
            continue
        yield before
        start, number = found.end(), re.search(r"\d+", found[0])
        expected = int(number[0]) + 1 if number else 1
        if found["pos"]:
            yield f"<{found['pos']}>"
    yield text[start:]


def _part_of_speech(text: str) -> str:
    named = [re.split("[ ,]", own)[0] for own in _GRAMMAR.findall(text)]
    named += [found[1] or found[2]] if (found := _CLASS.match(text)) else []
    return next((part_of_speech(own) for own in named if is_part_of_speech(own)), "")


def _gloss(text: str) -> str:
    """An encyclopedia's article is cut after its opening paragraphs."""
    text = _GRAMMAR.sub("", _REFERENCE.sub("", _EXAMPLE.sub("", text)))
    text = text[found.end() :] if (found := _CLASS.match(text)) else text
    gloss = ""
    for paragraph in re.split(r"\n\s*\n", text.replace("{", "").replace("}", "")):
        if len(gloss) < _LONG_ENOUGH:
            gloss += f" {paragraph}"
    return " ".join(gloss.split()).replace(" ,", ",")


def article_entries(words: Sequence[str], text: str, place: str) -> Iterator[Entry]:
    """`words` all lead to this article. If its senses are numbered, each is an entry."""
    word, heading, text = _headed(words, text)
    before, *senses = _numbered(text)
    pos = _part_of_speech(heading)
    for number, sense in enumerate([before, *senses]):
        pos = _part_of_speech(sense) or pos
        named, gloss = without_labels(_gloss(sense))
        # Before numbered senses stand only the word's sound, class and origin.
        if any(map(str.isalnum, gloss)) and (number or not senses):
            labels, examples = sort_labels(named), tuple(_EXAMPLE.findall(sense))
            yield Entry(
                clean(word, "word", place),
                clean(gloss, "gloss", place),
                pos,
                examples[0] if examples else "",
                weight=labels.weight,
                examples=examples,
                related=labels.context,
                variants=(word, *words[1:]) if words[1:] else variants_of(word),
                fields=labels.fields,
                gloss_language=UNKNOWN,
            )
