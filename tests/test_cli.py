import pandas as pd

from satwidget.cli import main
from tests.samples import label_in_turn, ranked_notes


def test_status_and_export_work_without_a_notebook(open_review, path, capsys):
    label_in_turn(open_review(ranked_notes(9)), [1, 0])
    assert main(["status", str(path)]) == 0
    assert "2 read, 1 positive" in capsys.readouterr().out
    assert main(["export", str(path), str(path.with_suffix(".csv")), "--text"]) == 0
    assert pd.read_csv(path.with_suffix(".csv")).dropna(subset="label").text.str[-1].tolist() == ["0", "1"]


def test_a_missing_review_is_a_message_and_no_new_file(path, capsys):
    assert main(["status", str(path)]) == 1
    assert "no review study.review" in capsys.readouterr().err
    assert not path.exists()
