"""A review in a SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from sqlalchemy import QueuePool, create_engine, exc

from satwidget._files import draft_of
from satwidget.errors import SatwidgetError
from satwidget.store import store
from satwidget.store.queries import Transaction
from satwidget.store.store import LOCKED, NO_REVIEW, Store, new_tables

_DAMAGED = "is damaged or cut short. Restore it from a copy"
_FAULTS = {
    sqlite3.SQLITE_NOTADB: NO_REVIEW,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "could not be written, as the disk is full. Free some space and try again",
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_READONLY: "is read-only or has been moved. Check that you may write to it and its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that you may write to it and its folder",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk has room and can be reached",
}


class FileStore(Store):
    path: Path

    def __init__(self, path: Path, *, draft_for: str | None = None) -> None:
        self.path, self.name = path, draft_for or path.name
        self.features = path.parent / f"{path.name}.features"
        connect = partial(_connect, path, draft_for is not None)
        self._engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True)

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def check(self) -> int:
        with self.transaction() as transaction:
            page = transaction.connection.exec_driver_sql("PRAGMA page_size").scalar_one()
            status = self.path.stat()
        # SQLite notices missing pages, but reads zeros for the missing end of the last one.
        if status.st_size % page:
            raise SatwidgetError(f"{self.name} {_DAMAGED}.")
        self.mode, self.group = status.st_mode & 0o666 | 0o600, status.st_gid
        return super().check()

    @contextmanager
    def create(self) -> Iterator[Transaction]:
        with (
            draft_of(self.path, replace=False) as draft,
            _syncing(draft),
            closing(FileStore(draft, draft_for=self.name)) as new,
            new.transaction(write=True) as transaction,
            new_tables(transaction),
        ):
            yield transaction

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Transaction]:
        try:
            with self._engine.begin() as connection:
                _begin(connection.connection.driver_connection, write)
                yield Transaction(connection, datetime.now(UTC).replace(tzinfo=None))
        except (exc.DBAPIError, sqlite3.Error) as error:
            fault = _FAULTS.get(getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
            raise SatwidgetError(f"{self.name} {fault}. Nothing was changed.") from None


def _begin(connection: Any, write: bool) -> None:
    """SQLite's own wait tries ever less often, so that among busy reviewers the longest waiting would starve."""
    deadline = time.monotonic() + store.SECONDS_TO_WAIT_FOR_LOCK
    connection.execute("PRAGMA busy_timeout = 8")
    if not write:
        connection.execute("BEGIN")
    while True:
        try:
            connection.execute("BEGIN IMMEDIATE" if write else "PRAGMA schema_version").fetchall()
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
    connection.execute(f"PRAGMA busy_timeout = {round(1000 * store.SECONDS_TO_WAIT_FOR_LOCK)}")


def _connect(path: Path, draft: bool) -> sqlite3.Connection:
    if not path.is_file():
        # sqlite3 would create an empty database.
        raise SatwidgetError(f"{path.name} is no longer there. Put it back, or open it where it is now.")
    connection = sqlite3.connect(
        path, timeout=store.SECONDS_TO_WAIT_FOR_LOCK, isolation_level=None, check_same_thread=False
    )
    try:
        if draft:
            # A draft that fails is thrown away, so it needs no journal on disk. Larger pages fit notes better.
            connection.executescript("PRAGMA page_size = 32768; PRAGMA journal_mode = MEMORY; PRAGMA threads = 2")
        # The default rollback journal stays: WAL needs shared memory, which network drives lack. EXTRA also
        # syncs the journal's deletion, which is the commit. No identifier goes to a temporary file for sorting.
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def _syncing(draft: Path) -> Iterator[None]:
    """Has the disk write while the import goes on, which leaves little for its commit to wait for."""
    done = Event()

    def sync() -> None:
        while not done.wait(0.3):
            os.fsync(file)

    # Open all along, since closing any handle on a file would give up SQLite's lock on it.
    with draft.open("r+b") as file, ThreadPoolExecutor(1) as pool:
        syncing = pool.submit(sync)
        try:
            yield
        finally:
            done.set()
        syncing.result()
