"""CAMF as a writer of candidate glosses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from glossator.camf.decoder import Decoder
from glossator.camf.model import Model
from glossator.camf.sources import gather
from glossator.camf.tokenizer import END, MASK, PAD, START, headword_phrases
from glossator.dictionary.query import Query
from glossator.writing.writer import Written

# A plain beam would fill with rewordings of its best gloss, so this one branches only at first.
FEWEST_GLOSSES, _OPENING = 8, 3
_ROWS_AT_ONCE = 128


def _banned(tokens: list[int], phrases: list[list[int]], repeats: bool) -> list[int]:
    """The pieces that would end a banned phrase, or repeat a piece or a run of three."""
    if repeats:
        phrases = [*phrases, tokens[-1:], *(tokens[at : at + 3] for at in range(len(tokens) - 2))]
    ends = (p[-1] for p in phrases if p and tokens[len(tokens) - len(p) + 1 :] == p[:-1])
    return [PAD, START, MASK, *ends, *[END] * (len(tokens) == 1)]


class CamfWriter:
    """Several models write as an ensemble."""

    name: str | None = None

    def __init__(self, models: Sequence[Model]) -> None:
        self.model, self.decoders = models[0], [Decoder(model) for model in models]
        self.width = max(FEWEST_GLOSSES, self.model.settings.beam)
        self.longest = min(model.settings.max_tokens for model in models)

    def weights_with(self, encoder: str) -> Mapping[str, float]:
        return {}

    def write(self, groups: Sequence[Sequence[Query]]) -> Iterator[list[Written]]:
        """It writes for each use apart. What several of them suggest gains by it in `distinct`."""
        queries, size = [q for group in groups for q in group], max(_ROWS_AT_ONCE // self.width, 1)
        starts = range(0, len(queries), size)
        found = (own for start in starts for own in self._search(queries[start : start + size]))
        for group in groups:
            yield [replace(gloss, share=1 / len(group)) for _ in group for gloss in next(found)]

    def _search(self, queries: Sequence[Query]) -> list[list[Written]]:
        model, settings = self.model, self.model.settings
        slots = gather(model.sources, queries, model.spaces)
        searches = [(decoder, decoder.begin(slots)) for decoder in self.decoders]
        own = [
            headword_phrases(model.tokenizer, q.forms) * settings.block_headword for q in queries
        ]
        rows = [(entry, [START], 0.0) for entry in range(len(queries))]
        found: list[list[Written]] = [[] for _ in queries]
        for step in range(self.longest + 1):
            last = np.array([tokens[-1] for _, tokens, _ in rows])
            scores = np.mean([decoder.logits(state, last) for decoder, state in searches], 0)
            scores -= scores.max(1, keepdims=True)
            scores -= np.log(np.exp(scores).sum(1, keepdims=True))
            scores[:, END + 1 :] -= np.inf if step == self.longest else 0
            offers: list[list[tuple[float, int, int]]] = [[] for _ in queries]
            for row, ((entry, tokens, total), chances) in enumerate(zip(rows, scores, strict=True)):
                chances[_banned(tokens, own[entry], settings.block_repeats)] = -np.inf
                best = np.argsort(-chances)[: self.width] if step < _OPENING else [chances.argmax()]
                offers[entry] += [(total + float(chances[t]), row, int(t)) for t in best]
            parents, longer = [], []
            for entry, offered in enumerate(offers):
                for total, row, token in sorted(offered, reverse=True)[: self.width]:
                    if token == END:
                        text = model.tokenizer.decode(rows[row][1][1:]).strip()
                        found[entry].append(Written(text, total, step + 1))
                    elif total > -np.inf:
                        parents.append(row)
                        longer.append((entry, [*rows[row][1], token], total))
            if not longer:
                break
            if parents != list(range(len(rows))):
                for _, state in searches:
                    state.keep(parents)
            rows = longer
        return found
