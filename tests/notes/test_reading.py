import gzip
import json
import traceback

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from tests.notes.files import delimited, records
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
        delimited([HEADER, ["---"] * 4, ROWS[0], HEADER, *ROWS, ["Exported on 1 May", "", "", ""]]),
        delimited([HEADER, *ROWS], ";").encode("cp1252"),
        delimited([HEADER, *ROWS], "\t").encode("utf-16"),
        delimited([HEADER, *([*row, ""] for row in ROWS)]).replace("\r\n", "\r"),
        delimited([HEADER, *([f'="{id}"', *rest] for id, *rest in ROWS)]),
        "note_id, text, score, enc\n" + "\n".join(", ".join(delimited([[cell]])[:-2] for cell in row) for row in ROWS),
    ],
    ids=[
        "clean",
        "tabs",
        "pipes",
        "decimal commas",
        "title, empty and sum rows",
        "spelling",
        "SQL Server",
        "repeats and a footer",
        "Excel's CSV",
        "Excel's Unicode text",
        "trailing commas, old Mac",
        "ids as formulas",
        "typed",
    ],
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


OBJECTS = [{"Note ID": "007", "text": ROWS[0][1], "meta": {"enc": "010"}, "score": 39000000.5}]
OBJECTS += [
    {"note_id": "NA", "TEXT": "None", "score": "-0.25"},
    {"note_id": 2**53 + 1, "text": "=1+1", "meta": {"enc": 10}},
]
LINES = "\n\n".join(map(json.dumps, OBJECTS))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.jsonl", LINES),
        ("notes.json", LINES),
        ("notes.ndjson.gz", gzip.compress(LINES.encode("utf-16"))),
        ("notes.jsonl", json.dumps(OBJECTS, indent=2)),
        ("notes.json", json.dumps({"count": 3, "notes": OBJECTS})),
        ("NOTES.CSV.GZ", gzip.compress(delimited([[*HEADER[:3], "meta.enc"], *ROWS]).encode())),
    ],
    ids=range(6),
)
def test_json_and_gzip_read_like_a_csv_file(read, name, content):
    assert records(read(content, name, group="meta.enc")) == EXPECTED


def test_the_receipt_accounts_for_every_row(read, capsys):
    rows = [
        [f"{SECRET}1", "x" * 32_767, "", "", ""],
        [""] * 5,
        ["2", SECRET, "1", "e", "1"],
        *[["3", "", "2", "e", ""]] * 2,
    ]
    receipt = sw.Receipt(**read(delimited([[*HEADER, "ISERROR"], *rows]), group="enc").attrs["receipt"])
    assert (receipt.rows, receipt.kept) == (5, 2)
    assert receipt.left_out == {"empty": 1, "flagged as an error": 1, "an exact repeat of an earlier row": 1}
    shown = capsys.readouterr().err
    for remark in ["of exactly 32,767", "without text", "without a score", "with a blank group"]:
        assert f"1  {remark}" in shown
    assert SECRET not in shown


@pytest.mark.parametrize("written", ["-1250.5", "\u22121,250.5", "(1 250,5)", "-1'250.5", "-1.2505E3", "-125050%"])
def test_a_score_reads_the_same_however_it_is_spelt(read, written):
    assert read(delimited([["id", "score"], [1, written], [2, "#DIV/0!"]])).score.dropna().tolist() == [-1250.5]


@given(st.floats(-1e300, 1e300))
def test_a_true_number_is_exact_beside_text_with_decimal_commas(number):
    assert sw.read_notes(pd.DataFrame({"id": [1, 2], "score": [number, "0,5"]})).score.tolist() == [number, 0.5]


def test_merged_cells_hold_for_each_row_and_hidden_sheets_are_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "notes.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"enc": "e", "id": [1, 2], "text": "x"}).set_index(["enc", "id"]).to_excel(book, sheet_name="A")
        pd.DataFrame({"enc": "e", "id": [3], "text": "x"}).to_excel(book, sheet_name="Old")
        book.sheets["Old"].sheet_state = "hidden"
    assert sw.read_notes(tmp_path / "notes.xlsx", group="enc").group.tolist() == ["e", "e"]


