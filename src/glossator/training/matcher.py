"""Networks that read a gloss: into vectors, and against a word or its context."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from glossator.camf.tokenizer import SPECIAL
from glossator.encoders.static import GLOSS_WORDS
from glossator.training.camf.network import dropout

_POOLS, _HIDDEN, _DROPOUT, _WORD_DROPOUT = 4, 384, 0.3, 0.1


class _Correction(nn.Module):
    """Starts at zero, so that an untrained network leaves its input's plain average alone."""

    def __init__(self, inputs: int, direct: int, outputs: int) -> None:
        super().__init__()
        self.expand = nn.Linear(inputs, _HIDDEN)
        self.contract = nn.Linear(_HIDDEN, outputs)
        self.direct = nn.Linear(direct, outputs, bias=False)
        for parameter in (*self.contract.parameters(), self.direct.weight):
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor) -> Tensor:
        rate = _DROPOUT * self.training
        x = dropout(x, rate)
        hidden = dropout(F.gelu(self.expand(8 * x)), rate)
        return 0.2 * self.contract(hidden) + self.direct(x[:, : self.direct.in_features])


class GlossEncoder(nn.Module):
    """Pools a gloss's word vectors in several ways, each by word, neighbour, place and rarity."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.by_word = nn.Parameter(torch.zeros(width, 2 * _POOLS))
        self.by_rarity = nn.Parameter(torch.linspace(1, 0, _POOLS))
        places = torch.zeros(GLOSS_WORDS + 1, _POOLS)
        places[:, -1] = -torch.arange(GLOSS_WORDS + 1)  # the opening words give the word class
        self.by_place = nn.Parameter(places)
        self.correction = _Correction(_POOLS * width, width, outputs)

    def forward(self, words: Tensor, damping: Tensor) -> tuple[Tensor, Tensor]:
        """The first pool, and the outputs. `damping` is near 1 for rare words and 0 for none."""
        real = damping > 0
        if self.training:
            real = real & (torch.rand_like(damping) > _WORD_DROPOUT)
        own, of_next = (4 * (words @ self.by_word)).chunk(2, -1)
        logits = own + F.pad(of_next, (0, 0, 1, -1)) + self.by_place[: words.shape[1]]
        logits = logits + damping.clamp(min=1e-9).log()[..., None] * self.by_rarity
        weights = logits.masked_fill(~real[..., None], -1e4).softmax(1) * real[..., None]
        pools = F.normalize(weights.transpose(1, 2) @ words, dim=-1)
        return pools[:, 0], self.correction(pools.flatten(1))


class Matcher(nn.Module):
    """Puts a gloss near its headword and near its contexts, and guesses the word class of each.

    A word's and a context's input must each begin with a vector of the gloss words' kind.
    """

    def __init__(self, width: int, word_width: int, context_width: int, classes: int) -> None:
        super().__init__()
        self.parts = [width, width, classes]
        self.encoder = GlossEncoder(width, sum(self.parts))
        self.of_context = _Correction(context_width, context_width, width + classes)
        self.of_word = nn.Linear(word_width, width + classes)
        for parameter in self.of_word.parameters():
            nn.init.zeros_(parameter)
        self.sharpness = nn.Parameter(torch.full((2,), 2.6))

    def glosses(self, words: Tensor, damping: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The vector to set against contexts, the one to set against words, and class logits."""
        mean, outputs = self.encoder(words, damping)
        for_context, for_word, classes = outputs.split(self.parts, 1)
        present = mean.any(1, keepdim=True)
        return (
            F.normalize(mean + for_context) * present,
            F.normalize(mean + for_word) * present,
            4 * classes,
        )

    def contexts(self, heads: Tensor) -> tuple[Tensor, Tensor]:
        return self._corrected(heads, self.of_context(heads))

    def words(self, tables: Tensor) -> tuple[Tensor, Tensor]:
        return self._corrected(tables, self.of_word(tables))

    def _corrected(self, inputs: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
        change, classes = outputs.split(self.parts[1:], 1)
        vectors = F.normalize(inputs[:, : self.parts[0]] + change)
        return vectors * inputs.any(1, keepdim=True), 4 * classes


def matching_loss(
    matcher: Matcher, words: Tensor, damping: Tensor, vectors: dict[str, Tensor]
) -> Tensor:
    """Each gloss must pick its own word and context out of the batch's, and the reverse."""
    *glosses, gloss_classes = matcher.glosses(words, damping)
    loss = F.cross_entropy(gloss_classes, vectors["class"], reduction="sum")
    towers = {"context": matcher.contexts, "word": matcher.words}
    for (name, tower), gloss, sharpness in zip(
        towers.items(), glosses, matcher.sharpness.exp(), strict=True
    ):
        present = vectors[name].any(1)
        found, classes = tower(vectors[name][present])
        scores = sharpness * found @ gloss[present].T
        loss = loss - scores.log_softmax(0).trace() - scores.log_softmax(1).trace()
        loss = loss + F.cross_entropy(classes, vectors["class"][present], reduction="sum")
    return loss


class Regressor(nn.Module):
    """From a gloss's pieces to named embeddings, for data that comes with no word vectors."""

    damping: Tensor
    centre: Tensor
    spread: Tensor

    def __init__(self, vocabulary: int, width: int, widths: dict[str, int]) -> None:
        super().__init__()
        self.widths = widths
        self.tokens = nn.Parameter(torch.randn(vocabulary, width) / width**0.5)
        self.encoder = GlossEncoder(width, sum(widths.values()))
        self.register_buffer("damping", torch.ones(vocabulary))
        self.register_buffer("centre", torch.zeros(sum(widths.values())))
        self.register_buffer("spread", torch.ones(sum(widths.values())))

    def adapt(self, glosses: list[list[int]], vectors: dict[str, np.ndarray]) -> None:
        """So that it starts by predicting the mean, and every embedding counts alike."""
        pieces = torch.tensor([piece for gloss in glosses for piece in gloss], dtype=torch.long)
        shares = torch.bincount(pieces, minlength=len(self.tokens)) / len(pieces)
        self.damping.copy_(1e-3 / (1e-3 + shares))[: len(SPECIAL)] = 0
        tables = [torch.from_numpy(vectors[name]) for name in self.widths]
        self.centre.copy_(torch.cat([table.mean(0) for table in tables]))
        spreads = [(t - t.mean(0)).square().mean().sqrt().expand(t.shape[1]) for t in tables]
        self.spread.copy_(torch.cat(spreads).clamp(min=1e-6))

    def forward(self, glosses: Tensor) -> dict[str, Tensor]:
        _, outputs = self.encoder(F.embedding(glosses, self.tokens), self.damping[glosses])
        parts = (self.centre + self.spread * outputs).split(list(self.widths.values()), 1)
        return dict(zip(self.widths, parts, strict=True))


def regression_loss(regressor: Regressor, glosses: Tensor, vectors: dict[str, Tensor]) -> Tensor:
    """Squared error as a share of each embedding's variance, summed over the glosses."""
    errors = torch.cat([ours - vectors[name] for name, ours in regressor(glosses).items()], 1)
    return (errors / regressor.spread).square().mean(1).sum()
