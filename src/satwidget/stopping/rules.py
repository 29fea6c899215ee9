"""Where a stopping rule would have fired on a list that is already labelled."""

from bisect import bisect_left
from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_confidence, as_labels, as_places, as_target, as_total
from satwidget.errors import SatwidgetError
from satwidget.stopping.bound import Bound, recall_of
from satwidget.stopping.design import Design
from satwidget.stopping.forecasting import Forecast, Prior
from satwidget.stopping.known import KnownCases
from satwidget.stopping.proof import Reading


def first_stop(
    labels: ArrayLike,
    total: int,
    *,
    target: float = 0.8,
    confidence: float = 0.95,
    rule: Literal["bound", "forecast"] = "bound",
    known: ArrayLike | None = None,
) -> int | None:
    """Find where a review would first have stopped, had it looked after every label.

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
        "bound" stops where a live review says "confirmed". "forecast" stops once the forecast gives the target a
        probability of `confidence`, which proves nothing.
    known : array-like of int, optional
        The places of known cases in the ranking, from 0. They join the bound, as they do in a review.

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
    return _first_confirmed(read, Design(total, total, confidence, known=cases), target)


def first_likely(
    labels: NDArray[np.bool_], total: int, target: float, confidence: float, prior: Prior | None = None
) -> int | None:
    def likely(read: int) -> bool:
        return Forecast(labels[:read], total, prior=prior).probability(target) >= confidence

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


def _first_confirmed(labels: NDArray[np.bool_], design: Design, target: float) -> int | None:
    """The proof of a live review decides. To save time, it is asked only where its answer may have changed."""
    proof = design.new_proof()
    bound = proof.bound
    for place in [*np.flatnonzero(labels).tolist(), len(labels)]:
        negatives = place - bound.wealth.read
        last = _after(bound, negatives)
        counts = set(_by_known_cases(bound, negatives, design.known))
        if _may_confirm(last, target):
            counts.update(_by_bets(bound, negatives, target))
        for count in sorted(counts):
            read = bound.wealth.read + count
            if proof.judge(Reading.from_the_top(labels[:read]), _after(bound, count)).recall >= target:
                return read
        bound = last
        if place < len(labels):
            bound.add_positive()
    return None


def _by_bets(bound: Bound, negatives: int, target: float) -> Iterator[int]:
    """After how many of the next `negatives` the bets, or else a count of the unread, first allow the target."""
    yield bisect_left(range(negatives), True, key=lambda count: _may_confirm(_after(bound, count), target))
    if 0 <= (by_count := bound.wealth.possible - int(bound.found / target + 1e-9)) <= negatives:
        yield by_count


def _by_known_cases(bound: Bound, negatives: int, known: KnownCases | None) -> Iterator[int]:
    """Their tally changes only with a positive, which has just been read, or with a case that is labelled negative."""
    if known is not None:
        yield 0
        yield from (count for count in (known.places + 1 - bound.wealth.read).tolist() if 0 < count <= negatives)


def _may_confirm(bound: Bound, target: float) -> bool:
    """The bets confirm only if this is true, and it stays true as more negatives come."""
    ceiling = bound.wealth.possible if bound.doubted else max(bound.wealth.largest_left, bound.found)
    return recall_of(bound.found, ceiling) >= target


def _after(bound: Bound, negatives: int) -> Bound:
    later = copy(bound)
    later.add_negatives(negatives)
    return later
