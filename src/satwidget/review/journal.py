"""Keeping the state in step with the log, across threads and across programs that share the file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import RLock
from typing import TypeVar

from satwidget.errors import SatwidgetError
from satwidget.review.places import Places
from satwidget.review.settings import Settings
from satwidget.review.state import State
from satwidget.store import FORMAT_VERSION, ConnectionLostError, Event, Store, Transaction

Result = TypeVar("Result")

ATTEMPTS = 3


class Journal:
    """`state` and `settings` are current inside `transaction`, and change only by replaying the log."""

    def __init__(self, store: Store) -> None:
        self.state = State()
        self.settings = Settings()
        self.closed = False
        self.store = store
        self._format = store.check()
        self._lock = RLock()
        self._open: Transaction | None = None
        self._uncommitted = False

    @property
    def places(self) -> Places:
        return Places(self.state, self.settings)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Transaction]:
        """Joins the transaction that this thread has open, if there is one."""
        with self._lock:
            if self.closed:
                raise SatwidgetError("This review is closed. Open it again with satwidget.Review(path).")
            if self._open is not None:
                yield self._open
                return
            try:
                with self.store.transaction(write=write) as self._open:
                    self._catch_up(self._open)
                    yield self._open
                self._format = FORMAT_VERSION if self._uncommitted else self._format
            except BaseException:
                if self._uncommitted:
                    self.state = State()
                raise
            finally:
                self._open, self._uncommitted = None, False

    def change(self, act: Callable[[Transaction], Result]) -> Result:
        """Run `act` in a writing transaction, and again if the connection drops before that commits."""
        with self._lock:
            for _ in range(ATTEMPTS - 1 if self._open is None else 0):
                with suppress(ConnectionLostError), self.transaction(write=True) as transaction:
                    return act(transaction)
            with self.transaction(write=True) as transaction:
                return act(transaction)

    def append(self, *events: Event) -> None:
        with self.transaction(write=True) as transaction:
            if self._format < FORMAT_VERSION and not self._uncommitted:
                # An older release would misread today's events, so the review has to say which format it is in.
                transaction.put_settings({})
            self._uncommitted = True
            transaction.append(*events)
            self._catch_up(transaction)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self.store.close()

    def _catch_up(self, transaction: Transaction) -> None:
        try:
            events = transaction.events_after(self.state.revision)
            if self.state.revision and any(event.kind == "notes added" for event in events):
                # Every record has a new place.
                self.state, events = State(), transaction.events_after(0)
            if any(event.kind in ("created", "configured", "imported") for event in events):
                self.settings = Settings.from_stored(transaction.settings())
            for event in events:
                self.state.apply(event)
        except BaseException:
            # An interrupt may have left an event half applied. The next transaction replays from the start.
            self.state = State()
            raise
