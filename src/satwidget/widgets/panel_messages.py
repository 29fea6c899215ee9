"""What the plots, the status and the panels are told. js/src/kernel/protocol.ts has the same shapes."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from satwidget._checks import threshold_of
from satwidget._wording import percent
from satwidget.agreement.summary import without_unused_labels
from satwidget.plots import backtest_chart, specification
from satwidget.review.evidence.choices import Choice, can_take_known_cases
from satwidget.review.evidence.findings import Finding
from satwidget.review.log.settings import Settings
from satwidget.review.results.summary import Summary
from satwidget.review.results.team import count_other_fields
from satwidget.stopping import Plan
from satwidget.stopping.design import AuditMode
from satwidget.widgets.channel import Rows, rows_of
from satwidget.widgets.field_messages import asked_fields
from satwidget.widgets.sample_messages import SampleView

#: The most labels whose names fit along the top of a confusion table.
_MOST_NAMED = 3


@dataclass(frozen=True)
class Setup:
    #: The same for all widgets of one review, so that they can find each other in the page.
    review: str
    labels: tuple[tuple[str, bool], ...]
    criteria: str
    has_keywords: bool
    has_keywords_against: bool
    fields: Any
    unit: str
    grouped: bool
    finds_patients: bool
    has_charts: bool
    #: Whether its charts are those of whole patients, and so want room beside the note.
    whole_charts: bool
    scored: bool
    #: Whether `Review.why` can answer.
    explains: bool
    #: Whether its records are patients with cards.
    cards: bool

    @classmethod
    def of(cls, settings: Settings, key: object) -> "Setup":
        return cls(
            review=f"{hash(key):x}",
            labels=settings.offered_labels,
            criteria=settings.criteria,
            has_keywords=bool(settings.keywords or settings.keywords_against),
            has_keywords_against=bool(settings.keywords_against),
            fields=asked_fields(settings),
            unit=settings.unit,
            grouped=settings.records.is_grouped,
            finds_patients=settings.finds_patients,
            has_charts=settings.records.is_grouped or "patient" in settings.columns,
            whole_charts=settings.sought == "patients" and not settings.records.has_cards,
            scored=bool(settings.scored),
            explains=settings.order.has_phrases and not settings.records.has_cards,
            cards=settings.records.has_cards,
        )


@dataclass(frozen=True)
class TeamView:
    you: str
    members: Rows
    summary: str
    #: For each two reviewers, a `caption` and `rows`. The first row and the first column are the headings.
    confusions: Rows
    disputed: int

    @classmethod
    def of(cls, summary: Summary) -> "TeamView":
        status, confusions = summary.status, []
        words = "To have some records labelled twice, blind, give their share under Settings."
        if _has_second_labels(summary):
            words = str(summary.agreement)
            if unlike := count_other_fields(summary.snapshot):
                words += f" Labelled alike, but with other values in the fields: {unlike:,}."
            for (one, other), table in summary.agreement.confusions.items():
                confusions.append({"caption": f"{one} down the side, and {other} along the top", "rows": _grid(table)})
        elif summary.snapshot.settings.double:
            words = "No record has two labels yet."
        if status.unchecked:
            words += f" Waiting for a second reviewer: {status.unchecked:,}."
        members = rows_of(summary.team.drop(columns="last_label").reset_index())
        return cls(summary.reviewer, members, words, confusions, status.disputed)


def _grid(confusion: pd.DataFrame) -> list[list[str]]:
    """The panel is narrow. So of many labels only those in use are shown, and along the top by their numbers."""
    if len(confusion) > _MOST_NAMED:
        confusion = without_unused_labels(confusion)
    side = top = list(map(str, confusion.index))
    if len(confusion) > _MOST_NAMED:
        top = [str(number) for number in range(1, len(side) + 1)]
        side = [f"{number}. {name}" for number, name in zip(top, side, strict=True)]
    return [["Label", *top], *([name, *map(str, row)] for name, row in zip(side, confusion.to_numpy(), strict=True))]


@dataclass(frozen=True)
class Overview:
    revision: int
    setup: Setup
    state: str
    message: str
    figures: str
    remarks: tuple[str, ...]
    choices: tuple[Choice, ...]
    outdated: int
    to_recheck: int
    total: int
    seconds_per_record: float | None
    team: TeamView
    agreement: Rows
    #: A validation has this, and a search has the rest.
    sample: SampleView | None = None
    threshold: float = 0
    #: The same as the total, if the claim is about all records.
    depth: int = 0
    confirmed_depth: int = 0
    takes_known_cases: bool = False
    source: str = "none"
    gain: Rows = field(default_factory=list)
    saturation: Rows = field(default_factory=list)
    stops: Rows = field(default_factory=list)
    depths: Rows = field(default_factory=list)
    findings: tuple[Finding, ...] = ()
    by_label: Rows = field(default_factory=list)
    audit: AuditMode = 0

    @classmethod
    def of(cls, summary: Summary, key: object) -> "Overview":
        settings, status = summary.snapshot.settings, summary.status
        return cls(
            revision=summary.snapshot.revision,
            setup=Setup.of(settings, key),
            state=status.state,
            message=status.message,
            figures=status.figures,
            remarks=status.remarks,
            choices=status.choices,
            outdated=status.outdated,
            to_recheck=status.to_recheck,
            total=status.total,
            seconds_per_record=summary.pace,
            team=TeamView.of(summary),
            agreement=rows_of(summary.agreement.over_time.drop(columns="time")) if _has_second_labels(summary) else [],
            **({"sample": SampleView.of(summary.progress.on_screen)} if settings.sample else _of_search(summary)),
        )


def _of_search(summary: Summary) -> dict[str, Any]:
    outlook, status = summary.outlook, summary.status
    has_several_positives = sum(summary.snapshot.settings.is_positive.values()) > 1
    return {
        "threshold": threshold_of(status.target),
        "depth": status.depth or status.total,
        "confirmed_depth": status.confirmed_depth,
        "takes_known_cases": can_take_known_cases(summary.assessment),
        "source": outlook.source,
        **{name: rows_of(getattr(outlook, name)) for name in ("gain", "saturation", "stops", "depths")},
        "findings": status.findings,
        "by_label": rows_of(summary.recall_by_label.reset_index()) if has_several_positives else [],
        "audit": summary.assessment.design.audit,
    }


@dataclass(frozen=True)
class PlanView:
    advice: tuple[str, ...]
    costs: Rows

    @classmethod
    def of(cls, plan: Plan) -> "PlanView":
        return cls(plan.advice, rows_of(plan.costs.reset_index()))


@dataclass(frozen=True)
class BacktestView:
    caption: str
    rules: Rows
    chart: dict[str, Any]

    @classmethod
    def of(cls, table: pd.DataFrame, summary: Summary) -> "BacktestView":
        status = summary.status
        caption = (
            f"Where each rule would have stopped, for a target of {percent(status.target)}. Recall is among the "
            "positives found, so read on well past a stop to judge it. “Confirmed” replays the audit with other coins, "
            "and takes unread records as negative. “Falling yield” assumes that the ranker is blind to no positive."
        )
        return cls(caption, rows_of(table.reset_index()), specification(backtest_chart(table, status.reviewed)))


def _has_second_labels(summary: Summary) -> bool:
    """Somebody who works alone is spared the sums of agreement."""
    return bool(summary.snapshot.blind_pairs)
