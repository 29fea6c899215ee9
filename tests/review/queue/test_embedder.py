"""Embeddings are made while the review goes on, best notes first, and none is made twice."""

import errno
import gc
import queue
import threading
import zlib

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.review.queue import embedder
from satwidget.widgets.watcher import Watcher
from tests.samples import read_by_truth, topical_notes

MODEL = "publisher/model"
#: No word tells the positives apart, so only the model can.
NOTES = topical_notes(200, 0).assign(label=np.arange(200) % 10 == 0)
POSITIVE = set(NOTES.text[NOTES.label])


class StandIn:
    """In place of a model. It embeds a note only once it has a permit."""

    width = 16

    def __init__(self):
        self.texts, self.downloads, self.permits = [], [], threading.Semaphore(10**6)

    def load(self, model, *, may_download):
        self.downloads.append(may_download)
        return self

    def __call__(self, text):
        self.permits.acquire(timeout=30)
        self.texts.append(text)
        vector = np.random.default_rng(zlib.crc32(text.encode())).normal(size=self.width) + 3 * (text in POSITIVE)
        return (vector / np.linalg.norm(vector)).astype(np.float32)


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr("satwidget.ranking.encoder._check_installed", list)
    monkeypatch.setattr("satwidget.ranking.encoder.check_at_hand", str)
    monkeypatch.setattr(embedder, "Encoder", (model := StandIn()).load)
    monkeypatch.setattr(embedder, "cores", lambda: 1)
    monkeypatch.setattr(embedder, "SETTLE_SECONDS", 0)
    yield model
    model.permits.release(1000)


def files_of(path):
    return sorted(path.parent.glob("*.features/embeddings-*"))


def test_the_review_goes_on_meanwhile_and_the_labelled_and_the_best_notes_come_first(model, open_review, tmp_path):
    model.permits = threading.Semaphore(0)
    review = open_review(NOTES.assign(score=np.arange(200)), embeddings=MODEL, audit=0)
    assert read_by_truth(review, NOTES, 1) == [NOTES.id[199]]
    review.label(NOTES.id[0], "Yes")
    assert (review.next().label, model.texts) == (None, [])
    assert "0 of 200 so far" in review.status().remarks[-1]
    model.permits.release(1000)
    review.wait_for_embeddings()
    assert {NOTES.text[0], NOTES.text[199]} <= set(model.texts[:18])
    assert (len(model.texts), "Embedding" in str(review.status().remarks)) == (200, False)
    read_by_truth(review, NOTES, 25)
    assert review.status().found >= 18
    review.report(tmp_path / "report.html")
    assert "sentence embeddings from “model”" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_widget_hears_how_far_it_has_come_without_a_key_press(model, open_review, monkeypatch):
    monkeypatch.setattr("satwidget.widgets.watcher.REMARK_SECONDS", 0)
    model.permits, pushes = threading.Semaphore(0), queue.SimpleQueue()
    Watcher.listen(open_review(NOTES, embeddings=MODEL, keywords=["a"])._workspace, pushes.put)
    assert "0 of 200" in str(pushes.get(timeout=30).overview.remarks)
    model.permits.release(1000)
    while "Embedding" in str(pushes.get(timeout=30).overview.remarks):
        pass


def test_without_labels_the_notes_go_by_their_scores(model, open_review):
    open_review(NOTES.assign(score=np.arange(200)), embeddings=MODEL).wait_for_embeddings()
    assert model.texts == NOTES.text[::-1].tolist()


def test_closing_keeps_what_was_embedded_and_only_a_named_model_may_be_fetched(model, open_review):
    model.permits = threading.Semaphore(40)
    review = open_review(NOTES[:150], embeddings=MODEL)
    review.wait_for_embeddings(32)
    threading.Timer(0.3, model.permits.release, [1000]).start()
    review.close()
    assert 32 <= len(model.texts) < 150
    review = open_review()
    review.add_notes(NOTES)
    review.wait_for_embeddings()
    assert (sorted(model.texts), model.downloads[0], any(model.downloads[1:])) == (sorted(NOTES.text), True, False)
    loads = len(model.downloads)
    open_review().wait_for_embeddings()
    assert len(model.downloads) == loads


def test_a_review_that_nobody_refers_to_stops_embedding(model, path):
    model.permits = threading.Semaphore(20)
    review = sw.Review(path, NOTES, embeddings=MODEL)
    review.wait_for_embeddings(16)
    threading.Timer(0.3, model.permits.release, [1000]).start()
    del review
    gc.collect()
    assert "satwidget embedder" not in [thread.name for thread in threading.enumerate()]
    assert len(model.texts) < 200


def test_a_model_that_cannot_be_loaded_holds_nothing_up_and_the_status_says_so(model, open_review, monkeypatch):
    def absent(model, *, may_download):
        raise sw.SatwidgetError("It is not here.")

    monkeypatch.setattr(embedder, "Encoder", absent)
    review = open_review(NOTES, embeddings=MODEL, examples=[NOTES.id[0]])
    with pytest.raises(sw.SatwidgetError, match="It is not here"):
        review.wait_for_embeddings()
    assert len(read_by_truth(review, NOTES, 3)) == 3
    assert review.status().remarks == ("Embedding has stopped at 0 of 200 notes. It is not here.",)


def test_damaged_embeddings_and_those_of_another_model_are_made_again(model, open_review, path):
    open_review(NOTES, embeddings=MODEL).wait_for_embeddings()
    (file,) = files_of(path)
    # This one makes the array end early, before the place where NumPy would notice.
    file.write_bytes(file.read_bytes().replace(b"(200, 16)", b"(200, 12)"))
    open_review().wait_for_embeddings()
    ours = set(files_of(path))
    open_review(embeddings="another/model").wait_for_embeddings()
    (set(files_of(path)) - ours).pop().replace((ours - {file}).pop())
    open_review(embeddings=MODEL).wait_for_embeddings()
    assert len(model.texts) == 800


def test_the_embeddings_of_an_older_release_are_kept(model, open_review, path):
    open_review(NOTES).close()
    keys = np.arange(200) << 32 | pd.Series([zlib.crc32(text.encode()) for text in NOTES.text]).to_numpy()
    file = path.with_name("study.review.features") / "embeddings-a1b749ccc4e4df4d.npz"
    np.savez(file, keys=keys, vectors=np.array([model(text) for text in NOTES.text]))
    review = open_review(embeddings=MODEL, examples=[NOTES.id[0]], audit=0)
    review.wait_for_embeddings()
    read_by_truth(review, NOTES, 25)
    assert (model.downloads, review.status().found >= 18) == ([], True)


def test_embeddings_lose_only_the_withdrawn_note_also_if_it_was_being_embedded(model, open_review, path):
    model.permits = threading.Semaphore(20)
    review = open_review(NOTES.assign(score=-np.arange(200)), embeddings=MODEL)
    review.wait_for_embeddings(16)
    open_review(reviewer="B").codebook.withdraw(NOTES.id[0])
    model.permits.release(1000)
    review.status()
    review.wait_for_embeddings()
    keys = np.concatenate([np.load(file)["keys"] for file in files_of(path)])
    assert sorted(keys >> 32) == list(range(1, 200))


def test_embeddings_that_cannot_be_saved_are_still_used(model, open_review, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr("satwidget.review.queue.embedding_files.write_arrays", full)
    review = open_review(NOTES, embeddings=MODEL, examples=[NOTES.id[0]], audit=0)
    review.wait_for_embeddings()
    read_by_truth(review, NOTES, 25)
    assert (review.status().found >= 18, "disk is full" in " ".join(review.status().remarks)) == (True, True)
