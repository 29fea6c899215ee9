"""Reading a source whole, into a DataFrame."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import find_column, plain, usual_names
from satwidget._progress import progress, tell
from satwidget.notes.columns import Text
from satwidget.notes.kept import typed
from satwidget.notes.markups import KeptWithFrame
from satwidget.notes.reader import ORIGIN, NoteReader
from satwidget.notes.scan import cell_refusal
from satwidget.tables import cells
from satwidget.tables.arguments import ROLES, Name, NoteFormat
from satwidget.tables.formats import Tables
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import Source, parts_of


class _OfOneRead(dict[str, Any]):
    """A dict in `DataFrame.attrs` that equals any other of its class.

    pandas.concat drops `attrs` that differ, and would lose the groups of two reads that are joined.
    """

    #: Not an item, since pandas writes those to Parquet files as JSON.
    markups: KeptWithFrame | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _OfOneRead) or super().__eq__(other)


@progress("Reading notes")
def read_notes(
    source: Source,
    *,
    id: Name = None,
    text: Name | Sequence[str] = None,
    score: Name = None,
    group: str | None = None,
    patient: str | None = None,
    date: str | None = None,
    kind: str | None = None,
    keep: str | Sequence[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Read an export of notes into one tidy table.

    Column names match whatever their letter case, spaces and punctuation. Ids stay text, so "007" stays "007".
    After reading files, or leaving out rows, it prints a `Receipt` of what became of each row.

    Parameters
    ----------
    source : DataFrame, str, Path, or a list of them
        Delimited text, a workbook, Parquet, JSON, FHIR, a folder of tables or of notes, or a pattern such as
        "notes-*.csv".
    id : str or False, optional
        The column with a different value for every note. By default it is found by its usual names, such as "id" or
        "note_id". With False there is none, and the notes are numbered from 1.
    text : str, list of str or False, optional
        The column with the note. By default it is found by its usual names, such as "text" or "note_text". Of a list,
        each column comes under its name as a heading. With False there is none.
    score : str or False, optional
        The column with a classifier's score, where higher means more likely positive. By default it is found by its
        usual names, such as "score" or "probability". With False there is none.
    group : str, optional
        The column of the encounter, or other group of notes that share one label. By default there is none.
    patient, date, kind : str, optional
        The columns of the patient's id, the note's date and the type of note. By default there are none, except that
        FHIR files supply their own.
    keep : str or list of str, optional
        Up to 30 further columns to keep, with values of up to 1,000 characters. A column of plain numbers comes as
        numbers, and any other as text. By default none is kept.
    **options
        A second source of scores, and what settles an ambiguous file:

        - `scores`: a table with ids and scores, or a Series or dict by id, to join to the notes.
        - `line`: the column that numbers the lines of a note that is split over rows, if it is not called LINE.
        - `sheet`: the name of a workbook's sheet, or a list of names.
        - `encoding`: a text file's encoding. By default it is detected among Unicode's and Windows-1252.
        - `dayfirst`: True if 04/03/2020 is in March, False if in April. By default the column has to show it.
        - `decimal`: the scores' decimal mark, "." or ",". By default the column has to show it.
        - `quotes`: False if quotation marks in a delimited file are ordinary text, True if they enclose cells. By
          default the rows have to show it.
        - `header`: False if a delimited file or a sheet starts with a note. Its columns are then "Column 1" and so on.
        - `markup`: False to keep the source of RTF and HTML notes. The default, True, turns them into text.

    Returns
    -------
    pandas.DataFrame
        A row for each note, in the order of the source. Its columns are `id` and whichever of `text`, `score`,
        `group`, `patient`, `date` and `kind` were found, and then those of `keep`. `attrs["receipt"]` has the
        receipt's fields as a dict.

    Examples
    --------
    >>> import pandas as pd
    >>> import satwidget as sw
    >>> export = pd.DataFrame({"NOTE_ID": ["007", "008"], "Note Text": ["Seizure.", "Cough."], "CSN": ["A", "B"]})
    >>> sw.read_notes(export, group="csn")
        id      text group
    0  007  Seizure.     A
    1  008    Cough.     B
    """
    named = dict(zip(ROLES, (id, text, score, group, patient, date, kind), strict=True)) | {"keep": keep}
    reader = NoteReader(source, NoteFormat.from_arguments(named | options), Text.EXPECTED, checksums=False)
    positions, texts, markups = [], [], {}
    with progress("Reading notes") as advance:
        for batch in reader.texts():
            positions.append(batch.positions)
            texts.append(batch.texts)
            markups.update(batch.markups())
            advance(batch.done)
        notes = reader.details()
    if reader.has_text:
        column = cells.as_series(pa.chunked_array(texts)).set_axis(np.concatenate(positions))
        notes.insert(1, "text", column)
    kept = reader.markups.for_frame(notes["id"], markups)
    notes = pd.concat([notes, typed(reader.kept)], axis="columns")
    notes, receipt = notes.reset_index(drop=True), reader.receipt(len(notes))
    columns = {
        role: reader.named.get(role, role)
        for role in ROLES
        if role in reader.named or (role in notes and role in ROLES[3:])
    }
    notes.attrs = {
        ORIGIN: {"columns": columns, "kept": list(reader.kept), "files": _OfOneRead(paths=reader.paths)},
        "receipt": _OfOneRead(asdict(receipt)),
    }
    notes.attrs["receipt"].markups = kept
    if reader.worth_telling(receipt):
        tell(receipt)
    return notes


@progress("Reading the table")
def read_table(source: Source, *, sheet: str | None = None, encoding: str | None = None) -> pd.DataFrame:
    """Read every column of a table that is already labelled, for the functions of `saturation`.

    Unlike `read_notes`, it needs no id and keeps all columns. Empty rows and repeated headers are left out.

    Parameters
    ----------
    source : DataFrame, str, Path, or a list of them
        One or more tables, in any format that `read_notes` takes. Their rows are joined in order.
    sheet : str, optional
        The sheet of a workbook. By default, the one that has the header.
    encoding : str, optional
        The encoding of a text file. By default it is detected.

    Returns
    -------
    pandas.DataFrame
        The table, with its column names in lower case and without spaces or punctuation. The score column, found by
        its usual names, holds numbers. The other cells are as the file has them, so those of a CSV file are text.

    Examples
    --------
    >>> import pandas as pd
    >>> import satwidget as sw
    >>> pd.DataFrame({"Note Score": [0.9, 0.2], "Label": [1, 0]}).to_csv("labelled.csv", index=False)
    >>> sw.read_table("labelled.csv")
       notescore label
    0        0.9     1
    1        0.2     0
    """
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
