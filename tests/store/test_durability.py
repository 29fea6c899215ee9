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
from tests.samples import SECRET, ranked_notes, run_sql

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
