"""Teaches the bundled guesser that "not" turns a description round.

Only the network that reads descriptions learns. It is held to its old answers on ordinary glosses.
"""

import random
import re
from pathlib import Path

import torch
from building import is_held_out, some
from decoder.english_senses import shortened
from encoder.found_uses import Graph
from guesser.data import read_descriptions
from guesser.train import GAIN, Head, in_bytes
from safetensors.numpy import load_file, save_file
from torch.nn import functional as F

from glossator.encoders.guessing import KIND, SHARPNESS, Details, description_inputs
from glossator.files import store
from glossator.models import Models

ORDINARY, BATCH, RATE, HOLDING, HELD_OUT = 12_000, 64, 3e-4, 30, 4
DENIALS = {"a": ["not {}", "not at all {}", "never {}"], "v": ["to not {}", "to fail to {}"]}
# WordNet denies in formal words, and people in plain ones.
PLAINER = {
    r"^(?:an? |the )?inability to ": ["unable to ", "not able to ", "when you cannot "],
    r"^(?:unable|not able) to ": ["cannot ", "someone who can't "],
    r"^(?:incapable of being|not capable of being) ": ["cannot be ", "unable to be "],
    r"^(?:impossible|not possible) to ": ["that you cannot ", "you can't "],
    r"^(?:lacking(?: in)?|devoid of|without|having no) ": ["with no ", "not having any "],
    r"^(?:an? |the )?(?:absence|lack|loss) of ": ["having no ", "being without "],
    r"^(?:an? |the )?failure to ": ["when you do not "],
}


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


def reworded(graph):
    for synset in graph.synsets.values():
        gloss = shortened(synset.gloss)
        for formal, plainer in PLAINER.items():
            if re.match(formal, gloss):
                yield from ((synset.words[0], re.sub(formal, own, gloss)) for own in plainer)


def written():
    train, dev = [], []
    for line in Path(__file__).with_name("english_negations.txt").read_text().splitlines():
        word, *texts = line.split("|")
        (dev if is_held_out(word, HELD_OUT) else train).extend((word, text) for text in texts)
    return train, dev


class Learner:
    def __init__(self, stored):
        self.models = Models()
        self.rows = {word: row for row, word in enumerate(self.models.guesser.words)}
        arrays = {n: a * stored.get(f"{n}.scales", 1) for n, a in stored.items()}
        arrays = {name: torch.tensor(array).float() for name, array in arrays.items()}
        self.table, self.prior = arrays["table"], arrays["description.prior"]
        self.head = Head(arrays["description.direct.weight"].shape[1]).eval()
        gains = {"direct.weight": GAIN, "expand.weight": GAIN}
        state = {n: arrays[f"description.{n}"] / gains.get(n, 1) for n in self.head.state_dict()}
        self.head.load_state_dict(state)

    def read(self, pairs):
        texts, words = zip(*((t, self.rows[w]) for w, t in pairs if w in self.rows), strict=True)
        inputs = description_inputs(texts, self.models.encoder, self.models.static)
        return torch.tensor(inputs, dtype=torch.float32), torch.tensor(words)

    def scores(self, inputs):
        return SHARPNESS * self.head(inputs) @ self.table.T + self.prior

    @torch.no_grad()
    def report(self, when, checks):
        for name, (inputs, words) in checks.items():
            scores = self.scores(inputs)
            above = (scores > scores.gather(1, words[:, None])).sum(1)
            first, ten = ((above < top).float().mean() for top in (1, 10))
            print(f"{when}, {len(words)} {name}: first {first:.1%}, in the first ten {ten:.1%}")

    def learn(self, lessons, ordinary, steps):
        before = self.head(ordinary).detach()
        optimizer = torch.optim.Adam(self.head.parameters(), RATE)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, steps, pct_start=0.05)
        for _ in range(steps):
            rows = torch.randint(len(ordinary), (8 * BATCH,))
            loss = HOLDING * (1 - (self.head(ordinary[rows]) * before[rows]).sum(1)).mean()
            for (inputs, words), size in zip(lessons, (BATCH // 2, BATCH), strict=True):
                rows = torch.randint(len(words), (size,))
                scores = self.scores(F.dropout(inputs[rows], 0.15))
                loss += size / BATCH * F.cross_entropy(scores, words[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()


def main(build):
    torch.manual_seed(0)
    stored = load_file(path := store.BUNDLED_GUESSER / "guesser.safetensors")
    learner, graph = Learner(stored), Graph(build.wordnet)
    (train, dev), (everyday, everyday_dev) = written(), read_descriptions()
    unseen = {word for word, _ in dev}
    found = (pair for pair in [*opposites(graph), *reworded(graph)] if pair[0] not in unseen)
    glosses = [(own.words[0], shortened(own.gloss)) for own in graph.synsets.values()]
    glosses = some(random.Random(0), [g for g in glosses if g[0] in learner.rows], ORDINARY)
    checks = {"negations": learner.read(dev), "others": learner.read(everyday_dev)}
    learner.report("Before", checks)
    lessons, ordinary = [learner.read(train), learner.read(found)], learner.read(everyday + glosses)
    learner.learn(lessons, ordinary[0], **build.recipe["negations"])
    learner.report("After", checks)
    details = store.read_details(store.BUNDLED_GUESSER, KIND, Details)
    learned = {f"description.{name}": own for name, own in learner.head.state_dict().items()}
    save_file(stored | in_bytes(learned), path)
    store.write_manifest(store.BUNDLED_GUESSER, KIND, details, ("torch",))
