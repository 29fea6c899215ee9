"""The paper's descriptive statistics and its test. Each takes whatever `Cohort.of` does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from satwidget._checks import as_confidence
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.saturation.cohort import Cohort
from satwidget.saturation.ratios import positive_ratios


@dataclass(frozen=True)
class PermutationTest:
    """The result of `precision_test`.

    Attributes
    ----------
    k : int
        How many records from the top of each cohort were compared.
    first_precision, second_precision : float
        The share of positives among them, in each cohort.
    difference : float
        The first precision less the second.
    p_value : float
        The two-sided p-value.

    Examples
    --------
    >>> import satwidget as sw
    >>> first, second = ([3, 2, 1], [1, 1, 0]), ([3, 2, 1], [1, 0, 0])
    >>> sw.saturation.precision_test(first, second, k=2)
    PermutationTest(k=2, first_precision=1.0, second_precision=0.5, difference=0.5, p_value=1.0)
    """

    k: int
    first_precision: float
    second_precision: float
    difference: float
    p_value: float


def precision_at(cohort: Any, k: int) -> float:
    """The share of positives among the `k` highest scores that were read."""
    read = Cohort.of(cohort)
    if not 1 <= k <= len(read):
        raise SatwidgetError(f"k must be from 1 to {len(read):,}, the number of records that were read.")
    return float(read.labels[:k].mean())


@progress("Permuting")
def precision_test(first: Any, second: Any, *, k: int = 1000, draws: int = 10_000, seed: int = 0) -> PermutationTest:
    """Test whether two cohorts differ in precision among their top records, by a two-sided permutation test.

    Parameters
    ----------
    first, second : Review, DataFrame or (scores, labels)
        The two cohorts. A DataFrame has `score` and `label` (0 or 1),
        or the paper's `Proc1SVM`, `Category` and `Category2`. Unread and automatically labelled rows take no part.
    k : int, default 1000
        How many of the highest-scoring labelled records to compare. Each cohort must have that many.
    draws : int, default 10000
        The number of permutations.
    seed : int, default 0
        The seed of the permutations.

    Returns
    -------
    PermutationTest
        Both precisions, their `difference` and the `p_value`.

    Notes
    -----
    Permuting the 2k labels puts a hypergeometric number of positives in the first cohort, so that is what is drawn.
    The p-value counts the observed labels as one more draw, and is therefore never 0.

    Examples
    --------
    >>> import satwidget as sw
    >>> scores = range(100, 0, -1)
    >>> first, second = (scores, [1] * 40 + [0] * 60), (scores, [1] * 25 + [0] * 75)
    >>> test = sw.saturation.precision_test(first, second, k=50)
    >>> test.difference, test.p_value < 0.01
    (0.3, True)
    """
    one, other = precision_at(first, k), precision_at(second, k)
    in_one, in_other = round(one * k), round(other * k)
    positives = in_one + in_other
    permuted = np.random.default_rng(seed).hypergeometric(positives, 2 * k - positives, k, size=draws)
    as_extreme = int((np.abs(2 * permuted - positives) >= abs(in_one - in_other)).sum())
    return PermutationTest(k, one, other, (in_one - in_other) / k, (as_extreme + 1) / (draws + 1))


def mean_score(cohort: Any, *, confidence: float = 0.95) -> "pd.Series[float]":
    """Give the mean score of the records that were read, with Student's t interval.

    Parameters
    ----------
    cohort : Review, DataFrame or (scores, labels)
        The cohort. A DataFrame has `score` and `label` (0 or 1),
        or the paper's `Proc1SVM`, `Category` and `Category2`. Unread and automatically labelled rows take no part.
    confidence : float, default 0.95
        The level of the interval.

    Returns
    -------
    pandas.Series
        `mean`, `low` and `high`.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.saturation.mean_score(([0.9, 0.7, 0.5, 0.3], [1, 1, 0, 0])).round(2).to_dict()
    {'mean': 0.6, 'low': 0.19, 'high': 1.01}
    """
    scores = Cohort.of(cohort).scores
    margin = stats.t.ppf((1 + as_confidence(confidence)) / 2, len(scores) - 1) * stats.sem(scores)
    return pd.Series({"mean": scores.mean(), "low": scores.mean() - margin, "high": scores.mean() + margin})


@progress("Resampling")
def correlations(cohort: Any, *, confidence: float = 0.95, draws: int = 1000, seed: int = 0) -> pd.DataFrame:
    """Give Pearson's r of the score with each of the two `positive_ratios`, with a percentile bootstrap interval.

    Parameters
    ----------
    cohort : Review, DataFrame or (scores, labels)
        The cohort. A DataFrame has `score` and `label` (0 or 1),
        or the paper's `Proc1SVM`, `Category` and `Category2`. Unread and automatically labelled rows take no part.
    confidence : float, default 0.95
        The level of the intervals.
    draws : int, default 1000
        The number of bootstrap samples.
    seed : int, default 0
        The seed of the samples.

    Returns
    -------
    pandas.DataFrame
        A row for `ratio_above` and one for `ratio_below`, each with `r`, `low` and `high`.

    Notes
    -----
    Each sample has its ratios worked out afresh. They are cumulative, so resampling finished pairs would treat
    thousands of dependent values as independent, and give an interval that is far too narrow.

    Examples
    --------
    >>> import satwidget as sw
    >>> earlier = sw.demo.finished_review(2013, encounters=400, read=200)
    >>> sw.saturation.correlations(earlier, draws=100)["r"].round(2).to_dict()
    {'ratio_above': 0.83, 'ratio_below': 0.94}
    """
    read = Cohort.of(cohort)
    random = np.random.default_rng(seed)

    def pearson(chosen: NDArray[np.intp]) -> NDArray[np.float64]:
        ratios = positive_ratios(read.scores[chosen], read.labels[chosen])
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.asarray(np.corrcoef(read.scores[chosen], ratios.to_numpy().T)[0, 1:])

    resampled = pd.DataFrame([pearson(np.sort(random.integers(len(read), size=len(read)))) for _ in range(draws)])
    tail = (1 - as_confidence(confidence)) / 2
    low, high = resampled.quantile([tail, 1 - tail]).to_numpy()
    table = {"r": pearson(np.arange(len(read))), "low": low, "high": high}
    return pd.DataFrame(table, index=pd.Index(["ratio_above", "ratio_below"], name="ratio"))


def band(cohort: Any, scores: NDArray[np.float64], predicted: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of low, `predicted` and high, for the share of positives that lie below each of `scores`.

    The band is the 90% Clopper-Pearson interval of that share in `cohort`, stretched to hold the prediction.
    So it is wide both where the cohort had few positives and where the model fits it badly.
    """
    read = Cohort.of(cohort)
    positives = np.sort(read.scores[read.labels])
    below = np.searchsorted(positives, scores, side="left")
    above = len(positives) - below
    low = np.where(below > 0, stats.beta.ppf(0.05, np.maximum(below, 1), above + 1), 0)
    high = np.where(above > 0, stats.beta.ppf(0.95, below + 1, np.maximum(above, 1)), 1)
    return np.stack([np.minimum(low, predicted), predicted, np.maximum(high, predicted)])
