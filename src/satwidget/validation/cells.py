"""How many cases there are in a part of the cohort, going by the sample's records in it.

The interval is a mid-p one. For a single stratum, that draws the rate from Beta(x + 1, n - x) half of the time and from
Beta(x, n - x + 1) otherwise, as if one more record had been read and had been a case or not. Over several strata the
records keep their weights, as in a Bayesian bootstrap, and there is still just one such record. So thin strata do not
pile up a prior. The cases among the unread are then drawn at that rate, which leaves no doubt once all are read.

An exact interval, which is Clopper and Pearson's for a single stratum, takes that record as a case for the high end and
as none for the low end.

Records on which several algorithms agree differ greatly from those on which they do not, and it is known how many there
are of each. So a pattern of flags has a rate of its own, once enough of it is read.
"""

from dataclasses import dataclass

import numpy as np

from satwidget.validation.strata import Flags, Integers, Numbers

#: Patterns with fewer cases than this, or fewer others, share one rate. So few say little of how far off their own is.
FEWEST_FOR_A_RATE = 5


@dataclass(frozen=True, eq=False)
class Cell:
    """The arrays have a number for each stratum. A plan's counts are expected ones, and so not whole."""

    size: int
    positive: Numbers
    negative: Numbers
    #: Drawn, and then deferred or disputed.
    unsure: Numbers
    #: The sizes of the whole strata, and how many of their records are decided, and unsure.
    stratum_sizes: Numbers
    stratum_decided: Numbers
    stratum_unsure: Numbers
    #: Strata with the same flags have the same number. So do all, unless the cell is made of whole strata.
    patterns: Integers
    #: Its records in strata that have had no draw.
    unseen: int = 0

    @property
    def cases(self) -> float:
        """The estimate, for which an unsure record is an unread one. It is NaN if there is nothing to go on."""
        decided = self.positive + self.negative
        weights, unread = self._weights(self.stratum_decided), self.size - decided.sum()
        if not unread:
            return float(self.positive.sum())
        if not weights @ decided:
            weights = np.ones(len(decided))
        return float(self.positive.sum() + unread * (weights @ self.positive) / (weights @ decided or np.nan))

    def extremes(self, random: np.random.RandomState, count: int, *, exact: bool) -> list[Numbers]:
        """Draws of the number of cases, or else two lots of them: for the low end of an interval, and for the high end.

        Those have none of the unsure and the unseen records as a case, and all.
        """

        def draws(positive: Numbers, negative: Numbers, is_high: bool) -> Numbers:
            further = np.full(count, int(is_high)) if exact else random.permutation(np.arange(count) % 2)
            return self._draws(positive, negative, further, random)

        fewest = draws(self.positive, self.negative + self.unsure, False)
        if exact or self.unsure.any():
            return [fewest, draws(self.positive + self.unsure, self.negative, True) + self.unseen]
        return [fewest, fewest + self.unseen] if self.unseen else [fewest]

    def _weights(self, read: Numbers) -> Numbers:
        """For how many unread records each that is read stands."""
        unread = np.maximum(self.stratum_sizes - read, 0)
        return np.asarray(np.divide(unread, read, out=np.zeros(len(read)), where=read > 0))

    def _draws(self, positive: Numbers, negative: Numbers, is_case: Integers, random: np.random.RandomState) -> Numbers:
        """`is_case` says for each draw what the further record is. It joins the first of the pools."""
        unread, count = max(round(self.size - self.unseen - positive.sum() - negative.sum()), 0), len(is_case)
        weights = self._weights(self.stratum_decided + self.stratum_unsure)
        parts = weights * (positive + negative)
        if not parts.any():
            return np.asarray(positive.sum() + unread * is_case)
        total, pools = np.full(count, positive.sum()), self._pools(parts > 0)
        first = parts * pools[0]
        further = random.choice(weights, count, p=first / first.sum()) * random.standard_exponential(count)
        for pool in pools:
            cases, others = (_weighted(weights, read * pool, random, count) for read in (positive, negative))
            own = further if pool is pools[0] else 0
            rates = (cases + is_case * own) / (cases + others + own)
            total += random.binomial(round(unread * (parts @ pool) / parts.sum()), rates.clip(0, 1))
        return total

    def _pools(self, is_open: Flags) -> list[Flags]:
        """The strata that share a rate, of those with records both read and unread. The thin patterns come first."""
        cases, others = (np.bincount(self.patterns, read)[self.patterns] for read in (self.positive, self.negative))
        pools = np.where(np.minimum(cases, others) >= FEWEST_FOR_A_RATE, self.patterns, -1)
        return [is_open & (pools == pool) for pool in sorted(set(pools[is_open].tolist()))]


def _weighted(weights: Numbers, read: Numbers, random: np.random.RandomState, count: int) -> Numbers:
    """Draws of the total weight of some records."""
    draws = (weight * random.standard_gamma(some, count) for weight, some in zip(weights, read, strict=True) if some)
    return sum(draws, np.zeros(count))
