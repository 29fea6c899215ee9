"""Opening a review file, and the queries on it."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Connection, QueuePool, Select, bindparam, create_engine, exc, func, inspect, select

from satwidget.errors import SatwidgetError
from satwidget.files import draft_of
from satwidget.store import schema
from satwidget.store.events import Event, LoggedEvent
from satwidget.store.schema import events, notes, settings, texts

_SECONDS_TO_WAIT_FOR_LOCK = 15
_DAMAGED = "is damaged or cut short. Restore it from a copy"
_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a review. Give a new name for the review, and pass your notes as notes=",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "could not be written, as the disk is full. Free some space and try again",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that and try again",
    sqlite3.SQLITE_READONLY: "is read-only or has been moved. Check that you may write to it and its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that you may write to it and its folder",
    sqlite3.SQLITE_IOERR: "could not be reached. Check the disk or the network drive, and try again",
}

# Built once: making a statement costs more than running it, and these run on every key press.
_NOTE = select(*(column for column in notes.c if column.name != "checksum"))
_NOTE_BY_ID = _NOTE.where(notes.c.id == bindparam("id"))
_NOTE_AT = _NOTE.where(notes.c.position == bindparam("position"))
_TOP_NOTE = _NOTE.where(notes.c.record == bindparam("record"), notes.c.top)
_GROUP = _NOTE.where(notes.c.record == bindparam("record")).order_by(notes.c.top.desc(), notes.c.date, notes.c.id)
_GROUP_SIZE = select(func.count()).where(notes.c.record == bindparam("record"))
_TEXT = select(texts.c.text).where(texts.c.position == bindparam("position"))
_EVENTS_AFTER = (
    select(*(notes.c.record if name == "record" else events.c[name] for name in LoggedEvent._fields))
    .select_from(events.outerjoin(notes))
    .where(events.c.number > bindparam("number"))
    .order_by(events.c.number)
)
_APPEND = events.insert()


@dataclass(frozen=True, repr=False)
class StoredNote:
    position: int
    id: str
    score: float | None
    group: str | None
    patient: str | None
    date: datetime | None
    kind: str | None
    record: int | None
    top: bool


class Store:
    """A SQLite file of notes, settings and events."""

    def __init__(self, path: Path, *, name: str | None = None, durable: bool = True) -> None:
        self._name = name or path.name
        self._engine = create_engine(
            "sqlite://", creator=partial(_connect, path, durable), poolclass=QueuePool, hide_parameters=True
        )

    @classmethod
    def open(cls, path: Path) -> "Store":
        store = cls(path)
        try:
            with store.transaction() as transaction:
                transaction.check_format(path.name)
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator["Transaction"]:
        """A transaction on a new review, which appears at `path` only once it is complete."""
        with draft_of(path, replace=False) as draft:
            store = cls(draft, name=path.name, durable=False)
            try:
                with store.transaction(write=True) as transaction:
                    schema.metadata.create_all(transaction.connection)
                    yield transaction
            finally:
                store.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator["Transaction"]:
        """A writing transaction takes the lock first, so that what it reads is still true when it commits."""
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield Transaction(connection)
        except exc.DBAPIError as error:
            fault = _FAULTS.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
            raise SatwidgetError(f"{self._name} {fault}. Nothing was changed.") from None
        except UnicodeEncodeError:
            raise SatwidgetError("Some text is not valid Unicode. Decode it anew. Nothing was changed.") from None

    def close(self) -> None:
        self._engine.dispose()


def _connect(path: Path, durable: bool) -> sqlite3.Connection:
    if not path.is_file():
        # sqlite3 would create an empty database.
        raise SatwidgetError(f"{path.name} is no longer there. Put it back, or open it where it is now.")
    connection = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_LOCK, isolation_level=None, check_same_thread=False)
    try:
        # The default rollback journal stays: WAL needs shared memory, which network drives lack. EXTRA also
        # syncs the journal's deletion, which is the commit. A draft is synced once, when it is complete.
        connection.execute("PRAGMA synchronous = EXTRA" if durable else "PRAGMA synchronous = OFF")
        if not durable:
            connection.execute("PRAGMA journal_mode = MEMORY")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@dataclass(frozen=True)
class Transaction:
    connection: Connection = field(repr=False)

    def check_format(self, name: str) -> None:
        tables = inspect(self.connection).get_table_names()
        version = self.settings().get("format") if set(tables) >= {"settings", "notes", "events"} else None
        if version is None:
            raise SatwidgetError(f"{name} {_FAULTS[sqlite3.SQLITE_NOTADB]}.")
        if version > schema.FORMAT_VERSION:
            raise SatwidgetError(f"{name} was made by a newer satwidget (format {version}). Upgrade satwidget.")

    def settings(self) -> dict[str, Any]:
        return {row.name: row.value for row in self.connection.execute(select(settings))}

    def put_settings(self, values: Mapping[str, Any]) -> None:
        """This also marks the file as of today's format. An older one is read as it is until then."""
        values = {**values, "format": schema.FORMAT_VERSION}
        self.connection.execute(settings.delete().where(settings.c.name.in_(values)))
        for name, value in values.items():
            self.connection.execute(settings.insert(), {"name": name, "value": value})

    def append(self, event: Event) -> None:
        self.connection.execute(_APPEND, {**vars(event), "time": datetime.now(UTC).replace(tzinfo=None)})

    def events_after(self, number: int) -> list[LoggedEvent]:
        return list(map(LoggedEvent._make, self.connection.execute(_EVENTS_AFTER, {"number": number})))

    def add_texts(self, start: int, batch: Sequence[str | None]) -> None:
        rows = [{"position": at, "text": text} for at, text in enumerate(batch, start) if text is not None]
        if rows:
            self.connection.execute(texts.insert(), rows)

    def add_notes(self, frame: pd.DataFrame) -> None:
        """`frame` has the columns of the notes table, with the positions as its index."""
        for start in range(0, len(frame), 20_000):
            part = frame.iloc[start : start + 20_000].reset_index(names="position")
            cells = part.astype(object).where(part.notna(), None).to_numpy().tolist()
            names = list(part.columns)
            self.connection.execute(notes.insert(), [dict(zip(names, row, strict=True)) for row in cells])

    def note_by_id(self, id: str) -> StoredNote | None:
        row = self.connection.execute(_NOTE_BY_ID, {"id": id}).first()
        return None if row is None else StoredNote(*row)

    def note_at(self, position: int) -> StoredNote:
        return StoredNote(*self.connection.execute(_NOTE_AT, {"position": position}).one())

    def top_note(self, record: int) -> StoredNote:
        return StoredNote(*self.connection.execute(_TOP_NOTE, {"record": record}).one())

    def record_size(self, record: int) -> int:
        return int(self.connection.execute(_GROUP_SIZE, {"record": record}).scalar_one())

    def record_notes(self, record: int, limit: int | None) -> list[StoredNote]:
        """The notes of a record: the one that is offered, then the others by date."""
        return [StoredNote(*row) for row in self.connection.execute(_GROUP.limit(limit), {"record": record})]

    def text(self, position: int) -> str | None:
        text: str | None = self.connection.scalar(_TEXT, {"position": position})
        return text

    def records_of(self, column: Literal["id", "group"], values: Sequence[str]) -> list[tuple[str, int | None]]:
        """Each of `values` that a note has in `column`, with the records of those notes."""
        query = select(notes.c[column], notes.c.record).where(notes.c[column].in_(values)).distinct()
        return [(value, record) for value, record in self.connection.execute(query)]

    def record_scores(self) -> NDArray[np.float64]:
        """The scores of the records that have one, in the order of the queue."""
        query = select(notes.c.score).where(notes.c.top, notes.c.score.is_not(None))
        return -np.sort(-np.array(self.connection.scalars(query).all(), dtype=np.float64))

    def notes_frame(self, *, text: bool = False) -> pd.DataFrame:
        query = select(notes).order_by(notes.c.position)
        if text:
            query = query.add_columns(texts.c.text).outerjoin(texts, texts.c.position == notes.c.position)
        types = dict.fromkeys(["id", "group", "patient", "kind", *(["text"] if text else [])], "string")
        types |= {"score": "float64", "date": "datetime64[us]", "record": "Int64", "top": "bool"}
        return self._frame(query).astype(types).set_index("position")

    def events_frame(self) -> pd.DataFrame:
        query = select(events, notes.c.id, notes.c.record).select_from(events.outerjoin(notes))
        return self._frame(query.order_by(events.c.number))

    def _frame(self, query: Select[Any]) -> pd.DataFrame:
        result = self.connection.execute(query)
        return pd.DataFrame(list(map(tuple, result)), columns=[str(key) for key in result.keys()])  # noqa: SIM118
