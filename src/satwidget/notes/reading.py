"""Reading notes: which column is which, and what makes a table of notes unfit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any

import pandas as pd

from satwidget.columns import USUAL_NAMES, find_column, plain, usual_names
from satwidget.errors import SatwidgetError
from satwidget.notes import cells
from satwidget.notes.tables import LONGEST_CELL, Source, Table, open_tables

ROLES = ("id", "text", "score", "group", "patient", "date", "kind")
# The key in `DataFrame.attrs` under which `read_notes` records the columns that it was given.
_NAMED = "satwidget.columns"
# What stands in the id column of the row that a spreadsheet adds below a table.
_SUM_ROWS = {"total", "grand total"}


@dataclass(frozen=True)
class NoteFormat:
    """The arguments of `read_notes`."""

    id: str | None = None
    text: str | None = None
    score: str | None = None
    group: str | None = None
    patient: str | None = None
    date: str | None = None
    kind: str | None = None
    sheet: str | None = None
    encoding: str = "utf-8-sig"
    dayfirst: bool | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        for role in (*ROLES, "sheet", "encoding"):
            if not isinstance(getattr(self, role), str | None):
                raise SatwidgetError(f"{role}= takes one name, in quotes.")
        if self.decimal not in (None, ".", ","):
            raise SatwidgetError('decimal= takes "." or ",".')

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any], others: list[str]) -> "NoteFormat":
        """Refuses a misspelt argument. `others` are the caller's own, for the advice."""
        known = [field.name for field in fields(cls)]
        for name in arguments.keys() - set(known):
            close = get_close_matches(name, known + others, n=1)
            advice = f"Did you mean {close[0]}=?" if close else f"Choose from {', '.join(others + known)}."
            raise SatwidgetError(f"There is no argument {name}=. {advice}")
        return cls(**arguments)

    def named(self) -> dict[str, str]:
        return {role: getattr(self, role) for role in ROLES if getattr(self, role) is not None}


