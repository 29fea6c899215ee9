import os
import shutil
from threading import Event
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import satwidget as sw
from satwidget.ranking.features import Features
from tests.samples import SECRET, read_by_truth, scored_labels, topical_notes

NOTES = topical_notes(600, 30)
POSITIVES = NOTES.id[NOTES.label].tolist()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that the order does not depend on how busy the machine is."""
    monkeypatch.setattr("satwidget.review.queue.training.PATIENCE_SECONDS", 60)


@pytest.mark.parametrize(
    "start",
    [{}, {"keywords": ["seiz"]}, {"examples": POSITIVES[:2]}, {"ranker": LogisticRegression(class_weight="balanced")}],
)
def test_notes_without_scores_are_learnt_and_logged(open_review, start):
    review = open_review(NOTES, **start)
    read_by_truth(review, NOTES, 150)
    assert review.status().found >= 24
    last = review.history().query("event == 'retrained'").detail.iloc[-1]
    assert (last["model"], last["labels"]) == ("LogisticRegression" if "ranker" in start else "default", 149)
    assert SECRET not in str(review.history().detail.tolist())


def test_a_live_review_reads_what_the_simulation_does(open_review):
    review = open_review(NOTES, audit=0)
    review.label(POSITIVES[0], "Yes")
    ids = read_by_truth(review, NOTES, 40)
    order = sw.ranking.simulate(NOTES.text, NOTES.label, priors=[NOTES.label.argmax()])
    assert ids == NOTES.id[order[1:41]].tolist()
    ids += read_by_truth(review, NOTES, 260)
    assert review.to_frame().set_index("id")["rank"][ids].tolist() == list(range(1, 301))
    assert (review.group(7)[0].id, review.next().rank, review.backtest().found["With hindsight"] > 20) == (
        ids[6],
        301,
        True,
    )


def test_the_note_on_offer_stays_through_other_labels_an_undo_and_a_restart(open_review):
    review = open_review(NOTES)
    first = review.next()
    for id in POSITIVES[:5]:
        review.label(id, "Yes")
    assert review.next().id == first.id
    review.label(first.id, "No")
    second = review.next()
    assert second.id in POSITIVES
    review.close()
    review = open_review()
    assert review.next().id == second.id
    assert review.undo().id == review.next().id == first.id
    review.defer(first.id)
    assert review.next().id == second.id
    assert review.history().query("event == 'labelled'").in_turn.tolist() == [False] * 5 + [True]


class Gated(LogisticRegression):
    gate: ClassVar = Event()

    def fit(self, inputs, labels):
        assert self.gate.wait(60)
        raise ValueError(SECRET)


def test_a_slow_ranker_holds_up_no_label_and_a_failure_is_shown_without_its_words(open_review):
    review = open_review(NOTES, ranker=Gated(), keywords=["seiz"])
    for label in ["Yes", "No"] * 10:
        review.label(review.next(wait=False).id, label)
    assert "failed" not in str(review.status())
    Gated.gate.set()
    review.next()
    assert "Retraining failed, so the order is as before. The ranker, a Gated, failed with a ValueError" in str(
        review.status()
    )
    assert SECRET not in str(review.status())


def test_known_cases_leave_no_trace_in_the_order_and_confirm_it(open_review, tmp_path):
    notes = topical_notes(3000, 40)
    known = notes.id[notes.label][:30]
    plain, proven = (
        open_review(notes, at=tmp_path / f"{at}.review", keywords=["seiz"], known=cases)
        for at, cases in enumerate([None, known])
    )
    assert read_by_truth(plain, notes, 330) == read_by_truth(proven, notes, 330)
    assert (plain.status().stop, proven.status().stop, proven.status().proof) == (False, True, "known cases")


def test_known_cases_that_are_imported_neither_teach_nor_prove(open_review):
    review = open_review(NOTES, known=POSITIVES[:20])
    review.import_labels(pd.DataFrame({"id": POSITIVES[:20], "label": 1}))
    review.next()
    assert ("retrained" in set(review.history().event), review.status().stop) == (False, False)


def test_a_group_is_offered_as_its_best_note_and_an_audit_still_draws(open_review, fixed_seed):
    review = open_review(NOTES.assign(enc=np.arange(600) // 4), group="enc", examples=POSITIVES[:3], audit=0.3)
    ids = read_by_truth(review, NOTES, 30)
    labelled = review.history().query("event == 'labelled'")
    assert np.isin(ids, POSITIVES)[labelled.detail.isna()].mean() > 0.45
    assert labelled.in_turn.all()
    assert 3 < labelled.detail.notna().sum() < 16


def test_learning_on_top_of_scores_is_on_request_and_starts_from_them(open_review, tmp_path):
    notes = NOTES.assign(score=1e7 * np.random.default_rng(0).normal(NOTES.label))
    fixed, learning = open_review(notes), open_review(notes, at=tmp_path / "b.review", learn=True)
    assert read_by_truth(fixed, notes, 60)[0] == read_by_truth(learning, notes, 60)[0]
    assert learning.status().found > 1.5 * fixed.status().found
    before = fixed.status().found
    read_by_truth(open_review(learn=True), notes, 15)
    assert fixed.status().found > before + 10


def test_features_are_cached_privately_and_made_anew_when_lost_or_outdated(open_review, path, monkeypatch):
    made, make = [], Features.of
    monkeypatch.setattr(Features, "of", lambda *arguments: made.append(make(*arguments)))
    open_review(NOTES[:500], keywords=["seiz"]).close()
    first = open_review().next()
    cache = path.with_name("study.review.features")
    assert len(made) == 1
    assert os.name == "nt" or {file.stat().st_mode & 0o777 for file in [cache, *cache.rglob("*")]} == {0o600, 0o700}
    other = shutil.copytree(path.parent, path.parent / "copy", ignore=shutil.ignore_patterns("copy")) / path.name
    next(other.parent.rglob("terms")).write_bytes(b"cut")
    review = open_review(at=other)
    assert (review.next().id, len(made)) == (first.id, 2)
    review.add_notes(NOTES)
    assert (len(made), review.status().total) == (3, 600)


def test_the_criteria_order_the_notes_until_one_is_positive_and_the_report_says_so(open_review, tmp_path):
    review = open_review(NOTES, criteria="Ear pain")
    review.codebook.criteria = "A seizure that was treated with lorazepam"
    assert (read_by_truth(review, NOTES, 1)[0] in POSITIVES, review.status().remarks) == (True, ())
    review.report(tmp_path / "report.html")
    assert "that the words of the criteria had set" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_why_rests_on_no_filler_words(open_review):
    review = open_review(NOTES.assign(text=NOTES.text + np.where(NOTES.label, " and of the", "")))
    read_by_truth(review, NOTES, 100)
    notes = [review.note(id) for id in POSITIVES]
    phrases = {note.text[phrase.start : phrase.end] for note in notes for phrase in review.why(note.id)}
    assert ("seizure" in phrases, [phrase for phrase in phrases if phrase.endswith(("of", "the"))]) == (True, [])


def test_why_gives_the_phrases_that_were_learnt(open_review):
    review = open_review(NOTES.assign(text="😀 " + NOTES.text))
    with pytest.raises(sw.SatwidgetError, match="before the first positive"):
        review.why(POSITIVES[0])
    read_by_truth(review, NOTES, 100)
    note = review.note(NOTES.id[NOTES.text.str.contains("lorazepam") & NOTES.label].iloc[0])
    assert any("lorazepam" in note.text[phrase.start : phrase.end].split() for phrase in review.why(note.id))


@pytest.mark.parametrize(
    ("notes", "arguments", "named"),
    [
        (NOTES[["id"]], {"learn": True}, "text="),
        (NOTES, {"examples": [SECRET]}, "1 of the examples"),
        (NOTES, {"examples": POSITIVES[:1], "known": POSITIVES}, "out of examples="),
        (NOTES, {"ranker": LogisticRegression}, "classifier"),
        (NOTES, {"ranker": LogisticRegression(), "learn": False}, "untrained"),
        (NOTES.assign(score=range(600)), {"learn": True, "reference": scored_labels()}, "only one"),
    ],
)
def test_a_learner_that_cannot_work_is_refused(path, notes, arguments, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        sw.Review(path, notes, **arguments)
    assert not list(path.parent.iterdir())
