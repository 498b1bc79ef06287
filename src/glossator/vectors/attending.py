"""Attention, laid out word by word for people to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glossator.arrays import unit
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.opening import PathLike
from glossator.files.pictures import new_picture
from glossator.text.attended import AttendedWord
from glossator.text.target import SentenceLike, Use, check_text, parse_use, uses_of
from glossator.text.tokens import WORD
from glossator.vectors.attention import methods
from glossator.vectors.attention.contexts import Contexts
from glossator.vectors.attention.methods import Method
from glossator.vectors.exchange import VectorsLike, load_vectors
from glossator.vectors.space import Vectors

MOST_TABLE_WORDS = 200


@dataclass(frozen=True)
class Attention:
    """`association[i][j]` links two of `words`: None on the diagonal and for unknown words."""

    sentence: str
    word: str | None
    words: list[str]
    target: int | None
    unknown: list[str]
    association: list[list[float | None]]
    attention: list[AttendedWord]


def attended_words(
    uses: Sequence[Use], vectors: Vectors, method: Method | None
) -> list[list[AttendedWord]]:
    """For each use, the context words that got any weight, heaviest first."""
    contexts = Contexts(uses, vectors)
    readings = [r for r in method.attend(contexts) if r.weights.any()] if method else []
    mixed = sum((r.share * r.weights for r in readings), np.zeros(len(contexts.rows)))
    totals = contexts.normalised(mixed).tolist()
    results = []
    for use, first, stop in zip(uses, contexts.starts, contexts.starts[1:], strict=False):
        sentence, spans, words = use.sentence, use.context_spans(), []
        for at in range(first, stop):
            start, end = spans[contexts.places[at]]
            heads = {reading.name: float(reading.weights[at]) for reading in readings}
            if totals[at] > 0:
                words.append(AttendedWord(sentence[start:end], totals[at], heads, start, end))
        results.append(sorted(words, key=lambda word: -word.weight))
    return results


def head_cosines(
    uses: Sequence[Use], vectors: Vectors, method: Method
) -> tuple[float, dict[str, float]]:
    """Of two uses' contextual vectors, and of each head's."""
    readings = method.attend(Contexts(uses, vectors))
    heads = {head.name: float(unit(head.vectors).prod(axis=0).sum()) for head in readings}
    return sum(head.share * heads[head.name] for head in readings), heads


def _association(words: list[str], vectors: Vectors) -> np.ndarray:
    """Falls back on similarity where there are no left and right vectors."""
    tables = ("right", "left") if vectors.syntagmatic else ("word", "word")
    earlier, later = (unit(vectors.of_phrases(table, words, centre=False)) for table in tables)
    forward = np.triu(earlier @ later.T, 1)
    return forward + forward.T


def attend(
    sentence: str, vectors: VectorsLike = None, *, word: str | None = None, method: str = "heads"
) -> Attention:
    """The association of every two words and, if there is a target, each head's weights."""
    check_text(sentence, "sentence")
    space = load_vectors(vectors)
    use = parse_use(sentence, word, space.language) if word or "*" in sentence else None
    return _table(sentence, use, space, methods.method_named(method, space))


def contextual_vectors(
    sentences: Iterable[SentenceLike], vectors: VectorsLike = None, *, method: str = "heads"
) -> np.ndarray:
    """A float32 row for the target of each sentence. Compare rows by cosine."""
    space = load_vectors(vectors)
    uses = uses_of(sentences, space.language)
    rows = methods.contextual_vectors(uses, space, methods.method_named(method, space))
    if empty := [str(row + 1) for row in np.flatnonzero(~rows.any(axis=1))]:
        warn(f"No word of sentence {some_of(empty)} has a vector, so its row is zero.")
    return rows


def _table(sentence: str, use: Use | None, vectors: Vectors, method: Method) -> Attention:
    words = WORD.findall(use.before if use else sentence)
    target = len(words) if use else None
    if use:
        words += [use.target, *WORD.findall(use.after)]
    if not 0 < len(words) <= MOST_TABLE_WORDS:
        raise GlossatorError(f"Give a sentence of 1 to {MOST_TABLE_WORDS} words, not {len(words)}.")
    keys = [vectors.known_form(use) if use and i == target else w for i, w in enumerate(words)]
    known = [bool(vectors.find_parts(key)) for key in keys]
    association = [
        [value if i != j and known[i] and known[j] else None for j, value in enumerate(row)]
        for i, row in enumerate(_association(keys, vectors).tolist())
    ]
    return Attention(
        sentence=use.sentence if use else sentence,
        word=use.target if use else None,
        words=words,
        target=target,
        unknown=[word for word, found in zip(words, known, strict=True) if not found],
        association=association,
        attention=attended_words([use], vectors, method)[0] if use else [],
    )


def plot_attention(attention: Attention, out: PathLike, *, overwrite: bool = False) -> None:
    """Figure 1 of the Tiny Attention paper: each row scaled from weakest to strongest."""
    values = np.ma.masked_invalid(np.array(attention.association, float))
    values -= values.min(axis=1, keepdims=True)
    values /= np.ma.maximum(values.max(axis=1, keepdims=True), 1e-9)
    size = len(attention.words)
    side = min(2 + 0.35 * size, 30)
    with new_picture(Path(out), (side + 1, side), overwrite) as figure:
        axes = figure.subplots()
        figure.colorbar(
            axes.imshow(values, cmap="Blues", vmin=0, vmax=1),
            shrink=0.7,
            label="association, scaled within each row",
        )
        axes.set_facecolor("0.85")
        axes.set_xticks(range(size), attention.words, rotation=90, parse_math=False)
        axes.set_yticks(range(size), attention.words, parse_math=False)
        if attention.target is not None:
            for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
                labels[attention.target].set_fontweight("bold")
