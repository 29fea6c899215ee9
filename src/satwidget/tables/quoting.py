"""How a delimited file quotes its cells. That shows in its rows, so it is settled while they are read."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from satwidget.errors import Advice, SatwidgetError
from satwidget.tables.swallowing import Key, Suspect, Verdict, candidates_in, could_follow, suspects_in
from satwidget.tables.table import fits_header

#: So many cells that are quoted as they should be show that a program wrote the rows among them, and lost none.
_PROOF_OF_QUOTING = 100

_STRAY = 'has a stray quote. Export it with inner quotes doubled ("").'
_UNCLOSED = "ends inside a quoted field, so the file was probably cut off. Export or copy it again."
_UNCLEAR = "has a quoted cell whose lines look like further rows."
IF_UNQUOTED = Advice("quotes", "Or, if nothing is quoted, pass quotes=False.")
_EITHER_WAY = Advice(
    "quotes",
    "If they are lines of one note, pass quotes=True. If they are rows, and nothing in the file is quoted, pass "
    "quotes=False.",
)


class Style(Enum):
    """What becomes of a quotation mark in a cell."""

    DOUBLED = auto()
    #: As MySQL, Spark and R's write.table have it.
    BACKSLASH = auto()
    #: Nothing is quoted, so it is ordinary text.
    PLAIN = auto()


@dataclass(frozen=True)
class Dialect:
    separator: str
    style: Style
    #: A space follows each separator, as people type it.
    spaced: bool = False

    def reader(self, lines: list[str], *, strict: bool = False) -> Any:
        escapes = self.style is Style.BACKSLASH
        return csv.reader(
            _with_escapes_only(lines, self.separator) if escapes else lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_NONE if self.style is Style.PLAIN else csv.QUOTE_MINIMAL,
            escapechar="\\" if escapes else None,
            skipinitialspace=self.spaced,
            strict=strict,
        )


class Reading(NamedTuple):
    """The rows of some lines in one dialect."""

    dialect: Dialect
    rows: list[list[str]]
    #: How many lines they take up.
    lines: int
    #: What is wrong with the row after them, if anything.
    fault: str | None

    def fits(self, width: int) -> bool:
        return self.fault is None and all(fits_header(row, width) for row in self.rows)


class Quoting:
    """What is known so far of one file's quotes. With `quotes=None`, the file may turn out to have none."""

    def __init__(self, dialect: Dialect, header_line: str, width: int, name: str, *, quotes: bool | None) -> None:
        self.dialect, self._width, self._name, self._is_given = dialect, width, name, quotes is not None
        self._line_end = header_line[len(header_line.rstrip("\r\n")) :] or "\n"
        #: Whether the file has shown that it was written with quoting.
        self._is_quoted = header_line.rstrip().endswith('"') or header_line.startswith('"')
        # A writer that quotes even the names of its columns quotes a note too.
        self._is_given |= header_line.rstrip().endswith('"') and header_line.lstrip("\ufeff").startswith('"')

    def accepts(self, batch: Any) -> bool:
        """Whether PyArrow's reading of a chunk leaves no doubt. If it does, the chunk is for `read`."""
        if self._is_given:
            return True
        if self._line_end == "\r":
            return False
        separator = self.dialect.separator
        broken = [column for column in batch.columns if _holds(column, self._line_end[0])]
        doubtful = sorted({at for column in broken for at in candidates_in(column, separator, self._width)})
        if doubtful and _count_quoted(batch, separator, doubtful) >= _PROOF_OF_QUOTING:
            doubtful = []
        for row in batch.take(doubtful).to_pylist() if doubtful else []:
            if any(suspects_in([cell.decode(errors="replace") for cell in row.values()], separator, self._line_end)):
                return False
        if not self._is_quoted:
            self._is_quoted = any(_holds(column, mark) for column in batch.columns for mark in ("\n", separator))
        return True

    def read(self, lines: list[str], first_row: int, *, last: bool) -> Reading:
        """The whole rows that `lines` start with. Unless these are the `last`, a row may go on in later lines."""
        reading = _reading(lines, self.dialect, last=last)
        # A quote that stays open for a whole chunk is as doubtful as one that is never closed.
        if self.dialect.style is Style.DOUBLED and not (reading.fits(self._width) and reading.rows):
            reading = next(self._other_readings(reading, lines, last=last), reading)
        if reading.fault:
            raise SatwidgetError(f"Row {first_row + len(reading.rows)} of {self._name} {reading.fault}", IF_UNQUOTED)
        if not self._is_given and reading.dialect.style is not Style.PLAIN and (doubt := self._doubt(reading.rows)):
            at, verdict = doubt
            reading = _reading(lines, replace(self.dialect, style=Style.PLAIN), last=last)
            if verdict is Verdict.UNCLEAR or not reading.fits(self._width):
                raise SatwidgetError(f"Row {first_row + at} of {self._name} {_UNCLEAR}", _EITHER_WAY)
        self.dialect = reading.dialect
        return reading

    def _other_readings(self, failed: Reading, lines: list[str], *, last: bool) -> Iterator[Reading]:
        if any('\\"' in line for line in lines):
            escaped = _reading(lines, replace(self.dialect, style=Style.BACKSLASH), last=last)
            if escaped.rows and escaped.fits(self._width):
                yield escaped
        if not self._is_given and not self._is_quoted:
            plain = _reading(lines, replace(self.dialect, style=Style.PLAIN), last=last)
            rows = [row for row in plain.rows if len(row) >= self._width]
            if rows and plain.fits(self._width) and _quotes_are_text(rows, may_be_cut_off=failed.fault != _STRAY):
                yield plain

    def _doubt(self, rows: list[list[str]]) -> tuple[int, Verdict] | None:
        """The first row that has swallowed others, or may have."""
        separator = self.dialect.separator
        places = [at for at, row in enumerate(rows) if len(row) >= self._width]
        full = [rows[at] for at in places]
        suspects: list[tuple[int, Suspect]] = []
        for at, row in enumerate(full):
            if found := list(suspects_in(row, separator, self._line_end)):
                suspects += [(at, suspect) for suspect in found]
            elif not self._is_quoted:
                self._is_quoted = any(separator in cell or "\n" in cell or "\r" in cell for cell in row)
        known: dict[tuple[int, ...], Counter[Key]] = {}
        for at, suspect in suspects:
            if (columns := (suspect.column, *suspect.key_columns)) not in known:
                known[columns] = Counter(map(suspect.key_of, full))
            verdict = suspect.verdict(full, at, known[columns], file_is_quoted=self._is_quoted)
            if verdict is not Verdict.NOTE:
                return places[at], verdict
            self._is_quoted = True
        return None


