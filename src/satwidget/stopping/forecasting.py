"""A forecast of the positives left and of recall, from the `yields` that the labels lead one to expect."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc

from satwidget._checks import as_labels, as_total
from satwidget.stopping.curves import Numbers, Ranking
from satwidget.stopping.gain import Gain
from satwidget.stopping.proof import allowed_misses
from satwidget.stopping.reading import Mark, Reading
from satwidget.stopping.yields import Prior, Yields

COVERAGE = 0.9
#: Curves whose means are within this much of each other, on a log scale, are taken together.
RESOLUTION = 0.1
PATHS = 400


def forecast(labels: ArrayLike, total: int) -> "Forecast":
    """Estimate recall, and the positives that are left, from how the yield has fallen.

    This is a model's guess and no proof: see `simulate` for that. It expects the yield to keep falling, so it is
    too hopeful if the ranker is blind to many positives.

    Parameters
    ----------
    labels : array-like of 0 and 1
        The labels so far, in the order of reading, from the top of the ranking.
    total : int
        The number of records, read or not.

    Returns
    -------
    Forecast
        With `recall`, its 90% `interval`, the positives `left`, and `probability(target)`.

    Examples
    --------
    >>> import satwidget as sw
    >>> labels = [1, 1, 0] * 10 + [1, 0, 0, 0, 0] * 10 + [0] * 40
    >>> forecast = sw.stopping.forecast(labels, total=1000)
    >>> forecast.found, forecast.left, round(forecast.recall, 2)
    (30, 4, 0.88)
    """
    read = as_labels(labels)
    return Forecast.from_the_top(read, as_total(total, len(read)))


class Forecast:
    """The posterior distribution of the positives left, and of the recall that follows from it. `forecast` gives one.

    Parameters
    ----------
    yields : Yields
        What the labels say of the yield along the ranking.
    depth : int
        How many records from the top it is about.

    Attributes
    ----------
    found : int
        The positives found so far.
    total : int
        The number of records that it is about.

    Examples
    --------
    >>> import satwidget as sw
    >>> labels = [1, 1, 0] * 10 + [1, 0, 0, 0, 0] * 10 + [0] * 40
    >>> forecast = sw.stopping.forecast(labels, total=1000)
    >>> [round(recall, 2) for recall in forecast.interval]
    [0.56, 1.0]
    >>> round(forecast.probability(0.8), 2)
    0.71
    """

    def __init__(self, yields: Yields, depth: int) -> None:
        reading = yields.reading
        self.total, self.found, self._yields = depth, reading.found(depth), yields
        #: Deferred and disputed records count as missed.
        self._unsure = int(np.searchsorted(reading.places[reading.has(Mark.UNSURE)], depth))
        self._unread = int(reading.undecided(depth)) - self._unsure

        # Given a curve, the count left is Poisson with a gamma mean. A sum of such is close to another.
        unread, *pooled = self._exposures = yields.exposures(depth)
        means = yields.lifts @ unread * yields.shapes / yields.rates
        variances = means**2 / yields.shapes
        for exposure, pool in zip(pooled, yields.pools, strict=True):
            mean = exposure.sum() * pool.shape / pool.rate
            means, variances = means + mean, variances + mean**2 / pool.shape
        means, variances = means + 1e-6, variances + 1e-13
        bins = ((np.log(means) + 14) / RESOLUTION).astype(np.intp)
        weights = np.bincount(bins, yields.weights)
        kept = weights > 1e-7
        means, self._shapes = (
            np.bincount(bins, yields.weights * values)[kept] / weights[kept] for values in (means, means**2 / variances)
        )
        self._weights, self._success = weights[kept] / weights[kept].sum(), self._shapes / (self._shapes + means)

    @classmethod
    def from_the_top(cls, positive: NDArray[np.bool_], total: int, prior: Prior | None = None) -> "Forecast":
        """Make the forecast for the top of a ranking that was read in order.

        Parameters
        ----------
        positive : ndarray of bool
            Its labels.
        total : int
            The number of records, read or not.
        prior : Prior, optional
            What is believed of rankings before any label. The default is `Prior()`.

        Returns
        -------
        Forecast
        """
        return cls(Yields(Reading.from_the_top(positive, total), Ranking(total), prior=prior), total)

    def __repr__(self) -> str:
        low, high = self.interval
        return f"Forecast(recall={self.recall:.3f}, interval=({low:.3f}, {high:.3f}), left={self.left})"

    @cached_property
    def left(self) -> int:
        """The median number of positives among the unread records."""
        return self.left_quantile(0.5)

    @property
    def positives(self) -> int:
        """The median number of positives in all."""
        return self.found + self._unsure + self.left

    @property
    def recall(self) -> float:
        """The median of recall."""
        return self._recall_if(self.left)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """A 90% interval of recall, with up to 5% on either side."""
        few, many = self.left_quantile((1 - COVERAGE) / 2), self.left_quantile((1 + COVERAGE) / 2)
        return self._recall_if(many), self._recall_if(few)

    def probability(self, target: float) -> float:
        """Give the posterior probability that recall has reached a target.

        Parameters
        ----------
        target : float
            The recall, above 0 and at most 1.

        Returns
        -------
        float
            The probability. It is 0 while no positive is found and records are unread.
        """
        if self.found == 0 and self._unread:
            # A rate cannot be fitted to nothing: the answer would be the prior's alone.
            return 0.0
        return self._left_at_most(allowed_misses(self.found, target) - self._unsure)

    def left_quantile(self, share: float) -> int:
        """Give a quantile of the number of positives among the unread records.

        Parameters
        ----------
        share : float
            The quantile's probability, such as 0.5 for the median.

        Returns
        -------
        int
            The smallest count that the unread positives stay within with that probability.
        """
        return bisect_left(range(self._unread), share, key=self._left_at_most)

    @cached_property
    def gain(self) -> Gain:
        """Where along the ranking the median number of positives left is expected to lie."""
        mean = self._yields.gain().down_to(self.total)
        return Gain(mean.reading, mean.edges, mean.left * self.left / max(mean.left.sum(), 1e-300))

    def share_left(self, ranks: NDArray[np.int64]) -> Numbers:
        """Forecast the share of all positives that lie below each of some ranks.

        Parameters
        ----------
        ranks : ndarray of int
            Numbers of records from the top, in ascending order.

        Returns
        -------
        ndarray
            A column for each rank, and three rows: the low end of the 90% interval, the median and the high end.
        """
        reached = self.gain.positives_by(np.append(ranks, self.total), self._paths())
        shares = 1 - reached[:, :-1] / np.maximum(reached[:, -1:], 1)
        low, high = np.quantile(shares, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], axis=0)
        middle = np.maximum(1 - self.positives_by(ranks) / max(self.positives, 1), 0)
        return np.array([np.minimum(low, middle), middle, np.maximum(high, middle)])

    def positives_by(self, ranks: NDArray[np.int64]) -> Numbers:
        """Forecast how many positives there are down to each of some ranks.

        Parameters
        ----------
        ranks : ndarray of int
            Numbers of records from the top, in ascending order.

        Returns
        -------
        ndarray
            The number for each rank, if the median number is left.
        """
        return self.gain.positives_by(ranks)

    def _paths(self) -> Numbers:
        """The positives left in each band, with a row for each draw from the posterior."""
        yields, (unread, *pooled), random = self._yields, self._exposures, np.random.default_rng(0)
        curves = random.choice(len(yields.weights), PATHS, p=yields.weights)
        means = random.gamma(yields.shapes[curves], 1 / yields.rates[curves])[:, None] * yields.lifts[curves] * unread
        for exposure, pool in zip(pooled, yields.pools, strict=True):
            means += random.gamma(pool.shape, 1 / pool.rate, (PATHS, 1)) * exposure
        records = np.diff(yields.reading.undecided(self.gain.edges))
        return np.asarray(np.minimum(random.poisson(np.minimum(means[:, : len(records)], 1e9)), records), np.float64)

    def _recall_if(self, left: int) -> float:
        positives = self.found + self._unsure + left
        return self.found / positives if positives else float(self._unread == 0)

    def _left_at_most(self, count: int) -> float:
        if count < 0:
            return 0.0
        if count >= self._unread:
            return 1.0
        return float(self._weights @ betainc(self._shapes, count + 1, self._success))
