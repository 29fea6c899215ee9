"""One reviewer's open review. Each request opens its transaction here, and passes it down.

Nothing slow runs inside one, since colleagues wait for it. Slow work comes before, on pages of notes, or after, on a
snapshot.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from weakref import WeakMethod, WeakValueDictionary

import pandas as pd

from satwidget._checks import as_audit, as_count, as_depth, as_target
from satwidget._files import PathName
from satwidget._labelled import LabelledNotes
from satwidget._progress import progress, tell
from satwidget._wording import listed
from satwidget.clinical import Annotation
from satwidget.errors import SatwidgetError
from satwidget.notes import Receipt, Source
from satwidget.notes.markups import unpacked
from satwidget.review.annotations import problems, saving
from satwidget.review.annotations.standoff import read_standoff
from satwidget.review.annotations.versions import Versions
from satwidget.review.chart.charts import Chart
from satwidget.review.chart.pages import Page, page_for
from satwidget.review.chart.passages import Passages, Place
from satwidget.review.chart.search import Searcher
from satwidget.review.codebook.editor import Editor
from satwidget.review.codebook.withdrawing import Extent, extent_of, withdraw
from satwidget.review.evidence.assessment import Assessor
from satwidget.review.evidence.backtest import backtest_review
from satwidget.review.intake import configuring, labels
from satwidget.review.intake.adding import Addition
from satwidget.review.intake.amending import Change
from satwidget.review.intake.arguments import check_arguments
from satwidget.review.intake.cards import less_checked_patients
from satwidget.review.intake.comparing import Comparison, check_same_columns, check_same_notes
from satwidget.review.intake.creating import Setup
from satwidget.review.intake.drawing import check_same_predictions
from satwidget.review.intake.keeping import KeptCells
from satwidget.review.intake.rankers import Ranker
from satwidget.review.intake.rescoring import Rescoring
from satwidget.review.log.copying import copy_review
from satwidget.review.log.log import Log
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.prereading.prereader import Prereader
from satwidget.review.queue import labelling
from satwidget.review.queue.choosers import Chooser, IdleChooser
from satwidget.review.queue.copies import Copies
from satwidget.review.queue.labelling import Answer
from satwidget.review.queue.purging import purge_cache
from satwidget.review.queue.sampler import Sampler
from satwidget.review.queue.scheduler import Scheduler
from satwidget.review.results import frames, notes, team
from satwidget.review.results.grouping import summarise
from satwidget.review.results.notes import Note, note_for
from satwidget.review.results.report_data import ReportData
from satwidget.review.results.summary import Summary
from satwidget.review.sampling import Sampling
from satwidget.stopping.backtesting import IN_A_ROW
from satwidget.stopping.design import AuditMode
from satwidget.store import store_at
from satwidget.store.answers import answer_count
from satwidget.store.withdrawn import is_withdrawn
from satwidget.tables.cells import among

if TYPE_CHECKING:
    from satwidget.ranking.phrases import Phrase

Result = TypeVar("Result")


class Wanted(Enum):
    """What a pane asks for."""

    NEXT = auto()
    DISPUTE = auto()
    #: Nobody has pressed a key for a while. In a team, that keeps a note only until a colleague takes it.
    NEXT_WHILE_AWAY = auto()


@dataclass(frozen=True, repr=False)
class Offer:
    """The note to read now, as of a revision of the review."""

    revision: int
    page: Page | None
    #: Why there is none, and whether asking again may bring one.
    why_none: str = ""
    may_retry: bool = False


class _Choice(NamedTuple):
    """The position of the note to read now. Without one, the rest is as in an `Offer`."""

    position: int | None
    why_none: str = ""
    may_retry: bool = False


class Workspace(LabelledNotes):
    def __init__(self, log: Log, reviewer: str, ranker: Ranker, lease_term: timedelta) -> None:
        with log.transaction() as transaction:
            reviewer = transaction.state.decisions.as_spelt_before(reviewer)
        self.reviewer, self.name, self.path = reviewer, log.store.name, log.store.path
        #: The same for all workspaces of one reviewer on one review.
        self.key = self.path or self.name, reviewer
        #: How often it has been put to rest. See `_rest_earlier`.
        self.rests = 0
        self._log, self._paged, self._ranker = log, PagedNotes(log), ranker
        self._scheduler, self._chooser, self._assessor = Scheduler(reviewer, lease_term), Chooser(), Assessor()
        self._sampler = Sampler(reviewer, self._assessor)
        self.searcher = Searcher(log, reviewer)
        self.sampling = Sampling(log, reviewer)
        self.editor = Editor(log, reviewer, self._scheduler.release)
        self._serial = next(_serials)
        _workspaces[self._serial] = self
        self._rest_earlier(spare=1)
        # Weakly, so that a review that nobody refers to any more is freed at once.
        forget = WeakMethod(self._forget_withdrawn)
        log.after_withdrawal = lambda: (method := forget()) and method()
        if self.settings.withdrawals:
            self._forget_withdrawn()

    # Opening and closing

    def reopen_with(self, setup: Setup) -> None:
        """Check that the notes are the stored ones, and apply the settings that differ."""
        with self._log.transaction() as transaction:
            settings, damage = transaction.settings, transaction.damage
        setup.ranker.check_model(settings.embeddings)
        if setup.predictions and not settings.sample:
            raise SatwidgetError(f"{self.name} is there already, and is no validation. Give the new one another name.")
        if "patients" in setup.settings:
            setup = less_checked_patients(self.name, setup, settings, self._paged)
        if setup.notes is None:
            check_same_columns(self.name, settings, setup.form)
            given = pd.DataFrame()
        else:
            comparison = Comparison(setup.notes, setup.form, settings, self._paged)
            check_same_notes(self.name, comparison)
            if setup.predictions:
                check_same_predictions(self.name, setup.predictions, comparison, settings)
            given = setup.shown(comparison.kept_of_stored())
        kept = KeptCells.of(given, settings, self._paged, overwrite=True)

        def apply(transaction: LogTransaction) -> None:
            if change := configuring.to_apply(transaction, self.reviewer, setup.settings)[0]:
                configuring.configure(transaction, self.reviewer, change)
            kept.write(transaction, self.reviewer)

        if damage:
            tell(damage)
            return
        # A review that is only opened takes no write lock, so a read-only copy can be looked at.
        with self._log.transaction() as transaction:
            change, stale = configuring.to_apply(transaction, self.reviewer, setup.settings)
        if kept.columns or change:
            self._log.write(apply)
        if stale:
            names = listed(list(dict.fromkeys(f"{name.removesuffix('_against')}=" for name in stale)))
            tell(f"{self.name} has been changed since this cell was written, so its {names} had no effect.")
        for remark in kept.remarks(self.name, settings, setup.form):
            tell(remark)

    def prepare(self) -> None:
        """Make the learner or the reference, if the review has one and it is not up to date. That may take minutes."""
        if not self._assessor.is_ready_for(settings := self.settings):
            with progress("Fitting the reference"):
                self._assessor.assess(self.summary().snapshot)
        if self._chooser.fits(settings):
            return
        self._drop_learner()
        if not settings.order.is_fixed:
            self._start_learner(settings)

    @progress("Preparing the learner")
    def _start_learner(self, settings: Settings) -> None:
        # The learner is slow to load, and most reviews with scores never learn.
        from satwidget.review.queue.learners import learner_for
        from satwidget.review.queue.training import LearningChooser

        self._rest_earlier(spare=0)
        if (live := learner_for(self._log, self._ranker)) is None:
            self._chooser = IdleChooser(settings)
            return
        chooser = LearningChooser(live)
        with self._log.transaction() as transaction:
            chooser.follow(transaction.state, at_once=True)
        chooser.wait()
        self._chooser = chooser

    def caught_up(self) -> Chooser:
        """The chooser, once it has taken in every label and answer so far."""
        self.prepare()
        with self._log.transaction() as transaction:
            self._chooser.follow(transaction.state, at_once=True)
        self._chooser.catch_up()
        return self._chooser

    @property
    def ranker_remark(self) -> str | None:
        return self._chooser.remark

    @property
    def prereader(self) -> Prereader:
        return Prereader(self._log, self.reviewer, self.caught_up)

    @property
    def closed(self) -> bool:
        return self._log.closed

    def close(self) -> None:
        # A lease that cannot be handed back lapses by itself.
        with suppress(SatwidgetError):
            self.release()
        self._drop_learner()
        self.searcher.rest()
        self._log.close()

    def _rest_earlier(self, spare: int) -> None:
        """Free what this reviewer's earlier workspaces on this review hold, all but the latest `spare`.

        A notebook keeps the `Review` of every run of a cell. One that is used again wakes by itself.
        """
        # Unlike values(), this cannot be upset by another thread that opens a review.
        everyone = (reference() for reference in _workspaces.valuerefs())
        alive = [one for one in everyone if one and one.key == self.key and not one.closed]
        earlier = [one for one in reversed(alive) if one._serial < self._serial]
        for workspace in earlier[spare:]:
            if workspace._log.free_unless_busy():
                workspace._drop_learner()
                workspace.searcher.rest()
                workspace._assessor.forget()
                workspace.rests += 1

    def _drop_learner(self) -> None:
        self._chooser.stop()
        self._chooser = Chooser()

    def _forget_withdrawn(self) -> None:
        """Let go of all that was made from the notes, in memory and on this computer. The next use makes it again."""
        self._drop_learner()
        self.searcher.rest(wait=False)
        # The request that noticed has been saved already, and the next opening tries again.
        with suppress(SatwidgetError):
            purge_cache(self._log.store)

    # A user's own transactions

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        if write:
            self._prepare_for_block()
        with self._log.transaction(write=write):
            yield

    def atomically(self, act: Callable[[], Result]) -> Result:
        if not callable(act):
            raise SatwidgetError("atomically takes a function without arguments, such as lambda: review.undo().")
        self._prepare_for_block()
        return self._log.write(lambda _: act())

    def _prepare_for_block(self) -> None:
        """A `next` in the block would make the learner under the lock. Only that call needs to hear of a failure."""
        with suppress(SatwidgetError):
            self.prepare()

    # Settings

    @property
    def settings(self) -> Settings:
        with self._log.transaction() as transaction:
            return transaction.settings

    @property
    def revision(self) -> int:
        with self._log.transaction() as transaction:
            return transaction.revision

    @property
    def target(self) -> float:
        with self._log.transaction() as transaction:
            return transaction.state.target

    @property
    def depth(self) -> int | None:
        with self._log.transaction() as transaction:
            return transaction.state.depth

    @property
    def audit(self) -> AuditMode:
        with self._log.transaction() as transaction:
            return transaction.state.mixing.mode

    def set_target(self, target: object) -> int:
        """Returns the revision that has it."""
        return self._log.write(partial(configuring.set_target, reviewer=self.reviewer, target=as_target(target)))

    def set_depth(self, depth: object) -> int:
        """Returns the revision that has it."""
        return self._log.write(partial(configuring.set_depth, reviewer=self.reviewer, depth=as_depth(depth)))

    def set_audit(self, mode: object) -> None:
        self._log.write(partial(configuring.set_audit, reviewer=self.reviewer, mode=as_audit(mode)))

    def set_known(self, ids: object) -> None:
        self._log.write(
            partial(configuring.configure, reviewer=self.reviewer, change=Change(check_arguments(known=ids)))
        )

    def withdrawal(self, notes: Iterable[Any] | None, patients: Iterable[Any] | None) -> Extent:
        with self._log.transaction() as transaction:
            return extent_of(transaction, notes, patients)

    def withdraw(self, notes: Iterable[Any] | None, patients: Iterable[Any] | None) -> int:
        return withdraw(self._log, self.reviewer, notes, patients)

    # The queue

    def next(self, *, wait: bool) -> Note | None:
        def take(transaction: LogTransaction, wait: bool) -> list[Note | None]:
            """Empty if no choice can be made yet."""
            transaction.check_undamaged()
            choice = self._choose(transaction, Wanted.NEXT, wait=wait)
            return [self._note_at(transaction, choice.position)] if choice else []

        taken = self._log.write(partial(take, wait=wait))
        while not taken:
            self.prepare()
            if wait:
                self._chooser.wait()
            taken = self._log.write(partial(take, wait=False))
        return taken[0]

    def offer(self, wanted: Wanted) -> Offer:
        """The note for a pane."""
        while (offer := self._log.write(partial(self._offer, wanted=wanted))) is None:
            self.prepare()
        return offer

    def decide(self, answer: Answer) -> None:
        self._log.write(lambda transaction: labelling.decide(transaction, self.reviewer, answer))

    def decide_and_offer(self, answer: Answer, wanted: Wanted) -> Offer:
        """A key press: one commit has both the decision and the lease on the next note."""

        def press(transaction: LogTransaction) -> Offer | None:
            labelling.decide(transaction, self.reviewer, answer, adjudicating=wanted is Wanted.DISPUTE)
            return self._offer(transaction, wanted)

        return self._log.write(press) or self.offer(wanted)

    def undo(self) -> Note | None:
        return self._log.write(
            lambda transaction: self._note_at(transaction, labelling.undo(transaction, self.reviewer))
        )

    def undo_and_offer(self, wanted: Wanted) -> tuple[Page | None, Offer]:
        def press(transaction: LogTransaction) -> tuple[Page | None, Offer | None]:
            page = self._page_at(transaction, labelling.undo(transaction, self.reviewer))
            return page, self._offer(transaction, wanted)

        page, offer = self._log.write(press)
        return page, offer or self.offer(wanted)

    def release(self) -> None:
        if self._scheduler.leased_at is not None:
            self._log.write(self._scheduler.release)

    def watch_counts(self) -> None:
        """From now on a widget shows this reviewer the counts, and so whether each new label is positive."""
        if self._scheduler.watched_from is None:
            self._scheduler.watched_from = self.revision

    def _offer(self, transaction: LogTransaction, wanted: Wanted) -> Offer | None:
        """None if `prepare` has to run first."""
        if (choice := self._choose(transaction, wanted)) is None:
            return None
        page = self._page_at(transaction, choice.position)
        return Offer(transaction.revision, page, choice.why_none, choice.may_retry)

    def _choose(self, transaction: LogTransaction, wanted: Wanted, *, wait: bool = False) -> _Choice | None:
        """None if `prepare` has to run first or, with `wait`, the learner needs a moment to see the last label."""
        scheduler, chooser, state, settings = self._scheduler, self._chooser, transaction.state, transaction.settings
        if damage := transaction.damage:
            return _Choice(None, damage)
        if wanted is Wanted.DISPUTE:
            disputes = notes.disputed(transaction, self.reviewer, 1)
            return _Choice(disputes[0].position if disputes else None, "No dispute is open.")
        if wanted is Wanted.NEXT_WHILE_AWAY and scheduler.has_colleagues(transaction):
            if lease := scheduler.held(state):
                return _Choice(lease.note)
            return _Choice(None, "You were away, so your note went back to the team.", may_retry=True)
        if not (chooser.fits(settings) and self._assessor.is_ready_for(settings)):
            return None
        chooser.follow(state, at_once=wait)
        if wait and chooser.is_worth_waiting_for() and not scheduler.held(state):
            return None
        if (position := scheduler.next(transaction, self._sampler, chooser)) is not None:
            return _Choice(position)
        if scheduler.waits_for_others(transaction):
            return _Choice(None, "All that is left is with other reviewers.", may_retry=True)
        if settings.sample:
            return _Choice(None, f"All {settings.unit} of the sample are labelled. You can enlarge it under Plan.")
        unless = ", or belong to a patient who is found" if settings.finds_patients else ""
        return _Choice(None, f"All {settings.unit} are labelled{unless}.")

    def _note_at(self, transaction: LogTransaction, position: int | None) -> Note | None:
        return None if position is None else note_for(transaction, self.reviewer, transaction.tables.note_at(position))

    def _page_at(self, transaction: LogTransaction, position: int | None) -> Page | None:
        return None if position is None else page_for(transaction, self.reviewer, transaction.tables.note_at(position))

    # Looking notes up

    def note(self, id: str) -> Note:
        with self._log.transaction() as transaction:
            return note_for(transaction, self.reviewer, transaction.find_note(id))

    def page(self, id: str) -> Page:
        with self._log.transaction() as transaction:
            return page_for(transaction, self.reviewer, transaction.find_note(id))

    def page_at_rank(self, rank: int) -> Page:
        """For a click on a plot, whose point gives the record's label away."""
        with self._log.transaction() as transaction:
            record = notes.record_at(transaction, rank)
            if transaction.state.decisions.awaits(record, self.reviewer):
                raise SatwidgetError("That record may come to you for its blind second label, so it cannot be opened.")
            if record in transaction.state.settling.withdrawn:
                raise SatwidgetError("That record was withdrawn from this review.")
            standing = transaction.state.decisions.standing(record)
            stored = transaction.tables.note_at(standing.note) if standing else transaction.tables.top_note(record)
            return page_for(transaction, self.reviewer, stored)

    def group(self, rank: int, limit: int | None) -> list[Note]:
        limit = None if limit is None else as_count(limit, "limit")
        with self._log.transaction() as transaction:
            stored = transaction.tables.record_notes(notes.record_at(transaction, rank), limit)
            return [note_for(transaction, self.reviewer, note) for note in stored]

    def chart(self, id: str) -> Chart:
        with self._log.transaction() as transaction:
            return Chart.of(transaction, self.reviewer, id)

    def search_chart(self, id: str, passages: Passages) -> Iterator[tuple[str, list[Place]]]:
        """See `Chart.search`."""
        chart, chooser = self.chart(id), self._chooser
        return chart.search(passages, self._paged.texts, chooser if chooser.fits(chart.settings) else Chooser())

    def copies(self, id: str) -> Copies:
        with self._log.transaction() as transaction:
            return Copies.of(transaction, self.reviewer, transaction.find_note(id))

    def recent(self, count: int, label: str | None, deferred: bool) -> tuple[list[Note], bool]:
        """The notes decided last, and whether a widget has to hide their ranks."""
        with self._log.transaction() as transaction:
            stored = notes.recent(transaction, self.reviewer, count, label, deferred)
            return [note_for(transaction, self.reviewer, note) for note in stored], transaction.is_blind

    def disputes(self, count: int | None) -> list[Note]:
        with self._log.transaction() as transaction:
            return [
                note_for(transaction, self.reviewer, note) for note in notes.disputed(transaction, self.reviewer, count)
            ]

    def why(self, id: str) -> "list[Phrase]":
        self.prepare()
        with self._log.transaction() as transaction:
            settings, position = transaction.settings, transaction.find_note(id).position
            text = transaction.texts_at([position])[0]
        return self._chooser.phrases(settings, position, text or "")

    # Bringing more in

    def add_notes(self, source: Source, columns: Mapping[str, Any]) -> Receipt:
        settings = self.settings
        addition = Addition(source, columns, settings, self._paged)
        if len(addition.new):
            if settings.ranker:
                addition.score_with(self._ranker)
            numbered = addition.numbered()
            self._log.write(lambda transaction: addition.write(transaction, self.reviewer, numbered))
            self.prepare()
        elif addition.kept.columns:
            self._log.write(lambda transaction: addition.kept.write(transaction, self.reviewer))
        return addition.receipt()

    def replace_scores(self, source: Any, options: Mapping[str, Any]) -> Receipt:
        rescoring = Rescoring(source, options, self.settings, self._paged)
        if rescoring.changes_any:
            self._log.write(lambda transaction: rescoring.write(transaction, self.reviewer))
            self.prepare()
        return rescoring.receipt

    def import_labels(self, source: Source, request: labels.Request, *, trusted: object) -> Receipt:
        if not isinstance(trusted, bool):
            raise SatwidgetError("trusted must be True or False.")
        settings = self.settings
        stored = self._paged.frame(["id", "group", "date", "record", "top", "checksum"], with_withdrawn=True)
        stored = stored.assign(record=stored["record"].mask(is_withdrawn(stored)))
        table = labels.read_labels(source, request, self.reviewer, settings, stored, self._paged.texts)
        return self._log.write(
            lambda transaction: labels.import_labels(transaction, self.reviewer, table, trusted=trusted)
        )

    def undo_imports(self) -> int:
        return self._log.write(lambda transaction: labels.undo_imports(transaction, self.reviewer))

    # Results

    def summary(self) -> Summary:
        with self._log.transaction() as transaction:
            return self._summary(transaction)

    def backtest(self, target: float | None = None, in_a_row: Any = IN_A_ROW) -> tuple[pd.DataFrame, Summary]:
        """The table, and the moment that it is of."""
        with self._log.transaction() as transaction:
            transaction.settings.check_is_search("has no stopping rule to test")
            summary, scores = self._summary(transaction), transaction.record_scores()
        return backtest_review(summary.assessment, scores, target, in_a_row), summary

    def report_data(self) -> ReportData:
        with self._log.transaction() as transaction:
            events = transaction.events(transaction.tables.events_from(0))
            summary, now, count = self._summary(transaction), transaction.now, transaction.tables.note_count()
            answered = {reading: answer_count(transaction.tables, reading) for reading in transaction.state.readings}
        return ReportData(summary, now, list(events), count, answered)

    def to_frame(self, *, text: bool = False, by: str = "note", blind: bool | None = False) -> pd.DataFrame:
        return summarise(self.note_table(text=text, blind=blind), by)

    def note_table(self, *, text: bool = False, blind: bool | None = False) -> frames.NoteTable:
        snapshot, stored = self._with_all_notes()
        kept = self._paged.kept_columns(snapshot.settings.kept, stored.index)
        return frames.note_table(
            snapshot, stored, kept, self._paged.texts if text else None, self._hidden(snapshot, blind)
        )

    def manual_labels(self, *, blind: bool | None = False) -> pd.DataFrame:
        snapshot, stored = self._with_all_notes()
        return frames.manual_frame(snapshot.without(self._hidden(snapshot, blind)), stored, self._paged.texts)

    def history(self, *, blind: bool | None = False) -> pd.DataFrame:
        with self._log.transaction() as transaction:
            rows, ids, snapshot = (
                transaction.tables.events_from(0),
                transaction.tables.logged_ids(),
                transaction.snapshot(),
            )
        return frames.history_frame(rows, ids, snapshot.ranks, set(self._hidden(snapshot, blind)))

    def double_labels(self, *, blind: bool | None = False) -> pd.DataFrame:
        with self._log.transaction() as transaction:
            snapshot, ids = transaction.snapshot(), transaction.tables.logged_ids()
        return team.double_labels(snapshot.without(self._hidden(snapshot, blind)), ids)

    def files_to_keep(self) -> list[Path]:
        """The review's own file and all that was imported, which no output may replace."""
        return [*filter(None, [self.path]), *map(Path, self.settings.sources)]

    def copy_to(self, destination: PathName) -> None:
        with closing(store_at(destination, "The destination")) as store:
            copy_review(self._log, store)

    def _summary(self, transaction: LogTransaction) -> Summary:
        readers = self._scheduler.readers(transaction)
        return Summary(transaction.snapshot(), self.reviewer, readers, self._chooser.remark, self._assessor)

    def _hidden(self, snapshot: Snapshot, blind: bool | None) -> list[int]:
        """The records that await this reviewer's second label, if a table is to be `blind`. See `Review.to_frame`."""
        if blind not in (True, False, None):
            raise SatwidgetError("blind must be True or False, or be left out.")
        hidden = snapshot.hidden_from(self.reviewer)
        if blind is None and hidden:
            with self._log.transaction() as transaction:
                if blind := self._scheduler.is_second_reviewer(transaction):
                    tell(f"{len(hidden):,} label(s) are hidden, as they await your second. blind=False shows them.")
        return hidden if blind else []

    def _with_all_notes(self) -> tuple[Snapshot, pd.DataFrame]:
        settings = self.settings
        stored = self._paged.frame()
        with self._log.transaction() as transaction:
            transaction.check_no_notes_added(settings)
            return transaction.snapshot(), stored

    # Annotations

    def versions(self, id: str) -> Versions:
        with self._log.transaction() as transaction:
            return Versions.of(transaction, transaction.find_note(id))

    def annotated(self, *, by_several: bool = False) -> Iterator[Versions]:
        """Those of each note that anybody has annotated, a note to a transaction."""
        with self._log.transaction() as transaction:
            edited = transaction.state.annotations.items()
            positions = [position for position, edits in edited if len(edits) > 1 or not by_several]
        for position in positions:
            with self._log.transaction() as transaction:
                versions = Versions.of(transaction, transaction.tables.note_at(position))
            yield versions

    def finished_ids(self) -> set[str]:
        """The ids of the notes whose annotation this reviewer has finished."""
        with self._log.transaction() as transaction:
            own = ((note, edits.get(self.reviewer)) for note, edits in transaction.state.annotations.items())
            return {transaction.tables.note_at(note).id for note, edits in own if edits and edits[-1].confirmed}

    def top_ids(self, count: int) -> list[str]:
        """The ids of the top notes of the first records."""
        with self._log.transaction() as transaction:
            withdrawn = transaction.state.settling.withdrawn
            records = (record for record in range(transaction.settings.total) if record not in withdrawn)
            return [transaction.tables.top_note(record).id for record in itertools.islice(records, count)]

    def chosen_notes(self, ids: Any) -> pd.DataFrame:
        return problems.chosen_notes(self._paged.frame(), ids)

    def first_notes(self, patients: "pd.Series[str]") -> Iterator[tuple[str, str, str | None]]:
        """The patient, id and text of the first note imported, in scope or not: of anybody, and of each of these."""
        firsts = self._paged.frame(["id", "patient"]).dropna().drop_duplicates("patient")
        firsts = firsts[among(firsts["patient"], patients) | (firsts.index == firsts.index[0])]
        return zip(firsts["patient"], firsts["id"], self._paged.texts(firsts.index.tolist()), strict=True)

    def markups(self, positions: Sequence[int]) -> Iterator[str | None]:
        """The RTF or HTML that each note was rendered from, if it was and that is kept."""
        return (None if markup is None else unpacked(markup) for markup in self._paged.markups(positions))

    def save_annotation(self, id: str, annotation: Annotation, *, finish: bool, ruling: bool) -> Versions:
        return self._log.write(
            lambda transaction: saving.save(transaction, self.reviewer, id, annotation, finish=finish, ruling=ruling)
        )

    def import_annotations(self, folder: PathName, annotator: str, *, finish: bool) -> int:
        found = list(read_standoff(folder, lambda id: self.versions(id).text))

        def save_all(transaction: LogTransaction) -> int:
            with transaction.all_or_nothing():
                for id, one in found:
                    saving.save(transaction, annotator, id, one, finish=finish or one.confirmed, ruling=False)
            return len(found)

        return self._log.write(save_all)


_serials = itertools.count()
#: Those of this process, in the order in which they were opened.
_workspaces: WeakValueDictionary[int, Workspace] = WeakValueDictionary()
