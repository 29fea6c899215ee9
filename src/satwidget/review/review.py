"""The review that users hold."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from inspect import signature
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from satwidget.checks import as_audit, as_target
from satwidget.errors import SatwidgetError
from satwidget.files import PathName, as_path
from satwidget.notes import NoteFormat, Receipt, Source, is_table_path
from satwidget.review import frames, imports, intake
from satwidget.review.assessment import Assessor
from satwidget.review.backtest import backtest_of
from satwidget.review.journal import Journal
from satwidget.review.note import Note, load_note
from satwidget.review.offers import Offers
from satwidget.review.outlook import Outlook, outlook_of
from satwidget.review.planning import plan_of
from satwidget.review.rankers import Ranker, check_ranking
from satwidget.review.scope import Scope
from satwidget.review.settings import Settings, changes_to, check_arguments, check_reviewer
from satwidget.review.state import audit_event
from satwidget.review.status import Status, status_of
from satwidget.review.views import Views
from satwidget.stopping import Plan
from satwidget.stopping.backtesting import IN_A_ROW
from satwidget.store import Event, EventKind, StoredNote, Transaction

if TYPE_CHECKING:
    from satwidget.ranking.phrases import Phrase

LONGEST_COMMENT = 10_000


class Review(Views):
    """A chart review, kept in the file at `path`. As the last line of a cell, it shows the workbench.

    With `notes` (see `read_notes`, which also explains `columns`) it is created, unless it is there already.
    An argument that is left out keeps its stored value. A new review starts from these:

    labels: each name, and whether it is positive. {"Yes": True, "No": False}.
    reviewer: the name in the log. The account's user name.
    target, confidence: the recall to reach, and how sure to be of it. 0.8 and 0.95.
    criteria, keywords: text to show beside every note, and words to highlight in it.
    scope: a `Scope` that limits note types, dates or scores.
    reference: an earlier review with the same ranker, its file, or a labelled table.
    saturation_model: the kind of `SaturationModel` that is fitted to the reference. "polynomial".
    known: the ids of notes, or of groups, that are known to be positive from elsewhere.
    audit: the share of records to draw at random, and mix in unmarked. 0.
    learn: whether a learner orders the queue from your labels. True if the notes have text and no scores.
    examples: the ids of a few positive notes, for the learner to start from. It also starts from `keywords`.
    embeddings: the name or folder of a sentence-transformers model, for the learner to use too. False.
    ranker: a scikit-learn classifier to learn with or, if it is trained on texts already, to score the notes.
    unit: what the status calls the records. Guessed from the name of the group column.
    """

    def __init__(
        self,
        path: PathName,
        notes: Source | None = None,
        *,
        labels: Mapping[str, bool] | None = None,
        reviewer: str | None = None,
        target: float | None = None,
        confidence: float | None = None,
        criteria: str | None = None,
        keywords: Iterable[str] | None = None,
        scope: Scope | Mapping[str, Any] | None = None,
        reference: Any = None,
        saturation_model: str | None = None,
        known: Iterable[Any] | None = None,
        audit: float | None = None,
        ranker: Any = None,
        learn: bool | None = None,
        examples: Iterable[Any] | None = None,
        embeddings: PathName | bool | None = None,
        unit: str | None = None,
        **columns: Any,
    ) -> None:
        self.path = as_path(path, "The first argument, the review's own file,")
        self.reviewer = check_reviewer(reviewer)
        form = NoteFormat.from_arguments(columns, list(signature(Review).parameters)[:-1])
        given = check_arguments(
            labels=labels,
            target=target,
            confidence=confidence,
            criteria=criteria,
            keywords=keywords,
            scope=scope,
            reference=reference,
            saturation_model=saturation_model,
            known=known,
            audit=audit,
            learn=True if learn is None and examples is not None else learn,
            examples=examples,
            unit=unit,
        )
        self._ranker = Ranker.of(ranker, embeddings)
        given |= self._ranker.arguments(learn)
        _check_path(self.path, notes is not None)
        is_new = not os.path.exists(self.path)
        if is_new and notes is not None:
            intake.create_review(self.path, notes, form, given, self._ranker, self.reviewer)

        self._journal = Journal(self.path)
        self._assessor = Assessor(self._journal)
        self._offers = Offers(self.path, self._journal, self.reviewer, self._ranker)
        try:
            if not is_new:
                self._check_notes(notes, form)
            self._configure(given)
            if is_new:
                self._offers.prepare()
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"Review({self.path.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file. Every label is on disk already."""
        self._offers.close()
        self._journal.close()

    # Labelling

    def next(self, *, wait: bool = True) -> Note | None:
        """The note to read now: the same one until it is labelled or deferred. None once all are labelled.

        Deferred notes come back when the queue is empty. With `wait`, a learner that needs only a moment gets to
        see the last label first.
        """
        if self._journal.settings.learn:
            self._offers.prepare()
        with self._journal.transaction(write=True) as transaction:
            stored = self._offers.next(transaction, wait=wait)
            return None if stored is None else self._load(stored)

    def label(self, id: str, label: str, comment: str = "", *, revision: int | None = None) -> None:
        """Label a note, and with it its group, or correct its label. Returns once that is on disk.

        With the `revision` of the note as it was read, this refuses if its label has changed since.
        """
        with self._journal.transaction(write=True):
            names = dict(self._journal.settings.labels)
            if not isinstance(label, str) or label not in names:
                raise SatwidgetError(f"That is not a label of this review. Use {' or '.join(map(repr, names))}.")
            self._decide(id, label, comment, revision)

    def defer(self, id: str, comment: str = "", *, revision: int | None = None) -> None:
        """Put a note off until later. It counts as a missed positive until it is labelled."""
        self._decide(id, None, comment, revision)

    def undo(self) -> Note | None:
        """Take back your last label or deferral, and return its note. None if there is nothing to undo."""
        with self._journal.transaction(write=True) as transaction:
            last = self._journal.state.last_undoable(self.reviewer)
            if last is None:
                return None
            self._journal.append(Event("undone", self.reviewer, last.note, undoes=last.number))
            return self._load(transaction.note_at(last.note))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the calls in the block together, at its end, or none of them."""
        with self._journal.transaction(write=True):
            yield

    # Bringing more in

    def add_notes(self, notes: Source, **columns: Any) -> Receipt:
        """Rank further notes among the others. Labels stay, and the stop is worked out anew.

        The columns keep the names that the review was created with, unless you name others. Notes that it has
        already are passed over, so this may be run again.
        """
        receipt = intake.add_notes(self._journal, notes, columns, self._ranker, self.reviewer)
        self._offers.prepare()
        return receipt

    def import_labels(
        self,
        source: Source,
        *,
        id: str | None = None,
        label: str | None = None,
        meanings: Mapping[Any, str | None] | None = None,
        **options: Any,
    ) -> Receipt:
        """Take labels from a table with an `id` and a `label` column, such as a spreadsheet or an ASReview export.

        They count as found, but are no evidence about the unread records, and never replace a label made here.
        `meanings` maps the table's words to this review's labels, or to None to pass over those rows.
        For a table with a row for each group, name that column with `group=` in place of `id=`.
        """
        return imports.import_labels(self._journal, source, id, label, meanings or {}, options, self.reviewer)

    def undo_imports(self) -> int:
        """Take back every imported label, and return their number."""
        return imports.undo_imports(self._journal, self.reviewer)

    @property
    def receipt(self) -> Receipt | None:
        """What became of each row when the review was created. None for a review from format 1."""
        stored = self.settings.receipt
        return Receipt(**stored) if stored else None

    # Settings

    @property
    def target(self) -> float:
        """The recall to reach. The threshold, the share that may be left, is 1 - target."""
        with self._journal.transaction():
            return self._journal.state.target

    @target.setter
    def target(self, target: float) -> None:
        with self.transaction():
            if as_target(target) != self.target:
                self._journal.append(Event("threshold moved", self.reviewer, target=as_target(target)))

    @property
    def audit(self) -> float:
        """The share of records that are drawn at random from the unread. A change leaves the note on offer alone."""
        with self._journal.transaction():
            return self._journal.state.audit

    @audit.setter
    def audit(self, share: float) -> None:
        with self._journal.transaction(write=True) as transaction:
            if as_audit(share) != self.audit:
                # An older release would not understand the draws, so the file has to say which format it is in.
                transaction.put_settings({})
                self._journal.append(audit_event(self._journal.state, self.reviewer, as_audit(share)))

    @property
    def blind(self) -> bool:
        """Whether the widgets hide ranks and scores, as they do once an audit has been set."""
        with self._journal.transaction():
            return bool(self._journal.state.audits)

    @property
    def settings(self) -> Settings:
        """What the review was set up with."""
        with self._journal.transaction():
            return self._journal.settings

    @property
    def revision(self) -> int:
        """The number of events in the log. It grows whenever anything changes, in any program."""
        with self._journal.transaction():
            return self._journal.state.revision

    @property
    def closed(self) -> bool:
        return self._journal.closed

    # Looking up

    def note(self, id: str) -> Note:
        with self._journal.transaction() as transaction:
            return self._load(_find(transaction, id))

    def group(self, rank: int, *, limit: int | None = None) -> list[Note]:
        """The notes of the record at `rank` (from 1): the one that is offered, then the others by date."""
        with self._journal.transaction() as transaction:
            if not 1 <= rank <= self._journal.settings.total:
                raise SatwidgetError(f"Ranks run from 1 to {self._journal.settings.total:,} in this review.")
            record = self._journal.places.record_at(int(rank) - 1)
            return [self._load(stored) for stored in transaction.record_notes(record, limit)]

    def group_size(self, rank: int) -> int:
        with self._journal.transaction() as transaction:
            return transaction.record_size(self._journal.places.record_at(int(rank) - 1))

    def why(self, id: str) -> "list[Phrase]":
        """Where the phrases lie that add most to a note's score, by the learner or the review's `SvmRanker`."""
        with self._journal.transaction() as transaction:
            position = _find(transaction, id).position
            return self._offers.phrases(position, transaction.text(position) or "")

    def recent(self, count: int = 50, *, label: str | None = None, deferred: bool = False) -> list[Note]:
        """The notes decided last, latest first: all of them, those with one `label`, or the deferred."""
        with self._journal.transaction() as transaction:
            latest = (events[-1] for events in reversed(self._journal.state.decisions.values()))
            chosen = (event for event in latest if event.label == label or (label is None and not deferred))
            return [self._load(transaction.note_at(event.note)) for event in islice(chosen, count)]

    # Results

    def status(self) -> Status:
        """How far the review is, and whether it may stop."""
        return status_of(self._assessor.assess(self._offers.fault))

    def outlook(self) -> Outlook:
        """The status, with the tables that the plots and the threshold show."""
        return outlook_of(self._assessor.assess(self._offers.fault), self._pace())

    def recall_by_label(self) -> pd.DataFrame:
        """The forecast and the bound for each positive label on its own, a row a label."""
        return self._assessor.by_label()

    def plan(
        self,
        prevalence: float | None = None,
        *,
        auc: float | None = None,
        known: int | None = None,
        **budget: float | None,
    ) -> Plan:
        """What each target will cost by each proof. See `stopping.plan`, which also explains `budget`.

        Without a `prevalence`, the yield is the reference's or else that of the labels so far. The seconds per
        note are your own pace, once that is known.
        """
        if budget.get("seconds_per_note") is None:
            budget["seconds_per_note"] = self._pace() or None
        return plan_of(self._assessor.assess(), prevalence, auc, known, budget)

    def backtest(self, *, target: float | None = None, in_a_row: int | Iterable[int] = IN_A_ROW) -> pd.DataFrame:
        """Where each rule would have stopped on the part of the ranking that is read. See `stopping.backtest`."""
        with self._journal.transaction() as transaction:
            scores = transaction.record_scores()
        return backtest_of(self._assessor.assess(), scores, target, in_a_row)

    def to_frame(self, *, text: bool = False, by: str = "note") -> pd.DataFrame:
        """A row for each note, in the order of import, with the label that stands. Or `by` "group" or "patient"."""
        with self._journal.transaction() as transaction:
            notes = frames.labels_frame(
                transaction, self._journal.state, self._journal.places, dict(self.settings.labels), text
            )
        return frames.summarise(notes, by)

    def manual_labels(self) -> pd.DataFrame:
        """The notes that a person labelled here, with their text: what a ranker is trained on."""
        with self._journal.transaction() as transaction:
            return frames.manual_frame(transaction, self._journal.state, dict(self.settings.labels))

    def history(self) -> pd.DataFrame:
        """The log: a row for each event, in order."""
        with self._journal.transaction() as transaction:
            return frames.history_frame(transaction, self._journal.places)

    def export(
        self, path: PathName, *, text: bool = False, by: str = "note", format: str | None = None, cohort_id: int = 1
    ) -> list[Path]:
        """Write `to_frame` as .xlsx, .csv or .parquet, or as .json for Label Studio. Returns the files written.

        `format` may be "redcap", or "omop" for the COHORT table with the definition `cohort_id`.
        """
        from satwidget.outputs.export import export

        return export(self, path, text=text, by=by, format=format, cohort_id=cohort_id)

    def _pace(self) -> float | None:
        with self._journal.transaction():
            return self._journal.state.pace(self.reviewer)

    def _load(self, stored: StoredNote) -> Note:
        with self._journal.transaction() as transaction:
            return load_note(stored, transaction, self._journal.state, self._journal.places)

    def _decide(self, id: str, label: str | None, comment: str, revision: int | None) -> None:
        if not isinstance(comment, str) or len(comment) > LONGEST_COMMENT:
            raise SatwidgetError(f"A comment is text of at most {LONGEST_COMMENT:,} characters.")
        with self._journal.transaction(write=True) as transaction:
            stored, state = _find(transaction, id), self._journal.state
            standing = state.decision(stored.record)
            if revision is not None and revision != (standing.number if standing else 0):
                raise SatwidgetError("This note's label was changed elsewhere meanwhile. Look at it again.")
            if standing and standing.label is not None and standing.note != stored.position and not stored.top:
                raise SatwidgetError(
                    "This note's group was labelled on another of its notes. To correct that, label the top note."
                )
            in_turn, drawn = self._offers.turn_of(stored)
            detail = {"drawn": True} if drawn else None
            kind: EventKind = "deferred" if label is None else "labelled"
            self._journal.append(Event(kind, self.reviewer, stored.position, label, comment, in_turn, detail=detail))

    def _check_notes(self, notes: Source | None, form: NoteFormat) -> None:
        if notes is not None:
            with self._journal.transaction() as transaction:
                stored = transaction.notes_frame()
            intake.check_same_notes(self.path, stored, self.settings, notes, form)
        elif other := form.named().items() - self.settings.columns.items():
            raise SatwidgetError(
                f"{self.path.name} was not created with this {min(other)[0]}=. Leave it out, or pass notes= "
                "under another name for a new review."
            )

    def _configure(self, given: Mapping[str, Any]) -> None:
        # A review that is only opened takes no write lock, so a read-only copy can be looked at.
        if not changes_to(self.settings, given, set(), begun=False):
            return
        with self._journal.transaction(write=True) as transaction:
            state = self._journal.state
            changes = changes_to(self.settings, given, state.used_labels, begun=state.first_target is not None)
            check_ranking(transaction, replace(self.settings, **changes))
            transaction.put_settings(changes)
            self._journal.append(Event("configured", self.reviewer, detail=intake.loggable(changes)))
            if "target" in changes:
                self.target = changes["target"]
            if "audit" in changes:
                self.audit = changes["audit"]


def _check_path(path: Path, has_notes: bool) -> None:
    if os.path.isdir(path) or (is_table_path(path) and not os.path.exists(path)):
        raise SatwidgetError(
            f"The first argument names the review's own file, and {path.name} cannot be that. Write it like "
            'Review("study.review", notes="notes.csv").'
        )
    if not has_notes and not os.path.exists(path):
        raise SatwidgetError(f"There is no review {path.name}. Check the path, or pass notes= to create it.")


def _find(transaction: Transaction, id: object) -> StoredNote:
    stored = transaction.note_by_id(str(id))
    if stored is None:
        raise SatwidgetError("No note in this review has that id. Pass it as text, such as review.next().id.")
    if stored.record is None:
        raise SatwidgetError("That note is outside this review's scope. Review it under a wider one.")
    return stored
