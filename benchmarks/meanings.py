"""How often `tag` gives the right meaning, on model-labelled words and sentences.

With EARLIER, the `src` folder of a release that had no plain dictionary, that is scored too. Its
answer is right if the labelled meaning covers its WordNet sense. Its answers from Wiktionary
cannot be scored, so they are counted apart.

Usage: python benchmarks/meanings.py test|dev [EARLIER]   (with GLOSSATOR_DATA set)
"""

import json
import os
import subprocess
import sys
from collections import defaultdict

from places import GRAMMAR, NAME, asked, is_right, written_sentences
from reporting import report

import glossator
from glossator.dictionary.lookup import senses_of_word

KINDS = {
    "speech": "court-transcript debate-transcript face-to-face telephone movie-script",
    "the web": "blog twitter jokes ficlets",
    "edited prose": "essays fiction govt-docs journal newspaper non-fiction technical travel",
}
TAGGING = """
import json, sys, glossator
tagger = glossator.Tagger(dictionary=json.loads(sys.argv[1]), language="en")
texts = json.load(sys.stdin)
found = [[] for _ in texts]
for own in tagger.tag(texts):
    for word in own.words:
        place = {"start": word.start + own.offset, "end": word.end + own.offset}
        found[int(own.document)].append(vars(word) | place | {"runner_up": None})
json.dump(found, sys.stdout)
"""


def answers(questions, dictionary, **variables):
    """The tagged word at each focus. A split phrase is shown at its first word."""
    command = [sys.executable, "-c", TAGGING, json.dumps(dictionary)]
    texts, given = json.dumps([own.sentence.text for own in questions]), os.environ | variables
    done = subprocess.run(
        command, input=texts, env=given, stdout=subprocess.PIPE, text=True, check=True
    )
    for own, words in zip(questions, json.loads(done.stdout), strict=True):
        start, end = own.sentence.focus
        form = own.sentence.text[start:end].lower()
        at = [word for word in words if word["start"] < end and start < word["end"]]
        before = [
            w
            for w in words
            if w["end"] < start and " " not in w["text"] and form in w["lemma"].split()[1:]
        ]
        yield next(iter(at or before[::-1]), None)


def kind_of(question):
    corpus, _, name = question.kind.partition("/")
    return (
        "novels"
        if corpus == "en-novels"
        else next(k for k, own in KINDS.items() if name.partition("-")[0] in own)
    )


def marks_of(questions, found, explainer):
    senses = (word and explainer.sense_named(word["lemma"], word["id"]) for word in found)
    return [
        bool(sense and is_right(sense, own.labels))
        for sense, own in zip(senses, questions, strict=True)
    ]


def score(name, questions, found, explainer):
    print(f"== {name}")
    groups = defaultdict(list)
    for own, word, right in zip(
        questions, found, marks_of(questions, found, explainer), strict=True
    ):
        is_phrase = bool(word and " " in word["lemma"])
        if own.draw == "random":
            groups["The meaning is right"].append(right)
            groups[f"  in {kind_of(own)}"].append(right)
            groups["No answer"].append(not word)
            groups["From Wiktionary"].append(bool(word and word["source"] == "wiktionary"))
            groups["Marked unsure"] += [word["unsure"]] if word else []
            groups["Right, if not unsure"] += [right] if word and not word["unsure"] else []
        elif own.draw == "literal":
            groups["Literal words left alone"].append(not is_phrase or right)
        else:
            groups["Idioms and phrases" if own.draw == "meant" else "Newer meanings"].append(right)
            groups["  from Wiktionary"].append(bool(word and word["source"] == "wiktionary"))
    for title, marks in groups.items():
        report(title, marks)


def commonest(question, dictionary):
    """The control: the meaning with the largest share, or else the first sense."""
    form = question.sentence.text[slice(*question.sentence.focus)]
    listed = senses_of_word(form, False, dictionary, "en")
    best = max(listed, key=lambda c: c.sense.meaning.share if c.sense.meaning else 0, default=None)
    return bool(best and is_right(best.sense, question.labels))


if __name__ == "__main__":
    words = [own for own in asked([sys.argv[1]]) if own.labels not in ([NAME], [GRAMMAR])]
    questions, tagger = words + written_sentences(sys.argv[1]), glossator.Tagger()
    report("The commonest meaning", [commonest(own, tagger.dictionary) for own in words])
    systems = {"The default dictionary": (None, {}), "The plain dictionary alone": ("plain", {})}
    if sys.argv[2:]:
        cache = f"{sys.argv[2]}/../cache"
        systems["The earlier release"] = None, {"PYTHONPATH": sys.argv[2], "GLOSSATOR_CACHE": cache}
    for name, (dictionary, variables) in systems.items():
        found = list(answers(questions, dictionary, **variables))
        score(name, questions, found, tagger.reader.explainer)
