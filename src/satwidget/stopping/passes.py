"""A pass of the audit, and its coins. docs/statistics.md says how any program can redo them from the log."""

import math
from dataclasses import dataclass
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from satwidget.stopping.curves import Numbers

LEAST_STAKE = 0.01
#: No pass needs more. They keep the work of a made-up one within bounds.
HIGHEST_LEVEL = 100.0
MOST_POINTS = 60_000_000


@dataclass(frozen=True)
class Pass:
    """It raises the cover of each record down to its `depth` to its `level`, unless the record is drawn on the way."""

    level: float
    #: Bands of the ranking from the top, each as the place at which it ends and the stake of its records.
    stakes: tuple[tuple[int, float], ...]
    #: Whether all earlier covers are given up, because the labels have refuted them.
    anew: bool = False

    @property
    def depth(self) -> int:
        return self.stakes[-1][0]

    def is_sound(self) -> bool:
        ends = [0, *(end for end, _ in self.stakes)]
        has_bands = len(ends) > 1 and ends == sorted(set(ends))
        return has_bands and 0 < self.level <= HIGHEST_LEVEL and all(LEAST_STAKE <= s < 1 for _, s in self.stakes)

    def clocks(self, key: str, lowest_cover: float) -> tuple[NDArray[np.int64], Numbers, Numbers]:
        """The places whose clocks are short enough to matter, with those clocks and their stakes.

        Each record has a stretch of a line, as long as the longest clock with which it could be drawn. Points fall on
        the line at exponential gaps, and a record's clock runs from the start of its stretch to the first point. So
        the clocks are independent and exponential, and the work grows with the draws and not with the records.
        """
        ends, stakes = (np.array(column) for column in zip(*self.stakes, strict=True))
        starts = np.append(0, ends[:-1])
        stretches = np.log1p(math.expm1(max(self.level - lowest_cover, 0)) / stakes)
        reach = np.append(0, np.cumsum((ends - starts) * stretches))
        points = _points(key, float(reach[-1]))
        band = np.searchsorted(reach, points, side="right") - 1
        whole, clocks = np.divmod(points - reach[band], stretches[band])
        places = np.minimum(starts[band] + whole.astype(np.int64), ends[band] - 1)
        first = np.diff(places, prepend=-1) > 0
        return places[first], clocks[first], stakes[band[first]]


def chance_of_draw(rise: Numbers, stakes: Numbers) -> Numbers:
    """The chance at which a bet is fair that adds `rise` to the cover of a record that is not drawn."""
    odds = np.expm1(rise)
    return odds / (odds + stakes)


def _points(key: str, length: float) -> Numbers:
    if length > MOST_POINTS:
        raise ValueError("This pass has too many coins.")
    # A hash and not a library's generator, whose numbers may change with its version.
    stream, count = shake_128(key.encode()), int(length + 6 * math.sqrt(length)) + 20
    while True:
        numbers = np.frombuffer(stream.digest(8 * count), dtype=">u8") >> np.uint64(12)
        points = np.cumsum(-np.log((numbers + 0.5) / 2**52))
        if points[-1] >= length:
            return points[points < length]
        count *= 2
