"""Quick checks that new models are about as good as those that ship. All are on dev data."""

from pathlib import Path

import numpy as np
from building import entries_of
from encoder.english_meanings import senses_by_place
from guesser.data import read_descriptions

import glossator
from glossator.dictionary.formats.plain import FOLDER
from glossator.writing.writer import Wording

HOMONYMS = Path(__file__).parents[1] / "benchmarks" / "homonyms.txt"


def homonyms(wordnet):
    """Each sentence, with the senses that fit it."""
    senses = senses_by_place(wordnet)
    for word, places, text in (line.split("|") for line in HOMONYMS.read_text().splitlines()):
        if (word, places.split()[0]) in senses:
            yield text, [senses[word, place] for place in places.split()]


def homonym_marks(wordnet, rows):
    """Whether each answer is right, from WordNet and from CAMF. CAMF's must word a right hint."""
    listed, alone = (glossator.Definer(dictionary=own, writer="bundled") for own in (wordnet, ""))
    texts, static = [text for text, _ in rows], alone.models.static
    hints = {key: own.gloss for own in entries_of(FOLDER) for key in own.meaning.covers}
    answers = (definer.define_all(texts, top=1, because=False) for definer in (listed, alone))
    for (_, senses), chosen, written in zip(rows, *answers, strict=True):
        wordings = [Wording(hints.get(sense.id, sense.gloss), static) for sense in senses]
        yield (
            any(gloss.id == sense.id for gloss in chosen.glosses for sense in senses),
            any(Wording(g.text, static).agrees(own) for g in written.glosses for own in wordings),
        )


def missed(build):
    listed, written = np.mean([*homonym_marks(build.wordnet, [*homonyms(build.wordnet)])], 0)
    dev, finder = build.data / "wsd/semeval2007.data.xml", glossator.Finder(dictionary="")
    asked = [pair for pair in read_descriptions()[1] if pair[0] in finder.search.rows]
    shares = {
        "senses": glossator.evaluate_wsd(dev, dictionary=build.wordnet).f1,
        "homonyms": listed,
        "written": written,
        "descriptions": np.mean([finder.find(text).words[0].word == word for word, text in asked]),
    }
    for name, floor in build.recipe["floors"].items():
        print(f"{name}: {shares[name]:.1%} are right, and the floor is {floor:.0%}")
    return [name for name, floor in build.recipe["floors"].items() if shares[name] < floor]
