"""Trains the bundled guesser on what guesser/data.py read.

A word's row is made from its spelling, its static vectors and the mean of its glosses. The gloss
that is being guessed is left out of that mean, so that nothing is learned by heart.
"""

import json

import numpy as np
import torch
from guesser.data import EVERYDAY_WEIGHT
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional as F

from glossator.encoders.guessing import KIND, SHARPNESS, Details
from glossator.files import store, writing
from glossator.models import Models
from glossator.text.labels import OPEN_CLASSES

WIDTH, HIDDEN, BATCH, RIVALS, MOST_POOLED = 176, 512, 768, 1024, 5
GAIN, DROPOUT, RATE = 8.0, 0.15, 2e-3


class Head(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.direct, self.expand = nn.Linear(width, WIDTH), nn.Linear(width, HIDDEN)
        self.contract = nn.Linear(HIDDEN, WIDTH)

    def forward(self, x):
        x = F.dropout(GAIN * x, DROPOUT, self.training)
        inner = F.dropout(self.expand(x).relu(), DROPOUT, self.training)
        return F.normalize(self.direct(x) + self.contract(inner))


class Guesser(nn.Module):
    def __init__(self, data, width):
        super().__init__()
        self.data, self.size = data, len(data["counts"])
        weighted = data["glosses"] * data["gloss_weights"][:, None]
        self.sums = torch.zeros(self.size, weighted.shape[1])
        self.sums.index_add_(0, data["gloss_words"], weighted)
        self.fixed = torch.cat([data["spellings"][:, :width], data["vectors"] / 2], 1)
        self.row = Head(self.sums.shape[1] + self.fixed.shape[1])
        self.description = Head(self.sums.shape[1])
        self.context = Head(data["contexts"].shape[1])

    def rows(self, words, left_out=0):
        means = 2**0.5 * F.normalize(self.sums[words] - left_out, eps=1e-2)
        return self.row(torch.cat([means, self.fixed[words]], 1))

    def loss(self, glosses, contexts, owners):
        data, rivals = self.data, torch.randint(self.size, (RIVALS,))
        words, own = data["gloss_words"][glosses], data["glosses"][glosses]
        left_out = own * data["gloss_weights"][glosses, None]
        table = torch.cat([self.rows(words, left_out), self.rows(torch.cat([owners, rivals]))])
        queries = torch.cat([self.description(own), self.context(contexts)])
        named, right = torch.cat([words, owners, rivals]), torch.arange(len(queries))
        twins = named[: len(queries), None] == named
        twins[right, right] = False
        return F.cross_entropy((SHARPNESS * queries @ table.T).masked_fill(twins, -1e4), right)


def pooled(contexts, starts, counts):
    """The mean of one to five contexts, for each of some words."""
    owners = torch.multinomial(counts.float(), BATCH)
    picks = starts[owners, None] + (torch.rand(BATCH, MOST_POOLED) * counts[owners, None]).long()
    taken = (torch.arange(MOST_POOLED) <= torch.randint(MOST_POOLED, (BATCH, 1))).float()
    return (taken[:, None] @ contexts[picks].float())[:, 0] / taken.sum(1, keepdim=True), owners


def train(model, data, prior, steps):
    counts = torch.bincount(data["context_words"], minlength=model.size)
    starts = counts.cumsum(0) - counts
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, steps, pct_start=0.05)
    draws = torch.multinomial(data["gloss_weights"], steps * BATCH, True).view(steps, BATCH)
    for step, glosses in enumerate(draws, 1):
        model.train().loss(glosses, *pooled(data["contexts"], starts, counts)).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 250 == 0:
            with torch.no_grad():
                table = model.eval().rows(torch.arange(model.size))
                scores = SHARPNESS * model.description(data["dev"]) @ table.T + prior
            above = (scores > scores.gather(1, data["dev_words"][:, None])).sum(1)
            shares = [f"{(above < top).float().mean():.3f}" for top in (1, 10, 100)]
            print(f"step {step}: dev in the first 1, 10, 100: {shares}", flush=True)


def in_bytes(tensors, gain=GAIN):
    """The gain goes into the weights, and each matrix into bytes with a scale for each row."""
    arrays = {}
    for name, weights in tensors.items():
        gained = name.endswith(("direct.weight", "expand.weight"))
        arrays[name] = array = weights.numpy() * np.float32(gain if gained else 1)
        if array.ndim == 2:
            arrays[f"{name}.scales"] = scales = np.abs(array).max(1, keepdims=True) / 127
            arrays[name] = (array / scales).round().astype(np.int8)
    return arrays


@torch.no_grad()
def arrays_of(model):
    heads = {name: own for name, own in model.state_dict().items() if not name.startswith("row.")}
    return in_bytes(heads | {"table": model.eval().rows(torch.arange(model.size))})


def with_dev(build):
    """Learns from dev too, and keeps the weights that guesser/calibrate.py fitted."""
    main(build, everything=True)


def main(build, everything=False):
    folder, out = build.work / "guesser-data", store.BUNDLED_GUESSER
    torch.manual_seed(0)
    listed = json.loads((folder / "words.json").read_text())
    data = {name: torch.from_numpy(a) for name, a in np.load(folder / "inputs.npz").items()}
    data |= {n: t.float() for n, t in data.items() if t.is_floating_point() and n != "contexts"}
    if everything:
        more = data["dev"], data["dev_words"], torch.full([len(data["dev"])], EVERYDAY_WEIGHT)
        for name, rows in zip(("glosses", "gloss_words", "gloss_weights"), more, strict=True):
            data[name] = torch.cat([data[name], rows])
    # Rivals are drawn evenly, so how common a word is must be added afterwards.
    common = data["counts"].clamp(30, 20_000).log()
    everyday = torch.zeros_like(common)
    everyday[data["gloss_words"][data["gloss_weights"] > 1]] = 1
    priors = {"description": 0.4 * common + 0.5 * everyday, "context": 0.3 * common}
    models = Models()
    model = Guesser(data, models.encoder.details.width)
    train(model, data, priors["description"], **build.recipe["guesser"])
    arrays = arrays_of(model) | {f"{n}.prior": p.half().numpy() for n, p in priors.items()}
    bits = [[pos in own for pos in OPEN_CLASSES] for own in listed["classes"]]
    arrays["classes"] = np.packbits(bits, 1, "little")[:, 0].copy()
    fitted = store.read_details(out, KIND, Details).weights if everything else {}
    details = Details(
        list(OPEN_CLASSES), [models.encoder.base_digest, models.static.digest], fitted
    )
    with writing.new_folder(out, KIND, overwrite=True) as draft:
        save_file(arrays, draft / "guesser.safetensors")
        (draft / "words.json").write_text(json.dumps(listed["words"], separators=(",", ":")))
        store.write_manifest(draft, KIND, details, ("torch",))
