"""Minimum redundancy, maximum relevance, after Peng, Long and Ding, "Feature selection based on mutual information"
(2005)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import xlogy

from satwidget._checks import as_labels
from satwidget._progress import progress
from satwidget.errors import SatwidgetError


@progress("Choosing terms")
def mrmr(features: Any, labels: ArrayLike, count: int = 500) -> NDArray[np.intp]:
    """Choose features by minimum redundancy and maximum relevance (mRMR).

    Each step takes the feature whose mutual information with the labels, less its mean mutual information with the
    features chosen so far, is highest. Of equals, it takes the first.

    Parameters
    ----------
    features : sparse matrix or 2-D array
        A row for each record and a column for each feature. All that counts is whether a value is 0.
    labels : array-like of 0 and 1
        Each record's label.
    count : int, default 500
        How many features to choose. If there are fewer, all are chosen.

    Returns
    -------
    ndarray of int
        The numbers of the chosen columns, in the order chosen.

    References
    ----------
    Peng, Long and Ding, "Feature selection based on mutual information" (2005).

    Examples
    --------
    Column 1 repeats column 0, so column 2 is chosen before it.

    >>> import numpy as np
    >>> import satwidget as sw
    >>> features = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0]])
    >>> sw.ranking.mrmr(features, [1, 1, 1, 0, 0, 0], count=2).tolist()
    [0, 2]
    """
    rows, positive = sparse.csr_array(sparse.csr_array(features) != 0), as_labels(labels)
    total, width = rows.shape
    if total != len(positive):
        raise SatwidgetError(f"There are {total:,} rows of features but {len(positive):,} labels. Give one of each.")
    columns, ones = rows.tocsc(), np.bincount(rows.indices, minlength=width)
    n_log_n = xlogy(np.arange(total + 1), np.arange(total + 1))
    margins = n_log_n[ones] + n_log_n[total - ones]

    def information(present: NDArray[np.intp]) -> NDArray[np.float64]:
        """Each column's mutual information with a feature that the rows `present` have and the others lack."""
        both, size = np.bincount(rows[present].indices, minlength=width), len(present)
        cells = n_log_n[both] + n_log_n[ones - both] + n_log_n[size - both] + n_log_n[total - size - ones + both]
        return np.asarray((cells - margins - n_log_n[size] - n_log_n[total - size] + n_log_n[total]) / total)

    relevance, redundancy = information(np.flatnonzero(positive)), np.zeros(width)
    chosen: list[int] = []
    while len(chosen) < min(count, width):
        chosen.append(best := int(np.argmax((relevance - redundancy / max(len(chosen), 1)).round(12))))
        relevance[best] = -np.inf
        redundancy += information(columns.indices[columns.indptr[best] : columns.indptr[best + 1]])
    return np.array(chosen, dtype=np.intp)
