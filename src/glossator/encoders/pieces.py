"""What the sense encoder reads: a use's word pieces, and a sense's three texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer, normalizers

from glossator.dictionary.types import Sense
from glossator.encoders.encoder import HIDDEN
from glossator.errors import GlossatorError
from glossator.text.target import Use

WINDOW = 254
"""The most pieces of a sentence that are read at once."""
_LONGEST_TEXT, _EXAMPLES = 96, 2
_CHARACTERS = 16 * WINDOW
_MARKS = ("[CLS]", "[SEP]", "[MASK]"), ("<s>", "</s>", "<mask>")


class Pieced(NamedTuple):
    """The target is `pieces[start:end]`."""

    pieces: tuple[int, ...]
    start: int
    end: int


def texts_of(sense: Sense) -> tuple[str, str, str]:
    """Its definition, its class and kin, and its examples. The last two may be empty."""
    words = sense.synonyms or [sense.word]
    if sense.word.lower() not in map(str.lower, words):
        words = [sense.word, *words]
    kin = ", ".join(filter(None, [sense.pos, *sense.related]))
    definition = ": ".join(filter(None, [", ".join(words), sense.gloss]))
    return definition, kin, "; ".join(sense.examples[:_EXAMPLES])


class Pieces:
    def __init__(self, path: Path) -> None:
        self.tokenizer = tokenizer = Tokenizer.from_file(str(path))
        if not isinstance(tokenizer.normalizer, normalizers.Sequence):  # for ligatures, as in ﬁeld
            tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), tokenizer.normalizer])
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a sentence is text
        marks = ([tokenizer.token_to_id(name) for name in names] for names in _MARKS)
        if not (found := next((own for own in marks if None not in own), None)):
            raise GlossatorError(f"{path} has neither [CLS], [SEP] and [MASK], nor <s> and <mask>.")
        self.first, self.last, self.mask = (mark or 0 for mark in found)
        self._sentence = lru_cache(8)(self._of_sentence)

    def of_texts(self, texts: Sequence[str]) -> list[tuple[int, ...]]:
        cut = [text[:_CHARACTERS] for text in texts]
        found = self.tokenizer.encode_batch_fast(cut, add_special_tokens=False)
        return [(self.first, *text.ids[:_LONGEST_TEXT], self.last) for text in found]

    def _of_sentence(self, text: str) -> tuple[list[int], list[int], list[int]]:
        """Its pieces, and where each starts and ends."""
        found = self.tokenizer.encode(text, add_special_tokens=False)
        ids, starts, ends = found.ids, *([span[n] for span in found.offsets] for n in range(2))
        if HIDDEN in text:
            ids = [
                self.mask if text[at] == HIDDEN else n for n, at in zip(ids, starts, strict=True)
            ]
        return ids, starts, ends

    def of_use(self, use: Use) -> Pieced:
        """A longer sentence is read in windows that overlap by half, which its targets share."""
        ids, starts, ends = self._sentence(use.sentence)
        start = bisect_right(ends, len(use.before))
        end = min(bisect_left(starts, use.span[1]), start + WINDOW // 4)
        step = WINDOW // 2
        left = max(min((start - step // 2) // step * step, len(ids) - WINDOW), 0)
        pieces = (self.first, *ids[left : left + WINDOW], self.last)
        return Pieced(pieces, start - left + 1, max(end, start + 1) - left + 1)
