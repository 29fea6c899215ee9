"""All that a report or an audit trail needs, as the review stood at one moment."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate

from satwidget.review.evidence.counts import Counts
from satwidget.review.log.events import Decision, Event
from satwidget.review.log.settings import Settings
from satwidget.review.log.verdicts import Verdict
from satwidget.review.results.earlier import EarlierLabels
from satwidget.review.results.editions import Edition, editions_of
from satwidget.review.results.pairs import Pairs
from satwidget.review.results.roles import Roles
from satwidget.review.results.summary import Summary
from satwidget.review.results.versions import versions_of


@dataclass(frozen=True, eq=False, repr=False)
class ReportData:
    summary: Summary
    time: datetime
    #: Their labels have the names of their time, and those of the snapshot have today's.
    events: list[Event]
    #: How many notes there are, in scope or not, and withdrawn or not.
    notes: int
    #: By the key of each pre-reading, how many notes have an answer in it.
    answered: dict[str, int]

    @property
    def settings(self) -> Settings:
        return self.summary.snapshot.settings

    @property
    def counts(self) -> Counts:
        return self.summary.assessment.counts

    @property
    def roles(self) -> Roles:
        return self.summary.roles

    @cached_property
    def read(self) -> list[Verdict]:
        """The records that `Counts.read` counts."""
        return [self.summary.snapshot.verdicts[record] for record in self.roles.first]

    @cached_property
    def labels(self) -> Counter[str | None]:
        """How many of those stand with each label."""
        return Counter(verdict.standing.label for verdict in self.read if not verdict.disputed)

    @cached_property
    def disputes(self) -> Counter[bool | None]:
        """The others, by whether their labels are both positive, both negative, or one of each (None)."""
        return Counter(verdict.is_positive(self.settings.is_positive) for verdict in self.read if verdict.disputed)

    def read_before(self, event: int) -> int:
        """How many of those had their first label before the event of this number."""
        return bisect_left(self._first_labels, event)

    @cached_property
    def _first_labels(self) -> list[int]:
        return sorted(decision.number for decision in self.roles.first.values())

    @cached_property
    def stretches(self) -> dict[int, int]:
        """For each event's number, how many decisions had been logged by then, undone ones too."""
        decisions = accumulate(int(isinstance(event, Decision)) for event in self.events)
        return dict(zip((event.number for event in self.events), decisions, strict=True))

    @cached_property
    def editions(self) -> list[Edition]:
        return editions_of(versions_of(self.summary.snapshot.codebook_changes), self.stretches)

    @property
    def redefinitions(self) -> list[int]:
        """The last event of each edition that changed the criteria."""
        return [edition.event for edition in self.editions if edition.redefines]

    @cached_property
    def earlier(self) -> EarlierLabels:
        return EarlierLabels.of(self.roles, max(self.redefinitions, default=0))

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(self.summary.snapshot, self.redefinitions)
