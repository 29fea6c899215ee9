import re
from itertools import pairwise
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge

from satwidget.ranking import learner, lexicon, packing, simulate, terms
from satwidget.ranking.embeddings import Embeddings
from satwidget.ranking.features import Features
from satwidget.ranking.hints import keyword_hints
from satwidget.ranking.likeness import SHARES
from satwidget.ranking.ngrams import Ngrams
from satwidget.ranking.packing import PackedTerms, unit
from satwidget.ranking.words import Words
from tests.samples import topical_notes

ALL = np.arange(200)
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
    ours = Features.of(lambda: TEXTS, len(TEXTS)).terms[ALL]
    # A few of the hashed pairs collide, and the values are rounded to 12 bits.
    assert np.mean(np.abs((ours @ ours.T).toarray() - similar) < 2e-4) > 0.95


def test_topics_span_the_leading_principal_components():
    features = Features.of(lambda: TEXTS, len(TEXTS))
    exact = PCA(5, svd_solver="full").fit(features.terms[ALL].toarray()).components_
    ours = np.linalg.qr(features.basis.topics.loadings[:])[0]
    assert np.linalg.norm(exact @ ours, axis=1) == pytest.approx(1, abs=0.1)


def test_a_words_vector_is_the_one_that_wordllama_gives_it():
    words = ["seizure", "lorazepam", "12", "приступ"]
    table, tokenizer = lexicon._table().astype(np.float32), lexicon._tokenizer()
    theirs = unit(np.array([table[tokenizer.encode(word, add_special_tokens=False).ids].sum(axis=0) for word in words]))
    features = Features.of(lambda: [word.upper() for word in words], len(words))
    assert features.meanings[:] == pytest.approx(unit(theirs - theirs.mean(axis=0)), abs=0.01)


def test_notes_that_share_no_word_are_found_by_their_meaning_and_by_the_criteria():
    texts = [
        "ankle sprain",
        "sore throat",
        "epilepsy",
        "diaper rash",
        "broken wrist",
        "seizures",
        "dry cough",
        "earwax",
    ]
    labels = [0, 0, 1, 0, 0, 1, 0, 0]
    assert simulate(texts, labels, priors=[2]).tolist() == [2, 5]
    assert sorted(simulate(texts, labels, criteria="An epileptic convulsion")) == [2, 5]


@pytest.mark.parametrize(("limit", "size"), [("SAMPLE_NOTES", 50), ("SAMPLE_CHARACTERS", 10_000)])
def test_a_cohort_larger_than_the_sample_gets_the_same_features_from_the_disk(monkeypatch, tmp_path, limit, size):
    monkeypatch.setattr(f"satwidget.ranking.features.{limit}", size)
    monkeypatch.setattr("satwidget.ranking.words.BATCH_CHARACTERS", 3000)
    made = Features.of(lambda: TEXTS, len(TEXTS), tmp_path)
    again = Features.stacked(list(Features.load(tmp_path).basis.features(TEXTS)))
    assert made.topics.width == 50 // 4
    assert all(np.array_equal(array, again.arrays()[name]) for name, array in made.arrays().items())


@given(st.lists(st.integers(0, 29)), st.integers(0, 30), st.sampled_from([0, 10**6]))
def test_packed_terms_act_as_the_matrix_that_they_were(rows, cut, small):
    random = np.random.default_rng(cut)
    matrix = sparse.csr_array(
        (random.random((30, 40)) * (random.random((30, 40)) < random.random((30, 1)))).astype("f4")
    )
    weights, rows = random.normal(size=40).astype("f4"), np.array(rows, dtype=np.intp)
    with mock.patch.multiple(packing, _SMALL=small, _AT_ONCE=16):
        packed = PackedTerms([*PackedTerms.of(matrix[:cut]).pieces, *PackedTerms.of(matrix[cut:]).pieces], 40)
        assert packed @ weights == pytest.approx(matrix @ weights, abs=0.01)
        assert packed[rows].toarray() == pytest.approx(matrix[rows].toarray(), abs=3e-4)


@pytest.mark.parametrize("has_embeddings", [False, True])
def test_the_learner_is_the_kernel_ridge_regression_of_scikit_learn(monkeypatch, has_embeddings):
    monkeypatch.setattr(learner, "TELLING_WEIGHT", 0)
    features, labels = Features.of(lambda: TEXTS, len(TEXTS)), NOTES.label.to_numpy()[:80]
    vectors, embeddings = unit(np.random.default_rng(0).random((200, 8), "f4")), Embeddings(200)
    parts = (
        features.terms[ALL].toarray(),
        features.meanings[:],
        unit(vectors - vectors.mean(axis=0)),
        features.topics[:],
    )
    by_terms, by_meaning, by_embedding, by_topic = (part @ part.T for part in parts)
    kernel = by_terms + learner.TOPIC_WEIGHT * by_topic + learner.MEANING_WEIGHT * by_meaning
    if has_embeddings:
        embeddings.add(ALL, vectors)
        cosines = np.tensordot(SHARES, [by_terms / terms.WEIGHTS.sum(), by_meaning, by_embedding], 1)
        kernel += learner.EMBEDDING_WEIGHT * by_embedding + learner.LIKENESS_WEIGHT * cosines**2
    weights = np.where(labels, learner.POSITIVE_WEIGHT * (~labels).sum() / labels.sum(), 1)
    ridge = KernelRidge(learner.RIDGE, kernel="precomputed")
    ridge.fit(kernel[:80, :80] + learner.INTERCEPT_WEIGHT, 2 * labels - 1, weights / weights.mean())
    ours = learner.Learner(features, np.zeros(200, np.float32), embeddings)
    # What it remembers of an earlier fit must make no difference.
    ours.rank(ALL[20:70], labels[20:70], ALL % 2 == 0)
    assert ours.rank(ALL[:80], labels, ALL >= 80).scores[80:] == pytest.approx(
        ridge.predict(kernel[80:, :80]), abs=0.01
    )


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
