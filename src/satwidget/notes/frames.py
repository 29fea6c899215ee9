"""Reading a source whole, into a DataFrame."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import find_column, plain, usual_names
from satwidget._progress import progress, tell
from satwidget.notes.reader import ORIGIN, NoteReader
from satwidget.notes.scan import cell_refusal
from satwidget.tables import cells
from satwidget.tables.arguments import ROLES, NoteFormat
from satwidget.tables.formats import Tables
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import Source, parts_of


class _OfOneRead(dict[str, Any]):
    """A dict in `DataFrame.attrs` that equals any other of its class.

    pandas.concat drops `attrs` that differ, and would lose the groups of two reads that are joined.
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _OfOneRead) or super().__eq__(other)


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
    """Read notes from delimited text, a workbook, Parquet, JSON, FHIR, a folder, a DataFrame, or a list of them.

    The arguments name your columns, in any letter case. `id`, `text` and `score` are found by their usual
    names when left out. The result has the arguments' names as its columns, and the rows in file order.
    Its `attrs["receipt"]` counts what became of each row.

    The `options` are `scores`, a second table to join by id, and what settles an ambiguous file: `line`, `sheet`,
    `encoding`, `dayfirst`, `decimal`, `quotes` and `markup`.
    """
    named = dict(zip(ROLES, (id, text, score, group, patient, date, kind), strict=True))
    reader = NoteReader(source, NoteFormat.from_arguments(named | options))
    positions, texts = [], []
    with progress("Reading notes") as advance:
        for batch in reader.texts():
            positions.append(batch.positions)
            texts.append(batch.texts)
            advance(batch.done)
        notes = reader.details().drop(columns="checksum")
    if reader.has_text:
        column = cells.as_series(pa.chunked_array(texts)).set_axis(np.concatenate(positions))
        notes.insert(1, "text", column)
    notes, receipt = notes.reset_index(drop=True), reader.receipt(len(notes))
    columns = {
        role: reader.named.get(role, role)
        for role in ROLES
        if role in notes and (role in reader.named or role in ROLES[3:])
    }
    notes.attrs = {
        ORIGIN: {"columns": columns, "files": _OfOneRead(paths=reader.paths)},
        "receipt": _OfOneRead(asdict(receipt)),
    }
    if reader.worth_telling(receipt):
        tell(receipt)
    return notes


def read_table(source: Source, *, sheet: str | None = None, encoding: str | None = None) -> pd.DataFrame:
    """Read every column of a labelled table, for analysis. Its scores become numbers; the rest stays as is."""
    expected = usual_names("id", "text", "score", "label") | {"category2"}
    parts = []
    for _, table in Tables(parts_of(source), NoteFormat(sheet=sheet, encoding=encoding), expected):
        numbers, rows = [], []
        for batch in table.batches(list(range(len(table.header))), Counts()):
            columns = (column if isinstance(column, list) else column.to_pylist() for column in batch.columns)
            for number, row in zip(batch.numbers.tolist(), zip(*columns, strict=True), strict=True):
                if list(row) != table.header and any(cell not in (None, "") for cell in row):
                    numbers.append(number)
                    rows.append(row)
        part = pd.DataFrame(rows, columns=[plain(name) for name in table.header], dtype=object)
        at = find_column(table.header, "score", None, table.name)
        if at is not None:
            try:
                part.isetitem(at, cells.scores(cells.written(part.iloc[:, at].tolist(), numbers=True), None))
            except cells.CellError as error:
                place = f"{table.row_word} {numbers[error.position]} of {table.name}"
                raise cell_refusal(place, table.header[at], error.problem) from None
        parts.append(part.loc[:, ~part.columns.duplicated()])
    return pd.concat(parts, ignore_index=True)
