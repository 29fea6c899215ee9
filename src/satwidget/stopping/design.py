"""A review's sampling design: what it is to prove, and by what means."""

from dataclasses import dataclass
from typing import Literal

from satwidget.stopping.curves import Ranking
from satwidget.stopping.known import KnownCases

#: "auto", or the share of turns that are draws.
AuditMode = float | Literal["auto"]


@dataclass(frozen=True)
class Design:
    """A live review, a simulation, the plan, the back-test and `verify` each work from one of these."""

    ranking: Ranking
    target: float
    confidence: float
    #: How many records from the top the claim is about, unless that is all of them.
    depth: int | None = None
    audit: AuditMode = "auto"
    known: KnownCases | None = None
    #: Whether every record's rank is known before any is read, as it is without a learner.
    is_fixed: bool = True

    @property
    def claimed(self) -> int:
        """How many records the claim is about."""
        return min(self.depth or self.ranking.total, self.ranking.total)

    @property
    def risk(self) -> float:
        """The audit's part of 1 - confidence."""
        return 1 - self.confidence - (self.known.risk if self.known else 0)
