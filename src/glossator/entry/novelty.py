"""Whether a cluster of a word's uses has a sense that its dictionary lacks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glossator.dictionary.types import Sense
from glossator.entry.sampling import Read
from glossator.entry.use_vectors import UseVectors
from glossator.reading.choosing import USUAL_FIT
from glossator.reading.search import Filters, Search
from glossator.text.keys import key_of
from glossator.vectors.space import unit

# A cluster is new below about the fit of a usual single use. Nouns fit their senses better.
_BESIDE_USUAL, _FOR_NOUNS, _USUAL_SQUARE = -0.03, 0.05, 0.6
# It is the likelier to be new, the better a sense of some other word fits it.
_RIVAL_WEIGHT, _USUAL_RIVAL, _HOPELESS = 0.7, 0.45, -0.12
_RIVAL_WORDS, _FEWEST_RIVALS, _USES_FOR_RIVALS = 25, 10, 8
_PRIOR_USES, _STATIC_MATCH = 10, 0.25


class Novelty:
    def __init__(self, search: Search, static_rows: UseVectors | None) -> None:
        self.search, self.models, self._static_rows = search, search.models, static_rows

    def of(self, reads: Sequence[Read], senses: Sequence[Sense], fits: np.ndarray) -> float:
        """Above 0 if it is new. Few uses count for less."""
        if self.models.encoder is self.models.static:
            short = self._by_vectors(reads, senses)
        else:
            short = self._by_encoder(reads, senses, fits)
        return short * len(reads) / (len(reads) + _PRIOR_USES)

    def _by_vectors(self, reads: Sequence[Read], senses: Sequence[Sense]) -> float:
        """Whether a gloss is near what sets these contexts apart from the corpus."""
        static = self.models.static
        contexts, _ = static.read_contexts([read.citation.use for read in reads])
        glosses = static.read_glosses([sense.gloss for sense in senses]).for_context
        if not (self._static_rows and glosses.any()):
            return 0
        own = unit(contexts.mean(0) - self._static_rows.usual_context)
        return _STATIC_MATCH - float((glosses @ own).max())

    def _by_encoder(
        self, reads: Sequence[Read], senses: Sequence[Sense], fits: np.ndarray
    ) -> float:
        """Fits are those of the cluster's true centre, so that a loose one is not taken for new."""
        if (usual := self.models.encoder.weights.get(USUAL_FIT)) is None:
            return 0
        count, centre = len(reads), np.mean([read.vector for read in reads], 0)
        square = (count * centre @ centre - 1) / (count - 1) if count > 1 else _USUAL_SQUARE
        length = max(square, 0.2) ** 0.5
        nouns = np.mean([senses[column].pos in ("noun", "") for column in fits.argmax(1)])
        short = float(usual + _BESIDE_USUAL + _FOR_NOUNS * nouns - fits.max(1).mean() / length)
        if (
            short > _HOPELESS
            and len(rivals := self._rivals(reads, senses[0].word)) >= _FEWEST_RIVALS
        ):
            best = float((self.models.encoder.senses(rivals) @ centre).max() / length)
            short += _RIVAL_WEIGHT * (best - _USUAL_RIVAL)
        return short

    def _rivals(self, reads: Sequence[Read], word: str) -> list[Sense]:
        """The senses of words that could stand in these contexts, told nothing of this word."""
        if not (self.models.bundled and self.models.guesser):
            return []
        uses = [read.citation.use for read in reads[:_USES_FOR_RIVALS]]
        guesses = self.search.guesses(self.models.guesser.in_place_of(uses))
        return [
            replace(sense, synonyms=tuple(own for own in sense.synonyms if own != word))
            for sense in self.search.guessed(guesses, Filters(), _RIVAL_WORDS)
            if sense.gloss and key_of(sense.word) != key_of(word)
        ]
