"""Writes what the bundled decoder and its ranker learn from: train, dev and ranker.jsonl.

The decoder learns the plain dictionary's hints. unseen.jsonl has headwords that no other holds.
A meaning is shown in its own examples, and in the tagged sentences of the senses that it covers.
"""

import json
import random
from collections import defaultdict
from dataclasses import replace

from building import entries_of, is_held_out, some
from decoder.english_senses import English
from encoder.found_uses import wikipedia_contexts, wikipedia_sentences
from encoder.tagged_text import sense_tagged

import glossator
from glossator.documents.tagged import read_tagged

UNSEEN_WORDS, DEV_MEANINGS = 40, 60  # one in so many
MOST_SENTENCES, WIKIPEDIA_SENTENCES = 8, 2
# A hint is learned only if it is drawn some ten times, so even a rare word gets this weight.
LEAST_WEIGHT = 0.12


def marked(use):
    before, after = (side.replace("*", "") for side in (use.before, use.after))
    return f"{before}*{use.target}*{after}"


class Records:
    def __init__(self, build):
        self.chance = chance = random.Random(0)
        self.vectors = glossator.load_vectors(build.work / "vectors")
        self.english = English(self.vectors, build.wordnet, build.wiktionary)
        self.words = [word for word in self.english.main if word not in self.english.held_out]
        self.plain = [e for e in entries_of(build.plain) if "offensive" not in str(e.fields)]
        self.shown = defaultdict(list)
        written = read_tagged(build.tagged / "meanings.data.xml")
        for instances in written, sense_tagged(build.tagged / "semcor.conllu"):
            for instance in chance.sample(instances, len(instances)):
                if len(own := self.shown[instance.keys[0]]) < MOST_SENTENCES:
                    own.append(marked(instance.use))
        lone = {entry.word for entry in self.plain if not entry.examples}
        sentences = wikipedia_sentences(build.wikipedia, chance)
        self.found = wikipedia_contexts(self.english, lone, sentences, WIKIPEDIA_SENTENCES)

    def examples(self, entry):
        """An empty one asks for the word's usual meaning."""
        tagged = [
            text for key in entry.meaning.covers for text in self.shown[key] if len(text) < 150
        ]
        found = map(marked, self.found[entry.word])
        own = [*entry.meaning.examples, *found, *some(self.chance, tagged, MOST_SENTENCES)]
        return own + [""] * (entry.id.endswith(".1") or not own)

    def rows(self, entry, examples):
        common = (
            self.english.weights.get(entry.word.lower(), 0) * (entry.meaning.share / 100) ** 0.5
        )
        for example in examples:
            form = example.split("*")[1].lower() if example else entry.word
            # `define` guesses the headword from the form, unless the user names it.
            is_named = " " in entry.word or self.chance.random() < 0.2
            word = entry.word if is_named else self.english.headwords.get(form, entry.word)
            pos, weight = entry.pos * (self.chance.random() < 0.5), max(common, LEAST_WEIGHT)
            yield replace(entry, word=word, pos=pos, example=example, weight=weight / len(examples))

    def splits(self):
        """Dev has one more sentence of some meanings that are learned."""
        found = defaultdict(list)
        for entry in self.plain:
            examples = self.examples(entry)
            is_rare = self.english.weights.get(entry.word.lower(), 0) < LEAST_WEIGHT
            if is_rare and is_held_out(entry.word, UNSEEN_WORDS):
                found["unseen"].append(replace(entry, example=examples[0], weight=1))
                continue
            if entry.examples and is_held_out(entry.id, DEV_MEANINGS):
                found["dev"].append(replace(entry, example=examples.pop(0), weight=1))
            found["train"] += self.rows(entry, examples)
        unseen = {entry.word for entry in found["unseen"]}
        return found | {"train": [row for row in found["train"] if row.word not in unseen]}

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
    out, records = build.work / "glosses", Records(build)
    out.mkdir(exist_ok=True)
    for name, entries in (records.splits() | {"ranker": records.ranker_records()}).items():
        keys = "word", "pos", "gloss", "example", "weight"
        lines = (json.dumps({key: getattr(entry, key) for key in keys}) for entry in entries)
        (out / f"{name}.jsonl").write_text("\n".join(lines))
