"""What a review's log amounts to. Undo, reopening, crash recovery and `verify` are all this one replay."""

from collections.abc import Sequence
from dataclasses import replace
from secrets import token_hex

import numpy as np

from satwidget.review.log.codes import Codes
from satwidget.review.log.decisions import Decisions
from satwidget.review.log.draws import Draws
from satwidget.review.log.events import (
    Annotated,
    AnswersSetAside,
    AuditSet,
    BadEventError,
    Configured,
    Created,
    Decision,
    DepthSet,
    Event,
    FlagsListed,
    Imported,
    LabelsKept,
    Lease,
    NoteEvent,
    NotesAdded,
    Offered,
    PassBegun,
    Preread,
    RecheckAsked,
    RecheckCancelled,
    Released,
    Renumbered,
    SampleSized,
    ThresholdMoved,
    Undone,
    Withdrawn,
)
from satwidget.review.log.marks import Marks
from satwidget.review.log.rechecks import Rechecks
from satwidget.review.log.settings import Settings
from satwidget.review.log.settling import Settling
from satwidget.review.log.turns import FirstGap, Turns
from satwidget.review.log.verdicts import Verdict
from satwidget.stopping.design import AuditMode
from satwidget.stopping.ledger import Integers
from satwidget.stopping.mixing import Mixing
from satwidget.stopping.passes import Pass
from satwidget.stopping.reading import Mark, Marked
from satwidget.validation.sizing import Goal

#: An event that gave its reviewer a note to hold.
Leased = Offered | Undone


