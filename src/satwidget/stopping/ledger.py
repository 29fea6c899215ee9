"""The books of the audit: which records its passes drew, and the cover of every record after every draw.

Time is counted in draws. Records that have been in the same passes share a *stratum*, and with it their cover until
they are drawn or leave. An *era* is a run of passes over the same records.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satwidget.stopping.curves import Numbers
from satwidget.stopping.passes import Pass

Integers = NDArray[np.int64]
#: The time of something that has not happened.
NEVER = 2**62


@dataclass(frozen=True, eq=False)
class Covers:
    """A `Ledger` at one moment."""

    #: Each record's stratum, and when each era began.
    strata: NDArray[np.int32]
    eras: Integers
    #: For each stratum and era, its cover at the start, and whether it took part.
    starts: Numbers
    members: NDArray[np.bool_]
    #: The level that had been reached at each time, from 0.
    levels: Numbers
    #: The records that take no further part: when each dropped out, and its cover if that was by a draw, or else NaN.
    out: Integers
    out_times: Integers
    out_covers: Numbers

    @property
    def now(self) -> int:
        return len(self.levels) - 1

    def of_strata(self, strata: Integers, times: Integers) -> Numbers:
        """The covers of records that are still in. The two arguments are broadcast."""
        era = np.maximum(np.searchsorted(self.eras, times) - 1, 0)
        start = self.starts[strata, era]
        return np.where(self.members[strata, era], np.maximum(start, self.levels[times]), start)

    def exits(self, records: Integers) -> tuple[Integers, Numbers]:
        """When each record dropped out, or NEVER, and the cover that it has had since, or has now."""
        at = np.searchsorted(self.out, records)
        is_out = np.append(self.out, -1)[at] == records
        times = np.where(is_out, np.append(self.out_times, 0)[at], NEVER)
        drawn = np.where(is_out, np.append(self.out_covers, 0)[at], np.nan)
        undrawn = self.of_strata(self.strata[records].astype(np.int64), np.minimum(times, self.now))
        return times, np.where(np.isnan(drawn), undrawn, drawn)


class Ledger:
    """A record whose label is negative stays in the passes, since its cover matters only if that label goes."""

    def __init__(self, total: int, seed: str) -> None:
        self.total, self.seed = total, seed
        #: How many passes there have been, and how often they began anew.
        self.passes = self.restarts = 0
        self._clear()

    def _clear(self) -> None:
        # No numpy array is changed in place, so `Covers` can share them.
        self._strata = np.zeros(self.total, dtype=np.int32)
        self._eras: Integers = np.zeros(0, dtype=np.int64)
        self._starts: Numbers = np.zeros((1, 0))
        self._members: NDArray[np.bool_] = np.zeros((1, 0), dtype=np.bool_)
        self._order: Integers | None = None
        self._depth = 0
        self._draws, self._levels, self._draw_covers = array("q"), array("d", [0]), array("d")
        self._drawn: set[int] = set()
        #: When each record left without being drawn.
        self._left: dict[int, int] = {}
        #: Each record with its level, and with its cover once it is drawn. The next is the last.
        self._coming: list[tuple[int, float, float]] = []

    def begin(
        self, new: Pass, order: Integers | None, suspects: Callable[[], Iterable[int]], is_free: Callable[[int], bool]
    ) -> None:
        """End the last pass at its latest draw, and toss the coins of a `new` one.

        `order` has the record at each place, unless that is the place itself. The `suspects` are the records that are
        positive or unsure, which take no part. One that has left and `is_free` to be read again comes back.
        """
        if new.anew:
            self.restarts += 1
            self._clear()
        if not len(self._eras):
            self._left = dict.fromkeys(suspects(), 0)
        back = [record for record in self._left if is_free(record)]
        if back or new.depth != self._depth or order is not self._order:
            self._begin_era(new.depth, order, back)
        covers = self._covers_of_strata()
        places, clocks, stakes = new.clocks(f"{self.seed}:{self.passes}", covers[self._members[:, -1]].min())
        self.passes += 1
        records = places if order is None else order[places]
        before = covers[self._strata[records]]
        levels = before + np.log1p(stakes * np.expm1(clocks))
        drawn = np.flatnonzero(levels <= new.level)
        drawn = drawn[np.argsort(-levels[drawn], kind="stable")]
        columns = records[drawn], levels[drawn], (before + np.log1p(-stakes))[drawn]
        self._coming = list(zip(*(column.tolist() for column in columns), strict=True))

    def coming(self, is_free: Callable[[int], bool]) -> Iterator[int]:
        """The draws that this pass still has, in order. Those that are not free need no reading, and are left out."""
        return (record for record, _, _ in reversed(self._coming) if is_free(record) and self._is_in(record))

    def draw_up_to(self, record: int) -> None:
        """Raise the level to where `record`, one of those `coming`, is drawn."""
        while record not in self._drawn:
            drawn, level, cover = self._coming.pop()
            if self._is_in(drawn):
                self._drawn.add(drawn)
                self._draws.append(drawn)
                self._levels.append(level)
                self._draw_covers.append(cover)

    def leave(self, record: int) -> None:
        """A positive that has been found bets no further, as that would only add noise. It keeps its cover."""
        if self.passes and self._is_in(record):
            self._left[record] = len(self._draws)

    def has_drawn(self, record: int) -> bool:
        return record in self._drawn

    def covers(self) -> Covers | None:
        """None before the first pass."""
        if not self.passes:
            return None
        out = np.append(np.array(self._draws, dtype=np.int64), np.array(list(self._left), dtype=np.int64))
        times = np.append(np.arange(len(self._draws)) + 1, np.array(list(self._left.values()), dtype=np.int64))
        covers = np.append(self._draw_covers, np.full(len(self._left), np.nan))
        order = np.argsort(out)
        books = self._strata, self._eras, self._starts, self._members, np.array(self._levels)
        return Covers(*books, out[order], times[order], covers[order])

    def __copy__(self) -> "Ledger":
        twin = object.__new__(Ledger)
        shared = {"_strata", "_order"}
        vars(twin).update({name: value if name in shared else copy(value) for name, value in vars(self).items()})
        return twin

    def _is_in(self, record: int) -> bool:
        return record not in self._drawn and record not in self._left

    def _covers_of_strata(self) -> Numbers:
        if not len(self._eras):
            return np.zeros(len(self._starts))
        level = self._levels[-1] if len(self._draws) > self._eras[-1] else 0.0
        return np.where(self._members[:, -1], np.maximum(self._starts[:, -1], level), self._starts[:, -1])

    def _begin_era(self, depth: int, order: Integers | None, back: list[int]) -> None:
        """Split each stratum into the records that take part and the others. Those `back` start from no cover."""
        starts = np.pad(np.column_stack([self._starts, self._covers_of_strata()]), [(0, 1), (0, 0)])
        members = np.pad(self._members, [(0, 1), (0, 0)])
        keys = 2 * self._strata
        keys[back] = 2 * (len(starts) - 1)
        keys[slice(depth) if order is None else order[:depth]] += 1
        firsts, lengths = runs_of(keys)
        present, strata = np.unique(keys[firsts], return_inverse=True)
        self._strata = np.repeat(strata.astype(np.int32), lengths)
        self._starts, self._members = starts[present // 2], np.column_stack([members[present // 2], present % 2 == 1])
        self._eras, self._order, self._depth = np.append(self._eras, len(self._draws)), order, depth
        for record in back:
            del self._left[record]


def runs_of(values: NDArray[np.int32]) -> tuple[Integers, Integers]:
    """Where each run of equal values starts, and how long it is."""
    starts = np.append(0, np.flatnonzero(values[1:] != values[:-1]) + 1)
    return starts, np.diff(starts, append=len(values))
