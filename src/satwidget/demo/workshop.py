"""A learner's own synthetic notes, whose truth stays hidden until the end of the course."""

import secrets
from pathlib import Path
from random import Random

import pandas as pd

from satwidget._wording import percent, percent_down
from satwidget.demo.cohorts import cohort
from satwidget.demo.reviewer import NAME
from satwidget.demo.stories import CRITERIA, KEYWORDS, LABELS
from satwidget.review import Review

ENCOUNTERS = 2500


class Workshop:
    """The notes come from a seed, which is drawn once and kept in the current folder."""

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
        return self._notes.drop(columns="truth")

    @property
    def set_up(self) -> dict[str, object]:
        """Arguments for `Review`."""
        columns = {"group": "encounter_id", "date": "date", "kind": "note_type"}
        return {**columns, "labels": LABELS, "criteria": CRITERIA, "keywords": KEYWORDS}

    def read_on(self, review: Review, count: int | None = None, *, name: str = NAME, slips: float = 0) -> None:
        """A simulated colleague labels until they have done `count` in all, or else until the stop is confirmed.

        About a share `slips` of their labels is a wrong one.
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
        """Prints the true recall, and returns the positive encounters that are unread, or labelled negative."""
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
