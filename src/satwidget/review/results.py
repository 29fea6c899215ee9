"""What a review has found, as numbers, tables and files."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast

import pandas as pd

from satwidget._files import PathName
from satwidget.review import frames
from satwidget.review.backtest import backtest_of
from satwidget.review.dossier import Dossier
from satwidget.review.outlook import Outlook, outlook_of
from satwidget.review.pace import pace_of
from satwidget.review.planning import plan_of
from satwidget.review.status import Status, status_of
from satwidget.review.teamwork import Teamwork
from satwidget.stopping import Plan
from satwidget.stopping.backtesting import IN_A_ROW

if TYPE_CHECKING:
    from satwidget.review.review import Review


class Results(Teamwork):
    def status(self) -> Status:
        """How far the review is, and whether it may stop."""
        return status_of(self._assessor.assess(self._offers.fault))

    def outlook(self) -> Outlook:
        """The status, with the tables that the plots and the threshold show."""
        return outlook_of(self._assessor.assess(self._offers.fault), self._pace())

    def recall_by_label(self) -> pd.DataFrame:
        """The forecast and the bound for each positive label on its own, a row a label."""
        return self._assessor.by_label()

    def plan(
        self,
        prevalence: float | None = None,
        *,
        auc: float | None = None,
        known: int | None = None,
        **budget: float | None,
    ) -> Plan:
        """What each target will cost by each proof. See `stopping.plan`, which also explains `budget`.

        Without a `prevalence`, the yield is the reference's or else that of the labels so far. The seconds per
        note are your own pace, once that is known.
        """
        if budget.get("seconds_per_note") is None:
            budget["seconds_per_note"] = self._pace() or None
        return plan_of(self._assessor.assess(), prevalence, auc, known, budget)

    def backtest(self, *, target: float | None = None, in_a_row: int | Iterable[int] = IN_A_ROW) -> pd.DataFrame:
        """Where each rule would have stopped on the part of the ranking that is read. See `stopping.backtest`."""
        with self._journal.transaction() as transaction:
            scores = transaction.record_scores()
        return backtest_of(self._assessor.assess(), scores, target, in_a_row)

    def to_frame(self, *, text: bool = False, by: str = "note") -> pd.DataFrame:
        """A row for each note, in the order of import, with the label that stands. Or `by` "group" or "patient"."""
        with self._journal.transaction() as transaction:
            notes = frames.labels_frame(
                transaction, self._journal.state, self._journal.places, self._journal.settings, text
            )
        return frames.summarise(notes, by)

    def manual_labels(self) -> pd.DataFrame:
        """The notes that a person labelled here, with their text: what a ranker is trained on."""
        with self._journal.transaction() as transaction:
            return frames.manual_frame(transaction, self._journal.state, dict(self.settings.labels))

    def history(self) -> pd.DataFrame:
        """The log: a row for each event, in order."""
        with self._journal.transaction() as transaction:
            return frames.history_frame(transaction, self._journal.places)

    def export(
        self, path: PathName, *, text: bool = False, by: str = "note", format: str | None = None, cohort_id: int = 1
    ) -> list[Path]:
        """Write `to_frame` as .xlsx, .csv or .parquet, or as .json for Label Studio. Returns the files written.

        `format` may be "redcap", or "omop" for the COHORT table with the definition `cohort_id`.
        """
        from satwidget.outputs.export import export

        return export(cast("Review", self), path, text=text, by=by, format=format, cohort_id=cohort_id)

    def report(self, path: PathName, *, figures: PathName | None = None, trail: PathName | None = None) -> list[Path]:
        """Write the report for a journal as one .html file, with no identifier in it. Returns the files written.

        The folder `figures` gets its figures as SVG and PNG, and the file `trail` what `export_trail` writes.
        """
        from satwidget.outputs.report import write_report

        return write_report(self._dossier(), path, figures, trail)

    def export_trail(self, path: PathName) -> list[Path]:
        """Write the log without identifiers as .jsonl. `satwidget verify` recomputes the stop from that alone."""
        from satwidget.outputs.report import write_trail

        return write_trail(self._dossier(), path)

    def _dossier(self) -> Dossier:
        with self._journal.transaction() as transaction:
            assessment = self._assessor.assess()
            return Dossier.of(self._journal, transaction, assessment, self.team(), self.agreement())

    def _pace(self) -> float | None:
        with self._journal.transaction():
            return pace_of(self._journal.state.work.get(self.reviewer, []))
