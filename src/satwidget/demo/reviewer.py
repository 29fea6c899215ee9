"""A reviewer that knows the answers, to show in a minute what takes a person a day."""

import time
from threading import Event
from typing import Any

import pandas as pd

from satwidget._progress import progress, tell
from satwidget.api import Review
from satwidget.errors import SatwidgetError
from satwidget.review.results.notes import Note

NAME = "simulated reviewer"
PLAY = "Play the simulated reviewer"


class SimulatedReviewer:
    """A reviewer that labels a synthetic cohort from its `truth` column. In a notebook it shows as a button.

    Its labels are logged under its own name, so nobody's undo touches them and no export passes them off.

    Parameters
    ----------
    review : Review
        A review in a file, created from `notes`, whose labels are those in their `truth`.
    notes : pandas.DataFrame
        What `demo.cohort` or `demo.charts` gave.
    per_second : float, default 40
        The most labels to give in a second.

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = sw.demo.cohort(encounters=40)
    >>> with sw.Review("demo.review", notes, group="encounter_id", labels=sw.demo.LABELS) as review:
    ...     sw.demo.SimulatedReviewer(review, notes, per_second=1000).play()
    ...     review.status().stop
    True
    """

    def __init__(self, review: Review, notes: pd.DataFrame, *, per_second: float = 40) -> None:
        if review.path is None:
            raise SatwidgetError("The simulated reviewer works on a review in a file.")
        self._path = review.path
        self._truth = dict(zip(notes["note_id"], notes["truth"], strict=True))
        self._pause = 1 / per_second
        self._halt = Event()

    def play(self) -> None:
        """Label until the stop is confirmed, and say why it ended."""
        with progress("Reading"):
            why = self._play(Event())
        tell(why)

    def pause(self) -> None:
        """Stop after the label that is being given. Call this from another thread, or press the button."""
        self._halt.set()

    def _play(self, halt: Event) -> str:
        """Returns why it ended."""
        self._halt = halt
        # It takes over the note that the visitor has open, since the bound would wait for that.
        with Review(self._path, reviewer=NAME, lease_minutes=0) as review:
            due, given = time.monotonic(), 0
            while not review.status().stop:
                if halt.wait(max(0.0, due - time.monotonic())):
                    return f"Paused after {given:,} label(s)."
                due = time.monotonic() + self._pause
                if (note := review.next()) is None:
                    return f"Stopped after {given:,} label(s): the stop is not confirmed, but it has nothing to read."
                if note.id not in self._truth:
                    raise SatwidgetError("This review is not of that synthetic cohort. Pass the same notes.")
                review.label(*self._answer(review, note))
                given += 1
            if review.settings.validation:
                return f"Stopped after {given:,} label(s): the sample is read. To go on, enlarge it."
        if given:
            return f"Stopped after {given:,} label(s): the stop is confirmed."
        return "The stop is confirmed already, so there is nothing to play. To go on, ask for a higher recall."

    def _answer(self, review: Review, note: Note) -> tuple[str, str]:
        """A note's id and its label. In a chart, the first positive note decides, as it would for a careful reader."""
        is_positive = review.settings.is_positive
        if note.group is not None and not is_positive.get(self._truth[note.id]):
            note = next((one for one in review.group(note.rank) if is_positive.get(self._truth[one.id])), note)
        return note.id, self._truth[note.id]

    def _repr_mimebundle_(self, **_: object) -> Any:
        from satwidget.widgets import Player

        return Player(PLAY, self._play)._repr_mimebundle_()
