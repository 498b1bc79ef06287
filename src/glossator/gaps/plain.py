"""Whether a use is a whole word in prose, and no part of an address, a table or markup."""

import regex

from glossator.text.function_words import function_words
from glossator.text.language import other_language
from glossator.text.target import Use
from glossator.text.tokens import tokenize
from glossator.text.words import word_spans

_JOINED = regex.compile(r"[-‐‑=|_/\\{}<>&#%]")
_LONGEST_WITHOUT_GRAMMAR = 7


def is_in_prose(use: Use, language: str) -> bool:
    words, grammar = tokenize(use.sentence), function_words(language)
    is_prose = (
        len(words) <= _LONGEST_WITHOUT_GRAMMAR or not grammar or not grammar.isdisjoint(words)
    )
    return (
        is_prose
        and any(start == use.span[0] for start, _ in word_spans(use.sentence, language))
        and not _JOINED.search(use.before[-1:] + use.after[:1])
        and not (language == "en" and other_language([use.sentence]) is not None)
    )
