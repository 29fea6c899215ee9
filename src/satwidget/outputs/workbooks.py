"""A frame as a workbook. XlsxWriter makes the sheets, and their rows are put in here, by ECMA-376, part 1, 18.3.1."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from satwidget._pieces import pieces_of
from satwidget._spreadsheets import SHEET, WORKBOOK_TIME, continuations
from satwidget.outputs.columns import TEXT, Texts, as_bytes, as_texts, joined, slices_of, text_columns

_SHEET_ROWS = 1_048_575
#: Excel takes 32,767 characters, and counts an emoji as two.
_CELL_CHARACTERS = 32_767
#: Excel counts days from the first of these. It has no dates before 1900, and takes that for a leap year.
_DAY_ZERO, _FIRST_DAY = np.datetime64("1899-12-30"), np.datetime64("1900-03-01")
_WIDTHS = {"comment": 40, "other_answers": 40, "text": 80, WORKBOOK_TIME: 20, "date": 20, "first_positive": 20}
#: XML cannot hold these, so they are written as in "_x000D_".
_CONTROLS = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_ROWS = re.compile(rb"<sheetData/>|<sheetData>.*</sheetData>")
#: A plain zip archive takes files of up to 2 GB, and markup may add this many bytes to a cell or a byte of its text.
_PLAIN_ZIP_BYTES, _CELL_BYTES, _ESCAPE_BYTES = 2**31, 100, 7


def write_workbook(frame: pd.DataFrame, path: Path) -> None:
    """Rows past Excel's limit go on in a further sheet, and text past its limit in a further column."""
    frame = _within_cells(frame)
    if "time" in frame:
        frame = frame.assign(time=frame["time"].dt.tz_localize(None)).rename(columns={"time": WORKBOOK_TIME})
    parts = list(pieces_of(frame, _SHEET_ROWS)) or [frame]
    empty, header_style, styles = _empty_sheets(parts)
    sheets = {f"xl/worksheets/sheet{number}.xml": part for number, part in enumerate(parts, 1)}
    with ZipFile(empty) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in source.namelist():
            if (part := sheets.get(name)) is None:
                book.writestr(name, source.read(name))
                continue
            before, after = _ROWS.split(source.read(name))
            extent = f'<dimension ref="{xl_range(0, 0, len(part), part.shape[1] - 1)}"/>'.encode()
            with book.open(name, "w", force_zip64=_most_bytes(part) >= _PLAIN_ZIP_BYTES) as sheet:
                sheet.write(re.sub(rb"<dimension [^>]*>", extent, before) + b"<sheetData>")
                header = pd.DataFrame([part.columns], dtype="string")
                sheet.writelines(chain(_rows(header, 1, [header_style] * len(styles)), _rows(part, 2, styles)))
                sheet.write(b"</sheetData>" + after)


def _within_cells(frame: pd.DataFrame) -> pd.DataFrame:
    for name in text_columns(frame):
        if (frame[name].str.len() > _CELL_CHARACTERS // 2).any():
            pieces = pd.DataFrame([dict(enumerate(_pieces(text))) for text in frame[name].fillna("")], dtype="string")
            names = chain([name], continuations(name, frame.columns))
            frame = frame.assign(**{next(names): pieces[at] for at in pieces.columns})
    return frame


def _pieces(text: str) -> list[str]:
    size = _CELL_CHARACTERS if len(text.encode("utf-16-le")) == 2 * len(text) else _CELL_CHARACTERS // 2
    return list(pieces_of(text, size))


def _most_bytes(frame: pd.DataFrame) -> int:
    """Zip64 is kept for the sheets that may need it, since not every spreadsheet program reads it."""
    return _CELL_BYTES * frame.size + _ESCAPE_BYTES * int(frame.memory_usage(deep=True).sum())


def _empty_sheets(parts: list[pd.DataFrame]) -> tuple[io.BytesIO, int, list[int]]:
    """A workbook that lacks only the cells, with the number of the header's style and of each column's."""
    with xlsxwriter.Workbook(empty := io.BytesIO(), {"in_memory": True}) as book:
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        as_time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        # As text, an id keeps its zeros even when somebody edits the cell.
        styles = [
            as_text if name in ("id", "group", "patient") else as_time if kind.kind == "M" else None
            for name, kind in parts[0].dtypes.items()
        ]
        for part, title in zip(parts, chain([SHEET], continuations(SHEET)), strict=False):
            sheet = book.add_worksheet(title)
            for column, (name, style) in enumerate(zip(part.columns, styles, strict=True)):
                sheet.set_column(column, column, _WIDTHS.get(name, 14), style)
            sheet.set_row(0, None, bold)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(part), part.shape[1] - 1)
    return empty, bold.xf_index, [style.xf_index if style else 0 for style in styles]


def _rows(frame: pd.DataFrame, first: int, styles: list[int]) -> Iterator[Any]:
    numbers = pa.array(np.arange(first, first + len(frame))).cast(TEXT)
    columns = [_typed(column) for _, column in frame.items()]
    for rows in slices_of(len(frame)):
        cells = [
            joined(f'<c r="{xl_col_to_name(at)}', numbers[rows], f'" s="{style}"' if style else '"', _cells(one[rows]))
            for at, (one, style) in enumerate(zip(columns, styles, strict=True))
        ]
        yield as_bytes(joined('<row r="', numbers[rows], '">', *cells, "</row>", missing=""))


def _typed(column: "pd.Series[Any]") -> Any:
    """An Arrow array of truth values, numbers, times or text."""
    return pa.array(column) if column.dtype.kind in "biufM" else as_texts(column)


def _cells(values: Any) -> Texts:
    """Each cell from after its place and its style, or nothing for an empty one."""
    if pa.types.is_boolean(values.type):
        return joined(' t="b"><v>', values.cast(pa.int8()).cast(TEXT), "</v></c>")
    if values.type == TEXT:
        return _strings(values)
    if pa.types.is_timestamp(values.type):
        times = values.to_numpy(zero_copy_only=False)
        days = pa.array((times - _DAY_ZERO) / np.timedelta64(1, "D"), mask=~(times >= _FIRST_DAY))
        if not (times < _FIRST_DAY).any():
            return _cells(days)
        return pc.coalesce(_cells(days), _strings(values.cast(pa.timestamp("s"), safe=False).cast(TEXT)))
    written = values.cast(TEXT)
    return pc.if_else(pc.is_finite(values), joined("><v>", written, "</v></c>"), _strings(written))


def _strings(texts: Texts) -> Texts:
    texts = pc.if_else(pc.equal(texts, ""), None, texts)
    for sign, escape in ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"):
        texts = pc.replace_substring(texts, sign, escape)
    texts = pc.replace_substring_regex(texts, "_(x[0-9a-fA-F]{4})", r"_x005F_\1")
    if pc.any(pc.match_substring_regex(texts, _CONTROLS)).as_py():
        spelt = [text and re.sub(_CONTROLS, lambda sign: f"_x{ord(sign[0]):04X}_", text) for text in texts.to_pylist()]
        texts = pa.array(spelt, TEXT)
    return joined(' t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")
