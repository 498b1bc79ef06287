"""Answers for 100 words that training and the dictionary never had, from five uses each, to judge.

The words are those of unseen_words.tsv, which also holds model-labelled judgements of each
system's best answer among its first three: Right, Near, Wrong, or - for none shown.
Usage: python benchmarks/unseen_words.py WORK_FOLDER [WRITER]   (with GLOSSATOR_DATA set)
"""

import os
import sys
import warnings
from pathlib import Path

from hiding import write_without

import glossator
from glossator.corpus.concordance import Concordance
from glossator.dictionary.sources import installed_wordnet
from glossator.progress import silent

USES, MADE_UP = 5, "zarp"
work, writer = Path(sys.argv[1]), (sys.argv[2:] or [None])[0]
lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
words = [line.split("\t")[0] for line in lines[1:]]
corpus = Concordance(
    [Path(os.environ["GLOSSATOR_DATA"]) / "corpora/en-wikipedia"], "en", "utf-8", silent
)
work.mkdir(parents=True, exist_ok=True)
if not (thinned := work / "wordnet-less-unseen.jsonl").exists():
    write_without(glossator.read_dictionary(installed_wordnet()), thinned, set(words))
definer = glossator.Definer(dictionary=thinned, writer=writer)
warnings.simplefilter("ignore")
for word in words:
    uses = [c.use for c in corpus.sample(word, 30)[1] if c.use.target == word][:USES]
    try:
        found = definer.define([(use.sentence, use.span) for use in uses])
    except glossator.GlossatorError as error:
        print(f"{word} | {error}")
        continue
    cells = [word, "; ".join(f"{g.text} ({g.score:.2f})" for g in found.glosses)]
    if not writer:
        disguised = definer.define(
            [f"{u.before}*{MADE_UP}*{u.after}".replace("**", "*") for u in uses]
        )
        cells += [", ".join(own.word for own in one.similar[:3]) for one in (found, disguised)]
    print(" | ".join(cells), flush=True)
