"""What a request works with: the review at one moment and, if it may write, the way to append to the log."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.review.log import upgrade
from satwidget.review.log.events import Event
from satwidget.review.log.replay import Replay
from satwidget.review.log.rows import event_of, row_of
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.state import State
from satwidget.stopping.ranks import Ranks
from satwidget.store import FORMAT_VERSION, EventRow, StoredNote, Transaction


class WithdrawnError(SatwidgetError):
    """A note was withdrawn: the one that was asked for, or any while work on all of them was under way."""


def numbered(events: Sequence[Event], after: int, time: datetime) -> list[EventRow]:
    """The rows for `events`, to follow the event with the number `after`."""
    return [row_of(replace(event, number=number, time=time)) for number, event in enumerate(events, after + 1)]


class LogTransaction:
    """`Workspace` opens one for each request, and passes it down. Nothing that it gives is current after its end."""

    def __init__(self, tables: Transaction, replay: Replay, *, may_write: bool) -> None:
        self.tables, self.may_write, self._replay = tables, may_write, replay
        #: The last row that was appended here, if any.
        self.appended: EventRow | None = None
        #: Whether a change failed halfway, so that nothing may be committed.
        self.is_spoilt = False

    @property
    def state(self) -> State:
        return self._replay.state

    @property
    def settings(self) -> Settings:
        return self._replay.settings

    @property
    def revision(self) -> int:
        """The number of the last event."""
        return self._replay.revision

    @property
    def now(self) -> datetime:
        return self.tables.now

    @property
    def damage(self) -> str | None:
        return self._replay.damage

    @property
    def is_blind(self) -> bool:
        """Whether ranks and scores would give away a draw, or a record that is labelled already."""
        return self.state.may_offer_draws or bool(self.settings.double or self.settings.sample)

    def ranks(self) -> Ranks:
        return self.settings.order.ranks(self.state.turns.chosen, self.state.draws.learnt_ranks)

    def known_records(self) -> NDArray[np.int64]:
        return self._replay.known_records(self.tables)

    def record_scores(self) -> NDArray[np.float64]:
        """The scores of the records that have one, from high to low."""
        return self._replay.record_scores(self.tables)

    def snapshot(self) -> Snapshot:
        scores = None if self.settings.reference is None else self.record_scores()
        ranking, known = self._replay.ranking(self.tables), self.known_records()
        return Snapshot.of(self.state, self.settings, ranking, known, scores, self.revision, self.damage)

    def events(self, rows: Sequence[EventRow]) -> Iterator[Event]:
        """What `rows` of this log mean. They may be taken after the transaction has ended."""
        self.check_undamaged()
        settings = self.settings
        return (event_of(upgrade.row(row), settings) for row in rows)

    def find_note(self, id: object) -> StoredNote:
        """The note with the id that a user gave. It is in scope."""
        note = self.tables.note_by_id(str(id))
        if note is None:
            raise SatwidgetError("No note in this review has that id. Pass it as text, such as review.next().id.")
        if note.position in self.state.withdrawn:
            raise WithdrawnError("That note was withdrawn from this review.")
        if note.record is None:
            raise SatwidgetError("That note is outside this review's scope. Review it under a wider one.")
        return note

    def texts_at(self, positions: Sequence[int]) -> list[str | None]:
        return self.settings.records.texts(self.tables.texts_at(positions), positions, self.profiles_at)

    def profiles_at(self, positions: Sequence[int]) -> list[str | None]:
        return self._replay.read_profiles(self.tables, positions)

    def kept_at(self, positions: Sequence[int]) -> list[dict[str, str | None]]:
        """For each of these notes, its further columns by name, as the text to show."""
        if not (names := self.settings.kept):
            return [{} for _ in positions]
        return [dict(zip(names, cells, strict=True)) for cells in self.tables.kept_at(len(names), positions)]

    def check_undamaged(self) -> None:
        if self._replay.bad_events:
            raise SatwidgetError(self.damage)

    def check_no_notes_added(self, since: Settings) -> None:
        """For work that was prepared outside the transaction, from the notes as they were under those settings."""
        self.check_none_withdrawn(since)
        if self.settings.additions != since.additions:
            raise SatwidgetError("Notes were added to this review meanwhile. Nothing was changed, so run this again.")
        if self.settings.rescorings != since.rescorings:
            raise SatwidgetError("The scores were replaced meanwhile. Nothing was changed, so run this again.")

    def check_none_withdrawn(self, since: Settings) -> None:
        if self.settings.withdrawals != since.withdrawals:
            raise WithdrawnError("Notes were withdrawn meanwhile. Nothing was changed, so run this again.")

    def append(self, *events: Event, settings: Mapping[str, Any] | None = None) -> None:
        """Log the events, with any change of the stored settings that they record, and bring the state up to date.

        Each is replayed from its row before the commit, so none that would break a later replay can be saved.
        """
        self.check_undamaged()
        rows = numbered(events, self.revision, self.now)
        with self.all_or_nothing():
            # An older satwidget would misread today's events, so the review has to say which format it is in.
            if self._replay.format < FORMAT_VERSION:
                settings = {**upgrade.rewritten(self.settings), **(settings or {})}
            if settings:
                self.tables.put_settings(settings)
                self._replay.format = FORMAT_VERSION
            self.tables.append(rows)
            self.appended = rows[-1]
            self._replay.advance(self.tables, rows)
            if self._replay.bad_events:
                raise SatwidgetError(f"That change {self._replay.bad_events[0].reason}. Nothing was changed.")

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block fails, the transaction cannot commit, even though its caller may catch the error."""
        self.check_unspoilt()
        try:
            yield
        except BaseException:
            self.is_spoilt = True
            raise

    def check_unspoilt(self) -> None:
        if self.is_spoilt:
            raise SatwidgetError("A change in this transaction failed halfway, so none of it is saved.")
