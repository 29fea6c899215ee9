"""The audit in a replay: the coins of its passes, and the order that a learner's passes go by.

A pass is about records as they were numbered at its time, while a replay has today's numbers, which added notes change.
So a replay is told beforehand how each addition renumbered them.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

import numpy as np

from satwidget.review.log.events import BadEventError, PassBegun
from satwidget.stopping.ledger import Integers, Ledger
from satwidget.stopping.ranks import Ranks


class Draws:
    def __init__(self, total: int, renumberings: Sequence[Integers | None]) -> None:
        self.ledger = Ledger(total, "")
        #: Records that were drawn, and then lost their turn or their label. They count against the stop until read.
        self.owed: set[int] = set()
        self._later = deque(renumberings)
        self._start_numbering()

    def begin(self, event: PassBegun, suspects: Callable[[], Iterable[int]], is_free: Callable[[int], bool]) -> None:
        ledger = self.ledger
        if ledger.passes and event.seed != ledger.seed:
            raise BadEventError("changes the seed of the audit")
        if event.learnt is None:
            order = self._numbering()
        else:
            self._extend_learnt(event.learnt)
            order = self._learnt_order
        if event.draws.depth > self._total:
            raise BadEventError("draws from more records than there are")
        ledger.seed = event.seed
        if event.draws.anew:
            self.owed.clear()
        try:
            ledger.begin(event.draws, order, suspects, is_free)
        except ValueError:
            raise BadEventError("has more coins than any review could need") from None

    def take(self, record: int, is_free: Callable[[int], bool]) -> None:
        """`record` is given out as a draw. Every replay thus checks every coin."""
        if self.ledger.passes and not self.ledger.has_drawn(record):
            if record != next(self.ledger.coming(is_free), None):
                raise BadEventError("gives out as a draw a record that the coins did not draw")
            self.ledger.draw_up_to(record)

    def renumbered(self) -> None:
        """Notes were added or rescored. A learner may rank them anywhere, so its order is logged afresh."""
        if self._later:
            self._later.popleft()
        self._start_numbering()

    def _start_numbering(self) -> None:
        #: The top of the ranking as a learner had it when the passes needed it. It is only ever extended.
        self.learnt: Integers = np.zeros(0, dtype=np.int64)
        self.learnt_ranks = Ranks()
        self._learnt_order: Integers | None = None
        self._today: Integers | None = None

    @property
    def _total(self) -> int:
        today = self._numbering()
        return self.ledger.total if today is None else len(today)

    def _numbering(self) -> Integers | None:
        """Today's number for each of that time. None if they are the same."""
        if self._today is None and self._later:
            known = [numbers for numbers in self._later if numbers is not None]
            totals = [*map(len, known[1:]), self.ledger.total]
            if len(known) < len(self._later) or not all(map(_are_distinct_records, known, totals)):
                raise BadEventError("is a pass whose records cannot be followed through the notes added later")
            self._today = reduce(lambda earlier, later: later[earlier], known)
        return self._today

    def _extend_learnt(self, records: Integers) -> None:
        if self._learnt_order is not None and not len(records):
            return
        learnt = np.append(self.learnt, records)
        if not _are_distinct_records(learnt, self._total):
            raise BadEventError("ranks a record twice, or one that is not there")
        self.learnt, self.learnt_ranks = learnt, Ranks(learnt)
        today = self._numbering()
        self._learnt_order = self.learnt_ranks.arranged(np.arange(self._total) if today is None else today)


def _are_distinct_records(numbers: Integers, total: int) -> bool:
    return not len(numbers) or bool(numbers.min() >= 0 and numbers.max() < total and np.bincount(numbers).max() == 1)
