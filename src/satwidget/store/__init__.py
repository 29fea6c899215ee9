"""The review file. All SQL lives here."""

from satwidget.store.events import Event, EventKind, LoggedEvent
from satwidget.store.queries import StoredNote, Transaction
from satwidget.store.store import Store

__all__ = ["Event", "EventKind", "LoggedEvent", "Store", "StoredNote", "Transaction"]
