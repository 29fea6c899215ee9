"""Which note a reviewer gets next, and the lease on it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from satwidget.review.log.events import Decision, Offered, Released, SecondLabel
from satwidget.review.log.state import Leased, State
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.queue.choosers import Chooser
from satwidget.review.queue.leases import is_held, new_lease, time_between
from satwidget.review.queue.sampler import Sampler

#: Somebody who watches the counts has just seen whether a label was positive. So a record comes to them for its
#: second label only after this many further events, or this long.
BLIND_EVENTS = 40
BLIND_TIME = timedelta(minutes=2)


class _Candidate(NamedTuple):
    note: int
    record: int
    #: Whether the audit draws it now.
    drawn: bool = False


class Scheduler:
    """For one reviewer. `term` is how long another reviewer's lease is respected."""

    def __init__(self, reviewer: str, term: timedelta) -> None:
        self._reviewer, self._term = reviewer, term
        #: The revision since which widgets have shown this reviewer the counts, if any have.
        self.watched_from: int | None = None
        #: The revision at which this object last took a lease, if it has.
        self.leased_at: int | None = None

    def next(self, transaction: LogTransaction, sampler: Sampler, chooser: Chooser) -> int | None:
        """The position of the note that the reviewer holds, or else of one that is now leased to them."""
        transaction.check_undamaged()
        held = self.held(transaction.state)
        # A lease is renewed halfway through its term.
        renewal = self._term / 2 if self._term else timedelta.max
        if held and is_held(held, transaction.now, renewal):
            return held.note
        candidates = self._candidates(transaction, sampler, chooser)
        best = _Candidate(held.note, held.record) if held else next(candidates, None)
        if best is None:
            return None
        transaction.append(Offered(reviewer=self._reviewer, lease=new_lease(), **best._asdict()))
        self.leased_at = transaction.revision
        return best.note

    def held(self, state: State) -> Leased | None:
        """This reviewer's lease, unless its record has been dealt with, or has gone to somebody else."""
        lease = state.leases.get(self._reviewer)
        return lease if lease and _is_open(lease, state) else None

    def release(self, transaction: LogTransaction) -> None:
        """Hand back the note on offer, if it was taken through this object."""
        lease = self.held(transaction.state)
        if lease and self.leased_at is not None and lease.number >= self.leased_at:
            transaction.append(Released(reviewer=self._reviewer, note=lease.note, record=lease.record))

    def readers(self, transaction: LogTransaction) -> dict[str, int]:
        """Each reviewer whose lease has not lapsed, with its record."""
        leases = transaction.state.leases.items()
        return {name: lease.record for name, lease in leases if is_held(lease, transaction.now, self._term)}

    def waits_for_others(self, transaction: LogTransaction) -> bool:
        """Whether a colleague holds a record that is still to be read."""
        state = transaction.state
        return any(_is_open(state.leases[name], state) for name in self.readers(transaction).keys() - {self._reviewer})

    def is_second_reviewer(self, transaction: LogTransaction) -> bool:
        """Whether this reviewer holds a record for its second label, or is at work here and has given no other kind."""
        state, record = transaction.state, self.readers(transaction).get(self._reviewer)
        if record is not None and state.decisions.awaits(record, self._reviewer):
            return True
        labels = [one for one in state.decisions.by_reviewer.get(self._reviewer, {}).values() if one.label]
        return self.leased_at is not None and bool(labels) and all(isinstance(one, SecondLabel) for one in labels)

    def has_colleagues(self, transaction: LogTransaction) -> bool:
        working = {name for name, own in transaction.state.decisions.by_reviewer.items() if own}
        return bool((working | self.readers(transaction).keys()) - {self._reviewer})

    def _candidates(self, transaction: LogTransaction, sampler: Sampler, chooser: Chooser) -> Iterator[_Candidate]:
        """What could be offered, best first."""
        state = transaction.state
        taken = {record for name, record in self.readers(transaction).items() if name != self._reviewer}

        rechecks_put_off = []
        for record, asked_at in state.rechecks.queue.items():
            if record not in taken and state.may_recheck(self._reviewer, record):
                passes = state.decisions.verdicts[record].passes_by(self._reviewer)
                if passes and passes[-1].number > asked_at:
                    rechecks_put_off.append(state.decisions.verdicts[record])
                else:
                    yield self._as_it_stands(transaction, record)

        # An abandoned record holds up the bound.
        for record in sorted(state.turns.open.keys() - taken, key=state.turns.open.__getitem__):
            yield _Candidate(state.turns.open[record].note, record)

        unchecked = state.decisions.unchecked.values()
        firsts = [first for first in unchecked if first.reviewer != self._reviewer and first.record not in taken]
        firsts.sort(key=lambda first: state.decisions.shuffled[first.record])
        for first in firsts:
            if self._may_have_second_label(first, state, transaction.revision, transaction.now):
                yield _as_it_was_offered(transaction, first.record)

        pick = sampler.pick(transaction, chooser)
        for verdict in sampler.recalled(state):
            if verdict.standing.record not in taken:
                yield _Candidate(verdict.standing.note, verdict.standing.record)
        if pick:
            yield _Candidate(*chooser.choose(transaction, self._reviewer, pick), pick.drawn)

        verdicts = state.decisions.verdicts
        put_off = [
            verdict
            for record, verdict in verdicts.items()
            if verdict.deferred and record not in taken and record not in state.settling
        ]
        # Those that were put off come round in turn, and the others in no order that the first reviewer's would give.
        passed = [verdicts[first.record] for first in firsts if verdicts[first.record].passes_by(self._reviewer)]
        early = (first for first in firsts if not verdicts[first.record].passes_by(self._reviewer))
        if too_soon := next(early, None):
            yield _as_it_was_offered(transaction, too_soon.record)
        if waiting := [*put_off, *rechecks_put_off, *passed]:
            yield self._as_it_stands(transaction, min(waiting, key=lambda verdict: verdict.revision).standing.record)

    def _as_it_stands(self, transaction: LogTransaction, record: int) -> _Candidate:
        decisions = transaction.state.decisions
        if decisions.awaits(record, self._reviewer):
            return _as_it_was_offered(transaction, record)
        return _Candidate(decisions.verdicts[record].standing.note, record)

    def _may_have_second_label(self, first: Decision, state: State, revision: int, now: datetime) -> bool:
        """Whether the record may come to this reviewer ahead of new ones."""
        if state.decisions.verdicts[first.record].passes_by(self._reviewer):
            return False
        is_unseen = self.watched_from is None or first.number <= self.watched_from
        return is_unseen or revision - first.number >= BLIND_EVENTS or time_between(first.time, now) >= BLIND_TIME


def _as_it_was_offered(transaction: LogTransaction, record: int) -> _Candidate:
    """For a second reviewer, to whom the deciding note would give the first label away."""
    turn = transaction.state.decisions.verdicts[record].turn
    if turn and turn.note not in transaction.state.withdrawn:
        return _Candidate(turn.note, record)
    return _Candidate(transaction.tables.top_note(record).position, record)


def _is_open(lease: Leased, state: State) -> bool:
    if any(other.record == lease.record and other.number > lease.number for other in state.leases.values()):
        return False
    verdict = state.decisions.verdicts.get(lease.record)
    is_deferred = verdict is not None and verdict.deferred and verdict.standing.number < lease.number
    is_deferred = is_deferred and lease.record not in state.settling
    return is_deferred or state.is_wanted_from(lease.reviewer, lease.record)
