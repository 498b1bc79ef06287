"""Draws uses of common words, and writes a sheet on which to judge `define`'s first gloss blind.

The words are nouns, verbs and adjectives of WordNet, in lower case, whose forms rank 300 to
5,000 in the corpus; half have one or two senses there, and half have more. The sentences come
from parts of the corpus that gave the bundled model no examples. Some rows are controls: a
sentence with another row's gloss.

Rubric. Right: a reader would learn what the word means in this sentence. Partly: the right
area or a neighbouring sense, but loose or garbled. Wrong: anything else.

Usage: python benchmarks/draw_uses.py WORDNET SEED SHEET.tsv KEY.tsv   (with GLOSSATOR_DATA set)
"""

import os
import random
import sys
from collections import Counter
from pathlib import Path

import glossator
from glossator.formats.corpus import read_blocks, strip_markup
from glossator.text.lemmas import lemma_of
from glossator.text.tokens import break_sentences

USES, CONTROLS = 200, 30
chance = random.Random(int(sys.argv[2]))
entries = glossator.read_dictionary(sys.argv[1])
senses = Counter(entry.word for entry in entries if entry.pos != "adverb")
band = {word for word in glossator.load_vectors().words[300:5000] if senses[lemma_of(word, "en")]}
parts = sorted((Path(os.environ["GLOSSATOR_DATA"]) / "corpora/en-wikipedia").iterdir())
text = "".join(read_blocks(chance.choice(parts[1::3]), "utf-8"))
sentences = [s for s in break_sentences(strip_markup(text)).split("\n") if 40 < len(s) < 160]
chance.shuffle(sentences)

drawn = {"few senses": {}, "many senses": {}}
for words in (sentence.split() for sentence in sentences if "*" not in sentence):
    at = chance.randrange(len(words))
    if (form := words[at].rstrip(".,")) in band:
        lemma = lemma_of(form, "en")
        group = drawn["many senses" if senses[lemma] > 2 else "few senses"]
        if len(group) < USES // 2:
            group.setdefault(lemma, " ".join([*words[:at], f"*{words[at]}*", *words[at + 1 :]]))

uses = [(kind, sentence) for kind, group in drawn.items() for sentence in group.values()]
chance.shuffle(uses)
glosses = [found.glosses[0] for found in glossator.Definer().define_all(s for _, s in uses)]
rows = [(*use, gloss) for use, gloss in zip(uses, glosses, strict=True)]
rows += [("control", uses[n][1], glosses[n - 1]) for n in range(CONTROLS)]
chance.shuffle(rows)
with Path(sys.argv[3]).open("w") as sheet, Path(sys.argv[4]).open("w") as key:
    for number, (kind, sentence, gloss) in enumerate(rows):
        print(number, sentence, gloss.text, sep="\t", file=sheet)
        print(number, kind, f"{gloss.score:.3f}", sep="\t", file=key)
