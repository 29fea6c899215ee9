import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import Ridge

from satwidget.ranking import learner, terms
from satwidget.ranking.features import Features
from satwidget.ranking.hints import keyword_hints
from satwidget.ranking.ngrams import Ngrams
from satwidget.ranking.words import Words
from tests.samples import topical_notes

NOTES = topical_notes(200, 20)
TEXTS = NOTES.text.tolist()


@given(st.lists(st.text("aB7é 😀.\n_д")))
def test_words_are_the_runs_of_letters_and_digits(texts):
    words = Words(texts)
    found = [
        (text, words.joined[start:end]) for text, start, end in zip(words.text, words.starts, words.ends, strict=True)
    ]
    assert found == [(at, word) for at, text in enumerate(texts) for word in re.findall(r"[^\W_]+", text)]


def test_a_stem_knows_no_case_accent_or_ending():
    stems = Words(["Séizures SEIZURE seized Приступ приступы"]).stems(6).tolist()
    assert [stems.index(stem) for stem in stems] == [0, 0, 2, 3, 3]


def test_terms_are_the_tf_idf_of_scikit_learn(monkeypatch):
    monkeypatch.setattr("satwidget.ranking.words.BATCH_CHARACTERS", 3000)
    kinds = [
        lambda stems: stems,
        lambda stems: list(map(str, pairwise(stems))),
        lambda stems: stems[:25],
    ]
    stems = [[word[:6] for word in text.split()] for text in TEXTS]
    theirs = [TfidfVectorizer(analyzer=kind, sublinear_tf=True, min_df=2).fit_transform(stems) for kind in kinds]
    similar = sum(weight * (part @ part.T).toarray() for weight, part in zip(terms.WEIGHTS, theirs, strict=True))
    ours = Features.of(lambda: TEXTS, len(TEXTS)).terms
    # A few of the hashed pairs collide.
    assert np.mean(np.abs((ours @ ours.T).toarray() - similar) < 1e-5) > 0.95


def test_topics_span_the_leading_principal_components():
    features = Features.of(lambda: TEXTS, len(TEXTS))
    exact = PCA(5, svd_solver="full").fit(features.terms.toarray()).components_
    assert np.linalg.norm(exact @ np.linalg.qr(features.loadings)[0], axis=1) == pytest.approx(1, abs=0.03)


def test_the_learner_is_the_ridge_regression_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(learner, "TELLING_WEIGHT", 0)
    features, labels = Features.of(lambda: TEXTS, len(TEXTS)), NOTES.label.to_numpy()[:80]
    inputs = np.column_stack([features.terms.toarray(), learner.TOPIC_WEIGHT**0.5 * features.topics, np.ones(200)])
    weights = np.where(labels, learner.POSITIVE_WEIGHT * (~labels).sum() / labels.sum(), 1)
    ridge = Ridge(learner.RIDGE, fit_intercept=False).fit(inputs[:80], 2 * labels - 1, weights / weights.mean())
    ours = learner.Learner(features, np.zeros(200, np.float32)).rank(np.arange(80), labels).scores
    assert ours + ridge.coef_[-1] == pytest.approx(ridge.predict(inputs), abs=0.01)


def test_ngrams_are_those_of_scikit_learn():
    theirs = CountVectorizer(ngram_range=(1, 3), min_df=2, binary=True).fit(TEXTS)
    assert sorted(Ngrams.commonest(TEXTS, 3, 2, 10**6).terms) == theirs.get_feature_names_out().tolist()
    (ours,) = Ngrams(theirs.get_feature_names_out()).blocks(TEXTS)
    assert (ours != theirs.transform(TEXTS)).nnz == 0


def test_keywords_match_as_they_do_in_the_pane():
    texts = ["Seizures, SE; status\n epilepticus", "seen antiseizure", None, "a (+) b é"]
    counts = np.expm1(
        keyword_hints(texts, ["seiz", "se", "status epi", "(+)", "é", *map(str, range(10**6, 10**6 + 4000))])
    )
    assert counts.round().tolist() == [3, 0, 0, 2]
