"""Delimited text, as RFC 4180 has it, with any of the usual separators and line ends.

Arrow parses it quickly, but passes over a stray quote and a file that ends inside one. So the file is cut into
chunks of whole rows here, and any chunk that is not regular goes to the csv module, which says what is wrong where.
"""

import codecs
import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from satwidget.errors import SatwidgetError
from satwidget.notes.receipt import Counts
from satwidget.notes.sources import Stream, TextFile
from satwidget.notes.tables import (
    LONGEST_NOTE,
    ROWS_ABOVE_HEADER,
    Batch,
    Row,
    Table,
    batches_of,
    best_header,
    even_rows,
    header_of,
)

CHUNK_BYTES = 2**22
_TOP_BYTES = 2**18
_LONGEST_ROW = 5 * LONGEST_NOTE


def open_delimited(file: TextFile, expected: set[str], *, quotes: bool) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
    with file.open() as stream:
        top = _as_utf8(stream, file.encoding).read(_TOP_BYTES).splitlines(keepends=True)
    lines = [line.decode("utf-8-sig", errors="replace") for line in top]
    tops = {mark: list(islice(_Dialect(mark, quotes).reader(lines), ROWS_ABOVE_HEADER)) for mark in ",;\t|"}
    mark = max(tops, key=lambda mark: best_header(tops[mark], expected)[0])
    at = best_header(tops[mark], expected)[1]
    cells = tops[mark][at] if lines else []
    header = header_of(file.name, cells)
    dialect = _Dialect(
        mark, quotes, spaced=[cell.startswith(" ") for cell in cells] == [False, *[True] * (len(cells) - 1 or 1)]
    )
    above = dialect.reader(lines)
    list(islice(above, at + 1))

    def batches(positions: list[int], counts: Counts) -> Iterator[Batch]:
        if not codecs.lookup(file.encoding).name.startswith("utf"):
            counts.remarks[f"file(s) read as {file.encoding}; if letters look wrong, pass encoding="] += 1
        number = at + 2
        with file.open() as stream:
            body = _as_utf8(stream, file.encoding)
            body.read(sum(map(len, top[: above.line_num])))
            for chunk, regular in _chunks(body, dialect):
                if regular and (columns := _parse(chunk, dialect, len(header), positions)):
                    count = len(columns[0])
                    yield Batch(np.arange(number, number + count), columns, stream.done)
                else:
                    rows = _strict_rows(chunk, dialect, file.name, number, stream.done)
                    count = len(rows)
                    yield from batches_of(even_rows(rows, file.name, len(header), counts), positions)
                number += count

    return Table(file.name, header, batches)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: bool
    #: A space follows each separator, as people type it.
    spaced: bool = False

    def reader(self, lines: Any, *, strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.spaced, strict=strict)


def _as_utf8(stream: Stream, encoding: str) -> Any:
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    return pa.transcoding_input_stream(pa.PythonFile(stream, mode="r"), name, "utf-8")


def _chunks(body: Any, dialect: _Dialect) -> Iterator[tuple[memoryview, bool]]:
    """Whole rows, and whether their quotes are in order. What never ends comes last."""
    rest = b""
    while len(rest) <= _LONGEST_ROW and (block := body.read(CHUNK_BYTES)):
        data = rest + block
        end, regular = _whole_rows(data, dialect)
        if end:
            yield memoryview(data)[:end], regular and not dialect.spaced
        rest = data[end:]
    if rest:
        yield memoryview(rest), False


def _whole_rows(data: bytes, dialect: _Dialect) -> tuple[int, bool]:
    """Where the last whole row of `data` ends, and whether every quoted field before that ends at its closing quote.

    An even run of quotes never enters or leaves a field. An odd run after a separator does one or the other, and any
    other odd run ends up outside. So the state is the parity of the former since the last of the latter.
    """
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"')) if dialect.quotes else np.zeros(0, np.intp)
    first, last = quotes[np.diff(quotes, prepend=-2) > 1], quotes[np.diff(quotes, append=len(data) + 1) > 1]
    edges = list(f"{dialect.separator}\r\n{' ' * dialect.spaced}".encode())
    opens, odd = np.isin(codes[first - 1], edges) | (first == 0), (last - first) % 2 == 0
    flips = np.cumsum(odd & opens)
    inside = (flips - np.maximum.accumulate(np.where(odd & ~opens, flips, 0))) % 2 == 1
    closes = ~inside & (opens | np.append(False, inside[:-1])[: len(inside)])
    stray = last[closes & ~np.isin(codes[np.minimum(last + 1, len(data) - 1)], edges)]

    # The last byte may be the first half of CR LF.
    starts, stops = np.append(0, last[~inside] + 1), np.append(first, len(data))[np.append(True, ~inside)]
    for start, stop in zip(starts[::-1].tolist(), stops[::-1].tolist(), strict=True):
        if end := 1 + max(data.rfind(b"\n", start, stop), data.rfind(b"\r", start, min(stop, len(data) - 1))):
            return end, not (stray < end).any()
    return 0, False


def _parse(chunk: memoryview, dialect: _Dialect, width: int, positions: list[int]) -> list[Any] | None:
    """None if a row is ragged, or not UTF-8."""
    names = [str(position) for position in range(width)]
    wanted = sorted({names[position] for position in positions})
    try:
        table = pa.csv.read_csv(
            pa.BufferReader(pa.py_buffer(chunk)),
            pa.csv.ReadOptions(column_names=names, block_size=len(chunk) + 1, use_threads=False),
            pa.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quotes and '"',
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pa.csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    columns = [table[names[position]] for position in positions]
    return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in columns]


def _strict_rows(chunk: memoryview, dialect: _Dialect, name: str, first: int, done: float) -> list[Row]:
    rows: list[Row] = []
    if len(chunk) > _LONGEST_ROW:
        fault = f"has a cell of over {LONGEST_NOTE:,} characters, the limit. Look for an unclosed quote."
        raise SatwidgetError(f"Row {first} of {name} {fault}")
    text = str(chunk, "utf-8")
    try:
        for cells in dialect.reader(io.StringIO(text, newline=""), strict=True):
            rows.append((first + len(rows), cells, done))
    except csv.Error as error:
        fault = (
            'has a stray quote. Export it with inner quotes doubled ("") or, if nothing is quoted, pass quotes=False.'
        )
        if "end of data" in str(error):
            fault = "ends inside a quoted field, so the file was probably cut off. Export or copy it again."
        raise SatwidgetError(f"Row {first + len(rows)} of {name} {fault}") from None
    return rows
