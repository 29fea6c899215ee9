"""What a review's file and its database have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Engine

from satwidget._files import remove_leftovers, remove_recorded_leftovers
from satwidget.errors import Advice, SatwidgetError
from satwidget.store import schema
from satwidget.store.index import Index
from satwidget.store.queries import Transaction

SECONDS_TO_WAIT_FOR_LOCK = 30
NO_REVIEW = "is not a review"
IF_NO_REVIEW = Advice("notes", "Give a new name for the review, and pass your notes as notes=.")
LOCKED = "is locked by another program. Close that and try again"


class ConnectionLostError(SatwidgetError):
    """The transaction is known to have changed nothing, so it may be run again."""


class Store(ABC):
    """The notes, settings and events of one review, which need not exist yet."""

    #: What messages call it. It never holds a password.
    name: str
    #: The file, if it is one.
    path: Path | None
    #: Where the learner's features and the search index are kept, and the permissions and the Unix group that they get.
    features: Path
    mode = 0o600
    group: int | None = None
    _engine: Engine

    @property
    def feature_folders(self) -> list[Path]:
        """`features`, and a second folder beside it, for the reviewers who may not write to the first."""
        return [self.features, self.features.with_name(f"{self.features.name}-2")]

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self) -> AbstractContextManager[Transaction]:
        """A transaction on the new review, which appears only once it is complete."""

    @abstractmethod
    def open_index(self) -> Index:
        """The full-text index, which may be empty or incomplete."""

    @abstractmethod
    def scrub(self) -> str | None:
        """Clears the storage of what was deleted or replaced in it. Returns what to tell the user, if that is not all.

        Colleagues wait meanwhile, and this thread must have no transaction open.
        """

    def check(self) -> None:
        """Refuses what is no review that this release can read.

        Every opening of a review passes here, so this also removes the drafts that killed processes left.
        """
        remove_recorded_leftovers()
        for folder in self.feature_folders:
            remove_leftovers(folder)
        if self.path is not None:
            remove_leftovers(self.path.parent)
        with self.transaction() as transaction:
            version = transaction.format_version()
        if version is None:
            raise SatwidgetError(f"{self.name} {NO_REVIEW}.", IF_NO_REVIEW)
        if version > schema.FORMAT_VERSION:
            raise SatwidgetError(f"{self.name} was made by a newer satwidget (format {version}). Upgrade satwidget.")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Transaction]:
        """A writing transaction takes the lock first, so that what it reads is still true when it commits."""
        try:
            with self._transaction(write) as transaction:
                yield transaction
        except UnicodeEncodeError:
            raise SatwidgetError("Some text is not valid Unicode. Decode it anew. Nothing was changed.") from None

    def close(self) -> None:
        """Drops the connections. A later transaction connects again."""
        self._engine.dispose()

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[Transaction]: ...


@contextmanager
def new_tables(transaction: Transaction) -> Iterator[None]:
    """The indexes come after the block, since one is quicker to build at once than row by row."""
    schema.metadata.create_all(transaction.connection, checkfirst=False)
    for index in schema.notes.indexes:
        index.drop(transaction.connection)
    yield
    for index in sorted(schema.notes.indexes, key=str):
        index.create(transaction.connection)
