"""`Review`, the class that users hold: its signatures and their documentation. `Workspace` does the work.

Widgets and outputs load slow libraries, so each is imported by the methods that need it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from difflib import get_close_matches
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import pandas as pd

from satwidget._checks import as_count
from satwidget._files import PathName
from satwidget._labelled import LabelledNotes
from satwidget._progress import progress
from satwidget.agreement import Agreement
from satwidget.answers import Answers
from satwidget.clinical import Annotation
from satwidget.clinical.agreement import AnnotatorAgreement
from satwidget.clinical.vocabulary import Vocabulary
from satwidget.codebook import Codebook
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source
from satwidget.prereading.answers import Reader
from satwidget.review import opening
from satwidget.review.annotations import problems
from satwidget.review.annotations.versions import vocabulary_of
from satwidget.review.chart.search import Filters, Search
from satwidget.review.evidence.curves import Outlook
from satwidget.review.evidence.status import Status
from satwidget.review.intake.arguments import check_reviewer
from satwidget.review.intake.creating import Cards
from satwidget.review.intake.labels import Request
from satwidget.review.intake.rankers import Ranker
from satwidget.review.intake.scope import Scope
from satwidget.review.log.events import Adjudicated, Deferred, Labelled
from satwidget.review.log.settings import Settings, thawed
from satwidget.review.prereading.running import Outcome
from satwidget.review.queue.labelling import Answer
from satwidget.review.queue.leases import LEASE_MINUTES, check_lease
from satwidget.review.results.notes import Note
from satwidget.sample import Sample
from satwidget.stopping import Plan
from satwidget.stopping.backtesting import IN_A_ROW
from satwidget.stopping.design import AuditMode

if TYPE_CHECKING:
    from satwidget.matching.cards import Card
    from satwidget.ranking.phrases import Phrase
    from satwidget.widgets import Annotator, Part, ReviewWidget

Result = TypeVar("Result")
Values = Mapping[str, Any] | None

#: Without ids, the annotator shows the top notes of this many records.
NOTES_TO_ANNOTATE = 1000
_SETTABLE = ("target", "depth", "audit")


class _CannotSetError(SatwidgetError, AttributeError):
    """An assignment to a review that would have had no effect."""


@LabelledNotes.register
class Review:
    """A chart review, kept in one file or one PostgreSQL schema. As a cell's last line, it shows the workbench.

    With `notes`, the review is created unless it is there already. When it is reopened, an argument that is left out
    keeps its stored value, so the defaults below are those of a new review. An argument never takes back a change
    that was made in the `codebook`, or by a colleague. The examples of the methods go on from the `review` of the
    example here.

    Parameters
    ----------
    path : str or path
        The review's own file, or a "postgresql://" address.
    notes : path, list of paths or DataFrame, optional
        The notes, in any form that `read_notes` takes. Given again, they are checked against the stored ones.
    labels : dict of str to bool, default {"Yes": True, "No": False}
        Each label, and whether it is positive. They take the keys 1, 2, 3 and so on, in this order.
    reviewer : str, optional
        Your name in the log. The default is the JupyterHub user, or else the account's name.
    target : float, default 0.8
        The recall to reach.
    confidence : float, default 0.95
        How sure to be of that. It cannot change later.
    criteria : str, optional
        What a positive is, in words. It shows beside every note, and a learner without scores starts from it.
    keywords : list of str or dict, optional
        Words or phrases to mark in every note. A learner starts from them, too. To mark some as speaking against a
        positive label, write ``{"for": [...], "against": [...]}``.
    find : {"records", "patients"}, default "records"
        What the stop counts. With "patients", which needs ``patient=``, a positive note settles its patient and a
        negative one only itself. It cannot change later.
    scope : Scope or dict, optional
        Limits on note type, date and score. It cannot change later.
    reference : Review, path or DataFrame, optional
        An earlier review with the same ranker, or its labelled table. It predicts the yield from the start.
    saturation_model : str, default "polynomial"
        The kind of `saturation.SaturationModel` that is fitted to the reference.
    known : list of ids, optional
        Notes or groups that are known from elsewhere to be positive. They can be given until the audit first draws,
        and cannot change once labelling has begun.
    audit : "auto" or float, default "auto"
        With "auto", records come in ranked order while that pays, and are then drawn at random, unmarked. A number is
        the share of records to draw throughout. With 0 none is, so only known cases or a full count can confirm.
    depth : int, optional
        How many records from the top the stop is about. Nothing is then proven below them. The default is all.
    double : float, default 0
        The share of records that a second reviewer labels blind.
    fields : dict, optional
        What to ask beside the label. Each name has a list of choices, or "number", "date", "text" or "quote", or a
        dict with its `kind` or `choices` and any of `required`, `min`, `max`, `partial`, `several`, `not_documented`
        and `repeats`.
    terms : dict or list, optional
        Your own words and abbreviations for conditions. See `clinical.annotate`.
    cues, headings : dict, optional
        Your own words and headings that give a condition its status. See `clinical.annotate`.
    lease_minutes : float, default 15
        How long a note stays with another reviewer before it may come to you.
    ranker : scikit-learn classifier or path, optional
        An untrained one is used to learn the order. One that is trained on texts, or a saved `SvmRanker`, scores the
        notes.
    learn : bool, optional
        Whether a learner orders the queue from your labels. The default is True if the notes have text and no scores.
    examples : list of ids, optional
        A few positive notes for the learner to start from.
    embeddings : str, path or False, default False
        The name or the folder of a sentence-transformers model, for the learner to use too. A name is downloaded.
        The notes are embedded in the background.
    unit : str, optional
        What the status calls the records, such as "admissions". The default follows the name of the group column.
    cards : optional
        For `review_patients` to pass.
    **columns
        The names of the notes' columns, as ``id=``, ``text=``, ``score=``, ``group=``, ``patient=``, ``date=`` and
        ``kind=``, further ones to show and export as ``keep=``, and how to read the file. See `read_notes`.

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = sw.demo.cohort(encounters=200)
    >>> review = sw.Review("seizures.review", notes, group="encounter_id", date="date", reviewer="AB")
    >>> note = review.next()
    >>> review.label(note.id, "Yes")
    >>> review.status().found
    1
    >>> review.close()
    """

    @progress("Opening the review")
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
        keywords: Iterable[str] | Mapping[str, Any] | None = None,
        find: str | None = None,
        scope: Scope | Mapping[str, Any] | None = None,
        reference: Any = None,
        saturation_model: str | None = None,
        known: Iterable[Any] | None = None,
        audit: AuditMode | None = None,
        depth: int | None = None,
        double: float | None = None,
        fields: Mapping[str, str | Sequence[str] | Mapping[str, Any]] | None = None,
        terms: Mapping[str, str | None] | Iterable[str] | None = None,
        cues: Mapping[str, str | None] | None = None,
        headings: Mapping[str, str | None] | None = None,
        lease_minutes: float = LEASE_MINUTES,
        ranker: Any = None,
        learn: bool | None = None,
        examples: Iterable[Any] | None = None,
        embeddings: PathName | bool | None = None,
        unit: str | None = None,
        cards: Cards | None = None,
        **columns: Any,
    ) -> None:
        name, lease_term = check_reviewer(reviewer), check_lease(lease_minutes)
        form = NoteFormat.from_arguments(columns, _arguments())
        settings = {
            "labels": labels,
            "target": target,
            "confidence": confidence,
            "criteria": criteria,
            "keywords": keywords,
            "find": find,
            "scope": scope,
            "reference": reference,
            "saturation_model": saturation_model,
            "known": known,
            "audit": audit,
            "depth": depth,
            "double": double,
            "fields": fields,
            "terms": terms,
            "cues": cues,
            "headings": headings,
            "learn": learn,
            "examples": examples,
            "unit": unit,
        }
        setup = opening.setup_of(notes, form, Ranker.of(ranker, embeddings), cards, settings)
        self._workspace = opening.open_workspace(path, setup, name, lease_term)

    def __repr__(self) -> str:
        return f"Review({self.name!r})"

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_") or name in _SETTABLE:
            return super().__setattr__(name, value)
        if close := get_close_matches(name, _SETTABLE, n=1, cutoff=0.75):
            advice = f"Did you mean review.{close[0]}?"
        elif hasattr(Codebook, name):
            advice = f"Set review.codebook.{name} instead."
        elif name in _arguments():
            advice = f"Pass {name}= to satwidget.Review instead."
        else:
            advice = "Only review.target, review.depth and review.audit can."
        raise _CannotSetError(f"review.{name} cannot be set. {advice}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The review itself

    @staticmethod
    def exists(path: PathName) -> bool:
        """Tell whether there is anything at a path or an address yet.

        Parameters
        ----------
        path : str or path
            A file, or a "postgresql://" address.

        Returns
        -------
        bool

        Examples
        --------
        >>> sw.Review.exists("another.review")
        False
        """
        return opening.exists(path)

    @property
    def path(self) -> Path | None:
        """The review's file, or None if it is in a database."""
        return self._workspace.path

    @property
    def name(self) -> str:
        """What messages call the review: its file's name, or its database's without the password."""
        return self._workspace.name

    @property
    def reviewer(self) -> str:
        """Your name in the log."""
        return self._workspace.reviewer

    @property
    def settings(self) -> Settings:
        """What the review is set up with, for reading only. To change a setting, use `codebook` or `Review`."""
        return self._workspace.settings

    @property
    def codebook(self) -> Codebook:
        """The labels, criteria, keywords and fields, with the ways to change them, and to withdraw a note.

        Examples
        --------
        >>> review.codebook.rename("Yes", "Seizure")
        """
        return Codebook._of(self._workspace)

    @property
    def receipt(self) -> Receipt | None:
        """What became of each row when the review was created, if it kept a record of that."""
        stored = self.settings.receipt
        return Receipt(**thawed(stored)) if stored else None

    @property
    def revision(self) -> int:
        """The number of events in the log. It grows whenever anything changes, in any program."""
        return self._workspace.revision

    @property
    def target(self) -> float:
        """The recall to reach, which you may set. The threshold, the share that may be left, is 1 - target.

        Examples
        --------
        >>> review.target = 0.9
        >>> review.status().target
        0.9
        """
        return self._workspace.target

    @target.setter
    def target(self, target: float) -> None:
        self._workspace.set_target(target)

    @property
    def depth(self) -> int | None:
        """How many records from the top the stop is about, or None for all. You may set it, and no draw is wasted.

        Examples
        --------
        >>> review.depth = 50
        >>> review.status().message
        'Keep reading: the target is to find 80% of the positive encounters among the top 50 of these 200. ...'
        """
        return self._workspace.depth

    @depth.setter
    def depth(self, depth: int | None) -> None:
        self._workspace.set_depth(depth)

    @property
    def audit(self) -> AuditMode:
        """When records are drawn at random: "auto", or a share of them. You may set it. The note on offer stays.

        Examples
        --------
        >>> review.audit = 0.1
        """
        return self._workspace.audit

    @audit.setter
    def audit(self, audit: AuditMode) -> None:
        self._workspace.set_audit(audit)

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return self._workspace.closed

    def close(self) -> None:
        """Let go of the file, and hand back the note on offer. Every label is on disk already.

        Examples
        --------
        >>> review.close()
        >>> review.closed
        True
        """
        self._workspace.close()

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        """Commit the calls in a ``with`` block together at its end, or none of them. Colleagues wait meanwhile.

        Parameters
        ----------
        write : bool, default True
            With False, the block sees the review as it stood at one moment, and any call that would change it is
            refused.

        Returns
        -------
        context manager

        Examples
        --------
        >>> with review.transaction():
        ...     for _ in range(3):
        ...         review.label(review.next().id, "Yes")
        >>> review.status().reviewed
        3
        """
        return self._workspace.transaction(write=write)

    def atomically(self, act: Callable[[], Result]) -> Result:
        """Call a function in a `transaction`, and again if the connection to a database drops before that commits.

        Parameters
        ----------
        act : callable
            It takes no arguments, and may be called up to three times.

        Returns
        -------
        object
            What `act` returned.

        Examples
        --------
        >>> review.atomically(lambda: review.label(review.next().id, "Yes"))
        """
        return self._workspace.atomically(act)

    @progress("Copying")
    def copy_to(self, destination: PathName) -> None:
        """Copy the whole review as it is now. The two then go their own ways.

        Parameters
        ----------
        destination : str or path
            A file or a "postgresql://" address, where there is nothing yet.

        Examples
        --------
        >>> review.copy_to("backup.review")
        """
        self._workspace.copy_to(destination)

    # Reading and labelling

    def next(self, *, wait: bool = True) -> Note | None:
        """Get the note to read now. It stays the same until it is labelled or deferred, and nobody else gets it.

        Deferred notes come back when the queue is empty, or once they are all that holds up the stop.

        Parameters
        ----------
        wait : bool, default True
            Whether to give a learner up to a quarter of a second to take in the last label first.

        Returns
        -------
        Note or None
            None once all records are labelled, or with other reviewers.

        Examples
        --------
        >>> review.next()
        <Note at rank 1>
        """
        return self._workspace.next(wait=wait)

    def label(
        self,
        id: str,
        label: str,
        comment: str = "",
        *,
        fields: Values = None,
        revision: int | None = None,
        copies: bool = False,
    ) -> None:
        """Label a note, and with it its group, or correct its label. This returns once the label is on disk.

        Any note of a group will do. It becomes the group's deciding note, which gives the date in the exports.

        Parameters
        ----------
        id : str
            The note's id.
        label : str
            One of the review's labels.
        comment : str, default ""
            Up to 10,000 characters.
        fields : dict, optional
            Values for the review's fields, by name. Without it, a correction keeps those that were there.
        revision : int, optional
            The note's `revision` when you read it. The label is then refused if the record was decided since.
        copies : bool, default False
            Also give the label to every unread note with the very same text. The negative ones stay open to the audit,
            and `undo` takes all back together. A review of groups cannot do this.

        Examples
        --------
        >>> note = review.next()
        >>> review.label(note.id, "Yes", "Seizure of 12 minutes")
        >>> review.note(note.id).label
        'Yes'
        """
        self._workspace.decide(Answer(Labelled, id, label, comment, fields, revision, copies))

    def defer(self, id: str, comment: str = "", *, fields: Values = None, revision: int | None = None) -> None:
        """Put a note off until later. It counts as a missed positive until it is labelled.

        A dispute, a second label or a re-check that you put off comes after the others, and stays as it is meanwhile.

        Parameters
        ----------
        id : str
            The note's id.
        comment, fields, revision : optional
            As in `label`.

        Examples
        --------
        >>> review.defer(review.next().id, "Ask neurology")
        >>> review.status().deferred
        1
        """
        self._workspace.decide(Answer(Deferred, id, None, comment, fields, revision))

    def undo(self) -> Note | None:
        """Take back your last label or deferral. It stays in the log. A label that has been ruled on cannot be.

        Returns
        -------
        Note or None
            Its note, or None if you have nothing to undo.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.undo()
        <Note at rank 1>
        """
        return self._workspace.undo()

    def release(self) -> None:
        """Hand the note on offer back to the team. `close` does so too.

        Examples
        --------
        >>> note = review.next()
        >>> review.release()
        """
        self._workspace.release()

    def note(self, id: str) -> Note:
        """Look a note up. This takes no lease on it.

        Parameters
        ----------
        id : str
            The id of a note in scope.

        Returns
        -------
        Note

        Examples
        --------
        >>> review.note("SYN-2020-00001-1").group
        'SYN-2020-00001'
        """
        return self._workspace.note(id)

    def group(self, rank: int, *, limit: int | None = None) -> list[Note]:
        """List the notes of one record: the one that is offered, then the others by date.

        Parameters
        ----------
        rank : int
            The record's rank, from 1. For a note's id, that is ``review.note(id).rank``.
        limit : int, optional
            The most notes to give. The default is all.

        Returns
        -------
        list of Note

        Examples
        --------
        >>> review.group(1, limit=1)
        [<Note at rank 1>]
        """
        return self._workspace.group(rank, limit)

    def recent(self, count: int = 50, *, label: str | None = None, deferred: bool = False) -> list[Note]:
        """List the notes that were decided last, latest first. A corrected one keeps its place, and no copy has any.

        Parameters
        ----------
        count : int, default 50
            The most notes to give.
        label : str, optional
            Give only those with this label.
        deferred : bool, default False
            Give only the deferred ones.

        Returns
        -------
        list of Note

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.recent(label="Yes")
        [<Note at rank 1>]
        """
        return self._workspace.recent(count, label, deferred)[0]

    @progress("Searching")
    def search(
        self,
        query: str = "",
        *,
        limit: int | None = 100,
        chart: str | None = None,
        like: str | None = None,
        label: str | None = None,
        unlabelled: bool = False,
        kind: str | Iterable[str] | None = None,
        start: str | date | None = None,
        end: str | date | None = None,
        kept: Mapping[str, Any] | None = None,
        text: bool = False,
    ) -> pd.DataFrame:
        """Find notes in scope by their words, newest first. The first search of the cohort builds an index.

        Parameters
        ----------
        query : str, default ""
            Words, `"a phrase"`, `prefix*`, `OR` and `NOT`, whatever their case and accents. Any text is a valid
            query. If it is the id of a note, a group or a patient, that note comes first. Leave it out to list by
            the other arguments alone.
        limit : int or None, default 100
            The most notes to give. None gives all.
        chart : str, optional
            A note's id. Search only the notes of its group or patient, which needs no index.
        like : str, optional
            A note's id. Give other notes that share its rarer words, the most alike first.
        label : str, optional
            Give only notes whose record has this label.
        unlabelled : bool, default False
            Give only notes whose record has none.
        kind : str or iterable of str, optional
            The note types to give, in any letter case.
        start, end : str or datetime.date, optional
            The first and the last day, written like "2020-03-14".
        kept : dict, optional
            By kept column, the value to have in any letter case. For numbers, also like `">65"` or `"18..65"`.
        text : bool, default False
            Add the notes' text. A table that is displayed is saved with the notebook.

        Returns
        -------
        pandas.DataFrame
            A row for each note, with its `id` and `label`, and its `group`, `patient`, `date` and `kind` where the
            review has them. `is_id` marks the note whose id the query is.

        Examples
        --------
        >>> found = review.search("seizure* OR lorazepam", unlabelled=True, limit=3)
        >>> len(found), list(found.columns)
        (3, ['id', 'label', 'group', 'date', 'kind', 'is_id'])
        """
        filters = Filters.of(label, unlabelled, kind, start, end, kept)
        return self._workspace.searcher.find(Search(query, filters, limit, chart, like, text), wait=True).notes

    def why(self, id: str) -> "list[Phrase]":
        """Find the phrases that add most to a note's score, by the learner or the review's `SvmRanker`.

        Parameters
        ----------
        id : str
            The note's id.

        Returns
        -------
        list of Phrase
            Each has its `start` and `end` in the note's text, and its `weight`.

        Examples
        --------
        >>> with sw.Review("learning.review", sw.demo.cohort(encounters=200), learn=True) as learning:
        ...     learning.label(learning.next().id, "Yes")
        ...     note = learning.next()
        ...     phrases = [note.text[phrase.start : phrase.end] for phrase in learning.why(note.id)]
        """
        return self._workspace.why(id)

    def card(self, id: str) -> "Card | None":
        """Set a patient beside the enrolled ones, in a review that `review_patients` made.

        Parameters
        ----------
        id : str
            The patient's id.

        Returns
        -------
        Card or None
            With the traits that are `shared`, `missing` and `against` them, their `results`, and all `others`. Each
            trait has its `points`, and each result its `series`. None for a note, or for a patient below the top.

        Examples
        --------
        >>> review.card(review.next().id) is None
        True
        """
        return self._workspace.page(id).card

    # Bringing more in

    @progress("Adding notes")
    def add_notes(self, notes: Source, **columns: Any) -> Receipt:
        """Rank further notes among the others. Labels stay, and so does what the audit has shown of the old notes.

        Notes that the review has already are passed over, so this may be run again.

        Parameters
        ----------
        notes : path, list of paths or DataFrame
            In any form that `read_notes` takes.
        **columns
            As in `read_notes`. The default names are those that the review was created with.

        Returns
        -------
        Receipt
            What became of each row.

        Examples
        --------
        >>> receipt = review.add_notes(sw.demo.cohort(year=2021, encounters=50))
        >>> review.status().total
        250
        """
        return self._workspace.add_notes(notes, columns)

    @progress("Replacing the scores")
    def replace_scores(self, scores: Any, **columns: Any) -> Receipt:
        """Give the notes new scores, as from a better model. Labels stay, and so does what the audit has shown.

        A note without a new score comes last. With known cases, this is possible only until the first label.

        Parameters
        ----------
        scores : path, DataFrame, Series or dict
            A table with a column of ids and one of scores, or else the scores by id.
        **columns
            The names of those two as ``id=`` and ``score=``, and how to read the file. See `read_notes`.

        Returns
        -------
        Receipt
            What became of each row.

        Examples
        --------
        >>> notes = review.to_frame()
        >>> receipt = review.replace_scores(-notes.set_index("id")["score"])
        """
        return self._workspace.replace_scores(scores, columns)

    @progress("Pre-reading")
    def preread(self, reader: Reader, *, top: int = 1000, name: str | None = None, learn: bool = True) -> Outcome:
        """Have a model answer the criteria and the fields for the most promising records, before a person reads them.

        An answer is a hint to the order, which counts for as much as it has agreed with the labels. It is never a
        label or evidence. Each is saved as it arrives, so an interrupted run carries on when it is run again.

        Parameters
        ----------
        reader : prereading.ChatModel or callable
            It takes a note's text and a `prereading.Question`, and gives a `prereading.Answer`.
        top : int, default 1000
            How many unread records are to have answers. Those that have some already count towards it. Every note of
            a group is asked about.
        name : str, optional
            What the answers are stored under, and what the report calls the model. The default is the name of the
            model or the function.
        learn : bool, default True
            Only a learnt order can take the hint, so a fixed one becomes learnt. With False it stays fixed.

        Returns
        -------
        Outcome
            The counts `answered`, `stored`, `failed` and `dropped`. It prints them in words.

        Examples
        --------
        >>> def by_keyword(text, question):
        ...     return sw.prereading.Answer(0.9 if "seiz" in text else 0.1)
        >>> outcome = review.preread(by_keyword, top=20)
        >>> review.answers.model
        'by_keyword'
        """
        return self._workspace.prereader.run(reader, top, name, learn)

    @property
    def answers(self) -> Answers:
        """The answers of a pre-reading, with the ways to see, import and set them aside.

        Examples
        --------
        >>> review.answers.model
        """
        return Answers._of(self._workspace)

    def wait_for_embeddings(self, notes: int | None = None) -> None:
        """Wait for the embeddings, which are otherwise made in the background while you read.

        Parameters
        ----------
        notes : int, optional
            How many notes are to have theirs, the most promising first. The default is all.

        Examples
        --------
        >>> review.wait_for_embeddings()
        Traceback (most recent call last):
        satwidget.errors.SatwidgetError: This review learns from no embeddings. Open it with embeddings= and a model.
        """
        self._workspace.caught_up().wait_for_embeddings(None if notes is None else as_count(notes, "notes"))

    @progress("Importing labels")
    def import_labels(
        self,
        source: Source,
        *,
        id: str | None = None,
        label: str | None = None,
        comment: str | None = None,
        reviewer: str | None = None,
        meanings: Mapping[Any, str | None] | None = None,
        trusted: bool = False,
        **options: Any,
    ) -> Receipt:
        """Take labels from a spreadsheet, or from an export of ours, of ASReview or of Label Studio.

        Their records leave the ranked queue, and never count as read. The positives count as found. The negatives stay
        open to the audit, which may offer them. Comments, reviewers and fields come along.

        No label that was made here is replaced. A reviewer's imported label replaces only their own earlier one, and
        stands beside another's as a second label.

        Parameters
        ----------
        source : path or DataFrame
            A table with a column of ids and one of labels.
        id, label, comment : str, optional
            The names of those columns and of the comments', if they are not usual ones.
        reviewer : str, optional
            The column that says who gave each label or, if the table has no such column, that person's name. By
            default it is a column with a usual name, and labels that name nobody are yours.
        meanings : dict, optional
            Maps the table's words to this review's labels, or to None to pass over those rows.
        trusted : bool, default False
            Take the negatives as right, as if they had been labelled here. The stop then says that it does.
        **options
            How to read the file, as in `read_notes`. For a table with a row for each group, name that column with
            ``group=`` in place of ``id=``.

        Returns
        -------
        Receipt
            What became of each row.

        Examples
        --------
        >>> import pandas as pd
        >>> sheet = pd.DataFrame({"visit": ["SYN-2020-00001"], "label": ["case"]})
        >>> review.import_labels(sheet, group="visit", meanings={"case": "Yes"}).kept
        1
        """
        named = {"label": label, "comment": comment, "reviewer": reviewer, "meanings": meanings or {}}
        return self._workspace.import_labels(source, Request.of({"id": id, **options}, **named), trusted=trusted)

    @progress("Taking the imports back")
    def undo_imports(self) -> int:
        """Take back every imported label.

        Returns
        -------
        int
            How many there were.

        Examples
        --------
        >>> review.undo_imports()
        0
        """
        return self._workspace.undo_imports()

    # When to stop

    def status(self) -> Status:
        """Say how far the review is, and whether it may stop.

        Returns
        -------
        Status

        Examples
        --------
        >>> print(review.status())
        Keep reading: the target is to find 80% of the positive encounters among these 200.
        0 read, 0 positive.
        """
        return self._workspace.summary().status

    def outlook(self) -> Outlook:
        """Get the tables that the plots and the threshold show.

        Returns
        -------
        Outlook
            With the `status`, and four DataFrames: `gain` along the reading, `saturation` along the ranking, the
            expected `stops` for each threshold, and the price of each of some `depths`.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.outlook().gain[["read", "found"]]
           read  found
        0     1      1
        """
        return self._workspace.summary().outlook

    def recall_by_label(self) -> pd.DataFrame:
        """Work out the forecast and the bound for each positive label on its own.

        Returns
        -------
        pandas.DataFrame
            A row for each positive label.

        Examples
        --------
        >>> list(review.recall_by_label().columns)
        ['found', 'recall_estimate', 'recall_low', 'recall_high', 'recall_bound']
        """
        return self._workspace.summary().recall_by_label

    @progress("Planning")
    def plan(
        self,
        prevalence: float | None = None,
        *,
        auc: float | None = None,
        known: int | None = None,
        **budget: float | None,
    ) -> Plan:
        """Estimate what each target will cost by each proof, at the review's depth and with what it has read.

        Parameters
        ----------
        prevalence : float, optional
            The share of records that you expect to be positive. The default is the forecast, from the labels so far
            and any reference.
        auc : float, optional
            How good the ranking is, to go with `prevalence`.
        known : int, optional
            How many known cases you have. The default is the review's own.
        **budget
            As in `stopping.plan`. The default `seconds_per_note` is your own pace, once that is known.

        Returns
        -------
        Plan

        Examples
        --------
        >>> plan = review.plan(0.1, seconds_per_note=45)
        """
        return self._workspace.summary().plan(prevalence, auc, known, **budget)

    @progress("Back-testing")
    def backtest(self, *, target: float | None = None, in_a_row: int | Iterable[int] = IN_A_ROW) -> pd.DataFrame:
        """Show where each stopping rule would have stopped, on the records that are read.

        Parameters
        ----------
        target : float, optional
            The recall that the rules aim at. The default is the review's.
        in_a_row : int or list of int, default (50, 200)
            The runs of negatives to try as rules.

        Returns
        -------
        pandas.DataFrame
            A row for each rule, as from `stopping.backtest`.

        Examples
        --------
        >>> for label in ["Yes", "No", "No"]:
        ...     review.label(review.next().id, label)
        >>> int(review.backtest(in_a_row=2).records["2 negatives in a row"])
        3
        """
        return self._workspace.backtest(target, in_a_row)[0]

    # A validation

    def accuracy(self, algorithm: str | None = None) -> pd.DataFrame:
        """Estimate how accurate the algorithm of a validation is in the whole cohort, from the labels so far.

        Parameters
        ----------
        algorithm : str, optional
            The name of one, if there are several. By default all are given, with their names as a level of the index.

        Returns
        -------
        pandas.DataFrame
            The rows are "prevalence", "ppv", "npv", "sensitivity", "specificity" and "f1". The columns are the
            `estimate`, which is NaN while there is nothing to go on, and the `low` and `high` ends of its interval.

        Examples
        --------
        >>> with sw.validate("rule.review", sw.demo.cohort(encounters=200), predicted="score", cutoff=0) as study:
        ...     list(study.accuracy())
        ['estimate', 'low', 'high']
        """
        accuracy = self._workspace.summary().progress.accuracy
        return accuracy.of_all() if algorithm is None else accuracy.of_one(accuracy.number_of(algorithm))

    @property
    def sample(self) -> Sample:
        """The sample of a validation: its size, its plan, its tables and its errors."""
        return Sample._of(self._workspace)

    # The team

    def team(self) -> pd.DataFrame:
        """Show who has done what.

        Returns
        -------
        pandas.DataFrame
            A row for each reviewer: their counts of first `labelled`, `second_labels`, `adjudicated`, `rechecked` and
            colleagues' `corrected` records, their `hours` without breaks, the time of their `last_label`, and
            whether they are `reading` now.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.team().labelled.to_dict()
        {'AB': 1}
        """
        return self._workspace.summary().team

    def agreement(self) -> Agreement:
        """Measure how well the two labels of the double-reviewed records agreed, before anybody saw the other's.

        Returns
        -------
        Agreement

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> with sw.Review(review.path, reviewer="CD", double=1) as second:
        ...     second.label(second.next().id, "Yes")
        >>> review.agreement().same
        1.0
        """
        return self._workspace.summary().agreement

    def disputes(self, count: int | None = None) -> list[Note]:
        """List the notes whose two labels differ and that await `adjudicate`, oldest first.

        Parameters
        ----------
        count : int, optional
            The most notes to give. The default is all.

        Returns
        -------
        list of Note
            Each has both labels in its `votes`.

        Examples
        --------
        >>> review.disputes()
        []
        """
        return self._workspace.disputes(count)

    def adjudicate(
        self, id: str, label: str, comment: str = "", *, fields: Values = None, revision: int | None = None
    ) -> None:
        """Give the label that stands to a record that two reviewers have labelled. Theirs stay in the log.

        Neither of the two can rule. They end a dispute when both have given the same label.

        Parameters
        ----------
        id : str
            The note's id.
        label : str
            One of the review's labels.
        comment, fields, revision : optional
            As in `label`. A ruling on a dispute that has no fields takes those of the reviewer whom it agrees with.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> with sw.Review(review.path, reviewer="CD", double=1) as second:
        ...     second.label(second.next().id, "No")
        >>> with sw.Review(review.path, reviewer="EF") as third:
        ...     third.adjudicate(third.disputes()[0].id, "Yes")
        >>> review.status().found
        1
        """
        self._workspace.decide(Answer(Adjudicated, id, label, comment, fields, revision))

    def double_labels(self, *, blind: bool | None = None) -> pd.DataFrame:
        """List both reviewers' own labels, comments and fields.

        Parameters
        ----------
        blind : bool, optional
            Whether to leave out the records that await a new second label from you. See `to_frame`.

        Returns
        -------
        pandas.DataFrame
            Two rows for each double-reviewed record.

        Examples
        --------
        >>> list(review.double_labels().columns)
        ['id', 'reviewer', 'label', 'comment', 'final_label']
        """
        return self._workspace.double_labels(blind=blind)

    # Results

    @progress("Gathering the labels")
    def to_frame(self, *, text: bool = False, by: str = "note", blind: bool | None = None) -> pd.DataFrame:
        """Get the labels that stand, as a table.

        Parameters
        ----------
        text : bool, default False
            Whether to include the notes' text. A table that you display is saved with the notebook.
        by : {"note", "group", "patient"}, default "note"
            What a row stands for. By "note", all notes come in the order of import. By "group", each group comes as
            its deciding note, the one that it was labelled on, or else as its top note. By "patient", each has counts
            of their records and the label, date and answers of their deciding note, and the read ones come first. A
            patient is negative only once all their records are read. The last two need ``group=`` or ``patient=`` at
            creation; groups that are patients serve for both.
        blind : bool, optional
            Whether to hide the labels of the records that await a second label from you. Their `source` is then
            "hidden". By default they are hidden while you hold such a record, or have taken a note through this object
            and have given only second labels.

        Returns
        -------
        pandas.DataFrame
            It also has the review's fields, and the columns of ``keep=``.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> groups = review.to_frame(by="group")
        >>> len(groups), int(groups.positive.sum())
        (200, 1)
        """
        return self._workspace.to_frame(text=text, by=by, blind=blind)

    @progress("Gathering the labels")
    def manual_labels(self, *, blind: bool | None = None) -> pd.DataFrame:
        """Get the notes that a person labelled here, which are what a ranker is trained on.

        Parameters
        ----------
        blind : bool, optional
            As in `to_frame`.

        Returns
        -------
        pandas.DataFrame
            With `id`, `text`, `label`, `positive`, `group` and `patient`.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.manual_labels().label.tolist()
        ['Yes']
        """
        return self._workspace.manual_labels(blind=blind)

    @progress("Reading the log")
    def history(self, *, blind: bool | None = None) -> pd.DataFrame:
        """Get the log. Each label has the name that it had at the time.

        Parameters
        ----------
        blind : bool, optional
            As in `to_frame`.

        Returns
        -------
        pandas.DataFrame
            A row for each event, in order.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.history().event.tolist()
        ['created', 'offered', 'labelled']
        """
        return self._workspace.history(blind=blind)

    @progress("Exporting")
    def export(
        self,
        path: PathName,
        *,
        text: bool = False,
        by: str = "note",
        format: str | None = None,
        cohort_id: int = 1,
        blind: bool | None = None,
    ) -> list[Path]:
        """Write the labels to a file, which appears whole or not at all.

        Parameters
        ----------
        path : str or path
            Its suffix chooses the kind: .xlsx, .csv or .parquet for the table of `to_frame`, or .json for Label Studio.
        text : bool, default False
            Whether to include the notes' text.
        by : {"note", "group", "patient"}, default "note"
            What a row stands for: each note, each group or each patient. See `to_frame`.
        format : {"redcap", "labelstudio", "omop"}, optional
            Another program's layout: records with a data dictionary, tasks with their config, or the COHORT table,
            whose periods start on the day of the deciding note.
        cohort_id : int, default 1
            The `cohort_definition_id` for "omop".
        blind : bool, optional
            As in `to_frame`.

        Returns
        -------
        list of pathlib.Path
            The files that were written.

        Examples
        --------
        >>> [file.name for file in review.export("study.csv", format="redcap", by="group")]
        ['study.csv', 'study_dictionary.csv']
        """
        from satwidget.outputs.export import export

        return export(self._workspace, path, text=text, by=by, format=format, cohort_id=cohort_id, blind=blind)

    @progress("Writing the report")
    def report(self, path: PathName, *, figures: PathName | None = None, trail: PathName | None = None) -> list[Path]:
        """Write the report for a journal, as one HTML file with no note or identifier in it.

        Parameters
        ----------
        path : str or path
            A file that ends in .html.
        figures : str or path, optional
            A folder that gets the figures as SVG and PNG.
        trail : str or path, optional
            A file that gets what `export_trail` writes.

        Returns
        -------
        list of pathlib.Path
            The files that were written.

        Examples
        --------
        >>> [file.name for file in review.report("report.html", trail="trail.jsonl")]
        ['report.html', 'trail.jsonl']
        """
        from satwidget.outputs.report import write_report

        return write_report(self._workspace, path, figures, trail)

    @progress("Writing the audit trail")
    def export_trail(self, path: PathName) -> list[Path]:
        """Write the log without identifiers. `verify` recomputes the stop from that alone.

        Parameters
        ----------
        path : str or path
            A file that ends in .jsonl.

        Returns
        -------
        list of pathlib.Path
            That one file.

        Examples
        --------
        >>> (trail,) = review.export_trail("trail.jsonl")
        >>> sw.verify(trail).total
        200
        """
        from satwidget.outputs.report import write_trail

        return write_trail(self._workspace, path)

    # Conditions

    @property
    def vocabulary(self) -> Vocabulary:
        """The built-in vocabulary with this review's terms, cues and headings. Pass it to `clinical` as ``terms=``."""
        return vocabulary_of(self.settings)

    @progress("Finding conditions")
    def problem_list(self, ids: Iterable[Any] | None = None, *, by: str | None = None) -> pd.DataFrame:
        """Merge the conditions in the notes into problem lists. Confirmed annotations overrule the rules.

        Parameters
        ----------
        ids : list of str, optional
            The notes to use. The default is all in scope.
        by : {"patient", "group", "note"}, optional
            Whose list each is. The default is the first of these that the review has.

        Returns
        -------
        pandas.DataFrame
            A row for each problem, as from `clinical.problem_list`.

        Examples
        --------
        >>> problems = review.problem_list([review.next().id])
        >>> "status" in problems.columns
        True
        """
        workspace = self._workspace
        return problems.problem_list(workspace.chosen_notes(ids), by, workspace.versions)

    def annotation(self, id: str, *, ruling: bool = False, suggest: bool = True) -> Annotation:
        """Get your annotation of a note or, until you have saved one, what the rules find in it.

        Parameters
        ----------
        id : str
            The note's id.
        ruling : bool, default False
            Get the adjudicated one instead. It starts as everything that any annotator has marked.
        suggest : bool, default True
            With False, the rules mark only the conditions, with default attributes.

        Returns
        -------
        Annotation

        Examples
        --------
        >>> review.annotation(review.next().id).confirmed
        False
        """
        return self._workspace.versions(id).to_edit(self.reviewer, ruling=ruling, suggest=suggest)

    def save_annotation(self, id: str, annotation: Annotation, *, finish: bool = False, ruling: bool = False) -> None:
        """Log an annotation as yours.

        Parameters
        ----------
        id : str
            The note's id.
        annotation : Annotation
            What `annotation` gave for that note, with your edits.
        finish : bool, default False
            Whether you are done with it. Only a finished one counts as confirmed.
        ruling : bool, default False
            Save it as the adjudicated one instead.

        Examples
        --------
        >>> id = review.next().id
        >>> review.save_annotation(id, review.annotation(id), finish=True)
        >>> review.best_annotation(id).confirmed
        True
        """
        self._workspace.save_annotation(id, annotation, finish=finish, ruling=ruling)

    def best_annotation(self, id: str) -> Annotation:
        """Get a note's finished ruling, or else its finished annotations if they agree, or else that of the rules.

        Parameters
        ----------
        id : str
            The note's id.

        Returns
        -------
        Annotation
            It is `confirmed` unless it is the rules'.

        Examples
        --------
        >>> review.best_annotation(review.next().id).confirmed
        False
        """
        return self._workspace.versions(id).best()

    @progress("Gathering the annotations")
    def annotations(self) -> pd.DataFrame:
        """List the conditions in the notes that have a confirmed annotation.

        Returns
        -------
        pandas.DataFrame
            A row for each, with the note's `id` and the fields of `clinical.Mention`.

        Examples
        --------
        >>> len(review.annotations())
        0
        """
        return problems.confirmed_mentions(self._workspace.annotated(), self.vocabulary)

    def annotation_disputes(self) -> list[str]:
        """List the notes that annotators have finished differently, and that have no finished ruling.

        Returns
        -------
        list of str
            Their ids.

        Examples
        --------
        >>> review.annotation_disputes()
        []
        """
        return [versions.id for versions in self._workspace.annotated(by_several=True) if versions.is_disputed]

    def annotation_differences(self, id: str) -> dict[int, list[str]]:
        """Show what the annotators of a note said where they differ. Two must have finished it.

        Parameters
        ----------
        id : str
            The note's id.

        Returns
        -------
        dict
            By the number of an entity in ``annotation(id, ruling=True)``, a line for each difference.

        Examples
        --------
        >>> differences = {id: review.annotation_differences(id) for id in review.annotation_disputes()}
        """
        return self._workspace.versions(id).differences()

    def annotation_agreement(self) -> AnnotatorAgreement:
        """Measure how well annotators agree on the notes that two have finished.

        Returns
        -------
        AnnotatorAgreement
            With the tables `entities`, `attributes` and `relations`.

        Examples
        --------
        >>> id = review.next().id
        >>> review.save_annotation(id, review.annotation(id), finish=True)
        >>> with sw.Review(review.path, reviewer="CD") as second:
        ...     second.save_annotation(id, second.annotation(id), finish=True)
        >>> entities = review.annotation_agreement().entities
        """
        shared = self._workspace.annotated(by_several=True)
        return AnnotatorAgreement.of({versions.id: versions.finished for versions in shared})

    @progress("Exporting")
    def export_annotations(
        self,
        path: PathName,
        format: str,
        ids: Iterable[Any] | None = None,
        *,
        patient_system: str | None = None,
        document_system: str | None = None,
    ) -> list[Path]:
        """Write the `best_annotation` of each note for another program.

        Parameters
        ----------
        path : str or path
            A folder for "brat", a .csv or .parquet file for "omop", or a .ndjson or .json file for "fhir".
        format : {"brat", "omop", "fhir"}
            Standoff files, the NOTE_NLP table, or Condition resources.
        ids : list of str, optional
            The notes to write. The default is all in scope.
        patient_system, document_system : str, optional
            For "fhir", the URIs by which your hospital names its systems of patients' and of notes' ids. The default
            for each is a "urn:uuid:" of this cohort's own, which matches nothing on a server.

        Returns
        -------
        list of pathlib.Path
            The files that were written.

        Examples
        --------
        >>> [file.suffix for file in review.export_annotations("brat", "brat", [review.next().id])]
        ['.conf', '.txt', '.ann']
        """
        from satwidget.outputs.conditions import export_conditions
        from satwidget.outputs.fhir import Systems

        return export_conditions(self._workspace, ids, path, format, Systems(patient_system, document_system))

    @progress("Importing annotations")
    def import_annotations(self, folder: PathName, *, annotator: str | None = None, finish: bool = False) -> int:
        """Take the .ann files of a brat folder. If one cannot be taken, none is.

        Parameters
        ----------
        folder : str or path
            Each file in it is named by its note's id.
        annotator : str, optional
            Whose work they are. The default is you.
        finish : bool, default False
            Take as finished even a file that is empty, or has an entity marked "unconfirmed".

        Returns
        -------
        int
            How many files were taken.

        Examples
        --------
        >>> files = review.export_annotations("brat", "brat", [review.next().id])
        >>> review.import_annotations("brat", annotator="CD", finish=True)
        1
        """
        name = self.reviewer if annotator is None else check_reviewer(annotator)
        return self._workspace.import_annotations(folder, name, finish=finish)

    # Widgets

    def workbench(self) -> "ReviewWidget":
        """Show all the parts together: the pane, the plots, the panels and the status.

        Each part can also stand alone in any ipywidgets layout, and they stay linked.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> import ipywidgets
        >>> whole = review.workbench()
        >>> own_layout = ipywidgets.HBox([review.pane(), review.gain()])
        """
        return self._widget("workbench")

    def dock(self) -> None:
        """Open the workbench in a tab of JupyterLab, beside the notebook. Other hosts have no such tabs.

        Examples
        --------
        >>> review.dock()
        """
        self.workbench().dock()

    def pane(self) -> "ReviewWidget":
        """Show the note to read, with the buttons and keys that label it.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.pane()
        """
        return self._widget("pane")

    def threshold(self) -> "ReviewWidget":
        """Show the sliders for the share of positives that may be left and for the depth, with the reading they take.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.threshold()
        """
        return self._widget("threshold")

    def gain(self) -> "ReviewWidget":
        """Plot the positives found against the records read.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.gain()
        """
        return self._widget("gain")

    def saturation(self) -> "ReviewWidget":
        """Plot the share of positives that lie below each rank, with the threshold and the depth as lines to drag.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.saturation()
        """
        return self._widget("saturation")

    def status_bar(self) -> "ReviewWidget":
        """Show the status, which follows every label.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.status_bar()
        """
        return self._widget("status")

    def evidence_panel(self) -> "ReviewWidget":
        """Show what each proof and the reference say, with the audit's switch and the recall by label.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.evidence_panel()
        """
        return self._widget("evidence")

    def plan_panel(self) -> "ReviewWidget":
        """Show what each target will cost, as `plan` works it out.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.plan_panel()
        """
        return self._widget("plan")

    def backtest_panel(self) -> "ReviewWidget":
        """Show where each stopping rule would have stopped, as `backtest` works it out.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.backtest_panel()
        """
        return self._widget("backtest")

    def team_panel(self) -> "ReviewWidget":
        """Show each reviewer's progress, their agreement, and the open disputes.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.team_panel()
        """
        return self._widget("team")

    def settings_panel(self) -> "ReviewWidget":
        """Show the `codebook`, to change it by hand.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.settings_panel()
        """
        return self._widget("settings")

    def adjudication(self) -> "ReviewWidget":
        """Show the disputed notes one by one, each with both labels, to rule on.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.adjudication()
        """
        return self._widget("adjudication")

    def annotator(self, ids: Iterable[Any] | None = None, *, suggest: bool = True, ruling: bool = False) -> "Annotator":
        """Show notes with their conditions marked, to correct.

        Parameters
        ----------
        ids : list of str, optional
            The notes to show. The default is the top notes of the first 1,000 records.
        suggest : bool, default True
            With False, only the conditions are marked, with default attributes.
        ruling : bool, default False
            Adjudicate. The default notes are then those that annotators have finished differently.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = review.annotator([review.next().id])
        """
        from satwidget.widgets import Annotator

        if ids is None:
            ids = self.annotation_disputes() if ruling else self._workspace.top_ids(NOTES_TO_ANNOTATE)
        return Annotator(self._workspace, problems.as_ids(ids), ruling=ruling, suggest=suggest)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        data, _metadata = self.workbench()._repr_mimebundle_() or ({}, {})
        return {**data, "text/plain": repr(self)}

    def _widget(self, part: "Part") -> "ReviewWidget":
        from satwidget.widgets import ReviewWidget

        return ReviewWidget(self._workspace, part)


def _arguments() -> list[str]:
    """The names of the arguments of `Review`, less those that it passes on to `read_notes`."""
    return list(signature(Review).parameters)[:-1]
