"""Fits the weights by which the reader chooses among the plain dictionary's meanings and phrases.

It also bundles the vectors of the dictionary's examples, so that a first text needs none encoded.
"""

import random
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from glossator.dictionary.formats.plain import plain_entries
from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import preferred
from glossator.dictionary.types import ReadOptions
from glossator.encoders.transformer import open_encoder
from glossator.files import store, writing
from glossator.models import Models
from glossator.reading import examples, weights
from glossator.reading.choosing import weighing_of
from glossator.reading.evidence import fallback_evidence
from glossator.training.calibration import fit_weights
from glossator.training.encoder.calibration import doubts_of, one_of, whether
from glossator.training.encoder.train import write_details

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from places import GRAMMAR, NAME, asked, is_right, written_sentences

AXES, AT_ONCE = 256, 2000
HIDDEN_SHARE = 0.03  # of ordinary uses, whose meaning the dictionary is taken to lack
GIVEN_UP = 0.003  # of the right answers, which may go to Wiktionary


def bundle_examples(build):
    """Each vector as bytes, along the axes in which the vectors differ most."""
    encoder = open_encoder(store.BUNDLED_ENCODER)
    meanings = [entry.meaning for entry in plain_entries(build.plain)]
    every = (examples.shown_by(own, literal) for own in meanings for literal in (False, True))
    shown = list({own.key: own for own in every if own.examples}.values())
    exact = examples.ExampleVectors(encoder, bundled=False)
    starts, width = range(0, len(shown), AT_ONCE), 2 * encoder.details.width
    vectors = np.concatenate([exact.of(shown[at : at + AT_ONCE], width) for at in starts])
    centre = vectors.mean(0)
    axes = np.linalg.eigh((vectors - centre).T @ (vectors - centre))[1][:, ::-1][:, :AXES].T
    rows = (vectors - centre) @ axes.T
    scales = np.abs(rows).max(0).clip(1e-9) / 127
    order = np.argsort(keys := np.frombuffer(b"".join(own.key for own in shown), "<i8"))
    table = {"keys": keys[order], "rows": (rows[order] / scales).round().astype(np.int8)}
    table |= {"centre": centre, "axes": axes * scales[:, None]}
    with writing.new_folder(store.BUNDLED_EXAMPLES, examples.KIND, overwrite=True) as draft:
        save_file({n: np.ascontiguousarray(a) for n, a in table.items()}, draft / examples.TABLE)
        store.write_manifest(draft, examples.KIND, {"encoder": encoder.digest})


def words_alone(reader, questions):
    """Each word's reading with its menu of meanings, and which candidates are right."""
    found = []
    for hearing, own in zip(reader.hear([q.sentence for q in questions]), questions, strict=True):
        reading = reader.word_at(hearing, hearing.focus)
        if any(c.sense.meaning for c in reading.listed) and own.labels not in ([NAME], [GRAMMAR]):
            found.append((reading, own.labels))
    readings = reader.weigh([(reading, preferred(reading.listed)) for reading, _ in found])
    return [
        (reading, np.array([is_right(c.sense, labels) for c in reading.candidates]))
        for reading, (_, labels) in zip(readings, found, strict=True)
        # A word of a phrase has no label of its own.
        if not any("_" in label.split("%")[0].split(".")[0] for label in labels)
    ]


def meaning_cases(reader, questions):
    for reading, right in words_alone(reader, questions):
        weighing = weighing_of(reading)
        if right[rivals := weighing.rivals].any():
            evidence = {name: own[rivals] for name, own in weighing.evidence.items()}
            yield one_of(evidence, right[rivals], weights.MEANINGS, 1)


def lacking_cases(reader, questions):
    """Those that lack their meaning are few, so others have theirs hidden."""
    marked, hidden = words_alone(reader, questions), []
    for reading, right in marked:
        if not reading.unlisted and reading.bar is not None:
            yield whether(doubts_of(reading), not right.any(), weights.LACKING)
            others = [
                c for c, is_meant in zip(reading.candidates, right, strict=True) if not is_meant
            ]
            if right.any() and any(candidate.sense.meaning for candidate in others):
                hidden.append((reading, others))
    for reading in reader.weigh(hidden):
        yield whether(doubts_of(reading), True, weights.LACKING, HIDDEN_SHARE)


def phrase_cases(reader, questions):
    heard = reader.hear([own.sentence for own in questions])
    for hearing, found, own in zip(heard, reader.phrases(heard), questions, strict=True):
        holding = {p: possible for p, possible in found.items() if hearing.focus in p.words}
        meant = [
            p
            for p, (r, _) in holding.items()
            if any(is_right(c.sense, own.labels) for c in r.listed)
        ]
        for phrase, (_, evidence) in holding.items():
            # A part of a longer phrase that is meant loses to it anyway.
            if not any(len(other.words) > len(phrase.words) for other in meant):
                yield whether(evidence, phrase in meant, weights.IDIOMS)


def fallback_bias(reader, questions):
    """The plain dictionary has today's meanings, so Wiktionary must seldom take its place."""
    right = [reading for reading, marks in words_alone(reader, questions) if marks[reading.best]]
    menus = [(own, [c for c in own.listed if c.sense.fallback]) for own in right]
    menus = [(reading, others) for reading, others in menus if others]
    evidence = map(fallback_evidence, (own for own, _ in menus), reader.weigh(menus))
    odds = [reader.weights.total(own | {"fallback.plain": 0}) for own in evidence]
    return -round(float(np.quantile(odds, 1 - GIVEN_UP)), 4) if odds else 0.0


def main(build, splits=("train", "dev")):
    models, paths = Models(), [build.plain, build.wordnet, build.downloaded_wiktionary]
    alone, both, every = (Dictionary(paths[:count], ReadOptions()) for count in (1, 2, 3))
    questions = asked(splits, build.data) + written_sentences("dev") * ("dev" in splits)
    questions = random.Random(0).sample(questions, len(questions))
    ordinary, fitted = [own for own in questions if own.draw == "random"], models.encoder.weights
    # Each reader is made anew, for the weights that were fitted before it.
    cases = [*meaning_cases(models.reader(both), questions)]
    cases += meaning_cases(models.reader(alone), questions[::3])
    fitted |= fit_weights(cases, weights.MEANINGS)
    cases = [*lacking_cases(models.reader(both), ordinary)]
    fitted |= fit_weights(
        [*cases, *lacking_cases(models.reader(alone), ordinary[::3])], weights.LACKING
    )
    fitted |= fit_weights([*phrase_cases(models.reader(every), questions)], weights.IDIOMS)
    fitted["fallback.plain"] = fallback_bias(models.reader(every), ordinary[::3])
    write_details(store.BUNDLED_ENCODER, models.encoder.details)
