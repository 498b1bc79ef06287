"""Batched beam search and sampling with a KV cache, over one decoder or an ensemble."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from glossator.camf.tokenizer import END, MASK, PAD, START
from glossator.training.camf.network import Decoder
from glossator.training.hardware import use_bfloat16

NEVER = float("-inf")
_ANY = -1
_BLOCK = 64
_DRAWN_FROM, _TEMPERATURE = 40, 0.9


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    score: float
    """The mean log-probability of its tokens, END included."""


def quickened(decoder: Decoder) -> Decoder:
    """A copy in bfloat16, where its `precision` and the hardware call for that."""
    if use_bfloat16(decoder.settings.precision, decoder.tokens.device):
        return copy.deepcopy(decoder).bfloat16()
    return decoder


def _phrase_table(banned: Sequence[Sequence[Sequence[int]]], device: torch.device) -> Tensor:
    """[entries, phrases, tokens], aligned right. Fillers ban PAD, which is banned anyway."""
    count = max(map(len, banned))
    length = max((len(phrase) for phrases in banned for phrase in phrases), default=1)
    rows = [
        [
            [_ANY] * (length - len(p)) + list(p)
            for p in [*phrases, *[[PAD]] * (count - len(phrases))]
        ]
        for phrases in banned
    ]
    return torch.tensor(rows, dtype=torch.long, device=device).view(len(banned), count, length)


def _block_phrases(scores: Tensor, history: Tensor, phrases: Tensor) -> None:
    lead = phrases.shape[-1] - 1
    recent = torch.nn.functional.pad(history, (lead, 0))[..., history.shape[-1] :]
    heads = phrases[:, None, :, :-1]
    begun = ((heads == recent[:, :, None]) | (heads == _ANY)).all(-1)
    scores.scatter_(2, torch.where(begun, phrases[:, None, :, -1], PAD), NEVER)


def _block_repeats(scores: Tensor, history: Tensor) -> None:
    """No three pieces twice in a gloss, and no piece twice running."""
    last = history[..., -1:]
    again = (history[..., :-2] == history[..., -2:-1]) & (history[..., 1:-1] == last)
    scores.scatter_(2, torch.where(again, history[..., 2:], PAD), NEVER)
    scores.scatter_(2, last, NEVER)


def _best(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk` by way of the best blocks, since `amax` is vectorised and `topk` is not."""
    blocks = scores.shape[-1] // _BLOCK
    if blocks < count:
        return scores.topk(min(count, scores.shape[-1]))
    whole = blocks * _BLOCK
    tops = scores[..., :whole].unflatten(-1, (blocks, _BLOCK)).amax(-1).topk(count).indices
    tokens = torch.arange(scores.shape[-1], device=scores.device)
    inside = (tops[..., None] * _BLOCK + tokens[:_BLOCK]).flatten(-2)
    inside = torch.cat([inside, tokens[whole:].expand(*scores.shape[:-1], -1)], -1)
    best, picks = scores.gather(-1, inside).topk(count)
    return best, inside.gather(-1, picks)


