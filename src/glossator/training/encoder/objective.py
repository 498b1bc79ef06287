"""The sense encoder's loss."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from glossator.encoders.pieces import Pieces
from glossator.progress import Progress
from glossator.training.encoder.examples import packed
from glossator.training.encoder.network import Base, Learned, rounded_up

SHARPNESS = 32.0
# Other words' senses as rivals, so that fits can be compared from one word to the next.
_AGAINST_ALL = 0.1
# The topic is held to the base model's on one group of sentences a step.
_KEEP_TOPIC = 1.5
_HIDDEN_PIECES = 0.05
# So that a dictionary with no parts of speech, relations or examples is no surprise.
_TEXT_DROPOUT = 0.0, 0.1, 0.25
_PIECES_AT_ONCE = 2048


@torch.no_grad()
def read_texts(base: Base, pieces: Pieces, texts: Sequence[str], progress: Progress) -> Tensor:
    """The frozen model's unit vector of each text. An empty text has zeros."""
    found, table = pieces.of_texts(texts), base.tokens.weight
    order = np.array(
        sorted((n for n, text in enumerate(texts) if text), key=lambda n: len(found[n]))
    )
    batches = np.cumsum([len(found[row]) for row in order]) // _PIECES_AT_ONCE
    vectors = torch.zeros(len(texts), table.shape[1], dtype=torch.float16)
    for number, rows in enumerate(np.split(order, np.flatnonzero(np.diff(batches)) + 1)):
        progress("Reading senses", number, int(batches[-1]) + 1)
        joined, shapes = packed([found[row] for row in rows])
        lower = base.lower(joined.to(table.device), shapes)
        vectors[rows] = base.sentences(lower, shapes).half().cpu()
    return vectors


@dataclass
class Objective:
    base: Base
    texts: Tensor
    senses: Tensor
    """Each sense's three rows of `texts`."""
    pieces: Pieces

    def scores(
        self, learned: Learned, pieces: Tensor, batch: dict[str, Tensor]
    ) -> tuple[Tensor, Tensor]:
        """Of each target against all the batch's senses; and how far the topics have drifted."""
        shapes, rows = batch["shapes"].tolist(), self.senses[batch["senses"]]
        if learned.training:
            hidden = torch.rand(pieces.shape, device=pieces.device) < _HIDDEN_PIECES
            hidden &= (pieces != self.pieces.first) & (pieces != self.pieces.last)
            pieces = pieces.masked_fill(hidden, self.pieces.mask)
            rows = rows * (torch.rand(rows.shape) >= torch.tensor(_TEXT_DROPOUT)).to(rows.device)
        group = int(torch.randint(len(shapes), ())) if learned.training else 0
        skipped = sum(count for count, _ in shapes[:group])
        with torch.no_grad():
            lower = self.base.lower(pieces, shapes)
            start = sum(count * length for count, length in shapes[:group])
            kept = self.base.sentences(lower[start:], shapes[group : group + 1])
        uses, topics = learned.uses(lower, shapes, batch["pooling"], batch["owners"])
        drift = 1 - (topics[skipped : skipped + len(kept)] * kept).sum(1).mean()
        senses = learned.senses(self.texts[rows].float())
        products = (rounded_up(uses) @ rounded_up(senses).T)[: len(uses), : len(senses)]
        return SHARPNESS * products.float(), drift

    def __call__(self, learned: Learned, pieces: Tensor, batch: dict[str, Tensor]) -> Tensor:
        scores, drift = self.scores(learned, pieces, batch)
        own, wrong = scores.gather(1, batch["columns"]), ~batch["right"]
        loss = _missed(own + batch["usual"], wrong).sum()
        rivals = scores.scatter(1, batch["columns"], -SHARPNESS).logsumexp(1)
        right = own.masked_fill(wrong, -torch.inf).logsumexp(1)
        loss = loss + _AGAINST_ALL * torch.nn.functional.softplus(rivals - right).sum()
        return loss + _KEEP_TOPIC * len(scores) * drift

    def judged(self, learned: Learned, pieces: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """The summed loss and the number right, with no help from frequencies."""
        own = self.scores(learned, pieces, batch)[0].gather(1, batch["columns"])
        own = own.masked_fill(batch["usual"].isinf(), -torch.inf)
        right = batch["right"].gather(1, own.argmax(1, keepdim=True)).sum()
        return torch.stack([_missed(own, ~batch["right"]).sum(), right])


def _missed(scores: Tensor, wrong: Tensor) -> Tensor:
    return scores.logsumexp(1) - scores.masked_fill(wrong, -torch.inf).logsumexp(1)
