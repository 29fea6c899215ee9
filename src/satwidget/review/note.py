"""A note as the reviewer gets it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from satwidget.review.cases import Case, fields_of
from satwidget.review.places import Places
from satwidget.review.state import State
from satwidget.store import StoredNote, Transaction


@dataclass(frozen=True)
class Vote:
    reviewer: str
    label: str | None
    comment: str = field(repr=False)
    fields: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Note:
    """A note, with what has been decided about its record."""

    id: str
    text: str | None
    score: float | None
    group: str | None
    patient: str | None
    date: datetime | None
    kind: str | None
    #: The record's place in the queue, from 1.
    rank: int
    label: str | None
    comment: str
    deferred: bool
    #: Who gave the label, and what they put in the review's `fields`.
    reviewer: str | None
    fields: dict[str, Any]
    #: After a double review, both reviewers' labels. While they differ and nobody has ruled, `label` is None.
    votes: tuple[Vote, ...]
    disputed: bool
    #: Changes with every decision on the record. See `Review.label`.
    revision: int

    def __repr__(self) -> str:
        # A cell's result is saved with the notebook, so it shows no text and no identifier.
        return f"<Note at rank {self.rank:,}>"


def case_seen_by(reviewer: str, record: int, state: State) -> Case | None:
    """Before their blind second label, a reviewer sees only whether they have put it off."""
    case = state.cases.get(record)
    if case is None or not state.awaits(record, reviewer):
        return case
    own = [event for event in case.events if event.kind == "passed" and event.reviewer == reviewer]
    return Case.of(None, 0, (own[-1],)) if own else None


def load_note(stored: StoredNote, transaction: Transaction, case: Case | None, places: Places) -> Note:
    assert stored.record is not None
    decision = case.standing if case and not case.disputed else None
    votes = case.votes if case and len(case.votes) == 2 else ()
    return Note(
        id=stored.id,
        text=transaction.text(stored.position),
        score=stored.score,
        group=stored.group,
        patient=stored.patient,
        date=stored.date,
        kind=stored.kind,
        rank=int(places.of(stored.record)) + 1,
        label=decision.label if decision else None,
        comment=(decision.comment or "") if decision else "",
        deferred=case is not None and case.deferred,
        reviewer=decision.reviewer if decision else None,
        fields=fields_of(decision) if decision else {},
        votes=tuple(Vote(vote.reviewer, vote.label, vote.comment or "", fields_of(vote)) for vote in votes),
        disputed=case is not None and case.disputed,
        revision=case.events[-1].number if case else 0,
    )
