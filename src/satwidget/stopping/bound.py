"""A lower bound on recall, from a confidence sequence by betting.

The construction follows Waudby-Smith and Ramdas, "Confidence sequences for sampling without replacement"
(2020). It assumes that the next record offered is at least as likely to be positive as a random unread one.

With N records, i read and r found, a candidate total of R positives puts that chance at q = (R - r) / (N - i)
or more. We bet on a lower rate p, chosen from the past alone: R's wealth is multiplied by p / q after a
positive and by (1 - p) / (1 - q) after a negative. R is struck out for good once its wealth reaches
1 / (1 - confidence), which by Ville's inequality happens to the true R with probability at most
1 - confidence. The bound is r over the largest R left.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget.checks import as_confidence, as_labels, as_total

# These choose p. They decide how much reading a stop costs, and have no bearing on validity.
RECENT_YIELD_SHARE = 0.55
LOWEST_P_OVER_Q = 0.05
HIGHEST_P_OVER_Q = 0.8


def recall_bound(labels: ArrayLike, total: int, *, confidence: float = 0.95) -> float:
    """The recall that is certain at `confidence`, however often it is asked for.

    `labels` are 0 or 1, in reading order. `total` counts all records, read or not.
    """
    read = as_labels(labels)
    return Bound(as_total(total, len(read)), as_confidence(confidence)).update(read).recall


class Wealth:
    """The wealth of every candidate total along one sequence of labels."""

    def __init__(self, labels: NDArray[np.bool_], bets: NDArray[np.bool_], total: int, confidence: float) -> None:
        self._steps = np.flatnonzero(bets)
        self._positive = labels[bets]
        self._found: NDArray[np.int64] = (np.cumsum(labels) - labels)[bets]
        self._unread = total - self._steps
        self._rate = _betting_rate(self._positive)
        self._log_limit = -np.log1p(-confidence)

    def struck_at(self, low: int, high: int) -> int | None:
        """Records read by the time all candidates from `low` to `high` are out. Exact if the two are equal.

        A larger total loses more on a positive and wins more on a negative. So no candidate in the range is
        poorer than one that loses like `high` and wins like `low`, and one pass can strike out thousands.
        """
        candidate = np.where(self._positive, high, low)
        q = np.clip((candidate - self._found) / self._unread, 1e-300, 1 - 1e-12)
        p = np.where(self._rate < q, np.clip(self._rate, LOWEST_P_OVER_Q * q, HIGHEST_P_OVER_Q * q), q)
        factor = np.where(self._positive, p / q, (1 - p) / (1 - q))
        rich = np.cumsum(np.log(factor)) >= self._log_limit
        return int(self._steps[rich.argmax()]) + 1 if rich.any() else None

    def largest_left(self, low: int, high: int) -> int | None:
        """The largest candidate from `low` to `high` that is not struck out.

        Wealth is not monotone in the candidate, so a bisection could miss one. This walks down from the top
        in strides that grow while whole ranges are out.
        """
        stride = 1
        while high >= low:
            start = max(low, high - stride + 1)
            if self.struck_at(start, high) is not None:
                high, stride = start - 1, stride * 2
            elif start == high:
                return high
            else:
                stride = max(1, (high - start + 1) // 4)
        return None


class Bound:
    """The bound of a review in progress. An update is quickest when it only adds labels to the last."""

    def __init__(self, total: int, confidence: float) -> None:
        self.total = total
        self.confidence = confidence
        self.found = 0
        #: The most positives that there can be, at this confidence.
        self.ceiling = total
        #: More positives have turned up than the bets allowed, so their assumption is in doubt.
        self.contradicted = False
        self._labels = self._bets = np.zeros(0, dtype=np.bool_)
        self._largest_left = total

    def update(self, labels: NDArray[np.bool_], bets: NDArray[np.bool_] | None = None, deferred: int = 0) -> "Bound":
        """Take the whole sequence so far.

        `bets` is false for records read out of turn, which leave the pool but are no evidence about it.
        `deferred` of the positives in `labels` are really undecided: they lose their bets, yet are not found.
        """
        bets = np.ones_like(labels) if bets is None else bets
        known = len(self._labels)
        extends = np.array_equal(labels[:known], self._labels) and np.array_equal(bets[:known], self._bets)
        at_most_found = int(labels.sum())
        found = at_most_found - deferred
        possible = at_most_found + self.total - len(labels)

        wealth = Wealth(labels, bets, self.total, self.confidence)
        left = wealth.largest_left(0, min(possible, self._largest_left) if extends else possible)
        assert left is not None, "a total of 0 places no bet"
        self._labels, self._bets, self._largest_left = labels, bets, left

        self.contradicted = left < found
        self.found = found
        self.ceiling = possible if self.contradicted else max(left, at_most_found)
        return self

    @property
    def recall(self) -> float:
        return self.found / self.ceiling if self.ceiling else 1.0


def _betting_rate(labels: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each record, a share of the yield in the latest half of those before it."""
    found = np.concatenate([[0], np.cumsum(labels)])
    before = np.arange(len(labels))
    half = before // 2
    rate = RECENT_YIELD_SHARE * (found[before] - found[half] + 0.5) / np.maximum(before - half, 1)
    return np.where(before > 0, rate, np.inf)
