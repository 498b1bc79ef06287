"""Writes what the bundled decoder and its ranker learn from: train, dev and ranker.jsonl.

revision.jsonl, for a last stage, has fewer rare words. unseen.jsonl has words that none holds.

Dictionaries have few examples, and short ones. So a sense also gets its tagged sentences from
the sense encoder's data, and an everyday meaning the contexts of varied_uses.py.

Usage: python decoder_data.py VECTORS WORDNET DATA_FOLDER ENCODER_DATA OUT
"""

import json
import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from encoder_data import HELD_OUT_WORDS, is_held_out
from english_meanings import read_meanings
from english_senses import English, shortened
from found_uses import wikipedia_contexts, wikipedia_sentences
from tagged_text import sense_tagged
from varied_uses import Variations, marked

import glossator
from glossator.corpus.tagged import read_tagged
from glossator.text.target import use_in_example

DRAWS = 130_000  # of common words; the decoder will see about as many of rare ones
RARE_BELOW, RARE_SHARE, RARE_ROWS = 0.1, 0.8, 100_000
MOST_SENTENCES, MOST_SENSES, LEAST_SHARE, VARIATIONS = 16, 4, 0.15, 30
FRAMES = {"noun": "the *{}* and", "verb": "they *{}* the", "adjective": "a very *{}*"}

chance, tagged, out = random.Random(0), Path(sys.argv[4]), Path(sys.argv[5])
vectors = glossator.load_vectors(sys.argv[1])
data = Path(sys.argv[3])
english = English(vectors, sys.argv[2], data / "dictionaries" / "wiktionary-en.jsonl.xz")
sentences = wikipedia_sentences(data / "corpora" / "en-wikipedia", chance)
words = [word for word in english.main if word not in english.held_out]
meanings, shown, dev = defaultdict(list), defaultdict(list), []
for meaning in read_meanings(sys.argv[2]):
    meanings[meaning.entry.word].append(meaning)
    if is_held_out(meaning.entry.word, HELD_OUT_WORDS):
        dev.append(replace(meaning.entry, example=marked(meaning.uses.pop())))
variations = Variations([m for own in meanings.values() for m in own], vectors, chance)
for instances in read_tagged(tagged / "cued.data.xml"), sense_tagged(tagged / "semcor.conllu"):
    for instance in chance.sample(instances, len(instances)):
        if len(own := shown[instance.keys[0]]) < MOST_SENTENCES:
            own.append(marked(instance.use))


def main_senses(word):
    """Its everyday meanings, and the senses that the tag counts show often."""
    senses = sorted(english.main[word], key=lambda entry: -entry.weight)
    counted = sum(entry.weight for entry in senses)
    often = [e for e in senses[1:MOST_SENSES] if e.weight > max(LEAST_SHARE * counted, 2)]
    kept = senses[:1] + (often if english.weights[word] > 0.03 else [])
    return list({e.gloss: e for e in [m.entry for m in meanings[word]] + kept}.values())


def borrowed_context(entry):
    """The sense's example, or some words of its own gloss."""
    use = use_in_example(entry.example, entry.word, "en") if entry.example else None
    if use and chance.random() < 0.6:
        return marked(use)
    gloss = entry.gloss.replace("*", "").split()
    some = chance.sample(gloss, (len(gloss) + 1) // 2)
    return " ".join([FRAMES.get(entry.pos, "*{}*").format(entry.word), *some])


def rows(word):
    """Senses with an example and a weight. No example asks for the word's usual sense."""
    kept, weight = main_senses(word), english.weights[word]
    yield kept[0], "", 0.07 * weight
    for entry in kept:
        # A gloss is learned only if it is drawn some ten times, so even a lesser sense gets that.
        share, examples = 0.55 * weight**0.8, [*shown[entry.id], None, None]
        yield from ((entry, example, share / len(examples)) for example in examples)
    for place, meaning in enumerate(meanings[word]):
        examples = variations.several(meaning, VARIATIONS)
        if not place:  # what to answer when the context says nothing
            examples += [variations.one(meaning, cued=False) for _ in range(6)]
        yield from ((meaning.entry, example, 0.025) for example in examples)


def decoder_records():
    everything = [(word, *row) for word in words for row in rows(word)]
    least = sum(row[-1] for row in everything) / DRAWS
    for word, entry, example, weight in everything:
        # A row that would be drawn less than once is kept by that chance, to save memory.
        if chance.random() < weight / least:
            example = borrowed_context(entry) if example is None else example
            form = example.split("*")[1].lower() if example else word
            # `define` guesses the headword from the form, unless the user names it.
            guess = english.headwords.get(form, word) if chance.random() < 0.8 else word
            pos = entry.pos if chance.random() < 0.2 else ""
            own = {"gloss": shortened(entry.gloss), "example": example}
            yield replace(entry, word=guess, pos=pos, weight=max(weight, least), **own)


def rare_uses(chosen):
    """Dictionaries' examples, and Wikipedia's sentences for a word that has one sense."""
    for word in chosen:
        for entry in english.main[word] + english.more[word]:
            if len(entry.example) < 130 and (use := use_in_example(entry.example, word, "en")):
                yield replace(entry, gloss=shortened(entry.gloss), example=marked(use))
    plain = {w: 0 for w in chosen if len(english.main[w]) == 1 and len(english.more[w]) < 3}
    for word, uses in wikipedia_contexts(english, plain, sentences, 2).items():
        entry = english.main[word][0]
        yield from (replace(entry, gloss=shortened(entry.gloss), example=marked(u)) for u in uses)


def train_records():
    """Common words are learned by heart. Rare ones teach it to read spelling and context."""
    common = list(decoder_records())
    rare = list(rare_uses([word for word in words if english.weights[word] < RARE_BELOW]))
    rare = chance.sample(rare, min(len(rare), RARE_ROWS))
    weight = RARE_SHARE * sum(entry.weight for entry in common) / len(rare)
    return common, [replace(e, pos=e.pos * (chance.random() < 0.2), weight=weight) for e in rare]


def ranker_records():
    """Every sense that has a vector or an example, from both dictionaries."""
    for word in words:
        weight = max(english.weights[word], 0.01) ** 0.15
        for place, entry in [*enumerate(english.main[word]), *enumerate(english.more[word])]:
            if entry.example or word in vectors:
                own = entry.weight**0.25 / (1 + place) ** 0.25 * (1 if entry.example else 0.6)
                yield replace(entry, weight=weight * own)
            yield from (replace(entry, example=e, weight=weight) for e in shown[entry.id][:8])


def write_lines(name, entries):
    keys = "word", "pos", "gloss", "example", "weight"
    lines = (json.dumps({key: getattr(entry, key) for key in keys}) for entry in entries)
    (out / name).write_text("\n".join(lines))


out.mkdir(parents=True, exist_ok=True)
write_lines("dev.jsonl", (replace(entry, gloss=shortened(entry.gloss)) for entry in dev))
common, rare = train_records()
write_lines("train.jsonl", common + rare)
write_lines("revision.jsonl", common + chance.sample(rare, len(rare) // 4))
write_lines("unseen.jsonl", (replace(e, pos="") for e in rare_uses(sorted(english.held_out))))
write_lines("ranker.jsonl", ranker_records())
