"""A quick look at every common word of two corpora, for those whose uses have moved."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from glossator.progress import Progress
from glossator.reading.models import Models
from glossator.text.function_words import function_words
from glossator.text.keys import KEY_WORD
from glossator.text.lemmas import lemma_of
from glossator.text.target import Use
from glossator.vectors.space import unit

_SENTENCES_AT_ONCE, _PRIOR_USES = 200, 5


def _words(sentence: str, language: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """In lower case, and so no names."""
    for word in KEY_WORD.finditer(sentence):
        plain = len(word[0]) > 2 and word[0].isalpha() and (word[0].islower() or language == "de")
        if (
            plain
            and word[0] not in function_words(language)
            and sentence[word.end() :][:2] not in ("'t", "’t")
        ):
            yield lemma_of(word[0], language), word.span()


def drifting_words(
    corpora: Sequence[Sequence[str]], models: Models, fewest: int, progress: Progress
) -> list[str]:
    """By the distance between a word's two mean vectors, less the shift that all words share."""
    language = models.language
    counts = [Counter(w for s in own for w, _ in _words(s, language)) for own in corpora]
    common = sorted(word for word, count in (counts[0] & counts[1]).items() if count >= fewest)
    if not (rows := {word: row for row, word in enumerate(common)}):
        return []
    sums: list[np.ndarray] = []
    for side, sentences in enumerate(corpora):
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            progress(f"Reading corpus {side + 1}", start, len(sentences))
            some = sentences[start : start + _SENTENCES_AT_ONCE]
            found = [
                (rows[w], Use.near(s, *span, w))
                for s in some
                for w, span in _words(s, language)
                if w in rows
            ]
            if found:
                vectors = unit(models.encoder.uses([use for _, use in found]))
                sums = sums or [np.zeros((len(common), vectors.shape[1])) for _ in corpora]
                np.add.at(sums[side], [row for row, _ in found], vectors)
    sizes = np.array([[own[word] for word in common] for own in counts])
    means = np.stack(sums) / sizes[..., None]
    shifts = means[1] - means[0]
    shifts -= shifts.mean(0) * (len(common) > 20)
    noise = ((1 - np.vecdot(means, means)) / np.maximum(sizes - 1, 1)).sum(0)
    scores = (np.vecdot(shifts, shifts) - noise) * (sizes.min(0) / (sizes.min(0) + _PRIOR_USES))
    return [common[row] for row in np.argsort(-scores, kind="stable")]
