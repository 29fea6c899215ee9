"""What a review has proven: the bets, the known cases and the audit, taken together and set against each other."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from satwidget.stopping import audit
from satwidget.stopping.bound import RISING, Bound, recall_of, rise_of
from satwidget.stopping.known import KnownCases, Tally

Route = Literal["ranking", "known cases", "audit", "count"]
#: Why the ranking is not trusted: its positives came late, or the audit disagrees.
Doubt = Literal["rising", "audit"]


@dataclass(frozen=True, eq=False)
class Reading:
    """The records that are labelled or deferred, by their places in the ranking, in the order first decided."""

    records: NDArray[np.int64]
    positive: NDArray[np.bool_]
    deferred: NDArray[np.bool_]
    #: Offered by the queue and, of those, drawn by the audit.
    in_turn: NDArray[np.bool_]
    drawn: NDArray[np.bool_]
    #: The first record that is neither labelled nor deferred.
    head: int

    @classmethod
    def from_the_top(cls, positive: NDArray[np.bool_]) -> "Reading":
        """The reading of somebody who labelled the top of the ranking in order, with no audit."""
        none = np.zeros(len(positive), dtype=np.bool_)
        return cls(np.arange(len(positive)), positive, none, ~none, none, len(positive))

    def by_rank(self, values: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`values`, one for each record read, laid out along the ranking down to the head."""
        passed = self.records < self.head
        laid = np.zeros(self.head, dtype=np.bool_)
        laid[self.records[passed]] = values[passed]
        return laid


@dataclass(frozen=True)
class Proven:
    recall: float
    #: What that rests on. A "count" takes every unread record as positive.
    route: Route
    doubt: Doubt | None
    #: What the bets would prove, were there no doubt and no known case still unread.
    claimed: float
    #: See `Bound.rise` and `Wealth.restarts`.
    rise: float
    restarts: int
    #: What the audit's draws prove alone, if there are any.
    by_audit: float | None
    known: Tally | None


class Proof:
    """Follows one review. Bets cover its first `ranked` records; any other is positive until labelled negative."""

    def __init__(
        self, total: int, ranked: int, confidence: float, known: KnownCases | None = None, *, at_random: bool = False
    ) -> None:
        self._total, self._ranked = total, ranked
        #: Their places may be replaced between updates, as long as their risk stays.
        self.known = known
        risk = 1 - confidence - (known.risk if known else 0)
        self.bound = Bound(ranked, risk, at_random=at_random)
        self._audit = Bound(ranked, risk, at_random=True)

    def update(self, reading: Reading) -> Proven:
        """Place the bets of `reading` that are new since the last update, and say what is proven."""
        covered = reading.records < self._ranked
        suspect, deferred = (reading.positive | reading.deferred)[covered], int(reading.deferred[covered].sum())
        return self.judge(reading, self.bound.update(suspect, reading.in_turn[covered], deferred))

    def judge(self, reading: Reading, bound: Bound) -> Proven:
        """What is proven by `reading`, whose bets `bound` has placed. This is the one rule that confirms a stop."""
        covered, suspect = reading.records < self._ranked, reading.positive | reading.deferred
        positive, in_turn, drawn = reading.positive[covered], reading.in_turn[covered], reading.drawn[covered]
        deferred = int(reading.deferred[covered].sum())
        found, at_least = int(reading.positive.sum()), int(suspect.sum())
        outside = self._total - self._ranked - int((~suspect[~covered]).sum())
        top = reading.by_rank(reading.positive)
        tally = self.known.tally(top, reading.by_rank(reading.deferred)) if self.known else None

        by_bets = bound.by_bets
        doubt: Doubt | None = "rising" if bound.doubted and not _falls_by_rank(reading) else None
        outdone = audit.outdoes_ranking(positive, drawn, in_turn & ~drawn)
        if outdone or audit.exceeds(by_bets, self._ranked, positive, drawn):
            doubt = "audit"

        claimed = recall_of(found, by_bets + outside)
        recalls: dict[Route, float] = {"count": recall_of(found, at_least + self._total - len(suspect))}
        if doubt is None:
            recalls["ranking"] = min(claimed, tally.share_found if tally else 1.0)
        by_audit = None
        if drawn.any():
            by_audit = recall_of(found, self._audit.update(suspect[covered], drawn, deferred).ceiling + outside)
            # Never above what the bets claim, or a false doubt would give a second chance to be wrong.
            recalls["audit"] = min(by_audit, claimed)
        if tally and tally.ceiling is not None and tally.ceiling >= found and not tally.unfit:
            recalls["known cases"] = recall_of(found, max(tally.ceiling, at_least))
        route = max(recalls, key=recalls.__getitem__)
        return Proven(recalls[route], route, doubt, claimed, bound.rise, bound.wealth.restarts, by_audit, tally)


def _falls_by_rank(reading: Reading) -> bool:
    """Labels that placed no bet, such as imported ones, can still show that the ranking puts positives first."""
    places = np.flatnonzero(reading.by_rank(reading.positive | reading.deferred))
    return not reading.in_turn.all() and rise_of(float((places + 0.5).sum()), len(places), reading.head) < -RISING
