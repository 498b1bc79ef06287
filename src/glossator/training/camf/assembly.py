"""Chooses a new model's sources, and turns entries into what its decoder trains on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from glossator.camf.settings import TrainSettings
from glossator.camf.sources import (
    ContextSource,
    EncoderSource,
    GivenSource,
    PosSource,
    Slots,
    Source,
    Spaces,
    SpellingSource,
    UseSource,
    WordSource,
    gather,
)
from glossator.camf.tokenizer import END, WORD_START, encode
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.encoders import transformer
from glossator.encoders.huggingface import load_encoder
from glossator.errors import GlossatorError, some_of, warn
from glossator.files import store
from glossator.progress import Progress
from glossator.training.batches import Examples
from glossator.training.camf.network import Decoder
from glossator.vectors.attention.methods import method_named
from glossator.vectors.exchange import MODEL_VECTORS
from glossator.vectors.space import Vectors

_ENTRIES_AT_ONCE = 4096


def encoder_source(name: str) -> Source:
    """A sense encoder, or else a Hugging Face model. `bundled-base` is our encoder's base."""
    if name == "bundled-base":
        digest = transformer.open_encoder(store.BUNDLED_ENCODER).base_digest
        return UseSource("encoder", digest, str(store.BUNDLED_ENCODER), frozen=True)
    folder = store.BUNDLED_ENCODER if name == "bundled" else Path(name)
    if store.kind_of(folder) == transformer.KIND:
        return UseSource("encoder", transformer.open_encoder(folder).digest, str(folder))
    return EncoderSource("encoder", name, load_encoder(name).digest, spaced=True)


def choose_sources(
    entries: Sequence[Entry], spaces: Spaces, encoder: str | None, settings: TrainSettings
) -> list[Source]:
    """With no vectors or encoder, only what the entries bring: CODWOE's rules demand that."""
    widths = {name: len(row) for entry in entries for name, row in entry.vectors.items()}
    sources: list[Source] = [GivenSource(name, widths[name]) for name in sorted(widths)]
    main = MODEL_VECTORS if MODEL_VECTORS in spaces else None
    if spaces or encoder:
        if not any(entry.word for entry in entries):
            raise GlossatorError("The entries have no words to look up. Leave out --vectors.")
        for space in spaces:
            sources.append(WordSource("word" if space == main else space, space))
        sources.append(SpellingSource("spelling", main))
        if main and any(entry.example for entry in entries):
            method = method_named(settings.attention, spaces[main])
            sources.append(ContextSource("context", main, method))
        if labels := sorted({entry.pos for entry in entries} - {""}):
            sources.append(PosSource("pos", tuple(labels)))
        if encoder:
            sources.append(encoder_source(encoder))
    names = [source.name for source in sources]
    if not names:
        raise GlossatorError(
            "The dictionary has no embeddings of its own. Pass --vectors, "
            "a folder from `glossator embed` or a vector file."
        )
    if len(set(names)) < len(names):
        raise GlossatorError(f"Two sources share a name: {', '.join(names)}. Rename one.")
    if unknown := [name for name in settings.sources if name not in names]:
        raise GlossatorError(f"There is no source '{unknown[0]}'. Choose from: {', '.join(names)}.")
    return [source for source in sources if source.name in (settings.sources or names)]


def queries_for(
    entries: Sequence[Entry], sources: Sequence[Source], language: str, name: str
) -> list[Query]:
    queries = [Query.of(entry, language) for entry in entries]
    pairs = zip(entries, queries, strict=True)
    lost = [entry.word for entry, query in pairs if entry.word and entry.example and not query.use]
    if lost and any(
        isinstance(source, ContextSource | EncoderSource | UseSource) for source in sources
    ):
        warn(
            f"{name}: the word is not found in its example, so there is no context, for "
            f"{some_of(lost)}. Put *asterisks* around the word there."
        )
    return queries


def check_given(sources: Sequence[Source], entries: Sequence[Entry], name: str) -> None:
    """Refuses entries that would give the decoder nothing to read."""
    given = [source.name for source in sources if isinstance(source, GivenSource)]
    if missing := [key for key in given if not any(key in entry.vectors for entry in entries)]:
        raise GlossatorError(
            f"{name} lacks the embeddings that the model reads: {some_of(missing)}."
        )
    if not given and (bare := [entry.id for entry in entries if not entry.word]):
        raise GlossatorError(f"{name} has no word for {some_of(bare)}, and the model reads words.")


def examples_of(
    entries: Sequence[Entry],
    queries: Sequence[Query],
    sources: Sequence[Source],
    spaces: Spaces,
    tokenizer: Tokenizer,
    max_tokens: int,
    progress: Progress,
) -> Examples:
    slots: Slots = {}
    for start in range(0, len(queries), _ENTRIES_AT_ONCE):
        progress("Gathering sources", start, len(queries))
        for name, rows in gather(
            sources, queries[start : start + _ENTRIES_AT_ONCE], spaces
        ).items():
            if name not in slots:
                slots[name] = np.empty((len(queries), rows.shape[1]), np.float32)
            slots[name][start : start + len(rows)] = rows
    progress("Gathering sources", len(queries), len(queries))
    glosses = [ids[:max_tokens] for ids in encode(tokenizer, [entry.gloss for entry in entries])]
    return Examples.weighted(glosses, slots, [entry.weight for entry in entries])


@torch.no_grad()
def new_decoder(
    settings: TrainSettings, tokenizer: Tokenizer, examples: Examples, vectors: Vectors | None
) -> Decoder:
    torch.manual_seed(settings.seed)
    widths = {name: table.shape[1] for name, table in examples.vectors.items()}
    decoder = Decoder(settings, tokenizer.get_vocab_size(), widths)
    if not settings.warm_start:
        return decoder
    pieces = [piece for gloss in examples.glosses for piece in (*gloss, END)]
    counts = torch.bincount(torch.tensor(pieces), minlength=len(decoder.tokens)) + 1
    decoder.token_bias.copy_((counts / counts.sum()).log())
    # A quiet readout starts at the unigram model, and not by echoing its input.
    decoder.norm.weight.fill_(0.3)
    if vectors is not None:
        names = [tokenizer.id_to_token(piece) or "" for piece in range(len(decoder.tokens))]
        words = [name[1:] if name.startswith(WORD_START) else "" for name in names]
        rows = torch.from_numpy(vectors.of_phrases("word", words))
        turn = torch.nn.init.orthogonal_(torch.empty(rows.shape[1], settings.width))
        known = rows.any(1)
        decoder.tokens[known] = (
            torch.nn.functional.normalize(rows[known] @ turn) * 0.9 + decoder.tokens[known] * 0.4
        )
    return decoder
