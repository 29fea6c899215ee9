"""A review's sampling design: when it draws a record at random, and what its labels then prove."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from satwidget.stopping.audit import Audit, draw
from satwidget.stopping.known import KnownCases
from satwidget.stopping.proof import Proof


class Pick(NamedTuple):
    """The record for a turn of the queue, and whether it was drawn at random."""

    record: int
    drawn: bool


@dataclass(frozen=True)
class Design:
    """A live review, the back-test and `verify` each get their draws and their proof from one of these."""

    total: int
    #: How many of the records are in an order that says something. The others wait at the end.
    ranked: int
    confidence: float
    #: Whether that order is itself random.
    at_random: bool = False
    audit: Audit = field(default_factory=Audit)
    known: KnownCases | None = None

    def pick(self, turn: int, first_free: int, taken: Container[int]) -> Pick | None:
        """A draw among the records not `taken` or, if this turn is no draw, the first of them. None if all are."""
        if first_free < self.ranked and self.audit.draws(turn):
            return Pick(draw(self.audit.seed, turn, self.ranked, taken), drawn=True)
        return Pick(first_free, drawn=False) if first_free < self.total else None

    def new_proof(self) -> Proof:
        return Proof(self.total, self.ranked, self.confidence, self.known, at_random=self.at_random)

    def continued(self, earlier: "Design", proof: Proof) -> Proof:
        """The `proof` of an `earlier` design if its bets still stand, so that they are not placed again."""
        if self._stakes() != earlier._stakes():
            return self.new_proof()
        proof.known = self.known
        return proof

    def _stakes(self) -> tuple[object, ...]:
        return self.total, self.ranked, self.confidence, self.at_random, self.known and self.known.risk
