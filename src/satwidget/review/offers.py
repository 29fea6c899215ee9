"""Which note is offered next, and whether a label is for the one on offer."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from satwidget.errors import SatwidgetError
from satwidget.review.journal import Journal
from satwidget.review.rankers import Ranker
from satwidget.review.settings import Settings
from satwidget.store import Event, StoredNote, Transaction

if TYPE_CHECKING:
    from satwidget.ranking.phrases import Phrase
    from satwidget.review.training import Trained, Trainer


class Offers:
    """For one reviewer. Most reviews with scores never learn, so `ranking` is imported where it is used."""

    def __init__(self, path: Path, journal: Journal, reviewer: str, ranker: Ranker) -> None:
        self._path, self._journal, self._reviewer, self._ranker = path, journal, reviewer, ranker
        self._trainer: Trainer | None = None
        self._logged: Trained | None = None

    @property
    def fault(self) -> str | None:
        return self._trainer.fault if self._trainer else None

    def prepare(self) -> "Trainer | None":
        """The trainer, if the review learns. Its features may take a minute, which needs no lock for writing."""
        with self._journal.transaction() as transaction:
            settings = self._journal.settings
            if self._trainer and _basis(self._trainer.settings) != _basis(settings):
                self.close()
            if settings.learn and self._trainer is None:
                from satwidget.review.training import Trainer

                self._trainer = Trainer(self._path, transaction, settings, self._ranker)
                self._trainer.teach(self._journal.state, wait=True)
            return self._trainer

    def next(self, transaction: Transaction, *, wait: bool) -> StoredNote | None:
        state, settings = self._journal.state, self._journal.settings
        record = state.next_record(settings.ranked, settings.total)
        if record is None:
            return None
        position = self._by_learner(record, wait) if settings.learn else None
        stored = transaction.top_note(record) if position is None else transaction.note_at(position)
        if state.offered.get(self._reviewer) != stored.position:
            self._journal.append(Event("offered", self._reviewer, stored.position))
        return stored

    def turn_of(self, stored: StoredNote) -> tuple[bool, bool]:
        """Whether the queue is offering this note, and whether that is as the audit's draw."""
        state, settings = self._journal.state, self._journal.settings
        drawn = state.drawn_record(settings.ranked)
        if settings.learn:
            in_turn = self._reviewer in state.held and state.held[self._reviewer].note == stored.position
        else:
            in_turn = stored.top and stored.record == (state.head if drawn is None else drawn)
        return in_turn, in_turn and stored.record == drawn

    def phrases(self, position: int, text: str) -> "list[Phrase]":
        from satwidget.ranking import SvmRanker
        from satwidget.ranking.phrases import by_svm

        if trainer := self.prepare():
            return trainer.phrases(position, text)
        if "terms" not in (ranker := self._journal.settings.ranker or {}):
            raise SatwidgetError("These scores were made elsewhere, so the phrases behind them are not known.")
        return by_svm(SvmRanker.from_dict(ranker), text)

    def close(self) -> None:
        if self._trainer:
            self._trainer.stop()
        self._trainer = self._logged = None

    def _by_learner(self, record: int, wait: bool) -> int | None:
        """The position to offer. `record` is what a review without a learner would offer."""
        state, trainer = self._journal.state, self.prepare()
        assert trainer is not None
        held = state.held.get(self._reviewer)
        trained = trainer.teach(state, wait=wait and held is None)
        if event := held or state.decision(record):
            return event.note
        if trained and trained is not self._logged and trained.ranking.name:
            self._journal.append(Event("retrained", self._reviewer, detail=trained.detail))
            self._logged = trained
        if state.drawn_record(self._journal.settings.ranked) is not None:
            return trainer.best_note(record)
        return next((note for note, its in (trained.queue if trained else []) if its not in state.decisions), None)


def _basis(settings: Settings) -> tuple[Any, ...]:
    """What a trainer is made from."""
    names = "learn", "labels", "keywords", "examples", "embeddings", "known", "additions"
    return tuple(getattr(settings, name) for name in names)
