"""What the browser is told. js/src/kernel/protocol.ts has the same shapes."""

import datetime as dt
import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from satwidget.checks import threshold_of
from satwidget.review import Note, Review


@dataclass(frozen=True, repr=False)
class NoteView:
    id: str
    text: str | None
    score: float | None
    details: list[tuple[str, str]]
    rank: int
    label: str | None
    comment: str
    deferred: bool
    revision: int
    group_size: int

    @classmethod
    def of(cls, note: Note, group_size: int) -> "NoteView":
        details = {
            "Type": note.kind,
            "Date": _date(note),
            "Patient": note.patient,
            "Group": note.group,
            "Note": note.id,
        }
        shown = [(name, value) for name, value in details.items() if value]
        decision = note.label, note.comment, note.deferred, note.revision
        return cls(note.id, note.text, note.score, shown, note.rank, *decision, group_size)


@dataclass(frozen=True, repr=False)
class HistoryRow:
    id: str
    rank: int
    label: str | None
    about: str

    @classmethod
    def of(cls, note: Note) -> "HistoryRow":
        about = ", ".join(filter(None, [note.comment, note.kind, _date(note), note.id]))
        return cls(note.id, note.rank, note.label, about)


@dataclass(frozen=True, repr=False)
class Queue:
    """The note to read now, as of a revision of the review."""

    revision: int
    next: NoteView | None

    @classmethod
    def of(cls, review: Review) -> "Queue":
        with review.transaction():
            note = review.next()
            return cls(review.revision, NoteView.of(note, review.group_size(note.rank)) if note else None)


@dataclass(frozen=True)
class Setup:
    #: The same for all widgets of one review, so that they can find each other in the page.
    review: str
    labels: list[list[Any]]
    criteria: str
    keywords: list[str]
    unit: str
    grouped: bool

    @classmethod
    def of(cls, review: Review) -> "Setup":
        settings = review.settings
        shown = settings.labels, settings.criteria, settings.keywords, settings.unit
        return cls(f"{hash(review.path):x}", *shown, grouped="group" in settings.columns)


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

    @classmethod
    def of(cls, review: Review) -> "Overview":
        revision, outlook = review.revision, review.outlook()
        status = outlook.status
        words = status.state, status.message, status.figures, status.remarks
        tables = _rows(outlook.gain), _rows(outlook.saturation), _rows(outlook.stops)
        return cls(revision, Setup.of(review), *words, threshold_of(status.target), outlook.source, *tables)


def _date(note: Note) -> str | None:
    if note.date is None:
        return None
    return note.date.strftime("%Y-%m-%d" if note.date.time() == dt.time() else "%Y-%m-%d %H:%M")


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Through pandas' JSON, which writes NaN as null."""
    rows: list[dict[str, Any]] = json.loads(frame.to_json(orient="records"))
    return rows
