"""Fits the weights by which `find` and `similar` rank senses, into the guesser's manifest."""

import json
import random
from dataclasses import replace
from itertools import chain

import numpy as np
from building import entries_of, some
from decoder.english_senses import CROSS_REFERENCE, shortened, usable
from encoder.english_meanings import read_meanings
from encoder.found_uses import Graph
from guesser.data import read_descriptions

import glossator
from glossator.corpus.concordance import Concordance
from glossator.encoders import guessing
from glossator.files import store
from glossator.find import finder as find
from glossator.find import similar
from glossator.find.search import Filters
from glossator.progress import silent
from glossator.training.calibration import Case, fit_weights

REMEMBERED = 120
RARE_DESCRIPTIONS, WITH_NO_DICTIONARY, UNKNOWN_WORDS = 250, 200, 400


def fitted(asked, usual):
    """`asked` has the evidence for each question, and a test of whether a sense is right."""
    cases, total = [], 0
    for evidence, is_right in asked:
        total += 1
        if any(right := [is_right(sense) for sense in evidence]):
            rows = [[row[name] for name in usual] for row in evidence.values()]
            cases.append(Case(np.array(rows, float), np.array(right)))
    weights = fit_weights(cases, usual)
    for name, own in (("usual", usual), ("fitted", weights)):
        first = sum(case.right[(case.features @ list(own.values())).argmax()] for case in cases)
        print(f"{name}: first for {first / total:.1%}, offered for {len(cases) / total:.1%}")
    return weights


def descriptions(build, finder, graph, chance):
    """Everyday ones, and Wiktionary's glosses of WordNet's words that the guesser lacks.

    Some are WordNet's own glosses, half remembered.
    """
    alone = glossator.Finder(finder.models, dictionary="")
    dev = [pair for pair in read_descriptions()[1] if finder.dictionary.senses(pair[0])]
    rare = [
        (entry.word, shortened(entry.gloss))
        for entry in entries_of(build.wiktionary)
        if entry.word in graph.of_word and entry.word not in finder.search.rows
        if usable(entry) and not CROSS_REFERENCE.search(entry.gloss)
    ]
    lone = [own for own in graph.synsets.values() if len(own.words) == 1 and own.words[0].islower()]
    lone = [own for own in some(chance, lone, 20 * REMEMBERED) if len(own.gloss.split()) > 4]
    remembered = [
        (own.words[0], " ".join(w for w in shortened(own.gloss).split() if chance.random() < 0.8))
        for own in [own for own in lone if finder.dictionary.senses(own.words[0])][:REMEMBERED]
    ]
    pairs = [(finder, pair) for pair in dev + some(chance, rare, RARE_DESCRIPTIONS) + remembered]
    pairs += [(alone, pair) for pair in some(chance, dev, WITH_NO_DICTIONARY)]
    for own, (word, text) in pairs:
        yield own.evidence(text, Filters()), lambda sense, word=word: sense.word.lower() == word


def kindred(word, graph):
    """The keys of its synonyms, and of broader, sister and derived senses."""
    names = graph.of_word[word]
    broader = graph.linked(names, "@", "&", "+", "\\")
    near = names | broader | graph.linked(broader, "@", "&", "~")
    return {graph.key(own, name) for name in near for own in graph.synsets[name].words}


def disguised(uses, chance):
    word = "".join(
        map(chance.choice, (["z", "bl", "sn", "v", "gl"], "aiou", ["rp", "x", "mb", "zz"]))
    )
    return [replace(use, target=word, lemma=None) for use in uses]


def unknown_words(build, finder, graph, chance):
    """Words that the guesser never saw, in one to five sentences. Half are disguised."""
    listed = json.loads((build.work / "guesser-data" / "words.json").read_text())
    corpus = Concordance([build.wikipedia], "en", "utf-8", silent)
    words = [w for w in corpus.vocabulary(8) if len(graph.of_word.get(w, ())) == 1 and w.isalpha()]
    words = [w for w in words if w not in finder.search.rows and w not in listed["held_out"]]
    hinter, count = similar.Hinter(finder.search), 0
    for word in chance.sample(words, len(words)):
        uses = [c.use for c in corpus.sample(word, 8)[1] if c.use.target.islower()]
        if len(uses) >= 5 and (count := count + 1) <= UNKNOWN_WORDS:
            uses, keys = uses[: chance.choice([1, 3, 5])], kindred(word, graph)
            if count % 2:
                uses = disguised(uses, chance)
            evidence = {s: row for s, row in hinter.evidence(uses).items() if s.word != word}
            yield evidence, lambda sense, keys=keys: sense.id in keys
        if count > UNKNOWN_WORDS:
            return


def everyday_words(build, finder, chance):
    """Disguised, in the sentences of one of their meanings."""
    hinter = similar.Hinter(finder.search)
    for meaning in some(chance, read_meanings(build.wordnet), UNKNOWN_WORDS):
        uses = disguised(meaning.uses[:3], chance)
        own = meaning.entry
        yield hinter.evidence(uses), lambda s, own=own: s.word == own.word or s.gloss == own.gloss


def main(build):
    finder, chance = glossator.Finder(dictionary=build.wordnet), random.Random(0)
    shared = build, finder, Graph(build.wordnet), chance
    details = store.read_details(store.BUNDLED_GUESSER, guessing.KIND, guessing.Details)
    details.weights = fitted(descriptions(*shared), find.USUAL_WEIGHTS)
    unknown = chain(unknown_words(*shared), everyday_words(build, finder, chance))
    details.weights |= fitted(unknown, similar.USUAL_WEIGHTS)
    store.write_manifest(store.BUNDLED_GUESSER, guessing.KIND, details, ("torch",))
