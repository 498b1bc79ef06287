"""A baseline that works as CAMF's released code does: stock layers, padded batches, no cache."""

import torch
from torch import nn
from torch.nn import functional as F

from glossator.camf.tokenizer import END, MASK, PAD, START


class Released(nn.Module):
    def __init__(self, vocabulary, width=256, layers=3, heads=8):
        super().__init__()
        self.tokens = nn.Embedding(vocabulary, width)
        self.positions = torch.randn(512, 1, width)
        layer = nn.TransformerDecoderLayer(width, heads, 4 * width, dropout=0.3)
        self.decoder = nn.TransformerDecoder(layer, layers, nn.LayerNorm(width))
        nn.init.normal_(self.tokens.weight, std=width**-0.5)

    def forward(self, tokens, memory):
        """Tokens are [length, batch]; gives log-probabilities at every position."""
        x = F.dropout(self.tokens(tokens) + self.positions[: len(tokens)], 0.3, self.training)
        later = torch.ones(len(tokens), len(tokens), dtype=torch.bool).triu(1)
        states = self.decoder(x, memory, tgt_mask=later, tgt_key_padding_mask=tokens.T == PAD)
        return F.linear(states, self.tokens.weight).log_softmax(-1)


def smoothed_loss(scores, targets):
    scores, targets = scores.flatten(0, 1), targets.flatten()
    dense = torch.full_like(scores, 0.1 / (scores.shape[1] - 2)).scatter_(1, targets[:, None], 0.9)
    dense[:, PAD] = 0
    dense[targets == PAD] = 0
    return F.kl_div(scores, dense, reduction="sum")


def training_step(model, optimizer, glosses, memory):
    inputs = torch.cat([torch.full_like(glosses[:1], START), glosses[:-1]])
    loss = smoothed_loss(model(inputs, memory), glosses)
    chosen = (torch.rand(glosses.shape) < 0.15) & (glosses != PAD)
    mended = model(glosses.masked_fill(chosen, MASK), torch.zeros_like(memory))
    loss = loss + smoothed_loss(mended, glosses.masked_fill(~chosen, PAD))
    optimizer.zero_grad()
    (loss / (glosses != PAD).sum()).backward()
    nn.utils.clip_grad_norm_(model.parameters(), 0.1)
    optimizer.step()


@torch.inference_mode()
def beam_search(model, memory, beam, steps):
    """Runs the whole prefix through the decoder again at every step."""
    entries = memory.shape[1]
    memory = memory.repeat_interleave(beam, 1)
    history = torch.full((1, entries * beam), START)
    totals = torch.tensor([0.0] + [-torch.inf] * (beam - 1)).repeat(entries, 1)
    for _ in range(steps):
        scores = model(history, memory)[-1].view(entries, beam, -1)
        scores[..., [PAD, END]] = -torch.inf
        totals, picks = (scores + totals[..., None]).flatten(1).topk(beam)
        rows = picks // scores.shape[-1] + beam * torch.arange(entries)[:, None]
        history = torch.cat([history[:, rows.flatten()], (picks % scores.shape[-1]).view(1, -1)])
    return history
