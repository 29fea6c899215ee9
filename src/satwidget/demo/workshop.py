"""A learner's own synthetic notes, whose truth stays hidden until the end of the course."""

import secrets
from pathlib import Path
from random import Random

import pandas as pd

from satwidget._wording import percent, percent_down
from satwidget.api import Review
from satwidget.demo.cohorts import cohort
from satwidget.demo.reviewer import NAME
from satwidget.demo.stories import CRITERIA, KEYWORDS, LABELS

ENCOUNTERS = 2500


class Workshop:
    """One learner's own synthetic notes for the workshop, whose true labels stay hidden until `reveal`.

    There are 2,500 encounters. Their seed is drawn once and kept in "workshop-seed.txt" in the current folder, so
    every notebook there gets the same notes.

    Examples
    --------
    >>> import satwidget as sw
    >>> me = sw.demo.Workshop()
    >>> with sw.Review("first.review", notes=me.notes, **me.set_up) as review:
    ...     me.read_on(review, 10)
    ...     missed = me.reveal(review)
    There are ... positive encounters, and you missed ...
    """

    def __init__(self) -> None:
        file = Path("workshop-seed.txt")
        if not file.exists():
            file.write_text(secrets.token_hex(4))
        self._notes = cohort(encounters=ENCOUNTERS, seed=file.read_text().strip())
        self._truth = dict(zip(self._notes["note_id"], self._notes["truth"], strict=True))

    def __repr__(self) -> str:
        return f"<{len(self._notes):,} synthetic notes of {ENCOUNTERS:,} encounters>"

    @property
    def notes(self) -> pd.DataFrame:
        """The learner's notes: the table of `cohort`, without its `truth` column."""
        return self._notes.drop(columns="truth")

    @property
    def set_up(self) -> dict[str, object]:
        """The keyword arguments for a `Review` of these notes: their columns, labels, criteria and keywords."""
        columns = {"group": "encounter_id", "date": "date", "kind": "note_type"}
        return {**columns, "labels": LABELS, "criteria": CRITERIA, "keywords": KEYWORDS}

    def read_on(self, review: Review, count: int | None = None, *, name: str = NAME, slips: float = 0) -> None:
        """Have a simulated colleague label records, under a name of their own.

        Parameters
        ----------
        review : Review
            A review of these notes, in a file.
        count : int, optional
            They stop once they have given this many labels in all, with those of earlier calls. By default they go on
            until the stop is confirmed.
        name : str, default "simulated reviewer"
            Their name in the log.
        slips : float, default 0
            The chance that each of their labels is wrong.
        """
        assert review.path is not None
        # It takes over the note that the learner has open, since the bound would wait for that.
        with Review(review.path, reviewer=name, lease_minutes=0) as colleague:
            done, names = int(colleague.team()[["labelled", "second_labels"]].sum(axis=1).get(name, 0)), list(LABELS)
            while done < count if count is not None else not colleague.status().stop:
                with colleague.transaction():
                    for _ in range(10 if count is None else min(10, count - done)):
                        if (note := colleague.next()) is None:
                            return
                        label = self._truth[note.id]
                        if Random(f"{name} {note.id}").random() < slips:
                            label = names[names.index(label) - 1]
                        colleague.label(note.id, label)
                        done += 1

    def reveal(self, review: Review) -> pd.DataFrame:
        """Print a review's true recall beside its bound, and list what it missed.

        Parameters
        ----------
        review : Review
            A review of these notes.

        Returns
        -------
        pandas.DataFrame
            A row for each positive encounter that is unread or labelled negative, by `rank`, with its `truth`, `why` it
            was missed, and its `text`.
        """
        read, status = review.to_frame(by="group", text=True), review.status()
        positives = read.assign(truth=read["id"].map(self._truth))
        positives = positives[positives["truth"].map(LABELS).astype(bool)]
        missed = positives[~positives["positive"].fillna(False)]
        recall = percent_down(1 - len(missed) / len(positives))
        print(
            f"There are {len(positives)} positive encounters, and you missed {len(missed)}: a recall of {recall}. "
            f"The bound promised {percent_down(status.recall_bound)}, for a target of {percent(status.target)}."
        )
        missed = missed.assign(why=missed["label"].radd("labelled ").fillna("not read"))
        return missed.sort_values("rank")[["rank", "truth", "why", "text"]].reset_index(drop=True)
