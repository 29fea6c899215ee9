import numpy as np
import pandas as pd
import pytest
from scipy import stats

import satwidget as sw
from satwidget import saturation
from tests.samples import SECRET, scored_labels

DATA = scored_labels()


def test_permutation_test_agrees_with_shuffling_the_labels():
    first, second = (np.arange(200) < 40).astype(int), (np.arange(200) < 27).astype(int)
    shuffled = stats.permutation_test(
        (first, second), lambda x, y, axis: x.mean(axis) - y.mean(axis), n_resamples=20_000, rng=0
    )
    result = saturation.precision_test((np.arange(200), first), (np.arange(200), second), k=200)
    assert result.difference == pytest.approx(13 / 200)
    assert result.p_value == pytest.approx(shuffled.pvalue, abs=0.015)


def test_precision_counts_the_highest_scores_whatever_the_row_order():
    assert saturation.precision_at(DATA, 50) == DATA.nlargest(50, "score").label.mean()
    with pytest.raises(sw.SatwidgetError, match="1 to 600"):
        saturation.precision_at(DATA, 1000)


def test_a_table_sorted_by_label_gains_nothing_from_ties():
    tied = pd.DataFrame({"score": 1.0, "label": [1] * 500 + [0] * 500})
    assert (
        saturation.precision_at(tied, 500) == saturation.precision_at(tied[::-1], 500) == pytest.approx(0.5, abs=0.06)
    )


def test_mean_score_has_students_interval():
    expected = stats.ttest_1samp(DATA.score, 0).confidence_interval()
    assert saturation.mean_score(DATA).tolist() == pytest.approx([DATA.score.mean(), expected.low, expected.high])


def test_correlation_interval_is_as_wide_as_the_spread_between_cohorts():
    def pearson(data):
        return stats.pearsonr(data.score, saturation.positive_ratios(data.score, data.label).ratio_below).statistic

    spread = np.diff(np.quantile([pearson(scored_labels(seed=seed)) for seed in range(200)], [0.025, 0.975]))[0]
    row = saturation.correlations(DATA, draws=300).loc["ratio_below"]
    assert row.r == pytest.approx(pearson(DATA))
    assert row.low < row.r < row.high
    assert row.high - row.low == pytest.approx(spread, rel=0.4)


def test_band_is_the_exact_binomial_interval_stretched_to_the_prediction():
    positives = DATA.score[DATA.label == 1]
    below = int((positives < 1.5e7).sum())
    exact = stats.binomtest(below, len(positives)).proportion_ci(0.9)
    low, _, high = saturation.band(DATA, np.array([1.5e7, 1.5e7]), np.array([below / len(positives), 0.99]))
    assert [*low, *high] == pytest.approx([exact.low, exact.low, exact.high, 0.99])


def test_authors_layout_counts_neither_automatic_nor_unread_rows():
    table = pd.DataFrame(
        {
            "ED_ENC_NUM": [1, 1, 2, 3, 4],
            "Proc1SVM": [5e7, 4e7, 3, -2, -9],
            "Category": ["ESE", "ESE", "NO", "RSE", None],
            "Category2": ["positives", "automatic", "Negatives ", "positives", None],
        }
    )
    cohort = saturation.Cohort.of(table)
    assert cohort.scores.tolist() == [5e7, 3, -2]
    assert cohort.labels.tolist() == [True, False, True]
    assert cohort.categories.tolist() == ["ESE", "NO", "RSE"]


def test_an_unknown_label_is_placed_but_not_quoted():
    with pytest.raises(sw.SatwidgetError, match=r"'label'.*row 2") as refusal:
        saturation.Cohort.of(pd.DataFrame({"score": [1, 2], "label": ["yes", SECRET]}))
    assert SECRET not in str(refusal.value)
