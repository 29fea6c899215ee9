"""Where a stopping rule would have fired on a list that is already labelled."""

from bisect import bisect_left
from copy import copy
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_confidence, as_labels, as_places, as_target, as_total
from satwidget.errors import SatwidgetError
from satwidget.stopping.forecasting import Forecast
from satwidget.stopping.known import KnownCases
from satwidget.stopping.proof import allowed_misses, recall_of
from satwidget.stopping.reading import Reading
from satwidget.stopping.wealth import Wealth
from satwidget.stopping.yields import Prior


def first_stop(
    labels: ArrayLike,
    total: int,
    *,
    target: float = 0.8,
    confidence: float = 0.95,
    rule: Literal["bound", "forecast"] = "bound",
    known: ArrayLike | None = None,
) -> int | None:
    """Find where a reading in ranked order would first have stopped, had it looked after every label.

    Neither rule is how a `Review` confirms. For that, see `simulate`.

    Parameters
    ----------
    labels : array-like of 0 and 1
        The labels of the top of the ranking, in order.
    total : int
        The number of records in the ranking, read or not.
    target : float, default 0.8
        The recall to reach.
    confidence : float, default 0.95
        How sure to be of it.
    rule : {"bound", "forecast"}, default "bound"
        "bound" stops once `recall_bound` reaches the target, which assumes that the ranking works. "forecast" stops
        once the forecast gives the target a probability of `confidence`, which proves nothing.
    known : array-like of int, optional
        The places of known cases in the ranking, from 0. If they are enough to prove the target, the stop is
        theirs, as in a review that never draws.

    Returns
    -------
    int or None
        The number of records read, or None if the rule does not stop within `labels`.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.stopping.first_stop([1] * 40 + [0] * 960, total=1000) < 500
    True
    >>> sw.stopping.first_stop([1] * 40 + [0] * 10, total=1000) is None
    True
    """
    if rule not in ("bound", "forecast") or (rule == "forecast" and known is not None):
        raise SatwidgetError('rule must be "bound" or, without known=, "forecast".')
    read = as_labels(labels)
    total, target, confidence = as_total(total, len(read)), as_target(target), as_confidence(confidence)
    if rule == "forecast":
        return first_likely(read, total, target, confidence)
    cases = None if known is None else KnownCases(as_places(known, total), target, confidence)
    if cases and cases.risk:
        return _first_by_cases(read, total, cases)
    return _first_by_bets(read, Wealth(total, 1 - confidence), target)


def first_likely(
    labels: NDArray[np.bool_], total: int, target: float, confidence: float, prior: Prior | None = None
) -> int | None:
    def likely(read: int) -> bool:
        return Forecast.from_the_top(labels[:read], total, prior).probability(target) >= confidence

    # Between two positives the evidence for a stop only grows, so it can be bisected.
    for start, following in pairwise([0, *(np.flatnonzero(labels) + 1).tolist(), len(labels) + 1]):
        if likely(following - 1):
            return start + bisect_left(range(start, following - 1), True, key=likely)
    return None


def first_dry_spell(labels: NDArray[np.bool_], length: int) -> int | None:
    """The number of records read when `length` negatives have first come in a row."""
    edges = np.concatenate([[-1], np.flatnonzero(labels), [len(labels)]])
    dry = np.flatnonzero(np.diff(edges) > length)
    return int(edges[dry[0]]) + 1 + length if len(dry) else None


def _first_by_bets(labels: NDArray[np.bool_], wealth: Wealth, target: float) -> int | None:
    def after(negatives: int) -> Wealth:
        later = copy(wealth)
        later.pass_negatives(negatives)
        return later

    def may_confirm(negatives: int) -> bool:
        """Unlike the bound, which falls back on a count if the bets are refuted, this stays true as more come."""
        return recall_of(wealth.found, max(after(negatives).largest_left, wealth.found)) >= target

    for place in [*np.flatnonzero(labels).tolist(), len(labels)]:
        negatives = place - wealth.read
        if may_confirm(negatives):
            by_count = wealth.possible - wealth.found - allowed_misses(wealth.found, target)
            for count in bisect_left(range(negatives), True, key=may_confirm), by_count:
                if 0 <= count <= negatives and recall_of(wealth.found, after(count).ceiling) >= target:
                    return wealth.read + count
        wealth.pass_negatives(negatives)
        if place < len(labels):
            wealth.pass_positive()
    return None


def _first_by_cases(labels: NDArray[np.bool_], total: int, cases: KnownCases) -> int | None:
    """Or by a count, if that is sooner. Their tally changes only with a positive, or with one of them."""
    found = np.append(0, np.cumsum(labels))
    by_count = np.flatnonzero(found >= cases.target * (found + total - np.arange(len(found))) - 1e-9)[:1].tolist()
    for read in (np.union1d(np.flatnonzero(labels), cases.records[cases.records < len(labels)]) + 1).tolist():
        missed = cases.tally(Reading.from_the_top(labels[:read], total)).most_missed(found[read])
        if missed is not None and recall_of(found[read], found[read] + missed) >= cases.target:
            return int(min(read, *by_count, total))
    return int(by_count[0]) if by_count else None
