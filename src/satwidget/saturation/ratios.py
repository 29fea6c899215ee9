"""The paper's two ratios."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget._checks import as_scored_labels


def positive_ratios(scores: ArrayLike, labels: ArrayLike) -> pd.DataFrame:
    """Two ratios for each record that was read, in input order. Each is 0 where it would divide by 0.

    ratio_above: positives with a strictly higher score / records with a strictly higher score.
    ratio_below: positives with a strictly lower score / all positives.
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
