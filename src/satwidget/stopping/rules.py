"""Where a stopping rule would have fired on a list that is already labelled."""

from bisect import bisect_left
from copy import copy
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_confidence, as_labels, as_places, as_target, as_total
from satwidget.errors import SatwidgetError
from satwidget.stopping.bound import Bound, recall_of
from satwidget.stopping.forecasting import Forecast, Prior
from satwidget.stopping.known import KnownCases


def first_stop(
    labels: ArrayLike,
    total: int,
    *,
    target: float = 0.8,
    confidence: float = 0.95,
    rule: Literal["bound", "forecast"] = "bound",
    known: ArrayLike | None = None,
) -> int | None:
    """The number of records read when `rule` first fires, or None if it does not within `labels`.

    "bound" fires when `recall_bound` reaches `target`, and "forecast" when the posterior probability of the
    target reaches `confidence`. The answer is the one that a check after every label would give.

    `known` are the places of known cases in the ranking, from 0. They join the bound, as they do in a review.
    """
    if rule not in ("bound", "forecast") or (rule == "forecast" and known is not None):
        raise SatwidgetError('rule must be "bound" or, without known=, "forecast".')
    read = as_labels(labels)
    total, target, confidence = as_total(total, len(read)), as_target(target), as_confidence(confidence)
    if rule == "forecast":
        return first_likely(read, total, target, confidence)
    if known is None:
        return _first_by_bets(read, total, target, 1 - confidence, None)
    cases = KnownCases(as_places(known, total), target, confidence)
    by_known = _first_by_known(read, cases)
    by_bets = _first_by_bets(read[:by_known], total, target, 1 - confidence - cases.risk, cases)
    return by_known if by_bets is None else by_bets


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


def _first_by_bets(
    labels: NDArray[np.bool_], total: int, target: float, risk: float, known: KnownCases | None
) -> int | None:
    bound = Bound(total, risk)

    def after(negatives: int) -> Bound:
        later = copy(bound)
        later.add_negatives(negatives)
        return later

    def stands(at: Bound) -> bool:
        read = labels[: at.wealth.read]
        disputed = known is not None and known.tally(read, np.zeros_like(read)).share_found < target
        return (recall_of(at.found, at.wealth.possible) if disputed else at.recall) >= target

    def worth_a_look(at: Bound) -> bool:
        """Unlike `stands`, this stays true as more negatives come."""
        ceiling = at.wealth.possible if at.doubted else max(at.wealth.largest_left, at.found)
        return recall_of(at.found, ceiling) >= target

    for place in [*np.flatnonzero(labels).tolist(), len(labels)]:
        negatives = place - bound.wealth.read
        last = after(negatives)
        if worth_a_look(last):
            first = bisect_left(range(negatives), True, key=lambda count: worth_a_look(after(count)))
            # A stop that does not stand there needs the count, or a known case that turns out negative.
            by_count = bound.wealth.possible - int(bound.found / target + 1e-9)
            cases = [] if known is None else (known.places + 1 - bound.wealth.read).tolist()
            for count in sorted([first, by_count, *cases]):
                if first <= count <= negatives and stands(after(count)):
                    return bound.wealth.read + count
        bound = last
        if place < len(labels):
            bound.add_positive()
    return None


def _first_by_known(labels: NDArray[np.bool_], known: KnownCases) -> int | None:
    if not known.risk:
        return None
    # The tally changes only at a positive or at a known case.
    changes = np.union1d(np.flatnonzero(labels), known.places[known.places < len(labels)]) + 1
    for read in changes[changes > known.places[0]].tolist():
        tally = known.tally(labels[:read], np.zeros(read, dtype=np.bool_))
        if tally.ceiling is not None and not tally.unfit and labels[:read].sum() <= tally.ceiling:
            return int(read)
    return None
