"""Colleagues never wait for slow work, and a notebook's old reviews hold nothing."""

import os
import sqlite3
import weakref
from contextlib import closing

import pandas as pd
import psutil
import pytest

import satwidget as sw
from satwidget.ranking.features import Features
from satwidget.review.intake import adding, labels
from satwidget.review.queue.training import LearningChooser
from tests.samples import ranked_notes, read_by_truth, topical_notes

NOTES = topical_notes(1200, 40)


def could_commit(path):
    """Whether a colleague's label would be saved at once."""
    with closing(sqlite3.connect(path, timeout=0)) as database:
        try:
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return False
    return True


@pytest.fixture
def watch(monkeypatch, path):
    """Records, each time that a function is called, whether a colleague could commit."""

    def watch(owner, name):
        seen, real = [], getattr(owner, name)

        def watched(*arguments):
            seen.append(could_commit(path))
            return real(*arguments)

        monkeypatch.setattr(owner, name, watched)
        return seen

    return watch


def test_a_colleague_labels_while_the_features_are_made(open_review, monkeypatch):
    monkeypatch.setattr("satwidget.store.store.SECONDS_TO_WAIT_FOR_LOCK", 0.05)
    colleague, make, unlabelled = open_review(NOTES, learn=False, reviewer="B"), Features.of, iter(NOTES.id)

    def labelling_meanwhile(texts, *more):
        def some_texts():
            for at, text in enumerate(texts()):
                if at % 400 == 1:
                    colleague.label(next(unlabelled), "No")
                yield text

        return make(some_texts, *more)

    monkeypatch.setattr(Features, "of", labelling_meanwhile)
    review = open_review(learn=True)
    assert (review.next().label, review.status().reviewed) == (None, 3)


def test_next_waits_for_the_learner_without_the_lock(open_review, watch, monkeypatch):
    monkeypatch.setattr("satwidget.review.queue.training.PATIENCE_SECONDS", 60)
    monkeypatch.setattr(LearningChooser, "is_worth_waiting_for", lambda self: True)
    review = open_review(NOTES)
    waits = watch(LearningChooser, "wait")
    review.label(NOTES.id[NOTES.label].iloc[0], "Yes")
    review.next()
    assert (waits, review.history().event.tolist()[-2:]) == ([True], ["retrained", "offered"])


def test_a_block_makes_the_learner_before_it_takes_the_lock(open_review, watch):
    open_review(NOTES, learn=False)
    builds = watch(Features, "of")
    read_by_truth(open_review(learn=True), NOTES, 1)
    assert builds == [True]


def test_files_are_read_and_scored_before_the_lock_is_taken(open_review, watch):
    review = open_review(NOTES[:100], ranker=sw.ranking.SvmRanker().fit(NOTES.text, NOTES.label))
    steps = [
        watch(labels, "read_labels"),
        watch(adding, "Comparison"),
        watch(sw.ranking.SvmRanker, "decision_function"),
    ]
    review.import_labels(NOTES[:5])
    review.add_notes(NOTES[:200])
    assert steps == [[True]] * 3


def test_work_that_was_prepared_for_other_notes_is_refused(open_review, monkeypatch):
    review, read_labels = open_review(ranked_notes(5)), labels.read_labels

    def adding_meanwhile(*arguments):
        open_review(reviewer="B").add_notes(pd.DataFrame({"id": ["first"], "text": ["new"], "score": [9]}))
        return read_labels(*arguments)

    monkeypatch.setattr(labels, "read_labels", adding_meanwhile)
    with pytest.raises(sw.SatwidgetError, match="added to this review meanwhile"):
        review.import_labels(ranked_notes(5).assign(label=1))
    assert review.status().reviewed == 0


def test_notes_that_fill_several_pages_come_out_whole(open_review, path, monkeypatch):
    review = open_review(ranked_notes(12))
    whole = review.to_frame(text=True)
    monkeypatch.setattr("satwidget.review.log.paging._NOTES_AT_ONCE", 4)
    monkeypatch.setattr("satwidget.review.log.paging._TEXTS_AT_ONCE", 5)
    review.copy_to(copy := path.with_name("copy.review"))
    assert review.to_frame(text=True).equals(whole)
    assert open_review(at=copy).to_frame(text=True).equals(whole)


def open_files():
    process = psutil.Process()
    return process.num_handles() if os.name == "nt" else process.num_fds()


@pytest.mark.parametrize("learn", [False, True])
def test_running_a_cell_again_and_again_holds_no_more_than_running_it_twice(open_review, monkeypatch, learn):
    loaded, load = [], Features.load

    def remembered(folder):
        loaded.append(weakref.ref(features := load(folder)))
        return features

    monkeypatch.setattr(Features, "load", remembered)
    outputs, files = [], []
    for _ in range(8):
        outputs.append(open_review(NOTES, learn=learn))
        outputs[-1].workbench()
        files.append(open_files())
    assert files[-1] <= files[1]
    assert sum(features() is not None for features in loaded) == learn
    # The oldest wakes up again.
    outputs[0].label(outputs[0].next().id, "Yes")
    assert outputs[-1].status().found == 1


def test_a_brief_second_look_at_a_review_does_not_cost_the_first_its_learner(open_review, path, watch):
    review = open_review(NOTES)
    loads = watch(Features, "load")
    for _ in range(3):
        with sw.Review(path) as other:
            other.status()
        review.label(review.next().id, "No")
    assert loads == []