def read_notes(
    source: Source,
    *,
    id: str | None = None,
    text: str | None = None,
    score: str | None = None,
    group: str | None = None,
    patient: str | None = None,
    date: str | None = None,
    kind: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Read notes from a CSV file, a workbook, a Parquet file, a DataFrame, or a list of them.

    The arguments name your columns, in any letter case. `id`, `text` and `score` are found by their usual
    names when left out. The result has the arguments' names as its columns, and the rows in file order.
    The `options` settle what a file leaves open: `sheet`, `encoding`, `dayfirst` and `decimal`.
    """
    named = dict(zip(ROLES, (id, text, score, group, patient, date, kind), strict=True))
    reader = NoteReader(source, NoteFormat.from_arguments(named | options, []))
    try:
        texts = [pd.Series(batch, dtype="string") for batch in reader.texts()]
    except UnicodeEncodeError:
        raise SatwidgetError("Some text is not valid Unicode. Decode it anew.") from None
    notes = reader.details()
    if reader.has_text:
        notes.insert(1, "text", pd.concat(texts, ignore_index=True))
    notes.attrs[_NAMED] = reader.named
    return notes


def read_table(source: Source, *, sheet: str | None = None, encoding: str = "utf-8-sig") -> pd.DataFrame:
    """Read every column of a labelled table, for analysis. Its scores become numbers; the rest stays as is."""
    parts = []
    for table in open_tables(source, usual_names() | {"label", "category", "category2"}, encoding, sheet):
        numbers, rows = [], []
        for number, row in table.rows(list(range(len(table.header)))):
            numbers.append(number)
            rows.append(row)
        part = pd.DataFrame(rows, columns=[plain(name) for name in table.header], dtype=object)
        at = find_column(table.header, "score", None, table.name)
        if at is not None:
            try:
                part.isetitem(at, cells.scores(part.iloc[:, at].tolist(), None))
            except cells.CellError as error:
                raise _refusal(table, numbers[error.position], at, error.problem) from None
        parts.append(part.loc[:, ~part.columns.duplicated()])
    return pd.concat(parts, ignore_index=True)


class NoteReader:
    """Reads notes in two steps, so that their text, which is nearly all of their size, never piles up."""

    def __init__(self, source: Source, form: NoteFormat) -> None:
        #: The user's own names for the columns.
        self.named = form.named()
        if isinstance(source, pd.DataFrame):
            # A result of `read_notes` keeps its groups and dates without their being named again.
            earlier = {role: name for role, name in source.attrs.get(_NAMED, {}).items() if role in source}
            again = {role: role for role, name in earlier.items() if self.named.get(role, name) == name}
            form, self.named = replace(form, **again), self.named | {role: earlier[role] for role in again}
        self.has_text = False
        self._source, self._form = source, form
        self._parts: list[tuple[Table, list[int], pd.DataFrame]] = []

    def texts(self) -> Iterator[list[str | None]]:
        """The text of every note, a batch at a time. Run it to its end before asking for `details`."""
        expected = usual_names() | {plain(name) for name in self._form.named().values()}
        first: set[str] | None = None
        for table in open_tables(self._source, expected, self._form.encoding, self._form.sheet):
            columns = self._locate(table, expected)
            if first is not None and (odd := first ^ set(columns)):
                raise SatwidgetError(f"Only some files have a {odd.pop()} column. Give all the same header.")
            first, self.has_text = set(columns), "text" in columns
            yield from self._read(table, columns)

    def details(self) -> pd.DataFrame:
        """Every column but the text."""
        notes = pd.concat([part for _, _, part in self._parts], ignore_index=True)
        if notes.empty:
            raise SatwidgetError("There are no notes below the header. Check the export.")
        repeated = notes["id"].duplicated()
        if repeated.any():
            places = [f"{number} of {table.name}" for table, numbers, _ in self._parts for number in numbers]
            first, second = notes.index[notes["id"] == notes["id"][repeated].iloc[0]][:2]
            raise SatwidgetError(
                f"Row {places[first]} and row {places[second]} have the same id ({repeated.sum():,} repeated "
                "in all). Remove the repeats, or name a column that differs for every note with id=."
            )
        return notes

    def _locate(self, table: Table, expected: set[str]) -> dict[str, int]:
        # A file without a header has a note in its first row, which no message may show.
        is_header = len(expected & {plain(name) for name in table.header}) >= 2
        listing = f" Its columns are {', '.join(map(repr, table.header[:40]))}." if is_header else ""
        columns = {}
        for role in ROLES:
            name = getattr(self._form, role)
            if name is None and role not in USUAL_NAMES:
                continue
            position = find_column(table.header, role, name, table.name)
            if position is not None:
                columns[role] = position
            elif name is not None:
                raise SatwidgetError(f"There is no column {name!r} in {table.name}. Correct {role}=.{listing}")
            elif role == "id":
                raise SatwidgetError(
                    f"No id column was found in {table.name}. Name it with id=, or add one that differs for "
                    f"every note, under a header row.{listing}"
                )
        return columns

    def _read(self, table: Table, columns: dict[str, int]) -> Iterator[list[str | None]]:
        roles = [role for role in columns if role != "text"]
        text_at = [columns["text"]] if self.has_text else []
        numbers: list[int] = []
        rows = []
        batch: list[str | None] = []
        size = 0
        for number, row in table.rows([columns[role] for role in roles] + text_at):
            if row[0] in (None, "") and all(cell in (None, "") for cell in row):
                continue
            text = _text(row[-1]) if text_at else None
            if text is None and str(row[0]).strip().casefold() in _SUM_ROWS:
                continue
            if text is not None and len(text) > LONGEST_CELL:
                problem = f"has over {LONGEST_CELL:,} characters, the limit. Split the note."
                raise _refusal(table, number, columns["text"], problem)
            numbers.append(number)
            rows.append(tuple(row[: len(roles)]))
            batch.append(text)
            size += 100 + len(text or "")
            if size > 2**22:
                yield batch
                batch, size = [], 0
        yield batch

        part = {}
        for at, role in enumerate(roles):
            try:
                part[role] = self._convert(role, [row[at] for row in rows])
            except cells.CellError as error:
                raise _refusal(table, numbers[error.position], columns[role], error.problem) from None
        self._parts.append((table, numbers, pd.DataFrame(part)))

    def _convert(self, role: str, column: list[object]) -> "pd.Series[Any]":
        if role == "score":
            return pd.Series(cells.scores(column, self._form.decimal))
        if role == "date":
            return cells.dates(column, self._form.dayfirst)
        return pd.Series(cells.identifiers(column, required=role == "id"), dtype="string")


def _text(cell: object) -> str | None:
    if cell is None or cell == "":
        return None
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def _refusal(table: Table, row: int, column: int, problem: str) -> SatwidgetError:
    return SatwidgetError(f"Row {row} of {table.name}, column {table.header[column]!r}, {problem}")
