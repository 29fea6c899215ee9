"""The queries on a review."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Column, Connection, Integer, Table, bindparam, func, inspect, select, text, type_coerce
from sqlalchemy.types import NullType

from satwidget._pieces import pieces_of
from satwidget.store import schema
from satwidget.store.events import EventRow
from satwidget.store.schema import events, kept, markups, notes, profiles, settings, texts

#: The columns of `notes_in` and `note_columns_at`, with their types.
NOTE_COLUMNS = {
    "id": "string",
    "score": "float64",
    "group": "string",
    "patient": "string",
    "date": "datetime64[us]",
    "kind": "string",
    "checksum": "int64",
    "record": "Int64",
    "top": "bool",
}

_ARROW_TYPES = {"datetime64[us]": "timestamp[us]", "Int64": "int64"}
_BULK_ROWS = 50_000
_STATEMENT_ROWS = 250
_POSITIONS_AT_ONCE = 10_000

#: Not `>= 0`, for which SQLite might go through the index of checksums.
NOT_WITHDRAWN = func.abs(notes.c.checksum) == notes.c.checksum

# Built once: making a statement costs more than running it, and these run on every key press.
_NOTE = select(*(column for column in notes.c if column.name != "checksum"))
_NOTE_BY_ID = _NOTE.where(notes.c.id == bindparam("id"))
_NOTE_AT = _NOTE.where(notes.c.position == bindparam("position"))
_TOP_NOTE = _NOTE.where(notes.c.record == bindparam("record"), notes.c.top)
_GROUP = _NOTE.where(notes.c.record == bindparam("record"), NOT_WITHDRAWN).order_by(
    notes.c.top.desc(), notes.c.date.nulls_first(), notes.c.id
)
_TEXT = select(texts.c.text).where(texts.c.position == bindparam("position"))
# Not a join, for which PostgreSQL may read all the notes.
_RECORD = select(notes.c.record).where(notes.c.position == events.c.note).scalar_subquery()
# These two are parsed row by row, so that one that is garbled does not hide all the others.
_UNPARSED = {name: type_coerce(events.c[name], NullType()) for name in ("time", "detail")}
_EVENTS_FROM = (
    select(*(_UNPARSED.get(name, events.c[name]) for name in EventRow._fields[:-1]), _RECORD)
    # With an upper end too, PostgreSQL expects few rows and takes the index, even before it has statistics.
    .where(events.c.number >= bindparam("number"), events.c.number < 2**31 - 1)
    .order_by(events.c.number)
)
_KEPT_AT = select(kept).where(
    kept.c.number.in_(bindparam("numbers", expanding=True)), kept.c.position.in_(bindparam("positions", expanding=True))
)
# A range and no LIMIT, for which PostgreSQL without statistics would sort all later rows for each page.
_RANGE = bindparam("first", type_=Integer), bindparam("last", type_=Integer)
_KEPT_IN = (
    select(kept.c.position, kept.c.value)
    .where(kept.c.number == bindparam("number"), kept.c.position.between(*_RANGE))
    .order_by(kept.c.position)
)
_FIRST_FROM = select(func.min(notes.c.position)).where(notes.c.position >= bindparam("start"))
_PUT_KEPT = text(
    "INSERT INTO kept (number, position, value) VALUES (:number, :position, :value) "
    "ON CONFLICT (number, position) DO UPDATE SET value = excluded.value"
)
_APPEND = events.insert().inline()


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

    @property
    def its_record(self) -> int:
        """The record of a note that is known to be in scope."""
        assert self.record is not None
        return self.record


@dataclass(frozen=True, repr=False)
class Cells:
    """Rows as the database gave them, so that a frame can be made of many pages at once, and outside a transaction."""

    #: Of each column, with the position first.
    types: Mapping[str, str]
    columns: Sequence[Sequence[Any]]


def frame_of(pages: Iterable[Cells]) -> pd.DataFrame:
    """Of one page or more, with the positions as the index."""
    import pyarrow as pa

    tables = []
    # By way of Arrow, since pandas is slow to find the types of a list.
    for page in pages:
        kinds = (_ARROW_TYPES.get(kind, kind) for kind in page.types.values())
        tables.append(pa.table(list(map(pa.array, page.columns, kinds)), list(page.types)))
    frame: pd.DataFrame = pa.concat_tables(tables).combine_chunks().to_pandas()
    return frame.astype(page.types).set_index("position")


@dataclass(frozen=True)
class Transaction:
    """The tables of a review, within one transaction of its store."""

    connection: Connection = field(repr=False)
    #: When it began, in UTC.
    now: datetime

    def format_version(self) -> int | None:
        """None if this database is no review."""
        tables = inspect(self.connection).get_table_names()
        return self.settings().get("format") if set(tables) >= {"settings", "notes", "events"} else None

    def settings(self) -> dict[str, Any]:
        return {row.name: row.value for row in self.connection.execute(select(settings))}

    def setting(self, name: str) -> Any:
        """None if it is not stored."""
        return self.connection.scalar(select(settings.c.value).where(settings.c.name == name))

    def put_settings(self, values: Mapping[str, Any]) -> None:
        """Stores `values`, and marks the review as of today's format, which an older satwidget refuses."""
        values = {**values, "format": schema.FORMAT_VERSION}
        self.connection.execute(settings.delete().where(settings.c.name.in_(values)))
        for name, value in values.items():
            self.connection.execute(settings.insert(), {"name": name, "value": value})

    def append(self, rows: Iterable[EventRow]) -> None:
        self.connection.execute(_APPEND, [dict(zip(EventRow._fields[:-1], row, strict=False)) for row in rows])

    def events_from(self, number: int) -> list[EventRow]:
        """The event with this number, and all later ones."""
        stored = self.connection.execute(_EVENTS_FROM, {"number": number})
        return [
            EventRow._make((at, _parsed(time, datetime.fromisoformat), *cells, _parsed(detail, json.loads), record))
            for at, time, *cells, detail, record in stored
        ]

    def logged_ids(self) -> dict[int, str]:
        """By position, the id of each note that an event is about, unless it is withdrawn."""
        query = select(notes.c.position, notes.c.id).where(notes.c.position.in_(select(events.c.note)), NOT_WITHDRAWN)
        return {row.position: row.id for row in self.connection.execute(query)}

    def add_profiles(self, by_position: Mapping[int, str]) -> None:
        if by_position:
            self._insert("profiles", {"position": list(by_position), "profile": list(by_position.values())}, "(?, ?)")

    def add_markups(self, by_position: Mapping[int, bytes]) -> None:
        if by_position:
            self._insert("markups", {"position": list(by_position), "markup": list(by_position.values())}, "(?, ?)")

    def can_hold_markups(self) -> bool:
        return inspect(self.connection).has_table("markups")

    def make_room_for(self, table: Table) -> None:
        """Creates a table that an earlier format lacked, unless it is there."""
        table.create(self.connection, checkfirst=True)

    def add_kept(self, number: int, values: "pd.Series[str]") -> None:
        """`values` are by position, for notes that have no row in that column yet."""
        self._insert("kept", _kept_rows(number, values.dropna()), "(?, ?, ?)")

    def put_kept(self, number: int, values: "pd.Series[str]") -> None:
        """Slower than `add_kept`, but replaces what is stored."""
        self.run_for_each(_PUT_KEPT, _kept_rows(number, values))

    def kept_at(self, count: int, positions: Sequence[int]) -> list[list[str | None]]:
        """For each of these notes, its cells in the first `count` kept columns."""
        found: dict[tuple[int, int], str | None] = {}
        for page in pieces_of(list(map(int, positions)), _POSITIONS_AT_ONCE):
            rows = self.connection.execute(_KEPT_AT, {"numbers": list(range(count)), "positions": page})
            found |= {(number, position): value for number, position, value in rows}
        return [[found.get((number, at)) for number in range(count)] for at in positions]

    def kept_in(self, number: int, page: range) -> Cells:
        """The rows of a kept column with these positions, as the column `value`."""
        return self._cells(_KEPT_IN, {"number": number, "first": page[0], "last": page[-1]}, {"value": "string"})

    def add_texts(self, positions: NDArray[np.int64], encoded: Sequence[bytes | None]) -> None:
        """The texts are UTF-8 already, so they need not become Python strings on the way. An empty one is none."""
        self._insert(
            "texts",
            {"position": positions.tolist(), "text": [text or None for text in encoded]},
            "(?, CAST(? AS TEXT))",
        )

    def drop_texts(self, positions: NDArray[np.int64]) -> None:
        for table in texts, markups:
            self.run_for_each(table.delete().where(table.c.position == bindparam("at")), {"at": positions.tolist()})

    def add_notes(self, frame: pd.DataFrame) -> None:
        """`frame` has columns of the notes table, with the positions as its index."""
        import pyarrow as pa

        # sqlite3 takes far longer over a bool than over a number.
        table = pa.Table.from_pandas(frame.astype({"top": "int8"}).rename_axis("position"), preserve_index=True)
        for batch in table.to_batches(_BULK_ROWS):
            # Arrow spells a time in microseconds as SQLAlchemy does.
            columns = (column.cast("string") if pa.types.is_timestamp(column.type) else column for column in batch)
            cells = dict(zip(table.column_names, map(_as_list, columns), strict=True))
            self._insert("notes", cells, f"({', '.join('?' * len(cells))})")

    def move_notes(self, places: pd.DataFrame) -> None:
        """`places` has the new `record` and `top` of the notes at the positions in its index."""
        statement = notes.update().where(notes.c.position == bindparam("at"))
        cells = {"record": places["record"].tolist(), "top": places["top"].tolist(), "at": places.index.tolist()}
        self.run_for_each(statement.values(record=bindparam("record"), top=bindparam("top")), cells)

    def put_scores(self, scores: "pd.Series[float]") -> None:
        """By position. NaN is no score."""
        cells = {"score": scores.astype(object).where(scores.notna(), None).tolist(), "at": scores.index.tolist()}
        self.run_for_each(
            notes.update().where(notes.c.position == bindparam("at")).values(score=bindparam("score")), cells
        )

    def empty_index(self) -> None:
        """Removes the search index, if that is among the review's own tables."""

    def note_by_id(self, id: str) -> StoredNote | None:
        row = self.connection.execute(_NOTE_BY_ID, {"id": id}).first()
        return None if row is None else StoredNote(*row)

    def note_at(self, position: int) -> StoredNote:
        return StoredNote(*self.connection.execute(_NOTE_AT, {"position": position}).one())

    def top_note(self, record: int) -> StoredNote:
        return StoredNote(*self.connection.execute(_TOP_NOTE, {"record": record}).one())

    def record_notes(self, record: int, limit: int | None) -> list[StoredNote]:
        """The notes of a record: the one that is offered, then the others by date."""
        return [StoredNote(*row) for row in self.connection.execute(_GROUP.limit(limit), {"record": record})]

    def texts_at(self, positions: Sequence[int]) -> list[str | None]:
        if len(positions) == 1:
            return [self.connection.scalar(_TEXT, {"position": positions[0]})]
        return self._values_at(texts.c.text, positions)

    def profiles_at(self, positions: Sequence[int]) -> list[str | None]:
        return self._values_at(profiles.c.profile, positions)

    def markups_at(self, positions: Sequence[int]) -> list[bytes | None]:
        return self._values_at(markups.c.markup, positions) if self.can_hold_markups() else [None] * len(positions)

    def named_after_group(self, positions: Sequence[int]) -> set[int]:
        """Those of `positions` whose note has its group's id as its own."""
        query = select(notes.c.position).where(notes.c.position.in_(positions), notes.c.id == notes.c.group)
        return set(self.connection.scalars(query))

    def first_position_from(self, start: int) -> int | None:
        """Positions have gaps, where a source had rows that made no new note."""
        position: int | None = self.connection.scalar(_FIRST_FROM, {"start": start})
        return position

    def notes_in(self, page: range, columns: Sequence[str], *, with_withdrawn: bool = False) -> Cells:
        """Some of `NOTE_COLUMNS` for the notes with these positions."""
        return self._cells(
            _notes_in(with_withdrawn, *columns), {"first": page[0], "last": page[-1]}, _note_types(columns)
        )

    def note_columns_at(self, positions: Sequence[int], columns: Sequence[str]) -> pd.DataFrame:
        """Some of `NOTE_COLUMNS` for these notes, with their positions as the index."""
        query = _note_columns(columns).where(notes.c.position.in_(bindparam("positions", expanding=True)))
        pages = list(pieces_of(positions, _POSITIONS_AT_ONCE)) or [positions]
        return frame_of(self._cells(query, {"positions": page}, _note_types(columns)) for page in pages)

    def _cells(self, query: Any, parameters: Mapping[str, Any], types: Mapping[str, str]) -> Cells:
        """The rows of a query for positions, and for further columns of these types."""
        types = {"position": "int64", **types}
        columns: list[list[Any]] = [[] for _ in types]
        # A few rows at a time, or the garbage collector would go over them all again and again.
        for rows in self.connection.execute(query, parameters).partitions(_STATEMENT_ROWS):
            for column, more in zip(columns, zip(*rows, strict=True), strict=True):
                column.extend(more)
        return Cells(types, columns)

    def note_count(self) -> int:
        return int(self.connection.execute(select(func.count()).select_from(notes)).scalar_one())

    def has_text(self) -> bool:
        return self.connection.scalar(select(notes.c.position).where(notes.c.checksum != 0).limit(1)) is not None

    def has_column(self, name: str) -> bool:
        """Whether any note has a value in it."""
        return self.connection.scalar(select(notes.c.position).where(notes.c[name].is_not(None)).limit(1)) is not None

    def records_of(self, column: str, values: Sequence[str]) -> list[tuple[str, int | None]]:
        """Each of `values` that a note has in `column`, with the records of those notes."""
        query = select(notes.c[column], notes.c.record).where(notes.c[column].in_(values)).distinct()
        return [(value, record) for value, record in self.connection.execute(query)]

    def record_score(self, record: int) -> float | None:
        """The score that gave it its rank: that of its top note, or of a better one that is withdrawn."""
        score: float | None = self.connection.scalar(select(func.max(notes.c.score)).where(notes.c.record == record))
        return score

    def record_scores(self) -> NDArray[np.float64]:
        """Each `record_score` that is not None, in the order of the queue."""
        scored = notes.c.score.is_not(None), notes.c.record.is_not(None)
        bereft = select(notes.c.record).where(notes.c.checksum < 0, *scored)
        whole = select(notes.c.score).where(notes.c.top, *scored, notes.c.record.not_in(bereft))
        others = select(func.max(notes.c.score)).where(notes.c.record.in_(bereft)).group_by(notes.c.record)
        return -np.sort(-np.array(self.connection.scalars(whole.union_all(others)).all(), dtype=np.float64))

    def _values_at(self, column: Column[Any], positions: Sequence[int]) -> list[Any]:
        position = column.table.c.position
        rows = self.connection.execute(select(position, column).where(position.in_(positions)))
        found = {row[0]: row[1] for row in rows}
        return [found.get(at) for at in positions]

    def _insert(self, table: str, columns: Mapping[str, Sequence[Any]], row: str) -> None:
        """Many rows to a statement, which halves the time. `row` is the SQL for the values of one."""
        names, width = ", ".join(f'"{name}"' for name in columns), len(columns)
        cells: list[Any] = [None] * sum(map(len, columns.values()))
        for at, column in enumerate(columns.values()):
            cells[at::width] = column
        for part in map(tuple, pieces_of(cells, _STATEMENT_ROWS * width)):
            self.connection.exec_driver_sql(
                f"INSERT INTO {table} ({names}) VALUES {', '.join([row] * (len(part) // width))}", part
            )

    def run_for_each(self, statement: Any, columns: Mapping[str, Sequence[Any]]) -> None:
        """Straight to the driver, since SQLAlchemy's work on each row would take most of the time."""
        if listed := list(zip(*columns.values(), strict=True)):
            self.connection.exec_driver_sql(str(statement.compile(self.connection)), listed)


def _note_columns(names: Sequence[str]) -> Any:
    return select(notes.c.position, *(notes.c[name] for name in names))


def _note_types(names: Sequence[str]) -> dict[str, str]:
    return {name: NOTE_COLUMNS[name] for name in names}


@cache
def _notes_in(with_withdrawn: bool, *names: str) -> Any:
    query = _note_columns(names).where(notes.c.position.between(*_RANGE)).order_by(notes.c.position)
    return query if with_withdrawn else query.where(NOT_WITHDRAWN)


def _kept_rows(number: int, values: "pd.Series[str]") -> dict[str, list[Any]]:
    cells = values.astype(object).where(values.notna(), None).tolist()
    return {"number": [number] * len(values), "position": values.index.tolist(), "value": cells}


def _parsed(cell: Any, parse: Callable[[str], Any]) -> Any:
    """SQLite gives text where PostgreSQL gives the value. Text that cannot be parsed stays as it is."""
    try:
        return parse(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        return cell


def _as_list(column: Any) -> list[Any]:
    """NumPy's way is quicker, but makes floats of whole numbers that have blanks among them."""
    return list(column.to_pylist() if column.null_count else column.to_numpy(zero_copy_only=False).tolist())
