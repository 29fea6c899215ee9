"""The yield that is expected in each band of a ranking, given the labels so far. docs/statistics.md has the model.

The labels of the ranked reading weigh a grid of `curves`, and give each a gamma distribution of its height. That is
widened, since real rankings follow no curve exactly. Random samples then narrow it again, at their full weight.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.special import gammaln, softmax

from satwidget.stopping.curves import Numbers, Ranking, share_below
from satwidget.stopping.gain import Gain
from satwidget.stopping.known import Tally
from satwidget.stopping.reading import Mark, Reading

#: Ascending places, and whether each is positive.
Labelled = tuple[NDArray[np.int64], NDArray[np.bool_]]

#: Shares of the positives that a ranker may be blind to, and how likely each is beside the others.
FLOORS = {0.03: 0.85, 0.1: 0.11, 0.3: 0.03, 0.7: 0.01}
#: The prior chances that the ranking is no better than a random order, and that its top says nothing about the rest.
RANDOM_ORDER = 0.01
UNRELATED = 0.003
#: What a count is taken to be before any label. This is Jeffreys' prior.
PRIOR_COUNT = 0.5
#: With this many positives in a random sample, what a curve had expected counts for half. It may be far off.
SAMPLE_COUNT = 4
#: A band's yield also follows the labels within about so many bands. Beside those, the curves count for so many
#: positives.
NEARBY_BANDS = 2.0
NEARBY_COUNT = 3.0
#: The share of its positives that an import is expected to have called negative.
IMPORT_MISSES = 0.1
#: A label of a reference review counts for this much of one of the review's own.
REFERENCE_WEIGHT = 0.5

_SEPARATIONS, _WIDTHS = (
    grid.ravel() for grid in np.meshgrid(np.linspace(-0.4, 5, 28), np.geomspace(0.25, 2, 8), indexing="ij")
)


@dataclass(frozen=True)
class Prior:
    """What is believed of rankings before any label. `benchmarks.forecast` tries other values."""

    #: The chance that the ranker is blind to some positives.
    floor: float = 0.25
    #: The relative error of any curve, in the positives that it expects to be left.
    blur: float = 0.4
    #: Positives come in bursts, so r of them weigh like r / sqrt(1 + r / burst) independent ones.
    burst: float = 40
    #: A label at a share x of the way to the head weighs x to this power, as the latest say most of what is to come.
    recency: float = 1.0
    #: The usual separation and width of a curve, in a ranking of 5,000 records.
    separation: float = 2.2
    width: float = 0.8


@dataclass(frozen=True, eq=False)
class Outside:
    """What is known of the yield besides the review's own labels."""

    #: Known cases that the reading has found, and those that are still unread.
    known_found: int = 0
    known_unread: int = 0
    #: The labels of a reference review, and the places that its records would have in this ranking.
    reference: Labelled | None = None

    @classmethod
    def of(cls, tally: Tally | None, reference: Labelled | None = None) -> "Outside":
        return cls(tally.found, tally.unread, reference) if tally and not tally.unfit else cls(reference=reference)


@dataclass(frozen=True, eq=False)
class Pool:
    """Records that no curve describes. Their yield in a band is its `lifts` times one gamma variable."""

    #: None for the unread records of the bands that have a lift.
    places: NDArray[np.int64] | None
    lifts: Numbers
    shape: float
    rate: float


