"""Giving a review's notes new scores. To the log and the audit, that numbers the records anew, as added notes do."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, Receipt
from satwidget.notes.joins import check_match, read_scores
from satwidget.review.intake.starting_order import renumbering, with_records_anew
from satwidget.review.log.events import Rescored
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.review.log.transaction import LogTransaction
from satwidget.store.withdrawn import is_withdrawn
from satwidget.tables.cells import among
from satwidget.tables.receipt import Counts


class Rescoring:
    """All that can be is worked out before colleagues have to wait for the lock."""

    def __init__(self, source: Any, options: Mapping[str, Any], settings: Settings, paged: PagedNotes) -> None:
        settings.check_is_search("keeps no scores. To validate other ones, start another")
        form = NoteFormat.from_arguments({**options, "scores": source})
        if source is None or form.named().keys() - {"id", "score"}:
            raise SatwidgetError("Give a table of ids and scores. Of its columns, name only id= and score=.")
        scores = read_scores(form, form.id or settings.id_column)
        self._settings, self._stored = settings, (stored := paged.frame(with_withdrawn=True))
        check_match(scores.index, pd.Index(stored["id"]), "scores")
        gone = is_withdrawn(stored)
        rescored = stored.assign(score=scores.reindex(stored["id"]).set_axis(stored.index).mask(gone))
        self.changes_any = not rescored["score"][~gone].equals(stored["score"][~gone])
        self._notes, self._totals = with_records_anew(rescored, rescored[:0].drop(columns=["record", "top"]), settings)
        if not self._totals["scored"]:
            raise SatwidgetError("None of the notes in scope has a score there. Nothing was changed.")
        counts, known = Counts(), among(scores.index, stored["id"][~gone])
        counts.left_out["not a note of this review"] = int((~known).sum())
        counts.left_out["without a score"] = int(scores[known].isna().sum())
        counts.remarks["note(s) have no score now, and come last"] = int(rescored["score"][~gone].isna().sum())
        self.receipt: Receipt = counts.receipt("scores", int(scores[known].count()))

    def write(self, transaction: LogTransaction, reviewer: str) -> None:
        transaction.check_undamaged()
        _check_allowed(transaction)
        transaction.check_no_notes_added(self._settings)
        numbers = renumbering(self._stored, self._notes) if transaction.state.draws.ledger.passes else None
        with transaction.all_or_nothing():
            transaction.tables.put_scores(self._notes["score"])
            transaction.tables.move_notes(self._notes[self._notes["record"].notna()])
            changes = {**self._totals, "rescorings": self._settings.rescorings + 1}
            transaction.append(Rescored(reviewer=reviewer, totals=self._totals, renumbered=numbers), settings=changes)


def _check_allowed(transaction: LogTransaction) -> None:
    settings = transaction.settings
    reasons = {
        "a trained ranker gives them": settings.ranker,
        "they come from the patients' likeness to the enrolled": settings.patients,
        "its reference predicts from them": settings.reference,
        "its known cases prove the order in which labelling began": settings.known and transaction.state.has_begun,
        "its scope rests on them": settings.scope.keys() & {"min_score", "max_score"},
    }
    if reason := next((reason for reason, holds in reasons.items() if holds), None):
        raise SatwidgetError(f"This review's scores cannot be replaced, as {reason}. Start a new review instead.")
