"""Which note is offered next, and whether a label is for one on offer."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from satwidget.errors import SatwidgetError
from satwidget.review.journal import Journal
from satwidget.review.leases import holder, is_held
from satwidget.review.rankers import Ranker
from satwidget.review.settings import Settings
from satwidget.store import Event, LoggedEvent, StoredNote, Transaction

if TYPE_CHECKING:
    from satwidget.ranking.phrases import Phrase
    from satwidget.review.training import Trained, Trainer

#: Somebody who watches the counts has just seen whether a label was positive. So a record comes to them for its
#: second label only after this many further events, or this long.
BLIND_EVENTS = 40
BLIND_TIME = timedelta(minutes=2)


class Offers:
    """For one reviewer. Most reviews with scores never learn, so `ranking` is imported where it is used."""

    def __init__(self, journal: Journal, reviewer: str, ranker: Ranker, term: timedelta) -> None:
        #: How long another reviewer's lease is respected.
        self.term = term
        #: The revision since which widgets have shown this reviewer the counts, if any have.
        self.watched_from: int | None = None
        self._journal, self._reviewer, self._ranker = journal, reviewer, ranker
        self._trainer: Trainer | None = None
        self._logged: Trained | None = None
        self._leased_at: int | None = None

    @property
    def fault(self) -> str | None:
        return self._trainer.fault if self._trainer else None

    def prepare(self) -> "Trainer | None":
        """The trainer, if the review learns. Its features may take a minute, which needs no lock for writing."""
        if self._is_prepared():
            return self._trainer
        with self._journal.transaction() as transaction:
            if not self._is_prepared():
                self.close()
            if self._journal.settings.learn and self._trainer is None:
                from satwidget.review.training import Trainer

                self._trainer = Trainer(self._journal.store, transaction, self._journal.settings, self._ranker)
                self._trainer.teach(self._journal.state, wait=True)
            return self._trainer

    def next(self, transaction: Transaction, *, wait: bool) -> StoredNote | None:
        state, now = self._journal.state, transaction.now
        held, trainer = self.held(), self.prepare()
        trained = trainer.teach(state, wait=wait and held is None) if trainer else None
        if held and is_held(held, now, self.term / 2 or timedelta.max):
            return transaction.note_at(held.note)
        others = (lease for lease in state.leases.values() if lease.reviewer != self._reviewer)
        taken = {lease.record for lease in others if is_held(lease, now, self.term)}
        choices = self._choices(transaction, taken, trained)
        position, drawn = (held.note, False) if held else next(choices, (None, False))
        if position is None:
            return None
        self._journal.append(Event("offered", self._reviewer, position, detail=holder() | _marked(drawn)))
        self._leased_at = state.revision
        return transaction.note_at(position)

    def held(self) -> LoggedEvent | None:
        """This reviewer's lease, unless its record has been dealt with, or has gone to somebody else."""
        state = self._journal.state
        lease = state.leases.get(self._reviewer)
        if lease is None or lease != max(other for other in state.leases.values() if other.record == lease.record):
            return None
        case = state.cases.get(lease.record)
        is_deferred = case is not None and case.deferred and case.standing.number < lease.number
        return (
            lease if lease.record in state.open or state.awaits(lease.record, self._reviewer) or is_deferred else None
        )

    def release(self) -> None:
        """Hand back the note on offer, if it was taken through this object."""
        if self._leased_at is None:
            return
        with self._journal.transaction(write=True):
            if (lease := self.held()) and lease.number >= self._leased_at:
                self._journal.append(Event("released", self._reviewer, lease.note))

    def turn_of(self, stored: StoredNote) -> tuple[bool, dict[str, object]]:
        """Whether the queue is offering this note, and the mark of the audit's draw if it is one."""
        state, settings = self._journal.state, self._journal.settings
        if stored.record in state.open:
            turn = state.open[stored.record]
            return turn.note == stored.position, _marked(turn.note == stored.position and turn.drawn)
        # A fixed ranking's next note may be labelled without asking for it.
        record, drawn = state.next_turn(settings.ranked, settings.total)
        in_turn = not settings.learn and not state.open and stored.top and stored.record == record
        return in_turn, _marked(in_turn and drawn)

    def phrases(self, position: int, text: str) -> "list[Phrase]":
        from satwidget.ranking import SvmRanker
        from satwidget.ranking.phrases import by_svm

        if trainer := self.prepare():
            return trainer.phrases(position, text)
        if not (settings := self._journal.settings).has_svm:
            raise SatwidgetError("These scores were made elsewhere, so the phrases behind them are not known.")
        return by_svm(SvmRanker.from_dict(settings.ranker or {}), text)

    def close(self) -> None:
        if self._trainer:
            self._trainer.stop()
        self._trainer = self._logged = None

    def _is_prepared(self) -> bool:
        settings, trainer = self._journal.settings, self._trainer
        return _basis(trainer.settings) == _basis(settings) if trainer else not settings.learn

    def _choices(
        self, transaction: Transaction, taken: set[int], trained: "Trained | None"
    ) -> Iterator[tuple[int, bool]]:
        """The positions that could be offered, best first, each with whether the audit draws it now."""
        state, settings = self._journal.state, self._journal.settings
        # An abandoned record holds up the bound.
        yield from ((turn.note, False) for turn in sorted(state.open[record] for record in state.open.keys() - taken))
        seconds = [
            vote for vote in state.unchecked.values() if vote.reviewer != self._reviewer and vote.record not in taken
        ]
        yield from ((vote.note, False) for vote in seconds if self._is_ripe(vote, transaction.now))
        record, drawn = state.next_turn(settings.ranked, settings.total)
        if record is not None:
            position = self._by_learner(record, drawn, trained)
            yield transaction.top_note(record).position if position is None else position, drawn
        deferred = [record for record, case in state.cases.items() if case.deferred and record not in taken]
        waiting = [state.cases[record] for record in [*deferred, *(vote.record for vote in seconds)]]
        if waiting:
            yield min(waiting, key=lambda case: case.events[-1].number).standing.note, False

    def _is_ripe(self, vote: LoggedEvent, now: datetime) -> bool:
        state = self._journal.state
        if any(
            event.kind == "passed" and event.reviewer == self._reviewer for event in state.cases[vote.record].events
        ):
            return False
        is_unseen = self.watched_from is None or vote.number <= self.watched_from
        return is_unseen or state.revision - vote.number >= BLIND_EVENTS or now - vote.time >= BLIND_TIME

    def _by_learner(self, record: int, drawn: bool, trained: "Trained | None") -> int | None:
        """The position to offer. `record` is what a review without a learner would offer."""
        if self._trainer is None or trained is None:
            return None
        if trained is not self._logged and trained.ranking.name:
            self._journal.append(Event("retrained", self._reviewer, detail=trained.detail))
            self._logged = trained
        if drawn:
            return self._trainer.best_note(record)
        return next((note for note, its in trained.queue if its not in self._journal.state), None)


def _marked(drawn: bool) -> dict[str, object]:
    return {"drawn": True} if drawn else {}


def _basis(settings: Settings) -> tuple[Any, ...]:
    """What a trainer is made from."""
    names = "learn", "labels", "keywords", "examples", "embeddings", "known", "additions"
    return tuple(getattr(settings, name) for name in names)
