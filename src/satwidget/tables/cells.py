"""Turning a column of cells into text, and text into identifiers or scores. Columns are Arrow arrays."""

import datetime as dt
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from satwidget._columns import BLANKS
from satwidget.errors import Advice, SatwidgetError
from satwidget.tables.table import Cells

#: An Arrow array of strings.
Texts = Any

#: What programs write for missing text. Not all of `BLANKS`, since people write "None", and may be called Nat.
MISSING = ["NULL", "null", "\\N", "#N/A", "<NA>", "NaN", "nan"]

#: Excel keeps 15 digits.
FIRST_INEXACT = 1e15
_ROUNDED_BY_EXCEL = r"^-?\d([.,]\d+)?E\+\d\d$"
_NUMBER = {
    point: rf"^[+-]?(([1-9]\d{{0,2}}(\{mark}\d{{3}})+|\d+)(\{point}\d*)?|\{point}\d+)([eE][+-]?\d+)?$"
    for point, mark in (".,", ",.")
}


class CellError(Exception):
    """A cell that cannot be used. The reader adds its row and column to the problem."""

    def __init__(self, position: int, problem: str, advice: Advice | None = None) -> None:
        self.position = position
        self.cause, self.advice = problem, advice
        #: With the advice.
        self.problem = f"{problem} {advice.words}" if advice else problem


def refuse_any(faulty: Any, problem: str, advice: Advice | None = None) -> None:
    if (faulty := np.asarray(faulty)).any():
        raise CellError(int(faulty.argmax()), problem, advice)


def another_column(role: str) -> Advice:
    return Advice(role, f"Or name another column with {role}=.")


def written(cells: Cells, *, numbers: bool = False) -> Texts:
    """Cells as text, and null where they are empty. With `numbers`, true numbers need no decimal mark to be read."""
    if isinstance(cells, pa.DictionaryArray):
        cells = cells.dictionary_decode()
    if isinstance(cells, pa.StringArray | pa.LargeStringArray | pa.IntegerArray):
        texts = cells.cast(pa.large_string())
    else:
        values = cells if isinstance(cells, list) else cells.to_pylist()
        encoded = [_text(cell, numbers).encode(errors="replace") for cell in values]
        texts = pa.array(encoded, pa.large_binary()).view(pa.large_string())
    empty = pc.equal(pc.binary_length(texts), 0)
    return pc.if_else(empty, None, texts) if empty.true_count else texts


def _text(cell: object, numbers: bool) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float | np.floating) and math.isnan(cell)):
        return ""
    if numbers and isinstance(cell, Real | Decimal) and abs(cell) < 1e308:  # type: ignore[operator]
        digits, power = f"{float(cell):.16e}".split("e")
        return f"{digits.replace('.', '')}e{int(power) - 16}"
    if isinstance(cell, float) and cell.is_integer():
        # A large one gets the spelling by which `identifiers` knows that it has lost digits.
        return str(int(cell)) if abs(cell) < FIRST_INEXACT else f"{cell:.14E}"
    if isinstance(cell, list) and all(isinstance(line, str) for line in cell):
        return "\n".join(cell)
    if isinstance(cell, dt.date):
        return cell.isoformat()
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def matches(texts: Texts, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern).fill_null(False))


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim_whitespace(texts)


def without_blanks(texts: Texts) -> Texts:
    """Trimmed, and null for "NULL", "NA" and the like."""
    texts = trimmed(texts)
    return pc.if_else(pc.is_in(pc.ascii_lower(texts), pa.array(sorted(BLANKS))), None, texts)


def as_series(texts: Texts) -> "pd.Series[str]":
    return pd.Series(pd.arrays.ArrowStringArray(texts))


def numbered(first: int, count: int) -> "pd.Series[str]":
    """Ids that count up from `first`."""
    return as_series(pa.array(map(str, range(first, first + count)), pa.large_string()))


def among(ids: Any, others: Any) -> NDArray[np.bool_]:
    """Whether each value is in the other column. pandas' own `isin` would make a Python object of every id."""
    left, right = (pa.array(column, pa.large_string()) for column in (ids, others))
    return np.asarray(pc.is_in(left, right))


