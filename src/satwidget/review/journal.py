"""Keeping the state in step with the log, across threads and across programs that share the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from satwidget.errors import SatwidgetError
from satwidget.review.places import Places
from satwidget.review.settings import Settings
from satwidget.review.state import State
from satwidget.store import Event, Store, Transaction


class Journal:
    """`state` and `settings` are current inside `transaction`, and change only by replaying the log."""

    def __init__(self, path: Path) -> None:
        self.state = State()
        self.settings = Settings()
        self.closed = False
        self._store = Store.open(path)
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
                with self._store.transaction(write=write) as self._open:
                    self._catch_up(self._open)
                    yield self._open
            except BaseException:
                if self._uncommitted:
                    self.state = State()
                raise
            finally:
                self._open, self._uncommitted = None, False

    def append(self, *events: Event) -> None:
        with self.transaction(write=True) as transaction:
            self._uncommitted = True
            transaction.append(*events)
            self._catch_up(transaction)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self._store.close()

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
