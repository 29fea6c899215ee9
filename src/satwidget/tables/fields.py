"""Finding the fields in a chunk of delimited text, by its quotes and separators alone.

Notes are long and quoted, so this looks at few of their bytes twice. A general parser steps through every one.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_QUOTE, _CR, _LF = b'"\r\n'

Places = NDArray[np.intp]


class Fields:
    """Where the cells of delimited `data` start and end. `data` must start with a row.

    With `spaced`, a space may stand between a separator and a quote.
    """

    def __init__(self, data: memoryview, separator: str, *, quotes: bool, spaced: bool) -> None:
        self._data, self._codes = data, (codes := np.frombuffer(data, np.uint8))
        self._quotes = at = np.flatnonzero(codes == _QUOTE) if quotes else np.zeros(0, np.intp)
        first, last = at[np.diff(at, prepend=-2) > 1], at[np.diff(at, append=len(data) + 1) > 1]
        edges = f"{separator}\r\n " if spaced else f"{separator}\r\n"
        is_edge = np.isin(np.arange(256), list(edges.encode()))
        opens, odd = is_edge[codes[first - 1]] | (first == 0), (last - first) % 2 == 0
        flips = np.cumsum(odd & opens)
        inside = (flips - np.maximum.accumulate(np.where(odd & ~opens, flips, 0))) % 2 == 1
        closes = ~inside & (opens | np.append(False, inside[:-1])[: len(inside)])
        stray = last[closes & ~is_edge[codes[np.minimum(last + 1, len(data) - 1)]]]

        starts, stops = np.append(0, last[~inside] + 1), np.append(first, len(data))[np.append(True, ~inside)]
        outside = np.frombuffer(self._slices(starts, stops).buffers()[2], np.uint8, (stops - starts).sum())
        marks = np.flatnonzero((outside == ord(separator)) | (outside == _LF) | (outside == _CR))
        passed = np.cumsum(stops - starts)
        marks += (stops - passed)[np.searchsorted(passed, marks, side="right")]

        # CR LF is one line end, and the very last byte may be its first half.
        before, after = codes[np.maximum(marks - 1, 0)], codes[np.minimum(marks + 1, len(data) - 1)]
        kept = np.where(codes[marks] == _LF, before != _CR, (codes[marks] != _CR) | (marks < len(data) - 1))
        marks, nexts = marks[kept], (marks + 1 + ((codes[marks] == _CR) & (after == _LF)))[kept]
        ends_row = codes[marks] != ord(separator)
        count = int(np.flatnonzero(ends_row).max(initial=-1)) + 1
        self._starts, self._stops, self._ends_row = np.append(0, nexts)[:count], marks[:count], ends_row[:count]
        #: How many whole rows there are, and where the last ends.
        self.rows, self.end = int(ends_row.sum()), int(nexts[count - 1]) if count else 0
        self._regular = not spaced and not (stray < self.end).any()

    def columns(self, width: int, positions: list[int]) -> tuple[Places, list[Any]] | None:
        """The rows that are not empty lines, from 0, and their cells. None if any is ragged, misquoted or not UTF-8."""
        filled = ~(self._ends_row & np.append(True, self._ends_row[:-1]) & (self._starts == self._stops))
        ends = np.flatnonzero(self._ends_row[filled])
        if not self._regular or not len(ends) or (np.diff(ends, prepend=-1) != width).any():
            return None
        starts, stops = self._starts[filled].reshape(-1, width), self._stops[filled].reshape(-1, width)
        try:
            columns = [self._cells(starts[:, position], stops[:, position]) for position in positions]
        except pa.ArrowInvalid:
            return None
        return np.flatnonzero(filled[self._ends_row]), columns

    def _cells(self, starts: Places, stops: Places) -> Any:
        quoted = (self._codes[starts] == _QUOTE) & bool(len(self._quotes))
        starts, stops = starts + quoted, stops - quoted
        cells = self._slices(starts, stops)
        doubled = quoted & (np.searchsorted(self._quotes, starts) < np.searchsorted(self._quotes, stops))
        if doubled.any():
            plain = pa.array([cell.replace(b'""', b'"') for cell in cells.filter(doubled).to_pylist()], cells.type)
            cells = pc.replace_with_mask(cells, doubled, plain)
        return cells.cast(pa.large_string())

    def _slices(self, starts: Places, stops: Places) -> Any:
        """The given stretches of the data, which must be in order and must not touch."""
        edges = np.column_stack([starts, stops]).astype(np.int64).ravel()
        buffers = [None, pa.py_buffer(edges), pa.py_buffer(self._data)]
        return pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, buffers).take(np.arange(0, len(edges), 2))
