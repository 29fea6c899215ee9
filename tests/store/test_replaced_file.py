"""The review's file is overwritten or replaced while a store has it open."""

import os
import shutil
from contextlib import closing

import pytest

import satwidget as sw
from satwidget.store import store_at
from tests.samples import ranked_notes

#: In SQLite's header: the change counter with the file's size, the schema's counter, and the first of these again.
COUNTERS = slice(24, 32), slice(40, 44), slice(92, 96)

posix = pytest.mark.skipif(os.name == "nt", reason="Windows does not rename a file that is open")


def label_first(path, label):
    with sw.Review(path) as review:
        review.label(review.next().id, label)


def labels_in(store):
    with store.transaction() as transaction:
        return [event.label for event in transaction.events_from(0) if event.label]


@pytest.fixture
def store(path):
    sw.Review(path, ranked_notes(5)).close()
    with closing(store_at(path, "The review")) as store:
        yield store


@pytest.mark.parametrize("put", [shutil.copyfile, pytest.param(os.replace, marks=posix)])
def test_a_backup_with_as_many_changes_is_seen_at_once(store, path, put):
    backup = shutil.copyfile(path, path.with_name("backup.review"))
    label_first(path, "Yes")
    label_first(backup, "No")
    assert all(path.read_bytes()[part] == backup.read_bytes()[part] for part in COUNTERS)
    assert labels_in(store) == ["Yes"]
    put(backup, path)
    assert labels_in(store) == ["No"]


def test_a_file_whose_tables_lie_elsewhere_is_read_rightly(store, path):
    other, notes = path.with_name("other.review"), ranked_notes(3000)
    sw.Review(other, notes).close()
    assert labels_in(store) == []
    shutil.copyfile(other, path)
    with store.transaction() as transaction:
        assert transaction.note_by_id(notes.id[2999]).position == 2999


@posix
def test_a_write_goes_to_the_file_that_is_there_now(store, path):
    assert labels_in(store) == []
    os.replace(shutil.copyfile(path, path.with_name("backup.review")), path)
    with store.transaction(write=True) as transaction:
        transaction.put_settings({"criteria": "New"})
    with sw.Review(path) as review:
        assert review.settings.criteria == "New"


@posix
def test_a_review_that_is_moved_away_says_so_and_carries_on_once_it_is_back(open_review, path):
    review = open_review(ranked_notes(5))
    moved = path.rename(path.with_name("moved.review"))
    with pytest.raises(sw.SatwidgetError, match="no longer there"):
        review.status()
    moved.rename(path)
    review.label(review.next().id, "Yes")
    assert review.status().found == 1


def test_a_closed_store_connects_again(store):
    store.close()
    assert labels_in(store) == []
