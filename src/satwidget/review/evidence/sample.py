"""How far a validation's sample has come: what is drawn, what counts, and what a reviewer's screen may show."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from satwidget.review.evidence.accuracy import Accuracy
from satwidget.review.log.marks import mark_of
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.verdicts import Verdict
from satwidget.stopping.reading import Mark, Marked
from satwidget.validation.estimates import NEGATIVE, POSITIVE, UNSURE
from satwidget.validation.sizing import Goal, widths_of
from satwidget.validation.strata import Integers

#: The estimates on screen take in so many decisions at a time, and not the last few, which an undo may bring back.
SHOWN_AT_ONCE, HELD_BACK = 10, 3
PLANNED_SIZES = (100, 200, 400, 800, 1600, 3200)
_READ = int(Mark.DECIDED | Mark.UNSURE)


@dataclass(frozen=True, eq=False, repr=False)
class Drawn:
    """The start of the order of the draws, as far as the queue has come.

    A label further on counts only once the queue gets there, since somebody chose to look at that record.
    """

    settings: Settings
    goal: Goal
    marks: Marked
    #: The records that somebody has been given, and has yet to decide.
    open: Collection[int]

    @cached_property
    def end(self) -> int:
        """The number of the first record that is not drawn."""
        is_done = self.marks[: self.goal.most(len(self.marks))] & (_READ | int(Mark.WITHDRAWN)) != 0
        given = max([*np.flatnonzero(self.marks & int(Mark.DRAWN))[-1:].tolist(), *self.open], default=-1) + 1
        return given + int(np.append(is_done[given:], False).argmin())

    @cached_property
    def unread(self) -> list[int]:
        """Of those drawn."""
        return np.flatnonzero(self.marks[: self.end] & (_READ | int(Mark.WITHDRAWN)) == 0).tolist()

    @cached_property
    def accuracy(self) -> Accuracy:
        design, marks = self.settings.sample_design(), self.marks[: self.end]
        records = np.flatnonzero(marks & _READ)
        kinds = [marks[records] & int(mark) != 0 for mark in (Mark.POSITIVE, Mark.NEGATIVE)]
        withdrawn = np.flatnonzero(self.marks & int(Mark.WITHDRAWN))
        outcomes = np.select(kinds, [POSITIVE, NEGATIVE], UNSURE)
        return Accuracy(design, self.settings.confidence, bool(self.goal.widths), records, outcomes, withdrawn)

    @cached_property
    def has_its_widths(self) -> bool:
        return self.goal.looks_at(self.end) and self.goal.is_reached_by(self.accuracy.tally)

    @property
    def is_whole(self) -> bool:
        """Whether no more are to be drawn."""
        return self.end >= self.goal.most(len(self.marks)) or self.has_its_widths

    def next(self) -> int | None:
        """The record to give out."""
        lost = next((record for record in self.unread if record not in self.open), None)
        return self.end if lost is None and not self.is_whole else lost


@dataclass(frozen=True, eq=False, repr=False)
class Progress:
    """Of a validation at one moment."""

    snapshot: Snapshot

    @cached_property
    def drawn(self) -> Drawn:
        snapshot = self.snapshot
        return Drawn(snapshot.settings, snapshot.goal, snapshot.marks, snapshot.open)

    @cached_property
    def accuracy(self) -> Accuracy:
        return self._unless_outdated(self.drawn.accuracy)

    @property
    def is_read(self) -> bool:
        """Whether every record of the sample has had its turn."""
        return self.drawn.is_whole and not self.drawn.unread

    @property
    def is_settled(self) -> bool:
        """Whether nothing in it waits for anybody."""
        snapshot = self.snapshot
        waits = snapshot.unchecked or snapshot.to_recheck or snapshot.damage or UNSURE in self.accuracy.outcomes
        return self.is_read and not waits

    @cached_property
    def on_screen(self) -> Accuracy:
        """An estimate that moved with a single label would give that record's flag away. So it moves with several."""
        if self.is_settled:
            return self.accuracy
        verdicts, marks = self.snapshot.verdicts, self.snapshot.marks.copy()
        numbers = sorted(decision.number for verdict in verdicts.values() for decision in verdict.decisions)
        count = max(len(numbers) - HELD_BACK, 0) // SHOWN_AT_ONCE * SHOWN_AT_ONCE
        last = numbers[count - 1] if count else 0
        if self.is_read:
            last = max([last, *(verdicts[record].decisions[0].number for record in self.accuracy.records.tolist())])
        for record, verdict in verdicts.items():
            if verdict.revision > last:
                earlier = tuple(decision for decision in verdict.decisions if decision.number <= last)
                then = Verdict.of(verdict.turn, verdict.entered, earlier) if earlier else None
                marks[record] = mark_of(then, self.snapshot.settings.is_positive) if then else 0
        return self._unless_outdated(replace(self.drawn, marks=marks, open=()).accuracy)

    @cached_property
    def size(self) -> int:
        """How many records the sample has or, while it goes by widths, is expected to have."""
        drawn, goal = self.drawn, self.snapshot.goal
        planned = goal.most(len(drawn.marks))
        if goal.widths:
            planned = drawn.end if drawn.is_whole else max(_forecast(self.on_screen, goal), drawn.end + 1)
        end = max(planned, drawn.end)
        return end - int(np.count_nonzero(self.accuracy.withdrawn < end))

    def plan(self, goal: Goal | None, ppv: float | None, sensitivity: float | None, seconds: float) -> pd.DataFrame:
        """For the sample's own size and some others, or else for `goal` alone."""
        expectation, settings = self.on_screen.expectation(ppv, sensitivity), self.snapshot.settings
        if goal:
            sizes = [expectation.size_for(goal)]
        else:
            own = expectation.size_for(self.snapshot.goal) if ppv or sensitivity else self.size
            sizes = sorted({own, *(min(size, settings.total) for size in PLANNED_SIZES)})
        by_width, hours = bool((goal or self.snapshot.goal).widths), (1 + settings.double) * seconds / 3600
        rows = {
            size: {"hours": size * hours, **widths_of(expectation.tally(size, by_width=by_width))} for size in sizes
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("charts")

    @cached_property
    def with_flags_open(self) -> Integers:
        """Which of `accuracy.records` may have their flags shown, since nobody is still to label them blind."""
        snapshot, accuracy = self.snapshot, self.accuracy
        waits = np.isin(accuracy.records, [*snapshot.secrets, *snapshot.due_again])
        return np.flatnonzero((accuracy.outcomes != UNSURE) & ~waits)

    def _unless_outdated(self, accuracy: Accuracy) -> Accuracy:
        """Labels from before the criteria changed prove nothing until they are checked again or said to stand."""
        return (
            replace(accuracy, outcomes=np.full_like(accuracy.outcomes, UNSURE)) if self.snapshot.outdated else accuracy
        )


@lru_cache(4)
def _forecast(accuracy: Accuracy, goal: Goal) -> int:
    """Every status needs this, but the labels on screen change only now and then."""
    return accuracy.expectation().size_for(goal)