class State:
    """Each subject keeps its own books. This class holds the rules that span several."""

    def __init__(self, settings: Settings, renumberings: Sequence[Integers | None] = ()) -> None:
        """`renumberings` are those of all the `Renumbered` events that will be applied."""
        total = settings.total
        self.codes = Codes(settings.labels)
        self.rechecks = Rechecks()
        self.decisions = Decisions()
        self.marks = Marks(total)
        self.settling = Settling(settings.owner_numbers)
        self.turns = Turns()
        self.draws = Draws(total, renumberings)
        #: Each reviewer's lease, until they decide its record or let it go.
        self.leases: dict[str, Leased] = {}
        #: By note, each annotator's edits. The adjudicator's are under None.
        self.annotations: dict[int, dict[str | None, list[Annotated]]] = {}
        #: The positions of the notes in scope that are withdrawn.
        self.withdrawn: set[int] = set()
        #: The events that set or changed any setting.
        self.configurations: list[Configured] = []
        #: The latest pre-reading, unless it was set aside, and the keys of all that there have been.
        self.prereading: Preread | None = None
        self.readings: set[str] = set()
        self.mixing = Mixing()
        self.target = Settings.target
        self.depth: int | None = None
        #: Where a validation's sample ends, and the records whose flags have been listed.
        self.goal, self.flags_listed = Goal(), set[int]()
        #: The target that known cases prove: the one in force at the first label, or when they were given after that.
        self.known_target: float | None = None
        #: Whether notes were added since the known cases were given, which then are no sample of all positives.
        self.known_outgrown = False
        self._known_at = 0
        #: The events that last renumbered the records, and that last changed what the audit has to plan for.
        self.grown_at = self.redesigned_at = 0
        self._double_seed = ""
        #: The numbers of the events at which the audit last drew or began a pass, and was last switched.
        self._drew_at = self._switched_at = 0
        self._undecided, self._free = FirstGap(), FirstGap()

    def __contains__(self, record: object) -> bool:
        """Whether a record has left the ranked queue: it is decided, given out, or settled by another."""
        return record in self.decisions.verdicts or record in self.turns.open or record in self.settling

    def is_free(self, record: int) -> bool:
        """Whether the audit may give a record out: nobody has read it here or is doing so, and nothing settles it."""
        return self.marks.is_unread(record) and record not in self.turns.open and record not in self.settling

    def counted_marks(self) -> Marked:
        """Those of all records, as the statistics take them."""
        return self.settling.by_patient(self.marks.copy())

    @property
    def may_offer_draws(self) -> bool:
        """Whether a record on offer may be a draw, for all that its reviewer can tell."""
        if self.mixing.mode not in ("auto", 0) or self._drew_at > self._switched_at:
            return True
        return self._drew_at > 0 and any(turn.number < self._switched_at for turn in self.turns.open.values())

    @property
    def has_begun(self) -> bool:
        return self.known_target is not None

    @property
    def known_outdated(self) -> bool:
        """Whether the known cases are a sample of what earlier criteria called positive."""
        return self.rechecks.has_new_meaning(self._known_at)

    def earlier_labels(self) -> list[Verdict]:
        """Those from before the criteria last changed. A negative that is only presumed was never relied on."""
        verdicts = self.decisions.verdicts.values() if self.rechecks.redefined_at else ()
        earlier = filter(self.rechecks.is_earlier, verdicts)
        return [verdict for verdict in earlier if not self.marks.is_unread(verdict.standing.record)]

    @property
    def first_undecided(self) -> int:
        return self._undecided.among(self.decisions.verdicts, self.settling)

    @property
    def first_in_queue(self) -> int:
        """The record that a fixed order offers next. If none is left, that is the number of records."""
        return self._free.among(self)

    def seen_by(self, reviewer: str, record: int) -> Verdict | None:
        """An imported label is hidden while its record is on offer, since it would give the draw away, and sway it."""
        return None if record in self.turns.open else self.decisions.seen_by(reviewer, record)

    def is_wanted_from(self, reviewer: str, record: int) -> bool:
        """Whether the queue waits for a label on the record that this reviewer could give."""
        return (
            record in self.turns.open or self.may_recheck(reviewer, record) or self.decisions.awaits(record, reviewer)
        )

    def may_recheck(self, reviewer: str, record: int) -> bool:
        """Whether it is queued, and open to them. Only new criteria let a party to a dispute go over its ruling."""
        if record not in self.rechecks.queue:
            return False
        verdict = self.decisions.verdicts[record]
        return not (verdict.ruling and self.decisions.is_party(reviewer, record)) or self.rechecks.is_outdated(verdict)

    def audit_event(self, reviewer: str, mode: AuditMode) -> AuditSet:
        """A note that is on offer keeps its turn, and the first seed is kept, so that no draw can be dodged."""
        return AuditSet(reviewer=reviewer, mode=mode, turn=self.turns.count, seed=self.mixing.seed or token_hex(16))

    def pass_event(self, reviewer: str, draws: Pass, learnt: Integers | None) -> PassBegun:
        return PassBegun(reviewer=reviewer, draws=draws, seed=self.draws.ledger.seed or token_hex(16), learnt=learnt)

    def apply(self, event: Event) -> None:
        """Raises `BadEventError` if the event cannot follow those before it. No label is then changed."""
        if isinstance(event, Created) != (event.number == 1):
            raise BadEventError("is out of its place, since a review is created once and before all else")
        if isinstance(event, NoteEvent) and event.note in self.withdrawn:
            raise BadEventError("is about a note that was withdrawn")
        match event:
            case Decision():
                self._decide(event)
            case Offered(lease=Lease()):
                self._offer(event)
            case Released():
                self.leases.pop(event.reviewer, None)
            case Undone():
                self._undo(event)
            case PassBegun():
                self.draws.begin(event, self._suspects, self.is_free)
                self._drew_at = event.number
            case Annotated():
                edits = self.annotations.setdefault(event.note, {})
                edits.setdefault(None if event.ruling else event.reviewer, []).append(event)
            case Preread():
                self.prereading = event
                self.readings.add(event.reading)
            case AnswersSetAside():
                self.prereading = None
            case SampleSized():
                self.goal = event.goal
            case FlagsListed():
                self.flags_listed.update(event.records.tolist())
            case RecheckAsked():
                self._ask_recheck(event)
            case RecheckCancelled():
                self.rechecks.cancel()
            case Configured() | ThresholdMoved() | DepthSet() | AuditSet() | Renumbered() | LabelsKept() | Withdrawn():
                self._redesign(event)

    def _redesign(self, event: Event) -> None:
        self.redesigned_at = event.number
        match event:
            case Configured():
                self._configure(event)
            case ThresholdMoved():
                self.target = event.target
            case DepthSet():
                self.depth = event.depth
            case AuditSet():
                if self.mixing.mode not in ("auto", 0):
                    self._drew_at = event.number
                self._switched_at = event.number
                self.mixing = Mixing(event.seed, (*self.mixing.modes, (event.turn, event.mode)))
            case Renumbered():
                self._renumber(event)
            case LabelsKept():
                self.rechecks.keep(self.earlier_labels())
            case Withdrawn():
                self._withdraw(event)

    def _configure(self, event: Configured) -> None:
        self.configurations.append(event)
        senses, has_turned = self.codes.is_positive, False
        if rewording := self.codes.follow(event, self.decisions):
            self.decisions.rewrite(rewording)
        if rewording or self.codes.is_positive != senses:
            self.decisions.changed_at = event.number
            for record, verdict in self.decisions.verdicts.items():
                was_positive = self.marks.is_positive(record)
                self._mark(record, verdict)
                has_turned |= was_positive != self.marks.is_positive(record)
        if event.redefines and self.decisions.verdicts:
            self.rechecks.redefine(event.number, self.decisions.verdicts.values(), self.codes.is_positive)
            if has_turned:
                self.rechecks.take_in_earnest()
        if isinstance(event, Created):
            self.target, self._double_seed = event.target, f"double {event.time.isoformat()}"
        if event.names_known_cases:
            self.known_outgrown, self._known_at = False, event.number
            self.known_target = self.target if self.has_begun else None
        if event.double is not None:
            self.decisions.set_double(event.double, self._double_seed)

    def _ask_recheck(self, event: RecheckAsked) -> None:
        standing = (verdict.standing for verdict in self.decisions.verdicts.values())
        records = {one.number: one.record for one in standing if one.label and not self.marks.is_unread(one.record)}
        if not records.keys() >= set(numbers := event.decisions.tolist()):
            raise BadEventError("asks to check a label that does not stand")
        self.rechecks.ask(map(records.__getitem__, numbers), event.number)

    def _withdraw(self, event: Withdrawn) -> None:
        record, decisions = event.record, self.decisions
        self.withdrawn.add(event.note)
        self.annotations.pop(event.note, None)
        decisions.outranked.pop(event.note, None)
        decisions.taken_back = {key: one for key, one in decisions.taken_back.items() if one.note != event.note}
        self.leases = {name: lease for name, lease in self.leases.items() if lease.note != event.note}
        verdict = decisions.verdicts.get(record)
        given = (*(verdict.decisions if verdict else ()), *decisions.blind_pairs.get(record, ()))
        if event.is_last or any(one.note == event.note for one in given):
            decisions.forget(record)
            decisions.changed_at = event.number
            # Before it is settled, so that a patient who was found by it gets their other records back.
            self._mark(record, None)
            self._undecided.note_leaving(record)
            self._return_to_queue(record)
        elif (turn := self.turns.open.get(record)) and turn.note == event.note:
            self._return_to_queue(record)
        if event.is_last:
            self.settling.withdrawn.add(record)
            self.marks.withdraw(record)
            self._tell_audit(record)

    def _offer(self, event: Offered) -> None:
        record = event.record
        if self.is_free(record) and (event.drawn or record not in self):
            if event.drawn:
                self.draws.take(record, self.is_free)
                self._drew_at = event.number
            self.turns.open[record] = self.turns.give(event)
            self.draws.owed.discard(record)
        self.leases[event.reviewer] = event

    def _decide(self, decision: Decision) -> None:
        record, turn = decision.record, None
        if decision.label is not None and decision.label not in self.codes.is_positive:
            raise BadEventError("has a label that this review does not have")
        if self.rechecks.redefined_at and decision.label is not None:
            decision = self._after_new_criteria(decision, is_positive=self.codes.is_positive[decision.label])
        if self.known_target is None:
            self.known_target = self.target
        if is_first := self.marks.is_unread(record):
            if decision.in_turn:
                turn = self.turns.open.pop(record, None) or self.turns.give(decision)
            else:
                self.turns.take_back(record)
        self._mark(record, self.decisions.add(decision, turn, is_first=is_first))
        if isinstance(decision, Imported):
            self.redesigned_at = decision.number
        elif (lease := self.leases.get(decision.reviewer)) and lease.record == record:
            del self.leases[decision.reviewer]

    def _after_new_criteria(self, label: Decision, *, is_positive: bool) -> Decision:
        rechecks, before = self.rechecks, self.decisions.verdicts.get(label.record)
        if before and rechecks.is_outdated(before) and is_positive != self.marks.is_positive(label.record):
            rechecks.take_in_earnest()
        # A copy takes a label that is given now.
        if type(label) is Imported and rechecks.is_repeat(label, is_positive=is_positive):
            return replace(label, is_repeat=True)
        return label

    def _undo(self, event: Undone) -> None:
        record, before = event.record, self.decisions.verdicts.get(event.record)
        self._mark(record, self.decisions.undo(event))
        if not event.lease:
            self.redesigned_at = event.number
        if before and self.marks.is_unread(record):
            self._undecided.note_leaving(record)
            if event.lease:
                self._cancel_latest_turn(event)
            if event.lease and before.turn and before.entered > self.grown_at:
                offered = event.note if before.turn.note in self.withdrawn else before.turn.note
                self.turns.open[record] = before.turn._replace(note=offered)
                self.draws.owed.discard(record)
            else:
                self._return_to_queue(record)
        if event.lease and self.is_wanted_from(event.reviewer, record):
            self.leases[event.reviewer] = event

    def _mark(self, record: int, verdict: Verdict | None) -> None:
        self.marks.set(record, verdict, self.codes.is_positive)
        self.rechecks.follow(record, None if self.marks.is_unread(record) else verdict)
        records = self.settling.follow(record, is_positive=self.marks.is_positive(record))
        if record in self.settling:
            for other in self.turns.open.keys() & records:
                self.turns.take_back(other)
        else:
            for other in records:
                self._undecided.note_leaving(other)
                self._free.note_leaving(other)
        if self.draws.ledger.passes:
            for other in [*records, record]:
                self._tell_audit(other)

    def _tell_audit(self, record: int) -> None:
        if self.marks.is_suspect(record) or (record in self.settling and not self.marks.is_negative(record)):
            self.draws.ledger.leave(record)
        self._note_if_owed(record)

    def _suspects(self) -> list[int]:
        """The records that may be positive, and that the audit has no reason to draw."""
        records: list[int] = np.flatnonzero(self.counted_marks() & int(Mark.SUSPECT | Mark.SETTLED)).tolist()
        return records

    def _note_if_owed(self, record: int) -> None:
        if self.draws.ledger.has_drawn(record) and self.is_free(record):
            self.draws.owed.add(record)
        else:
            self.draws.owed.discard(record)

    def _cancel_latest_turn(self, undo: Undone) -> None:
        """The note that came after the undone one goes back to the queue, unless later turns were given out."""
        lease = self.leases.get(undo.reviewer)
        if lease and lease.record in self.turns.open and lease.record == self.turns.latest(but=undo.record):
            self._return_to_queue(self.leases.pop(undo.reviewer).record)

    def _return_to_queue(self, record: int) -> None:
        self.turns.take_back(record)
        self._free.note_leaving(record)
        self._note_if_owed(record)

    def _renumber(self, event: Renumbered) -> None:
        self.grown_at, reopened = event.number, event.reopened if isinstance(event, NotesAdded) else ()
        self.known_outgrown |= isinstance(event, NotesAdded)
        self.leases.clear()
        self.draws.renumbered()
        for record in list(self.turns.open):
            self._return_to_queue(record)
        for record in self.decisions.reopen(set(reopened)):
            self._mark(record, None)
            self._undecided.note_leaving(record)
            self._free.note_leaving(record)
        self.turns.keep_only(self.decisions.verdicts)
