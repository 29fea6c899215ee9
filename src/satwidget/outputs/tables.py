"""A frame as a CSV file, a workbook or a Parquet file, in which text stays text."""

from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from satwidget._spreadsheets import guarded
from satwidget.outputs.columns import Texts, as_bytes, as_texts, joined, slices_of, text_columns
from satwidget.outputs.workbooks import write_workbook


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    frame.to_parquet(path, index=False)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """By RFC 4180, with quotes only where they are needed. PyArrow's writer quotes all text, and pandas' is slow."""
    texts = text_columns(frame)
    columns = [as_texts(guarded(column) if name in texts else column) for name, column in frame.items()]
    names = as_texts(guarded(pd.Series(frame.columns, dtype="string")))
    with path.open("wb") as file:
        # Without the byte-order mark, Excel does not read the file as UTF-8.
        file.write(BOM_UTF8)
        file.write(_lines([names[at : at + 1] for at in range(len(names))]))
        file.writelines(_lines([column[rows] for column in columns]) for rows in slices_of(len(frame)))


WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".xlsx": write_workbook,
    ".csv": write_csv,
    ".parquet": write_parquet,
}


def _lines(columns: list[Texts]) -> Any:
    return as_bytes(joined(joined(*map(_quoted, columns), between=",", missing=""), "\r\n"))


def _quoted(cells: Texts) -> Texts:
    needs_quotes = pc.match_substring_regex(cells, '[",\r\n]')
    if not pc.any(needs_quotes).as_py():
        return cells
    return pc.if_else(needs_quotes, joined('"', pc.replace_substring(cells, '"', '""'), '"'), cells)
