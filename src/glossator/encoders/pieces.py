"""What the sense encoder reads: a use's word pieces, and a sense's three texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import regex
from tokenizers import Tokenizer, normalizers

from glossator.dictionary.types import Sense
from glossator.encoders.encoder import HIDDEN, Span
from glossator.errors import GlossatorError
from glossator.text.tokens import SOFT_HYPHEN

WINDOW = 254
"""The most pieces of a sentence that are read at once."""
_LONGEST_TEXT, _EXAMPLES = 96, 2
_CHARACTERS = 16 * WINDOW
_CAPITALISED = regex.compile(r"(?<!\p{L})\p{Lu}[\p{L}\p{M}]*")
CASES = 3
_MARKS = ("[CLS]", "[SEP]", "[MASK]"), ("<s>", "</s>", "<mask>")


class Window(NamedTuple):
    """What one pass reads. The tokenizer may drop capitals, so `cases` has them."""

    pieces: tuple[int, ...]
    cases: tuple[int, ...]


class Pieced(NamedTuple):
    """The target is `window.pieces[start:end]`."""

    window: Window
    start: int
    end: int


def texts_of(sense: Sense) -> tuple[str, str, str]:
    """Its definition, its class and kin, and its examples. The last two may be empty."""
    words = sense.synonyms or [sense.word]
    if sense.word.lower() not in map(str.lower, words):
        words = [sense.word, *words]
    kin = ", ".join(filter(None, [sense.pos, *sense.related]))
    definition = ": ".join(filter(None, [", ".join(words), sense.gloss]))
    # A plain meaning's examples have a vector of their own.
    is_plain = sense.meaning and sense.meaning.id == sense.id
    return definition, kin, "" if is_plain else "; ".join(sense.examples[:_EXAMPLES])


class Pieces:
    def __init__(self, path: Path) -> None:
        self.tokenizer = tokenizer = Tokenizer.from_file(str(path))
        if not isinstance(tokenizer.normalizer, normalizers.Sequence):
            # For words that were mended with soft hyphens, and for ligatures, as in ﬁeld.
            mending = [normalizers.Replace(SOFT_HYPHEN, ""), normalizers.NFKC()]
            tokenizer.normalizer = normalizers.Sequence([*mending, tokenizer.normalizer])
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a sentence is text
        marks = ([tokenizer.token_to_id(name) for name in names] for names in _MARKS)
        if not (found := next((own for own in marks if None not in own), None)):
            raise GlossatorError(f"{path} has neither [CLS], [SEP] and [MASK], nor <s> and <mask>.")
        self.first, self.last, self.mask = (mark or 0 for mark in found)

    def of_texts(self, texts: Sequence[str]) -> list[tuple[int, ...]]:
        cut = [text[:_CHARACTERS] for text in texts]
        found = self.tokenizer.encode_batch_fast(cut, add_special_tokens=False)
        return [(self.first, *text.ids[:_LONGEST_TEXT], self.last) for text in found]

    def of_sentence(self, text: str, spans: Iterable[Span]) -> list[Pieced]:
        """A longer sentence is read in windows that overlap by half, which its targets share."""
        found = self.tokenizer.encode(text, add_special_tokens=False)
        ids, starts, ends = found.ids, *([span[n] for span in found.offsets] for n in range(2))
        if HIDDEN in text:
            hides = [HIDDEN in text[start:end] for start, end in found.offsets]
            ids = [self.mask if hide else n for n, hide in zip(ids, hides, strict=True)]
        cases = _cases(text, starts, ends)
        windows: dict[int, Window] = {}
        targets, step = [], WINDOW // 2
        for first, last in spans:
            start = bisect_right(ends, first)
            end = max(min(bisect_left(starts, last), start + WINDOW // 4), start + 1)
            left = max(min((start - step // 2) // step * step, len(ids) - WINDOW), 0)
            if left not in windows:
                part = slice(left, left + WINDOW)
                windows[left] = Window((self.first, *ids[part], self.last), (0, *cases[part], 0))
            targets.append(Pieced(windows[left], start - left + 1, end - left + 1))
        return targets


def _cases(text: str, starts: list[int], ends: list[int]) -> list[int]:
    """For each piece, whether its word has no capital, opens with one, or is all capitals."""
    cases = [0] * len(starts)
    for word in _CAPITALISED.finditer(text):
        case = 2 if len(word[0]) > 1 and word[0].isupper() else 1
        for at in range(bisect_right(ends, word.start()), bisect_left(starts, word.end())):
            cases[at] = case
    return cases
