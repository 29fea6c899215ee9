"""The review's file or database. All SQL lives here."""

from satwidget.store.address import store_at
from satwidget.store.events import EventRow
from satwidget.store.queries import StoredNote, Transaction
from satwidget.store.schema import FORMAT_VERSION
from satwidget.store.store import ConnectionLostError, Store

__all__ = ["FORMAT_VERSION", "ConnectionLostError", "EventRow", "Store", "StoredNote", "Transaction", "store_at"]
