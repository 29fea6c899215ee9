"""One pass over the rows of a source. It hands on the text, which is nearly all of their size, and keeps the rest."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from satwidget.errors import Advice, SatwidgetError
from satwidget.notes.kept import checked, written
from satwidget.tables import cells
from satwidget.tables.arguments import NoteFormat
from satwidget.tables.cells import Texts
from satwidget.tables.dates import dates
from satwidget.tables.formats import Tables
from satwidget.tables.receipt import Counts
from satwidget.tables.table import EMPTY, LONGEST_NOTE, NO_DATA, Batch, Cells, Table

MOST_ROWS = 50_000_000
TOO_LONG = f"has over {LONGEST_NOTE:,} characters, the limit. Split the note."

#: Takes a table, and gives the position of each role's column.
Locate = Callable[[Table], dict[str, int]]

# What stands where the id would, in a row without text below a table: a sum, or a sentence.
_FOOTER = r"(?i)^\s*((grand |sub)?totals?\b.*|sum|\S+ \S+ .*)$"
_PROSE = r"[A-Za-z][A-Za-z'.-]*( [\w'.:/-]+)+"
#: Without ids, so much of the first column is looked at in their place.
_FIRST_CELL = 200
_EXACT = ("probability", "kind", "line", "version", "contact")


class Piece(NamedTuple):
    """The text of the rows from `start` on. Positions count the rows of all tables that are not left out at once."""

    start: int
    #: One column, or one for each part of the text.
    parts: list[Texts]
    table: Table
    done: float


@dataclass(frozen=True)
class _Origin:
    row_word: str
    name: str
    #: The header's name for each role.
    columns: dict[str, str]
    numbers: NDArray[np.int64]

    def place(self, number: int) -> str:
        return f"{self.row_word} {number} of {self.name}"


class Scan:
    def __init__(self, tables: Tables, locate: Locate, form: NoteFormat, further: Collection[str] = ()) -> None:
        """The columns with the `further` roles are read as those of `keep=` are."""
        self.counts = Counts()
        #: The header's name for each role, in the table that is being read.
        self.columns: dict[str, str] = {}
        self._tables, self._locate, self._form = tables, locate, form
        #: The roles of further columns. They have no say in which rows are notes, so keeping one later finds the same.
        self.kept = {*form.kept, *further}
        self._origins: list[_Origin] = []
        self._parts: list[pd.DataFrame] = []
        self._count = 0
        self._is_counted = False

    def __iter__(self) -> Iterator[Piece]:
        for part, table in self._tables:
            positions = self._locate(table)
            self.columns = {role: table.header[position] for role, position in positions.items()}
            start, numbers = self._count, [np.zeros(0, dtype=np.int64)]
            kept: defaultdict[str, list[Any]] = defaultdict(list)
            self._check_count(start + (table.rows or 0), (part + 1) / len(self._tables))
            for batch in table.batches(list(positions.values()), self.counts):
                done = (part + batch.done) / len(self._tables)
                self._check_count(self._count + len(batch.numbers), done)
                rows, texts = self._data_rows(batch, list(positions))
                numbers.append(rows)
                parts = {role: texts.pop(role) for role in positions if role.startswith("text")}
                for role, column in texts.items():
                    kept[role].append(column)
                for role, column in parts.items():
                    if (long := longer_than_limit(column)).any():
                        place = f"{table.row_word} {rows[long.argmax()]} of {table.name}"
                        raise cell_refusal(place, self.columns[role], TOO_LONG)
                if parts:
                    kept["text"].append(reduce(pc.or_, (column.is_valid() for column in parts.values())))
                    yield Piece(self._count, list(parts.values()), table, done)
                self._count += len(rows)
            self._origins.append(_Origin(table.row_word, table.name, self.columns, np.concatenate(numbers)))
            if self._count > start:
                self._parts.append(self._convert(start, {role: pa.concat_arrays(kept[role]) for role in kept}))
                if table.may_be_split and "text" in kept and "id" in self._parts[-1]:
                    self._check_unsplit(self._parts[-1]["id"])

    def frame(self) -> pd.DataFrame:
        """Every column but the text, by position. It finishes the scan, if that has not begun."""
        if not self._origins:
            for _ in self:
                pass
        if not any(len(part) for part in self._parts):
            left_out = "".join(f" Left out, {why}: {count:,}." for why, count in (+self.counts.left_out).items())
            raise SatwidgetError(f"There are no notes below the header. Check the export.{left_out}")
        rows = pd.concat(self._parts)
        if self._form.id is False and "id" not in rows:
            rows.insert(0, "id", cells.numbered(1, len(rows)).set_axis(rows.index))
        self._parts = [rows]
        return rows

    def place(self, position: int) -> str:
        origin, number = self._origin(position)
        return origin.place(number)

    def refusal(self, position: int, role: str, problem: str, advice: Advice | None = None) -> SatwidgetError:
        origin, number = self._origin(position)
        return cell_refusal(origin.place(number), origin.columns[role], problem, advice)

    def without_repeats(
        self, rows: pd.DataFrame, key: list[str], what: str, cure: str = "", advice: Advice | None = None
    ) -> pd.DataFrame:
        """The rows less exact repeats, as a join leaves them. Rows that share `key` and differ are refused."""
        shared = rows[rows.duplicated(key, keep=False)]
        repeats = shared.duplicated()
        different = shared[~repeats]
        if (clashes := different.duplicated(key)).any():
            same = different.groupby(key, dropna=False, sort=False).ngroup()
            first, second = same.index[same == same[clashes].iloc[0]][:2]
            if len(id := different["id"][first]) > 15 and id.isdigit() and id.endswith("0"):
                cure = "Excel may have rounded it to 15 digits. Export the column as text."
                advice = cells.another_column("id")
            elif (
                self._form.kept
                and len(different.loc[[first, second]].drop(columns=list(self.kept)).drop_duplicates()) == 1
            ):
                cure = "A kept column takes one value for each note, so combine theirs."
                advice = Advice("keep", "They differ only in a column of keep=.")
            place = self.place(first)
            raise SatwidgetError(
                f"{place[0].upper()}{place[1:]} and {self.place(second)} have the same {what}, but differ "
                f"({clashes.sum():,} such in all). {cure}".rstrip(),
                advice,
            )
        self.counts.left_out["an exact repeat of an earlier row"] += int(repeats.sum())
        return rows.drop(index=shared.index[repeats]) if repeats.any() else rows

    def _check_count(self, count: int, done: float) -> None:
        """If `count` rows in this share of the source point anywhere near the limit, all are counted at once."""
        if self._is_counted or not done or 2 * count <= MOST_ROWS * done:
            return
        self._is_counted, total = True, 0
        for _, table in self._tables:
            batches = (len(batch.numbers) for batch in table.batches([0], Counts()))
            for rows in batches if table.rows is None else [table.rows]:
                if (total := total + rows) > MOST_ROWS:
                    raise SatwidgetError(f"There are over {MOST_ROWS:,} rows, the limit. Narrow the export.")

    def _check_unsplit(self, ids: "pd.Series[str]") -> None:
        """Words among ids that are otherwise numbers are further lines of a note, which a separator has split."""
        texts = pa.array(ids)
        is_number = np.asarray(pc.utf8_is_decimal(texts))
        if is_number.all() or not is_number[0] or is_number.sum() < 2:
            return
        others = ids[~is_number]
        is_prose = others.str.fullmatch(_PROSE)
        if is_prose.any() and not others[~is_prose].str.fullmatch(r"\S*\d\S*").any():
            problem = (
                "has words, where other rows have a number. If that is a further line of the note above, export the "
                "file with quotes."
            )
            raise self.refusal(
                others.index[is_prose][0], "id", problem, Advice("quotes", "If it is an id, pass quotes=True.")
            )
        words = int((~others.str.contains(r"\d")).sum())
        self.counts.remarks["whose id is a word among numbers; check that it is no line of the note above"] += words

    def _origin(self, position: int) -> tuple[_Origin, int]:
        for origin in self._origins:
            if position < len(origin.numbers):
                break
            position -= len(origin.numbers)
        return origin, int(origin.numbers[position])

    def _data_rows(self, batch: Batch, roles: list[str]) -> tuple[NDArray[np.int64], dict[str, Texts]]:
        texts = {role: self._written(role, column) for role, column in zip(roles, batch.columns, strict=True)}
        if self._form.id is False:
            texts["id"] = pc.utf8_slice_codeunits(texts["id"], 0, _FIRST_CELL)
        ids = cells.trimmed(texts["id"]).fill_null("")
        # SQL Server underlines its header.
        heading = np.asarray(pc.equal(pc.utf8_ltrim(ids, "\ufeff"), self.columns["id"])) | cells.matches(ids, "^--+$")
        empty = np.asarray(pc.equal(ids, ""))
        for role, column in texts.items():
            if role != "id" and role not in self.kept and (heading.any() or empty.any()):
                words = cells.trimmed(column).fill_null("")
                heading = heading & (np.asarray(pc.equal(words, self.columns[role])) | cells.matches(words, "^-+$"))
                empty = empty & np.asarray(pc.equal(words, ""))
        reasons = {EMPTY: empty, NO_DATA: heading}
        if "error" in texts:
            reasons["flagged as an error"] = cells.matches(texts.pop("error"), r"(?i)^\s*(1([.,]0)?|true|t|y|yes)\s*$")
        keep = np.ones(len(ids), dtype=np.bool_)
        for reason, rows in reasons.items():
            self.counts.left_out[reason] += int((keep & rows).sum())
            keep &= ~rows
        if keep.all():
            return batch.numbers, texts
        return batch.numbers[keep], {role: column.filter(keep) for role, column in texts.items()}

    def _written(self, role: str, column: Cells) -> Texts:
        if role in self.kept:
            return written(column, self._form.decimal)
        return cells.written(column, numbers=role in ("score", "probability"))

    def _convert(self, start: int, texts: dict[str, Texts]) -> pd.DataFrame:
        footer = cells.matches(texts["id"], _FOOTER)
        if len(texts.keys() - self.kept) == 1 or footer.all() or (self._form.id is False and "text" not in texts):
            footer = cells.matches(texts["id"], r"(?i)^\s*(grand )?total\s*$")
        if "text" in texts:
            footer = (footer | np.asarray(texts["id"].is_null())) & ~np.asarray(texts.pop("text"))
        footer = np.logical_and.accumulate(footer[::-1])[::-1]
        end = len(footer) - int(footer.sum())
        self.counts.left_out[NO_DATA] += len(footer) - end
        if self._form.id is False:
            del texts["id"]
        columns = {}
        for role, column in texts.items():
            try:
                columns[role] = self._values(role, column[:end])
            except cells.CellError as error:
                raise self.refusal(start + error.position, role, error.cause, error.advice) from None
        return pd.DataFrame(columns, pd.RangeIndex(end)).set_axis(pd.RangeIndex(start, start + end))

    def _values(self, role: str, texts: Texts) -> Any:
        if role == "score":
            return cells.scores(texts, self._form.decimal)
        if role == "date":
            return dates(texts, self._form.dayfirst)
        if role in self.kept:
            return cells.as_series(checked(texts))
        if role in _EXACT:
            return cells.as_series(cells.without_blanks(texts) if role == "kind" else cells.trimmed(texts))
        return cells.as_series(cells.identifiers(texts, role))


def longer_than_limit(texts: Texts) -> NDArray[np.bool_]:
    return lengths_from(texts, LONGEST_NOTE) > LONGEST_NOTE


def lengths_from(texts: Texts, shortest: int) -> NDArray[np.int64]:
    """The length of each text in characters, or less than `shortest` if it is. Counting bytes is free."""
    lengths = np.asarray(pc.binary_length(texts).fill_null(0))
    return lengths if (lengths < shortest).all() else np.asarray(pc.utf8_length(texts).fill_null(0))


def cell_refusal(place: str, column: str, problem: str, advice: Advice | None = None) -> SatwidgetError:
    return SatwidgetError(f"{place[0].upper()}{place[1:]}, column {column!r}, {problem}", advice)
