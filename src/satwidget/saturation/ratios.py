"""The paper's two ratios."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget._checks import as_scored_labels


def positive_ratios(scores: ArrayLike, labels: ArrayLike) -> pd.DataFrame:
    """Work out the saturation paper's two ratios for each record that was read.

    - `ratio_above`: of the records with a strictly higher score, the share that is positive.
    - `ratio_below`: of all positives, the share with a strictly lower score.

    Parameters
    ----------
    scores : array-like of float
        Each record's score, in any order.
    labels : array-like of 0 and 1
        Each record's label.

    Returns
    -------
    pandas.DataFrame
        The two ratios, in the order of `scores`, and with its index if it is a Series. A ratio is 0 where it would
        divide by 0.

    References
    ----------
    Landschaft et al., "Predicting Annotation Yield in Artificial Intelligence-Ranked Electronic Health Record Cohorts"
    (2025).

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.saturation.positive_ratios([0.9, 0.7, 0.4, 0.1], [1, 0, 1, 0]).round(2)
       ratio_above  ratio_below
    0         0.00          0.5
    1         1.00          0.5
    2         0.50          0.0
    3         0.67          0.0
    """
    values, positive = as_scored_labels(scores, labels)
    positives = np.sort(values[positive])
    records_above = len(values) - np.searchsorted(np.sort(values), values, side="right")
    positives_above = len(positives) - np.searchsorted(positives, values, side="right")
    ratios = {
        "ratio_above": positives_above / np.maximum(records_above, 1),
        "ratio_below": np.searchsorted(positives, values, side="left") / max(len(positives), 1),
    }
    return pd.DataFrame(ratios, index=scores.index if isinstance(scores, pd.Series) else None)