def _reading(lines: list[str], dialect: Dialect, *, last: bool) -> Reading:
    reader, rows, taken = dialect.reader(lines, strict=True), [], 0
    try:
        for row in reader:
            rows.append(row)
            taken = reader.line_num
    except csv.Error as error:
        is_open = "end of data" in str(error)
        return Reading(dialect, rows, taken, (_UNCLOSED if last else None) if is_open else _STRAY)
    return Reading(dialect, rows, taken, None)


def _quotes_are_text(rows: list[list[str]], *, may_be_cut_off: bool) -> bool:
    """Whether rows that were split without regard to quotes make sense so, and are not a quoted file with a flaw."""
    wrapped: Counter[int] = Counter()
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            if not cell.startswith('"'):
                continue
            if cell.count('"') % 2 == 0:
                wrapped[column] += cell.endswith('"')
            elif at + 1 == len(rows):
                if may_be_cut_off:
                    return False
            elif not could_follow(row, rows[at + 1], column):
                return False
    return 2 * max(wrapped.values(), default=0) < len(rows)


def _with_escapes_only(lines: list[str], separator: str) -> Iterable[str]:
    """The csv module drops every backslash, so those that escape nothing, as in C:\\notes, are doubled for it."""
    escape = rf'\\[\\"\r\n{re.escape(separator)}]'
    # A writer that leaves one bare does not double any. MySQL's \N is its blank.
    if any(re.search(r"\\(?!N\b)", re.sub(escape, "", line)) for line in lines if "\\" in line):
        escape = r'\\"'
    return (re.sub(rf"({escape})|\\", lambda found: found[1] or "\\\\", line) for line in lines)


def _count_quoted(batch: Any, separator: str, doubtful: list[int]) -> int:
    """How many rows, other than the `doubtful`, have a cell that could not have been written without quotes."""
    needs_quotes = [
        pc.match_substring(cells, mark) for cells in batch.columns for mark in ("\n", separator) if _holds(cells, mark)
    ]
    return int(np.delete(np.any(needs_quotes, axis=0), doubtful).sum())


def _holds(cells: Any, mark: str) -> bool:
    data = cells.buffers()[2]
    return data is not None and bool((np.frombuffer(data, np.uint8) == ord(mark)).any())
