"""What a review's log amounts to. Undo, reopening and crash recovery are all this one replay."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from secrets import token_hex

import numpy as np

from satwidget.stopping import audit
from satwidget.stopping.proof import Reading
from satwidget.store import Event, LoggedEvent

#: A longer gap between two labels is a break, unless the reviewer usually takes over a tenth as long.
BREAK_SECONDS = 300
PACE_LABELS = (5, 200)


class State:
    def __init__(self) -> None:
        #: The number of the last event applied.
        self.revision = 0
        self.target = 0.0
        #: The target in force at the first label, which is the one that known cases prove.
        self.first_target: float | None = None
        #: The first record of the ranking that is neither labelled nor deferred.
        self.head = 0
        #: How many records have been decided as the queue offered them.
        self.turn = 0
        #: The audit's seed, and each share that it was set to with the turn from which that holds.
        self.seed = ""
        self.audits: list[tuple[int, float]] = []
        #: For each record, its labels and deferrals that stand. The first fixes its place, the last its label.
        self.decisions: dict[int, list[LoggedEvent]] = {}
        #: Every label ever given, undone or not.
        self.used_labels: set[str] = set()
        #: The note that each reviewer was last offered, while they have decided nothing since.
        self.offered: dict[str, int] = {}
        #: For a learner, whose queue keeps changing: the note that each reviewer has to decide before another comes,
        #: and the records that were decided as it offered them.
        self.held: dict[str, LoggedEvent] = {}
        self.sequence = array("q")
        #: The number of the last event that changed a decision.
        self.decided_at = 0
        #: The number of the event that last added notes. Earlier labels are no evidence about those.
        self.grown_at = 0
        #: Whether notes were added since the known cases were given, which then are no sample of all positives.
        self.known_outgrown = False
        #: By note, the negative label of a group that went back to the queue because it got a new top note.
        self.outranked: dict[int, LoggedEvent] = {}
        self._undoable: defaultdict[str, list[LoggedEvent]] = defaultdict(list)

    def apply(self, event: LoggedEvent) -> None:
        self.revision = event.number
        match event.kind:
            case "created" | "threshold moved":
                self.target = event.target
            case "audit set" if event.detail:
                self.seed = event.detail["seed"]
                self.audits.append((event.detail["turn"], event.detail["share"]))
            case "offered":
                self.offered[event.reviewer] = event.note
                if event.record not in self.decisions:
                    self.held[event.reviewer] = event
            case "notes added" if event.detail:
                self._grow(event.number, set(event.detail["reopened"]))
            case "configured" if event.detail and "known" in event.detail:
                self.known_outgrown = False
            case "labelled" | "deferred" | "imported":
                self._decide(event)
            case "undone":
                self._undo(event)

    @property
    def audit(self) -> float:
        """The share that the audit was last set to."""
        return self.audits[-1][1] if self.audits else 0.0

    def decision(self, record: int | None) -> LoggedEvent | None:
        return self.decisions[record][-1] if record in self.decisions and record is not None else None

    def last_undoable(self, reviewer: str) -> LoggedEvent | None:
        return self._undoable[reviewer][-1] if self._undoable[reviewer] else None

    def drawn_record(self, ranked: int) -> int | None:
        """The record that the audit draws from the first `ranked`, if this turn is the audit's."""
        share = next((share for turn, share in reversed(self.audits) if turn <= self.turn), 0.0)
        if self.head < ranked and audit.is_drawn(self.seed, self.turn, share):
            return audit.draw(self.seed, self.turn, ranked, self.decisions)
        return None

    def next_record(self, ranked: int, total: int) -> int | None:
        """The audit's draw or the head and, once the queue is empty, the record that has been deferred longest."""
        if self.head < total:
            drawn = self.drawn_record(ranked)
            return self.head if drawn is None else drawn
        waiting = [events[-1] for events in self.decisions.values() if events[-1].kind == "deferred"]
        return min(waiting).record if waiting else None

    def imported(self) -> int:
        """How many records stand as they were imported."""
        return sum(events[-1].kind == "imported" for events in self.decisions.values())

    def labels(self) -> list[str | None]:
        """The label of each record in the order of `reading`, or None where it is deferred."""
        return [events[-1].label for events in self.decisions.values()]

    def reading(self, labels: Mapping[str, bool]) -> Reading:
        count = len(self.decisions)
        names = self.labels()
        firsts = [events[0] for events in self.decisions.values()]
        in_turn = np.fromiter((event.in_turn and event.number > self.grown_at for event in firsts), np.bool_, count)
        return Reading(
            records=np.fromiter(self.decisions, np.int64, count),
            positive=np.fromiter((name is not None and labels[name] for name in names), np.bool_, count),
            deferred=np.fromiter((name is None for name in names), np.bool_, count),
            in_turn=in_turn,
            drawn=in_turn & np.fromiter((bool(event.detail) for event in firsts), np.bool_, count),
            head=self.head,
        )

    def pace(self, reviewer: str) -> float | None:
        """The mean seconds between the reviewer's latest labels, with breaks left out. None until there are a few."""
        fewest, most = PACE_LABELS
        latest = self._undoable.get(reviewer, [])[-most - 1 :]
        gaps = np.array([(after.time - before.time).total_seconds() for before, after in pairwise(latest)]).clip(0)
        if len(gaps) < fewest:
            return None
        return float(gaps[gaps <= max(BREAK_SECONDS, 10 * np.median(gaps))].mean())

    def _decide(self, event: LoggedEvent) -> None:
        self.first_target = self.first_target or self.target
        self.turn += bool(event.in_turn)
        self.decided_at = event.number
        if event.in_turn and not event.detail:
            self.sequence.append(event.record)
        self.held = {reviewer: held for reviewer, held in self.held.items() if held.record != event.record}
        self.decisions.setdefault(event.record, []).append(event)
        if event.kind != "imported":
            self._undoable[event.reviewer].append(event)
            self.offered.pop(event.reviewer, None)
        if event.label is not None:
            self.used_labels.add(event.label)
        while self.head in self.decisions:
            self.head += 1

    def _undo(self, event: LoggedEvent) -> None:
        standing = self.decisions[event.record]
        undone = standing.pop([decision.number for decision in standing].index(event.undoes))
        if undone.kind != "imported":
            self._undoable[event.reviewer].pop()
        self.turn -= bool(undone.in_turn)
        self.decided_at = event.number
        if undone.in_turn and not undone.detail:
            self.sequence.remove(undone.record)
        if undone.in_turn and not standing and undone.number > self.grown_at:
            self.held[event.reviewer] = undone
        if not standing:
            del self.decisions[undone.record]
            self.head = min(self.head, undone.record)

    def _grow(self, number: int, reopened: set[int]) -> None:
        self.grown_at, self.known_outgrown = number, True
        self.offered.clear()
        self.held.clear()
        for record in [record for record, events in self.decisions.items() if events[-1].note in reopened]:
            last = self.decisions.pop(record)[-1]
            self.outranked[last.note] = last
            self.head = min(self.head, record)
        self.sequence = array("q", filter(self.decisions.__contains__, self.sequence))
        for stack in self._undoable.values():
            stack[:] = [event for event in stack if event.record in self.decisions]


def audit_event(state: State, reviewer: str, share: float) -> Event:
    """A note that is on offer keeps its turn, and the first seed is kept, so that no draw can be dodged."""
    detail = {"share": share, "turn": state.turn + bool(state.offered), "seed": state.seed or token_hex(16)}
    return Event("audit set", reviewer, detail=detail)
