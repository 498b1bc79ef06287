"""Which words of a sentence are worth a sense, and which look like names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glossator.text.function_words import (
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    SUBJECTS,
    function_words,
    word_set,
)
from glossator.text.keys import KEY_WORD
from glossator.text.words import word_spans

_TITLES = word_set("mr mrs ms miss dr prof sir st rev sen gen capt lord lady")
# These are nouns after a determiner: `a can`, `her will`, `a while`, `the outside`.
_ALSO_NOUNS = word_set("will can might must being while inside outside mine")
# These own things with no article, as names do: `Today's paper`.
_OWN_ALONE = word_set(
    "today yesterday tomorrow tonight men women children people man life nature let"
)
_BETWEEN = word_set(
    "not n never also just already ever always still yet even all both since now often long"
)
_PASSED_OVER = _BETWEEN | SUBJECTS
_BEFORE_A_VERB = SUBJECTS | MODALS | DO | {"to", "not", "t", "d", "really"}
_APOSTROPHES = "'", "’"


class Target(NamedTuple):
    start: int
    end: int
    capital: bool
    """It has a capital that its place in the sentence does not explain."""
    in_name: bool
    """It follows a title or stands beside another such word, as in `Mr. Baker`."""


def _is_auxiliary(word: str, later: list[str]) -> bool:
    """`have` and `do`, by the first word after them that is no adverb or subject."""
    rest = [w for w in later[:4] if w not in _PASSED_OVER and not w.endswith("ly")]
    if not rest or later[0] in ("not", *SUBJECTS - {"it", "you"}):
        return True
    if word in DO:
        is_object = rest[0] in FUNCTION_WORDS or rest[0] in ("well", "business", "good")
        return rest[0] in HAVE or not is_object
    return rest[0] == "to" or bool(_PARTICIPLE.fullmatch(rest[0]))


_PARTICIPLE = re.compile(
    r".{2,}(ed|en)|.*(own|awn|orn|ought|aught|come|one|ade|aid|old|elt|ept|ent|eft|ost|ound|ung"
    r"|unk|ood|uilt|eld|eard|eant|uck)|been|had|got|put|set|let|cut|hit|hurt|read|run|won|met|led"
    r"|sat|shut|shot|begun|fed|lit|spread|cost|quit|split"
)


def _is_grammar(words: list[str], at: int) -> bool:
    word, before = words[at], words[at - 1] if at else ""
    if word in _ALSO_NOUNS and (before in DETERMINERS or before in ("her", "free", "human")):
        return False
    if word in HAVE or word in DO:
        return _is_auxiliary(word, words[at + 1 : at + 6])
    if word == "like":
        return before not in _BEFORE_A_VERB
    return word in FUNCTION_WORDS or (word == "mine" and before in BE | {"of"})


def targets_in(sentence: str, language: str) -> Iterator[Target]:
    """All but function words, auxiliaries, numbers, URLs and code."""
    spans = set(word_spans(sentence, language))
    found = list(KEY_WORD.finditer(sentence))
    written = [word[0] for word in found]
    lowered, english = [word.lower() for word in written], language == "en"
    upper = [word[0].isupper() and word != "I" for word in written]
    # Capitals say nothing in a heading, or in a language that gives one to every noun.
    long = [own for own, word in zip(upper, written, strict=True) if len(word) > 3]
    cased = language not in ("de", "lb") and not (len(long) > 2 and all(long))
    for at, word in enumerate(found):
        start, end = word.span()
        if (start, end) not in spans:
            continue
        if not english and lowered[at] in function_words(language):
            continue
        if english:
            is_acronym = cased and end - start > 1 and written[at].isupper()  # `US`, `WHO`
            if not is_acronym and (
                _is_grammar(lowered, at) or (end - start == 1 and not upper[at])
            ):
                continue
            if upper[at] and lowered[at] in _TITLES and any(upper[at + 1 : at + 2]):
                continue
        if not (cased and upper[at]):
            yield Target(start, end, False, False)
            continue
        gaps = (
            sentence[found[at - 1].end() : start] if at else "",
            sentence[end : found[at + 1].start()] if at + 1 < len(found) else "",
        )
        opens = not at or (any(mark in gaps[0] for mark in ':"“(') and written[at].istitle())
        follows_name = bool(at) and upper[at - 1] and lowered[at - 1] not in FUNCTION_WORDS
        titled = (
            follows_name
            and gaps[0] == ". "
            and (lowered[at - 1] in _TITLES or len(lowered[at - 1]) == 1)
        )
        in_name = titled or (follows_name and gaps[0] == " ") or (gaps[1] == " " and upper[at + 1])
        # With no article, `Apple's` is a name wherever it stands.
        owns = english and gaps[1] in _APOSTROPHES and lowered[at + 1] == "s"
        yield Target(start, end, not opens or (owns and lowered[at] not in _OWN_ALONE), in_name)
