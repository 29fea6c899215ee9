"""Who has done what, and how well they agree."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

import pandas as pd

from satwidget.agreement import Agreement
from satwidget.review.evidence.pace import gaps_between
from satwidget.review.log.events import Decision
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.results.fields import fields_frame
from satwidget.review.results.frames import utc, with_other_fields
from satwidget.review.results.roles import Roles


def team_frame(roles: Roles, readers: Collection[str]) -> pd.DataFrame:
    """A row for each reviewer who has decided something, or is among the `readers` who hold a note."""
    snapshot = roles.snapshot
    labels: dict[str, Iterable[Decision]] = {
        "labelled": roles.first.values(),
        "second_labels": [*roles.blind_second, *roles.later_second],
        "adjudicated": roles.rulings,
        "rechecked": roles.rechecks.values(),
        "corrected": roles.corrections,
    }
    tallies = [Counter(decision.reviewer for decision in decisions) for decisions in labels.values()]
    rows = []
    for name in dict.fromkeys(chain(snapshot.by_reviewer, *tallies, sorted(readers))):
        own, counts = snapshot.by_reviewer.get(name, []), (tally[name] for tally in tallies)
        rows.append((name, *counts, gaps_between(own).sum() / 3600, own[-1].time if own else None, name in readers))
    team = pd.DataFrame(rows, columns=["reviewer", *labels, "hours", "last_label", "reading"]).set_index("reviewer")
    return team.assign(last_label=utc(team["last_label"]))


def agreement_of(snapshot: Snapshot) -> Agreement:
    """Of the two labels of each double-reviewed record, as they were before anybody saw the other's."""
    pairs = sorted(snapshot.blind_pairs.values(), key=lambda votes: votes[1].number)
    rows = [(one.reviewer, one.label, other.reviewer, other.label, other.time) for one, other in pairs]
    frame = pd.DataFrame(rows, columns=["reviewer_1", "label_1", "reviewer_2", "label_2", "time"])
    return Agreement.of(frame.assign(time=utc(frame["time"])), dict(snapshot.settings.labels))


def count_other_fields(snapshot: Snapshot) -> int:
    return len(with_other_fields(snapshot))


def double_labels(snapshot: Snapshot, ids: Mapping[int, str]) -> pd.DataFrame:
    """Two rows for each double-reviewed record, with each reviewer's own label, comment and fields."""
    votes = [vote for pair in snapshot.blind_pairs.values() for vote in pair]
    final = {record: verdict.standing.label for record, verdict in snapshot.verdicts.items()}
    rows = [(ids[vote.note], vote.reviewer, vote.label, vote.comment, final.get(vote.record)) for vote in votes]
    labels = pd.DataFrame(rows, columns=["id", "reviewer", "label", "comment", "final_label"], dtype="string")
    return pd.concat([labels, fields_frame(snapshot.settings.definitions, votes)], axis="columns")
