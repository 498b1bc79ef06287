"""Chooses among a use's candidates: the encoder's fit, and a small prior beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from glossator.dictionary.offence import label_of
from glossator.dictionary.types import Candidate
from glossator.encoders.encoder import Encoder
from glossator.text.target import Use
from glossator.text.tokens import WORD

# What calibration starts from and is drawn back to. An uncalibrated encoder uses these.
USUAL_WEIGHTS = {
    "dictionary.fit": 8.0,
    "dictionary.share": 0.5,  # the logarithm of its weight in its dictionary
    "dictionary.special": 1.0,  # from a glossary beside a larger dictionary
    "dictionary.place": 0.3,
    "dictionary.inflected": 0.0,  # the target is another form of its word
    "dictionary.phrasal": 1.5,  # a verb phrase that reaches beyond the target
    "dictionary.compound": 1.5,  # any other such phrase
    "dictionary.name": -3.0,  # a name, for a target in lower case
    "dictionary.capital": 1.5,  # a name, for a target with a capital inside its sentence
    "generated": -1.0,
    "generated.fit": 3.0,  # less the mean of the candidates'
    "generated.mean": 0.0,
    "generated.probability": 0.3,
    "generated.strange": 0.0,  # its word is rare
    "generated.fluency": 1.0,  # the mean log-probability of a piece
}
# Thresholds that are fitted for an encoder. One that has none flags and hides nothing.
UNFIT_BELOW = "unfit.below"  # a use's `own_fit`
USUAL_FIT = "usual.fit"  # the median of its best fit
NONSENSE_BELOW = "nonsense.below"  # the score of CAMF's gloss for a rare word
UNSURE_BELOW, _JUNK_BELOW, _USUAL_TOP = 0.5, 0.05, 3
_UNUSUAL_BY, _MENUS_KEPT = 5, 12_000
_MODIFIERS, _FOR_MODIFIERS = ("adjective", "adverb"), 0.03  # these fit even their own senses less


@dataclass(frozen=True)
class Gloss:
    """`because` holds the context words without which this gloss would score lower.

    `label` is how its dictionary marks it as offensive, if it does.
    """

    text: str
    score: float
    origin: Literal["generated", "dictionary"]
    lemma: str
    pos: str
    because: list[str]
    id: str | None = None
    source: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    label: str = ""


@dataclass(frozen=True)
class _Menu:
    """What does not depend on the context, and so serves every use of a word."""

    vectors: np.ndarray
    evidence: np.ndarray
    prior: np.ndarray
    unusual: list[bool]
    allowance: np.ndarray


@dataclass(frozen=True)
class Choice:
    """A use's candidates, which are all a dictionary's or all written, and how each fits."""

    use: Use
    candidates: Sequence[Candidate]
    fits: np.ndarray
    menu: _Menu
    weights: dict[str, float]
    vector: np.ndarray

    @property
    def unfit(self) -> bool:
        """Whether it fits none of a dictionary's senses."""
        least = self.weights.get(UNFIT_BELOW)
        return least is not None and not self.written and self.own_fit < least

    @property
    def own_fit(self) -> float:
        """The best in a sense encoder's first half, which leaves the sentence's topic out."""
        half = len(self.vector) // 2
        return float((self.vectors[:, :half] @ self.vector[:half] + self.menu.allowance).max())

    @property
    def written(self) -> bool:
        return self.candidates[0].sense.id is None

    @property
    def vectors(self) -> np.ndarray:
        return self.menu.vectors

    def _of_fits(self, fits: np.ndarray) -> dict[str, np.ndarray]:
        if self.written:
            return {"generated.fit": fits - fits.mean(), "generated.mean": fits.mean(keepdims=True)}
        return {"dictionary.fit": fits}

    def evidence(self) -> np.ndarray:
        """A row for each candidate, in the order of USUAL_WEIGHTS."""
        return self.menu.evidence + _table(self._of_fits(self.fits), len(self.fits))

    def _scores(self, fits: np.ndarray) -> np.ndarray:
        return sum(
            (self.weights[name] * own for name, own in self._of_fits(fits).items()), self.menu.prior
        )

    def log_odds(self, fits: np.ndarray) -> np.ndarray:
        """That each is right. Among written glosses, "none of these" is a rival that scores 0."""
        scores = self._scores(fits)
        whole = np.logaddexp.reduce(scores, initial=0 if self.written else -np.inf)
        return scores - whole - np.log(np.maximum(-np.expm1(scores - whole), 1e-12))

    def best(self) -> tuple[int, float]:
        """The row and score of the first of `glosses`, quickly, for a dictionary's senses."""
        if len(self.fits) == 1:
            return 0, 1.0
        scores = (self.menu.prior + self.weights["dictionary.fit"] * self.fits).tolist()
        top = max(scores)
        return scores.index(top), round(1 / sum([math.exp(score - top) for score in scores]), 4)

    def glosses(self, because: Sequence[list[str]] = ()) -> list[Gloss]:
        """Best first."""
        odds, found = self.log_odds(self.fits), []
        for row in np.argsort(-odds, kind="stable"):
            sense, score = self.candidates[row].sense, float(np.exp(-np.logaddexp(0, -odds[row])))
            origin: Literal["generated", "dictionary"] = (
                "generated" if self.written else "dictionary"
            )
            words = because[row] if because else []
            names = sense.word, sense.pos, words, sense.id, sense.source, dict(sense.fields)
            found.append(Gloss(sense.gloss, round(score, 4), origin, *names, label_of(sense)))
        least = self.weights.get(NONSENSE_BELOW, 0) * self.candidates[0].strange
        return [gloss for gloss in found if gloss.score >= least]


