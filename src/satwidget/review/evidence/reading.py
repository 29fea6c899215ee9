"""All that the proof takes from the log."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from satwidget.review.log.events import Imported
from satwidget.review.log.snapshot import Snapshot
from satwidget.stopping.design import Design
from satwidget.stopping.known import KnownCases
from satwidget.stopping.proof import Reading


@dataclass(frozen=True)
class Counts:
    """Records whose labels are not plain ones."""

    deferred: int
    disputed: int
    #: Chosen for a double review, with one label so far.
    unchecked: int
    #: Labelled in turn, but placing no bet yet. See `reading_of`.
    waiting: int
    imported: int
    #: Decided before the last notes were added.
    before_growth: int

    @classmethod
    def of(cls, snapshot: Snapshot, waiting: int) -> "Counts":
        verdicts, grown_at = snapshot.verdicts.values(), snapshot.grown_at
        unsettled = [verdict for verdict in verdicts if verdict.standing.label is None]
        disputed = sum(verdict.disputed for verdict in unsettled)
        return cls(
            deferred=len(unsettled) - disputed,
            disputed=disputed,
            unchecked=snapshot.unchecked,
            waiting=waiting,
            imported=sum(isinstance(verdict.standing, Imported) for verdict in verdicts),
            before_growth=sum(verdict.entered < grown_at for verdict in verdicts) if grown_at else 0,
        )


def reading_of(snapshot: Snapshot, is_positive: Mapping[str, bool]) -> tuple[Reading, int]:
    """The decided records in the order of their turns, and how many of them wait for an earlier turn that is open.

    Positives take longer to read. If later labels could bet meanwhile, they would be mostly negatives.
    """
    verdicts, count = snapshot.verdicts.values(), len(snapshot.verdicts)
    entered = np.fromiter((verdict.entered for verdict in verdicts), np.int64, count)
    order = np.argsort(entered)
    # Each is NaN where the verdict has None: it may be either, or it had no turn.
    positive = np.array([verdict.is_positive(is_positive) for verdict in verdicts], dtype=np.float64)[order]
    drawn = np.array([verdict.turn and verdict.turn.drawn for verdict in verdicts], dtype=np.float64)[order]
    in_turn = ~np.isnan(drawn) & (entered[order] > snapshot.grown_at)
    is_due = entered[order] < min((turn.number for turn in snapshot.open.values()), default=np.inf)
    bets = in_turn & is_due
    places = snapshot.ranks.places_of(np.fromiter(snapshot.verdicts, np.int64, count)[order])
    open_places = snapshot.ranks.places_of(list(snapshot.open))
    head = snapshot.settings.order.head(snapshot.chosen, open_places, snapshot.first_undecided)
    reading = Reading(places, positive == 1, np.isnan(positive), bets, bets & (drawn == 1), head)
    return reading, int((in_turn & ~is_due).sum())


def design_of(snapshot: Snapshot, reading: Reading) -> Design:
    """The review's sampling design with its known cases, unless notes were added, of which they are no sample."""
    if snapshot.known_outgrown or not len(snapshot.known):
        return snapshot.design
    places = np.sort(snapshot.ranks.places_of(snapshot.known))
    reachable = snapshot.settings.order.reachable(places, reading.records, snapshot.chosen)
    target = snapshot.target if snapshot.first_target is None else snapshot.first_target
    known = KnownCases(reachable, target, snapshot.design.confidence, len(places) - len(reachable))
    return replace(snapshot.design, known=known)
