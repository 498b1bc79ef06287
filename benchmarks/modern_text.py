"""How well `tag` reads raw reviews and tweets, against people's labels in DiMSUM's columns.

Usage: python benchmarks/modern_text.py FILE.tsv...   (with WordNet)
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from reporting import report

import glossator
from glossator.text.labels import part_of_speech
from glossator.text.tokens import space_before

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from encoder.tagged_text import CONTENT, FILES

tagger = glossator.Tagger(dictionary="wordnet", language="en")


def class_of(key):
    number = int(key.split(":")[1]) - 3
    return FILES[number] if 0 <= number < len(FILES) else None


def marks_of(rows):
    """Each figure that a sentence's tokens count toward, and whether they were read rightly."""
    text, starts, heads = "", [], {}
    for number, form, _, _, _, parent, *_ in rows:
        starts.append(len(text := text + space_before(form) * bool(text)))
        text, heads[number] = text + form, heads.get(parent, number)
    tagged = [(s.offset + w.start, s.offset + w.end, w) for s in tagger.tag(text) for w in s.words]
    sizes = Counter(heads.values())
    for start, (number, _, lemma, tag, _, _, _, label, _) in zip(starts, rows, strict=True):
        first, word = next(((a, w) for a, b, w in tagged if a <= start < b), (0, None))
        alone, single = sizes[heads[number]] == 1, word and " " not in word.text
        senses = [s for s in tagger.dictionary.senses(lemma) if s.pos == part_of_speech(tag)]
        classes = [class_of(sense.id) for sense in sorted(senses, key=lambda own: own.place)]
        if alone and tag in ("NOUN", "VERB") and label in classes and lemma != "be":
            yield "Class of a noun or verb", bool(word) and class_of(word.id) == label
            yield "  of its first sense, given the lemma", classes[0] == label
        if alone and single and tag in CONTENT:
            yield "Part of speech", word.pos == part_of_speech(tag)
        if tag == "PROPN":
            yield "Names with no common word's sense", not (word and word.lemma.islower())
        elif alone and tag not in (*CONTENT, "PUNCT"):
            yield "Grammar left alone", not single
        if word and not single and first == start and tag not in ("NOUN", "PROPN", "ADJ"):
            yield "Tagged phrases that are meant", not alone
        whole = " ".join(row[2] for row in rows if heads[row[0]] == number)
        is_listed = any(s.pos in ("noun", "verb") for s in tagger.dictionary.senses(whole))
        if " " in whole and is_listed and tag != "PROPN":
            yield "Listed phrases that are found", bool(word) and " " in word.lemma


for path in sys.argv[1:]:
    marks = defaultdict(list)
    for sentence in Path(path).read_text("utf-8").strip().split("\n\n"):
        for name, right in marks_of([line.split("\t") for line in sentence.split("\n")]):
            marks[name].append(right)
    print(path)
    for name, own in marks.items():
        report(f"  {name}", own)
