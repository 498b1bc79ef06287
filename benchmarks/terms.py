"""Whether `gaps` finds a document's terms, beside a glossary that has none of them.

Usage: python benchmarks/terms.py [write]   (with GLOSSATOR_DATA set)
With `write`, the installed writer drafts each document's first five gaps that it does not define.

terms.tsv lists each document's terms, and was written before the first run. terms_labels.tsv says
which definitions are right. Both are model-labelled. A definition with no label is printed.
"""

import csv
import hashlib
import lzma
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import glossator
from glossator.text.keys import key_of

TOP, WRITTEN, HERE = 20, 5, Path(__file__).parent
LICENCES = Path("/usr/share/common-licenses")


def rows(name):
    with (HERE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def text_of(name):
    if (LICENCES / name).exists():
        return (LICENCES / name).read_text()
    part = Path(os.environ["GLOSSATOR_DATA"]) / "corpora/en-wikipedia/part-00.txt.xz"
    articles = lzma.decompress(part.read_bytes()).decode()
    return re.search(rf'(?s)title="{name}">\n(.*?)</doc>', articles)[1]


def key(term):
    return key_of(term).removesuffix("s")


def judge(name, gap, kind):
    mark = hashlib.sha256(gap.gloss.text.encode()).hexdigest()[:8] if gap.gloss else "none"
    if (label := labels.get((name, key(gap.word), mark))) is None and gap.gloss:
        print(f"  ?\t{name}\t{gap.word}\t{mark}\t{gap.gloss.origin}: {gap.gloss.text[:300]}")
    totals.update({kind: 1, f"{kind}, right": label == "yes"})


labels = {(r["document"], key(r["term"]), r["hash"]): r["right"] for r in rows("terms_labels.tsv")}
totals = Counter()
with tempfile.TemporaryDirectory() as folder:
    (glossary := Path(folder, "glossary.csv")).write_text("word,gloss\nwidget,a small device\n")
    for row in rows("terms.tsv"):
        name, defined = row["document"], {key(term) for term in row["defined"].split(";")}
        terms = defined | {key(term) for term in row["other terms"].split(";")}
        (document := Path(folder, f"{name}.txt")).write_text(text_of(name), encoding="utf-8")
        asked = {"corpus": document, "dictionary": glossary, "kind": "missing"}
        gaps = glossator.find_gaps(top=TOP, writer="bundled", **asked).words
        found = {key(gap.word) for gap in gaps}
        print(f"{name}: {len(found & terms)} of {len(gaps)} are listed terms")
        print("  not listed:", ", ".join(sorted(found - terms)))
        totals.update({"gaps": len(gaps), "gaps, terms": len(found & terms)})
        totals.update({"gaps, phrases": sum(" " in own for own in found)})
        totals.update({"listed": len(terms), "listed, phrases": sum(" " in own for own in terms)})
        if (LICENCES / name).exists():
            print("  defined, but not found:", ", ".join(sorted(defined - found)))
            totals.update({"a licence's": len(defined), "a licence's, found": len(defined & found)})
        print("  not quoted:", [g.word for g in gaps if key(g.word) in defined and not g.gloss])
        for gap in gaps:
            if key(gap.word) in defined:
                judge(name, gap, "defined in the text, and so to be quoted")
            elif gap.gloss:
                judge(name, gap, "quoted, though not listed as defined")
        if sys.argv[1:]:
            top = [at for at, gap in enumerate(gaps, 1) if not gap.gloss][:WRITTEN][-1]
            for gap in glossator.find_gaps(top=top, **asked).words:
                if key(gap.word) not in defined and not (gap.gloss and gap.gloss.quoted):
                    judge(name, gap, "written")
for name, count in totals.items():
    print(f"{name}: {count}")
