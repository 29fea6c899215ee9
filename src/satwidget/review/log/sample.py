"""A validation's design, as its settings hold it. A record's number is its place in the order of the draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from satwidget.review.log.packing import unpacked
from satwidget.validation.strata import Integers, Strata


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str
    #: If it gives scores: the lowest that is flagged, and all the cut-offs at which it is judged, in ascending order.
    cutoff: float | None = None
    cutoffs: tuple[float, ...] = ()
    #: For each record, how many of those its score reaches, packed. The log and the trail leave this out.
    levels: str | None = field(default=None, repr=False)

    @cached_property
    def reached(self) -> Integers:
        levels = unpacked(self.levels)
        assert levels is not None
        return levels


@dataclass(frozen=True, eq=False, repr=False)
class SampleDesign:
    seed: str
    strata: Strata
    algorithms: tuple[Algorithm, ...]
    #: What split the unflagged into bands: "scores", "keywords", both or neither.
    split_by: tuple[str, ...]
    #: How many ids had a prediction and no note, and so are no part of the cohort.
    without_notes: int

    @classmethod
    def of(cls, stored: Mapping[str, Any], total: int) -> "SampleDesign":
        """Raises `ValueError`, `TypeError` or `LookupError` if it is garbled."""
        algorithms = tuple(Algorithm(**algorithm) for algorithm in stored["algorithms"])
        sizes, shares = np.array(stored["sizes"], np.int64), np.array(stored["shares"], np.float64)
        flags = np.array(stored["flags"], np.bool_).reshape(len(sizes), len(algorithms))
        if not algorithms or sizes.sum() != total or shares.shape != sizes.shape or not (sizes * shares > 0).all():
            raise ValueError
        strata = Strata(sizes, flags, shares)
        return cls(str(stored["seed"]), strata, algorithms, tuple(stored["split_by"]), int(stored["without_notes"]))

    @property
    def names(self) -> list[str]:
        return [algorithm.name for algorithm in self.algorithms]

    @cached_property
    def stratum_of(self) -> Integers:
        """Each record's."""
        return self.strata.turns(self.seed)


def without_levels(stored: Mapping[str, Any]) -> dict[str, Any]:
    """All that it takes to recompute the estimates."""
    algorithms = [{"name": algorithm["name"], "cutoff": algorithm["cutoff"]} for algorithm in stored["algorithms"]]
    return {**stored, "algorithms": algorithms}
