"""The reader's loss: one term for each decision that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from glossator.encoders.encoder import BAR_SCALE, Signs
from glossator.encoders.pieces import Pieces
from glossator.progress import Progress
from glossator.reading.weights import AKIN_ABOVE, THRESHOLDS
from glossator.training.encoder.examples import packed
from glossator.training.encoder.network import Base, Learned, rounded_up

SHARPNESS = 32.0
PAIR_ABOVE, _PAIR_SCALE = 0.62, 12.0
_SHARES = {
    "sense": 1.0,
    "rival": 0.1,  # other words' senses, so that fits can be compared from one word to the next
    "none": 0.5,
    "pair": 0.4,
    "kind": 0.6,
    "phrase": 1.5,
    "topic": 1.5,  # held to the base model's on a few sentences a step
}
_TOPIC_GROUPS = 3
_AKIN_PAIR = 0.4
_HIDDEN_PIECES = 0.03
# So that a dictionary with no parts of speech, relations or examples is no surprise.
_TEXT_DROPOUT, _BARE_STEPS = (0.0, 0.1, 0.25), 0.2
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
    """Each sense's three rows of `texts`, and its category or 0."""
    pieces: Pieces

    def _read(
        self, learned: Learned, pieces: Tensor, batch: dict[str, Tensor]
    ) -> tuple[Tensor, Signs, Tensor]:
        """The targets' vectors, every span's signs, and how far the topics have drifted."""
        shapes = batch["shapes"].tolist()
        if learned.training:
            hidden = torch.rand(pieces.shape, device=pieces.device) < _HIDDEN_PIECES
            hidden &= (pieces != self.pieces.first) & (pieces != self.pieces.last)
            pieces = pieces.masked_fill(hidden, self.pieces.mask)
        group = int(torch.randint(len(shapes), ())) if learned.training else 0
        skipped = sum(count for count, _ in shapes[:group])
        with torch.no_grad():
            lower = self.base.lower(pieces, shapes)
            start = sum(count * length for count, length in shapes[:group])
            kept = self.base.sentences(lower[start:], shapes[group : group + _TOPIC_GROUPS])
        inputs = batch["cases"], shapes, batch["pooling"], batch["owners"]
        uses, signs, topics = learned.uses(lower, *inputs)
        drift = 1 - (topics[skipped : skipped + len(kept)] * kept).sum(1).mean()
        return uses[batch["targets"]], signs, drift

    def _akin(self, senses: Tensor, meant: Tensor) -> Tensor:
        """For each target, which of the senses are too like its own to count as another meaning."""
        definitions, categories = self.texts[senses[:, 0]].float(), senses[:, 3]
        alike = definitions[meant] @ definitions.T > THRESHOLDS[AKIN_ABOVE]
        alike |= (categories[meant, None] == categories) & (categories > 0)
        return alike & (meant >= 0)[:, None]

    def terms(
        self, learned: Learned, pieces: Tensor, batch: dict[str, Tensor]
    ) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
        """Each loss, summed; and whether each decision was right."""
        uses, signs, drift = self._read(learned, pieces, batch)
        senses, columns, right = self.senses[batch["senses"]], batch["columns"], batch["right"]
        rows = senses[:, :3]
        if learned.training:
            dropout = (0.0, 1.0, 1.0) if torch.rand(()) < _BARE_STEPS else _TEXT_DROPOUT
            rows = rows * (torch.rand(rows.shape) >= torch.tensor(dropout)).to(rows.device)
        vectors = learned.senses(self.texts[rows].float())
        fits = (rounded_up(uses) @ rounded_up(vectors).T)[: len(uses), : len(vectors)].float()
        own, listed, answered = fits.gather(1, columns), batch["usual"].isfinite(), right.any(1)
        akin = self._akin(senses, batch["meant"])
        # Hiding the right meaning leaves these, and then "none of these" must win.
        others = listed & ~right & ~akin.gather(1, columns)
        over = BAR_SCALE * (own - signs.bars[batch["targets"], None])
        scores = SHARPNESS * own + batch["usual"]
        rivals = SHARPNESS * fits.scatter(1, columns, -1.0).float()
        labelled = batch["kinds"] >= 0
        first, last, is_meant = batch["links"].T
        links = (signs.firsts[first] * signs.lasts[last]).sum(1)
        losses = {
            "sense": (_total(scores, listed) - _total(scores, right))[answered],
            "rival": F.softplus(rivals.logsumexp(1) - _total(SHARPNESS * own, right))[answered],
            "none": F.softplus(-_total(over, right))[answered].sum()
            + F.softplus(_total(over, others)).sum(),
            "pair": _pairs(uses, batch, akin, answered),
            "kind": F.nll_loss(signs.kinds, batch["kinds"], ignore_index=-1, reduction="sum"),
            "phrase": F.binary_cross_entropy_with_logits(links, is_meant.float(), reduction="sum"),
            "topic": max(len(uses), len(batch["shapes"])) * drift,
        }
        chosen = own.masked_fill(~listed, -1).argmax(1, keepdim=True)
        marks = {
            "accuracy": right.gather(1, chosen)[answered & (listed & ~right).any(1)],
            "kinds": (signs.kinds.argmax(1) == batch["kinds"])[labelled],
            "phrases": (links > 0) == is_meant,
        }
        return {name: _SHARES[name] * loss.sum() for name, loss in losses.items()}, marks

    def __call__(self, learned: Learned, pieces: Tensor, batch: dict[str, Tensor]) -> Tensor:
        return torch.stack(list(self.terms(learned, pieces, batch)[0].values())).sum()


def _total(scores: Tensor, chosen: Tensor) -> Tensor:
    return scores.masked_fill(~chosen, -1e4).logsumexp(1)


def _pairs(uses: Tensor, batch: dict[str, Tensor], akin: Tensor, answered: Tensor) -> Tensor:
    """Two uses of a word lie close if they mean the same, and apart if they do not."""
    words, meant = batch["words"], batch["meant"]
    own = F.normalize(uses[:, : uses.shape[1] // 2])
    cosines = (own @ own.T).float()
    paired = (words[:, None] == words) & (words >= 0) & answered
    paired.fill_diagonal_(False)
    same = (meant[:, None] == meant) & answered[:, None]
    wanted = torch.where(same, 1.0, _AKIN_PAIR * akin[:, meant])
    odds = _PAIR_SCALE * (cosines - PAIR_ABOVE)
    losses = F.binary_cross_entropy_with_logits(odds, wanted, reduction="none")
    # Each use counts once on each side, however common its word.
    sides = (paired & same).float(), (paired & ~same).float()
    return torch.cat([(losses * side).sum(1) / side.sum(1).clamp(min=1) for side in sides])
