"""A review in a PostgreSQL database, in a schema of its own."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import psycopg
from platformdirs import user_cache_path
from sqlalchemy import Connection, Table, create_engine, exc, text

from satwidget.errors import SatwidgetError
from satwidget.store import schema, store
from satwidget.store.index import Index
from satwidget.store.index.file import FileIndex
from satwidget.store.index.server import Driver, ServerIndex, create_index_table, empty_index_table, may_keep_index
from satwidget.store.queries import Transaction
from satwidget.store.server_address import ServerAddress
from satwidget.store.server_refusals import advice_on_refusal
from satwidget.store.store import LOCKED, ConnectionLostError, Store, new_tables

#: How long to keep asking whether a commit went through, once the connection has dropped under it.
SECONDS_TO_RECONNECT = 20

#: By the start of an SQLSTATE.
_FAULTS = {
    "55P03": LOCKED,
    "42501": "may not be used so by this role. Ask its owner for the grants in docs/team.md",
    "42P01": "is not there, or this role may not see it. Check the schema, and the grants in docs/team.md",
    "25006": "is read-only. Connect to the primary server",
    "53": "could not be written, as the server is out of disk, memory or connections. Tell its administrator",
    "22": "cannot hold a character in an id or a comment, such as NUL. Remove it, and use a UTF8 database",
}
_GRANTS_AS_ON_NOTES = text(
    "SELECT 'GRANT ' || privilege_type || ' ON ' || :table || ' TO ' || "
    "COALESCE(CAST(CAST(NULLIF(grantee, 0) AS regrole) AS text), 'PUBLIC') "
    "FROM pg_class, aclexplode(relacl) WHERE oid = to_regclass('notes')"
)
_TABLES = text(
    "SELECT format('%I.%I', schemaname, tablename), pg_has_role(tableowner, 'USAGE') FROM pg_tables "
    "WHERE schemaname = :schema AND tablename = ANY(:names)"
)


@dataclass(frozen=True)
class _ServerTransaction(Transaction):
    def _insert(self, table: str, columns: Mapping[str, Sequence[Any]], row: str) -> None:
        names = ", ".join(f'"{name}"' for name in columns)
        with _driver(self.connection).cursor() as cursor, cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
            for cells in zip(*columns.values(), strict=True):
                copy.write_row(cells)

    def make_room_for(self, table: Table) -> None:
        """A grant on all tables of a schema does not reach a later one, so this gets those of the notes."""
        if self.connection.scalar(text("SELECT to_regclass(:table)"), {"table": table.name}) is None:
            super().make_room_for(table)
            for grant in self.connection.scalars(_GRANTS_AS_ON_NOTES, {"table": table.name}).all():
                _driver(self.connection).execute(grant)

    def empty_index(self) -> None:
        empty_index_table(_driver(self.connection))

    def run_for_each(self, statement: Any, columns: Mapping[str, Sequence[Any]]) -> None:
        if rows := [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]:
            self.connection.execute(statement, rows)


class ServerStore(Store):
    def __init__(self, address: str) -> None:
        server = ServerAddress.parse(address)
        self.name, self.path, self._schema = server.name, None, server.schema
        self.features = user_cache_path("satwidget") / sha256(server.typed_name.encode()).hexdigest()[:16]
        # Each transaction sees the review as it stood at one moment, as in SQLite.
        options = {"isolation_level": "REPEATABLE READ", "hide_parameters": True, "pool_pre_ping": True}
        # A prepared statement would keep the plan that suited the log when it was nearly empty.
        parameters = {**server.parameters, "prepare_threshold": None}
        self._engine = create_engine("postgresql+psycopg://", connect_args=parameters, **options)

    def exists(self) -> bool:
        query = text("SELECT 1 FROM pg_tables WHERE schemaname = :schema LIMIT 1")
        with self.transaction() as transaction:
            return transaction.connection.scalar(query, {"schema": self._schema}) is not None

    @contextmanager
    def create(self) -> Iterator[Transaction]:
        with self.transaction() as transaction:
            run = transaction.connection.exec_driver_sql
            # An administrator may have made the schema, for a role that could not.
            if run("SELECT current_schema()").scalar() is None:
                run(f'CREATE SCHEMA "{self._schema}"')
            # Made now, though it stays empty until a search, so that the grants on all tables include it.
            create_index_table(_driver(transaction.connection))
            with new_tables(transaction):
                yield transaction
            run("ANALYZE notes, texts")

    def open_index(self) -> Index:
        """A role that may not keep it on the server has its own, on this computer."""
        with self._index_transaction() as driver:
            return ServerIndex(self._index_transaction) if may_keep_index(driver) else FileIndex(self)

    def scrub(self) -> str | None:
        """A plain VACUUM leaves the bytes of dead rows in their pages, and the planner's statistics quote some rows."""
        with self.transaction() as transaction:
            asked = {"schema": self._schema, "names": [*schema.metadata.tables, "search_words"]}
            tables = transaction.connection.execute(_TABLES, asked).all()
        with self._connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            driver = _driver(connection)
            try:
                driver.execute(f"SET lock_timeout = {round(1000 * store.SECONDS_TO_WAIT_FOR_LOCK)}")
                for name, is_own in tables:
                    if is_own:
                        driver.execute(f"VACUUM (FULL, ANALYZE) {name}")
            except psycopg.Error as error:
                raise SatwidgetError(f"{self.name} {_fault(error, error.sqlstate or '08')}.") from None
            finally:
                # It has a setting that no other transaction should inherit.
                connection.invalidate()
        if all(is_own for _, is_own in tables):
            return None
        return (
            f"The old rows stay in the files of {self.name} until the role that owns its tables rewrites them. Ask "
            "its owner to withdraw the same ids again."
        )

    @contextmanager
    def _index_transaction(self) -> Iterator[Driver]:
        """It takes no lock on the log, and sees what others commit while it waits for them."""
        with self._transaction(write=False, isolation="READ COMMITTED") as transaction:
            yield _driver(transaction.connection)

    @contextmanager
    def _transaction(self, write: bool, isolation: str | None = None) -> Iterator[Transaction]:
        with self._connect() as connection:
            if isolation:
                connection.execution_options(isolation_level=isolation)
            sent: str | None = None
            try:
                with connection.begin():
                    now, id = self._begin(connection, write)
                    yield _ServerTransaction(connection, now)
                    sent = id
            except (exc.DBAPIError, psycopg.Error) as error:
                state = getattr(getattr(error, "orig", error), "sqlstate", None) or "08"
                is_lost = isinstance(getattr(error, "orig", error), psycopg.OperationalError | psycopg.InterfaceError)
                if not (is_lost and state.startswith(("08", "57P"))):
                    raise SatwidgetError(f"{self.name} {_fault(error, state)}. Nothing was changed.") from None
                connection.invalidate()
                if sent is None or not self._committed(sent):
                    message = f"The connection to {self.name} was lost. Nothing was changed."
                    raise ConnectionLostError(message) from None

    def _connect(self) -> Connection:
        try:
            return self._engine.connect()
        except exc.DBAPIError as error:
            advice = advice_on_refusal(str(error.orig))
        # Raised out here, the error has no link to the driver's, which holds the password.
        raise SatwidgetError(f"{self.name} {advice}.")

    def _begin(self, connection: Connection, write: bool) -> tuple[Any, str | None]:
        """The server's time, so that leases need no two clocks to agree, and the id of a writing transaction."""
        # The lock comes before the first query, which fixes what the transaction sees. Readers do not wait for it.
        statements = [
            f'SET LOCAL search_path = "{self._schema}"',
            f"SET LOCAL lock_timeout = {round(1000 * store.SECONDS_TO_WAIT_FOR_LOCK)}",
            *(["SET LOCAL synchronous_commit = on", "LOCK TABLE events IN EXCLUSIVE MODE"] if write else []),
            f"SELECT clock_timestamp() AT TIME ZONE 'UTC', {'pg_current_xact_id()::text' if write else 'NULL'}",
        ]
        cursor = _driver(connection).execute("; ".join(statements))
        while cursor.nextset():
            pass
        now, id = cursor.fetchall()[0]
        return now, id

    def _committed(self, id: str) -> bool:
        """The reply to a commit was lost, so the server is asked what became of it."""
        query, deadline = text("SELECT pg_xact_status(CAST(:id AS xid8))"), time.monotonic() + SECONDS_TO_RECONNECT
        while time.monotonic() < deadline:
            with suppress(exc.DBAPIError), self._engine.connect() as connection:
                if (status := connection.scalar(query, {"id": id})) in ("committed", "aborted"):
                    return bool(status == "committed")
            time.sleep(0.1)
        raise SatwidgetError(
            f"The connection to {self.name} was lost while saving, and has not come back. Once it has, the note "
            "on offer shows whether the label was saved."
        ) from None


def _fault(error: Exception, state: str) -> str:
    state = "22" if isinstance(error, exc.DataError | psycopg.DataError) else state
    known = (fault for start, fault in _FAULTS.items() if state.startswith(start))
    return next(known, f"answered with the error {state}. Show that code to its administrator")


def _driver(connection: Connection) -> Driver:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver
