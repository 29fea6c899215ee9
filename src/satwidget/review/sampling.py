"""One reviewer's requests about a validation's sample. Each opens its own transactions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from satwidget.review.evidence.sample import Progress
from satwidget.review.intake.configuring import set_goal
from satwidget.review.log.events import FlagsListed
from satwidget.review.log.log import Log
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.results.sample import sample_frame
from satwidget.validation.sizing import Goal


class Sampling:
    def __init__(self, log: Log, reviewer: str) -> None:
        self._log, self._reviewer = log, reviewer

    def resize(self, goal: Goal) -> None:
        """All draws stay, so a size below their number is logged as that number."""

        def write(transaction: LogTransaction) -> None:
            drawn = Progress(transaction.snapshot()).drawn.end
            set_goal(transaction, self._reviewer, replace(goal, size=goal.size and max(goal.size, drawn)))

        self._log.write(write)

    def labelled(self, *, only_errors: bool) -> pd.DataFrame:
        """The log records that flags were shown, since any label that is given after that is no longer blind."""

        def fetch(transaction: LogTransaction) -> pd.DataFrame:
            progress = Progress(transaction.snapshot())
            frame, records = sample_frame(progress), progress.accuracy.records[progress.with_flags_open]
            if len(new := np.setdiff1d(records, list(transaction.state.flags_listed))):
                transaction.append(FlagsListed(reviewer=self._reviewer, records=new))
            if only_errors:
                frame = frame[frame["flagged"] != frame["positive"]].reset_index(drop=True)
            positions = frame.pop("note")
            columns = ["id", *(name for name in ("group", "patient") if name in transaction.settings.columns)]
            notes = transaction.tables.note_columns_at(sorted(set(positions.tolist())), columns)
            return pd.concat([notes.reindex(positions).reset_index(drop=True), frame], axis="columns")

        return self._log.write(fetch)
