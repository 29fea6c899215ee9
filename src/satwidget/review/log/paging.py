"""Reading all of a review's notes, a page to a transaction. In a file, a reader holds up every colleague's label."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import pandas as pd

from satwidget._pieces import pieces_of
from satwidget.notes.kept import typed
from satwidget.review.log.log import Log
from satwidget.review.log.settings import Settings
from satwidget.review.log.transaction import LogTransaction
from satwidget.store import Store
from satwidget.store.queries import NOTE_COLUMNS, Cells, Transaction, frame_of

#: Few enough that a label hardly waits for them.
_NOTES_AT_ONCE = 5000
_TEXTS_AT_ONCE = 500
_SECONDS_BETWEEN_PAGES = 0.0001

#: Takes the positions of notes, and gives their texts.
Texts = Callable[[Sequence[int]], Iterable[str | None]]
Value = TypeVar("Value")


class PagedNotes:
    """Between two pages, notes can only be added, withdrawn or rescored: see `check_no_notes_added`."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def settings(self) -> Settings:
        """As they are now, which tells a reader whether notes were added under it."""
        with self._log.transaction() as transaction:
            return transaction.settings

    def frame(
        self,
        columns: Sequence[str] = tuple(NOTE_COLUMNS),
        after_page: Callable[[], object] = lambda: None,
        *,
        with_withdrawn: bool = False,
    ) -> pd.DataFrame:
        """A row for each note, in scope or not, with its position as the index."""
        return frame_of(
            self._all(lambda tables, page: tables.notes_in(page, columns, with_withdrawn=with_withdrawn), after_page)
        )

    def kept(self) -> pd.DataFrame:
        """The further columns of each note, by position. One of plain numbers has numbers, and any other has text."""
        return self.kept_columns(self.settings().kept, self.frame([]).index)

    def kept_columns(self, names: Sequence[str], positions: "pd.Index[int]") -> pd.DataFrame:
        """As `kept`, for a caller who has `Settings.kept` and the positions of all notes at hand."""
        columns = {name: self.kept_texts(number).reindex(positions) for number, name in enumerate(names)}
        return typed(pd.DataFrame(columns, positions))

    def kept_texts(self, number: int) -> "pd.Series[str]":
        """What is stored of the column with this place in `Settings.kept`, by position."""
        return frame_of(self._all(lambda tables, page: tables.kept_in(number, page)))["value"]

    def texts(self, positions: Sequence[int]) -> Iterator[str | None]:
        """What there is to read in each note."""
        return self._paged(positions, LogTransaction.texts_at)

    def texts_to_keep(self, positions: Sequence[int], since: Settings) -> Iterator[str | None]:
        """As `texts`, for what is written to a cache. Raises `WithdrawnError` once that would be outdated."""

        def fetch(transaction: LogTransaction, page: Sequence[int]) -> list[str | None]:
            transaction.check_none_withdrawn(since)
            return transaction.texts_at(page)

        yield from self._paged(positions, fetch)
        # The last page may have taken a while to use.
        yield from self._paged(positions[:1], lambda transaction, _: fetch(transaction, []))

    def profiles(self, positions: Sequence[int]) -> Iterator[str | None]:
        return self._paged(positions, LogTransaction.profiles_at)

    def markups(self, positions: Sequence[int]) -> Iterator[bytes | None]:
        """Packed, and None for a note that has none."""
        return self._paged(positions, lambda transaction, page: transaction.tables.markups_at(page))

    def as_stored(self, positions: Sequence[int]) -> Iterator[tuple[Sequence[int], list[str | None], list[str | None]]]:
        """Pages of positions, each with its texts and its profiles."""
        for page in pages_of(positions):
            with self._log.transaction() as transaction:
                texts = transaction.tables.texts_at(page)
                profiles = transaction.profiles_at(page) if transaction.settings.records.has_cards else []
            yield page, texts, profiles

    def _all(
        self, fetch: Callable[[Transaction, range], Cells], after_page: Callable[[], object] = lambda: None
    ) -> Iterator[Cells]:
        start: int | None = 0
        while start is not None:
            page = range(start, start + _NOTES_AT_ONCE)
            with self._log.transaction() as transaction:
                cells, start = fetch(transaction.tables, page), transaction.tables.first_position_from(page.stop)
            yield cells
            after_page()
            # Or this thread would have the lock again before a waiting key press wakes.
            time.sleep(_SECONDS_BETWEEN_PAGES)

    def _paged(
        self, positions: Sequence[int], fetch: Callable[[LogTransaction, Sequence[int]], list[Value]]
    ) -> Iterator[Value]:
        for page in pages_of(positions):
            with self._log.transaction() as transaction:
                values = fetch(transaction, page)
            yield from values


def texts_for_thread(store: Store, positions: Sequence[int]) -> Iterator[str | None]:
    """The stored texts, by a connection of their own, so that no transaction of this program is waited for."""
    for page in pages_of(positions):
        with store.transaction() as tables:
            texts = tables.texts_at(page)
        yield from texts


def pages_of(positions: Sequence[int]) -> Iterator[Sequence[int]]:
    """As many at a time as one query should fetch the texts of."""
    return pieces_of(positions, _TEXTS_AT_ONCE)