def unwrapped(texts: Texts) -> Texts:
    """Text as it was written, less surrounding space and the ="007" that keeps zeros from Excel."""
    texts = trimmed(texts)
    if pc.any(pc.starts_with(texts, '="')).as_py():
        return pc.replace_substring_regex(texts, '^="(.*)"$', r"\1")
    return texts


def identifiers(texts: Texts, role: str) -> Texts:
    """The ids of notes, which none may lack, or those of another `role`, with null for a blank."""
    names = unwrapped(texts)
    problem = "holds a long number that has lost digits. Export the column as text."
    refuse_any(matches(names, _ROUNDED_BY_EXCEL), problem, another_column(role))
    if role != "id":
        return without_blanks(names)
    refuse_any(pc.equal(names.fill_null(""), ""), "is empty. Give every note an id.", another_column(role))
    return names


def id_texts(ids: object, name: str) -> list[str]:
    """The ids in the argument `name` as text, each once and in order, so that the same set always compares equal."""
    if isinstance(ids, str | bytes | Mapping | pd.DataFrame) or not isinstance(ids, Iterable):
        raise SatwidgetError(f'{name} must be a list or a column of ids, such as registry["id"].')
    try:
        return sorted(
            set(
                identifiers(written(pd.Series(list(ids), dtype=object).dropna().tolist()), name).drop_null().to_pylist()
            )
        )
    except CellError as error:
        raise SatwidgetError(f"An entry of {name} {error.problem}") from None


def results(texts: Texts, decimal: str | None) -> NDArray[np.float64]:
    """Like `scores`, but NaN for words such as "positive" or "<0.5". A percent sign is the unit, and scales nothing."""
    texts = _ungrouped(pc.replace_substring_regex(trimmed(pc.utf8_normalize(texts, "NFKC")), r"\pZ?%$", ""))
    return scores(pc.if_else(matches(texts, "|".join(_NUMBER.values())), texts, None), decimal)


def _ungrouped(texts: Texts) -> Texts:
    """Numbers as text, with a plain minus and without the spaces or apostrophes between thousands."""
    texts = pc.replace_substring_regex(texts, r"^\x{2212}", "-")
    return pc.replace_substring_regex(texts, r"[\pZ'\x{2019}](\d{3})", r"\1")


def scores(texts: Texts, decimal: str | None, *, role: str | None = "score") -> NDArray[np.float64]:
    """Finite numbers, and NaN for blanks. Without `decimal`, the column as a whole shows which mark it uses.

    `role` is the argument that could name another column, if there is one.
    """
    if decimal != ",":
        # Most columns hold nothing but plain numbers, which need none of what follows.
        with suppress(pa.ArrowInvalid):
            if pc.all(pc.is_finite(plain := texts.cast(pa.float64()))).as_py():
                return np.array(plain, dtype=np.float64)
    texts = without_blanks(texts)
    per_cent = np.zeros(len(texts), dtype=np.bool_)
    if matches(texts, r"[^\d.,eE+-]").any():
        # As a spreadsheet shows them: with another minus or in brackets, grouped by spaces, or as percentages.
        per_cent = matches(texts, "%$")
        texts = pc.replace_substring_regex(texts, r"^\((.*)\)$", r"-\1")
        texts = _ungrouped(pc.replace_substring_regex(texts, r"\pZ?%$", ""))
    blank = np.asarray(texts.is_null())
    point = decimal or _decimal_mark(texts, blank)
    problem, advice = "is not a finite number. Correct or empty the cell.", another_column(role) if role else None
    refuse_any(~blank & ~matches(texts, _NUMBER[point]), problem, advice)
    texts = pc.replace_substring(pc.replace_substring(texts, "," if point == "." else ".", ""), ",", ".")
    values = np.asarray(texts.cast(pa.float64())) / np.where(per_cent, 100, 1)
    refuse_any(np.isinf(values), problem, advice)
    return np.asarray(values)


def _decimal_mark(texts: Texts, blank: NDArray[np.bool_]) -> str:
    if not (with_comma := matches(texts, ",")).any():
        return "."
    fits = {point: int(matches(texts, _NUMBER[point]).sum()) for point in ".,"}
    if fits["."] == fits[","] == (~blank).sum():
        advice = Advice("decimal", 'Pass decimal="," or decimal=".".')
        refuse_any(with_comma, "has a comma that may mark decimals or thousands.", advice)
    return max(fits, key=fits.__getitem__)
