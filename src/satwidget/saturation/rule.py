"""The paper's stopping rule. It is a point forecast, so it can suggest a stop but never confirm one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from satwidget.errors import SatwidgetError
from satwidget.saturation.cohort import Cohort
from satwidget.saturation.model import SaturationModel


def stopping_ranks(predicted: NDArray[np.float64], thresholds: ArrayLike) -> NDArray[np.intp]:
    """For each threshold, the rank (from 1) of the first record whose predicted `ratio_below` is under it.

    `predicted` is in ranking order. Where no record is under the threshold, the rank is one past the last.
    """
    return np.searchsorted(-np.minimum.accumulate(predicted), -np.asarray(thresholds), side="right") + 1


def apply_rule(model: SaturationModel, cohort: Any, thresholds: Sequence[float] = (0.3, 0.2, 0.1)) -> pd.DataFrame:
    """What the rule would have cost and found on a labelled cohort, a row a threshold.

    Both shares are of the records that were read. Positives that nobody read are in neither.
    """
    if not all(0 < threshold < 1 for threshold in thresholds):
        raise SatwidgetError("Thresholds must be shares between 0 and 1. For 20%, write 0.2.")
    read = Cohort.of(cohort)
    ranks = stopping_ranks(model.predict(read.scores), thresholds)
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
