"""The paper's descriptive statistics and its test. Each takes whatever `Cohort.of` does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from satwidget._checks import as_confidence
from satwidget.errors import SatwidgetError
from satwidget.saturation.cohort import Cohort
from satwidget.saturation.ratios import positive_ratios


@dataclass(frozen=True)
class PermutationTest:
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


def precision_test(first: Any, second: Any, *, k: int = 1000, draws: int = 10_000, seed: int = 0) -> PermutationTest:
    """A two-sided permutation test of the difference in precision among the top `k` of two cohorts.

    Dealing the 2k labels anew puts a hypergeometric number of positives in the first cohort, so that is what
    is drawn. The p-value counts the observed deal as one of the draws, and is therefore never 0.
    """
    one, other = precision_at(first, k), precision_at(second, k)
    in_one, in_other = round(one * k), round(other * k)
    positives = in_one + in_other
    permuted = np.random.default_rng(seed).hypergeometric(positives, 2 * k - positives, k, size=draws)
    as_extreme = int((np.abs(2 * permuted - positives) >= abs(in_one - in_other)).sum())
    return PermutationTest(k, one, other, (in_one - in_other) / k, (as_extreme + 1) / (draws + 1))


def mean_score(cohort: Any, *, confidence: float = 0.95) -> "pd.Series[float]":
    """The mean score of the records read, with Student's t interval: mean, low, high."""
    scores = Cohort.of(cohort).scores
    margin = stats.t.ppf((1 + as_confidence(confidence)) / 2, len(scores) - 1) * stats.sem(scores)
    return pd.Series({"mean": scores.mean(), "low": scores.mean() - margin, "high": scores.mean() + margin})


def correlations(cohort: Any, *, confidence: float = 0.95, draws: int = 1000, seed: int = 0) -> pd.DataFrame:
    """Pearson's r of the score with each ratio, with a percentile bootstrap interval.

    Each resample has its ratios worked out afresh. They are cumulative, so resampling finished pairs would
    treat thousands of dependent values as independent, and give an interval that is far too narrow.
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