def _table(columns: dict[str, np.ndarray], rows: int) -> np.ndarray:
    table = np.zeros((rows, len(USUAL_WEIGHTS)))
    for at, name in enumerate(USUAL_WEIGHTS):
        if name in columns:
            table[:, at] = columns[name]
    return table


def _case_of(use: Use) -> tuple[float, bool]:
    """How far the target is in lower case, and whether it has a capital that says something."""
    if use.target.islower():
        return 0.25 if not use.before[:1].isupper() and use.sentence.islower() else 1, False
    return 0, not use.sentence.isupper() and bool(WORD.search(use.before))


def _evidence(candidates: Sequence[Candidate], lower: float, capital: bool) -> np.ndarray:
    senses = [candidate.sense for candidate in candidates]
    if senses[0].id is None:
        columns = {
            "generated": np.ones(len(senses)),
            "generated.probability": np.log([sense.weight + 1e-12 for sense in senses]),
            "generated.strange": np.array([candidate.strange for candidate in candidates]),
            "generated.fluency": np.array([candidate.fluency for candidate in candidates]),
        }
        return _table(columns, len(senses))
    # Each dictionary's commonest sense starts level, whatever the scale of its weights.
    heaviest = {sense.source: sense.weight for sense in sorted(senses, key=lambda s: s.weight)}
    wider = np.array([candidate.wider for candidate in candidates])
    verbs = np.array([sense.pos == "verb" for sense in senses])
    names = np.array([sense.is_name for sense in senses])
    columns = {
        "dictionary.share": np.log([sense.weight / heaviest[sense.source] for sense in senses]),
        "dictionary.special": np.array([sense.special for sense in senses]),
        "dictionary.place": -np.log([sense.place for sense in senses]),
        "dictionary.inflected": np.array([candidate.inflected for candidate in candidates]),
        "dictionary.phrasal": wider & verbs,
        "dictionary.compound": wider & ~verbs,
        "dictionary.name": names * lower,
        "dictionary.capital": names & capital,
    }
    return _table(columns, len(senses))


def _unusual(candidates: Sequence[Candidate]) -> list[bool]:
    """Whether each is far rarer than another sense of its word and part of speech."""
    senses = sorted((candidate.sense for candidate in candidates), key=lambda sense: sense.weight)
    heaviest = {(sense.word, sense.pos, sense.source): sense.weight for sense in senses}
    return [
        _UNUSUAL_BY * c.sense.weight <= heaviest[c.sense.word, c.sense.pos, c.sense.source]
        for c in candidates
    ]


def choose(
    encoder: Encoder,
    uses: Sequence[Use],
    candidates: Sequence[Sequence[Candidate]],
    kept: dict[Any, Any] | None = None,
) -> Iterator[Choice | None]:
    """None for a use that has no candidate. `kept` saves work for a caller that asks often."""
    weights = USUAL_WEIGHTS | encoder.weights
    asked = [
        (use, (tuple(own), *_case_of(use)))
        for use, own in zip(uses, candidates, strict=True)
        if own
    ]
    kept = {} if kept is None else kept
    menus = {key: kept.pop(key, None) for key in {key: 0 for _, key in asked}}
    if new := [key for key, menu in menus.items() if not menu]:
        rows = {id(c.sense): c.sense for own, *_ in new for c in own}
        vectors = dict(zip(rows, encoder.senses(list(rows.values())), strict=True))
        order = np.array([weights[name] for name in USUAL_WEIGHTS])
        for key in new:
            table, evidence = np.stack([vectors[id(c.sense)] for c in key[0]]), _evidence(*key)
            allowance = _FOR_MODIFIERS * np.array([c.sense.pos in _MODIFIERS for c in key[0]])
            menus[key] = _Menu(table, evidence, evidence @ order, _unusual(key[0]), allowance)
    kept |= menus  # as the newest
    for key in list(islice(kept, max(len(kept) - _MENUS_KEPT, 0))):
        del kept[key]
    found = zip(asked, encoder.uses([use for use, _ in asked]) if asked else (), strict=True)
    for own in candidates:
        if own:
            (use, key), vector = next(found)
            yield Choice(use, own, menus[key].vectors @ vector, menus[key], weights, vector)
        else:
            yield None


def choose_each(
    encoder: Encoder, uses: Sequence[Use], candidates: Sequence[Candidate]
) -> list[Choice]:
    """For uses that share their candidates. Empty if there are none."""
    return list(filter(None, choose(encoder, uses, [candidates] * len(uses))))


def pooled(choices: Sequence[Choice]) -> Choice:
    """For several uses of one meaning, by their mean fit. It speaks of the first."""
    fits, vector = np.mean([c.fits for c in choices], 0), np.mean([c.vector for c in choices], 0)
    return replace(choices[0], fits=fits, vector=vector)


def worth_showing(glosses: list[Gloss], top: int | None) -> list[Gloss]:
    """The best and its serious rivals. Only `top` brings a dictionary's unlikely senses too."""
    rivals = [gloss for gloss in glosses[1:] if gloss.score >= _JUNK_BELOW or (top and gloss.id)]
    return (glosses[:1] + rivals)[: top or _USUAL_TOP]
