"""Byte-pair pieces for glosses. Case and accents are kept, and any character has an encoding."""

import json
from collections.abc import Iterable

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

PAD, START, END, MASK = range(4)
SPECIAL = ["<pad>", "<s>", "</s>", "<mask>"]
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
FIRST_PIECE = len(SPECIAL) + len(_BYTES)
WORD_START = "▁"


def _around(model: models.BPE) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]
    )
    tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Metaspace()])
    return tokenizer


def train_tokenizer(glosses: Iterable[str], size: int) -> Tokenizer:
    draft = _around(models.BPE())
    trainer = trainers.BpeTrainer(
        vocab_size=size, min_frequency=2, special_tokens=SPECIAL + _BYTES, show_progress=False
    )
    draft.train_from_iterator(glosses, trainer)
    # Rebuilt without the trainer's added tokens, so that "</s>" in a gloss stays text.
    model = json.loads(draft.to_str())["model"]
    merges = [tuple(merge) for merge in model["merges"]]
    return _around(models.BPE(model["vocab"], merges, byte_fallback=True))


def headword_phrases(tokenizer: Tokenizer, words: Iterable[str]) -> list[list[int]]:
    # `a` and `to` are headwords too, and no gloss could do without them.
    forms = {form for word in words if len(word) > 2 for form in (word.lower(), word.capitalize())}
    return [tokenizer.encode(form).ids for form in sorted(forms)]


def encode(tokenizer: Tokenizer, texts: list[str]) -> list[list[int]]:
    pieces = (texts[start : start + 4096] for start in range(0, len(texts), 4096))
    return [text.ids for piece in pieces for text in tokenizer.encode_batch_fast(piece)]
