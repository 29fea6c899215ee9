"""What the log records."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

EventKind = Literal[
    "created",
    "offered",
    "released",
    "labelled",
    "second label",
    "passed",
    "adjudicated",
    "deferred",
    "imported",
    "undone",
    "threshold moved",
    "configured",
    "audit set",
    "notes added",
    "retrained",
    "annotated",
]


@dataclass(frozen=True)
class Event:
    """An event to append."""

    kind: EventKind
    reviewer: str
    #: The note's position in the import.
    note: int | None = None
    label: str | None = None
    comment: str | None = field(default=None, repr=False)
    #: Whether the queue was offering this very note. Only then is its label evidence about the unread ones.
    in_turn: bool | None = None
    undoes: int | None = None
    target: float | None = None
    detail: dict[str, Any] | None = field(default=None, repr=False)


class LoggedEvent(NamedTuple):
    """What a replay needs of an event. A tuple, because reopening a review makes tens of thousands."""

    number: int
    time: datetime
    reviewer: str
    kind: EventKind
    note: int
    record: int
    label: str | None
    comment: str | None
    in_turn: bool
    undoes: int
    target: float
    detail: dict[str, Any] | None
