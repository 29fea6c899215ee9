import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

import satwidget as sw
from satwidget.agreement import Agreement, cohen_kappa, krippendorff_alpha


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=60))
def test_the_figures_match_independent_libraries(pairs):
    first, second = np.array(pairs).T
    assume(len({*first, *second}) > 1)
    kappa, alpha = cohen_kappa(first, second), krippendorff_alpha(first, second)
    assert kappa.value == pytest.approx(cohen_kappa_score(first, second), abs=1e-9)
    assert alpha.value == pytest.approx(krippendorff.alpha([first, second], level_of_measurement="nominal"), abs=1e-9)
    assert -1 <= kappa.low <= kappa.value <= kappa.high <= 1


def sample(table, size, random):
    return np.unravel_index(random.choice(table.size, size, p=table.ravel()), table.shape)


def test_with_many_records_the_interval_is_the_textbooks():
    first, second = sample(np.array([[5, 1, 0.5], [0.5, 2, 0.2], [0.1, 0.2, 0.5]]) / 10, 3000, np.random.default_rng(0))
    textbook = cohens_kappa(pd.crosstab(first, second).to_numpy())
    assert cohen_kappa(first, second)[1:] == pytest.approx((textbook.kappa_low, textbook.kappa_upp), abs=0.003)


@pytest.mark.parametrize(("positive", "kappa", "size"), [(0.5, 0.6, 50), (0.05, 0.8, 200), (0.2, 0.9, 60)])
def test_the_intervals_cover_the_truth_even_with_rare_positives(positive, kappa, size):
    differ = positive * (1 - positive) * (1 - kappa)
    table, random = np.array([[1 - positive - differ, differ], [differ, positive - differ]]), np.random.default_rng(0)
    samples = [sample(table, size, random) for _ in range(300)]
    for coefficient in cohen_kappa, krippendorff_alpha:
        assert np.mean([low <= kappa <= high for _, low, high in (coefficient(*one) for one in samples)]) >= 0.92


def test_one_label_throughout_gives_no_figure_and_a_missing_label_is_left_out():
    assert str(cohen_kappa("aaa", "aaa")) == str(krippendorff_alpha([], [])) == "undefined"
    assert cohen_kappa(["a", "b", "b", None], ["a", "b", "a", "c"]) == cohen_kappa("abb", "aba")
    with pytest.raises(sw.SatwidgetError, match="one of each"):
        cohen_kappa("ab", "a")


def test_kappa_is_between_the_reviewers_whichever_of_them_read_first():
    strict, lenient = sample(np.array([[0.5, 0.3], [0.0, 0.2]]), 100, np.random.default_rng(0))
    rows = [
        ("A", a, "B", b) if at % 2 else ("B", b, "A", a) for at, (a, b) in enumerate(zip(strict, lenient, strict=True))
    ]
    pairs = pd.DataFrame(rows, columns=["reviewer_1", "label_1", "reviewer_2", "label_2"]).assign(time=range(100))
    agreement = Agreement.of(pairs, {0: False, 1: True})
    assert agreement.kappa.value == pytest.approx(cohen_kappa_score(strict, lenient))
    assert agreement.confusion.to_numpy().tolist() == pd.crosstab(strict, lenient).to_numpy().tolist()
    assert agreement.over_time.until.tolist() == [20, 40, 60, 80, 100]
    assert agreement.over_time.kappa[1] == pytest.approx(cohen_kappa_score(strict[20:40], lenient[20:40]))
