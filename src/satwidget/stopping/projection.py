"""What each proof is expected to cost, given the positives expected along the ranking."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtr, ndtri, xlogy

from satwidget.stopping.curves import Numbers, ranks_across
from satwidget.stopping.known import known_to_find
from satwidget.stopping.wealth import Wealth

POINTS = 60


@dataclass(frozen=True, eq=False)
class Gain:
    """The positives expected down to each of the ascending `ranks`, the last of which is the end of the ranking."""

    ranks: NDArray[np.int64]
    found: Numbers

    @classmethod
    def assumed(cls, total: int, prevalence: float, auc: float) -> "Gain":
        """The gain curve of a ranker whose scores are normal, with one variance, in positives and in negatives."""
        cutoffs = np.linspace(12, -8, 4001)
        found = prevalence * total * ndtr(math.sqrt(2) * ndtri(auc) - cutoffs)
        ranks = ranks_across(total, POINTS)
        return cls(ranks, np.interp(ranks, found + (1 - prevalence) * total * ndtr(-cutoffs), found))

    @property
    def total(self) -> int:
        return int(self.ranks[-1])

    @property
    def positives(self) -> float:
        return float(self.found[-1])

    def reaching(self, recalls: Numbers) -> Numbers:
        """The rank at which each recall is reached."""
        return first_reaching(self.ranks, self.found / max(self.positives, 1e-300), recalls)

    def bound_by_bets(self, wealth: Wealth, outside: int = 0) -> Numbers:
        """The bound at each rank, for bets that stand at `wealth` at the first. `outside` records count as missed."""
        # Records that were read out of turn are passed on the way down without being read again.
        pace = (wealth.total - wealth.read) / max(self.total - self.ranks[0], 1)
        records = np.diff(np.round((self.ranks - self.ranks[0]) * pace)).astype(int).tolist()
        positives = np.diff(np.round(self.found - self.found[0])).astype(int).tolist()
        bound = np.ones(len(self.ranks))
        for at, (count, found) in enumerate([(0, 0), *zip(records, positives, strict=True)]):
            wealth = wealth.expecting(count, min(found, count)) if count else wealth
            bound[at] = wealth.found / max(wealth.largest_left + outside, wealth.found, 1)
            if bound[at] == 1:
                break
        return bound

    def cost_by_bets(self, targets: Numbers, confidence: float) -> Numbers:
        bound = self.bound_by_bets(Wealth(self.total, 1 - confidence))
        return first_reaching(self.ranks, bound, targets)

    def cost_by_known(self, known: int, target: float, confidence: float) -> float:
        """The median rank of the case that completes the proof. NaN if they are too few, or more than there are."""
        to_find = known_to_find(known, target, confidence)
        if to_find is None or known > self.positives:
            return math.nan
        return float(self.reaching(betaincinv(to_find, known - to_find + 1, 0.5)))

    def cost_by_audit(self, target: float, confidence: float) -> float:
        """The records to read: down the ranking to the best point, then at random until the draws alone confirm.

        Against m positives left where there are really L, the best bets gain m - L - L log(m / L) in log wealth
        each time that the unread records shrink by a factor of e.
        """
        left = self.positives - self.found
        ruled_out = np.floor(self.found / target) + 1 - np.floor(self.found)
        gain = np.where(ruled_out > left, ruled_out - left + xlogy(left, left / ruled_out), 0)
        unread = (self.total - self.ranks) * np.exp(math.log(1 - confidence) / np.maximum(gain, 1e-9))
        return float(math.ceil(self.total - unread.max()))


def first_reaching(ranks: NDArray[np.int64], values: Numbers, levels: Numbers) -> Numbers:
    """The first rank at which `values` come up to each level, between the given points. The last, if never."""
    values = np.maximum.accumulate(values)
    after = np.minimum(np.searchsorted(values, levels), len(values) - 1)
    before = np.maximum(after - 1, 0)
    part = np.clip((levels - values[before]) / np.maximum(values[after] - values[before], 1e-12), 0, 1)
    return np.asarray(np.ceil(ranks[before] + part * (ranks[after] - ranks[before])))
