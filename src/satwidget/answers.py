"""`Answers`, which users reach as `review.answers`: its signatures and their documentation."""

from typing import Any

import pandas as pd

from satwidget._progress import progress
from satwidget.notes import Receipt, Source
from satwidget.review.chart.suggestions import Suggestion
from satwidget.review.workspace import Workspace


class Answers:
    """What a model has answered in a review's pre-reading. Get it as ``review.answers``.

    The answers in use are those of the latest pre-reading or import, for as long as the criteria stay the same. The
    examples of the methods go on from the `review` of the example here.

    Examples
    --------
    >>> import satwidget as sw
    >>> review = sw.Review("study.review", sw.demo.cohort(encounters=200), learn=True)
    >>> def by_keyword(text, question):
    ...     return sw.prereading.Answer("seiz" in text, quote="seiz")
    >>> outcome = review.preread(by_keyword, top=50)
    >>> review.answers.model
    'by_keyword'
    >>> review.close()
    """

    __slots__ = ("_workspace",)
    _workspace: Workspace

    @classmethod
    def _of(cls, workspace: Workspace) -> "Answers":
        answers = cls()
        answers._workspace = workspace
        return answers

    def __repr__(self) -> str:
        return f"<Answers of {self._workspace.name}: {self.model or 'none in use'}>"

    @property
    def model(self) -> str | None:
        """The name of the model whose answers are in use, or None."""
        return self._workspace.prereader.model()

    def suggestion(self, id: str) -> Suggestion | None:
        """Get what the pane shows of an answer: where its quote is, and its values for the fields.

        Parameters
        ----------
        id : str
            The note's id.

        Returns
        -------
        Suggestion or None
            With `model`, `quote` and `fields`. It is None if the note has no answer, or you may not see that.

        Examples
        --------
        >>> note = review.next()
        >>> if suggestion := review.answers.suggestion(note.id):
        ...     review.label(note.id, "Yes", fields=suggestion.fields)
        """
        return self._workspace.prereader.suggestion(id)

    def verdict(self, id: str) -> float | None:
        """See how likely the model found a note to be positive. The log records that you have.

        It is refused to the record's second reviewer, and for an unread record while the audit draws.

        Parameters
        ----------
        id : str
            The note's id.

        Returns
        -------
        float or None
            None if the note has no answer.

        Examples
        --------
        >>> receipt = review.answers.import_table({review.next().id: 0.9}, model="elsewhere")
        >>> review.answers.verdict(review.next().id)
        0.9
        """
        return self._workspace.prereader.verdict(id)

    def to_frame(self, *, text: bool = False) -> pd.DataFrame:
        """List the answers in use, for analysis. The log records that you have, and the report says so.

        Records that await your second label, or have it, are left out.

        Parameters
        ----------
        text : bool, default False
            Whether to add the columns that may have words of the notes: `quote`, and `fields` as a dict.

        Returns
        -------
        pandas.DataFrame
            A row for each note with an answer: its `id` and the `probability`.

        Examples
        --------
        >>> list(review.answers.to_frame())
        ['id', 'probability']
        """
        return self._workspace.prereader.to_frame(text=text)

    @progress("Importing answers")
    def import_table(
        self,
        source: Source,
        *,
        model: str,
        id: str | None = None,
        probability: str | None = None,
        quote: str | None = None,
        learn: bool = True,
        **options: Any,
    ) -> Receipt:
        """Take answers that were made elsewhere, as answers to the review's present question.

        A column that is named like one of the review's fields fills that, unless the field repeats.

        Parameters
        ----------
        source : path, DataFrame, Series or dict
            A table with a row for each note, or else the probabilities by id.
        model : str
            The name of the model that gave them, for the report.
        id, probability, quote : str, optional
            The names of those columns, if they are not usual ones. A probability may also be a yes or a no.
        learn : bool, default True
            As in `Review.preread`.
        **options
            How to read the file, as in `read_notes`.

        Returns
        -------
        Receipt
            What became of each row.

        Examples
        --------
        >>> import pandas as pd
        >>> table = pd.DataFrame({"id": [review.next().id], "answer": ["yes"]})
        >>> review.answers.import_table(table, model="llama-3.3-70b").kept
        1
        """
        named = {"id": id, "probability": probability, "quote": quote}
        return self._workspace.prereader.import_answers(source, model, learn, named, options)

    def set_aside(self) -> None:
        """Stop using the answers, in the order and in the pane. They stay stored, so the same pre-reading is free.

        Examples
        --------
        >>> review.answers.set_aside()
        >>> review.answers.model
        """
        self._workspace.prereader.set_aside()
