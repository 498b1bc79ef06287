"""Whether `gaps` finds words and senses that were hidden from WordNet.

Usage: python benchmarks/gaps.py SEED WORK_FOLDER [main]   (with GLOSSATOR_DATA set)
With `main`, each word loses its commonest meaning, and not a random one.
"""

import os
import random
import sys
from collections import defaultdict
from pathlib import Path

from hiding import write_without

import glossator

WORDS, PHRASES, SENSES, RANKS = 100, 30, 100, slice(300, 5000)
chance, work = random.Random(int(sys.argv[1])), Path(sys.argv[2])
corpus = Path(os.environ["GLOSSATOR_DATA"]) / "corpora/en-wikipedia"
whole = glossator.Drafter(corpus, dictionary="wordnet")
entries, of_word = glossator.read_dictionary(whole.dictionary.paths[0]), defaultdict(list)
for entry in entries:
    of_word[entry.word].append(entry)
common = [word for word in list(whole.concordance.vocabulary(100))[RANKS] if word in of_word]
chance.shuffle(common)
words = set(common[:WORDS])
often = [w for w, own in of_word.items() if " " in w and w.islower() and own[0].weight > 5]
words |= set(chance.sample(often, PHRASES))

# A meaning is all of a noun's senses in one of WordNet's categories, such as `artifact`.
hidden = {}
for word in common[WORDS:]:
    meanings = defaultdict(list)
    for entry in (own for own in of_word[word] if own.pos == "noun"):
        meanings[entry.related[0] if entry.related else ""].append(entry)
    attested = [own for own in meanings.values() if sum(e.weight - 1 for e in own) >= 3]
    if len(attested) > 1 and len(hidden) < SENSES:
        drawn, main = chance.choice(attested), max(attested, key=lambda m: sum(e.weight for e in m))
        hidden[word] = {entry.id for entry in (main if sys.argv[3:] else drawn)}
work.mkdir(parents=True, exist_ok=True)
thinned = work / f"wordnet-{sys.argv[1]}{''.join(sys.argv[3:])}.jsonl"
if not thinned.exists():
    write_without(entries, thinned, words, set().union(*hidden.values()))
found = glossator.find_gaps(corpus, dictionary=thinned, top=10)
for kind, truth in (("missing", words), ("new sense", hidden)):
    own = [gap for gap in found.words if gap.kind == kind]
    print(f"{kind}: {sum(gap.word in truth for gap in own)} of the first {len(own)} were hidden")
    for gap in own:
        use = gap.examples[0]
        print(
            f"  {'+' if gap.word in truth else '-'} {gap.word} ({gap.count}): {use.sentence[:150]}"
        )
