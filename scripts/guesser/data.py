"""Chooses the guesser's words, and reads their glosses and contexts with the bundled models."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
from building import entries_of, is_held_out
from decoder.english_senses import English, shortened
from encoder.found_uses import wikipedia_contexts, wikipedia_sentences

from glossator.dictionary.offence import offensive_label
from glossator.encoders.guessing import context_inputs, description_inputs
from glossator.models import Models
from glossator.text.target import use_in_example

MOST_WORDS, MOST_SENSES, SENTENCES, EXAMPLES = 28_000, 5, 5, 3
HELD_OUT_WORDS, EVERYDAY_WEIGHT, HARMLESS_COUNT = 12, 3.0, 3
_AT_ONCE = 8192


def read_descriptions():
    """For training, and for dev: every second description, and all those of some words."""
    train, dev = [], []
    for line in Path(__file__).with_name("english_descriptions.txt").read_text().splitlines():
        word, first, *others = line.split("|")
        (dev if is_held_out(word, HELD_OUT_WORDS) else train).append((word, first))
        dev += [(word, other) for other in others]
    return train, dev


def chosen_words(english, paths, everyday):
    """Common lemmas. One that can be an insult must also be common in a harmless sense."""
    insults, harmless = set(), Counter()
    for path in paths:
        for entry in entries_of(path):
            if offensive_label(entry.gloss, entry.fields.values()):
                insults.add(entry.word.lower())
            else:
                harmless[entry.word.lower()] += entry.weight - 1

    def worth(word):
        senses = english.main[word] + english.more[word]
        return (english.counts[word] + 3) * len(senses) * (1 + harmless[word]) ** 0.5

    words = [
        word
        for word, senses in english.main.items()
        if word in everyday or (word not in insults or harmless[word] >= HARMLESS_COUNT)
        if word in everyday or (senses[0].id and senses[0].word.islower() and len(word) > 2)
    ]
    return sorted(words, key=lambda word: (word not in everyday, -worth(word)))[:MOST_WORDS]


def glosses_of(english, word):
    main = sorted(english.main[word], key=lambda entry: -entry.weight)[:MOST_SENSES]
    for entry in main:
        yield shortened(entry.gloss), (entry.weight / main[0].weight) ** 0.5
    for place, entry in enumerate(english.more[word][:MOST_SENSES]):
        yield shortened(entry.gloss), (1 + place) ** -0.7


def contexts_of(english, words, sentences):
    found = wikipedia_contexts(english, words, sentences, SENTENCES)
    for word in words:
        examples = [e.example for e in english.main[word] + english.more[word]]
        uses = (use_in_example(text, word, "en") for text in examples if 25 < len(text) < 110)
        found[word] += list(filter(None, uses))[:EXAMPLES]
    return [(word, use) for word in words for use in found[word]]


def read(function, items, models):
    parts = []
    for start in range(0, len(items), _AT_ONCE):
        print(f"{function.__name__}: {start:,} of {len(items):,}", flush=True)
        rows = function(items[start : start + _AT_ONCE], models.encoder, models.static)
        parts.append(rows.astype(np.float16))
    return np.concatenate(parts)


def main(build):
    wordnet, out = build.wordnet, build.work / "guesser-data"
    wiktionary, models = build.wiktionary, Models()
    english, (train, dev) = English(models.vectors, wordnet, wiktionary), read_descriptions()
    words = chosen_words(english, [wordnet, wiktionary], {word for word, _ in train})
    rows = {word: row for row, word in enumerate(words)}
    taught = {word: row for word, row in rows.items() if word not in english.held_out}
    glosses = [(word, *gloss) for word in words for gloss in glosses_of(english, word)]
    glosses += [(word, text, EVERYDAY_WEIGHT) for word, text in train if word in rows]
    texts = {text: n for n, text in enumerate(dict.fromkeys(text for _, text, _ in glosses))}
    sentences = wikipedia_sentences(build.wikipedia, random.Random(0))
    contexts, dev = contexts_of(english, taught, sentences), [d for d in dev if d[0] in rows]
    out.mkdir(parents=True, exist_ok=True)
    classes = [sorted({e.pos for e in english.main[word]}) for word in words]
    listed = {"words": words, "classes": classes, "held_out": sorted(english.held_out)}
    (out / "words.json").write_text(json.dumps(listed))
    np.savez(
        out / "inputs.npz",
        spellings=read(description_inputs, words, models),
        vectors=models.static.word_inputs(words),
        counts=[english.counts[word] for word in words],
        glosses=read(description_inputs, list(texts), models)[[texts[g[1]] for g in glosses]],
        gloss_words=[rows[word] for word, *_ in glosses],
        gloss_weights=[weight for *_, weight in glosses],
        dev=read(description_inputs, [text for _, text in dev], models),
        dev_words=[rows[word] for word, _ in dev],
        contexts=read(context_inputs, [use for _, use in contexts], models),
        context_words=[rows[word] for word, _ in contexts],
    )
