"""What a review's log amounts to. Undo, reopening and crash recovery are all this one replay."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satwidget.store import LoggedEvent


@dataclass(frozen=True, eq=False)
class Reading:
    """The records that are labelled or deferred, in the order in which they were first decided."""

    records: NDArray[np.int64]
    positive: NDArray[np.bool_]
    deferred: NDArray[np.bool_]
    in_turn: NDArray[np.bool_]
    #: The first record that is neither labelled nor deferred.
    head: int


class State:
    def __init__(self) -> None:
        #: The number of the last event applied.
        self.revision = 0
        self.target = 0.0
        self.head = 0
        #: For each record, its labels and deferrals that stand. The first fixes its place, the last its label.
        self.decisions: dict[int, list[LoggedEvent]] = {}
        #: Every label ever given, undone or not.
        self.used_labels: set[str] = set()
        #: The note that each reviewer was last offered, while they have decided nothing since.
        self.offered: dict[str, int] = {}
        self._undoable: defaultdict[str, list[LoggedEvent]] = defaultdict(list)

    def apply(self, event: LoggedEvent) -> None:
        self.revision = event.number
        match event.kind:
            case "created" | "threshold moved":
                self.target = event.target
            case "offered":
                self.offered[event.reviewer] = event.note
            case "labelled" | "deferred":
                self._decide(event)
            case "undone":
                self._undo(event)

    def decision(self, record: int | None) -> LoggedEvent | None:
        return self.decisions[record][-1] if record in self.decisions and record is not None else None

    def last_undoable(self, reviewer: str) -> LoggedEvent | None:
        return self._undoable[reviewer][-1] if self._undoable[reviewer] else None

    def next_record(self, total: int) -> int | None:
        """The head of the queue and, once that is empty, the record that has been deferred longest."""
        if self.head < total:
            return self.head
        waiting = [events[-1] for events in self.decisions.values() if events[-1].kind == "deferred"]
        return min(waiting).record if waiting else None

    def reading(self, labels: Mapping[str, bool]) -> Reading:
        count = len(self.decisions)
        names = [events[-1].label for events in self.decisions.values()]
        return Reading(
            records=np.fromiter(self.decisions, np.int64, count),
            positive=np.fromiter((name is not None and labels[name] for name in names), np.bool_, count),
            deferred=np.fromiter((name is None for name in names), np.bool_, count),
            in_turn=np.fromiter((events[0].in_turn for events in self.decisions.values()), np.bool_, count),
            head=self.head,
        )

    def _decide(self, event: LoggedEvent) -> None:
        self.decisions.setdefault(event.record, []).append(event)
        self._undoable[event.reviewer].append(event)
        self.offered.pop(event.reviewer, None)
        if event.label is not None:
            self.used_labels.add(event.label)
        while self.head in self.decisions:
            self.head += 1

    def _undo(self, event: LoggedEvent) -> None:
        undone = self._undoable[event.reviewer].pop()
        standing = self.decisions[undone.record]
        standing.remove(undone)
        if not standing:
            del self.decisions[undone.record]
            self.head = min(self.head, undone.record)
