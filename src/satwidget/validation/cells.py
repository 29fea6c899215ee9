"""How many cases there are in a part of the cohort, going by the sample's records in it.

The interval is a mid-p one. For a single stratum, that draws the rate from Beta(x + 1, n - x) half of the time and from
Beta(x, n - x + 1) otherwise, as if one more record had been read and had been a case or not. Over several strata the
records keep their weights, as in a Bayesian bootstrap, and there is still just one such record. So thin strata do not
pile up a prior. The cases among the unread are then drawn at that rate, which leaves no doubt once all are read.
"""

from dataclasses import dataclass

import numpy as np

from satwidget.validation.strata import Numbers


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

    def extremes(self, random: np.random.RandomState, count: int) -> list[Numbers]:
        """Draws of the number of cases. If any records are unsure or unseen: with none of them a case, and with all."""
        fewest = self._draws(self.positive, self.negative + self.unsure, random, count)
        if self.unsure.any():
            return [fewest, self._draws(self.positive + self.unsure, self.negative, random, count) + self.unseen]
        return [fewest, fewest + self.unseen] if self.unseen else [fewest]

    def _weights(self, read: Numbers) -> Numbers:
        """For how many unread records each that is read stands."""
        unread = np.maximum(self.stratum_sizes - read, 0)
        return np.asarray(np.divide(unread, read, out=np.zeros(len(read)), where=read > 0))

    def _draws(self, positive: Numbers, negative: Numbers, random: np.random.RandomState, count: int) -> Numbers:
        unread = round(self.size - self.unseen - positive.sum() - negative.sum())
        weights = self._weights(self.stratum_decided + self.stratum_unsure)
        parts = weights * (positive + negative)
        rates = (np.arange(count) % 2).astype(np.float64)
        random.shuffle(rates)
        if parts.any():
            further = random.choice(weights, count, p=parts / parts.sum()) * random.standard_exponential(count)
            cases, others = (_weighted(weights, read, random, count) for read in (positive, negative))
            rates = (cases + rates * further) / (cases + others + further)
        return np.asarray(positive.sum() + random.binomial(max(unread, 0), rates.clip(0, 1)))


def _weighted(weights: Numbers, read: Numbers, random: np.random.RandomState, count: int) -> Numbers:
    """Draws of the total weight of some records."""
    draws = (weight * random.standard_gamma(some, count) for weight, some in zip(weights, read, strict=True) if some)
    return sum(draws, np.zeros(count))
