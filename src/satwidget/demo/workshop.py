"""A student's own synthetic notes, whose truth stays hidden until the end of the course."""

import secrets
from pathlib import Path
from random import Random

import pandas as pd

from satwidget._progress import progress, tell
from satwidget._wording import percent, percent_down
from satwidget.api import Review
from satwidget.demo.cohorts import cohort
from satwidget.demo.reviewer import NAME
from satwidget.demo.stories import CRITERIA, KEYWORDS, LABELS
from satwidget.errors import SatwidgetError

ENCOUNTERS = 2500
#: A slip gives a label that is one step milder or more severe than the right one.
NEIGHBOURS = {
    "No seizure": ["Brief seizure"],
    "Brief seizure": ["No seizure", "Status epilepticus"],
    "Status epilepticus": ["Brief seizure", "Refractory"],
    "Refractory": ["Status epilepticus"],
}
#: Every kind of note tells what happened in the rest of the paragraph that gives the complaint.
WHAT_HAPPENED = r"brought in with [^.]*\. (.*)"
LABELS_PER_TRANSACTION = 10


class Workshop:
    """One student's own synthetic notes for the workshop, whose true labels stay hidden until `reveal`.

    There are 2,500 encounters. Their seed is drawn once and kept in "workshop-seed.txt" in the current folder, so
    every notebook there gets the same notes.

    Examples
    --------
    >>> import satwidget as sw
    >>> me = sw.demo.Workshop()
    >>> with sw.Review("first.review", notes=me.notes, **me.set_up) as review:
    ...     me.read_on(review, 10)
    ...     missed = me.reveal(review)
    There are ... positive encounters, and the review missed ...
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
        """The student's notes: the table of `cohort`, without its `truth` column."""
        return self._notes.drop(columns="truth")

    @property
    def set_up(self) -> dict[str, object]:
        """The keyword arguments for a `Review` of these notes: their columns, labels, criteria and keywords."""
        columns = {"group": "encounter_id", "date": "date", "kind": "note_type"}
        return {**columns, "labels": LABELS, "criteria": CRITERIA, "keywords": KEYWORDS}

    def read_on(self, review: Review, count: int | None = None, *, name: str = NAME, slips: float = 0) -> None:
        """Have a simulated reviewer label records, under a name of their own. If they label none, it says why.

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
            The chance that each of their labels is wrong. A wrong label is one step milder or more severe than the
            right one.
        """
        if review.path is None:
            raise SatwidgetError("The simulated reviewer works on a review in a file.")
        if not 0 <= slips <= 1:
            raise SatwidgetError(f"slips is a chance from 0 to 1, not {slips}. For 5%, write 0.05.")
        # It takes over the note that the student has open, since the bound would wait for that.
        with Review(review.path, reviewer=name, lease_minutes=0) as colleague:
            if count is None:
                self._read_to_the_stop(colleague, name, slips)
            else:
                self._read_up_to(count, colleague, name, slips)

    def _read_to_the_stop(self, review: Review, name: str, slips: float) -> None:
        if review.status().stop:
            tell("The stop is confirmed already, so nothing more was read.")
            return
        with progress("Reading") as advance:
            while not (status := review.status()).stop:
                advance(status.recall_bound / status.target)
                if not self._label(LABELS_PER_TRANSACTION, review, name, slips):
                    tell("The stop is not confirmed, but the simulated reviewer has nothing left to read.")
                    return

    def _read_up_to(self, count: int, review: Review, name: str, slips: float) -> None:
        done = int(review.team()[["labelled", "second_labels"]].sum(axis=1).get(name, 0))
        if done >= count:
            tell(f"Nothing more was read, since {name} has given {done:,} label(s) already. Ask for a higher count.")
            return
        with progress("Reading") as advance:
            while done < count:
                if not (given := self._label(min(LABELS_PER_TRANSACTION, count - done), review, name, slips)):
                    tell(f"Nothing is left for {name} to read, after {done:,} label(s).")
                    return
                done += given
                advance(done / count)

    def _label(self, count: int, review: Review, name: str, slips: float) -> int:
        """Labels the next `count` records, or as many as are left, and returns how many that was."""
        with review.transaction():
            for given in range(count):
                if (note := review.next()) is None:
                    return given
                label, random = self._truth[note.id], Random(f"{name} {note.id}")
                if random.random() < slips:
                    label = random.choice(NEIGHBOURS[label])
                review.label(note.id, label)
        return count

    def reveal(self, review: Review) -> pd.DataFrame:
        """Print a review's true recall beside its bound, and list what it missed.

        If the review has a depth, both are about the records down to that depth, as its bound is.

        Parameters
        ----------
        review : Review
            A review of these notes.

        Returns
        -------
        pandas.DataFrame
            A row for each positive encounter that was not found, by `rank`, with its `truth`, `why` it was missed, and
            the `text` in its note that tells what happened. `why` is "not read", "deferred", "disputed", or the wrong
            label, as in "labelled Brief seizure".
        """
        records, status = review.to_frame(by="group", text=True), review.status()
        records = records.assign(truth=records["id"].map(self._truth))
        positives, among = records[records["truth"].map(LABELS).astype(bool)], ""
        if status.depth is not None:
            positives, among = positives[positives["rank"] <= status.depth], f" among the top {status.depth:,}"
        missed = positives[~positives["positive"].fillna(False)].sort_values("rank", ignore_index=True)
        recall = 1 - len(missed) / len(positives) if len(positives) else 1
        print(
            f"There are {len(positives)} positive encounters{among}, and the review missed {len(missed)}: "
            f"a true recall of {percent_down(recall)}.\n"
            f"It read {status.reviewed:,} encounters. The bound promised at least {percent_down(status.recall_bound)}, "
            f"for a target of {percent(status.target)}."
        )
        why = missed["label"].radd("labelled ").fillna("not read").mask(missed["deferred"], "deferred")
        why = why.mask(missed["group"].isin([note.group for note in review.disputes()]), "disputed")
        text = missed["text"].str.extract(WHAT_HAPPENED, expand=False)
        return missed[["rank", "truth"]].assign(why=why, text=text)
