"""The bets behind `recall_bound`, after Waudby-Smith and Ramdas, "Confidence sequences for sampling without
replacement" (2020).

With N records, i read and r found, a candidate total of R positives gives the next record a chance of at least
q = (R - r) / (N - i) of being positive. Each candidate stakes a share s of its wealth on a negative, so that its
wealth is multiplied by 1 - s after a positive and by 1 + s q / (1 - q) after a negative. It is struck out for good
once its wealth reaches 1 / risk, which by Ville's inequality happens to the true total with probability at most
`risk`.

Stakes are set at the start of a *round*, which ends with a positive or after a few percent more records.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# These set the stakes. They decide how much reading a stop costs, and have no bearing on validity.
ROUND_DIVISOR = 32
LARGEST_STAKE = 0.96
CAUTION = 130.0
ROOM_AT_LAST_CHANCE = 0.1
ROOM_PAST_80 = 0.4
ROOM_PAST_95 = 0.15
PRIOR_POSITIVES = 0.75

#: Totals are candidates one by one up to this many, and in blocks of this share of their size beyond.
RESOLUTION = 1000


class Wealth:
    """The wealth of every candidate that is still in, along one sequence of labels.

    No array is changed in place, so a shallow copy is a snapshot.
    """

    def __init__(self, total: int, risk: float) -> None:
        self.total = total
        self.read = self.found = 0
        self._log_limit = -math.log(risk)
        # Sums of the 4th and 16th powers of the ranks of the positives: see `_recent_yield`.
        self._powers = (0.0, 0.0)
        self._admit_all()

    @property
    def possible(self) -> int:
        """The total if every unread record were positive."""
        return self.found + self.total - self.read

    @property
    def largest_left(self) -> int:
        """The largest total that is possible and not struck out. Wealth is not monotone in the total."""
        # A total of 0 stakes nothing, so it is always left.
        left = np.flatnonzero((self._now() < self._log_limit) & (self._lowest <= self.possible))
        return min(int(self._highest[left[-1]]), self.possible)

    @property
    def ceiling(self) -> int:
        """The most positives that the bets allow. They say nothing if that is fewer than have turned up."""
        largest = self.largest_left
        return largest if largest >= self.found else self.possible

    def pass_negatives(self, count: int, bets: NDArray[np.bool_] | None = None) -> None:
        """Take `count` negatives in a row. Those that `bets` marks false leave the pool without a bet."""
        done = 0
        while done < count:
            step = min(count - done, self.round_ends - self.read)
            unread = self.total - self.read
            if bets is None:
                self._won += step
                self._unread_sum += step * unread - step * (step - 1) // 2
            else:
                with_bet = np.flatnonzero(bets[done : done + step])
                self._won += len(with_bet)
                self._unread_sum += len(with_bet) * unread - int(with_bet.sum())
            self.read += step
            done += step
            if self.read == self.round_ends:
                self._end_round()

    def pass_positive(self, bet: bool = True) -> None:
        self.found += 1
        self._powers = self._powers[0] + (self.read + 0.5) ** 4, self._powers[1] + (self.read + 0.5) ** 16
        self.read += 1
        self._end_round(lost=bet)
        if self._highest[-1] < self.found:
            # The true total is struck out, which is the very event that `risk` paid for. A new start adds nothing.
            self._admit_all()

    def _admit_all(self) -> None:
        self._lowest, self._highest = _candidates(self.total)
        self._log_wealth = np.zeros(len(self._lowest))
        self._start_round()

    def _now(self) -> NDArray[np.float64]:
        """Log wealth. The log of a win is convex in the records unread, so their mean never overstates it."""
        if not self._won:
            return self._log_wealth
        negatives_unread = np.maximum(self._unread_sum / self._won - self._left, 0.5)
        return np.asarray(self._log_wealth + self._won * np.log1p(self._staked / negatives_unread))

    def _end_round(self, *, lost: bool = False) -> None:
        log_wealth = self._now()
        kept = np.flatnonzero((log_wealth < self._log_limit) & (self._lowest <= self.possible))
        if lost:
            log_wealth = log_wealth + np.log1p(-self._stakes)
        self._log_wealth, self._lowest, self._highest = log_wealth[kept], self._lowest[kept], self._highest[kept]
        self._start_round()

    def _start_round(self) -> None:
        """Stake much where the recent yield is well under q, and where few positives can still come in time.

        A candidate R holds up a stop only while fewer than the target's share of R are found. So it bets as if no
        more than the `spare` positives will come that keep it short of the next usual target.
        """
        unread = self.total - self.read
        self.round_ends = self.read + max(1, min(self.read, unread) // ROUND_DIVISOR)
        self._won, self._unread_sum = 0, 0.0
        self._left = np.maximum(self._lowest - self.found, 1e-9)
        share = (self.found + 1e-6) / np.maximum(self._lowest, 1)
        target = np.where(share < 0.8, 0.8, np.where(share < 0.9, 0.9, 0.95))
        spare = np.ceil(target * self._lowest - 1e-6) - 1 - self.found
        room = np.where(share < 0.8, 1, ROOM_PAST_80) * (spare + ROOM_AT_LAST_CHANCE) / self._left
        room[spare < 0] = ROOM_PAST_95
        yield_over_q = self._recent_yield() * unread / self._left
        self._stakes = LARGEST_STAKE / (1 + CAUTION * yield_over_q * (yield_over_q * room) ** 2)
        self._staked = self._stakes * self._left

    def _recent_yield(self) -> float:
        """The mean of two weighted yields, which look back over about a fifth and a seventeenth of the reading."""
        now = self.read + 1.0
        return ((5 * self._powers[0] / now**4 + 17 * self._powers[1] / now**16) / 2 + PRIOR_POSITIVES) / now


@lru_cache(maxsize=8)
def _candidates(total: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The two ends of each block of totals.

    A block bets as its lowest total does. Any higher one makes a positive likelier, so the proof covers it too.
    """
    starts = [0]
    while starts[-1] <= total:
        starts.append(starts[-1] + max(1, starts[-1] // RESOLUTION))
    edges = np.array(starts, dtype=np.float64)
    return edges[:-1], edges[1:] - 1
