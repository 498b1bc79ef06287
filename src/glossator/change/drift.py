"""A quick look at every common word of two corpora, for those whose uses have moved."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from glossator.models import Models
from glossator.progress import Progress
from glossator.text.keys import KEY_WORD
from glossator.text.lemmas import lemma_of
from glossator.text.sentence import Sentence

_SENTENCES_AT_ONCE, _PRIOR_USES = 200, 5


def drifting_words(
    corpora: Sequence[Sequence[str]], models: Models, fewest: int, progress: Progress
) -> list[str]:
    """By the distance between a word's two mean vectors, less the shift that all words share."""
    language, reader = models.language, models.reader(None)
    counts = [
        Counter(lemma_of(word, language) for text in own for word in KEY_WORD.findall(text))
        for own in corpora
    ]
    common = sorted(w for w, count in (counts[0] & counts[1]).items() if count >= fewest and w[2:])
    rows = {word: row for row, word in enumerate(common)}
    sums: list[np.ndarray] = []
    sizes = np.zeros((len(corpora), len(common)))
    for side, sentences in enumerate(corpora):
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            progress(f"Reading corpus {side + 1}", start, len(sentences))
            lines = [Sentence(text) for text in sentences[start : start + _SENTENCES_AT_ONCE]]
            for unit in (unit for own in reader.read(lines) for unit in own):
                row = rows.get(lemma_of(unit.use.target, language))
                if row is not None and not unit.is_name:
                    meaning = models.encoder.meanings(unit.vector)
                    sums = sums or [np.zeros((len(common), len(meaning))) for _ in corpora]
                    sums[side][row] += meaning
                    sizes[side, row] += 1
    if not len(kept := np.flatnonzero(sizes.min(0) >= fewest)):
        return []
    sizes = sizes[:, kept]
    means = np.stack(sums)[:, kept] / sizes[..., None]
    shifts = means[1] - means[0]
    shifts -= shifts.mean(0) * (len(kept) > 20)
    noise = ((1 - np.vecdot(means, means)) / np.maximum(sizes - 1, 1)).sum(0)
    scores = (np.vecdot(shifts, shifts) - noise) * (sizes.min(0) / (sizes.min(0) + _PRIOR_USES))
    return [common[row] for row in kept[np.argsort(-scores, kind="stable")]]
