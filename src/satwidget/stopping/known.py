"""Proof by known cases, after Lewis, Yang and Frieder, "Certifying one-phase technology-assisted reviews" (2021).

If k known cases are a random sample of all positives, then a share t of the positives lies above the j-th of them
in the ranking, except with a probability of at most P(Binomial(k, t) >= j). That holds for any ranking.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from satwidget._checks import as_confidence, as_target
from satwidget.errors import SatwidgetError
from satwidget.stopping.reading import Mark, Reading

#: The known cases' part of the risk, 1 - confidence. The audit keeps the rest.
SHARE_OF_RISK = 0.9
MOST_KNOWN = 1_000_000
#: Known cases are unfit once their mean place among the positives is this many standard errors early (p = 0.01).
TOO_EARLY = 2.33


def known_needed(target: float = 0.8, confidence: float = 0.95, *, spare: int = 0) -> int:
    """Work out how many known cases it takes to confirm a recall.

    Known cases are positives that you know of from elsewhere, such as a registry. If they are a random sample of all
    positives, reading down the ranking past enough of them proves the recall.

    Parameters
    ----------
    target : float, default 0.8
        The recall to confirm.
    confidence : float, default 0.95
        How sure to be of it.
    spare : int, default 0
        How many of the cases may stay unread. With none, the reading goes on to the very last, however low it ranks.

    Returns
    -------
    int
        The fewest cases that will do.

    Notes
    -----
    Finding j of k cases confirms the target t once P(Binomial(k, t) >= j) is at most 0.9 (1 - confidence), and
    j >= k t + 1. The other tenth of the risk is kept for the audit.

    References
    ----------
    Lewis, Yang and Frieder, "Certifying one-phase technology-assisted reviews" (2021).

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.stopping.known_needed(0.8)
    14
    >>> sw.stopping.known_needed(0.8, spare=2)
    30
    """
    target, confidence = as_target(target), as_confidence(confidence)
    if not isinstance(spare, Integral) or spare < 0:
        raise SatwidgetError("spare must be a whole number, 0 or more.")
    fewest = bisect_left(
        range(MOST_KNOWN + 1), True, key=lambda known: _suffices(known - spare, known, target, confidence)
    )
    if fewest > MOST_KNOWN:
        raise SatwidgetError("No set of known cases can confirm that. Lower the target.")
    return fewest


def known_to_find(known: int, target: float, confidence: float) -> int | None:
    """How many of `known` cases confirm `target`, or None if even all of them cannot."""
    count = bisect_left(range(known + 1), True, key=lambda count: _suffices(count, known, target, confidence))
    return count if count <= known else None


def _suffices(count: int, known: int, target: float, confidence: float) -> bool:
    # From one past the mean, the binomial tail also bounds that of a sample without replacement (Hoeffding 1956).
    return count >= known * target + 1 and bdtrc(count - 1, known, target) <= SHARE_OF_RISK * (1 - confidence)


@dataclass(frozen=True)
class Tally:
    """Where the known cases stand."""

    #: Those that the reading has not shown to be negative, and those of them that have come up as positive.
    cases: int
    found: int
    negative: int
    #: Those that the ranked queue has yet to come to.
    unread: int
    to_find: int | None
    #: The place in the ranking, from 0, of the one that completes the proof, if enough can still come up.
    last: int | None
    #: The most positives that there can be, once it is complete.
    ceiling: int | None
    #: They rank higher than the other positives, so they are no random sample.
    unfit: bool

    def most_missed(self, found: int) -> int | None:
        """What they prove, once so many positives are `found` in all. More than their ceiling refutes them."""
        return None if self.ceiling is None or self.ceiling < found or self.unfit else self.ceiling - found


@dataclass(frozen=True, eq=False, repr=False)
class KnownCases:
    """Their `records`, and the one target that they were set to prove."""

    records: NDArray[np.int64]
    target: float
    confidence: float

    @property
    def risk(self) -> float:
        """What they take of 1 - confidence: nothing, if they are too few to prove anything."""
        enough = known_to_find(len(self.records), self.target, self.confidence) is not None
        return SHARE_OF_RISK * (1 - self.confidence) if enough else 0.0

    def tally(self, reading: Reading, *, is_fixed: bool = True) -> Tally:
        """A case comes up when the ranked queue offers it. One that is imported or looked up stays among the cases.

        In an order that `is_fixed`, such a case comes up too once every record above it has been read.
        """
        places = np.sort(reading.ranks.places_of(self.records))
        marks, passed = reading.marks_at(places), places < reading.head
        skipped = reading.places[reading.has(Mark.PRESUMED)].min(initial=reading.total) if is_fixed else 0
        counts = (marks & int(Mark.POSITIVE) != 0) & ((marks & int(Mark.RANKED) != 0) | (places < skipped))
        found, hopeful = places[passed & counts], places[counts | (marks == 0)]
        negative = int(np.count_nonzero(passed & (marks & int(Mark.NEGATIVE) != 0)))
        cases = len(places) - negative
        to_find = known_to_find(cases, self.target, self.confidence)
        last = ceiling = None
        if to_find is not None and to_find <= len(hopeful):
            last = int(hopeful[to_find - 1])
            if last < reading.head:
                ceiling = int(np.count_nonzero(reading.places[reading.has(Mark.SUSPECT)] <= last) / self.target + 1e-9)
        unfit = _earliness(np.searchsorted(reading.positives, found), reading.found(reading.head)) > TOO_EARLY
        return Tally(cases, len(found), negative, int(np.count_nonzero(marks == 0)), to_find, last, ceiling, unfit)


def _earliness(ranks: NDArray[np.intp], positives: int) -> float:
    """Wilcoxon's rank-sum statistic, in standard errors, for `ranks` among as many `positives`."""
    if len(ranks) in (0, positives):
        return 0.0
    variance = (positives + 1) * (positives - len(ranks)) / (12 * len(ranks))
    return float((positives - 1) / 2 - ranks.mean()) / math.sqrt(variance)
