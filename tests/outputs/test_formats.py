"""Each export is read back by a library that had no part in writing it."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from xml.dom import minidom

import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape

import satwidget as sw
from satwidget.cli import main
from tests.samples import SECRET, encounters

LABELS = {"A|B <i>, [x]": True, "No": False}
TRICKY = ["=1+1", "{=SUM(A1)}", "<r>x</r>", "http://127.0.0.1:9", "a\x0cb", "007"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def review(open_review):
    notes = encounters().assign(id=["007", "-b", *"cdefgh"], person=list("11112234"))
    notes.loc[5, "person"] = "1"
    review = open_review(notes, group="enc", patient="person", date="written", labels=LABELS)
    for id, label in [("007", 0), ("-b", 0), ("d", 1), ("e", 1)]:
        review.label(id, list(LABELS)[label], "=why")
    return review


def test_a_workbook_holds_text_as_text_however_long_it_is(open_review, tmp_path, monkeypatch):
    monkeypatch.setattr("satwidget.outputs.workbooks._SHEET_ROWS", 4)
    texts = [*TRICKY[:4], "x" * 40_000, "😀" * 20_000]
    review = open_review(pd.DataFrame({"id": TRICKY, "text": texts, "score": 0.5}))
    review.label("007", "Yes", "=why")
    review.export(tmp_path / "labels.xlsx", text=True)
    sheets = [list(sheet.rows) for sheet in openpyxl.load_workbook(tmp_path / "labels.xlsx")]
    assert all(cell.data_type != "f" and not cell.hyperlink for sheet in sheets for row in sheet for cell in row)
    rows = [
        {name.value: cell.value for name, cell in zip(sheet[0], row, strict=True)}
        for sheet in sheets
        for row in sheet[1:]
    ]
    assert [unescape(row["id"]) for row in rows] == TRICKY
    assert [row["text"] + (row["text 2"] or "") for row in rows] == texts
    assert [rows[-1][name] for name in ("positive", "comment", "score")] == [True, "=why", 0.5]
    assert rows[-1]["time (UTC)"].year == review.to_frame().time.max().year
    assert sorted(file.name for file in tmp_path.iterdir()) == ["labels.xlsx", "study.review"]


def test_groups_and_patients_have_a_row_each(review, path, tmp_path):
    review.export(tmp_path / "groups.csv", by="group")
    groups = [[row[name] for name in ("group", "id", "notes", "positive")] for row in rows_of(tmp_path / "groups.csv")]
    assert groups == [
        ["01", "007", "3", "True"],
        ["", "'-b", "1", "True"],
        ["", "d", "1", "False"],
        ["1", "e", "2", "False"],
        ["02", "h", "1", ""],
    ]
    assert main(["export", str(path), str(tmp_path / "patients.csv"), "--by", "patient"]) == 0
    patients = [
        [row[name] for name in ("positive", "read", "found", "first_positive")]
        for row in rows_of(tmp_path / "patients.csv")
    ]
    assert patients == [["True", "3", "2", "2020-03-01 23:30:00"], *[["False", "1", "0", ""]] * 2, ["", "0", "0", ""]]


@pytest.mark.parametrize(("by", "count"), [("note", 7), ("group", 4), ("patient", 3)])
def test_every_redcap_value_is_one_that_its_dictionary_allows(review, tmp_path, by, count):
    records, dictionary = map(rows_of, review.export(tmp_path / "study.csv", format="redcap", by=by))
    fields = {field["Variable / Field Name"]: field for field in dictionary}
    assert [*fields, "chart_review_complete"] == list(records[0])
    assert (next(iter(fields)), len(dictionary[0]), len({row["record_id"] for row in records})) == (
        "record_id",
        18,
        count,
    )
    patterns = {"integer": r"\d+", "datetime_seconds_ymd": r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "": ".*"}
    for name, field in fields.items():
        assert re.fullmatch("[a-z][a-z0-9_]{0,25}", name)
        codes = [choice.split(",")[0].strip() for choice in field["Choices, Calculations, OR Slider Labels"].split("|")]
        allowed = {"yesno": "0|1", "radio": "|".join(codes)}.get(
            field["Field Type"], patterns[field["Text Validation Type OR Show Slider Number"]]
        )
        assert all(re.fullmatch(allowed, row[name], re.DOTALL) for row in records if row[name])
        assert field["Field Type"] != "radio" or codes == ["1", "2"]
    assert all(re.fullmatch(r"[\w.-]+", row["record_id"]) for row in records)
    assert SECRET not in str(records)


@pytest.mark.parametrize("text", [False, True])
def test_label_studio_tasks_fit_their_config(review, tmp_path, text):
    tasks, config = review.export(tmp_path / "tasks.json", text=text)
    page, tasks = minidom.parse(str(config)), json.loads(tasks.read_bytes())
    (shown,) = page.getElementsByTagName("Text")
    choices = [choice.getAttribute("value") for choice in page.getElementsByTagName("Choice")]
    assert choices == list(LABELS)
    assert all(task["data"][shown.getAttribute("value")[1:]] for task in tasks)
    assert (tasks[0]["data"]["id"], SECRET in str(tasks)) == ("007", text)
    label, comment = tasks[0]["annotations"][0]["result"]
    assert (label["to_name"], label["value"], comment["value"]) == (
        shown.getAttribute("name"),
        {"choices": choices[:1]},
        {"text": ["=why"]},
    )
    assert [list(task)[1:] for task in tasks[1:4] + tasks[7:]] == [
        ["annotations"],
        ["predictions"],
        ["annotations"],
        [],
    ]


def test_an_omop_cohort_loads_into_its_table_with_overlaps_merged(review, tmp_path):
    review.label("h", next(iter(LABELS)))
    review.export(tmp_path / "cohort.csv", format="omop", cohort_id=12)
    with closing(sqlite3.connect(":memory:")) as database:
        columns = "cohort_definition_id INTEGER, subject_id INTEGER, cohort_start_date TEXT, cohort_end_date TEXT"
        database.execute(f"CREATE TABLE cohort ({columns})")
        values = ":cohort_definition_id, :subject_id, :cohort_start_date, :cohort_end_date"
        database.executemany(f"INSERT INTO cohort VALUES ({values})", rows_of(tmp_path / "cohort.csv"))
        assert database.execute("SELECT * FROM cohort").fetchall() == [
            (12, 1, "2020-03-01", "2020-03-06"),
            (12, 4, "2020-03-08", "2020-03-08"),
        ]


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("x.csv", {"format": "omop"}, "patient= and date="),
        ("x.csv", {"by": "patient"}, "patient="),
        ("x.csv", {"by": "visit"}, "by must be"),
        ("x.xlsx", {"format": "redcap"}, r"End it in \.csv"),
        ("x.csv", {"format": "sas"}, "format must be"),
        ("notes/x.csv", {}, "notes' folder"),
    ],
)
def test_an_export_that_cannot_be_made_says_why_and_writes_nothing(open_review, tmp_path, name, arguments, named):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text(SECRET)
    review = open_review(sw.read_notes(tmp_path / "notes"))
    review.label("a", "Yes")
    before = set(tmp_path.rglob("*"))
    with pytest.raises(sw.SatwidgetError, match=named):
        review.export(tmp_path / name, **arguments)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "format"),
    [("x.xlsx", None), ("x.json", None), ("x.csv", "redcap"), ("x.csv", "omop"), ("x.parquet", "omop")],
)
def test_a_review_without_labels_is_exported_too(open_review, tmp_path, name, format):
    files = open_review(encounters(), group="enc").export(tmp_path / name, format=format)
    assert all(file.stat().st_size for file in files)


def test_redcaps_variables_are_valid_whatever_the_fields_are_called(open_review, tmp_path):
    names = ["# of seizures", "% of seizures", "Größe (cm)", "发作", "__a___b_", "2nd opinion?", "Drug complete"]
    names += [f"a very long name that ends in {number}" for number in range(6)]
    review = open_review(encounters(), fields=dict.fromkeys(names, "text"))
    dictionary = rows_of(review.export(tmp_path / "study.csv", format="redcap")[1])
    variables = [field["Variable / Field Name"] for field in dictionary]
    assert variables[-13:-9] == ["field1_of_seizures", "field2_of_seizures", "field3_grosse_cm", "field4"]
    assert len(set(variables)) == len(variables)
    assert all(re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", name) and len(name) <= 26 for name in variables)
