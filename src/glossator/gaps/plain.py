"""Whether a use is an ordinary one: a whole word, in prose, and no name."""

import regex

from glossator.entry.drafter import Drafter
from glossator.tag.targets import targets_in
from glossator.text.function_words import function_words
from glossator.text.language import other_language
from glossator.text.target import Use
from glossator.text.tokens import tokenize

CAPITAL_AFTER = regex.compile(r" \p{Lu}")
_JOINED = regex.compile(r"[-‐‑=|_/\\{}<>&#%]")
_LONGEST_WITHOUT_GRAMMAR = 7


def is_plain(use: Use, drafter: Drafter) -> bool:
    language, words = drafter.models.language, tokenize(use.sentence)
    grammar = function_words(language)
    is_prose = (
        len(words) <= _LONGEST_WITHOUT_GRAMMAR or not grammar or not grammar.isdisjoint(words)
    )
    return (
        is_prose
        and any(
            t.start == use.span[0] and not t.capital for t in targets_in(use.sentence, language)
        )
        and not _JOINED.search(use.before[-1:] + use.after[:1])
        and not (language == "en" and other_language([use.sentence]) is not None)
    )
