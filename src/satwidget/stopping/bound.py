"""A lower bound on recall that holds at every look: the positives found, over the largest total left by the bets."""

import math
from copy import copy
from functools import lru_cache
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_confidence, as_labels, as_total
from satwidget.stopping.wealth import Wealth

#: The yield counts as rising once the positives' mean rank is this many standard errors past the middle.
RISING = 1.0

_lock = Lock()


def recall_bound(labels: ArrayLike, total: int, *, confidence: float = 0.95) -> float:
    """Give a lower confidence bound on recall, which holds however often you ask for it.

    You may call it after every label, and stop as soon as it reaches your target. It assumes that each record read
    was at least as likely to be positive as a random unread one. If the positives seem to come late and not early,
    it counts every unread record as a possible positive.

    Parameters
    ----------
    labels : array-like of 0 and 1
        The labels so far, in the order of reading. A call that adds labels to those of the last carries on from it,
        and so is quick.
    total : int
        The number of records, read or not.
    confidence : float, default 0.95
        The probability that the bound is right at every look: at least 0.5, and below 1.

    Returns
    -------
    float
        The share of all positives that has been found at least, from 0 to 1.

    References
    ----------
    Waudby-Smith and Ramdas, "Confidence sequences for sampling without replacement" (2020).

    Examples
    --------
    Forty positives at the top of 1,000 records prove little. The negatives that follow them prove more.

    >>> import satwidget as sw
    >>> round(sw.stopping.recall_bound([1] * 40 + [0] * 20, total=1000), 2)
    0.09
    >>> round(sw.stopping.recall_bound([1] * 40 + [0] * 400, total=1000), 2)
    0.85
    """
    read = as_labels(labels)
    with _lock:
        return _running(as_total(total, len(read)), 1 - as_confidence(confidence)).update(read).recall


@lru_cache(maxsize=4)
def _running(total: int, risk: float) -> "Bound":
    return Bound(total, risk)


class Bound:
    """The bound of a review in progress, wrong with a probability of at most `risk`.

    With `at_random`, the records that place bets were drawn at random, so the assumption needs no watching.
    """

    def __init__(self, total: int, risk: float, *, at_random: bool = False) -> None:
        self._at_random = at_random
        self._fresh = Wealth(total, risk)
        #: The labels and bets of the last update.
        self._seen: tuple[bytes, bytes] | None = None
        self._restart()

    def __copy__(self) -> "Bound":
        twin = object.__new__(Bound)
        vars(twin).update(vars(self), wealth=copy(self.wealth))
        return twin

    def update(self, labels: NDArray[np.bool_], bets: NDArray[np.bool_] | None = None, deferred: int = 0) -> "Bound":
        """Take the whole sequence so far. Only what it adds to the last is worked through, if it extends that.

        `bets` is false for records read out of turn, which leave the pool but are no evidence about it.
        `deferred` of the positives in `labels` are really undecided: they lose their bets, yet are not found.
        """
        sequence = labels.tobytes(), b"\1" * len(labels) if bets is None else bets.tobytes()
        seen, self._seen = self._seen, None
        # `_seen` stays None if this is interrupted, so that the next update starts afresh.
        if seen is None or not all(map(bytes.startswith, sequence, seen)):
            self._restart()
        start = self.wealth.read
        for rank in [*(np.flatnonzero(labels[start:]) + start).tolist(), len(labels)]:
            self.add_negatives(rank - start, None if bets is None else bets[start:rank])
            if rank < len(labels):
                self.add_positive(bets is None or bool(bets[rank]))
            start = rank + 1
        self._seen, self._deferred = sequence, deferred
        return self

    def add_negatives(self, count: int, bets: NDArray[np.bool_] | None = None) -> None:
        placed = count if bets is None else int(np.count_nonzero(bets))
        self.wealth.pass_negatives(count, None if placed == count else bets)
        self._bets += placed

    def add_positive(self, bet: bool = True) -> None:
        self.wealth.pass_positive(bet)
        if bet:
            self._rank_sum += self._bets + 0.5
            self._bets += 1
            self._lost += 1

    @property
    def found(self) -> int:
        return self.wealth.found - self._deferred

    @property
    def rise(self) -> float:
        return rise_of(self._rank_sum, self._lost, self._bets)

    @property
    def doubted(self) -> bool:
        """Whether the labels look as if the ranking kept its positives for last."""
        return not self._at_random and self.rise > RISING

    @property
    def by_bets(self) -> int:
        """The most positives that the bets allow. They say nothing if that is fewer than have turned up."""
        largest = self.wealth.largest_left
        return largest if largest >= self.wealth.found else self.wealth.possible

    @property
    def ceiling(self) -> int:
        """The most positives that there can be. In doubt, that is all the found and all the unread."""
        return self.wealth.possible if self.doubted else self.by_bets

    @property
    def recall(self) -> float:
        return recall_of(self.found, self.ceiling)

    def _restart(self) -> None:
        self.wealth = copy(self._fresh)
        self._bets = self._lost = self._deferred = 0
        self._rank_sum = 0.0


def rise_of(rank_sum: float, positives: int, records: int) -> float:
    """How late the positives came, in standard errors of a random order's mean rank."""
    return (rank_sum / (positives * records) - 0.5) * math.sqrt(12 * positives) if positives else math.inf


def recall_of(found: int, positives: int) -> float:
    """`found` as a share of `positives`. With no positives at all none is missed, so it is 1."""
    return found / positives if positives else 1.0
