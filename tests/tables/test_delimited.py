import csv
import io
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import satwidget as sw
from satwidget.tables.delimited import open_delimited
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import TextFile

CELLS = st.text('a",\n\ré', max_size=4)
QUOTED = CELLS.map(lambda cell: '"' + cell.replace('"', '""') + '"')
ROWS = st.tuples(
    QUOTED | st.sampled_from(["a", 'a"', ""]), st.just(","), QUOTED | CELLS, st.sampled_from(["\n", "\r\n", "\r"])
)


def by_the_csv_module(body):
    try:
        rows = list(csv.reader(io.StringIO(body, newline=""), strict=True))
    except csv.Error:
        return None
    rows = [(number, row) for number, row in enumerate(rows, 2) if "".join(row).strip()]
    return (
        None if any(len(row) < 2 or any(row[2:]) for _, row in rows) else [(number, *row[:2]) for number, row in rows]
    )


@settings(max_examples=400)
@given(st.lists(ROWS.map("".join), max_size=8).map("".join), st.integers(1, 40), st.integers(0, 3))
def test_chunks_of_any_size_give_the_rows_and_the_refusals_of_the_csv_module(tmp_path_factory, body, size, cut):
    path, body = tmp_path_factory.getbasetemp() / "chunks.csv", body[: len(body) - cut]
    path.write_bytes(f"id,text\r\n{body}".encode())
    rows = []
    try:
        with patch("satwidget.tables.delimited.CHUNK_BYTES", size):
            for batch in open_delimited(TextFile(path, "", "utf-8"), {"id"}, quotes=True).batches([0, 1], Counts()):
                columns = [column if isinstance(column, list) else column.to_pylist() for column in batch.columns]
                rows += [row for row in zip(batch.numbers, *columns, strict=True) if "".join(row[1:]).strip()]
    except sw.SatwidgetError:
        rows = None
    assert rows == by_the_csv_module(body)


def test_a_row_keeps_its_number_far_into_a_file(read, monkeypatch):
    monkeypatch.setattr("satwidget.tables.delimited.CHUNK_BYTES", 1000)
    body = "".join(f'{number},"two\nlines",1\n\n' for number in range(500))
    with pytest.raises(sw.SatwidgetError, match=r"Row 1003 of notes.csv, column 'score'"):
        read(f"A title\nid,text,score\n{body}last,x,high\n")
