"""What the panels of a validation are told. js/src/kernel/sample.ts has the same shapes.

All but `Errors` is made from `Progress.on_screen`, which gives no record's flag away.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from satwidget._checks import typed_number
from satwidget._wording import percent
from satwidget.errors import SatwidgetError
from satwidget.review.evidence.accuracy import Accuracy, curves_of
from satwidget.review.evidence.sample_status import with_interval
from satwidget.review.results.summary import Summary
from satwidget.validation.estimates import TITLES, UNSURE
from satwidget.validation.sizing import Goal
from satwidget.widgets.channel import Rows, rows_of


@dataclass(frozen=True)
class AlgorithmView:
    name: str
    measures: Rows
    #: The weighted 2x2 table, with None for what is not known yet.
    table: list[list[float | None]]
    narrowing: Rows
    cutoff: float | None
    by_cutoff: Rows

    @classmethod
    def of(cls, accuracy: Accuracy, at: int) -> "AlgorithmView":
        algorithm, table = accuracy.design.algorithms[at], rows_of(accuracy.table(at, weighted=True))
        return cls(
            name=algorithm.name,
            measures=_worded(accuracy.of_one(at)),
            table=[list(row.values()) for row in table],
            narrowing=rows_of(curves_of(accuracy.over_time(at))),
            cutoff=algorithm.cutoff,
            by_cutoff=[]
            if algorithm.cutoff is None
            else _worded(curves_of(accuracy.by_cutoff(at)).set_index("measure")),
        )


@dataclass(frozen=True)
class Difference:
    title: str
    measures: Rows


@dataclass(frozen=True)
class SampleView:
    #: How many labelled records the estimates take in.
    read: int
    confidence: str
    algorithms: list[AlgorithmView]
    differences: list[Difference]

    @staticmethod
    @lru_cache(maxsize=4)
    def of(accuracy: Accuracy) -> "SampleView":
        names = accuracy.design.names
        pairs = accuracy.differences().groupby(level=[0, 1], sort=False) if len(names) > 1 else ()
        return SampleView(
            read=int((accuracy.outcomes != UNSURE).sum()),
            confidence=percent(accuracy.confidence),
            algorithms=[AlgorithmView.of(accuracy, at) for at in range(len(names))],
            differences=[
                Difference(f"{one} minus {other}", _worded(frame.droplevel([0, 1]), signed=True))
                for (one, other), frame in pairs
            ],
        )


@dataclass(frozen=True)
class GoalDraft:
    """The boxes in which a size or a width is typed, the width in percentage points."""

    size: str
    width: str
    #: The one that the width is for, or "" for all.
    measure: str

    @classmethod
    def of(cls, goal: Goal) -> "GoalDraft":
        measure, width = min(goal.widths.items(), key=lambda item: item[1], default=("ppv", None))
        typed = "" if width is None else percent(width).removesuffix("%")
        return cls(str(goal.size or ""), typed, "" if len(goal.widths) > 1 else measure)

    def goal(self) -> Goal:
        size = self.size.strip().translate(dict.fromkeys(map(ord, ", '")))
        if not (size or self.width.strip()):
            raise SatwidgetError("Type how many to read, or the width at which to stop.")
        if size and not (size.isdecimal() and len(size) < 10 and int(size)):
            raise SatwidgetError("“How many to read” takes a whole number, such as 400.")
        width = (
            typed_number(self.width.strip().removesuffix("%"), "Or until a width of") if self.width.strip() else None
        )
        # Only these are ever pinned down to less than a point. For the others, 0.1 is meant as a share.
        least = 0 if self.measure in ("prevalence", "npv", "specificity") else 1
        if width is not None and not (0 < width < 100 and width >= least):
            raise SatwidgetError("The width is in percentage points, and below 100. For 75% to 85%, type 10.")
        widths: Any = width and ({self.measure: width / 100} if self.measure else width / 100)
        return Goal.of(int(size) if size else None, widths)


@dataclass(frozen=True)
class SamplePlan:
    goal: GoalDraft
    size: int
    rows: Rows

    @classmethod
    def of(cls, summary: Summary) -> "SamplePlan":
        plan = summary.sample_plan(None, None, None, None, None)
        return cls(GoalDraft.of(summary.snapshot.goal), summary.progress.size, rows_of(plan.reset_index()))


@dataclass(frozen=True, repr=False)
class ErrorRow:
    id: str
    algorithm: str
    is_false_positive: bool
    #: The id of its patient or group, or else its own.
    name: str
    label: str
    comment: str

    @classmethod
    def all_of(cls, errors: pd.DataFrame) -> list["ErrorRow"]:
        names = errors.filter(["patient", "group", "id"]).bfill(axis="columns").iloc[:, 0]
        flagged = errors["flagged"].tolist()
        return list(map(cls, errors["id"], errors["algorithm"], flagged, names, errors["label"], errors["comment"]))


def _worded(frame: pd.DataFrame, *, signed: bool = False) -> Rows:
    """Its index has the measures."""
    ends = frame[["estimate", "low", "high"]].to_numpy().tolist()
    return rows_of(
        frame.assign(name=frame.index.map(TITLES), words=[with_interval(*one, signed=signed) for one in ends])
    )
