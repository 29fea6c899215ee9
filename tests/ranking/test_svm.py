import json
import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import satwidget as sw
from tests.samples import SECRET, topical_notes

EARLIER, LATER = topical_notes(400, 60), topical_notes(300, 30, seed=1)


@pytest.fixture(scope="module")
def ranker():
    return sw.ranking.SvmRanker(features=50).fit(EARLIER.text, EARLIER.label)


def test_a_ranker_from_one_cohort_ranks_the_next_and_shows_its_terms(ranker):
    assert roc_auc_score(LATER.label, ranker.decision_function(LATER.text)) > 0.95
    assert set(ranker.top_terms(3)["for", "term"]) <= {"seizure", "lorazepam", "postictal", "convulsing"}


def test_only_manual_labels_are_trained_on(open_review):
    notes = EARLIER.assign(score=EARLIER.label * 1.0, enc=np.arange(400) % 200)
    notes.loc[200:, "text"], notes.loc[200:, "score"] = "boilerplate", -1
    review = open_review(notes, group="enc")
    with review.transaction():
        for row in notes[:150].itertuples():
            review.label(row.id, "Yes" if row.label else "No")
    review.import_labels(notes[150:200])
    trained = sw.ranking.SvmRanker().fit(review)
    assert trained.to_dict() == sw.ranking.SvmRanker().fit(notes.text[:150], notes.label[:150]).to_dict()
    assert trained.evaluate(review, folds=2).notes.sum() == 150


def test_evaluation_keeps_a_patients_notes_on_one_side():
    patients = np.repeat(np.arange(60), 5)
    texts, labels = [f"name{patient}" for patient in patients], patients % 2
    assert sw.ranking.SvmRanker().evaluate(texts, labels).auc.mean() > 0.9
    assert sw.ranking.SvmRanker().evaluate(texts, labels, groups=patients).auc.mean() == 0.5


def test_a_saved_ranker_scores_a_review_and_its_later_notes_and_says_why(ranker, open_review, tmp_path):
    ranker.save(tmp_path / "ranker.json")
    open_review(LATER[:200], ranker=tmp_path / "ranker.json").close()
    open_review(LATER[:200], ranker=ranker).close()
    review = open_review()
    review.add_notes(LATER)
    assert review.to_frame().score.tolist() == pytest.approx(ranker.decision_function(LATER.text))
    note = review.next()
    assert "seizure" in [note.text[phrase.start : phrase.end] for phrase in review.why(note.id)]
    assert (review.settings.learn, "seizure" in str(review.history().detail.tolist())) == (False, False)
    with pytest.raises(sw.SatwidgetError, match="another ranker"):
        open_review(ranker=sw.ranking.SvmRanker().fit(LATER.text, LATER.label))


def test_a_trained_pipeline_scores_a_review_too(open_review):
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(EARLIER.text, EARLIER.label)
    assert open_review(LATER, ranker=pipeline).next().id == LATER.id[pipeline.decision_function(LATER.text).argmax()]
    with pytest.raises(sw.SatwidgetError, match="with that ranker="):
        open_review().add_notes(LATER[:1].assign(id="new"))


@pytest.mark.parametrize(
    "change", [{"format": "satwidget ranker 2"}, {"weights": [1]}, {"terms": [None] * 50}, {"settings": 1}, None]
)
def test_a_file_that_is_no_ranker_is_neither_loaded_nor_replaced(ranker, tmp_path, change):
    content = json.dumps(ranker.to_dict() | change).encode() if change else pickle.dumps(SECRET)
    (tmp_path / "x.json").write_bytes(content)
    for attempt in (sw.ranking.load, ranker.save):
        with pytest.raises(sw.SatwidgetError, match="not a ranker"):
            attempt(tmp_path / "x.json")
    assert (tmp_path / "x.json").read_bytes() == content
