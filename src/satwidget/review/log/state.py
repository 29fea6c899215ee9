"""What a review's log amounts to. Undo, reopening, crash recovery and `verify` are all this one replay."""

from secrets import token_hex

from satwidget.review.log.decisions import Decisions
from satwidget.review.log.events import (
    Annotated,
    AuditSet,
    BadEventError,
    Configured,
    Created,
    Decision,
    Event,
    Imported,
    Lease,
    NotesAdded,
    Offered,
    Released,
    ThresholdMoved,
    Undone,
)
from satwidget.review.log.settings import Settings
from satwidget.review.log.turns import FirstGap, Turns
from satwidget.stopping.audit import Audit
from satwidget.stopping.design import Design, Pick

#: An event that gave its reviewer a note to hold.
Leased = Offered | Undone


class State:
    """Each subject keeps its own books. This class holds the rules that span several."""

    def __init__(self) -> None:
        self.decisions = Decisions()
        self.turns = Turns()
        #: Each reviewer's lease, until they decide its record or let it go.
        self.leases: dict[str, Leased] = {}
        #: By note, each annotator's edits. The adjudicator's are under None.
        self.annotations: dict[int, dict[str | None, list[Annotated]]] = {}
        self.audit = Audit()
        self.target = Settings.target
        #: The target in force at the first label, which is the one that known cases prove.
        self.first_target: float | None = None
        #: The number of the event that last added notes. Earlier labels are no evidence about those.
        self.grown_at = 0
        #: Whether notes were added since the known cases were given, which then are no sample of all positives.
        self.known_outgrown = False
        self._double_seed = ""
        self._undecided, self._free = FirstGap(), FirstGap()

    def __contains__(self, record: object) -> bool:
        """Whether a record has left the queue: it is decided, or given out."""
        return record in self.decisions.verdicts or record in self.turns.open

    @property
    def first_undecided(self) -> int:
        return self._undecided.among(self.decisions.verdicts)

    def design(self, settings: Settings) -> Design:
        """The sampling design in force. The known cases, which change no draw, join it in `evidence`."""
        return Design(settings.total, settings.order.ranked, settings.confidence, settings.order.at_random, self.audit)

    def next_pick(self, settings: Settings) -> Pick | None:
        """The record for the next turn. Unless that is a draw, a learner may put another in its place."""
        return self.design(settings).pick(self.turns.count, self._free.among(self), self)

    def audit_event(self, reviewer: str, share: float) -> AuditSet:
        """A note that is on offer keeps its turn, and the first seed is kept, so that no draw can be dodged."""
        return AuditSet(reviewer=reviewer, share=share, turn=self.turns.count, seed=self.audit.seed or token_hex(16))

    def apply(self, event: Event) -> None:
        """Raises `BadEventError`, and changes nothing, if the event cannot follow those before it."""
        if isinstance(event, Created) != (event.number == 1):
            raise BadEventError("is out of its place, since a review is created once and before all else")
        match event:
            case Decision():
                self._decide(event)
            case Offered(lease=Lease()):
                self.leases[event.reviewer] = event
                if event.record not in self:
                    self.turns.open[event.record] = self.turns.give(event)
            case Released():
                self.leases.pop(event.reviewer, None)
            case Undone():
                self._undo(event)
            case Annotated():
                edits = self.annotations.setdefault(event.note, {})
                edits.setdefault(None if event.ruling else event.reviewer, []).append(event)
            case Configured():
                self._configure(event)
            case ThresholdMoved():
                self.target = event.target
            case AuditSet():
                self.audit = Audit(event.seed, (*self.audit.shares, (event.turn, event.share)))
            case NotesAdded():
                self._grow(event)

    def _configure(self, event: Configured) -> None:
        if isinstance(event, Created):
            self.target, self._double_seed = event.target, f"double {event.time.isoformat()}"
        if event.names_known_cases:
            self.known_outgrown = False
        if event.double is not None:
            self.decisions.set_double(event.double, self._double_seed)

    def _decide(self, decision: Decision) -> None:
        if self.first_target is None:
            self.first_target = self.target
        turn = None
        if decision.record not in self.decisions.verdicts:
            if decision.in_turn:
                turn = self.turns.open.pop(decision.record, None) or self.turns.give(decision)
            else:
                self.turns.take_back(decision.record)
        self.decisions.add(decision, turn)
        lease = self.leases.get(decision.reviewer)
        if lease and lease.record == decision.record and not isinstance(decision, Imported):
            del self.leases[decision.reviewer]

    def _undo(self, event: Undone) -> None:
        record = event.record
        if emptied := self.decisions.undo(event):
            self._undecided.note_leaving(record)
            if event.lease:
                self._cancel_latest_turn(event)
            if event.lease and emptied.turn and emptied.entered > self.grown_at:
                self.turns.open[record] = emptied.turn
            else:
                self._return_to_queue(record)
        if event.lease and (record in self.turns.open or self.decisions.awaits(record, event.reviewer)):
            self.leases[event.reviewer] = event

    def _cancel_latest_turn(self, undo: Undone) -> None:
        """The note that came after the undone one goes back to the queue, unless later turns were given out."""
        lease = self.leases.get(undo.reviewer)
        if lease and lease.record in self.turns.open and lease.record == self.turns.latest(but=undo.record):
            self._return_to_queue(self.leases.pop(undo.reviewer).record)

    def _return_to_queue(self, record: int) -> None:
        self.turns.take_back(record)
        self._free.note_leaving(record)

    def _grow(self, event: NotesAdded) -> None:
        self.grown_at, self.known_outgrown = event.number, True
        self.leases.clear()
        for record in list(self.turns.open):
            self._return_to_queue(record)
        for record in self.decisions.reopen(set(event.reopened)):
            self._undecided.note_leaving(record)
            self._free.note_leaving(record)
        self.turns.keep_only(self.decisions.verdicts)
