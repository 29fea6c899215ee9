"""The cheapest audit that is expected to confirm a target. This decides what a stop costs, and never if it is right.

A pass that raises all covers to a *level* confirms once the covers of the positives found, and of as many more as
would break the target, reach log(1 / risk). A high stake gets a band there with few draws, but loses much on each
positive that is drawn. A stake of 0 draws every record and loses nothing, which is reading in ranked order.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satwidget.stopping.curves import Numbers
from satwidget.stopping.gain import Gain
from satwidget.stopping.passes import chance_of_draw
from satwidget.stopping.proof import Proof
from satwidget.stopping.reading import Mark

HIGHEST_STAKE = 0.99
#: The search covers this many levels and prices, and then as many around the best.
GRID = 11


@dataclass(frozen=True, eq=False)
class Bands:
    """Where an audit stands. Each array has a value for each band of the ranking that has records to draw."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    #: Those records, the positives expected among them, and their mean cover.
    records: Numbers
    positives: Numbers
    covers: Numbers
    found: float
    #: Records that count as missed whatever is drawn.
    unsure: int
    #: What the covers of the positives found lack of log(1 / risk).
    need: float

    @classmethod
    def of(cls, proof: Proof, gain: Gain) -> "Bands":
        """For a claim about the records that `gain` covers."""
        reading, edges, audit = proof.reading, gain.edges, proof.audit
        unsure = np.searchsorted(reading.places[reading.has(Mark.UNSURE)], edges)
        records = np.diff(reading.undecided(edges) - unsure).astype(np.float64)
        covers = audit.mean_covers(edges) if audit else np.zeros(len(records))
        kept, need = records > 0, audit.need if audit else -math.log(proof.design.risk)
        by_band = edges[:-1][kept], edges[1:][kept], records[kept], gain.left[kept], covers[kept]
        return cls(*by_band, reading.found(int(edges[-1])), int(unsure[-1]), need)

    def merged(self) -> "Bands":
        """As one band, in which every record is as likely to be drawn as any other with the same cover."""
        records, positives = self.records.sum(keepdims=True), self.positives.sum(keepdims=True)
        by_band = self.starts[:1], self.ends[-1:], records, positives, self.covers @ self.records / records
        return Bands(*by_band, self.found, self.unsure, self.need)


@dataclass(frozen=True, eq=False)
class Scheme:
    #: For each band.
    stakes: Numbers
    #: The records to read.
    cost: float


def cheapest(bands: Bands, target: float) -> Scheme:
    """For each level, a *price* in records for a unit of cover sets every stake. The lowest that confirms is best."""
    lowest, records = float(bands.covers.min()), float(bands.records.sum())
    rises = np.geomspace(min(0.01, 0.3 / records), 12, GRID)
    prices = np.geomspace(0.1, 30 * records, GRID)
    for _ in range(2):
        _, chances, spare = _outcomes(bands, target, lowest + rises[:, None, None], prices[:, None])
        costs = chances @ bands.records
        # Between the last price that falls short and the first that confirms.
        after = np.maximum(np.argmax(spare >= 0, axis=1), 1)
        rows = np.arange(GRID)
        short, ample = spare[rows, after - 1], spare[rows, after]
        part = np.clip(short / np.minimum(short - ample, -1e-12), 0, 1)
        cost = np.where(
            (spare >= 0).any(axis=1), (1 - part) * costs[rows, after - 1] + part * costs[rows, after], np.inf
        )
        best = int(np.argmin(cost))
        if not np.isfinite(cost[best]):
            return Scheme(np.zeros(len(bands.records)), records)
        rise, price = rises[best], prices[after[best] - 1] * (prices[1] / prices[0]) ** part[best]
        rises = rise * np.geomspace(rises[0] / rises[1], rises[1] / rises[0], GRID)
        prices = np.geomspace(price / 100, price * 100, GRID)
    stakes, _, _ = _outcomes(bands, target, np.array(lowest + rise), np.array(price))
    return Scheme(stakes, float(cost[best]))


def _outcomes(bands: Bands, target: float, level: Numbers, price: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The best stakes, their chances of a draw, and by how much the covers are then expected to pass the need."""
    rise, spared = np.maximum(level - bands.covers, 1e-9), 1 / target - 1
    # A positive that is drawn keeps its cover less the stake, and raises the number that may be missed. With
    # v = 1 / (1 - stake), the cost less the price of that is least where v exp(rise) - log(v) = goal.
    goal = bands.records / (price * bands.positives + 1e-12) + 1 - bands.covers - spared * level
    growth = np.exp(rise)
    inverse = np.clip(goal / growth, 1, 1 / (1 - HIGHEST_STAKE))
    for _ in range(3):
        inverse = np.clip((goal + np.log(inverse)) / growth, 1, 1 / (1 - HIGHEST_STAKE))
    stakes = 1 - 1 / inverse
    chances = chance_of_draw(rise, stakes)
    drawn = chances * bands.positives
    # The number of missed positives that breaks the target is whole, and is rounded up by about this much.
    breaking = spared * (bands.found + drawn.sum(axis=-1)) + (0.6 if spared else 1) - bands.unsure
    gained = (drawn * (bands.covers - np.log(inverse))).sum(axis=-1)
    return stakes, chances, gained + breaking * np.reshape(level, np.shape(level)[:-1]) - bands.need
