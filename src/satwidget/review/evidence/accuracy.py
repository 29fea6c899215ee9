"""What the labels of a validation's sample say of its algorithms, as tables."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from satwidget._wording import listed
from satwidget.errors import SatwidgetError
from satwidget.review.log.sample import SampleDesign
from satwidget.validation.estimates import FEW_DRAWS, TITLES, Tally, counts_of, frame_of
from satwidget.validation.sizing import USUAL_ACCURACY, Expectation
from satwidget.validation.strata import Integers, Strata

#: How many points the plot of the narrowing intervals has, and the fewest records from one to the next.
POINTS, FEWEST_BETWEEN = 16, 10


@dataclass(frozen=True, eq=False, repr=False)
class Accuracy:
    """Two are equal if they have the same labels, so what is slow to draw can be kept from one to the next."""

    design: SampleDesign
    confidence: float
    #: As in `Tally`.
    by_width: bool
    #: The drawn records that are labelled, deferred or disputed, in the order of the draws, with the outcome of each.
    records: Integers
    outcomes: Integers
    #: The records that have left the cohort.
    withdrawn: Integers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Accuracy) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[object, ...]:
        arrays = self.records, self.outcomes, self.withdrawn
        return self.design, self.confidence, self.by_width, *(array.tobytes() for array in arrays)

    @cached_property
    def strata(self) -> Strata:
        drawn_from = self.design.strata
        gone = np.bincount(self.design.stratum_of[self.withdrawn], minlength=len(drawn_from.sizes))
        return replace(drawn_from, sizes=drawn_from.sizes - gone)

    @cached_property
    def tally(self) -> Tally:
        return self._of_first(len(self.records))

    def number_of(self, name: object) -> int:
        """Of the algorithm that a user named. With only one, they need not."""
        names = self.design.names
        if name not in names and (name is not None or len(names) > 1):
            raise SatwidgetError(f"Name one of the algorithms with algorithm=: {', '.join(map(repr, names))}.")
        return 0 if name is None else names.index(str(name))

    def of_one(self, algorithm: int) -> pd.DataFrame:
        return frame_of(self.tally.accuracy(algorithm))

    def of_all(self) -> pd.DataFrame:
        """Several algorithms get a level of the index."""
        frames = {name: self.of_one(at) for at, name in enumerate(self.design.names)}
        return pd.concat(frames, names=["algorithm"]) if len(frames) > 1 else frames[self.design.names[0]]

    def differences(self) -> pd.DataFrame:
        names = self.design.names
        if len(names) < 2:
            raise SatwidgetError("A difference takes two algorithms. Give several in predicted=, for a new sample.")
        pairs = combinations(range(len(names)), 2)
        frames = {(names[one], names[other]): frame_of(self.tally.difference(one, other))[1:] for one, other in pairs}
        return pd.concat(frames, names=["algorithm", "minus"])

    def table(self, algorithm: int, *, weighted: bool) -> pd.DataFrame:
        cells = self.tally.table(algorithm)[0 if weighted else 1]
        table = pd.DataFrame(cells, pd.Index(["flagged", "not flagged"]), ["positive", "negative"])
        return table if weighted else table.astype("int64")

    def by_stratum(self) -> pd.DataFrame:
        strata, (negative, positive, unsure) = self.strata, self.tally.counts.astype(np.int64)
        counts = {"size": strata.sizes, "positive": positive, "negative": negative, "unsure": unsure}
        return pd.DataFrame(counts, pd.Index(self.stratum_names, name="stratum"))

    @cached_property
    def stratum_names(self) -> list[str]:
        names, bands = np.array(self.design.names), int((~self.strata.is_flagged).sum())
        patterns = self.strata.flags[self.strata.is_flagged]
        flagged = [f"flagged by {listed(names[own].tolist())}{'' if own.all() else ' only'}" for own in patterns]
        flagged = flagged if len(names) > 1 else ["flagged"]
        return [*flagged, *(f"not flagged, band {band + 1}" if bands > 1 else "not flagged" for band in range(bands))]

    def by_cutoff(self, algorithm: int) -> pd.DataFrame:
        scored = self.design.algorithms[algorithm]
        if scored.cutoff is None:
            raise SatwidgetError(f"The prediction {scored.name!r} is a yes or a no, and so has no cut-off.")
        levels, drawn, frames = scored.reached[self.records], self.design.stratum_of[self.records], {}
        cohort = np.bincount(np.delete(scored.reached, self.withdrawn), minlength=len(scored.cutoffs) + 1)
        for level, cutoff in enumerate(scored.cutoffs, 1):
            flagged, above = int(cohort[level:].sum()), levels >= level
            counts = counts_of(drawn[above], self.outcomes[above], len(self.strata.sizes))
            is_own = cutoff == scored.cutoff
            estimates = self.tally.accuracy(algorithm) if is_own else self.tally.accuracy_of_part(flagged, counts)
            frames[cutoff] = frame_of(estimates)[1:].assign(flagged=flagged)
        return pd.concat(frames, names=["cutoff"])

    def over_time(self, algorithm: int) -> pd.DataFrame:
        """After ever more of the draws."""
        read = len(self.records)
        step = FEWEST_BETWEEN * -(-max(read, 1) // (POINTS * FEWEST_BETWEEN))
        earlier = range(step, read - FEWEST_BETWEEN + 1, step)
        frames = {count: frame_of(self._of_first(count).accuracy(algorithm, FEW_DRAWS)) for count in earlier}
        return pd.concat(frames | {read: self.of_one(algorithm)}, names=["read"])

    def expectation(self, ppv: float | None = None, sensitivity: float | None = None) -> Expectation:
        """What the labels so far lead to expect, unless the user expects something else."""
        assumed = ppv or USUAL_ACCURACY, sensitivity or USUAL_ACCURACY
        expectation = Expectation.assuming(self.strata, *assumed, self.confidence)
        return expectation if ppv or sensitivity else expectation.after(self.tally)

    def _of_first(self, count: int) -> Tally:
        drawn = self.design.stratum_of[self.records[:count]]
        return Tally.of(self.strata, drawn, self.outcomes[:count], self.confidence, by_width=self.by_width)


def curves_of(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that a plot takes of `Accuracy.by_cutoff` or `over_time`."""
    rows = table.reset_index()
    rows = rows[rows["measure"].isin(["ppv", "sensitivity"])]
    return rows.assign(name=rows["measure"].map(TITLES))
