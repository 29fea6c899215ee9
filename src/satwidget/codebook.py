"""`Codebook`, which users reach as `review.codebook`: its signatures and their documentation."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.review.codebook import edits
from satwidget.review.log.settings import frozen
from satwidget.review.results.versions import versions_frame, versions_of
from satwidget.review.workspace import Workspace

_SETTABLE = ("labels", "criteria", "keywords", "fields", "double")


class _CannotSetError(SatwidgetError, AttributeError):
    """An assignment to a codebook that would have had no effect."""


class Codebook:
    """A review's labels, criteria, keywords and fields, which may change as the study runs. Every change is logged.

    Get it as ``review.codebook``. The examples of the methods go on from the `review` of the example here.

    Examples
    --------
    >>> import satwidget as sw
    >>> review = sw.Review("study.review", sw.demo.cohort(encounters=200), labels={"Siezure": True, "No": False})
    >>> review.label(review.next().id, "Siezure")
    >>> review.codebook.rename("Siezure", "Seizure")
    >>> review.recent()[0].label
    'Seizure'
    >>> review.close()
    """

    _workspace: Workspace

    @classmethod
    def _of(cls, workspace: Workspace) -> "Codebook":
        codebook = cls()
        codebook._workspace = workspace
        return codebook

    def __repr__(self) -> str:
        return f"<Codebook of {self._workspace.name}: {', '.join(self.labels)}>"

    def __setattr__(self, name: str, value: object) -> None:
        if not (name.startswith("_") or name in _SETTABLE):
            raise _CannotSetError(f"codebook.{name} cannot be set. These can: {', '.join(_SETTABLE)}.")
        super().__setattr__(name, value)

    @property
    def labels(self) -> Mapping[str, bool]:
        """The labels on offer, in the order of their keys, and whether each is positive. You may set them.

        That adds labels, changes their order, or changes which are positive. A new positive one counts as new criteria.

        Examples
        --------
        >>> review.codebook.labels = {"No": False, "Yes": True, "Unsure": False}
        >>> list(review.codebook.labels)
        ['No', 'Yes', 'Unsure']
        """
        return frozen(dict(self._workspace.settings.offered_labels))  # type: ignore[no-any-return]

    @labels.setter
    def labels(self, labels: Mapping[str, bool]) -> None:
        self._set(labels=labels)

    @property
    def retired(self) -> tuple[str, ...]:
        """The labels that have been used, and are no longer offered."""
        return self._workspace.settings.retired

    @property
    def criteria(self) -> str:
        """The text beside every note. You may set it, and no stop is then confirmed until `keep_labels` or `recheck`.

        Examples
        --------
        >>> review.label(review.next().id, "No")
        >>> review.codebook.criteria = "Any seizure, also a febrile one."
        >>> review.status().outdated
        1
        """
        return self._workspace.settings.criteria

    @criteria.setter
    def criteria(self, criteria: str) -> None:
        self._set(criteria=criteria)

    @property
    def keywords(self) -> Mapping[str, tuple[str, ...]]:
        """The keywords "for" and "against" a positive label. You may set them, in any form that `Review` takes.

        Examples
        --------
        >>> review.codebook.keywords = ["seiz", "lorazepam"]
        >>> review.codebook.keywords
        {'for': ('seiz', 'lorazepam'), 'against': ()}
        """
        settings = self._workspace.settings
        return frozen({"for": settings.keywords, "against": settings.keywords_against})  # type: ignore[no-any-return]

    @keywords.setter
    def keywords(self, keywords: Iterable[str] | Mapping[str, Any]) -> None:
        self._set(keywords=keywords)

    @property
    def fields(self) -> Mapping[str, Any]:
        """What is asked beside the label, in the form that `Review` takes. You may set it.

        Examples
        --------
        >>> review.codebook.fields = {"Side": ["Left", "Right"]}
        >>> review.codebook.fields = {**review.codebook.fields, "Onset": "date"}
        >>> review.codebook.fields
        {'Side': ('Left', 'Right'), 'Onset': 'date'}
        """
        fields = (one.offered().stored() for one in self._workspace.settings.definitions if not one.retired)
        return frozen(dict(fields))  # type: ignore[no-any-return]

    @fields.setter
    def fields(self, fields: Mapping[str, Any]) -> None:
        self._set(fields=fields)

    @property
    def double(self) -> float:
        """The share of records that a second reviewer labels blind. You may set it."""
        return self._workspace.settings.double

    @double.setter
    def double(self, share: float) -> None:
        self._set(double=share)

    def add(self, label: str, *, positive: bool) -> None:
        """Offer one more label, or a retired one again. A new positive one counts as new criteria.

        Parameters
        ----------
        label : str
            Its name.
        positive : bool
            Whether it is one that you look for.

        Examples
        --------
        >>> review.codebook.add("Unsure", positive=False)
        """
        self._apply(edits.add, label=label, positive=positive)

    def rename(self, old: str, new: str, *, field: str | None = None) -> None:
        """Give a label or a choice another name, in all records. Onto one that exists, this merges the two.

        To merge a positive and a negative label changes what a positive is, and so counts as new criteria.

        Parameters
        ----------
        old, new : str
            The two names.
        field : str, optional
            The field whose choices they are. Without it, they are labels.

        Examples
        --------
        >>> review.codebook.rename("Yes", "Seizure")
        >>> list(review.codebook.labels)
        ['Seizure', 'No']
        """
        self._apply(edits.rename, old=old, new=new, field=field)

    def split(self, old: str, into: Iterable[str] | Mapping[str, bool], *, field: str | None = None) -> int:
        """Put several labels or choices in the place of one, and queue its records to be checked again.

        Parameters
        ----------
        old : str
            The one to split. Its records keep it until they are checked.
        into : list of str, or dict of str to bool
            The new names. Labels are positive if the old one is, unless a dict says which are.
        field : str, optional
            The field whose choices they are. Without it, they are labels.

        Returns
        -------
        int
            How many records were queued.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.codebook.split("Yes", ["Febrile", "Afebrile"])
        1
        >>> review.label(review.next().id, "Febrile")
        """
        return self._apply(edits.split, old=old, into=into, field=field)

    def retire(self, name: str, *, field: str | None = None) -> None:
        """Stop offering a label or a choice. Records that have it keep it. One that none has is removed.

        Parameters
        ----------
        name : str
            The label or the choice.
        field : str, optional
            The field whose choice it is.

        Examples
        --------
        >>> review.codebook.add("Unsure", positive=False)
        >>> review.label(review.next().id, "Unsure")
        >>> review.codebook.retire("Unsure")
        >>> review.codebook.retired
        ('Unsure',)
        """
        self._apply(edits.retire, label=name, field=field)

    def rename_field(self, old: str, new: str) -> None:
        """Give a field another name, in all records.

        Parameters
        ----------
        old, new : str
            The two names.

        Examples
        --------
        >>> review.codebook.fields = {"Onste": "date"}
        >>> review.codebook.rename_field("Onste", "Onset")
        """
        self._apply(edits.rename_field, old=old, new=new)

    def retire_field(self, name: str) -> None:
        """Stop asking a field. Its values stay, and are exported. To ask it again, put it back in `fields`.

        Parameters
        ----------
        name : str
            The field's name.

        Examples
        --------
        >>> review.codebook.fields = {"Onset": "date"}
        >>> review.codebook.retire_field("Onset")
        """
        self._apply(edits.retire_field, name=name)

    def keep_labels(self) -> int:
        """Say that the labels from before the criteria changed still stand. The status and the report say so too.

        Records that wait for a re-check are not covered, and still come up.

        Returns
        -------
        int
            How many labels that covers.

        Examples
        --------
        >>> review.label(review.next().id, "Yes")
        >>> review.codebook.criteria = "Any seizure, as before, but in clearer words."
        >>> review.codebook.keep_labels()
        1
        """
        return self._workspace.editor.keep_labels()

    @progress("Choosing the records")
    def recheck(
        self, labels: str | Iterable[str] | None = None, *, reviewer: str | None = None, doubted: int | None = None
    ) -> int:
        """Queue labelled records to be read again, ahead of new ones. The label then given replaces all earlier ones.

        While some labels are from before a change of the criteria, it takes only those. With no argument it takes all.

        Parameters
        ----------
        labels : str or list of str, optional
            Take only the records with these labels.
        reviewer : str, optional
            Take only the records that this reviewer labelled.
        doubted : int, optional
            Take only so many: those whose label a learner doubts most, having been fitted to the other labels.

        Returns
        -------
        int
            How many records were added to the queue.

        Examples
        --------
        >>> review.label(review.next().id, "No")
        >>> review.codebook.criteria = "Any seizure, also a febrile one."
        >>> review.codebook.recheck(["No"])
        1
        >>> review.next().label
        'No'
        """
        return self._workspace.editor.recheck(labels, reviewer, doubted)

    def cancel_recheck(self) -> int:
        """Empty the queue of records to read again. Their labels stay as they are.

        Returns
        -------
        int
            How many were in it.

        Examples
        --------
        >>> review.codebook.cancel_recheck()
        0
        """
        return self._workspace.editor.cancel_recheck()

    @progress("Withdrawing")
    def withdraw(self, notes: Iterable[Any] | None = None, *, patients: Iterable[Any] | None = None) -> int:
        """Take notes out of the study for good, as when consent is withdrawn. This cannot be undone.

        Their text leaves the review, its caches and its search index, with the comments, fields and annotations on
        them. Their labels no longer count, and the report's flow diagram says how many there were.

        Parameters
        ----------
        notes : list of ids, optional
            The notes to withdraw.
        patients : list of ids, optional
            Withdraw all the notes of these patients.

        Returns
        -------
        int
            How many notes were withdrawn now.

        Examples
        --------
        >>> review.codebook.withdraw(["SYN-2020-00001-1"])
        1
        """
        return self._workspace.withdraw(notes, patients)

    def versions(self) -> pd.DataFrame:
        """List the versions that the codebook has had.

        Returns
        -------
        pandas.DataFrame
            A row for each, with its `time`, its `reviewer`, the `change` in words, and its `criteria`, `labels` and
            `fields`.

        Examples
        --------
        >>> review.codebook.rename("Yes", "Seizure")
        >>> review.codebook.versions().change[2]
        'A label was renamed “Seizure”.'
        """
        return versions_frame(versions_of(self._workspace.summary().snapshot.codebook_changes))

    def _set(self, **arguments: Any) -> None:
        self._apply(edits.setting, **arguments)

    def _apply(self, edit: Any, **arguments: Any) -> int:
        return self._workspace.editor.apply(partial(edit, **arguments))
