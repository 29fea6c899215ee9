"""Agreement beyond chance between two labels of each record, for labels that have no order.

The usual intervals, by the normal approximation or the bootstrap, shrink to a point when no disagreement was seen,
and are too short when positives are rare. These come from the Dirichlet posterior of the confusion table instead.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._checks import as_confidence
from satwidget.errors import SatwidgetError

MOST_LABELS = 100

_DRAWS = 4000
#: The prior is worth this many records, spread evenly over the table.
_PRIOR_RECORDS = 1.0

#: Shares that sum to 1 over the last two axes.
Tables = NDArray[np.float64]


class Estimate(NamedTuple):
    """A coefficient of agreement, with its interval.

    All three are NaN where agreement beyond chance has no meaning: with no records, or with one label throughout.

    Attributes
    ----------
    value : float
        The coefficient: 1 for perfect agreement, and 0 for no more than chance gives.
    low, high : float
        The ends of its interval.

    Examples
    --------
    >>> import satwidget as sw
    >>> kappa = sw.agreement.cohen_kappa("YYYYNNNN", "YYYNNNNN")
    >>> kappa.value
    0.75
    >>> kappa.low < kappa.value < kappa.high
    True
    """

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return "undefined" if np.isnan(self.value) else f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


def cohen_kappa(first: Iterable[Hashable], second: Iterable[Hashable], *, confidence: float = 0.95) -> Estimate:
    """Measure how far two reviewers agree beyond chance, by Cohen's kappa.

    Kappa is (observed - expected) / (1 - expected), where "expected" is the agreement of two reviewers who label at
    random, each at their own rates.

    Parameters
    ----------
    first, second : iterable
        Each reviewer's labels for the same records, in the same order. Labels may be of any kind, and have no order.
        A record that lacks either label (None or NaN) is left out.
    confidence : float, default 0.95
        The level of the interval.

    Returns
    -------
    Estimate
        `value`, `low` and `high`. The interval comes from the Dirichlet posterior of the confusion table, so it has a
        width even if no disagreement was seen.

    References
    ----------
    Cohen, "A coefficient of agreement for nominal scales" (1960).

    Examples
    --------
    >>> import satwidget as sw
    >>> first = ["Yes"] * 25 + ["No"] * 25
    >>> second = ["Yes"] * 20 + ["No"] * 30
    >>> print(sw.agreement.cohen_kappa(first, second))
    0.80 (0.59 to 0.92)
    """
    return _estimate(_counts(first, second), _kappa, confidence)


def krippendorff_alpha(first: Iterable[Hashable], second: Iterable[Hashable], *, confidence: float = 0.95) -> Estimate:
    """Measure how far two labels of each record agree beyond chance, by Krippendorff's alpha.

    Alpha is 1 - observed / expected disagreement, where chance pairs any two of all the labels given. It does not
    matter who gave which label, so the pairs may come from any number of reviewers.

    Parameters
    ----------
    first, second : iterable
        The two labels of each record, in the same order. Labels may be of any kind, and have no order. A record that
        lacks either label (None or NaN) is left out.
    confidence : float, default 0.95
        The level of the interval.

    Returns
    -------
    Estimate
        `value`, `low` and `high`, with an interval like that of `cohen_kappa`.

    References
    ----------
    Krippendorff, "Content Analysis: An Introduction to Its Methodology" (2004).

    Examples
    --------
    >>> import satwidget as sw
    >>> first = ["Yes"] * 25 + ["No"] * 25
    >>> second = ["Yes"] * 20 + ["No"] * 30
    >>> round(sw.agreement.krippendorff_alpha(first, second).value, 3)
    0.8
    """
    counts = _counts(first, second)
    values = 2 * counts.sum()

    def alpha(tables: Tables) -> Tables:
        pooled = (tables + tables.swapaxes(-1, -2)) / 2
        return np.asarray(1 - (1 - _kappa(pooled)) * (values - 1) / values)

    return _estimate(counts, alpha, confidence)


def _kappa(tables: Tables) -> Tables:
    expected = (tables.sum(axis=-1) * tables.sum(axis=-2)).sum(axis=-1)
    return np.asarray((np.trace(tables, axis1=-2, axis2=-1) - expected) / (1 - expected))


def _counts(first: Iterable[Hashable], second: Iterable[Hashable]) -> NDArray[np.int64]:
    """A record that lacks either label is left out."""
    one, other = list(first), list(second)
    if len(one) != len(other):
        raise SatwidgetError(f"There are {len(one):,} first labels but {len(other):,} second ones. Give one of each.")
    codes = pd.factorize(pd.Series([*one, *other], dtype=object))[0].reshape(2, -1)
    used, codes = np.unique(codes[:, (codes >= 0).all(axis=0)], return_inverse=True)
    if len(used) > MOST_LABELS:
        raise SatwidgetError(f"There are over {MOST_LABELS} different labels. Check that these are the right columns.")
    rows, columns = codes.reshape(2, -1)
    return np.bincount(rows * len(used) + columns, minlength=len(used) ** 2).reshape(len(used), len(used))


def _estimate(counts: NDArray[np.int64], coefficient: Callable[[Tables], Tables], confidence: float) -> Estimate:
    tail = (1 - as_confidence(confidence)) / 2
    if len(counts) < 2:
        return Estimate(np.nan, np.nan, np.nan)
    value = float(coefficient(counts / counts.sum()))
    tables = np.random.default_rng(0).dirichlet(counts.ravel() + _PRIOR_RECORDS / counts.size, _DRAWS)
    low, high = np.quantile(coefficient(tables.reshape(-1, *counts.shape)), [tail, 1 - tail]).tolist()
    return Estimate(value, min(low, value), max(high, value))
