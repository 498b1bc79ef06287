"""Sentences that come already cut into tokens, with or without tags."""

from collections.abc import Iterable, Iterator, Sequence

from glossator.errors import GlossatorError
from glossator.text.sentence import Sentence
from glossator.text.target import check_text
from glossator.text.words import Tag

Token = str | Sequence[str | None]


def _fields(token: Token, number: int) -> list[str]:
    fields = [token] if isinstance(token, str) else token
    is_row = isinstance(fields, tuple | list) and 1 <= len(fields) <= 3
    if not (is_row and all(isinstance(field, str | None) for field in fields)):
        raise GlossatorError(
            f"Sentence {number}: a token must be a word, (word, tag) or (word, tag, lemma), "
            f"not {str(token)[:40]}."
        )
    return [field or "" for field in (*fields, "", "")[:3]]


def sources_in_tokens(sentences: Iterable[Sequence[Token]]) -> Iterator[Sentence]:
    for number, tokens in enumerate(sentences, 1):
        if not isinstance(tokens, tuple | list):
            raise GlossatorError("Give a list of sentences, each a list of tokens.")
        words, tags, start = [], [], 0
        for word, pos, lemma in (_fields(token, number) for token in tokens):
            words.append(word)
            tags += [Tag(start, start + len(word), lemma, pos)] * bool(pos or lemma)
            start += len(word) + 1
        check_text(text := " ".join(words), "sentence")
        yield Sentence(text, text, line=number, tags=tuple(tags))
