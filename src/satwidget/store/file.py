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
from typing import Any, cast

from sqlalchemy import Connection, QueuePool, create_engine, exc

from satwidget._files import draft_folder, draft_of, explaining, new_draft
from satwidget.errors import SatwidgetError
from satwidget.store import store
from satwidget.store.index import Index
from satwidget.store.index.file import FileIndex
from satwidget.store.queries import Transaction
from satwidget.store.store import IF_NO_REVIEW, LOCKED, NO_REVIEW, Store, new_tables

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


class _Connection(sqlite3.Connection):
    """A connection that knows which file it was made for."""

    #: The device and the inode.
    file_id: tuple[int, int]
    #: Where the tables and indexes start, as of its first transaction.
    layout: list[Any] | None = None


class FileStore(Store):
    path: Path

    def __init__(self, path: Path, *, draft_for: str | None = None) -> None:
        self.path, self.name = path, draft_for or path.name
        self.features = path.parent / f"{path.name}.features"
        connect = partial(_connect, path, draft_for is not None)
        self._engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True)

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def check(self) -> None:
        with self.transaction() as transaction:
            page = transaction.connection.exec_driver_sql("PRAGMA page_size").scalar_one()
            status = self.path.stat()
        # SQLite notices missing pages, but reads zeros for the missing end of the last one.
        if status.st_size % page:
            raise SatwidgetError(f"{self.name} {_DAMAGED}.")
        self.mode, self.group = status.st_mode & 0o666 | 0o600, status.st_gid
        super().check()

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

    def open_index(self) -> Index:
        return FileIndex(self)

    def scrub(self) -> None:
        """`secure_delete` misses what was freed without it, as by an older satwidget, so the file is written anew.

        A plain VACUUM would hold all the notes in memory, or put them in the system's temporary folder. So the clean
        copy is a draft, which SQLite then writes back over the file, under its journal.
        """
        with (
            self._explaining(),
            explaining(self.name),
            draft_folder(self.path.parent) as drafts,
            closing(_connect(self.path, draft=False)) as connection,
        ):
            _begin(connection, write=True)
            # The lock now stays until the connection closes, so no label can come between the two copies.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.commit()
            connection.executescript("BEGIN EXCLUSIVE; COMMIT")
            draft = new_draft(drafts)
            # The draft need not outlast a crash.
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("VACUUM INTO ?", [str(draft)])
            connection.execute("PRAGMA synchronous = EXTRA")
            with closing(sqlite3.connect(draft)) as clean:
                clean.backup(connection)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Transaction]:
        with self._explaining(), self._engine.connect() as connection:
            while not self._begin_on_current_file(connection, write):
                # The next use connects anew, and a new connection is always accepted.
                connection.invalidate()
            with connection.begin():
                yield Transaction(connection, datetime.now(UTC).replace(tzinfo=None))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, sqlite3.Error) as error:
            fault = _FAULTS.get(getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
            advice = IF_NO_REVIEW if fault == NO_REVIEW else None
            raise SatwidgetError(f"{self.name} {fault}. Nothing was changed.", advice) from None

    def _begin_on_current_file(self, pooled: Connection, write: bool) -> bool:
        """False if the connection is of no more use, as when a backup has been put in the file's place."""
        connection = cast(_Connection, pooled.connection.driver_connection)
        if connection.layout is None:
            connection.layout = _begin(connection, write)
            return True
        # Asked before beginning, or SQLite would roll the new file's journal back into the old file.
        if _file_id(self.path) != connection.file_id:
            return False
        # SQLite keeps its pages and the tables' places while two counters are the same, as a backup's may well be.
        connection.execute("PRAGMA shrink_memory")
        # And asked again, as the wait for the lock may have been long.
        return _begin(connection, write) == connection.layout and _file_id(self.path) == connection.file_id


def _file_id(path: Path) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        raise SatwidgetError(f"{path.name} is no longer there. Put it back, or open it where it is now.") from None
    except OSError:
        raise SatwidgetError(
            f"{path.name} cannot be reached. Check the drive, and your rights to its folder."
        ) from None
    return status.st_dev, status.st_ino


def _begin(connection: sqlite3.Connection, write: bool) -> list[Any]:
    """Takes the lock, and returns where the file's tables and indexes start."""
    # SQLite's own wait tries ever less often, so that among busy reviewers the longest waiting would starve.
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
    return connection.execute("SELECT name, rootpage FROM sqlite_master").fetchall()


def _connect(path: Path, draft: bool) -> _Connection:
    # This refuses a missing file, for which sqlite3 would create an empty database.
    file_id = _file_id(path)
    connection = sqlite3.connect(
        path, timeout=store.SECONDS_TO_WAIT_FOR_LOCK, isolation_level=None, check_same_thread=False, factory=_Connection
    )
    connection.file_id = file_id
    try:
        if draft:
            # A draft that fails is thrown away, so it needs no journal on disk. Larger pages fit notes better.
            connection.executescript("PRAGMA page_size = 32768; PRAGMA journal_mode = MEMORY; PRAGMA threads = 2")
        # The default rollback journal stays: WAL needs shared memory, which network drives lack. EXTRA also
        # syncs the journal's deletion, which is the commit. No identifier goes to a temporary file for sorting.
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY")
        # What a withdrawal erases is overwritten in the same commit. Only some builds of SQLite do so unasked.
        connection.execute("PRAGMA secure_delete = ON")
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
