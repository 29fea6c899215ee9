"""A forecast of the positives left, from the falling yield of the review's own labels.

Positives arrive along the ranking at the Poisson rate a (1 + rank / s)^-b. The scale s and the power b have a
flat prior on a grid, and a has a gamma prior. For each grid cell the count of positives left is then negative
binomial, and the forecast is the mixture of those counts under the posterior.
"""

from bisect import bisect_left
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, exprel

from satwidget.checks import as_labels, as_total

INTERVAL = (0.05, 0.95)
PRIOR_SHAPE = 0.5
PRIOR_RATE = 0.5
POWERS = np.linspace(0, 4, 21)
SCALES = 24
CURVE_DRAWS = 400


def forecast(labels: ArrayLike, total: int) -> "Forecast":
    """Forecast recall from `labels` (0 or 1, in reading order) among `total` records."""
    read = as_labels(labels)
    return Forecast(read, as_total(total, len(read)))


class Forecast:
    """The posterior of the positives left, and of the recall that follows from it.

    `labels` cover the top of the ranking without a gap. `further` are the labels of records read out of
    turn, further down. `missed` positives are assumed besides, such as those among deferred records.
    """

    def __init__(
        self, labels: NDArray[np.bool_], total: int, *, missed: int = 0, further: NDArray[np.bool_] | None = None
    ) -> None:
        further = labels[:0] if further is None else further
        ranks = np.flatnonzero(labels) + 0.5
        self.total = total
        self.found = len(ranks) + int(further.sum())
        self._read = len(labels)
        self._found_in_turn = len(ranks)
        self._missed = missed
        self._unread = total - len(labels) - len(further)
        self._shape = PRIOR_SHAPE + len(ranks)

        scales = np.geomspace(1, max(total, 2), SCALES)
        scale, power = np.repeat(scales, len(POWERS)), np.tile(POWERS, SCALES)
        log_rates = -power * np.repeat(np.log1p(ranks / scales[:, None]).sum(axis=1), len(POWERS))
        exposure = PRIOR_RATE + _area(self._read, scale, power)
        log_weight = log_rates - self._shape * np.log(exposure)
        weight = np.exp(log_weight - log_weight.max())

        kept = weight > 1e-6
        self._weight = weight[kept] / weight[kept].sum()
        self._scale, self._power, self._exposure = scale[kept], power[kept], exposure[kept]
        self._success = self._exposure / (PRIOR_RATE + _area(total, self._scale, self._power))

    def __repr__(self) -> str:
        low, high = self.interval
        return f"Forecast(recall={self.recall:.3f}, interval=({low:.3f}, {high:.3f}), left={self.left})"

    @cached_property
    def left(self) -> int:
        """The median number of positives among the unread records."""
        return self._left_quantile(0.5)

    @property
    def positives(self) -> int:
        """The median number of positives in all."""
        return self.found + self._missed + self.left

    @property
    def recall(self) -> float:
        """The median of recall."""
        return self._recall_if(self.left)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The central 90% interval of recall."""
        few, many = (self._left_quantile(share) for share in INTERVAL)
        return self._recall_if(many), self._recall_if(few)

    def probability(self, target: float) -> float:
        """The posterior probability that recall is at least `target`."""
        if self.found == 0 and self._unread:
            # A rate cannot be fitted to nothing: the answer would be the prior's alone.
            return 0.0
        return self._left_at_most(int(self.found / target + 1e-9) - self.found - self._missed)

    def share_left(self, ranks: NDArray[np.int64], seed: int = 0) -> NDArray[np.float64]:
        """The share of all positives that lie below each of the ascending `ranks`.

        The three rows are the low end of the 90% interval, the median and the high end.
        """
        random = np.random.default_rng(seed)
        cell = random.choice(len(self._weight), CURVE_DRAWS, p=self._weight)
        scale, power = self._scale[cell, None], self._power[cell, None]
        area = _area(np.append(ranks, self.total), scale, power)
        area_read = _area(self._read, scale, power)

        so_far = self._found_in_turn * np.minimum(area / np.maximum(area_read, 1e-12), 1)
        height = random.gamma(self._shape, 1 / self._exposure[cell, None])
        ahead = np.maximum(np.diff(np.maximum(area, area_read), prepend=area_read), 0)
        to_come = np.minimum(random.poisson(height * ahead).cumsum(axis=1), self.total - self._read)
        reached = so_far + to_come
        share = 1 - reached[:, :-1] / np.maximum(reached[:, -1:], 1)
        return np.quantile(share, [INTERVAL[0], 0.5, INTERVAL[1]], axis=0)

    def _recall_if(self, left: int) -> float:
        positives = self.found + self._missed + left
        return self.found / positives if positives else float(self._unread == 0)

    def _left_at_most(self, count: int) -> float:
        if count < 0:
            return 0.0
        if count >= self._unread:
            return 1.0
        return float(self._weight @ betainc(self._shape, count + 1, np.minimum(self._success, 1)))

    def _left_quantile(self, share: float) -> int:
        return bisect_left(range(self._unread), share, key=self._left_at_most)


def _area(rank: int | NDArray[np.int64], scale: NDArray[np.float64], power: NDArray[np.float64]) -> NDArray[np.float64]:
    """The integral of (1 + x / scale)^-power from 0 to `rank`, in a form that also holds at a power of 1."""
    depth = np.log1p(rank / scale)
    return np.asarray(scale * depth * exprel((1 - power) * depth))
