import csv
import io
import traceback

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from satwidget.notes.tables import LONGEST_CELL
from tests.samples import SECRET

HEADER = ["note_id", "text", "score", "enc"]
ROWS = [
    ["007", 'Said "no",\nthen; slept | 38 °C', "39000000.5", "010"],
    ["NA", "None", "-0.25", ""],
    ["9007199254740993", "=1+1", "", "10"],
]
EXPECTED = [
    {"id": "007", "text": 'Said "no",\nthen; slept | 38 °C', "score": 39000000.5, "group": "010"},
    {"id": "NA", "text": "None", "score": -0.25, "group": None},
    {"id": "9007199254740993", "text": "=1+1", "score": None, "group": "10"},
]


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="notes.csv", **arguments):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return sw.read_notes(tmp_path / name, **arguments)

    return read


@pytest.mark.parametrize(
    "content",
    [
        delimited([HEADER, *ROWS]),
        "\ufeff" + delimited([HEADER, *ROWS], "\t"),
        delimited([HEADER, *ROWS], "|"),
        "sep=;\r\n" + delimited([HEADER, *ROWS], ";").replace(".5", ",5").replace(".25", ",25"),
        delimited([["Notes"], [], HEADER, ROWS[0], [], ["", "", "", ""], *ROWS[1:], ["Total", "", "9", ""]]),
        delimited([[" Note ID", "TEXT", "Score ", "ENC"], *ROWS]),
        delimited([HEADER, *([cell or "NULL" for cell in row] for row in ROWS), [], ["(3 rows affected)"]]),
    ],
    ids=["clean", "tabs", "pipes", "decimal commas", "title, empty and sum rows", "spelling", "SQL Server"],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(read, content):
    assert records(read(content, group="enc")) == EXPECTED


def test_workbooks_parquet_frames_and_lists_of_them_read_alike(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER).assign(score=[39000000.5, -0.25, None])
    frame[1:].to_parquet(tmp_path / "rest.parquet")
    with pd.ExcelWriter(tmp_path / "first.xlsx") as book:
        pd.DataFrame({"About": ["An export"]}).to_excel(book, sheet_name="Cover")
        frame[:1].to_excel(book, sheet_name="Notes", index=False, startrow=2, startcol=1)
    for source in (frame, frame.set_index("note_id"), [tmp_path / "first.xlsx", str(tmp_path / "rest.parquet")]):
        assert records(sw.read_notes(source, group="ENC")) == EXPECTED


def test_two_sheets_of_notes_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "years.xlsx") as book:
        for year in (2019, 2020):
            pd.DataFrame({"id": [year], "text": ["x"]}).to_excel(book, sheet_name=str(year))
    with pytest.raises(sw.SatwidgetError, match="sheet="):
        sw.read_notes(tmp_path / "years.xlsx")
    assert sw.read_notes(tmp_path / "years.xlsx", sheet="2020").id.tolist() == ["2020"]


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), min_size=1, max_size=5))
def test_any_text_comes_through_a_csv_file_unchanged(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(delimited([["id", "text"], *enumerate(texts)]).encode())
    assert sw.read_notes(path).text.tolist() == texts


def test_text_and_score_may_be_absent_and_groups_come_only_on_request(read):
    assert list(read("id,group\n1,a\n")) == ["id"]


def test_numbers_that_pandas_made_floats_are_whole_identifiers_again():
    notes = sw.read_notes(pd.DataFrame({"id": [1, 2], "enc": [10, None]}), group="enc")
    assert records(notes) == [{"id": "1", "group": "10"}, {"id": "2", "group": None}]


@pytest.mark.parametrize(
    ("first", "second", "arguments"),
    [
        ("2020-03-04", "2020-03-14T23:30:00-05:00", {}),
        ("2020/03/04", "2020-03-14 23:30", {"dayfirst": True}),
        ("04/03/2020", "14.03.2020 23:30", {}),
        ("3/4/2020", "3/14/20 11:30 PM", {}),
        ("4 Mar 2020", "March 14, 2020 23:30", {}),
        ("20200304", "14-MAR-2020 23:30", {}),
    ],
)
def test_dates_read_the_same_however_they_are_spelt(read, first, second, arguments):
    notes = read(delimited([["id", "day"], [1, first], [2, second], [3, ""]]), date="day", **arguments)
    assert notes.date.tolist() == [pd.Timestamp("2020-03-04"), pd.Timestamp("2020-03-14 23:30"), pd.NaT]


def test_the_argument_that_an_error_names_settles_it(read):
    assert read("id,day\n1,04/03/2020\n", date="day", dayfirst=True).date[0].month == 3
    assert read('id,score\n1,"1,250"\n', decimal=",").score[0] == 1.25
    assert read("id,text\n1,é\n".encode("cp1252"), encoding="cp1252").text[0] == "é"
    assert read("id,text,note_text\n1,a,b\n", text="note_text").text[0] == "b"


@pytest.mark.parametrize(
    ("content", "arguments", "named"),
    [
        (f"id,text\n{SECRET},a\nb,b\n{SECRET},c\n", {}, "Row 2 .* row 4 .* same id"),
        (f"id,text\n1,a\n,{SECRET}\n", {}, "Row 3 .* 'id', is empty"),
        (f"id,score\n1,2\n2,{SECRET}\n", {}, "Row 3 .* 'score', is not a finite number"),
        ("id,score\n1,inf\n", {}, "Row 2 .* not a finite number"),
        ('id,score\n1,"1,250"\n', {}, "decimal="),
        (f'id,text\n1,a\n2,"{SECRET}', {}, "Row 3 .* cut off"),
        (f'id,text\n1,"{SECRET}\n2,"b"\n', {}, "Row 2 .* stray quote"),
        (f"id,text\n1,{SECRET}, and more\n", {}, "Row 2 .* 3 cells"),
        (f"id,text,score\n1,{SECRET}\n", {}, "Row 2 .* 2 cells"),
        (f"{SECRET}-1,{SECRET},0.5\n2,b,0.1\n", {}, "No id column"),
        ("id,text\n1,a\n", {"group": "visit"}, "no column 'visit'.* 'id', 'text'"),
        ("id,text,note_text\n1,a,b\n", {}, "text="),
        ("id,enc\n1,1.23457E+11\n", {"group": "enc"}, "lost digits"),
        ("id,day\n1,04/03/2020\n", {"date": "day"}, "dayfirst="),
        ("id,day\n1,14/03/2020\n2,03/14/2020\n", {"date": "day"}, "Row 3 .* day first"),
        (f"id,day\n1,{SECRET}\n", {"date": "day"}, "not a date"),
        ("id,day\n1,2020\n", {"date": "day"}, "not a date"),
        (f"id,text\n1,{SECRET}é\n".encode("cp1252"), {}, "encoding="),
        ("id,text\n", {}, "no notes"),
        ("", {}, "no header"),
        ("id\n1\n", {"gruop": "enc"}, r"Did you mean group=\?"),
        (SECRET, {"name": "notes.xlsx"}, "workbook"),
        (SECRET, {"name": "notes.parquet"}, "Parquet"),
        (SECRET, {"name": "notes.docx"}, "Save it as .csv"),
    ],
)
def test_bad_input_is_refused_by_its_place_and_never_quoted(read, content, arguments, named):
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        read(content, **arguments)
    assert SECRET not in "".join(traceback.format_exception(refusal.value))


def test_a_note_past_the_limit_is_refused(read):
    for attempt in (read, lambda content: sw.read_notes(pd.DataFrame({"id": [1], "text": [content]}))):
        with pytest.raises(sw.SatwidgetError, match="10,000,000 characters"):
            attempt("id,text\n1," + "x" * (LONGEST_CELL + 1))
