"""Chooses among a use's candidates: the encoder's fit, a small prior, and "none of these"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from glossator.encoders.encoder import BAR_SCALE, KINDS
from glossator.reading.kinds import AT_NAME
from glossator.reading.menus import Facts, Menu
from glossator.reading.reading import Reading

Evidence = dict[str, np.ndarray]
_LEAST_CHANCE = 0.003  # of a kind, since dictionaries and treebanks class some words differently


def _first_of_each(scores: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """The row of the highest score in each run, where the runs begin at `firsts`."""
    tops = np.maximum.reduceat(scores, firsts).repeat(np.diff(firsts, append=len(scores)))
    return np.minimum.reduceat(
        np.where(scores == tops, np.arange(len(scores)), len(scores)), firsts
    )


class Weighing:
    """Many choices at once, with their candidates end to end. Their menus are of one sort.

    Where the menus are in meanings, each meaning's best-fitting sense is found first. These are
    the `rivals`, and the `evidence` then chooses among them.
    """

    def __init__(self, asked: Sequence[tuple[Reading, Menu]]) -> None:
        self.asked, self.menu = asked, asked[0][1]
        self.sizes = np.array([len(menu.facts) for _, menu in asked])
        self.firsts = self.sizes.cumsum() - self.sizes
        self.table = np.concatenate([menu.facts for _, menu in asked])
        self.kinds = np.array([reading.kinds for reading, _ in asked])
        layers = 1 + self.menu.in_meanings
        products = [(menu.vectors @ own.vector).reshape(layers, -1) for own, menu in asked]
        self.fits, self.meaning_fits = np.concatenate(products, 1)[[0, -1]]
        self.rivals = np.ones(len(self.fits), bool)
        self.evidence = self._of_written() if self.menu.written else self._of_listed()
        scores = self.menu.weights.total(self.evidence)
        if self.menu.in_meanings:
            self.rivals[:] = False
            self.rivals[_first_of_each(scores, np.flatnonzero(self.facts.opens_meaning))] = True
            self.evidence = self._of_meanings(self.evidence)
            scores = np.where(self.rivals, self.menu.weights.total(self.evidence), -np.inf)
        total = self._each(np.logaddexp, scores)
        # Among written glosses, "none of these" is a rival that scores 0.
        total = np.logaddexp(total, 0) if self.menu.written else total
        self.shares = np.exp(scores - self._spread(total))
        self.best = _first_of_each(scores, self.firsts)

    @property
    def facts(self) -> Facts:
        return Facts(*self.table.T[: -len(KINDS)])

    def _each(self, join: np.ufunc, rows: np.ndarray) -> np.ndarray:
        return join.reduceat(rows, self.firsts)

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return values.repeat(self.sizes, 0)

    def _of_written(self) -> Evidence:
        mean = self._spread(self._each(np.add, self.fits) / self.sizes)
        names = "generated.probability", "generated.strange", "generated.fluency"
        return dict(zip(names, self.table.T, strict=True)) | {
            "generated": np.ones(len(mean)),
            "generated.fit": self.fits - mean,
            "generated.mean": mean,
        }

    def _of_listed(self) -> Evidence:
        is_lower, facts = [reading.use.target.islower() for reading, _ in self.asked], self.facts
        served = np.vecdot(self.table[:, -len(KINDS) :], self._spread(self.kinds))
        return {
            "dictionary.fit": self.fits,
            "dictionary.kind": np.log(served + _LEAST_CHANCE),
            "dictionary.share": facts.share,
            "dictionary.special": facts.special,
            "dictionary.place": facts.place,
            "dictionary.inflected": facts.inflected,
            "dictionary.name": facts.name * self._spread(is_lower * (1 - self.kinds[:, AT_NAME])),
        }

    def _of_meanings(self, senses: Evidence) -> Evidence:
        facts = self.facts
        left_out = (1 - facts.covered) * (1 - facts.special)
        return {
            "meaning.examples": self.meaning_fits,
            "meaning.fit": self.fits,
            "meaning.kind": senses["dictionary.kind"],
            "meaning.share": facts.meaning_share,
            "meaning.inflected": facts.inflected,
            "meaning.name": senses["dictionary.name"],
            "meaning.own": facts.own,
            "meaning.bare": 1 - facts.shown,
            "meaning.bare.fit": (1 - facts.shown) * self.fits,
            "meaning.left_out": left_out,
            "meaning.left_out.share": left_out * facts.share,
            "dictionary.special": facts.special,
        }

    def doubts(self) -> Evidence:
        """The evidence that none of a dictionary's senses is meant. With no bar it is NaN."""
        bars, facts = np.array([reading.bar for reading, _ in self.asked], float), self.facts
        covered = self._each(np.maximum, self.table[:, -len(KINDS) :])
        found = {
            "": np.ones(len(bars)),
            ".margin": BAR_SCALE * (self._each(np.add, self.shares * self.fits) - bars),
            ".best": BAR_SCALE * (self._each(np.maximum, self.fits) - bars),
            ".size": np.log(self._each(np.add, self.rivals * 1.0)),
            ".kind": np.log(np.vecdot(covered, self.kinds) + _LEAST_CHANCE),
            ".name": facts.name[self.best] * self.kinds[:, AT_NAME],
        }
        if not self.menu.in_meanings:
            return {
                f"none{n}": own for n, own in (found | {".bare": facts.bare[self.best]}).items()
            }
        found |= {
            ".examples": BAR_SCALE * self._each(np.add, self.shares * self.meaning_fits),
            ".shown": self._each(np.add, self.shares * facts.shown),
            ".own": self._each(np.add, self.shares * facts.own),
            ".left_out": self._each(np.add, self.shares * (1 - facts.covered)),
        }
        return {f"lacking{name}": own for name, own in found.items()}

    def readings(self) -> Iterator[Reading]:
        margins = nones = np.zeros(len(self.asked))
        if not self.menu.written:
            doubts = self.doubts()
            unfit = (1 + np.tanh(self.menu.weights.total(doubts) / 2)) / 2
            margins = np.nan_to_num(
                doubts["lacking.margin" if self.menu.in_meanings else "none.margin"]
            )
            nones = np.fmax(unfit, [reading.unlisted for reading, _ in self.asked])
        columns = self.firsts, self.firsts + self.sizes, self.best - self.firsts, margins, nones
        for (reading, menu), first, end, best, margin, none in zip(
            self.asked, *(column.tolist() for column in columns), strict=True
        ):
            yield replace(
                reading,
                menu=menu,
                fits=self.fits[first:end],
                shares=self.shares[first:end],
                best=best,
                margin=margin,
                none=none,
                within=1.0,
            )


def choose(asked: Sequence[tuple[Reading, Menu]]) -> list[Reading]:
    """No choice depends on the others."""
    sorts = defaultdict(list)
    for pair in asked:
        sorts[pair[1].written, pair[1].in_meanings].append(pair)
    found = {sort: Weighing(own).readings() for sort, own in sorts.items()}
    return [next(found[menu.written, menu.in_meanings]) for _, menu in asked]


def weighing_of(reading: Reading) -> Weighing:
    """How one choice was made, for fitting the weights."""
    assert reading.menu
    return Weighing([(reading, reading.menu)])
