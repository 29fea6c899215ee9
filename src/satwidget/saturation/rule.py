"""The paper's stopping rule. It rests on an earlier cohort, so it can suggest a stop but never confirm one."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats
from scipy.special import ndtri
from sklearn.linear_model import LogisticRegression

from satwidget._checks import as_confidence, as_scores, as_target
from satwidget.errors import SatwidgetError
from satwidget.saturation.cohort import Cohort
from satwidget.saturation.model import SaturationModel
from satwidget.stopping.forecasting import Forecast
from satwidget.stopping.yields import Prior

_QUANTILES = (np.arange(50) + 0.5) / 50
# With the usual allowance for a blind spot and for a slowly falling tail, hardly any reference would give a stop.
_SMOOTH = Prior(floor=0.02, blur=0.5, burst=30, recency=0.1, separation=1.55, width=0.67)


def stopping_ranks(predicted: NDArray[np.float64], thresholds: ArrayLike) -> NDArray[np.intp]:
    """For each threshold, the rank (from 1) of the first record whose predicted `ratio_below` is under it.

    `predicted` is in ranking order. Where no record is under the threshold, the rank is one past the last.
    """
    return np.searchsorted(-np.minimum.accumulate(predicted), -np.asarray(thresholds), side="right") + 1


def apply_rule(model: SaturationModel, cohort: Any, thresholds: Sequence[float] = (0.3, 0.2, 0.1)) -> pd.DataFrame:
    """Try the saturation paper's stopping rule on a labelled cohort.

    The rule stops at the first record whose predicted `ratio_below` is under the threshold.

    Parameters
    ----------
    model : SaturationModel
        A model that was fitted to an earlier cohort.
    cohort : Review, DataFrame or (scores, labels)
        The cohort to try it on. A DataFrame has `score` and `label` (0 or 1),
        or the paper's `Proc1SVM`, `Category` and `Category2`. Unread and automatically labelled rows take no part.
    thresholds : list of float, default (0.3, 0.2, 0.1)
        The shares of positives that may be left. A threshold of 0.2 aims for a recall of 80%.

    Returns
    -------
    pandas.DataFrame
        A row for each threshold: whether the rule `fired`, the `records` that it reads, the positives `found`,
        `share_of_records_read`, `positives_among_read` and `recall_among_read`. All are counted among the labelled
        records, so positives that nobody read are left out. A rule that does not fire reads them all.

    References
    ----------
    Landschaft et al., "Predicting Annotation Yield in Artificial Intelligence-Ranked Electronic Health Record Cohorts"
    (2025).

    Examples
    --------
    >>> import satwidget as sw
    >>> scores = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2]
    >>> model = sw.saturation.SaturationModel().fit(scores, [1, 1, 1, 0, 1, 0, 0, 0])
    >>> table = sw.saturation.apply_rule(model, (scores, [1, 1, 0, 1, 0, 0, 1, 0]), thresholds=[0.2])
    >>> table[["records", "found", "recall_among_read"]]
               records  found  recall_among_read
    threshold
    0.2              4      3               0.75
    """
    if not all(0 < threshold < 1 for threshold in thresholds):
        raise SatwidgetError("Thresholds must be shares between 0 and 1. For 20%, write 0.2.")
    read = Cohort.of(cohort)
    ranks = stopping_ranks(model.predict(read.scores, read.features(model.features_)), thresholds)
    stops = np.minimum(ranks, len(read))
    found = np.cumsum(read.labels)[stops - 1]
    positives = int(read.labels.sum())
    table = {
        "fired": ranks <= len(read),
        "records": stops,
        "share_of_records_read": stops / len(read),
        "found": found,
        "positives_among_read": positives,
        "recall_among_read": found / positives if positives else np.nan,
    }
    return pd.DataFrame(table, index=pd.Index(thresholds, name="threshold"))


def expected_yield(reference: Cohort, scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The chance that each of `scores`, from high to low, is positive, by logistic regression on the reference.

    The regressor is the normal quantile of a score's rank among `scores`, so their scale does not matter.
    """

    def depth(values: NDArray[np.float64]) -> NDArray[np.float64]:
        above, down_to = (np.searchsorted(-scores, -values, side=side) for side in ("left", "right"))
        return np.asarray(ndtri((above + down_to + 1) / (2 * len(scores) + 2)))[:, None]

    # A negative at the very bottom lets a reference of positives alone be fitted too.
    known = depth(np.append(reference.scores, -np.inf)), np.append(reference.labels, False)
    return np.asarray(LogisticRegression(C=100).fit(*known).predict_proba(depth(scores))[:, 1])


