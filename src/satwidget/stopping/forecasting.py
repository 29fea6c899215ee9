"""A forecast of the positives left, from the falling yield of the review's own labels.

The ranks of the positives found weigh a grid of `curves`. Each curve gives the odds that a positive lies below
the part read, which are then blurred, since real rankings follow no curve exactly. Given the odds, the count left
is negative binomial. docs/statistics.md gives the model in full.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.special import betainc, ndtri, softmax

from satwidget._checks import as_labels, as_total
from satwidget.stopping.curves import Numbers, lift, share_below

COVERAGE = 0.9
FLOORS = (0.03, 0.1, 0.3)
#: The prior chance that the ranking is no better than a random order.
RANDOM_ORDER = 0.02
CURVE_DRAWS = 400

_PROBITS = np.linspace(-6, 6, 241)
_LOG_ODDS = np.linspace(-16, 16, 257)


@dataclass(frozen=True)
class Prior:
    """What is believed of rankings before any label. `benchmarks.forecast` chooses the defaults."""

    #: The chance that the ranker is blind to some positives.
    floor: float = 0.2
    #: Positives come in bursts, so r of them weigh like r / sqrt(1 + r / burst) independent ones.
    burst: float = 30
    #: The standard deviation of the blur on the log odds.
    blur: float = 0.6


@dataclass(frozen=True)
class Samples:
    """What random samples say about the part below the top that was read."""

    #: Known cases in the part read, and below it.
    known_above: int = 0
    known_below: int = 0
    #: Records drawn at random from below it, and the positives among them.
    drawn: int = 0
    drawn_positive: int = 0


def forecast(labels: ArrayLike, total: int) -> "Forecast":
    """Estimate recall, and the positives that are left, from how the yield has fallen.

    This is a model's guess and no proof: see `recall_bound` for that. It expects the yield to keep falling, so it is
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
    return Forecast(read, as_total(total, len(read)))


