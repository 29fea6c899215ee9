"""One program's copy of what a log amounts to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.review.log import upgrade
from satwidget.review.log.events import BadEventError, Configured, Created, Imported, Withdrawn
from satwidget.review.log.known import known_records
from satwidget.review.log.rows import RENUMBERING, event_of, renumberings_in
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.review.log.ties import ties_among
from satwidget.stopping.curves import Ranking
from satwidget.store import EventRow, Transaction

#: The kinds of event that come with a change of the stored settings.
_CHANGE_SETTINGS = {Created.kind, Configured.kind, Imported.kind, *RENUMBERING, Withdrawn.kind}


class BadEvent(NamedTuple):
    number: int
    #: Completes "It ...".
    reason: str


class Replay:
    """A bad event is noted and left out, so that all the labels around it can still be exported."""

    state: State
    #: The number of the last event applied.
    revision: int
    bad_events: list[BadEvent]
    settings: Settings
    #: The format that the review says it is in, and how that stores patients' profiles.
    format: int
    read_profiles: upgrade.ProfileReader
    _known: NDArray[np.int64] | None
    _scores: NDArray[np.float64] | None
    _ranking: Ranking | None

    def __init__(self, tables: Transaction, name: str) -> None:
        self._name, self.revision = name, 0
        self._read_settings(tables)

    def advance(self, tables: Transaction, rows: Sequence[EventRow]) -> None:
        """Apply `rows`, which follow the last one that was applied."""
        if self.revision:
            kinds = {row.kind for row in rows}
            if not kinds.isdisjoint(_CHANGE_SETTINGS):
                self._read_settings(tables)
            if not kinds.isdisjoint({*RENUMBERING, Withdrawn.kind}):
                # Every record has a new number, or earlier rows have lost words that must not stay in memory.
                self.revision, rows = 0, tables.events_from(0)
        if not self.revision:
            renumberings = list(renumberings_in(rows, self.settings))
            self.state, self.bad_events = State(self.settings, renumberings), []
        for row in rows:
            if row.number > self.revision + 1:
                self.bad_events.append(BadEvent(self.revision + 1, "is missing"))
            self.revision = row.number
            try:
                self.state.apply(event_of(upgrade.row(row), self.settings))
            except BadEventError as error:
                self.bad_events.append(BadEvent(row.number, str(error)))
        if not self.revision and not self.bad_events:
            self.bad_events.append(BadEvent(1, "is missing"))
        if not self.state.codes.is_positive.items() <= self.settings.is_positive.items():
            raise self._damaged_settings()

    @property
    def damage(self) -> str | None:
        """What to tell the user if the log has bad events."""
        if not self.bad_events:
            return None
        (number, reason), *others = self.bad_events
        more = (
            f" In all {len(others) + 1:,} events are left out, the last being {others[-1].number:,}." if others else ""
        )
        return (
            f"Event {number:,} in the log of {self._name} {reason}, and is left out.{more} The labels can be "
            "exported, but the review takes no changes and confirms no stop. Restore it from a copy, or import its "
            "export into a new review, with trusted=True."
        )

    def known_records(self, tables: Transaction) -> NDArray[np.int64]:
        if self._known is None:
            self._known = self.state.settling.with_siblings(known_records(tables, self.settings))
        return self._known

    def record_scores(self, tables: Transaction) -> NDArray[np.float64]:
        if self._scores is None:
            self._scores = tables.record_scores()
        return self._scores

    def ranking(self, tables: Transaction) -> Ranking:
        if self._ranking is None:
            self._ranking = self.settings.order.ranking(lambda scored: ties_among(scored, tables.record_score))
        return self._ranking

    def _damaged_settings(self) -> SatwidgetError:
        return SatwidgetError(f"The settings of {self._name} are damaged. Restore it from a copy.")

    def _read_settings(self, tables: Transaction) -> None:
        try:
            stored = tables.settings()
            self.settings = upgrade.settings(stored)
            # Each raises if it is garbled.
            _ = self.settings.owner_numbers, self.settings.definitions, self.settings.validation
        except (LookupError, TypeError, ValueError):
            raise self._damaged_settings() from None
        self.format, self.read_profiles = stored["format"], upgrade.profile_reader(stored)
        self._known = self._scores = self._ranking = None
