"""A row of the log, as it is stored. `review/log/rows.py` says what each one means."""

from datetime import datetime
from typing import Any, NamedTuple


class EventRow(NamedTuple):
    """A row that somebody has edited may hold anything, so whoever reads one checks it."""

    number: int
    time: datetime
    reviewer: str
    kind: str
    #: The note's position in the import.
    note: int | None = None
    label: str | None = None
    comment: str | None = None
    in_turn: bool | None = None
    undoes: int | None = None
    target: float | None = None
    detail: dict[str, Any] | None = None
    #: The note's record. It is looked up and not stored, since adding notes numbers the records anew.
    record: int | None = None
