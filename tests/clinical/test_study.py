import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn.metrics import cohen_kappa_score

import satwidget as sw
from satwidget.agreement import match_spans
from satwidget.clinical import Annotation, StatusStudy
from satwidget.clinical.agreement import AnnotatorAgreement
from satwidget.clinical.classifiers import best_first
from satwidget.clinical.scheme import DEFAULTS


def synthetic_mentions(count):
    """The status follows existence and the phase, but one in ten is at random."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame([DEFAULTS["condition"]] * count).assign(
        existence=random.choice(["yes", "no"], count, p=[0.75, 0.25]),
        phase=random.choice(["unmarked", "culmination"], count, p=[0.75, 0.25]),
        magnitude_before=random.choice(np.array([3.0, 20.0, "not clear"], dtype=object), count),
    )
    status = np.where(frame.existence == "no", "negated", np.where(frame.phase == "culmination", "resolved", "active"))
    noise = random.choice(["active", "negated", "resolved"], count)
    return frame.assign(status=np.where(random.random(count) < 0.1, noise, status), truth=status)


def test_the_study_finds_the_attributes_that_matter_and_gives_the_papers_tables():
    mentions = synthetic_mentions(400)
    study = StatusStudy(mentions, folds=2)
    assert (study.selection.loc[["existence", "phase"]] == 1).all(axis=None)
    assert (study.selection.loc["experiencer"] == 0).all()
    assert list(study.results.columns) == ["accuracy", "roc_area", "precision", "recall", "f1"]
    assert study.by_status.loc["SVM"].mentions.sum() == 120
    commonest = study.results.loc["commonest status"]
    assert (commonest.accuracy, commonest.roc_area) == pytest.approx(
        ((mentions.status == "active").mean(), 0.5), abs=0.01
    )
    for model in ["decision tree", "naive Bayes", "SVM"]:
        assert study.results.accuracy[model] == pytest.approx(1 - 0.1 * 2 / 3, abs=0.05)
        assert study.results.roc_area[model] > 0.85
        assert (study.predict(mentions, model) == mentions.truth).mean() > 0.97
    assert study.predict(sw.clinical.annotate("No fever. The cough has resolved.")) == ["negated", "resolved"]


def test_the_search_gets_past_a_plateau_and_drops_what_it_no_longer_needs():
    merits = {(0,): 1, (0, 1): 1, (0, 1, 2): 2, (1, 2): 3}
    assert best_first(lambda subset: merits.get(tuple(sorted(subset)), 0), 4) == {1, 2}


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda frame: frame[:20], "50 confirmed"),
        (lambda frame: frame.assign(confirmed=False), "50 confirmed"),
        (lambda frame: frame.drop(columns="change"), "no column 'change'"),
        (lambda frame: frame.assign(existence="maybe"), "none of: yes, no"),
    ],
)
def test_unfit_mentions_are_refused(spoil, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        StatusStudy(spoil(synthetic_mentions(60)))


spans = st.lists(
    st.tuples(st.integers(0, 30), st.integers(1, 8)).map(lambda pair: (pair[0], sum(pair))), min_size=1, max_size=8
)


@given(spans, spans)
def test_as_many_overlapping_spans_are_matched_as_can_be(first, second):
    overlaps = np.array([[a < d and c < b for c, d in second] for a, b in first])
    pairs = match_spans(first, second)
    assert all(overlaps[pair] for pair in pairs)
    assert (
        len(dict(pairs))
        == len(set(dict(pairs).values()))
        == (maximum_bipartite_matching(csr_array(overlaps)) >= 0).sum()
    )


def test_agreement_between_annotators_matches_a_worked_example():
    one = other = Annotation("x" * 100)
    said = ["yes", "yes", "no", "no"], ["yes", "no", "no", "no"]
    for at in range(4):
        one = one.add("condition", 10 * at, 10 * at + 4, existence=said[0][at])
        other = other.add("condition", 10 * at + 3, 10 * at + 6, existence=said[1][at])
    one = one.add("duration", 50, 55).link(5, 1).link(5, 2)
    other = other.add("duration", 52, 55).link(1, 5).add("condition", 90, 95)
    agreement = AnnotatorAgreement.of({"n": {"A": one, "B": other}, "alone": {"A": one}})
    assert agreement.entities.loc["condition", "mean"].tolist() == pytest.approx([4 / 5, 1, 8 / 9])
    assert agreement.attributes.loc[("existence", "kappa"), "mean"] == pytest.approx(cohen_kappa_score(*said))
    assert agreement.relations.loc[("duration", "f1"), "mean"] == pytest.approx(2 / 3)
    three = AnnotatorAgreement.of({"n": {"A": one, "B": other, "C": one}}).relations.loc[("duration", "f1"), :]
    assert three.tolist() == pytest.approx([7 / 9, np.std([2 / 3, 2 / 3, 1], ddof=1)])
