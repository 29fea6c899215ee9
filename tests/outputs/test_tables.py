"""Our writers of CSV files and workbooks, beside pandas' writer and two readers that had no part in them."""

from datetime import datetime

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from satwidget._spreadsheets import guarded
from satwidget.outputs.tables import write_csv
from satwidget.outputs.workbooks import write_workbook

PIECES = [*"a ,\"\r\n\t=-'&<>_é😀\x01\x1f\uffff", "_x0041", "_x000D_", "&amp;", "<r>", "</r>", "]]>"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
TIMES = st.datetimes(datetime(1900, 3, 1), datetime(2200, 1, 1)).map(lambda time: time.replace(microsecond=0))
COLUMNS = {
    "text": (TEXTS, "string"),
    "positive": (st.booleans(), "boolean"),
    "rank": (st.integers(-(2**40), 2**40), "Int64"),
    "score": (st.floats(allow_nan=False, allow_infinity=False), "float64"),
    "date": (TIMES, "datetime64[s]"),
}
ROWS = st.lists(st.tuples(*(st.none() | cells for cells, _ in COLUMNS.values())), max_size=6)
seeded = settings(max_examples=150, derandomize=True, deadline=None)


def frame_of(rows):
    columns = {
        name: pd.Series([row[at] for row in rows], dtype=kind) for at, (name, (_, kind)) in enumerate(COLUMNS.items())
    }
    return pd.DataFrame({**columns, "last": True})


@seeded
@given(ROWS)
def test_a_csv_file_has_the_bytes_that_pandas_would_write(tmp_path_factory, rows):
    frame, path = frame_of(rows), tmp_path_factory.getbasetemp() / "labels.csv"
    write_csv(frame, path)
    expected = frame.assign(text=guarded(frame.text)).to_csv(index=False, lineterminator="\r\n")
    assert path.read_bytes() == expected.encode("utf-8-sig")


@seeded
@given(ROWS)
def test_a_workbook_gives_back_every_cell(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "labels.xlsx"
    write_workbook(frame_of(rows), path)
    header, *found = openpyxl.load_workbook(path).active.values
    assert header == (*COLUMNS, "last")
    assert [row[1:-1] for row in found] == [row[1:] for row in rows]
    # Unlike openpyxl, calamine undoes the format's escapes in text, as far as those of control characters go.
    with CalamineWorkbook.from_path(path) as book:
        texts = [
            row[0].replace("_xFFFF_", "\uffff")
            for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
        ]
    assert texts == [row[0] or "" for row in rows]


def test_rows_keep_their_order_across_the_parts_that_are_written_at_once(tmp_path):
    frame = pd.DataFrame({"id": pd.Series(map("N{}".format, range(4500)), dtype="string"), "rank": range(4500)})
    write_csv(frame, tmp_path / "labels.csv")
    write_workbook(frame, tmp_path / "labels.xlsx")
    for found in pd.read_csv(tmp_path / "labels.csv"), pd.read_excel(tmp_path / "labels.xlsx", engine="openpyxl"):
        assert found.to_dict("list") == frame.to_dict("list")


def test_a_day_that_excel_lacks_and_an_infinite_score_are_written_as_text(tmp_path):
    days = pd.Series([datetime(1899, 5, 1), datetime(1999, 5, 1)], dtype="datetime64[s]")
    write_workbook(pd.DataFrame({"date": days, "score": [float("inf"), 1.5]}), tmp_path / "labels.xlsx")
    found = list(openpyxl.load_workbook(tmp_path / "labels.xlsx").active.values)
    assert found[1:] == [("1899-05-01 00:00:00", "inf"), (datetime(1999, 5, 1), 1.5)]
