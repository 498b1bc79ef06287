"""Whether the first 40 cards of a text are right, worth learning for a B1 reader, and clear.

card_labels.tsv is model-labelled. A label is Y, or else a card's faults: M for the
meaning, W for its worth, C for clarity, and then the codes of any wrong translations. A card with
no label is printed.

Usage: python benchmarks/cards.py   (with GLOSSATOR_DATA set, after `glossator download es`)
"""

import csv
import tempfile
from pathlib import Path

from places import text_of

import glossator
from glossator.dictionary.types import NATIVE_LANGUAGES

HERE, TOP, CHARACTERS = Path(__file__).parent, 40, 80_000
TEXTS = (
    "en-novels/austen-persuasion",
    "en-novels/chesterton-thursday",
    "en-novels/bryant-stories",
    "en-masc/face-to-face",
)


def cards():
    """Each text's name, and its cards with their translations by language."""
    explainer = glossator.Tagger().reader.explainer
    with tempfile.TemporaryDirectory() as folder:
        for name in TEXTS:
            (path := Path(folder, "text.txt")).write_text(text_of(name)[:CHARACTERS], "utf-8")
            for card in glossator.find_vocabulary(path, top=TOP).words:
                meaning = explainer.sense_named(card.lemma, card.id).meaning
                given = zip(NATIVE_LANGUAGES, meaning.translations, strict=True) if meaning else ()
                yield name, card, dict(given)
    for card in glossator.find_vocabulary(HERE / "cuento.txt", language="es", top=TOP).words:
        yield "cuento", card, {"en": ", ".join(card.translation)} if card.translation else {}


with (HERE / "card_labels.tsv").open(encoding="utf-8") as file:
    labels = {tuple(row[:3]): row[3].split() for row in csv.reader(file, delimiter="\t")}
counts = {}
for name, card, translations in cards():
    if (faults := labels.get((name, card.lemma, card.id))) is None:
        shown = card.pos, card.hint or card.gloss, translations, card.examples[0].sentence
        print(name, card.lemma, card.id, *shown, sep="\t")
        continue
    own = counts.setdefault(name, {"good": 0})
    own["good"] += not {"M", "W", "C"} & set(faults)
    for code in translations:
        own[code] = own.get(code, 0) + (not {"M", code} & set(faults))
print(*counts.items(), sep="\n")
