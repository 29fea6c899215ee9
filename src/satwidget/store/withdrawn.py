"""What is left of a withdrawn note, and the queries that erase the rest.

Its row in `notes` stays, since the log refers to it. No CRC is negative, so a negative `checksum` marks the row, and a
review of any format can hold the mark. Its complement has a bit for whether the whole patient is withdrawn, and above
that the text's CRC if nothing else could recognise the note.

Rows are blanked and not deleted, so that on a server a reviewer's usual rights will do.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from sqlalchemy import Table, bindparam, inspect, select

from satwidget._pieces import pieces_of
from satwidget.store.events import EventRow
from satwidget.store.queries import Transaction
from satwidget.store.schema import answers, events, kept, markups, notes, profiles, texts

_VALUES_AT_ONCE = 10_000
#: What each table has of a note once it is erased.
_BLANKS: dict[Table, dict[str, Any]] = {
    texts: {"text": None},
    markups: {"markup": b""},
    profiles: {"profile": ""},
    kept: {"value": None},
    answers: dict.fromkeys(["probability", "quote_start", "quote_end", "fields"]),
}


def is_withdrawn(notes: pd.DataFrame) -> "pd.Series[bool]":
    return notes["checksum"] < 0


def is_patient_withdrawn(notes: pd.DataFrame) -> "pd.Series[bool]":
    return is_withdrawn(notes) & (notes["checksum"] % 2 == 0)


def remembered_checksums(withdrawn: pd.DataFrame) -> "pd.Series[int]":
    """They are 0 where none was kept."""
    return (-1 - withdrawn["checksum"]) // 2


def marks_for(notes: pd.DataFrame, with_patient: "pd.Series[bool]", *, remember: bool) -> "pd.Series[int]":
    """The `checksum` that each of `notes` has once it is withdrawn. Some may be so already."""
    checksums = notes["checksum"].where(remember | is_withdrawn(notes), 0)
    checksums = checksums.mask(is_withdrawn(notes), remembered_checksums(notes))
    return -1 - (2 * checksums + (with_patient | is_patient_withdrawn(notes)).astype("int64"))


def withdrawn_positions(tables: Transaction) -> list[int]:
    """In scope or not."""
    return list(tables.connection.scalars(select(notes.c.position).where(notes.c.checksum < 0)))


def positions_with(tables: Transaction, column: str, values: Sequence[str] | Sequence[int]) -> list[int]:
    """Of all the notes that have one of `values` in `column`, withdrawn or not."""
    query = select(notes.c.position).where(notes.c[column].in_(bindparam("values", expanding=True)))
    pages = pieces_of(values, _VALUES_AT_ONCE)
    return [position for page in pages for position in tables.connection.scalars(query, {"values": page})]


def erase_notes(tables: Transaction, marks: "pd.Series[int]") -> None:
    """`marks` are the notes' new checksums, by position. A score stays only where a record's rank may rest on it."""
    run, present = tables.connection.execute, inspect(tables.connection).get_table_names()
    for page in pieces_of(marks.index.tolist(), _VALUES_AT_ONCE):
        for table, blank in _BLANKS.items():
            if table.name in present:
                run(table.update().where(table.c.position.in_(page)).values(blank))
        run(notes.update().where(notes.c.position.in_(page), notes.c.record.is_(None)).values(score=None))
    rows = [{"at": position, "mark": mark} for position, mark in marks.items()]
    if rows:
        update = notes.update().where(notes.c.position == bindparam("at"))
        run(update.values(checksum=bindparam("mark"), date=None, kind=None, top=False), rows)


def redact_events(tables: Transaction, rows: Sequence[EventRow]) -> None:
    """Gives the stored events the comments and details of `rows`. Nothing else in the log is ever changed."""
    if rows:
        cells = [{"at": row.number, "comment": row.comment, "detail": row.detail} for row in rows]
        tables.connection.execute(events.update().where(events.c.number == bindparam("at")), cells)
