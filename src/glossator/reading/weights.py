"""How much each piece of evidence counts in each of the reader's decisions."""

import math
from collections.abc import Mapping
from typing import Any

# Calibration starts from these and is drawn back to them. Word vectors use them, and so does
# an encoder of an earlier release for any that it lacks.
SENSES = {
    "dictionary.fit": 8.0,
    "dictionary.kind": 0.5,  # the log-chance that the word is of a kind which has this sense
    "dictionary.share": 0.5,  # the logarithm of its weight in its dictionary
    "dictionary.special": 1.0,  # from a glossary beside a larger dictionary
    "dictionary.place": 0.3,
    "dictionary.inflected": 0.0,  # the target is another form of its word
    "dictionary.name": -3.0,  # a name, for a common word in lower case
}
MEANINGS = {
    "meaning.examples": 12.0,  # how like its examples the use is
    "meaning.fit": 8.0,  # that of its best sense
    "meaning.kind": 0.5,
    "meaning.share": 0.8,
    "meaning.inflected": 0.0,
    "meaning.name": -3.0,
    "meaning.own": 0.0,  # it covers no sense, so its fit is its hint's
    "meaning.bare": 2.0,  # it has no examples
    "meaning.bare.fit": 8.0,
    "meaning.left_out": -3.0,  # a sense that no meaning covers
    "meaning.left_out.share": 0.3,
}
WRITTEN = {
    "generated": -1.0,
    "generated.fit": 3.0,  # less the mean of the candidates'
    "generated.mean": 0.0,
    "generated.probability": 0.3,
    "generated.strange": 0.0,  # its word is rare
    "generated.fluency": 1.0,  # the mean log-probability of a piece
}
NONE = {
    "none": -1.5,
    "none.margin": -0.5,
    "none.best": -0.3,
    "none.size": 0.0,
    "none.kind": 0.0,  # the log-chance that the word is of a kind which has any of the senses
    "none.bare": 0.0,  # the best sense is a gloss alone, as in most glossaries
    "none.name": 0.0,
}
LACKING = {  # the same, for a word of the plain dictionary
    "lacking": -3.0,
    "lacking.margin": -0.3,
    "lacking.best": -0.2,
    "lacking.size": 0.0,
    "lacking.kind": 0.0,
    "lacking.name": 0.0,
    "lacking.examples": 0.0,
    "lacking.shown": 0.0,
    "lacking.own": 0.0,
    "lacking.left_out": 0.0,
}
PHRASES = {
    "phrase": 0.0,
    "phrase.link": 1.0,
    "phrase.margin": 0.3,
    "phrase.verb": 0.3,  # of a verb phrase: the log-chance that its first word is a verb
    "phrase.split": 0.0,
    "phrase.long": 0.0,  # more than two words
    "phrase.fallback": 0.0,
    "phrase.term": 6.0,  # a glossary lists a phrase because its texts use it
}
IDIOMS = {  # the same, where the plain dictionary is in use
    "idiom": -6.0,
    "idiom.link": 0.3,
    "idiom.margin": 0.1,
    "idiom.verb": 0.0,
    "idiom.split": 0.0,
    "idiom.long": 1.0,
    "idiom.slots": 0.0,
    "idiom.examples": 10.0,  # how like the examples of its best meaning the use is
    "idiom.literal": -1.0,  # it can be meant literally
    "idiom.literal.lead": 10.0,  # how much less like its literal examples the use is
    "idiom.left_out": 5.0,  # only another dictionary has it
    "idiom.left_out.link": 0.2,
    "idiom.left_out.margin": 0.1,
    "idiom.fallback": 0.0,
}
FALLBACK = {
    "fallback": -3.0,
    "fallback.none": 0.5,  # the log-odds that none of WordNet's senses is meant
    "fallback.lead": 1.0,  # how much better Wiktionary's senses fit
    "fallback.plain": 0.0,  # the plain dictionary has the word
    "fallback.twin": 0.0,  # how nearly they only reword one of WordNet's
}
NAMES = {"name.seen": 2.0, "name.odds": 1.0}  # for a word that had a capital earlier

THRESHOLDS = {
    "akin.above": 0.7,  # definitions that are this alike are related, in training too
    "groups.same": 0.88,  # two groups of uses have one meaning above this likeness
    "groups.unlisted": 0.85,  # the same, where no dictionary has the word
    # Each use's chance of none holds the prior that a meaning is seldom lacking, which a group
    # should pay only once. So a group is new above this mean.
    "groups.new": 0.3,
}
AKIN_ABOVE, GROUPS_SAME, GROUPS_UNLISTED, GROUPS_NEW = THRESHOLDS
USUAL = (
    SENSES | MEANINGS | WRITTEN | NONE | LACKING | PHRASES | IDIOMS | FALLBACK | NAMES | THRESHOLDS
)

# These are fitted for an encoder, and have no usual value.
USUAL_FIT = "usual.fit"  # the median of a use's best fit
UNFIT_BELOW = "unfit.below"
SAME_ABOVE = "same.above"  # the likeness of two uses
NONSENSE_BELOW = "nonsense.below"  # a written gloss of a rare word is withheld below this score
DRAFT_ABOVE = "draft.above"  # the score at which a gloss of CAMF's becomes a definition
SURE_ABOVE = "sure.above"  # the score that a written gloss needs, not to be called unsure
NEEDED = {*USUAL, SAME_ABOVE}
"""What the manifest of a new encoder must have."""


class Weights(dict[str, float]):
    def __init__(self, fitted: Mapping[str, float]) -> None:
        super().__init__(USUAL | dict(fitted))

    def total(self, evidence: Mapping[str, Any]) -> Any:
        """A number, or an array if the evidence is."""
        return sum([self[name] * value for name, value in evidence.items()])


def logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))