@torch.inference_mode()
def beam_search(
    decoders: Sequence[Decoder],
    vectors: dict[str, Tensor],
    beam: int,
    max_tokens: int,
    block_repeats: bool = False,
    banned: Sequence[Sequence[Sequence[int]]] | None = None,
    noise: Tensor | None = None,
    opening: int | None = None,
) -> list[list[Hypothesis]]:
    """Each entry's hypotheses, best first. Members' logits are averaged at each step.

    A hypothesis that has ended keeps its place and its score. Once all of an entry's
    have, they are ranked by score over length. `banned` lists phrases for each entry.
    `noise` is added to the likeliest pieces before they are chosen: [steps, entries, pieces].
    With `opening`, hypotheses branch only in that many first steps, so no two begin alike.
    """
    memories = [decoder.remember(vectors) for decoder in decoders]
    device = decoders[0].tokens.device
    entries = torch.arange(len(memories[0].visible), device=device)
    phrases = _phrase_table(banned or [[]] * len(entries), device)
    history = torch.full((len(entries), 1, 1), START, device=device)
    totals = torch.zeros(len(entries), 1, device=device)
    caches = [decoder.new_cache(len(entries), 1 + beam * max_tokens) for decoder in decoders]
    bias = torch.stack([decoder.token_bias for decoder in decoders]).mean(0)
    logits = bias.new_empty(len(entries) * beam, len(bias))  # reused: fresh memory is slow to touch
    results: list[list[Hypothesis]] = [[] for _ in entries]

    for step in range(max_tokens + 1):
        last = history[..., -1]
        ended = (last == END) | (last == PAD)
        mean = logits[: last.numel()].copy_(bias)
        for decoder, memory, cache in zip(decoders, memories, caches, strict=True):
            states = decoder(last, memory, cache).flatten(0, 1).to(mean)
            mean.addmm_(states, decoder.tokens.to(mean).T, alpha=1 / len(decoders))
        scores = mean.float().view(*last.shape, -1)
        torch.log_softmax(scores, -1, out=scores)
        scores[..., [PAD, START, MASK] if step else [PAD, START, MASK, END]] = NEVER
        _block_phrases(scores, history, phrases)
        if block_repeats:
            _block_repeats(scores, history)
        if step == max_tokens:
            scores[..., END + 1 :] = NEVER

        branches = beam if opening is None or step < opening else 1
        best, tokens = _best(scores, branches if noise is None else noise.shape[-1])
        if noise is not None:
            drawn = (best + noise[step, entries, None]).topk(beam).indices
            best, tokens = best.gather(-1, drawn), tokens.gather(-1, drawn)
        best[ended], tokens[ended] = NEVER, PAD
        best[..., 0].masked_fill_(ended, 0.0)
        totals, picks = (best + totals[..., None]).flatten(1).topk(min(beam, best[0].numel()))
        tokens = tokens.flatten(1).gather(1, picks).masked_fill(totals == NEVER, PAD)
        parents = picks // best.shape[-1]
        history = torch.cat([history.take_along_dim(parents[..., None], 1), tokens[..., None]], -1)

        done = ((tokens == END) | (tokens == PAD)).all(1)
        if done.any():
            finished = entries[done].tolist(), history[done].tolist(), totals[done].tolist()
            for entry, glosses, sums in zip(*finished, strict=True):
                results[entry] = _ranked(glosses, sums)
            if done.all():
                break
            entries, history, totals, parents, phrases = (
                state[~done] for state in (entries, history, totals, parents, phrases)
            )
            memories = [memory.select(~done) for memory in memories]
        for cache in caches:
            cache.advance((~done).nonzero()[:, 0], parents)
    return results


def sample(
    decoders: Sequence[Decoder],
    vectors: dict[str, Tensor],
    count: int,
    max_tokens: int,
    block_repeats: bool = False,
    banned: Sequence[Sequence[Sequence[int]]] | None = None,
) -> list[list[Hypothesis]]:
    """`count` draws for each entry. All share one Gumbel noise, so batching changes nothing."""
    size, table = len(next(iter(vectors.values()))), decoders[0].tokens
    shape = max_tokens + 1, count, min(_DRAWN_FROM, len(table))
    noise = torch.from_numpy(_TEMPERATURE * np.random.default_rng(0).gumbel(size=shape))
    found = beam_search(
        decoders,
        {name: rows.repeat_interleave(count, 0) for name, rows in vectors.items()},
        1,
        max_tokens,
        block_repeats,
        banned and [phrases for phrases in banned for _ in range(count)],
        noise.to(table.device, torch.float32).repeat(1, size, 1),
    )
    return [list(chain(*found[at : at + count])) for at in range(0, len(found), count)]


def _ranked(glosses: list[list[int]], totals: list[float]) -> list[Hypothesis]:
    found = [
        Hypothesis(gloss[1 : gloss.index(END)], total / gloss.index(END))
        for gloss, total in zip(glosses, totals, strict=True)
        if total > NEVER
    ]
    return sorted(found, key=lambda hypothesis: -hypothesis.score)
