import datetime as dt

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.samples import SECRET


def kept(read, cells, **arguments):
    rows = "".join(f"n{at};A note.;{cell}\n" for at, cell in enumerate(cells))
    column = read(f"id;text;My Column\n{rows}", keep="my_column", **arguments)["my_column"]
    return str(column.dtype), column.astype(object).where(column.notna(), None).tolist()


@pytest.mark.parametrize(
    ("cells", "type", "values"),
    [
        (["64.0", "NA", " -7 ", "0"], "Int64", [64, None, -7, 0]),
        (["70.50", "80.00", "NULL"], "float64", [70.5, 80, None]),
        (["1e-05", "0.30000000000000004"], "float64", [1e-5, 0.1 + 0.2]),
        (['="02139"', "10001"], "string", ["02139", "10001"]),
        (["123456789012", "1"], "string", ["123456789012", "1"]),
        (["345.10", "401.9", "250.0"], "string", ["345.10", "401.9", "250.0"]),
        (["None", "NA", "NULL", "a\0b"], "string", ["None", "NA", None, "a b"]),
        (["", ""], "string", [None, None]),
    ],
)
def test_numbers_become_numbers_and_codes_stay_as_written(read, cells, type, values):
    assert kept(read, cells) == (type, values)


def test_a_column_that_is_named_for_codes_keeps_their_last_zeros(read):
    notes = read("id;text;ICD9;charge\na;A note.;345.10;345.10\nb;A note.;250.00;250.00\n", keep=["ICD9", "charge"])
    assert (notes["ICD9"].tolist(), notes["charge"].tolist()) == (["345.10", "250.00"], [345.1, 250])


def test_a_decimal_comma_counts_once_it_is_named(read):
    assert kept(read, ["1.234,5", "2,5"], decimal=",") == ("float64", [1234.5, 2.5])
    assert kept(read, ["1,2", "2,5"]) == ("string", ["1,2", "2,5"])
    typed = pd.DataFrame({"id": [1], "text": "A note.", "dose": 1.234})
    assert sw.read_notes(typed, keep="dose", decimal=",").dose[0] == 1.234


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_every_kind_of_file_gives_the_values_of_its_frame(tmp_path, suffix):
    notes = pd.DataFrame(
        {
            "id": ["a", "b"],
            "text": "A note.",
            "age": [64.0, None],
            "born": [dt.datetime(1960, 3, 4), dt.datetime(1970, 1, 2, 3, 4)],
            "ward": pd.Categorical(["ICU", None]),
        }
    )
    getattr(notes, f"to_{suffix.replace('xlsx', 'excel')}")(tmp_path / f"notes.{suffix}", index=False)
    expected = sw.read_notes(notes, keep=notes.columns[2:])
    assert expected.born.tolist() == ["1960-03-04", "1970-01-02 03:04:00"]
    pd.testing.assert_frame_equal(sw.read_notes(tmp_path / f"notes.{suffix}", keep=notes.columns[2:]), expected)


def test_a_narrow_or_huge_float_keeps_its_value():
    notes = pd.DataFrame({"id": [1], "text": "A note.", "dose": np.float32(0.1), "huge": -2e15})
    read = sw.read_notes(notes, keep=["dose", "huge"])
    assert (read.dose[0], float(read.huge[0])) == (0.1, -2e15)


def test_a_note_in_lines_takes_the_first_value_that_a_row_has(read):
    notes = read("note_id,line,text,ward\na,1,One,\nb,1,Other,ED\na,2,two,ICU\nb,2,note,ICU\n", keep="ward")
    assert notes.ward.tolist() == ["ICU", "ED"]
    assert notes.attrs["receipt"]["remarks"] == {"whose lines differ in a kept column, and take the first row's": 1}


def test_a_frame_that_was_read_brings_its_kept_columns_along_in_no_other_role(read, open_review):
    content = "note_id,line,note_text,ward\na,1,One,ED\na,2,two,ED\nb,1,Other,ICU\n"
    notes = read(content, keep=["note_id", "line", "Ward"])
    frame = open_review(notes, group="ward").to_frame()
    assert frame[["id", "group", "note_id", "line", "Ward"]].to_numpy().tolist() == [
        ["a", "ED", "a", 1, "ED"],
        ["b", "ICU", "b", 1, "ICU"],
    ]
    assert list(sw.read_notes(notes, keep=[])) == ["id", "text"]


def test_a_kept_column_does_not_make_a_note_of_a_subtotal(read):
    assert read("id,text,cost\na,One,1\n,,1\nb,Two,2\n", keep="cost").cost.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("keep", "named"),
    [
        ("agee", "no column 'agee' in notes.csv. Correct keep=. Its columns are"),
        ([1], "takes names of columns"),
        ({"age": "Age"}, "takes names of columns"),
        (["age", "AGE"], "count as one name"),
        ("Date", "Name it with date="),
        ([f"c{at}" for at in range(31)], "At most 30"),
        ("long", "Row 2 of notes.csv, column 'long', has over 1,000 characters"),
        ("dx", "Row 2 of notes.csv and row 3 .* in a column of keep="),
        ("twice", "several columns could be"),
    ],
)
def test_what_cannot_be_kept_is_refused_without_a_cell(read, keep, named):
    rows = "".join(f"{SECRET},{SECRET},64,{SECRET * 200},{SECRET}{at},x,x\n" for at in range(2))
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        read(f"id,text,age,long,dx,Twice,TWICE\n{rows}", keep=keep)
    assert SECRET not in str(refusal.value)
