"""The review that users hold."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from inspect import signature
from typing import Any, Self

from satwidget._checks import as_audit, as_target
from satwidget._files import PathName
from satwidget._labelled import LabelledNotes
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source, is_table_path
from satwidget.review import imports, intake
from satwidget.review.annotating import Annotating
from satwidget.review.assessment import Assessor
from satwidget.review.journal import Journal
from satwidget.review.labelling import Labelling
from satwidget.review.leases import LEASE_MINUTES, check_lease
from satwidget.review.offers import Offers
from satwidget.review.rankers import Ranker, check_ranking
from satwidget.review.results import Results
from satwidget.review.scope import Scope
from satwidget.review.settings import changes_to, check_arguments, check_reviewer
from satwidget.review.state import State
from satwidget.review.views import Views
from satwidget.store import Event, Store, copy_review, store_at


class Review(Labelling, Results, Annotating, Views, LabelledNotes):
    """A chart review, kept in the file at `path` or at a "postgresql://" address. In a cell, it shows the workbench.

    With `notes` (see `read_notes`, which also explains `columns`) it is created, unless it is there already.
    An argument that is left out keeps its stored value. A new review starts from these:

    - labels: each name, and whether it is positive. {"Yes": True, "No": False}.
    - reviewer: the name in the log. The account's user name.
    - target, confidence: the recall to reach, and how sure to be of it. 0.8 and 0.95.
    - criteria, keywords: text to show beside every note, and words to highlight in it.
    - scope: a `Scope` that limits note types, dates or scores.
    - reference: an earlier review with the same ranker, its file, or a labelled table.
    - saturation_model: the kind of `SaturationModel` that is fitted to the reference. "polynomial".
    - known: the ids of notes, or of groups, that are known to be positive from elsewhere.
    - audit: the share of records to draw at random, and mix in unmarked. 0.
    - double: the share of records that a second reviewer labels blind. 0.
    - fields: what to ask beside the label. Each name has a list of choices, or "number", "date", "text" or "quote".
    - terms: your own words and abbreviations for conditions. See `clinical.annotate`.
    - lease_minutes: how long a note stays with another reviewer before it may come to you. 15.
    - learn: whether a learner orders the queue from your labels. True if the notes have text and no scores.
    - examples: the ids of a few positive notes, for the learner to start from. It also starts from `keywords`.
    - embeddings: the name or folder of a sentence-transformers model, for the learner to use too. False.
    - ranker: a scikit-learn classifier to learn with or, if it is trained on texts already, to score the notes.
    - unit: what the status calls the records. Guessed from the name of the group column.
    - cards: set by `review_patients`.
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
        double: float | None = None,
        fields: Mapping[str, str | Sequence[str]] | None = None,
        terms: Mapping[str, str | None] | Iterable[str] | None = None,
        lease_minutes: float = LEASE_MINUTES,
        ranker: Any = None,
        learn: bool | None = None,
        examples: Iterable[Any] | None = None,
        embeddings: PathName | bool | None = None,
        unit: str | None = None,
        cards: Mapping[str, Any] | None = None,
        **columns: Any,
    ) -> None:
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
            double=double,
            fields=fields,
            terms=terms,
            learn=True if learn is None and examples is not None else learn,
            examples=examples,
            unit=unit,
            cards=cards,
        )
        self._ranker = Ranker.of(ranker, embeddings)
        given |= self._ranker.arguments(learn)
        term = check_lease(lease_minutes)
        with ExitStack() as opened:
            store = opened.enter_context(closing(store_at(path, "The first argument, the review's own file,")))
            #: The review's file, or None if it is in a database.
            self.path = store.path
            is_new = _check_place(store, notes is not None)
            if is_new and notes is not None:
                try:
                    intake.create_review(store, notes, form, given, self._ranker, self.reviewer)
                except SatwidgetError:
                    # A colleague who ran the same cell may have been quicker.
                    is_new = not store.exists()
                    if is_new:
                        raise
            self._journal = Journal(store)
            self._assessor = Assessor(self._journal)
            self._offers = Offers(self._journal, self.reviewer, self._ranker, term)
            opened.callback(self._offers.close)
            if not is_new:
                self._check_notes(notes, form)
            self._configure(given)
            if is_new:
                self._offers.prepare()
            opened.pop_all()

    @staticmethod
    def exists(path: PathName) -> bool:
        """Whether there is anything at this path or address yet."""
        with closing(store_at(path, "The review's own file")) as store:
            return store.exists()

    def __repr__(self) -> str:
        return f"Review({self.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file, and of the note on offer. Every label is on disk already."""
        # A lease that cannot be handed back lapses by itself.
        with suppress(SatwidgetError):
            self.release()
        self._offers.close()
        self._journal.close()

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
        with self.transaction():
            if as_audit(share) != self.audit:
                self._journal.append(self._journal.state.audit_event(self.reviewer, as_audit(share)))

    @property
    def blind(self) -> bool:
        """Whether the widgets hide ranks and scores, as they do once an audit has been set, or in a double review."""
        with self._journal.transaction():
            return bool(self._journal.state.audits or self._journal.settings.double)

    def copy_to(self, destination: PathName) -> None:
        """Copy the whole review to a new file, or to a PostgreSQL address. The two then go their own ways."""
        with closing(store_at(destination, "The destination")) as copy:
            if copy.exists():
                raise SatwidgetError(f"{copy.name} is there already. Copy to another name.")
            with progress("Copying") as advance, self._journal.transaction() as source, copy.create() as target:
                copy_review(source, target, advance)

    def _check_notes(self, notes: Source | None, form: NoteFormat) -> None:
        if notes is not None:
            with self._journal.transaction() as transaction:
                stored = transaction.notes_frame()
            intake.check_same_notes(self.name, stored, self.settings, notes, form)
        elif other := form.named().items() - self.settings.columns.items():
            raise SatwidgetError(
                f"{self.name} was not created with this {min(other)[0]}=. Leave it out, or pass notes= "
                "under another name for a new review."
            )

    def _configure(self, given: Mapping[str, Any]) -> None:
        # A review that is only opened takes no write lock, so a read-only copy can be looked at.
        if not changes_to(self.settings, given, State()):
            return
        with self._journal.transaction(write=True) as transaction:
            changes = changes_to(self.settings, given, self._journal.state)
            check_ranking(transaction, replace(self.settings, **changes))
            transaction.put_settings(changes)
            self._journal.append(Event("configured", self.reviewer, detail=intake.loggable(changes)))
            if "target" in changes:
                self.target = changes["target"]
            if "audit" in changes:
                self.audit = changes["audit"]


def _check_place(store: Store, has_notes: bool) -> bool:
    """Returns whether the review is new."""
    is_new = not store.exists()
    if store.path and (os.path.isdir(store.path) or (is_table_path(store.path) and is_new)):
        raise SatwidgetError(
            f"The first argument names the review's own file, and {store.name} cannot be that. Write it like "
            'Review("study.review", notes="notes.csv").'
        )
    if is_new and not has_notes:
        raise SatwidgetError(f"There is no review {store.name}. Check the path, or pass notes= to create it.")
    return is_new
