"""A lower bound on recall from the falling yield of a ranked reading. It assumes that the ranking works.

No review confirms by it. It is a figure of the back-test, and is what trails of format 1 may rest on.
"""

from copy import copy
from functools import lru_cache
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_confidence, as_labels, as_total
from satwidget.stopping.proof import recall_of
from satwidget.stopping.wealth import Wealth

_lock = Lock()


def recall_bound(labels: ArrayLike, total: int, *, confidence: float = 0.95) -> float:
    """Give a lower confidence bound on recall from the falling yield, provided that the ranking works.

    It holds however often you ask for it, but only if each record read was at least as likely to be positive as a
    random unread one. That is so for a random order. A ranker that is blind to some positives breaks it, and nothing
    in the labels shows that. A `Review` confirms without this assumption, and `simulate` plays one.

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
    """The bound along a reading, wrong with a probability of at most `risk` if the ranking works."""

    def __init__(self, total: int, risk: float) -> None:
        self._fresh = Wealth(total, risk)
        #: The labels and bets of the last update.
        self._seen: tuple[bytes, bytes] | None = None
        self.wealth = copy(self._fresh)

    def update(self, labels: NDArray[np.bool_], bets: NDArray[np.bool_] | None = None) -> "Bound":
        """Take the whole sequence so far. Only what it adds to the last is worked through, if it extends that.

        `bets` is false for records read out of turn, which leave the pool but are no evidence about it.
        """
        sequence = labels.tobytes(), b"\1" * len(labels) if bets is None else bets.tobytes()
        seen, self._seen = self._seen, None
        # `_seen` stays None if this is interrupted, so that the next update starts afresh.
        if seen is None or not all(map(bytes.startswith, sequence, seen)):
            self.wealth = copy(self._fresh)
        start = self.wealth.read
        for rank in [*(np.flatnonzero(labels[start:]) + start).tolist(), len(labels)]:
            self.wealth.pass_negatives(rank - start, None if bets is None else bets[start:rank])
            if rank < len(labels):
                self.wealth.pass_positive(bets is None or bool(bets[rank]))
            start = rank + 1
        self._seen = sequence
        return self

    @property
    def recall(self) -> float:
        return recall_of(self.wealth.found, self.wealth.ceiling)
