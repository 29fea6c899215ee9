"""Opening and creating a review file."""

import glob
import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event

from sqlalchemy import QueuePool, create_engine, exc

from satwidget.errors import SatwidgetError
from satwidget.files import DRAFT_SUFFIX, draft_of
from satwidget.store import schema
from satwidget.store.queries import Transaction

_SECONDS_TO_WAIT_FOR_LOCK = 15
_DAMAGED = "is damaged or cut short. Restore it from a copy"
_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a review. Give a new name for the review, and pass your notes as notes=",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "could not be written, as the disk is full. Free some space and try again",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that and try again",
    sqlite3.SQLITE_READONLY: "is read-only or has been moved. Check that you may write to it and its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that you may write to it and its folder",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk has room and can be reached",
}


class Store:
    """A SQLite file of notes, settings and events."""

    def __init__(self, path: Path, *, name: str | None = None, draft: bool = False) -> None:
        self._name = name or path.name
        self._engine = create_engine(
            "sqlite://", creator=partial(_connect, path, draft), poolclass=QueuePool, hide_parameters=True
        )

    @classmethod
    def open(cls, path: Path) -> "Store":
        store = cls(path)
        try:
            with store.transaction() as transaction:
                version = transaction.format_version()
                # SQLite notices missing pages, but reads zeros for the missing end of the last one.
                cut_short = (
                    path.stat().st_size % transaction.connection.exec_driver_sql("PRAGMA page_size").scalar_one()
                )
            if version is None or cut_short:
                raise SatwidgetError(f"{path.name} {_DAMAGED if cut_short else _FAULTS[sqlite3.SQLITE_NOTADB]}.")
            if version > schema.FORMAT_VERSION:
                raise SatwidgetError(
                    f"{path.name} was made by a newer satwidget (format {version}). Upgrade satwidget."
                )
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator["Transaction"]:
        """A transaction on a new review, which appears at `path` only once it is complete."""
        _remove_dead_drafts(path)
        with draft_of(path, replace=False) as draft, _syncing(draft):
            store = cls(draft, name=path.name, draft=True)
            try:
                with store.transaction(write=True) as transaction:
                    schema.metadata.create_all(transaction.connection)
                    # An index is quicker to build at once than row by row.
                    for index in schema.notes.indexes:
                        index.drop(transaction.connection)
                    yield transaction
                    for index in sorted(schema.notes.indexes, key=str):
                        index.create(transaction.connection)
            finally:
                store.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator["Transaction"]:
        """A writing transaction takes the lock first, so that what it reads is still true when it commits."""
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield Transaction(connection)
        except exc.DBAPIError as error:
            fault = _FAULTS.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
            raise SatwidgetError(f"{self._name} {fault}. Nothing was changed.") from None
        except UnicodeEncodeError:
            raise SatwidgetError("Some text is not valid Unicode. Decode it anew. Nothing was changed.") from None

    def close(self) -> None:
        self._engine.dispose()


def _connect(path: Path, draft: bool) -> sqlite3.Connection:
    if not path.is_file():
        # sqlite3 would create an empty database.
        raise SatwidgetError(f"{path.name} is no longer there. Put it back, or open it where it is now.")
    connection = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_LOCK, isolation_level=None, check_same_thread=False)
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


def _remove_dead_drafts(path: Path) -> None:
    """What a killed import left holds notes. An import that is under way has its draft locked, or still empty."""
    for draft in path.parent.glob(f"{glob.escape(path.name)}.{'?' * 8}{DRAFT_SUFFIX}"):
        with suppress(OSError):
            try:
                with closing(sqlite3.connect(draft, timeout=0)) as connection:
                    connection.execute("BEGIN IMMEDIATE")
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    continue
            if draft.stat().st_size:
                draft.unlink()
