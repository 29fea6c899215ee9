"""Asking a reader about the most promising records. Each answer is committed as it arrives."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satwidget._progress import progress
from satwidget._wording import counted
from satwidget.errors import SatwidgetError
from satwidget.prereading.answers import Answer, Reader
from satwidget.prereading.asking import ServerError, replies
from satwidget.review.intake.answers import checked
from satwidget.review.intake.questions import question_of
from satwidget.review.log.log import Log
from satwidget.review.log.paging import PagedNotes
from satwidget.review.prereading.storing import Shelf
from satwidget.review.queue.choosers import Chooser

#: It gives up after so many notes in a row without an answer.
MOST_FAILURES = 10
#: Colleagues' learners hear of new answers this often.
ANNOUNCE_SECONDS = 60


@dataclass(frozen=True, repr=False)
class Outcome:
    """What a pre-reading came to. It holds only counts, so it is safe in a saved notebook.

    Attributes
    ----------
    model : str
        The name that the answers are stored under.
    answered : int
        How many notes were answered now.
    stored : int
        How many of the chosen notes had an answer already.
    failed : dict of str to int
        For each reason, the notes that got no answer. They are asked about again next time.
    dropped : dict of str to int
        The quotes and values that the notes or the fields did not bear out.
    """

    model: str
    answered: int
    stored: int
    failed: dict[str, int]
    dropped: dict[str, int]

    def __repr__(self) -> str:
        before = f", and {self.stored:,} before" if self.stored else ""
        lines = [f"{self.model} answered for {counted(self.answered, 'notes')}{before}."]
        lines += [f"No answer for {counted(count, 'notes')}: {reason}" for reason, count in self.failed.items()]
        return "\n".join(lines + [f"{count:,} {what}." for what, count in self.dropped.items()])


def preread(log: Log, shelf: Shelf, chooser: Chooser, reader: Reader, top: int) -> Outcome:
    question, paged, answered = question_of(shelf.settings), PagedNotes(log), shelf.positions()
    chosen = _chosen(log, chooser, answered, top)
    due = chosen.difference(pd.Index(answered), sort=False).tolist()
    failed, dropped, count, in_a_row, announced = Counter[str](), Counter[str](), 0, 0, time.monotonic()

    def notes() -> Iterator[tuple[int, str]]:
        # One by one, so that no note is sent after it was withdrawn.
        for position in due:
            if text := next(paged.texts([position])):
                yield position, text

    try:
        with progress("Pre-reading") as advance:
            for position, text, answer in replies(reader, question, notes()):
                if isinstance(answer, Answer):
                    shelf.put([checked(position, text, answer, shelf.settings, dropped)])
                    count, in_a_row = count + 1, 0
                else:
                    failed[str(answer)], in_a_row = failed[str(answer)] + 1, in_a_row + 1
                    if isinstance(answer, ServerError) or in_a_row == MOST_FAILURES or in_a_row == len(chosen):
                        kept = f" The {count:,} answers so far are kept, and a rerun carries on." if count else ""
                        raise SatwidgetError(f"{answer}{kept}")
                advance((count + failed.total()) / len(due))
                if count and time.monotonic() > announced + ANNOUNCE_SECONDS:
                    shelf.announce()
                    announced = time.monotonic()
    finally:
        if count:
            shelf.announce()
    if answered and not count:
        shelf.announce()
    return Outcome(shelf.model, count, len(chosen) - len(due), dict(failed), dict(+dropped))


def _chosen(log: Log, chooser: Chooser, answered: Sequence[int], top: int) -> "pd.Index[int]":
    """The notes of `top` unread records: of those that have any answer, and then of the best others.

    So a rerun asks nothing more, however the answers and the labels have changed the order.
    """
    paged = PagedNotes(log)
    settings = paged.settings()
    notes = paged.frame(["record", "top", "checksum"]).dropna(subset="record")
    if not settings.records.has_cards:
        notes = notes[notes["checksum"] != 0]
    if notes.empty:
        raise SatwidgetError("A reader needs the text of the notes, and these have none.")
    records, unread = notes["record"].to_numpy(np.int64), np.zeros(settings.total, dtype=np.bool_)
    unread[records] = True
    with log.transaction() as transaction:
        transaction.check_no_notes_added(settings)
        unread[[*transaction.state.decisions.verdicts, *transaction.state.settling.settled().tolist()]] = False
    begun = np.unique(records[notes.index.isin(answered) & unread[records]])[:top]
    unread[begun] = False
    best = np.append(begun, chooser.best_records(top - len(begun), unread) if top > len(begun) else begun[:0])
    places = pd.Index(best).get_indexer(pd.Index(records))
    order = np.lexsort((~notes["top"].to_numpy(np.bool_), places))
    return notes.index[order[places[order] >= 0]]
