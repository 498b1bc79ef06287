"""Labels corpus sentences with the dictionary sense that fits each best."""

import re
from collections import Counter, defaultdict

import numpy as np
import simplemma
from sklearn.linear_model import LogisticRegression

import glossator

OPEN_CLASSES = ["adjective", "adverb", "noun", "verb"]
# Against the log-probability of the part of speech:
FIT_WEIGHT, PRIOR_WEIGHT = 12, 0.7


def priors(found):
    """WordNet's counts, smoothed toward the order of the senses."""
    places, weights = Counter(), []
    for entry in found:
        places[entry.pos] += 1
        weights.append(entry.weight - 1 + 1 / places[entry.pos])
    return np.array(weights) / sum(weights)


def classes(found):
    return np.array([OPEN_CLASSES.index(e.pos) if e.pos in OPEN_CLASSES else 1 for e in found])


def targets_of(sentences):
    return [sentence.split("*")[1].rstrip(".,;:") for sentence in sentences]


def is_past(form):
    return simplemma.lemmatize(form, "en") != form and not form.endswith(("s", "ing", "er", "est"))


class Labeller:
    def __init__(self, vectors, senses, uses):
        """Words that have one part of speech show what the surroundings of each look like."""
        self.vectors, self.senses = vectors, senses
        # A contextual vector is the heads side by side; the last two read the neighbours.
        self.neighbours = -2 * (vectors.width("left") + 1)
        self.synonyms = defaultdict(list)
        for word, found in senses.items():
            for entry in found:
                self.synonyms[entry.gloss].append(word)
        shown = []
        for word, sentences in uses.items():
            shares = np.bincount(classes(senses[word]), priors(senses[word]))
            if shares.max() > 0.95:
                shown += [(sentence, shares.argmax()) for sentence in sentences[:10]]
        sentences, labels = zip(*shown, strict=True)
        features = self.grammar(sentences, glossator.contextual_vectors(sentences, vectors))
        self.tagger = LogisticRegression(class_weight="balanced", tol=1e-3).fit(features, labels)

    def grammar(self, sentences, contexts):
        endings = [
            [form.endswith("s"), form.endswith("ing"), is_past(form)]
            for form in targets_of(sentences)
        ]
        return np.hstack([8 * contexts[:, self.neighbours :], np.array(endings, np.float32)])

    def label(self, word, sentences):
        found = self.senses[word]
        if len(found) == 1 or not sentences:
            return [0] * len(sentences)
        described = [" ".join([*self.synonyms[e.gloss], e.gloss, e.example]) for e in found]
        # The headword is in every sense's examples, and would draw all the attention.
        again = re.compile(rf"(?<![*\w]){re.escape(word)}(?:e?s|e?d|ing)?\b", re.IGNORECASE)
        texts = sentences + [f"*{word}* {text.replace('*', '')}" for text in described]
        rows = glossator.contextual_vectors([again.sub("", text) for text in texts], self.vectors)
        contexts, glosses = np.split(rows, [len(sentences)])
        fit = contexts[:, : self.neighbours] @ glosses[:, : self.neighbours].T
        shares, kinds = priors(found), classes(found)
        usual = np.bincount(kinds, shares, len(OPEN_CLASSES))
        prior = np.log(self.parts_of_speech(sentences, contexts, usual)[:, kinds] + 1e-9)
        prior += PRIOR_WEIGHT * np.log(shares / usual[kinds])
        # Half of each gloss's mean fit is taken off: long, general glosses fit everything.
        return (FIT_WEIGHT * (fit - fit.mean(axis=0) / 2) + prior).argmax(axis=1).tolist()

    def parts_of_speech(self, sentences, contexts, usual):
        """Each use's probabilities. The prior of each form, such as `plants`, is found by EM."""
        evidence = self.tagger.predict_proba(self.grammar(sentences, contexts))
        forms = np.array(targets_of(sentences))
        alike, prior = forms[:, None] == forms, usual
        for _ in range(4):
            joint = evidence * prior
            joint /= joint.sum(axis=1, keepdims=True)
            prior = alike @ joint + usual
        return joint