def tolerance_stop(reference: Any, scores: ArrayLike, *, target: float = 0.8, confidence: float = 0.95) -> int | None:
    """Work out how far to read a new cohort, by the saturation paper's rule with an error bar.

    It assumes that the positives of both cohorts score alike, so one ranker must have scored both. The answer is a
    forecast from the earlier cohort, and no proof about the new one.

    Parameters
    ----------
    reference : Review, DataFrame or (scores, labels)
        The earlier cohort. A DataFrame has `score` and `label` (0 or 1),
        or the paper's `Proc1SVM`, `Category` and `Category2`. Unread and automatically labelled rows take no part.
    scores : array-like of float
        The scores of all records of the new cohort, in any order.
    target : float, default 0.8
        The recall to reach.
    confidence : float, default 0.95
        How sure to be of reaching it.

    Returns
    -------
    int or None
        How many records to read, from the top. None if the reference is too small, or was stopped too early, for any
        of its positives to score low enough.

    Notes
    -----
    The number of new positives above the j-th of the reference's n is beta-binomial (j, n - j + 1). The stop is at
    the first j that has the target's share above it with the stated confidence. The earlier reviewers left some
    positives unread, so n is averaged over a forecast of those.

    Examples
    --------
    >>> import satwidget as sw
    >>> reference = sw.demo.finished_review(2013, encounters=1000, read=500)
    >>> scores = sw.demo.cohort(2020, encounters=1000).groupby("encounter_id")["score"].max()
    >>> sw.saturation.tolerance_stop(reference, scores)
    60
    """
    return ErrorBar(Cohort.of(reference).top(), -np.sort(-as_scores(scores))).stop(target, confidence)


class ErrorBar:
    """A tolerance bound from the scores of the positives in `reference`, the top of an earlier ranking.

    If the positives of both cohorts score alike, the number of new ones above the j-th of the reference's n is
    beta-binomial (j, n - j + 1). The stop is at the first that has enough above it with the stated confidence.
    The reference's own reviewers left some positives unread, so n is averaged over the forecast of those.
    """

    def __init__(self, reference: Cohort, scores: NDArray[np.float64]) -> None:
        self._scores, self._found = scores, reference.scores[reference.labels]
        self._positives = max(1, round(expected_yield(reference, scores).sum()))
        depth = max(int((scores >= reference.scores[-1]).sum()), 1) / max(len(scores), 1)
        unread = Forecast.from_the_top(reference.labels, round(len(reference) / depth), _SMOOTH)
        self._totals = len(self._found) + np.array([unread.left_quantile(share) for share in _QUANTILES])

    def stop(self, target: float, confidence: float) -> int | None:
        wanted, risk = math.ceil(as_target(target) * self._positives - 1e-9), 1 - as_confidence(confidence)
        too_few = np.arange(wanted)[:, None]

        def safe(above: int) -> bool:
            chances = stats.betabinom.pmf(too_few, self._positives, above + 1, self._totals - above)
            return bool(chances.sum(axis=0).mean() <= risk)

        index = bisect_left(range(len(self._found)), True, key=safe)
        return int((self._scores >= self._found[index]).sum()) if index < len(self._found) else None
