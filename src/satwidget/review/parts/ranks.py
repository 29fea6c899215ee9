"""From a record's number to its place in the ranking, and back. Places count from 0, and ranks from 1."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Ranks:
    """The records in `front` come first, in that order, and all others follow by their numbers."""

    def __init__(self, front: Sequence[int] = ()) -> None:
        self._front = np.array(front, dtype=np.int64)

    def rank_of(self, record: int) -> int:
        """For one record, which needs no sorting. A key press asks this."""
        found = np.flatnonzero(self._front == record)
        return 1 + int(found[0] if len(found) else record + np.count_nonzero(self._front > record))

    def places_of(self, records: ArrayLike) -> NDArray[np.int64]:
        records = np.asarray(records, dtype=np.int64)
        if not len(self._front):
            return records
        ascending = self._front[self._sorter]
        before = np.searchsorted(ascending, records)
        at = np.minimum(before, len(self._front) - 1)
        return np.where(ascending[at] == records, self._sorter[at], len(self._front) + records - before)

    def record_at(self, place: int) -> int:
        if (behind := place - len(self._front)) < 0:
            return int(self._front[place])
        skipped = self._front[self._sorter] - np.arange(len(self._front))
        return behind + int(np.searchsorted(skipped, behind, side="right"))

    @cached_property
    def _sorter(self) -> NDArray[np.intp]:
        return np.argsort(self._front)
