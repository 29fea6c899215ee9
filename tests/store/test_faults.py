"""A full disk, a read-only folder and an import that is stopped, each with the system's own refusal."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import satwidget as sw
from satwidget.store import Transaction
from tests.samples import ranked_notes

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has neither a limit on file size nor mode bits")


@contextmanager
def no_room(_):
    import resource

    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@contextmanager
def read_only(folder):
    user = os.geteuid()
    folder.chmod(0o555)
    # Permissions do not hold for root.
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o700)


@posix
@pytest.mark.parametrize(("fault", "named"), [(no_room, "room"), (read_only, "may write")])
def test_what_cannot_be_written_is_refused_clearly_and_nothing_is_lost(open_review, fault, named):
    # Not in tmp_path, whose parents only their owner may enter.
    with tempfile.TemporaryDirectory() as name, open_review(ranked_notes(50), at=Path(name, "a.review")) as review:
        folder, notes = Path(name), ranked_notes(60)
        review.label(notes.id[0], "Yes")
        exports = [folder / f"labels.{suffix}" for suffix in ("csv", "xlsx", "parquet", "json")]
        for export in exports:
            review.export(export)
        review.path.chmod(0o666)
        before = {file: file.read_bytes() for file in folder.iterdir()}
        attempts = [lambda export=export: review.export(export) for export in exports]
        attempts += [lambda: review.label(notes.id[1], "No"), lambda: review.add_notes(notes)]
        attempts += [
            lambda: review.import_labels(notes[:9].assign(label=0)),
            lambda: sw.Review(folder / "b.review", notes),
        ]
        with fault(folder):
            for attempt in attempts:
                with pytest.raises(sw.SatwidgetError, match=named):
                    attempt()
            assert review.status().reviewed == 1
        assert {file: file.read_bytes() for file in folder.iterdir()} == before
        review.label(notes.id[1], "No")
        assert review.status().reviewed == 2


def test_a_database_that_is_full_says_so(open_review):
    review = open_review(ranked_notes(5))
    with review._workspace._log.store.transaction() as transaction:
        transaction.connection.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(sw.SatwidgetError, match="disk is full"):
        review.add_notes(ranked_notes(5000))
    assert review.status().total == 5


def test_an_interrupted_import_leaves_nothing_half_made(open_review, tmp_path, monkeypatch):
    review = open_review(ranked_notes(5))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    monkeypatch.setattr(Transaction, "add_notes", lambda *_: signal.default_int_handler(signal.SIGINT, None))
    for attempt in (review.add_notes, lambda notes: sw.Review(tmp_path / "new.review", notes)):
        with pytest.raises(KeyboardInterrupt):
            attempt(ranked_notes(9000))
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


STALLED = """import sys, satwidget as sw
from satwidget.store import Transaction
from tests.samples import ranked_notes
Transaction.add_notes = lambda *_: (print(flush=True), sys.stdin.read())
sw.Review(sys.argv[1], ranked_notes(90_000))"""


def test_the_draft_of_a_killed_import_goes_with_the_next_but_that_of_a_live_one_stays(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    with subprocess.Popen([sys.executable, "-c", STALLED, path], **pipes) as child:
        child.stdout.readline()
        sw.Review(path, ranked_notes(3)).close()
        assert len(list(path.parent.iterdir())) == 2
        child.kill()
    path.unlink()
    sw.Review(path, ranked_notes(3)).close()
    assert list(path.parent.iterdir()) == [path]
