"""From a stratified sample to the measures of accuracy, each with its interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from satwidget.validation.cells import Cell
from satwidget.validation.strata import Flags, Integers, Numbers, Strata, patterns_of

MEASURES = ("prevalence", "ppv", "npv", "sensitivity", "specificity", "f1")
#: What a sentence calls each.
NAMES = {measure: measure.upper() if len(measure) < 4 else measure for measure in MEASURES}
TITLES = {measure: name[0].upper() + name[1:] for measure, name in NAMES.items()}
#: What has become of a drawn record.
NEGATIVE, POSITIVE, UNSURE = range(3)
#: How many draws an interval is made of, and how many are enough for a point of a curve.
DRAWS, FEW_DRAWS = 10_000, 2000
#: See `Tally.by_width`.
TAIL_BY_WIDTH = 0.8

#: A row for each of `MEASURES`, with its estimate and the two ends of its interval.
Estimates = Numbers


@dataclass(frozen=True, eq=False)
class Tally:
    """What was found in each stratum."""

    strata: Strata
    #: A row for each outcome, and a column for each stratum.
    counts: Numbers
    confidence: float = 0.95
    #: Whether the sample ends on reaching a width. It then tends to end on a run of luck, so its intervals are exact
    #: ones, with thinner tails.
    by_width: bool = False

    @classmethod
    def of(
        cls, strata: Strata, drawn: Integers, outcomes: Integers, confidence: float = 0.95, *, by_width: bool = False
    ) -> "Tally":
        """From the stratum and the outcome of each drawn record."""
        return cls(strata, counts_of(drawn, outcomes, len(strata.sizes)), confidence, by_width)

    def accuracy(self, algorithm: int, draws: int = DRAWS) -> Estimates:
        estimates = self._of_sides(self._sides(self.strata.flags[:, algorithm]), draws)
        if self.strata.flags.shape[1] > 1:
            # The prevalence is the cohort's, and should not differ by chance from one algorithm to the next.
            estimates[0] = self._of_sides(self._sides(self.strata.is_flagged), draws)[0]
        return estimates

    def accuracy_of_part(self, size: int, counts: Numbers, draws: int = FEW_DRAWS) -> Estimates:
        """If another `size` records were flagged, as at another cut-off. `counts` are those of the sample in them."""
        sides = self._cell(size, counts), self._cell(int(self.strata.sizes.sum()) - size, self.counts - counts)
        estimates = self._of_sides(sides, draws)
        if not self.counts.sum(axis=0).all():
            estimates[:, 1:] = 0, 1
        return estimates

    def difference(self, one: int, other: int, draws: int = DRAWS) -> Estimates:
        """The measures of one algorithm less those of another. The same cases count for both, so they are paired."""
        first, second = self.strata.flags[:, one], self.strata.flags[:, other]
        cells = [*map(self._whole, (first & second, first & ~second, ~first & second, ~first & ~second))]
        total, flagged = self.strata.sizes.sum(), self.strata.sizes @ self.strata.flags

        def differences(both: Any, only_first: Any, only_second: Any, neither: Any) -> Numbers:
            of_first = _measures(both + only_first, only_second + neither, flagged[one], total)
            return of_first - _measures(both + only_second, only_first + neither, flagged[other], total)

        return self._estimates(cells, differences, draws, widest=(-1, 1))

    def table(self, algorithm: int) -> tuple[Numbers, Numbers]:
        """The cohort's 2x2 table as estimated, and the sample's. The flagged are above, and the cases to the left."""
        sides = self._sides(self.strata.flags[:, algorithm])
        estimated = [[side.cases, side.size - side.cases] for side in sides]
        return np.array(estimated), np.array([[side.positive.sum(), side.negative.sum()] for side in sides])

    def _sides(self, is_flagged: Flags) -> tuple[Cell, Cell]:
        return self._whole(is_flagged), self._whole(~is_flagged)

    def _whole(self, chosen: Flags) -> Cell:
        unseen = self.strata.sizes[chosen & (self.counts.sum(axis=0) == 0)].sum()
        cell = self._cell(int(self.strata.sizes[chosen].sum()), self.counts * chosen)
        return replace(cell, patterns=patterns_of(self.strata.flags), unseen=int(unseen))

    def _cell(self, size: int, counts: Numbers) -> Cell:
        strata = self.strata.sizes.astype(np.float64), self.counts[NEGATIVE] + self.counts[POSITIVE]
        alike = np.zeros(len(self.strata.sizes), dtype=np.int64)
        return Cell(size, counts[POSITIVE], counts[NEGATIVE], counts[UNSURE], *strata, self.counts[UNSURE], alike)

    def _of_sides(self, sides: tuple[Cell, Cell], draws: int) -> Estimates:
        flagged, total = sides[0].size, sides[0].size + sides[1].size
        return self._estimates(sides, lambda found, missed: _measures(found, missed, flagged, total), draws, (0, 1))

    def _estimates(
        self, cells: Sequence[Cell], measures: Callable[..., Numbers], draws: int, widest: tuple[float, float]
    ) -> Estimates:
        """`measures` takes the cases in each cell. Unsure records are taken in the way that is worst for each end."""
        # Unlike a Generator, this gives the same numbers in every release of NumPy, which `verify` relies on.
        random, tail = np.random.RandomState(0), (1 - self.confidence) / 2 * (TAIL_BY_WIDTH if self.by_width else 1)
        estimates = measures(*(np.float64(cell.cases) for cell in cells))
        lows, highs = [estimates], [estimates]
        for cases in product(*(cell.extremes(random, draws, exact=self.by_width) for cell in cells)):
            # A draw in which a measure is not defined, as the sensitivity without cases, counts against both ends.
            values, beyond = measures(*cases), int(tail * draws)
            for ends, sign, worst in (lows, 1, widest[0]), (highs, -1, widest[1]):
                ranked = np.partition(sign * np.where(np.isnan(values), worst, values), beyond, axis=1)
                ends.append(sign * ranked[:, beyond])
        return np.column_stack([estimates, np.fmin.reduce(lows), np.fmax.reduce(highs)])


def frame_of(estimates: Estimates) -> pd.DataFrame:
    return pd.DataFrame(estimates, pd.Index(MEASURES, name="measure"), ["estimate", "low", "high"])


def counts_of(drawn: Integers, outcomes: Integers, strata: int) -> Numbers:
    """As `Tally.counts`."""
    return np.bincount(outcomes * strata + drawn, minlength=3 * strata).reshape(3, strata).astype(np.float64)


def _measures(found: Any, missed: Any, flagged: int, total: int) -> Numbers:
    """From the cases among the flagged, and among the others."""
    cases, rightly_unflagged = found + missed, total - flagged - missed
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.array(
            [
                cases / total,
                found / flagged,
                rightly_unflagged / (total - flagged),
                found / cases,
                rightly_unflagged / (total - cases),
                2 * found / (flagged + cases),
            ]
        )
