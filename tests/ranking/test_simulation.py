import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import satwidget as sw
from tests.samples import topical_notes

NOTES = topical_notes(400, 20)


@given(st.lists(st.tuples(st.none() | st.text("ab ", max_size=9), st.booleans()), max_size=12), st.integers(0, 9))
def test_any_set_is_read_once_through_to_its_last_positive(rows, seed):
    texts, labels = zip(*rows, ("a", True), strict=True)
    order = sw.ranking.simulate(texts, labels, priors=[0], seed=seed).tolist()
    assert (order[0], len(set(order)), labels[order[-1]]) == (0, len(order), True)
    assert set(np.flatnonzero(labels)) <= set(order)


def test_every_kind_of_ranker_beats_a_random_order_and_has_a_curve():
    rankers = {
        "default": None,
        "terms": MultinomialNB(),
        "topics": LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.9),
    }
    rankers["text"] = make_pipeline(TfidfVectorizer(), LogisticRegression(class_weight="balanced"))
    priors = [*np.flatnonzero(NOTES.label)[:3], *np.flatnonzero(~NOTES.label)[:3]]
    comparison = sw.RankerComparison(NOTES.text, NOTES.label, rankers, priors=priors, until=0.6)
    table = comparison.table([0.6, 0.9])
    assert table[0.6].tolist() == list(map(len, comparison.orders.values()))
    assert (table[0.6] < 0.6 * 400 / 2).all()
    assert table[0.9].isna().all()
    assert comparison.gain().chart.data.groupby("ranker").found.max()[list(rankers)].tolist() == [12] * 4


def test_keywords_or_scores_spare_the_search_for_a_first_positive():
    rare = topical_notes(1500, 8)
    helps = [
        {},
        {"keywords": ["loraz", "postictal", "seiz"]},
        {"scores": rare.label + np.random.default_rng(0).normal(0, 0.3, 1500)},
    ]
    blind, *helped = (len(sw.ranking.simulate(rare.text, rare.label, until=0.1, seed=1, **given)) for given in helps)
    assert max(helped) < 10 < blind


@pytest.mark.parametrize("informative", [True, False])
def test_the_bound_keeps_its_confidence_in_a_learners_order(informative):
    runs, missed = 40, 0
    for seed in range(runs):
        notes = topical_notes(120, 15, seed)
        labels = notes.label.to_numpy() if informative else np.random.default_rng(seed + runs).permutation(notes.label)
        read = np.zeros(120, dtype=bool)
        order = sw.ranking.simulate(notes.text, labels, seed=seed)
        read[: len(order)] = labels[order]
        missed += read[: sw.stopping.first_stop(read, 120, confidence=0.8)].sum() < 12
    assert missed <= binom.ppf(0.99, runs, 0.2)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"priors": [0, 0]}, "each once"),
        ({"priors": [-1]}, "from 0"),
        ({"ranker": "svm"}, "classifier"),
        ({"scores": [1]}, "for each text"),
    ],
)
def test_what_cannot_be_simulated_is_refused(arguments, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        sw.ranking.simulate(NOTES.text, NOTES.label, **arguments)
