"""Gloss scores that need a pretrained encoder."""

import string
import unicodedata
from collections.abc import Sequence

import numpy as np

from glossator.encoders.huggingface import load_encoder
from glossator.errors import need_extra
from glossator.progress import Progress, silent

MOVER_ENCODER = "distilbert/distilbert-base-multilingual-cased"
MEANING_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_PAIRS_AT_ONCE = 1024


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Mn")


def _word_vectors(texts: list[str]) -> dict[str, np.ndarray]:
    found = {}
    for index, encoding, rows in load_encoder(MOVER_ENCODER).states([_plain(t) for t in texts]):
        counted = [
            "##" not in piece and not (len(piece) == 1 and piece in string.punctuation)
            for piece in encoding.tokens
        ]
        rows = rows[counted].astype(np.float64)
        found[texts[index]] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return found


def moverscore(
    predictions: Sequence[str], references: Sequence[str], progress: Progress = silent
) -> np.ndarray:
    """1 − the earth mover's distance between word vectors, as CODWOE's scorer has it."""
    need_extra("transformers", "MoverScore")
    import ot

    pairs = list(zip(predictions, references, strict=True))
    scores = []
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        progress("MoverScore", start, len(pairs))
        batch = pairs[start : start + _PAIRS_AT_ONCE]
        vectors = _word_vectors(sorted({text for pair in batch for text in pair}))
        for ours, theirs in batch:
            cost = np.sqrt(np.maximum(2 - 2 * vectors[ours] @ vectors[theirs].T, 0))
            scores.append(1 - ot.emd2([], [], cost))
    progress("MoverScore", len(pairs), len(pairs))
    return np.array(scores)


def meaning(predictions: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """The cosine of the two glosses' sentence embeddings."""
    texts, places = np.unique(np.array([*predictions, *references], object), return_inverse=True)
    vectors = load_encoder(MEANING_ENCODER).of_texts(texts.tolist())
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    ours, theirs = np.split(vectors[places], 2)
    return (ours * theirs).sum(axis=1).astype(np.float64)
