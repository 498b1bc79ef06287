"""Teaches the bundled guesser that "not" turns a description round.

Only the network that reads descriptions learns. It is held to its old answers on ordinary glosses.

Usage: python teach_negations.py WORDNET
"""

import random
import sys
from pathlib import Path

import torch
from encoder_data import is_held_out
from english_senses import shortened
from found_uses import Graph
from guesser_data import read_descriptions
from safetensors.numpy import load_file, save_file
from torch.nn import functional as F
from train_guesser import GAIN, Head, in_bytes

from glossator.encoders.guessing import KIND, SHARPNESS, Details, description_inputs
from glossator.files import store
from glossator.reading.models import Models

ORDINARY, STEPS, BATCH, RATE, HOLDING, HELD_OUT = 12_000, 400, 64, 3e-4, 30, 4
DENIALS = {"a": ["not {}", "not at all {}", "never {}"], "v": ["to not {}", "to fail to {}"]}


def opposites(graph):
    """Each word, described by denying its opposite or its opposite's gloss."""
    for name, synset in graph.synsets.items():
        for other in (graph.synsets[own] for own in sorted(graph.linked([name], "!"))):
            yield synset.words[0], f"the opposite of {other.words[0]}"
            gloss = shortened(other.gloss)
            for denial in DENIALS.get(name[0], ()):
                yield synset.words[0], denial.format(other.words[0])
                if not gloss.startswith(("not ", "lack", "un", "without")):
                    yield synset.words[0], denial.format(gloss)


def written():
    train, dev = [], []
    for line in Path(__file__).with_name("english_negations.txt").read_text().splitlines():
        word, *texts = line.split("|")
        (dev if is_held_out(word, HELD_OUT) else train).extend((word, text) for text in texts)
    return train, dev


def read(pairs):
    texts, words = zip(*((text, rows[word]) for word, text in pairs if word in rows), strict=True)
    inputs = description_inputs(texts, models.encoder, models.static)
    return torch.tensor(inputs, dtype=torch.float32), torch.tensor(words)


def scores(inputs):
    return SHARPNESS * head(inputs) @ table.T + prior


@torch.no_grad()
def report(when):
    for name, (inputs, words) in checks.items():
        above = (scores(inputs) > scores(inputs).gather(1, words[:, None])).sum(1)
        first, ten = ((above < top).float().mean() for top in (1, 10))
        print(f"{when}, {len(words)} {name}: first {first:.1%}, in the first ten {ten:.1%}")


torch.manual_seed(0)
models, graph, chance = Models(), Graph(Path(sys.argv[1])), random.Random(0)
rows = {word: row for row, word in enumerate(models.guesser.words)}
stored = load_file(path := store.BUNDLED_GUESSER / "guesser.safetensors")
arrays = {n: a * stored.get(f"{n}.scales", 1) for n, a in stored.items() if "scales" not in n}
table, prior = (torch.tensor(arrays[name]).float() for name in ("table", "description.prior"))
head = Head(arrays["description.direct.weight"].shape[1]).eval()
gained = ("direct.weight", "expand.weight")
head.load_state_dict(
    {
        n: torch.tensor(arrays[f"description.{n}"]) / (GAIN if n in gained else 1)
        for n in head.state_dict()
    }
)
(train, dev), (everyday, everyday_dev) = written(), read_descriptions()
unseen = {word for word, _ in dev}
lessons = read(train), read(pair for pair in opposites(graph) if pair[0] not in unseen)
glosses = [(own.words[0], shortened(own.gloss)) for own in graph.synsets.values()]
ordinary, _ = read(everyday + chance.sample([g for g in glosses if g[0] in rows], ORDINARY))
checks, before = {"negations": read(dev), "others": read(everyday_dev)}, head(ordinary).detach()
report("Before")
optimizer = torch.optim.Adam(head.parameters(), RATE)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, STEPS, pct_start=0.05)
for _ in range(STEPS):
    some = torch.randint(len(ordinary), (8 * BATCH,))
    loss = HOLDING * (1 - (head(ordinary[some]) * before[some]).sum(1)).mean()
    for (inputs, words), size in zip(lessons, (BATCH // 4, BATCH), strict=True):
        some = torch.randint(len(words), (size,))
        loss += size / BATCH * F.cross_entropy(scores(F.dropout(inputs[some], 0.15)), words[some])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    schedule.step()
report("After")
details = store.read_details(store.BUNDLED_GUESSER, KIND, Details)
learned = {f"description.{name}": own for name, own in head.state_dict().items()}
save_file(stored | in_bytes(learned), path)
store.write_manifest(store.BUNDLED_GUESSER, KIND, details, ("torch",))
