"""The text that the local writer goes on from, the same in training and in use."""

from collections.abc import Sequence

from tokenizers import Tokenizer

from glossator.text.labels import OPEN_CLASSES
from glossator.text.target import Use

OPENING = "Examples:\n"
"""For a writer that is tuned from a base model. Each writer's manifest holds its own."""
MOST_USES, LONGEST_QUESTION, LONGEST_GLOSS = 5, 320, 32
# The characters kept on each side of the word are shared out among its uses.
_AROUND, LEAST_AROUND, _LONGEST_WORD = 240, 70, 80


def asking(word: str, pos: str) -> str:
    kind = pos if pos in OPEN_CLASSES else "word"
    return f'Here the {kind} "{" ".join(word.split())[:_LONGEST_WORD]}" means:'


def excerpts(uses: Sequence[Use]) -> list[str]:
    """Each on one line, and cut between words. A bare word is no sentence."""
    uses = [use for use in uses if use.context_spans()][:MOST_USES]
    around, lines = max(_AROUND // max(len(uses), 1), LEAST_AROUND), []
    for before, target, after in ((use.before, use.target, use.after) for use in uses):
        if len(before) > around:
            before = before[-around:].split(" ", 1)[-1]
        if len(after) > around:
            after = after[:around].rsplit(" ", 1)[0]
        lines.append(" ".join(f"{before}{target[:_LONGEST_WORD]}{after}".split()))
    return lines


def pieces_of(text: str, tokenizer: Tokenizer) -> list[int]:
    """A text that spells one of the model's control tokens gets only its letters."""
    tokenizer.encode_special_tokens = True
    return tokenizer.encode(text, add_special_tokens=False).ids


def question(word: str, pos: str, uses: Sequence[Use], tokenizer: Tokenizer) -> list[int]:
    text = "\n".join([*excerpts(uses), asking(word, pos)])
    return pieces_of(text, tokenizer)[-LONGEST_QUESTION:]
