"""A gain curve: the positives down to each rank, as far as they are found, and from there on as they are expected."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri

from satwidget.stopping.curves import Numbers, Ranking
from satwidget.stopping.reading import Mark, Reading


@dataclass(frozen=True, eq=False)
class Gain:
    reading: Reading
    #: The places that part the bands, and the positives that are still to be found in each, evenly spread.
    edges: NDArray[np.int64]
    left: Numbers

    @classmethod
    def assumed(cls, reading: Reading, prevalence: float, auc: float) -> "Gain":
        """For a ranker whose scores are normal, with one variance, in positives and in negatives."""
        cutoffs, edges = np.linspace(12, -8, 4001), Ranking(reading.total).edges
        found = prevalence * reading.total * ndtr(math.sqrt(2) * ndtri(auc) - cutoffs)
        by_band = np.diff(np.interp(edges, found + (1 - prevalence) * reading.total * ndtr(-cutoffs), found))
        return cls(reading, edges, by_band * np.diff(reading.undecided(edges)) / np.diff(edges))

    @property
    def positives(self) -> float:
        return float(self.positives_by(self.edges[-1:])[0])

    def down_to(self, depth: int) -> "Gain":
        edges = np.append(self.edges[self.edges < depth], depth)
        return Gain(self.reading, edges, np.diff(self._left_by(edges, self.left)))

    def positives_by(self, ranks: ArrayLike, left: Numbers | None = None) -> Numbers:
        """Unsure records count as positive. `left` may have other numbers for the bands, in several rows."""
        ranks = np.minimum(ranks, self.edges[-1])
        suspects = np.searchsorted(self.reading.places[self.reading.has(Mark.SUSPECT)], ranks)
        return np.asarray(suspects + self._left_by(ranks, self.left if left is None else left))

    def reaching(self, recalls: ArrayLike) -> NDArray[np.int64]:
        """The first rank down to which each share of the positives lies."""
        return self._first_rank(self.positives_by, recalls)

    def to_reach(self, recalls: ArrayLike) -> NDArray[np.int64]:
        """How many more records it takes in ranked order, counting the positives that are found further down."""
        suspects = self.positives - self.left.sum()
        return self.reading.unread(
            self._first_rank(lambda ranks: suspects + self._left_by(ranks, self.left), recalls, -1)
        )

    def _first_rank(
        self, positives_by: Callable[[NDArray[np.int64]], Numbers], recalls: ArrayLike, after: int = 0
    ) -> NDArray[np.int64]:
        wanted = np.asarray(recalls) * self.positives - 1e-9
        low, high = np.full(wanted.shape, after), np.full(wanted.shape, self.edges[-1])
        while (high - low > 1).any():
            middle = (low + high + 1) // 2
            is_enough = positives_by(middle) >= wanted
            low, high = np.where(is_enough, low, middle), np.where(is_enough, middle, high)
        return high

    def _left_by(self, ranks: NDArray[np.int64], left: Numbers) -> Numbers:
        band = np.clip(np.searchsorted(self.edges, ranks, side="right") - 1, 0, len(self.edges) - 2)
        records = self.reading.undecided(self.edges)
        passed = (self.reading.undecided(ranks) - records[band]) / np.maximum(np.diff(records)[band], 1)
        return np.asarray(np.cumsum(left, axis=-1)[..., band] - (1 - passed) * left[..., band])
