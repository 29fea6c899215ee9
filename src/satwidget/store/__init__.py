"""The review's file or database. All SQL lives here."""

from satwidget.store.address import store_at
from satwidget.store.copying import copy_review
from satwidget.store.events import Event, EventKind, LoggedEvent
from satwidget.store.queries import StoredNote, Transaction
from satwidget.store.schema import FORMAT_VERSION
from satwidget.store.store import ConnectionLostError, Store

__all__ = [
    "FORMAT_VERSION",
    "ConnectionLostError",
    "Event",
    "EventKind",
    "LoggedEvent",
    "Store",
    "StoredNote",
    "Transaction",
    "copy_review",
    "store_at",
]
