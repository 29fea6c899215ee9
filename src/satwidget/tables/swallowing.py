"""Telling a quoted note of several lines from rows that a stray quotation mark has swallowed.

In a file that quotes nothing, one note may start with a quotation mark and a later one end with `70"`. That is valid
RFC 4180 too, as one cell. So a cell whose lines look like rows is judged by the file around it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

Cells = Sequence[str]
#: The cells that tell a row from the others, split so that "N9" sorts before "N10".
Key = tuple[tuple[int, str], ...]

_LINE_END = re.compile(r"\r\n|\r|\n")
#: What an id, a number or a day looks like.
_CODE = re.compile(r"\S*\d\S*|[A-Z]+")
_INCHES = re.compile(r"[ 'x]\d\d?(\.\d+|/\d|[¼½¾])?$")
#: Lines of a note do not start like the file's ids by chance if the ids are this long, or the lines this many.
_LONG_KEY = 4
_MANY_LINES = 10


class Verdict(Enum):
    NOTE = auto()
    ROWS = auto()
    UNCLEAR = auto()


@dataclass(frozen=True)
class Suspect:
    """A row with a quoted cell whose lines could be rows of their own."""

    cell: str
    #: For each line, the cells that it would have beside this one.
    lines: list[Cells]
    #: Which of those tell rows apart.
    key_columns: list[int]
    column: int
    #: Whether its lines have something that only quoted text has: extra separators, doubled quotes, or prose's spaces.
    needs_quotes: bool

    def verdict(self, rows: Sequence[Cells], at: int, known: Counter[Key], *, file_is_quoted: bool) -> Verdict:
        """`at` is this row's place among `rows`, and `known` counts the keys of them all."""
        keys = list(map(self._key, self.lines))
        own = self.key_of(rows[at])
        before, after = (
            [self.key_of(row) for row in side] for side in (rows[max(at - 1, 0) : at], rows[at + 1 : at + 2])
        )
        alike = all(self._is_shaped_like_first(line) for line in self.lines)
        fills_gap = alike and bool(after) and all(low < high for low, high in pairwise([*before, *keys, *after]))
        ends_in_inches = alike and bool(_INCHES.search(self.cell[-20:]))
        if not fills_gap and not ends_in_inches:
            repeats_a_key = len(known) == len(rows) and any(key != own and key in known for key in keys)
            if repeats_a_key or (after and _follows(own, after[0])):
                return Verdict.NOTE
        is_telling = len(keys) > _MANY_LINES or any(len(self.lines[0][at]) >= _LONG_KEY for at in self.key_columns[:1])
        for_rows = fills_gap or ends_in_inches or (alike and is_telling)
        for_note = file_is_quoted or self.needs_quotes
        if for_rows == for_note:
            return Verdict.UNCLEAR
        return Verdict.ROWS if for_rows else Verdict.NOTE

    def key_of(self, row: Cells) -> Key:
        return self._key([*row[: self.column], *row[self.column + 1 :]])

    def _key(self, others: Cells) -> Key:
        parts = (re.findall(r"([0-9]{1,30})|([^0-9]+)", others[at]) for at in self.key_columns if at < len(others))
        return tuple((int(digits or -1), letters) for part in parts for digits, letters in part)

    def _is_shaped_like_first(self, line: Cells) -> bool:
        pairs = [(self.lines[0][at], line[at]) for at in self.key_columns[:1]]
        return all(_shape(a) == _shape(b) and abs(len(a) - len(b)) <= 2 for a, b in pairs)


def suspects_in(row: Cells, separator: str, line_end: str) -> Iterator[Suspect]:
    """`line_end` ends the file's rows. Rows that were swallowed end in it too, where a note's own lines may not."""
    for column, cell in enumerate(row):
        has_only_those = line_end in cell and set(_LINE_END.findall(cell)) == {line_end}
        if has_only_those and (suspect := _suspect(row, column, separator)):
            yield suspect


def candidates_in(cells: Any, separator: str, width: int) -> list[int]:
    """Which cells of an Arrow column are worth a closer look. This reads only the first two lines of each."""
    mark = re.escape(separator).replace("\\\t", "\t")
    tight = rf"[^\r\n]*{mark}[^ ]"
    pattern = rf"^(?:{tight}[^\n]*\n|[^\n]*\n\s*(?:{tight}|\S*\d\S*{mark}))" if width > 1 else r"\n"
    return list(np.flatnonzero(pc.match_substring_regex(cells, pattern)))


def could_follow(first: Cells, second: Cells, column: int) -> bool:
    """Whether two lines, split without regard to quotes, look like rows of one table with its text in `column`."""
    others = [_beside(cells, column, len(first)) for cells in (first, second)]
    return len(second) >= len(first) and _is_row(others[1], others[0], _key_columns(others[0], column), second)


def _suspect(row: Cells, column: int, separator: str) -> Suspect | None:
    cell, width = row[column], len(row)
    split = [line.split(separator) for line in _LINE_END.split(cell)]
    split[0], split[-1] = [*row[:column], *split[0]], [*split[-1], *row[column + 1 :]]
    if min(len(split[0]), len(split[-1])) < width or (width == 1 and not _INCHES.search(cell[-20:])):
        return None
    split = [split[0], *(cells for cells in split[1:] if any(cells))]
    first = _beside(split[0], column, width)
    keys = _key_columns(first, column)
    later = [(_beside(cells, column, width), cells) for cells in split[1:] if len(cells) >= width]
    lines = [others for others, cells in later if _is_row(others, first, keys, cells)]
    if 2 * len(lines) < len(split):
        return None
    is_prose = all(map(_has_spaces_of_prose, split[1:]))
    needs_quotes = is_prose or '"' in cell or any(len(cells) != width for cells in split)
    return Suspect(cell, [first, *lines], keys, column, needs_quotes)


def _beside(cells: Cells, column: int, width: int) -> Cells:
    """The cells left and right of `column`, which takes up any that are too many."""
    return [*cells[:column], *cells[len(cells) - (width - 1 - column) :]]


def _key_columns(others: Cells, column: int) -> list[int]:
    codes = [at for at, cell in enumerate(others) if _is_code(cell)]
    return [at for at in codes if at < column] or codes[:1] or list(range(len(others)))[:1]


def _is_row(others: Cells, first: Cells, key_columns: list[int], cells: Cells) -> bool:
    if not key_columns:
        return True
    key, model = others[key_columns[0]], first[key_columns[0]]
    if key and (_is_code(key) or _is_code(model)):
        return _is_code(key) and _is_code(model)
    is_wordier = " " in key.strip() and " " not in model.strip()
    return not is_wordier and not _has_spaces_of_prose(cells)


def _is_code(cell: str) -> bool:
    return len(cell) < 100 and bool(_CODE.fullmatch(cell))


def _has_spaces_of_prose(cells: Cells) -> bool:
    return any(cell.startswith(" ") for cell in cells[1:2])


def _shape(key: str) -> tuple[str, bool]:
    """Its punctuation, and whether it has a digit, which a note's heading such as "PLAN" lacks."""
    return "".join(mark for mark in key if not mark.isalnum()), any(mark.isdigit() for mark in key)


def _follows(key: Key, other: Key) -> bool:
    """Whether `other` has the very next number, so that no row is missing between them."""
    return bool(key) and other == (*key[:-1], (key[-1][0] + 1, ""))
