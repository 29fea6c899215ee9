"""All that a report or an audit trail needs, as the review stood at one moment."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from satwidget.review.assessment import Assessment
from satwidget.review.journal import Journal
from satwidget.review.known import known_records
from satwidget.store import LoggedEvent, Transaction

if TYPE_CHECKING:
    from satwidget.agreement import Agreement


@dataclass(frozen=True, eq=False, repr=False)
class Dossier:
    assessment: Assessment
    team: pd.DataFrame
    agreement: "Agreement"
    time: datetime
    events: list[LoggedEvent]
    #: The records of the known cases.
    known: list[int]
    #: In scope or not.
    notes: int
    #: How many records stand with each label.
    labels: Counter[str | None]
    #: How the records whose first two labels differed were settled: by a "third" reviewer, or "between" the two.
    settled: Counter[str]
    #: The files that an output must not replace.
    kept: list[Path]

    @classmethod
    def of(
        cls,
        journal: Journal,
        transaction: Transaction,
        assessment: Assessment,
        team: pd.DataFrame,
        agreement: "Agreement",
    ) -> "Dossier":
        cases = journal.state.cases.values()
        differed = [case for case in cases if len({vote.label for vote in case.first_votes}) == 2 and not case.disputed]
        own = (case.standing.reviewer in {vote.reviewer for vote in case.votes} for case in differed)
        return cls(
            assessment,
            team,
            agreement,
            transaction.now,
            transaction.events_after(0),
            known_records(transaction, journal.settings.known).tolist(),
            transaction.note_count(),
            Counter(case.standing.label for case in cases),
            Counter("between" if is_own else "third" for is_own in own),
            kept_files(journal.store.path, journal.settings.sources),
        )


def kept_files(review: Path | None, sources: list[str]) -> list[Path]:
    return [*filter(None, [review]), *map(Path, sources)]
