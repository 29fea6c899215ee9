import csv
import os

import pandas as pd
import pytest

import satwidget as sw
from tests.samples import SECRET, encounters


@pytest.fixture
def review(open_review, tmp_path):
    encounters().to_csv(tmp_path / "notes.csv", index=False)
    review = open_review(tmp_path / "notes.csv", group="enc", labels={"+ve": True, "No": False})
    review.label("a", "+ve", '=HYPERLINK("x"), é\nsecond line')
    review.label("b", "No", " @SUM(1)")
    return review


def test_parquet_holds_the_frame_exactly(review, tmp_path):
    review.export(tmp_path / "labels.parquet", text=True)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "labels.parquet"), review.to_frame(text=True))


def test_csv_has_no_note_text_unasked_and_nothing_that_a_spreadsheet_would_run(review, tmp_path):
    review.export(tmp_path / "labels.CSV")
    with (tmp_path / "labels.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["label"] for row in rows[:4]] == ["'+ve", "No", "'+ve", ""]
    assert [row["comment"] for row in rows[:2]] == ['\'=HYPERLINK("x"), é\nsecond line', "' @SUM(1)"]
    assert (rows[0]["group"], rows[5]["score"]) == ("01", "-1.0")
    assert SECRET not in str(rows)
    assert os.name == "nt" or (tmp_path / "labels.CSV").stat().st_mode & 0o777 == 0o600


def test_an_export_serves_as_a_reference(review, open_review, tmp_path):
    review.export(tmp_path / "labels.csv")
    later = open_review(encounters(), at=tmp_path / "later.review", reference=tmp_path / "labels.csv")
    assert later.settings.reference == {
        "scores": (4e7, 900),
        "labels": (1, 0),
        "all_scores": (4e7, 900, 7, 0.5),
        "top": 2,
        "whole": True,
    }


@pytest.mark.parametrize(
    ("name", "named"), [("notes.csv", "another name"), ("study.review", "wrong suffix"), ("absent/x.csv", "folder")]
)
def test_a_refused_export_changes_nothing(review, tmp_path, name, named):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(sw.SatwidgetError, match=named):
        review.export(tmp_path / name)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
