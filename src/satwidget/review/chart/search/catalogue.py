"""All that a search needs to know of the notes in scope, but for their texts, in memory.

Results come newest first. Notes of the same time, or of none, are shuffled in a fixed way, since the order of the
imported file may well be that of the scores. Each import's notes lie in this order, here and in the index, so a search
can stop as soon as it has enough of each.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from satwidget.review.chart.search import words
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.store.index import Rows, Shard
from satwidget.store.index.keys import key_for, note_keys

#: A prefix is looked up in a whole shard at once, and a rare word in every shard. This many notes suit both.
SHARD_NOTES = 10_000

_IDENTIFIERS = ["id", "group", "patient"]
_SHOWN = [*_IDENTIFIERS, "date", "kind"]
COLUMNS = [*_SHOWN, "checksum", "record"]


class NotesChangedError(Exception):
    """Notes were added, withdrawn or rescored, so what was read before is of no use."""


def check_same_notes(now: Settings, since: Settings) -> None:
    if (now.additions, now.withdrawals, now.rescorings) != (since.additions, since.withdrawals, since.rescorings):
        raise NotesChangedError


class Catalogue:
    """Of `notes`, which have their positions as the index. A row is a note's place in the catalogue."""

    def __init__(self, notes: pd.DataFrame, settings: Settings) -> None:
        self.settings = settings
        positions = notes.index.to_numpy(np.int64)
        # A missing date is the lowest number, and so comes last.
        ages, ties = ~notes["date"].to_numpy("datetime64[us]").view(np.int64), pd.util.hash_array(positions)
        imports = np.searchsorted(settings.additions, positions, side="right")
        order = np.lexsort((ties, ages, -imports))
        # Counted before notes are left out, so that leaving out another changes only its own shard.
        places = np.arange(len(order)) - np.searchsorted(-imports[order], -imports[order])
        in_scope = notes["record"].notna().to_numpy()[order]
        order, places = order[in_scope], places[in_scope]
        notes = notes.take(order)

        self.positions, self.ties, self._ages = positions[order], ties[order], ages[order]
        self.records, self.dates = notes["record"].to_numpy(np.int64), notes["date"].to_numpy("datetime64[us]")
        self.kinds = pd.Categorical(notes["kind"])
        #: The columns of a result.
        self.details = {
            name: notes[name].array
            for name in _SHOWN
            if name == "id" or name in settings.columns or notes[name].count()
        }
        self._lookups = [_Lookup(notes[name]) for name in _IDENTIFIERS]
        keys = note_keys(notes)
        #: The shards of each import, the latest import first.
        self.imports = [
            [
                _shard(keys, first + start, first + stop, settings)
                for start, stop in _runs(places[first:last] // SHARD_NOTES)
            ]
            for first, last in _runs(imports[order])
        ]
        self.shards = [shard for shards in self.imports for shard in shards]

    @classmethod
    def read(cls, paged: PagedNotes, settings: Settings, after_page: Callable[[], object]) -> "Catalogue":
        """Of the whole review."""
        notes = paged.frame(COLUMNS, after_page)
        check_same_notes(paged.settings(), settings)
        return cls(notes, settings)

    def __len__(self) -> int:
        return len(self.positions)

    def newest_first(self, rows: Rows) -> Rows:
        return rows[np.lexsort((self.ties[rows], self._ages[rows]))]

    def named(self, identifier: str) -> Rows:
        """The note with this id, then the notes of the group with it, and then those of the patient."""
        return np.concatenate([self.newest_first(lookup.rows_of(identifier)) for lookup in self._lookups])


class _Lookup:
    """A column in sorted order, which takes a fraction of the memory of a dict."""

    def __init__(self, column: "pd.Series[str]") -> None:
        self._values = pa.array(column, pa.large_string())
        self._order: Rows = np.asarray(pc.sort_indices(self._values)).astype(np.int64)[: column.count()]

    def rows_of(self, value: str) -> Rows:
        first = bisect_left(self._order, value, key=self._value_at)
        if first == len(self._order) or self._value_at(self._order[first]) != value:
            return self._order[:0]
        return self._order[first : bisect_right(self._order, value, first, key=self._value_at)]

    def _value_at(self, row: np.int64) -> str:
        return str(self._values[row].as_py())


def _runs(values: Rows) -> Iterator[tuple[int, int]]:
    """The start and the stop of each run of equal values."""
    return pairwise([0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)] if len(values) else [])


def _shard(keys: Rows, start: int, stop: int, settings: Settings) -> Shard:
    data = f"{words.VERSION} ".encode() + keys[start:stop].astype("<i8").tobytes()
    return Shard(key_for(data, settings.withdrawals), start, stop)
