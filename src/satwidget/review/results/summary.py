"""How far a review has come, as of one moment. Each figure is worked out when it is first asked for."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from satwidget.agreement import Agreement
from satwidget.review.evidence.assessment import Assessment, Assessor
from satwidget.review.evidence.curves import Outlook, outlook_of
from satwidget.review.evidence.pace import pace_of
from satwidget.review.evidence.planning import plan_of
from satwidget.review.evidence.status import Status, status_of
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.results.roles import Roles
from satwidget.review.results.team import agreement_of, team_frame
from satwidget.stopping import Plan


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """As one reviewer sees it. It needs no transaction, so the widgets' plots are drawn from this alone."""

    snapshot: Snapshot
    reviewer: str
    #: The reviewers who hold a note.
    readers: Collection[str]
    ranker_remark: str | None
    assessor: Assessor

    @cached_property
    def assessment(self) -> Assessment:
        return self.assessor.assess(self.snapshot, self.ranker_remark)

    @property
    def pace(self) -> float | None:
        """This reviewer's seconds for a record."""
        return pace_of(self.snapshot.by_reviewer.get(self.reviewer, []))

    @property
    def status(self) -> Status:
        return status_of(self.assessment, self.pace)

    @cached_property
    def outlook(self) -> Outlook:
        return outlook_of(self.assessment, self.pace, self.snapshot.hidden_from(self.reviewer))

    @property
    def recall_by_label(self) -> pd.DataFrame:
        return self.assessment.by_label()

    def plan(
        self, prevalence: float | None = None, auc: float | None = None, known: int | None = None, **budget: Any
    ) -> Plan:
        """The seconds for a note are this reviewer's own pace, unless `budget` has others."""
        if budget.get("seconds_per_note") is None and self.pace:
            budget["seconds_per_note"] = self.pace
        return plan_of(self.assessment, prevalence, auc, known, budget)

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.snapshot, self.assessment.counts)

    @cached_property
    def team(self) -> pd.DataFrame:
        return team_frame(self.roles, self.readers)

    @cached_property
    def agreement(self) -> Agreement:
        return agreement_of(self.snapshot)
