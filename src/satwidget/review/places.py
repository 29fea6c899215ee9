"""Ranks in a review that learns, which has no fixed ranking: a record's rank is its place in the order of reading."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget.review.settings import Settings
from satwidget.review.state import State


class Places:
    """Those that the learner has offered come first, and all others follow in their starting order."""

    def __init__(self, state: State, settings: Settings) -> None:
        self._front = np.array(state.sequence if settings.learn else [], np.int64)
        self._order = np.argsort(self._front)
        self._sorted = self._front[self._order]
        #: How many records at the top of the ranking are decided.
        self.head = state.head
        if settings.learn:
            self.head = int(self.of(list(state.open)).min(initial=len(self._front)))

    def of(self, records: ArrayLike) -> NDArray[np.int64]:
        records = np.asarray(records, dtype=np.int64)
        if not len(self._front):
            return records
        before = np.searchsorted(self._sorted, records)
        at = np.minimum(before, len(self._front) - 1)
        return np.where(self._sorted[at] == records, self._order[at], len(self._front) + records - before)

    def record_at(self, place: int) -> int:
        if (behind := place - len(self._front)) < 0:
            return int(self._front[place])
        return behind + int(np.searchsorted(self._sorted - np.arange(len(self._sorted)), behind, side="right"))
