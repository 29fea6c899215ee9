"""A note as the reviewer gets it."""

from dataclasses import dataclass
from datetime import datetime

from satwidget.review.places import Places
from satwidget.review.state import State
from satwidget.store import StoredNote, Transaction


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
    #: Changes with every decision on the record. See `Review.label`.
    revision: int

    def __repr__(self) -> str:
        # A cell's result is saved with the notebook, so it shows no text and no identifier.
        return f"<Note at rank {self.rank:,}>"


def load_note(stored: StoredNote, transaction: Transaction, state: State, places: Places) -> Note:
    assert stored.record is not None
    decision = state.decision(stored.record)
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
        deferred=decision is not None and decision.kind == "deferred",
        revision=decision.number if decision else 0,
    )
