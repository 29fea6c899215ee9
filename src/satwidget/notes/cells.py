"""Turning a column of cells into identifiers, scores or dates."""

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# What SQL clients, R, pandas and Excel write for an empty cell. Never applied to ids or to text.
_BLANKS = {"", "null", "na", "n/a", "#n/a", "nan", "nat", "none", "<na>", "\\n"}
# Excel keeps 15 digits.
_FIRST_INEXACT = 1e15
_ROUNDED_BY_EXCEL = re.compile(r"\d[.,]\d+E\+\d\d")
_NUMBER = {
    point: re.compile(rf"[+-]?([1-9]\d{{0,2}}(\{mark}\d{{3}})+|\d*)(\{point}\d*)?([eE][+-]?\d+)?")
    for point, mark in (".,", ",.")
}
_OFFSET = r"(\d:\d\d(?::\d\d(?:\.\d+)?)?)\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
_WHOLE_DATE = r"\d{8}|(?:\w+[\s,./-]+){2}\w|\d{1,2}[A-Za-z]{3}\d\d"
_DAY_AND_MONTH = r"^(\d{1,2})[./-](\d{1,2})[./-]\d{2,4}\b"


class CellError(Exception):
    """A cell that cannot be used. The reader adds its row and column to the problem."""

    def __init__(self, position: int, problem: str) -> None:
        self.position = position
        self.problem = problem


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and cell.strip().casefold() in _BLANKS)


def identifiers(cells: Sequence[object], *, required: bool) -> list[str | None]:
    """Text as it was written, less surrounding space. Whole numbers lose the ".0" that a float gave them."""
    result: list[str | None] = []
    for position, cell in enumerate(cells):
        value = cell
        if isinstance(cell, float):
            value = None if np.isnan(cell) else int(cell) if cell.is_integer() else cell
        name = "" if value is None else str(value).strip()
        if (isinstance(cell, float) and abs(cell) >= _FIRST_INEXACT) or _ROUNDED_BY_EXCEL.fullmatch(name):
            raise CellError(position, "holds a long number that has lost digits. Export the column as text.")
        if required and not name:
            raise CellError(position, "is empty. Give every note an id.")
        result.append(None if not required and is_blank(name) else name)
    return result


def scores(cells: Sequence[object], decimal: str | None) -> NDArray[np.float64]:
    """Finite numbers, and NaN for blanks. Without `decimal`, the column as a whole shows which mark it uses."""
    written = {
        position: cell.strip().replace("\N{MINUS SIGN}", "-")
        for position, cell in enumerate(cells)
        if isinstance(cell, str) and not is_blank(cell)
    }
    point = decimal or _decimal_mark(written)
    thousands = "," if point == "." else "."
    result = np.full(len(cells), np.nan)
    for position, cell in enumerate(cells):
        if position in written:
            text = written[position]
            usable = _NUMBER[point].fullmatch(text) and re.match(r"[^eE]*\d", text)
            result[position] = float(text.replace(thousands, "").replace(point, ".")) if usable else np.inf
        elif not is_blank(cell):
            result[position] = float(cell) if isinstance(cell, int | float | Decimal | np.number) else np.inf
    if np.isinf(result).any():
        problem = "is not a finite number. Correct or empty the cell, or name another column with score=."
        raise CellError(int(np.isinf(result).argmax()), problem)
    return result


def _decimal_mark(written: dict[int, str]) -> str:
    with_comma = next((position for position, text in written.items() if "," in text), None)
    if with_comma is None:
        return "."
    fits = {point: sum(bool(_NUMBER[point].fullmatch(text)) for text in written.values()) for point in ".,"}
    if fits["."] == fits[","] == len(written):
        problem = 'has a comma that may mark decimals or thousands. Pass decimal="," or decimal=".".'
        raise CellError(with_comma, problem)
    return max(fits, key=fits.__getitem__)


def dates(cells: Sequence[object], dayfirst: bool | None) -> "pd.Series[pd.Timestamp]":
    """Dates and times as the clock on the ward showed them: an offset from UTC is dropped, not applied."""
    written = pd.Series([_date_text(cell) for cell in cells], dtype="string")
    written = written.str.replace(_OFFSET, r"\1", regex=True)
    parts = written.str.extract(_DAY_AND_MONTH).astype("float64")
    first, second = parts[0], parts[1]
    if dayfirst is None:
        dayfirst = bool((first > 12).any())
        if not dayfirst and not (second > 12).any() and (unclear := first.notna() & (first != second)).any():
            problem = "may give the day or the month first. Pass dayfirst=True or dayfirst=False."
            raise CellError(int(unclear.argmax()), problem)
    if (other_way := (second if dayfirst else first) > 12).any():
        order = "day" if dayfirst else "month"
        problem = f"is not a date with the {order} first, as the column is read. Write all dates one way."
        raise CellError(int(other_way.argmax()), problem)

    whole = written.where(written.str.match(_WHOLE_DATE, na=False))
    # pandas would apply `dayfirst` to dates that start with the year, too.
    parsed = _parse(whole.where(first.notna()), dayfirst).fillna(_parse(whole.where(first.isna()), False))
    if (unread := written.notna() & parsed.isna()).any():
        raise CellError(int(unread.argmax()), "is not a date. Write it like 2020-03-14, or empty the cell.")
    return parsed


def _date_text(cell: object) -> str | None:
    if is_blank(cell):
        return None
    if isinstance(cell, dt.date):
        return cell.isoformat()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _parse(written: "pd.Series[str]", dayfirst: bool) -> "pd.Series[pd.Timestamp]":
    parsed = pd.to_datetime(written, format="mixed", dayfirst=dayfirst, errors="coerce", utc=True)
    return parsed.dt.tz_localize(None).astype("datetime64[us]")
