import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import satwidget as sw
from tests.samples import SECRET, ranked_notes

HERE = Path(__file__).parent


def test_a_process_killed_at_random_moments_loses_no_acknowledged_label(path):
    sw.Review(path, ranked_notes(20_000)).close()
    moments, acknowledged = random.Random(0), {}
    for kills in range(1, 13):
        with subprocess.Popen(
            [sys.executable, HERE / "labeller.py", path, "AB"], stdout=subprocess.PIPE, text=True
        ) as child:
            lines = [child.stdout.readline()]
            time.sleep(moments.uniform(0, 0.08))
            child.kill()
            lines += child.stdout.readlines()
        assert child.returncode != 0
        acknowledged |= dict(line.split() for line in lines)
        with sw.Review(path) as review:
            stored = review.to_frame().set_index("id").label.dropna().to_dict()
        assert acknowledged.items() <= stored.items()
        # Each kill may fall between a commit and its acknowledgement.
        assert len(stored) <= len(acknowledged) + kills
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_label_that_cannot_be_written_is_refused_and_not_counted(open_review, path, monkeypatch):
    monkeypatch.setattr("satwidget.store.store.SECONDS_TO_WAIT_FOR_LOCK", 0.05)
    review = open_review(ranked_notes(3))
    note = review.next()
    with closing(sqlite3.connect(path)) as other:
        # A reader lets the label be written, and stops only its commit.
        other.execute("BEGIN")
        other.execute("SELECT * FROM events").fetchall()
        with pytest.raises(sw.SatwidgetError, match="locked by another program"):
            review.label(note.id, "Yes")
    assert review.status().reviewed == 0
    review.label(note.id, "No")
    assert open_review().to_frame().label.dropna().tolist() == ["No"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_a_review_is_one_file_that_only_its_owner_can_read(open_review, path):
    review = open_review(ranked_notes(3))
    review.label(review.next().id, "Yes")
    assert [(file, file.stat().st_mode & 0o777) for file in path.parent.iterdir()] == [(path, 0o600)]


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda path: path.write_text(f"{SECRET} " * 100), "not a review"),
        (lambda path: path.write_bytes(b""), "not a review"),
        (lambda path: run_sql(path, "DROP TABLE settings"), "not a review"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-10]), "damaged"),
        (lambda path: run_sql(path, "UPDATE settings SET value = '5' WHERE name = 'format'"), "newer satwidget"),
    ],
)
def test_a_file_that_cannot_be_opened_is_named_and_left_as_it_is(path, spoil, named):
    sw.Review(path, ranked_notes(300)).close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(sw.SatwidgetError, match=named):
        sw.Review(path, ranked_notes(300))
    assert path.read_bytes() == before


def test_a_review_stored_in_format_1_opens_whole(open_review, path):
    run_sql(path, (HERE / "format-1.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="AB")
    frame = review.to_frame(text=True).set_index("id")
    assert frame.label.dropna().to_dict() == {"a": "Case", "c": "Case", "f": "Case", "d": "Not a case"}
    assert frame.loc["a", ["comment", "text", "kind"]].tolist() == ["clear", f"{SECRET} a", "ED"]
    assert frame.index[frame.deferred].tolist() == ["b"]
    assert (review.target, review.status().total, review.outlook().source) == (0.9, 4, "reference")
    assert review.settings.keywords == ("seiz",)
    assert review.next().id == "e"
    assert review.undo().id == "d"


def stored_format(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT value FROM settings WHERE name = 'format'").fetchone()[0]


def test_an_older_format_stays_as_it_is_until_something_is_logged(open_review, path):
    run_sql(path, (HERE / "format-1.sql").read_text(encoding="utf-8"))
    review = open_review()
    before = review.to_frame()
    assert (stored_format(path), review.audit, review.settings.known) == (1, 0, ())
    review.audit = 0.5
    assert (stored_format(path), open_review().audit) == (4, 0.5)
    assert open_review().to_frame().equals(before)


def test_a_review_stored_in_format_2_opens_whole(open_review, path):
    run_sql(path, (HERE / "format-2.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="AB")
    assert review.to_frame().set_index("id").label.dropna().to_dict() == {"d": "Yes", "e": "Yes", "f": "No"}
    assert (review.audit, review.settings.known, review.settings.reference["all_scores"]) == (1, ("a", "e"), (9, 5, 1))
    assert review.status().audit_bound == pytest.approx(0.286, abs=0.001)
    assert review.next().id == "g"


def test_a_review_stored_with_a_learner_imports_and_added_notes_opens_whole(open_review, path):
    run_sql(path, (HERE / "format-2-learning.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="AB")
    labelled = review.to_frame().dropna(subset="label")[["id", "label", "source"]].to_numpy().tolist()
    assert labelled == [["a", "No", "manual"], ["b", "Yes", "manual"], ["d", "No", "imported"]]
    assert (review.settings.learn, review.settings.examples, review.receipt.kept) == (True, ("b",), 5)
    assert (review.status().total, review.status().reviewed, review.next().id) == (5, 2, "a")


def test_a_team_review_stored_in_format_3_opens_whole(open_review, path):
    run_sql(path, (HERE / "format-3.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="B")
    frame, status = review.to_frame().set_index("id"), review.status()
    assert frame.label.dropna().to_dict() == {"a": "Yes", "c": "No"}
    assert (frame.Site["a"], review.double_labels().Minutes[0], review.agreement().records) == ("ICU", 7, 2)
    assert (status.disputed, status.unchecked, review.note("c").deferred, review.next().id) == (1, 1, True, "d")
    assert review.annotations()[["name", "status"]].to_numpy().tolist() == [["Status epilepticus", "inactive"]]


def test_a_review_of_patients_stored_in_format_3_opens_whole(open_review, path):
    run_sql(path, (HERE / "format-3-patients.sql").read_text(encoding="utf-8"))
    review = open_review()
    card = review.card(review.next().id)
    assert (review.status().total, review.status().found, review.history().event.iloc[-2]) == (5, 1, "retrained")
    assert [trait.code for trait in card.shared] == ["A"]


@pytest.mark.parametrize("stored", sorted(HERE.glob("format-*.sql")), ids=lambda file: file.stem)
def test_a_review_of_any_format_can_be_reported_and_verified(open_review, path, stored):
    run_sql(path, stored.read_text(encoding="utf-8"))
    review = open_review()
    _, trail = review.report(path.with_suffix(".html"), trail=path.with_suffix(".jsonl"))
    assert sw.verify(trail).recall_bound == review.status().recall_bound
