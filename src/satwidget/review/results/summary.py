"""How far a review has come, as of one moment. Each figure is worked out when it is first asked for."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import pandas as pd

from satwidget.agreement import Agreement
from satwidget.errors import SatwidgetError
from satwidget.review.evidence.assessment import Assessment, Assessor
from satwidget.review.evidence.curves import Outlook, outlook_of
from satwidget.review.evidence.pace import pace_of
from satwidget.review.evidence.planning import plan_of
from satwidget.review.evidence.sample import Progress
from satwidget.review.evidence.sample_status import sample_status
from satwidget.review.evidence.status import Status, status_of
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.results.roles import Roles
from satwidget.review.results.team import agreement_of, team_frame
from satwidget.stopping import Plan
from satwidget.stopping.planning import USUAL_SECONDS
from satwidget.validation.sizing import Goal, as_share

_NO_RECALL = "has no recall to plot or to plan for. See review.accuracy() and review.sample"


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

    @cached_property
    def status(self) -> Status:
        if self.snapshot.settings.sample:
            return sample_status(self.assessment, self.progress)
        return status_of(self.assessment, self.pace)

    @cached_property
    def progress(self) -> Progress:
        """Of a validation."""
        return Progress(self.snapshot)

    def sample_plan(self, size: Any, width: Any, ppv: Any, sensitivity: Any, seconds: Any) -> pd.DataFrame:
        """From a user's arguments. See `Sample.plan`."""
        if seconds is not None and not (isinstance(seconds, Real) and 0 < float(seconds) < 10**6):
            raise SatwidgetError("The seconds for a chart are a number above 0.")
        given = {"ppv": ppv, "sensitivity": sensitivity}
        ppv, sensitivity = (one if one is None else as_share(one, f"The {name}", name) for name, one in given.items())
        goal = None if size is None and width is None else Goal.of(size, width)
        return self.progress.plan(goal, ppv, sensitivity, float(seconds or self.pace or USUAL_SECONDS))

    @cached_property
    def outlook(self) -> Outlook:
        self.snapshot.settings.check_is_search(_NO_RECALL)
        return outlook_of(self.assessment, self.status, self.pace, self.snapshot.hidden_from(self.reviewer))

    @property
    def recall_by_label(self) -> pd.DataFrame:
        self.snapshot.settings.check_is_search(_NO_RECALL)
        return self.assessment.by_label()

    def plan(
        self, prevalence: float | None = None, auc: float | None = None, known: int | None = None, **budget: Any
    ) -> Plan:
        """The seconds for a note are this reviewer's own pace, unless `budget` has others."""
        self.snapshot.settings.check_is_search(_NO_RECALL)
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
