"""Writes one gloss for each of many queries."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from tokenizers import Tokenizer

from glossator.camf.model import Model
from glossator.camf.sources import Slots, gather
from glossator.camf.tokenizer import headword_phrases
from glossator.dictionary.query import Query
from glossator.training.batches import take
from glossator.training.camf import consensus
from glossator.training.camf.network import Decoder, network_of
from glossator.training.camf.search import Hypothesis, beam_search, quickened, sample
from glossator.writing.writer import Written

_ROWS_AT_ONCE = 480
_OPENING_BESIDE_SAMPLES = 4


def decode(
    decoders: Sequence[Decoder],
    tokenizer: Tokenizer,
    queries: Sequence[Query],
    slots: Slots,
    count: int,
    search: Callable[..., list[list[Hypothesis]]] = beam_search,
) -> Iterator[list[Written]]:
    """For each query, a beam of `count` glosses with the best first; or that many samples."""
    settings, size = decoders[0].settings, max(_ROWS_AT_ONCE // count, 1)
    for start in range(0, len(queries), size):
        batch = queries[start : start + size]
        results = search(
            decoders,
            take(slots, np.arange(start, start + len(batch)), decoders[0].tokens.device),
            count,
            min(decoder.settings.max_tokens for decoder in decoders),
            settings.block_repeats,
            [headword_phrases(tokenizer, q.forms) for q in batch]
            if settings.block_headword
            else None,
        )
        for hypotheses in results:
            glosses = []
            for found in hypotheses:
                text, pieces = tokenizer.decode(found.tokens).strip(), len(found.tokens) + 1
                glosses.append(Written(text, found.score * pieces, pieces))
            yield glosses


def best_glosses(
    models: Sequence[Model],
    queries: Sequence[Query],
    beam: int | None = None,
    samples: int | None = None,
) -> Iterator[str]:
    """With neither `beam` nor `samples`, the model's settings say which to use."""
    first = models[0]
    samples = samples or (0 if beam else first.settings.samples)
    decoders = [quickened(network_of(model)) for model in models]
    size = _ROWS_AT_ONCE // 4 if samples else 4 * _ROWS_AT_ONCE
    for start in range(0, len(queries), size):
        batch = queries[start : start + size]
        slots = gather(first.sources, batch, first.spaces)
        write = partial(decode, decoders, first.tokenizer, batch, slots)
        if samples:
            searched = write(
                (samples + 1) // 2, partial(beam_search, opening=_OPENING_BESIDE_SAMPLES)
            )
            yield from consensus.choose(
                first.static, batch, list(write(samples, sample)), list(searched)
            )
        else:
            yield from (found[0].text for found in write(beam or first.settings.beam))
