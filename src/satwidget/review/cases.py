"""What the decisions on one record come to, when several people have had their say."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from satwidget.store import LoggedEvent


class Turn(NamedTuple):
    """The queue's choice of a record. Bets are placed in the order of these, however late a label arrives."""

    #: The number of the event at which it was chosen.
    number: int
    note: int
    #: Whether that was the audit's draw.
    drawn: bool


class Case(NamedTuple):
    """A record with at least one decision that is not undone."""

    #: None if it was decided out of turn.
    turn: Turn | None
    #: The number of the event that fixes its place in the order of reading.
    entered: int
    events: tuple[LoggedEvent, ...]
    #: The latest word of each independent reviewer: one, or two after a double review.
    votes: tuple[LoggedEvent, ...]
    #: What counts. Its label is None while the record is deferred or disputed.
    standing: LoggedEvent

    @classmethod
    def of(cls, turn: Turn | None, entered: int, events: tuple[LoggedEvent, ...]) -> "Case":
        votes, ruling = events[:1], None
        for event in events[1:]:
            if event.kind == "adjudicated":
                ruling = event
            elif len(votes) == 2 and event.kind != "passed":
                votes = tuple(event if vote.reviewer == event.reviewer else vote for vote in votes)
            elif event.kind == "second label" and votes[0].label and votes[0].reviewer != event.reviewer:
                votes = (*votes, event)
            elif event.kind != "passed":
                votes, ruling = (event,), None
        agreed = votes[0] if votes[0].label == votes[-1].label else votes[0]._replace(label=None, comment=None)
        return cls(turn, entered, events, votes, ruling or agreed)

    @property
    def disputed(self) -> bool:
        return self.standing.label is None and len(self.votes) == 2

    @property
    def deferred(self) -> bool:
        return self.standing.label is None and len(self.votes) == 1

    @property
    def first_votes(self) -> tuple[LoggedEvent, ...]:
        """The two labels as they were before either reviewer could see the other's. Agreement is about these."""
        cases = (Case.of(None, 0, self.events[:count]) for count in range(2, len(self.events) + 1))
        return next((case.votes for case in cases if len(case.votes) == 2), ())

    def sense(self, labels: Mapping[str, bool]) -> bool | None:
        """Whether it is positive, or None if it may be either. Two positive labels may be in dispute, too."""
        if self.standing.label is not None:
            return labels[self.standing.label]
        senses = {None if vote.label is None else labels[vote.label] for vote in self.votes}
        return senses.pop() if len(senses) == 1 else None


def fields_of(event: LoggedEvent) -> dict[str, Any]:
    return dict((event.detail or {}).get("fields", {}))
