"""Writes what the bundled decoder and its ranker learn from: train, dev and ranker.jsonl.

revision.jsonl, for a last stage, has fewer rare words. unseen.jsonl has words that none holds.

Dictionaries have few examples, and short ones. So a sense also gets its tagged sentences from
the sense encoder's data, and an everyday meaning the contexts of decoder/varied_uses.py.
"""

import json
import random
from collections import defaultdict
from dataclasses import replace

from building import is_held_out, some
from decoder.english_senses import English, shortened
from decoder.varied_uses import Variations, marked
from encoder.data import HELD_OUT_WORDS
from encoder.english_meanings import read_meanings
from encoder.found_uses import wikipedia_contexts, wikipedia_sentences
from encoder.tagged_text import sense_tagged

import glossator
from glossator.documents.tagged import read_tagged
from glossator.text.target import use_in_example

DRAWS = 130_000  # of common words; the decoder will see about as many of rare ones
RARE_BELOW, RARE_SHARE, RARE_ROWS = 0.1, 0.8, 100_000
MOST_SENTENCES, MOST_SENSES, LEAST_SHARE, VARIATIONS = 16, 4, 0.15, 30
FRAMES = {"noun": "the *{}* and", "verb": "they *{}* the", "adjective": "a very *{}*"}


class Records:
    def __init__(self, build):
        self.chance = chance = random.Random(0)
        self.vectors = glossator.load_vectors(build.work / "vectors")
        self.english = English(self.vectors, build.wordnet, build.wiktionary)
        self.sentences = wikipedia_sentences(build.wikipedia, chance)
        self.words = [word for word in self.english.main if word not in self.english.held_out]
        self.meanings, self.shown, self.dev = defaultdict(list), defaultdict(list), []
        for meaning in (meanings := read_meanings(build.wordnet)):
            self.meanings[meaning.entry.word].append(meaning)
            if is_held_out(meaning.entry.word, HELD_OUT_WORDS):
                self.dev.append(replace(meaning.entry, example=marked(meaning.uses.pop())))
        self.variations = Variations(meanings, self.vectors, chance)
        cued, semcor = build.tagged / "cued.data.xml", build.tagged / "semcor.conllu"
        for instances in read_tagged(cued), sense_tagged(semcor):
            for instance in chance.sample(instances, len(instances)):
                if len(own := self.shown[instance.keys[0]]) < MOST_SENTENCES:
                    own.append(marked(instance.use))

    def main_senses(self, word):
        """Its everyday meanings, and the senses that the tag counts show often."""
        senses = sorted(self.english.main[word], key=lambda entry: -entry.weight)
        counted = sum(entry.weight for entry in senses)
        often = [e for e in senses[1:MOST_SENSES] if e.weight > max(LEAST_SHARE * counted, 2)]
        kept = senses[:1] + (often if self.english.weights[word] > 0.03 else [])
        return list({e.gloss: e for e in [m.entry for m in self.meanings[word]] + kept}.values())

    def borrowed_context(self, entry):
        """The sense's example, or some words of its own gloss."""
        use = use_in_example(entry.example, entry.word, "en") if entry.example else None
        if use and self.chance.random() < 0.6:
            return marked(use)
        gloss = entry.gloss.replace("*", "").split()
        half = self.chance.sample(gloss, (len(gloss) + 1) // 2)
        return " ".join([FRAMES.get(entry.pos, "*{}*").format(entry.word), *half])

    def rows(self, word):
        """Senses with an example and a weight. No example asks for the word's usual sense."""
        kept, weight = self.main_senses(word), self.english.weights[word]
        yield kept[0], "", 0.07 * weight
        for entry in kept:
            # A gloss is learned only if drawn some ten times, so even a lesser sense gets that.
            share, examples = 0.55 * weight**0.8, [*self.shown[entry.id], None, None]
            yield from ((entry, example, share / len(examples)) for example in examples)
        for place, meaning in enumerate(self.meanings[word]):
            examples = self.variations.several(meaning, VARIATIONS)
            if not place:  # what to answer when the context says nothing
                examples += [self.variations.one(meaning, cued=False) for _ in range(6)]
            yield from ((meaning.entry, example, 0.025) for example in examples)

    def decoder_records(self):
        everything = [(word, *row) for word in self.words for row in self.rows(word)]
        least = sum(row[-1] for row in everything) / DRAWS
        for word, entry, example, weight in everything:
            # A row that would be drawn less than once is kept by that chance, to save memory.
            if self.chance.random() < weight / least:
                example = self.borrowed_context(entry) if example is None else example
                form = example.split("*")[1].lower() if example else word
                # `define` guesses the headword from the form, unless the user names it.
                guess = (
                    self.english.headwords.get(form, word) if self.chance.random() < 0.8 else word
                )
                pos = entry.pos if self.chance.random() < 0.2 else ""
                own = {"gloss": shortened(entry.gloss), "example": example}
                yield replace(entry, word=guess, pos=pos, weight=max(weight, least), **own)

    def rare_uses(self, chosen):
        """Dictionaries' examples, and Wikipedia's sentences for a word that has one sense."""
        for word in chosen:
            for entry in self.english.main[word] + self.english.more[word]:
                if len(entry.example) < 130 and (use := use_in_example(entry.example, word, "en")):
                    yield replace(entry, gloss=shortened(entry.gloss), example=marked(use))
        plain = {
            w: 0 for w in chosen if len(self.english.main[w]) == 1 and len(self.english.more[w]) < 3
        }
        for word, uses in wikipedia_contexts(self.english, plain, self.sentences, 2).items():
            entry = self.english.main[word][0]
            yield from (
                replace(entry, gloss=shortened(entry.gloss), example=marked(u)) for u in uses
            )

    def train_records(self):
        """Common words are learned by heart. Rare ones teach it to read spelling and context."""
        common = list(self.decoder_records())
        rare = list(
            self.rare_uses([word for word in self.words if self.english.weights[word] < RARE_BELOW])
        )
        rare = some(self.chance, rare, RARE_ROWS)
        weight = RARE_SHARE * sum(entry.weight for entry in common) / len(rare)
        return common, [
            replace(e, pos=e.pos * (self.chance.random() < 0.2), weight=weight) for e in rare
        ]

    def ranker_records(self):
        """Every sense that has a vector or an example, from both dictionaries."""
        for word in self.words:
            weight = max(self.english.weights[word], 0.01) ** 0.15
            main, more = self.english.main[word], self.english.more[word]
            for place, entry in [*enumerate(main), *enumerate(more)]:
                if entry.example or word in self.vectors:
                    own = entry.weight**0.25 / (1 + place) ** 0.25 * (1 if entry.example else 0.6)
                    yield replace(entry, weight=weight * own)
                yield from (
                    replace(entry, example=e, weight=weight) for e in self.shown[entry.id][:8]
                )


def main(build):
    def write(name, entries):
        keys = "word", "pos", "gloss", "example", "weight"
        lines = (json.dumps({key: getattr(entry, key) for key in keys}) for entry in entries)
        (out / f"{name}.jsonl").write_text("\n".join(lines))

    out, records = build.work / "glosses", Records(build)
    out.mkdir(exist_ok=True)
    write("dev", (replace(entry, gloss=shortened(entry.gloss)) for entry in records.dev))
    common, rare = records.train_records()
    write("train", common + rare)
    write("revision", common + records.chance.sample(rare, len(rare) // 4))
    write(
        "unseen", (replace(e, pos="") for e in records.rare_uses(sorted(records.english.held_out)))
    )
    write("ranker", records.ranker_records())
