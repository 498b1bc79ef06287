"""Writes the bundled model's train.jsonl and dev.jsonl.

Dictionaries have few examples, and short ones. So each common word also gets sentences from
the corpus, each labelled by this script with the sense that fits it best.

Usage: python english_dictionary.py VECTORS CORPUS_FOLDER WORDNET WIKTIONARY OUT_FOLDER
"""

import json
import lzma
import random
import re
import sys
import warnings
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import simplemma
from english_labels import Labeller, priors
from english_senses import senses_by_word, shortened

import glossator

FULL_WEIGHT_RANK = 3000  # rarer words weigh less, so that common ones are learned outright
MOST_USES = 32
UNKNOWN_WORDS = 8000  # words with no vector, from which the decoder learns to read spelling

warnings.simplefilter("ignore", glossator.GlossatorWarning)
chance = random.Random(0)
vectors = glossator.load_vectors(sys.argv[1])
senses = senses_by_word(sys.argv[3], sys.argv[4])


def headwords():
    """The headword of each known form, chosen as `define` chooses it."""
    lemmas = {form: simplemma.lemmatize(form, "en").lower() for form in vectors.words}
    lemmas = {form: lemma if lemma in vectors else form for form, lemma in lemmas.items()}
    return {form: lemma for form, lemma in lemmas.items() if lemma in senses}


def corpus_uses(lemmas, wanted):
    """Marked sentences for each headword, one an article at most."""
    uses, wanted = defaultdict(list), dict(wanted)
    for part in sorted(Path(sys.argv[2]).iterdir())[::3]:
        for article in lzma.decompress(part.read_bytes()).decode().split("</doc>"):
            seen = set()
            for sentence in re.split(r"(?<=[.!?]) |\n", article.replace("*", "")):
                words = sentence.split() if 30 < len(sentence) < 250 and "<" not in sentence else []
                for at, word in enumerate(words):
                    lemma = lemmas.get(word.rstrip(".,;:"))
                    if wanted.get(lemma) and lemma not in seen:
                        seen.add(lemma)
                        # Passing over most uses of common words spreads them across topics.
                        if chance.random() < 200 / frequency[lemma] ** 0.8:
                            wanted[lemma] -= 1
                            marked = " ".join([*words[:at], f"*{word}*", *words[at + 1 :]])
                            uses[lemma].append(marked)
    return uses


def marked_example(entry):
    stem = re.escape(entry.word[: max(len(entry.word) - 1, 3)])
    marked, found = re.subn(rf"\b{stem}\w{{0,4}}\b", r"*\g<0>*", entry.example, count=1, flags=re.I)
    return marked if found and entry.word.isalpha() and "*" not in entry.example else ""


def records(word, weight, sentences, labeller):
    """A word's rows, which share its weight: most goes to senses seen in the corpus."""
    found, labels = senses[word], labeller.label(word, sentences)
    counts, shares = Counter(labels), priors(found)
    rows = [(int(shares.argmax()), "", 0.12)]
    # A sense that was chosen once among many uses is more likely a slip than worth learning.
    kept = {n for n, count in counts.items() if count > len(labels) / 20} | {rows[0][0]}
    total = sum(counts[n] ** 0.7 for n in kept) or 1
    rows += [
        (n, sentence, 0.8 * counts[n] ** -0.3 / total)
        for n, sentence in zip(labels, sentences, strict=True)
        if n in kept
    ]
    rows += [(n, text, 0.1 / len(kept)) for n in sorted(kept) if (text := marked_example(found[n]))]
    # The main sense of each other part of speech, for users who pass --pos.
    firsts = {entry.pos: n for n, entry in reversed(list(enumerate(found))) if n in kept}
    rows += [(n, None, 0.03) for n in firsts.values()]
    scale = weight * len(kept) ** 0.5 / sum(share for _, _, share in rows)
    for n, example, share in rows:
        told = example is None or (example and chance.random() < 0.15)
        yield {
            "word": word,
            "pos": found[n].pos if told else "",
            "gloss": shortened(found[n].gloss),
            "example": example or "",
            "weight": float(scale * share),
        }


lemmas, frequency = headwords(), Counter()
for form, count in zip(vectors.words, vectors.counts.tolist(), strict=True):
    if form in lemmas:
        # Names are many and would crowd out ordinary words.
        frequency[lemmas[form]] += count if senses[lemmas[form]][0].word.islower() else count / 30
weights = {
    word: min(FULL_WEIGHT_RANK / rank, 1) ** 2
    for rank, (word, _) in enumerate(frequency.most_common(), 1)
}
wanted = {word: round(MOST_USES * weight**0.7) for word, weight in weights.items()}
unknown = sorted(word for word in senses if word not in vectors and word.isalpha())
weights |= dict.fromkeys(chance.sample(unknown, UNKNOWN_WORDS), 0.01)
uses = corpus_uses(lemmas, wanted)
labeller = Labeller(vectors, senses, uses)

out = Path(sys.argv[5])
with (out / "train.jsonl").open("w") as train, (out / "dev.jsonl").open("w") as dev:
    for word, weight in weights.items():
        held_out = 0.011 < weight < 0.08 and zlib.crc32(word.encode()) % 100 == 0
        for record in records(word, weight, uses[word], labeller):
            print(json.dumps(record), file=dev if held_out else train)