def test_a_number_that_a_workbook_pads_with_zeros_is_read_as_it_is_shown(tmp_path):
    notes = pd.DataFrame({"id": [7, 12345], "mrn": [123456, 99], "text": "x", "score": [3, 0.5]})
    with pd.ExcelWriter(tmp_path / "notes.xlsx", engine="xlsxwriter") as book:
        notes.to_excel(book, sheet_name="Notes", index=False, startrow=2, startcol=1)
        for columns, zeros in ("B:B", "000"), ("C:C", "00000000"), ("E:E", "00"):
            book.sheets["Notes"].set_column(columns, None, book.book.add_format({"num_format": zeros}))
    found = sw.read_notes(tmp_path / "notes.xlsx", patient="mrn")
    assert found[["id", "patient", "score"]].to_numpy().tolist() == [["007", "00123456", 3], ["12345", "00000099", 0.5]]


def padded_workbook(path, stored, zeros):
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append([stored, "x"])
    book.active["A2"].data_type, book.active["A2"].number_format = "n", "0" * zeros
    book.save(path)
    return path


def test_a_padded_number_keeps_its_zeros_if_it_is_stored_with_a_point(tmp_path):
    assert sw.read_notes(padded_workbook(tmp_path / "notes.xlsx", "7.0", 3)).id.tolist() == ["007"]


def test_padding_does_not_hide_that_an_id_has_lost_digits(tmp_path):
    with pytest.raises(sw.SatwidgetError, match="lost digits"):
        sw.read_notes(padded_workbook(tmp_path / "notes.xlsx", "12345678901234500", 18))


def test_two_sheets_of_notes_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "years.xlsx") as book:
        for year in (2019, 2020):
            pd.DataFrame({"id": [year], "text": ["x"]}).to_excel(book, sheet_name=str(year))
    with pytest.raises(sw.SatwidgetError, match="sheet="):
        sw.read_notes(tmp_path / "years.xlsx")
    assert sw.read_notes(tmp_path / "years.xlsx", sheet="2020").id.tolist() == ["2020"]
    assert sw.read_notes(tmp_path / "years.xlsx", sheet=["2020", "2019"]).id.tolist() == ["2020", "2019"]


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
        ("04MAR2020:00:00:00", "14-MAR-20 11.30.00.000000 PM", {}),
        ("3/4/2020 12:00:00 AM", "2020-03-14 23:30:00.0000000 +01:00", {"dayfirst": False}),
        ("43894", "Sat Mar 14 23:30:00 2020", {}),
        ("1583280000000", "20200314233000", {}),
    ],
)
def test_dates_read_the_same_however_they_are_spelt(read, first, second, arguments):
    notes = read(delimited([["id", "day"], [1, first], [2, second], [3, ""]]), date="day", **arguments)
    assert notes.date.tolist() == [pd.Timestamp("2020-03-04"), pd.Timestamp("2020-03-14 23:30"), pd.NaT]


def test_the_argument_that_an_error_names_settles_it(read):
    assert read("id,day\n1,04/03/2020\n", date="day", dayfirst=True).date[0].month == 3
    assert read('id,score\n1,"1,250"\n', decimal=",").score[0] == 1.25
    assert read("id,text\n1,ł\n".encode("cp1250"), encoding="cp1250").text[0] == "ł"
    assert read('id\ttext\n1\t"Ow" she said\n', quotes=False).text[0] == '"Ow" she said'
    assert read("id,part,text\n1,2,b\n1,1,a\n", line="part").text[0] == "ab"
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
        (f"id,text\n1,{SECRET}é\n".encode("cp1252"), {"encoding": "utf-8"}, "encoding="),
        ("id,text\n12345678901234500,a\n12345678901234500,b\n", {}, "Excel may have rounded.* id="),
        (f'id\ttext\n1\t"{SECRET}" she said\n', {"quotes": True}, "Row 2 .* quotes=False"),
        (f'{{"id": 1}}\n{{"id": 2, "text": "{SECRET}', {"name": "notes.jsonl"}, "Line 2 .* cut off"),
        (f'["{SECRET}"]', {"name": "notes.json"}, "Item 1 .* not an object"),
        (gzip.compress(f"id,text\n1,{SECRET}".encode(), mtime=0)[:-9], {"name": "notes.csv.gz"}, "whole"),
        (SECRET, {"name": "notes.csv.gz"}, "cannot be read"),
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
