"""Whether a use is an ordinary one: a whole word of an open class, in prose."""

import regex

from glossator.entry.sampling import Read
from glossator.text.function_words import function_words
from glossator.text.language import other_language
from glossator.text.tokens import tokenize
from glossator.text.words import word_spans

_JOINED = regex.compile(r"[-‐‑=|_/\\{}<>&#%]")
_LONGEST_WITHOUT_GRAMMAR = 7


def is_plain(read: Read, language: str) -> bool:
    use, unit = read.citation.use, read.unit
    words, grammar = tokenize(use.sentence), function_words(language)
    is_prose = (
        len(words) <= _LONGEST_WITHOUT_GRAMMAR or not grammar or not grammar.isdisjoint(words)
    )
    return (
        is_prose
        and unit.is_ordinary
        and len(unit.words) <= len(tokenize(use.target))  # `vice`, in `vice versa`
        and any(start == use.span[0] for start, _ in word_spans(use.sentence, language))
        and not _JOINED.search(use.before[-1:] + use.after[:1])
        and not (language == "en" and other_language([use.sentence]) is not None)
    )
