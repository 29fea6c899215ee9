"""What the browser is told. js/src/kernel/protocol.ts has the same shapes."""

import datetime as dt
import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from satwidget.charts import backtest_chart
from satwidget.checks import threshold_of
from satwidget.errors import SatwidgetError
from satwidget.review import Note, Review
from satwidget.stopping import Plan
from satwidget.widgets.figure import specification
from satwidget.wording import percent


@dataclass(frozen=True, repr=False)
class NoteView:
    id: str
    text: str | None
    score: float | None
    details: list[tuple[str, str]]
    #: Withheld, like the score, while an audit has to stay unmarked.
    rank: int | None
    label: str | None
    comment: str
    deferred: bool
    revision: int
    group_size: int

    @classmethod
    def of(cls, review: Review, note: Note) -> "NoteView":
        details = {
            "Type": note.kind,
            "Date": _date(note),
            "Patient": note.patient,
            "Group": note.group,
            "Note": note.id,
        }
        shown = [(name, value) for name, value in details.items() if value]
        decision = note.label, note.comment, note.deferred, note.revision
        score, rank = (None, None) if review.blind else (note.score, note.rank)
        return cls(note.id, note.text, score, shown, rank, *decision, review.group_size(note.rank))


@dataclass(frozen=True, repr=False)
class HistoryRow:
    id: str
    rank: int | None
    label: str | None
    about: str

    @classmethod
    def of(cls, review: Review, note: Note) -> "HistoryRow":
        about = ", ".join(filter(None, [note.comment, note.kind, _date(note), note.id]))
        return cls(note.id, None if review.blind else note.rank, note.label, about)


@dataclass(frozen=True, repr=False)
class Queue:
    """The note to read now, as of a revision of the review."""

    revision: int
    next: NoteView | None

    @classmethod
    def of(cls, review: Review) -> "Queue":
        with review.transaction():
            note = review.next(wait=False)
            return cls(review.revision, NoteView.of(review, note) if note else None)


@dataclass(frozen=True)
class Setup:
    #: The same for all widgets of one review, so that they can find each other in the page.
    review: str
    labels: list[list[Any]]
    criteria: str
    keywords: list[str]
    unit: str
    grouped: bool
    scored: bool
    #: Whether `Review.why` can answer.
    explains: bool

    @classmethod
    def of(cls, review: Review) -> "Setup":
        settings = review.settings
        shown = settings.labels, settings.criteria, settings.keywords, settings.unit
        explains = settings.learn or "terms" in (settings.ranker or {})
        return cls(f"{hash(review.path):x}", *shown, "group" in settings.columns, bool(settings.scored), explains)


@dataclass(frozen=True)
class Overview:
    revision: int
    setup: Setup
    state: str
    message: str
    figures: str
    remarks: tuple[str, ...]
    threshold: float
    source: str
    gain: list[dict[str, Any]]
    saturation: list[dict[str, Any]]
    stops: list[dict[str, Any]]
    findings: list[dict[str, Any]]
    by_label: list[dict[str, Any]]
    audit: float
    seconds_per_record: float | None

    @classmethod
    def of(cls, review: Review) -> "Overview":
        revision, outlook = review.revision, review.outlook()
        status, setup = outlook.status, Setup.of(review)
        several = sum(positive for _, positive in setup.labels) > 1
        return cls(
            revision=revision,
            setup=setup,
            state=status.state,
            message=status.message,
            figures=status.figures,
            remarks=(*status.remarks, *outlook.advice),
            threshold=threshold_of(status.target),
            source=outlook.source,
            gain=_rows(outlook.gain),
            saturation=_rows(outlook.saturation),
            stops=_rows(outlook.stops),
            findings=list(map(asdict, status.findings)),
            by_label=_rows(review.recall_by_label().reset_index()) if several else [],
            audit=review.audit,
            seconds_per_record=outlook.seconds_per_record,
        )


@dataclass(frozen=True)
class Why:
    #: The start and end of each phrase as the browser counts, where an emoji is two. Or else why there are none.
    phrases: list[tuple[int, int]]
    remark: str

    @classmethod
    def of(cls, review: Review, id: str) -> "Why":
        if review.blind:
            return cls([], "Hidden for the audit.")
        try:
            phrases, text = review.why(id), review.note(id).text or ""
        except SatwidgetError as error:
            return cls([], str(error))
        wide = np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), np.uint32) > 0xFFFF)
        spans = np.array([(phrase.start, phrase.end) for phrase in phrases], dtype=np.int64)
        remark = "The underlined phrases raised this note most." if phrases else "No phrase raised this note."
        return cls((spans + np.searchsorted(wide, spans)).tolist(), remark)


@dataclass(frozen=True)
class PlanView:
    advice: tuple[str, ...]
    costs: list[dict[str, Any]]

    @classmethod
    def of(cls, plan: Plan) -> "PlanView":
        return cls(plan.advice, _rows(plan.costs.reset_index()))


@dataclass(frozen=True)
class BacktestView:
    caption: str
    rules: list[dict[str, Any]]
    chart: dict[str, Any]

    @classmethod
    def of(cls, review: Review) -> "BacktestView":
        table, status = review.backtest(), review.status()
        caption = (
            f"Where each rule would have stopped, for a target of {percent(status.target)}. Recall is among the "
            "positives in the part of the ranking that you have read, so read on well past a stop to judge it."
        )
        return cls(caption, _rows(table.reset_index()), specification(backtest_chart(table, status.reviewed)))


def _date(note: Note) -> str | None:
    if note.date is None:
        return None
    return note.date.strftime("%Y-%m-%d" if note.date.time() == dt.time() else "%Y-%m-%d %H:%M")


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Through pandas' JSON, which writes NaN as null."""
    rows: list[dict[str, Any]] = json.loads(frame.to_json(orient="records"))
    return rows
