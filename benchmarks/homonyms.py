"""How often `define` tells unrelated meanings of a word apart, given only the marked sentence.

wsd/homonyms.tsv has Wikipedia sentences whose meanings people labelled. For homonyms.txt, a
language model chose everyday words, wrote a sentence for each of two meanings, and listed the
WordNet 3.0 senses that fit it. A written gloss is right if it words one of those senses.

Usage: python benchmarks/homonyms.py WORDNET   (with GLOSSATOR_DATA set)
"""

import os
import sys
from pathlib import Path

from reporting import report

import glossator
from glossator.writing.writer import Wording

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from english_meanings import senses_by_place

WORDNET = sys.argv[1]
with_wordnet, alone = (glossator.Definer(dictionary=name) for name in (WORDNET, ""))
by_place, static = senses_by_place(WORDNET), alone.models.static
lines = (Path(os.environ["GLOSSATOR_DATA"]) / "wsd/homonyms.tsv").read_text("utf-8").splitlines()
wikipedia = [(word, text, keys.split()) for word, text, keys in (n.split("\t") for n in lines[1:])]
everyday = [
    (word, text, [by_place[word, place].id for place in places.split()])
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines()
    for word, places, text in [line.split("|")]
]


def words_a_sense(gloss, word, keys):
    fitting = (s.gloss for s in with_wordnet.dictionary.senses(word) if s.id in keys)
    return any(Wording(gloss, static).agrees(Wording(other, static)) for other in fitting)


for name, rows in (("homonyms.tsv", wikipedia), ("homonyms.txt", everyday)):
    print(f"{name}, {len(rows)} sentences")
    words, texts, keys = zip(*rows, strict=True)
    listed, written = (
        [answer.glosses[:1] for answer in definer.define_all(texts, because=False)]
        for definer in (with_wordnet, alone)
    )
    usual = [max(with_wordnet.dictionary.senses(word), key=lambda s: s.weight) for word in words]
    for system, found in (
        ("WordNet", [own[0] for own in listed]),
        ("its most frequent sense", usual),
    ):
        report(system, [one.id in own for one, own in zip(found, keys, strict=True)])
    report(
        "no dictionary",
        list(map(words_a_sense, (own[0].text if own else "" for own in written), words, keys)),
    )
