"""What the browser is told. js/src/kernel/protocol.ts has the same shapes."""

import datetime as dt
import json
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from satwidget._checks import threshold_of
from satwidget._wording import percent
from satwidget.agreement import Agreement
from satwidget.errors import SatwidgetError
from satwidget.plots import backtest_chart, specification
from satwidget.review import Note, Review, Status, Vote
from satwidget.stopping import Plan
from satwidget.widgets.offsets import Offsets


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
    #: Who gave the label, if that was somebody else.
    reviewer: str | None
    fields: dict[str, Any]
    votes: tuple[Vote, ...]
    disputed: bool
    group_size: int
    card: dict[str, Any] | None

    @classmethod
    def of(cls, review: Review, note: Note) -> "NoteView":
        details = {
            "Type": note.kind,
            "Date": _date(note),
            "Patient": note.patient,
            "Group": note.group,
            "Note": note.id,
        }
        if review.settings.cards:
            del details["Group"], details["Note"]
        shown = [(name, value) for name, value in details.items() if value]
        decision = note.label, note.comment, note.deferred, note.revision
        team = None if note.reviewer == review.reviewer else note.reviewer, note.fields, note.votes, note.disputed
        score, rank = (None, None) if review.blind else (note.score, note.rank)
        return cls(
            note.id, note.text, score, shown, rank, *decision, *team, review.group_size(note.rank), _card(review, note)
        )


@dataclass(frozen=True, repr=False)
class HistoryRow:
    id: str
    rank: int | None
    #: The label, or what stands in for one.
    title: str
    about: str

    @classmethod
    def of(cls, review: Review, note: Note) -> "HistoryRow":
        other = None if note.reviewer in (None, review.reviewer) else f"by {note.reviewer}"
        title = note.label or ("In dispute" if note.disputed else "Deferred")
        about = ", ".join(filter(None, [other, note.comment, note.kind, _date(note), note.id]))
        return cls(note.id, None if review.blind else note.rank, title, about)


@dataclass(frozen=True, repr=False)
class Queue:
    """The note to read now, as of a revision of the review."""

    revision: int
    next: NoteView | None
    #: Why there is none, and whether asking again may bring one.
    why_none: str
    retry: bool
    adjudicating: bool

    @classmethod
    def of(cls, review: Review, *, adjudicating: bool, away: bool) -> "Queue":
        """A reviewer who is `away` keeps their note while nobody needs it, but is given no other."""
        if adjudicating:
            note, why_none = next(iter(review.disputes(1)), None), "No dispute is open."
        elif away:
            note, why_none = review.held(), "You were away, so your note went back to the team."
        else:
            note, why_none = review.next(wait=False), f"All {review.settings.unit} are labelled."
        retry = note is None and not adjudicating and (away or bool(review.team()["reading"].any()))
        why_none = "All that is left is with other reviewers." if retry and not away else why_none
        return cls(review.revision, NoteView.of(review, note) if note else None, why_none, retry, adjudicating)


@dataclass(frozen=True)
class Setup:
    #: The same for all widgets of one review, so that they can find each other in the page.
    review: str
    labels: list[list[Any]]
    criteria: str
    keywords: list[str]
    fields: list[list[Any]]
    unit: str
    grouped: bool
    scored: bool
    #: Whether `Review.why` can answer.
    explains: bool
    #: Whether its records are patients with cards.
    cards: bool

    @classmethod
    def of(cls, review: Review) -> "Setup":
        settings = review.settings
        shown = settings.labels, settings.criteria, settings.keywords, settings.fields, settings.unit
        explains = not settings.cards and (settings.learn or settings.has_svm)
        return cls(
            f"{hash((review.path or review.name, review.reviewer)):x}",
            *shown,
            "group" in settings.columns,
            bool(settings.scored),
            explains,
            bool(settings.cards),
        )


@dataclass(frozen=True)
class TeamView:
    you: str
    members: list[dict[str, Any]]
    summary: str
    #: The first row and the first column are the headings. Empty until a record has two labels.
    confusion: list[list[str]]
    disputed: int

    @classmethod
    def of(cls, review: Review, status: Status, team: pd.DataFrame, agreement: Agreement | None) -> "TeamView":
        summary, confusion = "Open this review with double=0.2 to have one record in five labelled twice, blind.", []
        if agreement and agreement.records:
            summary, table = str(agreement), agreement.confusion
            confusion = [["Labels", *table.columns], *([name, *map(str, row)] for name, *row in table.itertuples())]
        elif review.settings.double:
            summary = "No record has two labels yet."
        summary += f" {status.unchecked:,} await a second reviewer." * bool(status.unchecked)
        members = _rows(team.drop(columns="last_label").reset_index())
        return cls(review.reviewer, members, summary, confusion, status.disputed)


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
    team: dict[str, Any]
    agreement: list[dict[str, Any]]

    @classmethod
    def of(cls, review: Review) -> "Overview":
        revision, outlook = review.revision, review.outlook()
        status, setup = outlook.status, Setup.of(review)
        team = review.team()
        agreement = review.agreement() if len(team) > 1 else None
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
            team=vars(TeamView.of(review, status, team, agreement)),
            agreement=_rows(agreement.over_time.drop(columns="time")) if agreement else [],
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
        remark = "The underlined phrases raised this note most." if phrases else "No phrase raised this note."
        return cls(Offsets(text).for_browser([(phrase.start, phrase.end) for phrase in phrases]), remark)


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


def _card(review: Review, note: Note) -> dict[str, Any] | None:
    if not review.settings.cards or (card := review.card(note.id)) is None:
        return None
    traits = {part: [trait._asdict() for trait in getattr(card, part)] for part in ("shared", "missing", "against")}
    results = [trait._asdict() | {"unit": unit, "value": value} for trait, unit, value in card.results]
    return traits | {"results": results, "others": card.others}


def _date(note: Note) -> str | None:
    if note.date is None:
        return None
    return note.date.strftime("%Y-%m-%d" if note.date.time() == dt.time() else "%Y-%m-%d %H:%M")


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Through pandas' JSON, which writes NaN as null."""
    rows: list[dict[str, Any]] = json.loads(frame.to_json(orient="records"))
    return rows
