"""CAMF's two losses: generating a gloss from its vectors, and mending a corrupted gloss."""

from typing import Any

import torch
from torch import Tensor

from glossator.camf.tokenizer import END, FIRST_PIECE, MASK, PAD, START
from glossator.training.camf.network import Decoder, rounded_up

_CPU_ROWS = 256


class _ReadoutLoss(torch.autograd.Function):
    """Summed, smoothed cross-entropy straight from the states.

    The gradient is worked out with the loss, a few rows at a time, so the
    tokens × vocabulary logits never leave the cache, nor are they widened to float32.
    """

    @staticmethod
    def forward(
        context: Any, states: Tensor, table: Tensor, bias: Tensor, targets: Tensor, smoothing: float
    ) -> Tensor:
        device = states.device.type
        if torch.is_autocast_enabled(device):  # so that the table's gradient adds up in place
            states = states.to(torch.get_autocast_dtype(device))
        gradients = torch.empty_like(states), states.new_zeros(table.shape), torch.zeros_like(bias)
        loss = table.new_zeros(())
        at_once = _CPU_ROWS if device == "cpu" else 16 * _CPU_ROWS
        for start in range(0, len(states), at_once):
            pieces = targets[start : start + at_once]
            rows, real = rounded_up(states[start : start + at_once]), len(pieces)
            # Indexed, because a bfloat16 scatter copies the whole matrix to float32 and back.
            right = torch.arange(real, device=rows.device), pieces
            logits = torch.nn.functional.linear(rows, table, bias)
            logits, chances = logits[:real], logits.softmax(-1)
            # The normaliser is read off the likeliest piece, whose chance cannot underflow.
            loss += (logits.amax(-1).float() - chances[:real].amax(-1).float().log()).sum()
            loss -= (1 - smoothing) * logits[right].float().sum()
            loss -= smoothing * logits.sum(-1).float().sum() / len(table)
            if not context.needs_input_grad[0]:
                continue
            errors = chances.sub_(smoothing / len(table))
            errors[right] -= 1 - smoothing
            errors = errors.to(rows.dtype)  # CUDA's autocast gives a softmax in float32
            gradients[0][start : start + at_once] = (errors @ table)[:real]
            gradients[1].addmm_(errors.T, rows)
            gradients[2].add_(errors[:real].sum(0))
        context.gradients = gradients
        return loss

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        return *(gradient.mul_(scale) for gradient in context.gradients), None, None


def readout_loss(decoder: Decoder, states: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    return _ReadoutLoss.apply(states, decoder.tokens, decoder.token_bias, targets, smoothing)


def generation_loss(
    decoder: Decoder, glosses: Tensor, vectors: dict[str, Tensor], smoothing: float
) -> Tensor:
    """Equation 2, summed. Each row of `glosses` is its pieces, END and padding."""
    inputs = torch.cat([torch.full_like(glosses[:, :1], START), glosses[:, :-1]], 1)
    real = glosses != PAD
    states = decoder(inputs, decoder.remember(vectors), wanted=real)
    return readout_loss(decoder, states, glosses[real], smoothing)


def corrupt(glosses: Tensor, rate: float, vocabulary: int) -> tuple[Tensor, Tensor]:
    """BERT's scheme: of the chosen pieces 80% are blanked, 10% swapped and 10% left."""
    draw = torch.rand(glosses.shape, device=glosses.device)
    chosen = (draw < rate) & (glosses != PAD) & (glosses != END)
    swapped = torch.randint_like(glosses, FIRST_PIECE, vocabulary)
    corrupted = torch.where(chosen & (draw < 0.9 * rate), swapped, glosses)
    return corrupted.masked_fill(chosen & (draw < 0.8 * rate), MASK), chosen


def reconstruction_loss(
    decoder: Decoder, glosses: Tensor, corrupted: Tensor, chosen: Tensor, smoothing: float
) -> Tensor:
    """Equation 5 at the chosen pieces, summed: unshifted, causal, and with a zero memory."""
    states = decoder(corrupted, None, wanted=chosen)
    return readout_loss(decoder, states, glosses[chosen], smoothing)


def drop_sources(vectors: dict[str, Tensor], rate: float) -> dict[str, Tensor]:
    """Hides whole sources at random. `context.topic` and `context.near` are one source."""
    kept: dict[str, Tensor] = {}
    dropped = {}
    for name, vector in vectors.items():
        source = name.partition(".")[0]
        if source not in kept:
            kept[source] = torch.rand(len(vector), 1, device=vector.device) >= rate
        dropped[name] = vector * kept[source]
    return dropped


def camf_loss(decoder: Decoder, glosses: Tensor, vectors: dict[str, Tensor]) -> Tensor:
    """Equation 6, summed. The caller divides both terms by the same number of tokens."""
    settings = decoder.settings
    if settings.source_dropout:
        vectors = drop_sources(vectors, settings.source_dropout)
    loss = generation_loss(decoder, glosses, vectors, settings.smoothing)
    if settings.reconstruction:
        corrupted, chosen = corrupt(glosses, settings.corruption, len(decoder.tokens))
        mending = reconstruction_loss(decoder, glosses, corrupted, chosen, settings.smoothing)
        loss = loss + settings.reconstruction * mending
    return loss
