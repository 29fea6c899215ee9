"""Who has done what, how well they agree, and what they dispute."""

from typing import TYPE_CHECKING

import pandas as pd

from satwidget.review.fields import fields_frame
from satwidget.review.frames import utc
from satwidget.review.handle import Handle
from satwidget.review.leases import is_held
from satwidget.review.note import Note
from satwidget.review.pace import gaps_between

if TYPE_CHECKING:
    from satwidget.agreement import Agreement


class Teamwork(Handle):
    def team(self) -> pd.DataFrame:
        """A row for each reviewer: their labels of each sort, their hours without breaks, and whether they read now."""
        with self._journal.transaction() as transaction:
            state = self._journal.state
            work = {name: list(events) for name, events in state.work.items() if events}
            reading = {
                name for name, lease in state.leases.items() if is_held(lease, transaction.now, self._offers.term)
            }
        rows = []
        for name in [*work, *sorted(reading - work.keys())]:
            events = work.get(name, [])
            sorts = ("labelled", "second label", "adjudicated")
            counts = [len({event.record for event in events if event.kind == kind}) for kind in sorts]
            hours = gaps_between(events).sum() / 3600
            rows.append((name, *counts, hours, events[-1].time if events else None, name in reading))
        columns = ["reviewer", "labelled", "second_labels", "adjudicated", "hours", "last_label", "reading"]
        team = pd.DataFrame(rows, columns=columns).set_index("reviewer")
        return team.assign(last_label=utc(team["last_label"]))

    def agreement(self) -> "Agreement":
        """How well the two labels of the double-reviewed records agreed, before anybody saw the other's."""
        from satwidget.agreement import Agreement

        with self._journal.transaction():
            settings = self._journal.settings
            cases = [case for case in self._journal.state.cases.values() if len(case.votes) == 2]
        pairs = sorted((case.first_votes for case in cases), key=lambda votes: votes[1].number)
        rows = [(one.reviewer, one.label, other.reviewer, other.label, other.time) for one, other in pairs]
        frame = pd.DataFrame(rows, columns=["reviewer_1", "label_1", "reviewer_2", "label_2", "time"])
        return Agreement.of(frame.assign(time=utc(frame["time"])), dict(settings.labels))

    def disputes(self, count: int | None = None) -> list[Note]:
        """The notes whose two labels differ and that await `adjudicate`, oldest first. Each has both as `votes`."""
        with self._journal.transaction() as transaction:
            cases = [case for case in self._journal.state.cases.values() if case.disputed]
            cases.sort(key=lambda case: max(vote.number for vote in case.votes))
            return [self._load(transaction.note_at(case.standing.note)) for case in cases[:count]]

    def double_labels(self) -> pd.DataFrame:
        """Two rows for each double-reviewed record, with each reviewer's own label, comment and fields."""
        with self._journal.transaction() as transaction:
            votes = [(vote, case) for case in self._journal.state.cases.values() for vote in case.first_votes]
            rows = [
                (transaction.note_at(vote.note).id, vote.reviewer, vote.label, vote.comment, case.standing.label)
                for vote, case in votes
            ]
            fields = fields_frame(self._journal.settings.fields, [vote for vote, _ in votes])
        labels = pd.DataFrame(rows, columns=["id", "reviewer", "label", "comment", "final_label"], dtype="string")
        return pd.concat([labels, fields], axis="columns")
