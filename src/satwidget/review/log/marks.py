"""Each record's `Mark`, kept up with its verdict, so that the statistics need not go through the verdicts."""

from array import array
from collections.abc import Iterable, Mapping

import numpy as np

from satwidget.review.log.events import Copied, Decision, Imported
from satwidget.review.log.verdicts import Verdict
from satwidget.stopping.reading import Mark, Marked

# As plain numbers, with which a replay is much quicker.
#: For each answer of `Verdict.is_positive`.
OUTCOMES = {False: int(Mark.NEGATIVE), True: int(Mark.POSITIVE), None: int(Mark.UNSURE)}
_POSITIVE, _SUSPECT, _READ = int(Mark.POSITIVE), int(Mark.SUSPECT), int(Mark.DECIDED | Mark.UNSURE)
_PRESUMED, _IMPORTED, _RECHECKED = int(Mark.PRESUMED), int(Mark.IMPORTED), int(Mark.RECHECKED)
_NEGATIVE, _COPIED = int(Mark.NEGATIVE), int(Mark.COPIED)
_TURNS = {False: int(Mark.RANKED), True: int(Mark.DRAWN)}


class Marks:
    def __init__(self, total: int) -> None:
        self._marks = array("H", bytes(2 * total))
        #: How many records are positive.
        self.found = 0

    def is_unread(self, record: int) -> bool:
        """A record that is only presumed negative is unread too."""
        return not self._marks[record] & _READ

    def is_positive(self, record: int) -> bool:
        return bool(self._marks[record] & _POSITIVE)

    def is_negative(self, record: int) -> bool:
        return bool(self._marks[record] & _NEGATIVE)

    def is_suspect(self, record: int) -> bool:
        return bool(self._marks[record] & _SUSPECT)

    def withdraw(self, record: int) -> None:
        """It has no verdict."""
        self._marks[record] = Mark.SETTLED | Mark.WITHDRAWN

    def copy(self) -> Marked:
        return np.array(self._marks, dtype=np.uint16)

    def set(self, record: int, verdict: Verdict | None, is_positive: Mapping[str, bool]) -> None:
        mark = mark_of(verdict, is_positive) if verdict else 0
        self.found += bool(mark & _POSITIVE) - bool(self._marks[record] & _POSITIVE)
        self._marks[record] = mark


def mark_of(verdict: Verdict, is_positive: Mapping[str, bool]) -> int:
    outcome = verdict.is_positive(is_positive)
    if verdict.is_imported:
        origin = _IMPORTED | (_COPIED if isinstance(verdict.standing, Copied) else 0)
        return origin | (_PRESUMED if _are_presumed(verdict.votes, is_positive) else OUTCOMES[outcome])
    how = _TURNS[verdict.turn.drawn] if verdict.turn else 0
    was_presumed = isinstance(verdict.decisions[0], Imported) and _are_presumed(verdict.decisions, is_positive)
    if not was_presumed:
        return OUTCOMES[outcome] | how
    return OUTCOMES[outcome] | how | _RECHECKED | (_COPIED if isinstance(verdict.decisions[0], Copied) else 0)


def _are_presumed(decisions: Iterable[Decision], is_positive: Mapping[str, bool]) -> bool:
    """Whether all the imported ones are negative, and none is trusted."""
    return not any(one.trusted or is_positive[str(one.label)] for one in decisions if isinstance(one, Imported))
