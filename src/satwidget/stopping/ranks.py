"""From a record's number to its place in the ranking, and back. Places count from 0, and ranks from 1."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Value = TypeVar("Value", bound=np.generic)


class Ranks:
    """The records in `front` come first, in that order. All others follow as in `rest`, or else by their numbers."""

    def __init__(self, front: Sequence[int] | NDArray[np.int64] = (), rest: "Ranks | None" = None) -> None:
        self._rest = rest
        self._front = np.array(front, dtype=np.int64) if rest is None else rest.places_of(front)

    def rank_of(self, record: int) -> int:
        """For one record, which needs no sorting. A key press asks this."""
        at = record if self._rest is None else int(self._rest.places_of(record))
        found = np.flatnonzero(self._front == at)
        return 1 + int(found[0] if len(found) else at + np.count_nonzero(self._front > at))

    def places_of(self, records: ArrayLike) -> NDArray[np.int64]:
        at = np.array(records, dtype=np.int64) if self._rest is None else self._rest.places_of(records)
        if not len(self._front):
            return at
        before = np.searchsorted(self._ascending, at)
        nearest = np.minimum(before, len(self._front) - 1)
        return np.where(self._ascending[nearest] == at, self._sorter[nearest], len(self._front) + at - before)

    def records_at(self, places: ArrayLike) -> NDArray[np.int64]:
        at = np.array(places, dtype=np.int64)
        if count := len(self._front):
            behind = at - count
            others = behind + np.searchsorted(self._ascending - np.arange(count), behind, side="right")
            at = np.where(behind < 0, self._front[np.minimum(at, count - 1)], others)
        return at if self._rest is None else self._rest.records_at(at)

    def arranged(self, values: NDArray[Value]) -> NDArray[Value]:
        """A copy of `values`, which has one for each record, in the order of the ranking."""
        values = values.copy() if self._rest is None else self._rest.arranged(values)
        return np.concatenate([values[self._front], np.delete(values, self._front)]) if len(self._front) else values

    @cached_property
    def _sorter(self) -> NDArray[np.intp]:
        return np.argsort(self._front)

    @cached_property
    def _ascending(self) -> NDArray[np.int64]:
        return self._front[self._sorter]