class Yields:
    """A row for each curve: its `weights`, its `lifts` by band, and the `shapes` and `rates` of its height."""

    def __init__(
        self, reading: Reading, ranking: Ranking, outside: Outside | None = None, prior: Prior | None = None
    ) -> None:
        self.reading, self.ranking = reading, ranking
        outside, prior, edges = outside or Outside(), prior or Prior(), ranking.edges
        self.lifts, log_lifts = _lifts(ranking)
        unread, is_scored = np.diff(reading.unread(edges)), edges[:-1] < ranking.scored

        decided, rechecked = reading.has(Mark.DECIDED), reading.has(Mark.RECHECKED)
        in_order = ~reading.has(Mark.UNSURE) & (reading.has(Mark.RANKED) | (reading.places < reading.head))
        ranked = self._counts(in_order & ~rechecked)
        sampled = self._counts(decided & reading.has(Mark.DRAWN) & ~in_order & ~rechecked)
        self._observed = ranked + sampled
        # Within a run of equal scores the order is random, so what is read of it is a sample of the rest.
        is_sample = (ranking.is_tied & (unread > 0)) | ~is_scored
        ranked, sampled = ranked * ~is_sample, sampled + ranked * is_sample
        unscored, sampled = sampled[:, ~is_scored].sum(axis=1), sampled * is_scored

        weights = np.minimum((edges[1:] + edges[:-1]) / 2 / max(ranked[0].sum(), 1), 1) ** prior.recency
        if outside.reference is not None:
            ranked = ranked + REFERENCE_WEIGHT * _counts(edges, *outside.reference) * is_scored
        records, positives = ranked * weights / np.sqrt(1 + weights @ ranked[1] / prior.burst)
        count, exposure = positives.sum() + PRIOR_COUNT, self.lifts @ records + PRIOR_COUNT
        fit = _log_prior(prior, ranking.scored) + log_lifts @ positives - positives.sum() * np.log(exposure)
        self.shapes = np.full(len(fit), 1 / (1 / count + prior.blur**2))
        self.rates = exposure * self.shapes / count
        self.weights = np.append((1 - UNRELATED) * softmax(fit[:-1]), UNRELATED)
        self.shapes[-1], self.rates[-1] = PRIOR_COUNT, PRIOR_COUNT * (unread.sum() + 1) / (len(reading.positives) + 1)

        records, positives = sampled
        self._learn(positives.sum(), self.lifts @ records, log_lifts @ positives)
        if outside.known_found:
            # They sample the unread positives at the rate at which they are among those found, which is itself noisy.
            weight = outside.known_found / (outside.known_found + outside.known_unread)
            left = self.lifts @ (unread * is_scored) + 1e-9
            cases, share = weight * outside.known_unread, weight * outside.known_found / len(reading.positives)
            self._learn(cases, share * left, cases * np.log(left))
        self.pools = self._pools(unscored, self._counts(decided & rechecked & reading.has(Mark.DRAWN)))

    def exposures(self, depth: int) -> list[Numbers]:
        """By band down to `depth`: the unread records that the curves describe, and then those of each pool."""
        edges, scored = np.minimum(self.ranking.edges, depth), self.ranking.edges[:-1] < self.ranking.scored
        unread = np.diff(self.reading.unread(edges)).astype(np.float64)
        pooled = (
            unread if pool.places is None else np.diff(np.searchsorted(pool.places, edges)) for pool in self.pools
        )
        return [unread * scored, *(records * pool.lifts for records, pool in zip(pooled, self.pools, strict=True))]

    def gain(self) -> Gain:
        """The positives still to be found in each band: the curves' mean, and more where some have clustered."""
        records, positives = self._observed
        nearby = gaussian_filter1d([positives, records * self._mean_yields], NEARBY_BANDS, mode="constant")
        seen, expected = NEARBY_COUNT + nearby * NEARBY_BANDS * math.sqrt(2 * math.pi)
        unread, *pooled = self.exposures(self.ranking.total)
        by_pool = (exposure * pool.shape / pool.rate for exposure, pool in zip(pooled, self.pools, strict=True))
        return Gain(
            self.reading, self.ranking.edges, np.minimum(self._mean_yields * seen / expected, 1) * unread + sum(by_pool)
        )

    @cached_property
    def _mean_yields(self) -> Numbers:
        return np.asarray(np.minimum((self.weights * self.shapes / self.rates) @ self.lifts, 1))

    def _counts(self, chosen: NDArray[np.bool_]) -> Numbers:
        reading = self.reading
        return _counts(self.ranking.edges, reading.places[chosen], reading.has(Mark.POSITIVE)[chosen])

    def _learn(self, positives: float, exposure: Numbers, fit: Numbers) -> None:
        """Take in a Poisson count, whose mean is each curve's height times its `exposure`."""
        shapes, rates = self.shapes + positives, self.rates + exposure
        fit = fit + gammaln(shapes) - gammaln(self.shapes) + self.shapes * np.log(self.rates) - shapes * np.log(rates)
        self.weights, kept = softmax(np.log(self.weights + 1e-300) + fit), 1 / (1 + positives / SAMPLE_COUNT)
        self.shapes, self.rates = kept * self.shapes + positives, kept * self.rates + exposure

    def _pools(self, unscored: Numbers, rechecked: Numbers) -> list[Pool]:
        """Each pool starts from a guess that is worth little, and then follows its own sample."""
        reading, ranking, pools = self.reading, self.ranking, []
        bands, found = len(ranking.edges) - 1, len(reading.positives) + PRIOR_COUNT
        if ranking.unscored:
            lifts = (ranking.edges[:-1] >= ranking.scored).astype(np.float64)
            average = (found + float(self._mean_yields @ np.diff(reading.unread(ranking.edges)))) / ranking.scored
            pools.append(Pool(None, lifts, 1 + unscored[1], 1 / min(average, 1) + unscored[0]))
        if len(presumed := reading.places[reading.has(Mark.PRESUMED)]):
            imported = reading.count(Mark.IMPORTED) - reading.count(Mark.PRESUMED) + 1
            guess = IMPORT_MISSES * min(found, imported) / (len(presumed) + rechecked[0].sum())
            sample = rechecked.sum(axis=1)
            pools.append(Pool(presumed, np.ones(bands), PRIOR_COUNT + sample[1], PRIOR_COUNT / guess + sample[0]))
        return pools


def _counts(edges: NDArray[np.int64], places: NDArray[np.int64], positive: NDArray[np.bool_]) -> Numbers:
    """Two rows: the records in each band, and the positives among them. The `places` are in ascending order."""
    return np.diff([np.searchsorted(places, edges), np.searchsorted(places[positive], edges)]).astype(np.float64)


@lru_cache(maxsize=8)
def _lifts(ranking: Ranking) -> tuple[Numbers, Numbers]:
    """Each curve's yield in each band over that of a random order, and its log. The last two rows are flat."""
    shares = np.minimum(ranking.edges / max(ranking.scored, 1), 1)
    sharp = -np.diff(share_below(shares, _SEPARATIONS[:, None], _WIDTHS[:, None])) / np.maximum(np.diff(shares), 1e-12)
    floored = [(1 - floor) * sharp + floor for floor in (1e-9, *FLOORS)]
    lifts = np.concatenate([*floored, np.ones((2, sharp.shape[1]))])
    return lifts, np.log(lifts)


@lru_cache(maxsize=8)
def _log_prior(prior: Prior, records: int) -> Numbers:
    """Nobody ranks a large cohort without a ranker that is good enough to make it worth reading."""
    separation = prior.separation + 0.25 * np.log(np.clip(records, 300, 400_000) / 5000)
    shape = softmax(-(((_SEPARATIONS - separation) / 0.75) ** 2 + (np.log(_WIDTHS / prior.width) / 0.35) ** 2) / 2)
    floors = [1 - prior.floor, *(prior.floor * share for share in FLOORS.values())]
    return np.asarray(np.log(np.append((1 - RANDOM_ORDER) * np.outer(floors, shape), [RANDOM_ORDER, UNRELATED])))