class Forecast:
    """The posterior distribution of the positives left, and of the recall that follows from it.

    `forecast` makes one from plain labels. The other parameters are for what a live review knows besides.

    Parameters
    ----------
    labels : ndarray of bool
        The labels of the top of the ranking, without a gap.
    total : int
        The number of records, read or not.
    missed : int, default 0
        Positives to count as missed besides, such as those among deferred records.
    further : ndarray of bool, optional
        The labels of records further down that were read out of turn. By default there are none.
    samples : Samples, optional
        What known cases and random draws say about the unread part. By default, nothing.
    at_random : bool, default False
        Whether the records came in a random order, so that there is no falling yield to learn from.
    prior : Prior, optional
        What is believed of rankings before any label. The default is `Prior()`.

    Attributes
    ----------
    found : int
        The positives found so far.
    total : int
        The number of records.

    Examples
    --------
    >>> import satwidget as sw
    >>> labels = [1, 1, 0] * 10 + [1, 0, 0, 0, 0] * 10 + [0] * 40
    >>> forecast = sw.stopping.forecast(labels, total=1000)
    >>> [round(recall, 2) for recall in forecast.interval]
    [0.64, 1.0]
    >>> round(forecast.probability(0.8), 2)
    0.72
    """

    def __init__(
        self,
        labels: NDArray[np.bool_],
        total: int,
        *,
        missed: int = 0,
        further: NDArray[np.bool_] | None = None,
        samples: Samples | None = None,
        at_random: bool = False,
        prior: Prior | None = None,
    ) -> None:
        further = labels[:0] if further is None else further
        prior = prior or Prior()
        ranks = np.flatnonzero(labels) + 0.5
        self.total = total
        self.found = len(ranks) + int(further.sum())
        self._read = len(labels)
        self._found_above = len(ranks)
        self._missed = missed
        self._unread = total - len(labels) - len(further)
        self._samples = samples or Samples()
        self._depth = min(max(self._read, 0.5), total - 1e-6) / total if total else 0.5

        if at_random:
            self._blur, self._curves, self._curve_weight = 0.0, _grid()[:, -1:], np.ones(1)
        else:
            self._blur, self._curves = prior.blur, _grid()
        below = np.clip(share_below(self._depth, *self._curves), 1e-200, 1 - 1e-12)
        self._curve_log_odds = np.log(below) - np.log1p(-below)
        if at_random:
            log_odds, weight = self._curve_log_odds, self._curve_weight
        else:
            counts = _linear_binning(ndtri(ranks / max(total, 1)), np.ones(len(ranks)), _PROBITS)
            fit = counts @ _log_lifts() - len(ranks) * np.log1p(-below)
            self._curve_weight = softmax(_log_prior(prior.floor) + fit / np.sqrt(1 + len(ranks) / prior.burst))
            sharp = _linear_binning(self._curve_log_odds, self._curve_weight, _LOG_ODDS)
            blurred = gaussian_filter1d(sharp, self._blur / (_LOG_ODDS[1] - _LOG_ODDS[0]), truncate=8)
            log_odds, weight = _LOG_ODDS, softmax(np.log(blurred + 1e-100) + self._sample_fit(_LOG_ODDS))

        kept = weight > 1e-7
        self._weight = weight[kept] / weight[kept].sum()
        self._success = 1 / (1 + np.exp(log_odds[kept]) * self._unread / max(total - self._read, 1))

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
        return self.found + self._missed + self.left

    @property
    def recall(self) -> float:
        """The median of recall."""
        return self._recall_if(self.left)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """A 90% interval of recall. Up to 5% lies above it, and below it the rest of the 10%."""
        few = self.left_quantile((1 - COVERAGE) / 2)
        many = self.left_quantile(COVERAGE + self._left_at_most(few - 1))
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
        return self._left_at_most(int(self.found / target + 1e-9) - self.found - self._missed)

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
        reached = self._paths(np.append(ranks, self.total))
        share = 1 - reached[:, :-1] / np.maximum(reached[:, -1:], 1)
        return np.quantile(share, [(1 - COVERAGE) / 2, 0.5, (1 + COVERAGE) / 2], axis=0)

    def positives_by(self, ranks: NDArray[np.int64]) -> Numbers:
        """Forecast how many positives there are down to each of some ranks.

        Parameters
        ----------
        ranks : ndarray of int
            Numbers of records from the top, in ascending order.

        Returns
        -------
        ndarray
            The median for each rank.
        """
        return np.median(self._paths(ranks), axis=0)

    def _paths(self, ranks: NDArray[np.int64]) -> Numbers:
        """Positives down to each rank, a row for each draw from the posterior."""
        random = np.random.default_rng(0)
        curve = random.choice(len(self._curve_weight), 20 * CURVE_DRAWS, p=self._curve_weight)
        log_odds = self._curve_log_odds[curve] + self._blur * random.standard_normal(len(curve))
        chosen = random.choice(len(curve), CURVE_DRAWS, p=softmax(self._sample_fit(log_odds)))
        shapes = self._curves[:, curve[chosen], None]
        below, below_read = share_below(ranks / self.total, *shapes), share_below(self._depth, *shapes)

        so_far = self._found_above * np.minimum((1 - below) / np.maximum(1 - below_read, 1e-12), 1)
        passed = 1 - np.minimum(below / np.maximum(below_read, 1e-300), 1)
        mean_left = random.gamma(self._found_above + 1, np.exp(log_odds[chosen, None]))
        steps = np.minimum(mean_left, self.total) * np.maximum(np.diff(passed, prepend=0), 0)
        to_come = np.minimum(random.poisson(steps).cumsum(axis=1), np.maximum(ranks - self._read, 0))
        return np.asarray(so_far + to_come)

    def _sample_fit(self, log_odds: Numbers) -> Numbers:
        """The log likelihood of the known cases (binomial) and of the random draws (Poisson)."""
        samples = self._samples
        known = samples.known_below * log_odds
        known -= (samples.known_above + samples.known_below) * np.logaddexp(0, log_odds)
        expected = (self._found_above + 1) * np.exp(log_odds) * samples.drawn / max(self.total - self._read, 1)
        return np.asarray(known + samples.drawn_positive * log_odds - expected)

    def _recall_if(self, left: int) -> float:
        positives = self.found + self._missed + left
        return self.found / positives if positives else float(self._unread == 0)

    def _left_at_most(self, count: int) -> float:
        if count < 0:
            return 0.0
        if count >= self._unread:
            return 1.0
        return float(self._weight @ betainc(self._found_above + 1, count + 1, self._success))


@cache
def _grid() -> Numbers:
    """Rows of separation, width and floor, a column for each curve. The last is a random order."""
    ranked = np.meshgrid(np.linspace(-0.4, 5, 37), np.geomspace(0.25, 2, 9), [0, *FLOORS], indexing="ij")
    return np.column_stack([np.reshape(ranked, (3, -1)), [0, 1, 1]])


@cache
def _log_lifts() -> Numbers:
    return np.log(lift(_PROBITS[:, None], *_grid()) + 1e-300)


@cache
def _log_prior(chance_of_floor: float) -> Numbers:
    separation, width, floor = _grid()[:, :-1]
    shape = np.exp(-(((separation - 1.7) / 0.8) ** 2 + (np.log(width / 0.67) / 0.28) ** 2) / 2)
    ranked = shape * np.where(floor > 0, chance_of_floor / len(FLOORS), 1 - chance_of_floor)
    return np.asarray(np.log(np.append((1 - RANDOM_ORDER) * ranked / ranked.sum(), RANDOM_ORDER)))


def _linear_binning(values: Numbers, weights: Numbers, grid: Numbers) -> Numbers:
    """The weight at each point of an even `grid`, each value's being split between its two neighbours."""
    place = np.clip((values - grid[0]) / (grid[1] - grid[0]), 0, len(grid) - 1.001)
    left, part = place.astype(np.intp), place % 1
    shared = np.bincount(left, weights * (1 - part), len(grid)) + np.bincount(left + 1, weights * part, len(grid))
    return shared.astype(np.float64)
