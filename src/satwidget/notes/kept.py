"""The further columns of `keep=`. They are stored as the text to show, and come back as numbers where they are."""

import re
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from satwidget.errors import Advice
from satwidget.tables import cells
from satwidget.tables.cells import Texts
from satwidget.tables.table import Cells

LONGEST_VALUE = 1000

# From 12 digits on, a spreadsheet would show a code as 1.23E+11.
_WHOLE = r"-?(0|[1-9]\d{0,10})"
_OF_CODES = re.compile("icd|code|dx|diag", re.IGNORECASE)
_NUMBER = rf"^{_WHOLE}(\.\d+)?(e-\d\d)?$"
_SHORTEST_NUMBER = rf"^{_WHOLE}(\.\d*[1-9])?(e-\d\d)?$"


def written(column: Cells, decimal: str | None) -> Texts:
    """Cells as text. True numbers get the `decimal` mark, so that their point is not taken to mark thousands."""
    texts = cells.written(column)
    if decimal != ",":
        return texts
    values = column if isinstance(column, list) else column.to_pylist()
    is_number = pa.array([isinstance(cell, Real | Decimal) for cell in values], pa.bool_())
    return pc.if_else(is_number, pc.replace_substring(texts, ".", ","), texts)


def checked(texts: Texts) -> Texts:
    """The cells of one table, trimmed and null where they are missing."""
    # PostgreSQL's text cannot hold a NUL.
    texts = cells.unwrapped(pc.replace_substring(texts, "\0", " "))
    problem = f"has over {LONGEST_VALUE:,} characters, the limit for a kept column."
    cells.refuse_any(
        pc.greater(pc.utf8_length(texts), LONGEST_VALUE).fill_null(False),
        problem,
        Advice("keep", "Pass long text in text=."),
    )
    return pc.if_else(cells.among(texts, ["", *cells.MISSING]), None, texts)


def as_shown(column: "pd.Series[str]", name: str, decimal: str | None) -> "pd.Series[str]":
    """A whole column, with its numbers and times spelt one way whichever kind of file they came from."""
    texts = pa.array(column, pa.large_string())
    numbers = cells.without_blanks(texts)
    if decimal == ",":
        # In 1.234 the point then marks thousands.
        numbers = pc.replace_substring_regex(numbers, r"^(-?[1-9]\d{0,2})\.(\d{3}(,\d+)?)$", r"\1\2")
        numbers = pc.replace_substring(numbers, ",", ".")
    if _all_match(numbers, _NUMBER) and not _are_codes(numbers, name):
        texts = pc.replace_substring_regex(_unwidened(numbers), r"\.0+$|(\.\d*[1-9])0+$", r"\1")
    else:
        texts = pc.replace_substring_regex(texts, r"^(\d{4}-\d\d-\d\d)(?:[T ]00:00:00(?:\.0+)?)$", r"\1")
        texts = pc.replace_substring_regex(texts, r"^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)", r"\1 \2")
    return cells.as_series(texts).set_axis(column.index)


def typed(kept: pd.DataFrame) -> pd.DataFrame:
    """Columns of text `as_shown`, with each that holds only plain numbers as numbers."""
    kept = kept.copy(deep=False)
    for name, column in kept.items():
        texts = pa.array(column, pa.large_string())
        if column.notna().any() and _all_match(texts, _SHORTEST_NUMBER):
            numbers = pd.Series(texts.cast(pa.float64()).to_numpy(zero_copy_only=False), column.index)
            kept[name] = numbers.astype("Int64") if _all_match(texts, f"^{_WHOLE}$") else numbers
    return kept


def _all_match(texts: Texts, pattern: str) -> bool:
    return bool(cells.matches(pc.unique(texts).drop_null(), pattern).all())


def _unwidened(numbers: Texts) -> Texts:
    """A column of 32-bit floats is read with digits that it never had, as 0.10000000149011612 for 0.1."""
    if not cells.matches(numbers, r"\.\d{9}").any():
        return numbers
    values = numbers.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if not np.array_equal(narrow := values.astype(np.float32), values, equal_nan=True):
        return numbers
    return cells.written([float(str(value)) for value in narrow])


def _are_codes(numbers: Texts, name: str) -> bool:
    """The last zero of ICD-9's 345.10 counts. That shows in the name, or beside a 401.9: amounts have even decimals."""
    decimals = pc.binary_length(pc.replace_substring_regex(pc.unique(numbers).drop_null(), r"^[^.]*", ""))
    may_be_codes = len(pc.unique(decimals)) > 1 or bool(_OF_CODES.search(name))
    return may_be_codes and bool(cells.matches(numbers, r"\.\d+0$").any())
