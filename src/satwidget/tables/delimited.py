"""Delimited text, as RFC 4180 has it, with any of the usual separators and line ends.

The file is read in chunks of whole rows. One that is not regular goes to the csv module, which says where.
"""

import codecs
import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa

from satwidget.errors import SatwidgetError
from satwidget.tables.fields import Fields
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import Stream, TextFile
from satwidget.tables.table import (
    EMPTY,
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

CHUNK_BYTES = 2**23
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
    spaced = len(cells) > 1 and not cells[0].startswith(" ") and all(cell.startswith(" ") for cell in cells[1:])
    dialect = _Dialect(mark, quotes, spaced=spaced)
    above = dialect.reader(lines)
    list(islice(above, at + 1))

    def batches(positions: list[int], counts: Counts) -> Iterator[Batch]:
        if not codecs.lookup(file.encoding).name.startswith("utf"):
            counts.remarks[f"file(s) read as {file.encoding}; if letters look wrong, pass encoding="] += 1
        number = at + 2
        with file.open() as stream:
            body = _as_utf8(stream, file.encoding)
            body.read(sum(map(len, top[: above.line_num])))
            for chunk, fields in _chunks(body, dialect):
                if fields and (found := fields.columns(len(header), positions)):
                    count = fields.rows
                    counts.left_out[EMPTY] += count - len(found[0])
                    yield Batch(number + found[0], found[1], stream.done)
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
    return stream if name == "utf-8" else pa.transcoding_input_stream(pa.PythonFile(stream, mode="r"), name, "utf-8")


def _chunks(body: Any, dialect: _Dialect) -> Iterator[tuple[memoryview, Fields | None]]:
    """The file in chunks of whole rows, each with its fields. A last row that never ends comes without fields."""
    # One buffer serves throughout, since fresh memory costs more than the parsing.
    buffer, held = memoryview(bytearray(CHUNK_BYTES)), 0
    while held <= _LONGEST_ROW and (count := body.readinto(buffer[held:])):
        data = buffer[: held + count]
        fields = Fields(data, dialect.separator, quotes=dialect.quotes, spaced=dialect.spaced)
        if fields.end:
            yield data[: fields.end], fields
        rest = bytes(data[fields.end :])
        if 2 * len(rest) > len(buffer):
            buffer = memoryview(bytearray(2 * len(buffer)))
        buffer[: (held := len(rest))] = rest
    if held:
        yield buffer[:held], None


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
