"""Where a stopping rule would have fired on a list that is already labelled."""

from bisect import bisect_left
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget.checks import as_confidence, as_labels, as_target, as_total
from satwidget.errors import SatwidgetError
from satwidget.stopping.bound import Wealth
from satwidget.stopping.forecasting import Forecast


def first_stop(
    labels: ArrayLike,
    total: int,
    *,
    target: float = 0.8,
    confidence: float = 0.95,
    rule: Literal["bound", "forecast"] = "bound",
) -> int | None:
    """The number of records read when `rule` first fires, or None if it does not within `labels`.

    "bound" fires when `recall_bound` reaches `target`, and "forecast" when the posterior probability of the
    target reaches `confidence`. The answer is the one that a check after every label would give.
    """
    rules = {"bound": _first_confirmed, "forecast": _first_likely}
    if rule not in rules:
        raise SatwidgetError('rule must be "bound" or "forecast".')
    read = as_labels(labels)
    return rules[rule](read, as_total(total, len(read)), as_target(target), as_confidence(confidence))


def _first_confirmed(labels: NDArray[np.bool_], total: int, target: float, confidence: float) -> int | None:
    every = np.ones_like(labels)
    for start, end, found in _stretches(labels):
        tolerated = int(found / target + 1e-9)
        # From here on the unread records are too few to matter, whatever the bets say.
        certain = max(start, found + total - tolerated)
        last = min(end, certain)

        def confirmed(read: int, found: int = found, tolerated: int = tolerated) -> bool:
            wealth = Wealth(labels[:read], every[:read], total, confidence)
            return (
                wealth.struck_at(tolerated + 1, tolerated + 1) is not None
                and wealth.largest_left(tolerated + 1, found + total - read) is None
            )

        if last == certain or confirmed(last):
            read = start + bisect_left(range(start, last), True, key=confirmed)
            wealth = Wealth(labels[:read], every[:read], total, confidence)
            if wealth.largest_left(found, tolerated) is not None:
                return read
            if last == certain:
                return certain
    return None


def _first_likely(labels: NDArray[np.bool_], total: int, target: float, confidence: float) -> int | None:
    def likely(read: int) -> bool:
        return Forecast(labels[:read], total).probability(target) >= confidence

    for start, end, _ in _stretches(labels):
        if likely(end):
            return start + bisect_left(range(start, end), True, key=likely)
    return None


def _stretches(labels: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """For each count of positives found: the first and last number of records read with it, and the count.

    Within a stretch only negatives arrive, so the evidence for a stop only grows, and it can be bisected.
    """
    starts = [0, *(np.flatnonzero(labels) + 1).tolist(), len(labels) + 1]
    return [(start, following - 1, found) for found, (start, following) in enumerate(pairwise(starts))]
