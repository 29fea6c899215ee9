"""What a review's log amounts to. Undo, reopening and crash recovery are all this one replay."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from secrets import token_hex

import numpy as np

from satwidget.review.cases import Case, Turn, fields_of
from satwidget.stopping import audit
from satwidget.stopping.proof import Reading
from satwidget.store import Event, LoggedEvent


class State:
    def __init__(self) -> None:
        #: The number of the last event applied.
        self.revision = 0
        self.target = 0.0
        #: The target in force at the first label, which is the one that known cases prove.
        self.first_target: float | None = None
        #: The first record of the ranking that is not decided, and the first that is not on offer either.
        self.head = self.front = 0
        #: The audit's seed, and each share that it was set to with the turn from which that holds.
        self.seed = ""
        self.audits: list[tuple[int, float]] = []
        self.cases: dict[int, Case] = {}
        #: The records that the queue has given out and that await a decision, whether or not somebody holds them.
        self.open: dict[int, Turn] = {}
        #: The last offer to each reviewer, until they decide it or let it go.
        self.leases: dict[str, LoggedEvent] = {}
        #: The records that are chosen for a double review and have one label so far, with that label.
        self.unchecked: dict[int, LoggedEvent] = {}
        #: Each reviewer's decisions that stand, in order.
        self.work: defaultdict[str, list[LoggedEvent]] = defaultdict(list)
        #: Every label ever given, and the values of each field, undone or not.
        self.used_labels: set[str] = set()
        self.used_fields: defaultdict[str, set[object]] = defaultdict(set)
        #: The records in the order of their turns, less the audit's draws. To a learner, this is the ranking.
        self.sequence = array("q")
        #: The number of the last event that changed a decision.
        self.decided_at = 0
        #: The number of the event that last added notes. Earlier labels are no evidence about those.
        self.grown_at = 0
        #: Whether notes were added since the known cases were given, which then are no sample of all positives.
        self.known_outgrown = False
        #: By note, the negative label of a group that went back to the queue because it got a new top note.
        self.outranked: dict[int, LoggedEvent] = {}
        #: By note, each annotator's edits. The adjudicator's are under None.
        self.annotations: dict[int, dict[str | None, list[LoggedEvent]]] = {}
        self._turns = 0
        self._double, self._double_seed = 0.0, ""

    def __contains__(self, record: object) -> bool:
        """Whether a record has left the queue."""
        return record in self.cases or record in self.open

    def apply(self, event: LoggedEvent) -> None:
        self.revision, detail = event.number, event.detail or {}
        match event.kind:
            case "created":
                self.target, self._double_seed = event.target, f"double {event.time.isoformat()}"
                self._double = detail.get("double", 0.0)
            case "threshold moved":
                self.target = event.target
            case "audit set":
                self.seed = detail["seed"]
                self.audits.append((detail["turn"], detail["share"]))
            # Before format 3 an offer had no holder, and bound nobody.
            case "offered" if "holder" in detail:
                self.leases[event.reviewer] = event
                if event.record not in self:
                    self.open[event.record] = self._give_turn(event)
            case "released":
                self.leases.pop(event.reviewer, None)
            case "notes added":
                self._grow(event.number, set(detail["reopened"]))
            case "configured":
                self.known_outgrown &= "known" not in detail
                if "double" in detail:
                    self._double = detail["double"]
                    for record, case in self.cases.items():
                        self._put(record, case)
            case "labelled" | "deferred" | "imported" | "second label" | "passed" | "adjudicated":
                self._decide(event)
            case "annotated":
                layers = self.annotations.setdefault(event.note, {})
                layers.setdefault(None if detail.get("ruling") else event.reviewer, []).append(event)
            case "undone":
                self._undo(event)
        while self.head in self.cases:
            self.head += 1
        while self.front in self:
            self.front += 1

    @property
    def audit(self) -> float:
        """The share that the audit was last set to."""
        return self.audits[-1][1] if self.audits else 0.0

    def decision(self, record: int | None) -> LoggedEvent | None:
        return self.cases[record].standing if record in self.cases and record is not None else None

    def awaits(self, record: int | None, reviewer: str) -> bool:
        """Whether `reviewer` could give this record its second label, and so must not see the first."""
        return record is not None and record in self.unchecked and self.unchecked[record].reviewer != reviewer

    def next_turn(self, ranked: int, total: int) -> tuple[int | None, bool]:
        """The record that the queue gives out next, and whether the audit draws it from the first `ranked`."""
        share = next((share for turn, share in reversed(self.audits) if turn <= self._turns), 0.0)
        if self.front < ranked and audit.is_drawn(self.seed, self._turns, share):
            return audit.draw(self.seed, self._turns, ranked, self), True
        return self.front if self.front < total else None, False

    def audit_event(self, reviewer: str, share: float) -> Event:
        """A note that is on offer keeps its turn, and the first seed is kept, so that no draw can be dodged."""
        detail = {"share": share, "turn": self._turns, "seed": self.seed or token_hex(16)}
        return Event("audit set", reviewer, detail=detail)

    def reading(self, labels: Mapping[str, bool]) -> tuple[Reading, int]:
        """With the number of labels that place no bet yet, because a record that was given out earlier is open.

        Positives take longer to read. If later labels could bet meanwhile, they would be mostly negatives.
        """
        count = len(self.cases)
        entered = np.fromiter((case.entered for case in self.cases.values()), np.int64, count)
        order = np.argsort(entered)
        senses = np.array([case.sense(labels) for case in self.cases.values()], dtype=np.float64)[order]
        turns = np.array([case.turn and case.turn.drawn for case in self.cases.values()], dtype=np.float64)[order]
        in_turn = ~np.isnan(turns) & (entered[order] > self.grown_at)
        due = entered[order] < min((turn.number for turn in self.open.values()), default=np.inf)
        records, bets = np.fromiter(self.cases, np.int64, count)[order], in_turn & due
        reading = Reading(records, senses == 1, np.isnan(senses), bets, bets & (turns == 1), self.head)
        return reading, int((in_turn & ~due).sum())

    def _give_turn(self, event: LoggedEvent) -> Turn:
        turn = Turn(event.number, event.note, bool(event.detail and event.detail.get("drawn")))
        self._turns += 1
        if not turn.drawn:
            self.sequence.append(event.record)
        return turn

    def _take_back(self, record: int, turn: Turn | None) -> None:
        self.front = min(self.front, record)
        if turn:
            self._turns -= 1
            if not turn.drawn:
                self.sequence.remove(record)

    def _put(self, record: int, case: Case) -> None:
        self.cases[record] = case
        is_single = len(case.votes) == 1 and case.standing.kind in ("labelled", "second label")
        if is_single and audit.is_drawn(self._double_seed, case.standing.note, self._double):
            self.unchecked[record] = case.standing
        else:
            self.unchecked.pop(record, None)

    def _decide(self, event: LoggedEvent) -> None:
        self.first_target = self.first_target or self.target
        self.decided_at = event.number
        if case := self.cases.get(event.record):
            self._put(event.record, Case.of(case.turn, case.entered, (*case.events, event)))
        else:
            turn = self.open.pop(event.record, None)
            if not event.in_turn:
                self._take_back(event.record, turn)
            turn = (turn or self._give_turn(event)) if event.in_turn else None
            self._put(event.record, Case.of(turn, (turn or event).number, (event,)))
        if event.kind != "imported":
            self.work[event.reviewer].append(event)
            if (lease := self.leases.get(event.reviewer)) and lease.record == event.record:
                del self.leases[event.reviewer]
        if event.label is not None:
            self.used_labels.add(event.label)
        for name, value in fields_of(event).items():
            self.used_fields[name].add(value)

    def _undo(self, event: LoggedEvent) -> None:
        record, case = event.record, self.cases[event.record]
        self.decided_at = event.number
        undone = next(decision for decision in case.events if decision.number == event.undoes)
        if undone.kind != "imported":
            self.work[event.reviewer].pop()
        if len(case.events) > 1:
            self._put(record, Case.of(case.turn, case.entered, tuple(old for old in case.events if old is not undone)))
        else:
            del self.cases[record]
            self.unchecked.pop(record, None)
            self.head = min(self.head, record)
            if event.detail:
                self._cancel_last_turn(event.reviewer)
            if event.detail and case.turn and case.entered > self.grown_at:
                self.open[record] = case.turn
            else:
                self._take_back(record, case.turn)
        if event.detail and (record in self.open or self.awaits(record, event.reviewer)):
            self.leases[event.reviewer] = event

    def _cancel_last_turn(self, reviewer: str) -> None:
        """The note that came after the undone one goes back to the queue, unless later turns were given out."""
        lease = self.leases.get(reviewer)
        if lease and (turn := self.open.get(lease.record)):
            others = [*self.open.values(), *(case.turn for case in self.cases.values() if case.turn)]
            if turn == max(others):
                self._take_back(self.leases.pop(reviewer).record, self.open.pop(lease.record))

    def _grow(self, number: int, reopened: set[int]) -> None:
        self.grown_at, self.known_outgrown = number, True
        self.leases.clear()
        while self.open:
            self._take_back(*self.open.popitem())
        for record in [record for record, case in self.cases.items() if case.standing.note in reopened]:
            last = self.cases.pop(record).standing
            self.unchecked.pop(record, None)
            self.outranked[last.note] = last
            self.head, self.front = min(self.head, record), min(self.front, record)
        self.sequence = array("q", filter(self.cases.__contains__, self.sequence))
        for stack in self.work.values():
            stack[:] = [event for event in stack if event.record in self.cases]
