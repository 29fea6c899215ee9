"""Excel and OpenDocument workbooks."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from satwidget._columns import plain
from satwidget.errors import Advice, SatwidgetError
from satwidget.tables.cells import FIRST_INEXACT
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import check_expansion, refusing
from satwidget.tables.table import Batch, Table, batches_of, best_header, header_of, numbered_columns

#: A workbook is read whole, and a sheet as a full rectangle.
LARGEST_WORKBOOK = 4 * 10**9
MOST_CELLS = 100_000_000

_ROW = re.compile(rb'<(?:\w+:)?row [^>]{0,200}?\br="(\d+)"')
_STYLES, _PADDING = "xl/styles.xml", re.compile(rb'formatCode="00+"')
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')


def visible_sheets(path: Path) -> list[str]:
    with _opened(path, path.name) as book:
        return _visible(book)


def open_workbook(path: Path, name: str, expected: set[str], sheet: str | None, *, has_header: bool = True) -> Table:
    with _opened(path, name) as book:
        titles = book.sheet_names
        if sheet is None:
            wanted = _visible(book)
        else:
            wanted = [sheet] if sheet in titles else [title for title in titles if plain(title) == plain(sheet)]
        sheets = {title: _cells(book, title, merges=path.suffix.lower() != ".ods") for title in wanted}
        if _pads_with_zeros(path):
            with refusing(name, "as Excel saves it", LookupError, SyntaxError, TypeError, ValueError):
                _restore_zeros(path, sheets)
    if not sheets:
        raise SatwidgetError(f"{name} has no sheet {sheet!r}. Check its name.")
    fits = {title: best_header(cells, expected) for title, cells in sheets.items()}
    best = max(fit for fit, _ in fits.values())
    chosen = [title for title, (fit, at) in fits.items() if fit == best and len(sheets[title]) > at + 1] or wanted
    if best and len(chosen) > 1:
        numbers = " and ".join(str(titles.index(title) + 1) for title in chosen)
        advice = Advice("sheet", "Name one with sheet=, or a list of them.")
        raise SatwidgetError(f"Sheets {numbers} of {name} each hold a table.", advice)
    cells, at = sheets[chosen[0]], fits[chosen[0]][1] if has_header else -1
    with_table = sum(fit > 1 for fit, _ in fits.values())
    others = with_table - 1 if best > 1 else 0

    def batches(positions: list[int], counts: Counts) -> Iterator[Batch]:
        counts.remarks["other sheet(s) with a table, not read; name them with sheet="] += others
        rows = ((number, row, number / len(cells)) for number, row in enumerate(cells[at + 1 :], at + 2))
        return batches_of(rows, positions)

    name = name if sheet is None else f"{name}, sheet {sheet!r}"
    if cells and not has_header:
        return Table(name, numbered_columns(len(cells[0])), batches)
    return Table(name, header_of(name, cells[at] if cells else []), batches)


@contextmanager
def _opened(path: Path, name: str) -> Iterator[CalamineWorkbook]:
    faults = CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError
    with refusing(name, "a workbook without a password", *faults):
        _check_size(path, name)
        with CalamineWorkbook.from_path(path) as book:
            yield book


def _visible(book: CalamineWorkbook) -> list[str]:
    return [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]


def _cells(book: CalamineWorkbook, title: str, *, merges: bool) -> list[list[Any]]:
    """A sheet's rows of cells. With `merges`, a cell that is merged down over several rows is in each of them."""
    sheet = book.get_sheet_by_name(title, load_merged_cells=merges)
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    if not merges:
        return cells
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells


def _pads_with_zeros(path: Path) -> bool:
    """Whether a workbook has a number format such as 00000000, by which it shows the MRN 00123456."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _STYLES in archive.namelist() and bool(_PADDING.search(archive.read(_STYLES)))


def _restore_zeros(path: Path, sheets: dict[str, list[list[Any]]]) -> None:
    """calamine gives no formats. openpyxl does, but takes ten times as long, so it reads only such workbooks."""
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),
        path.open("rb") as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        for title, cells in sheets.items():
            if not cells:
                continue
            # Some programs write a wrong size.
            (sheet := book[title]).reset_dimensions()
            for cell in chain.from_iterable(sheet.iter_rows()):
                if _is_exact_integer(cell.value) and len(zeros := cell.number_format) > 1 and not zeros.strip("0"):
                    cells[cell.row - 1][cell.column - 1] = str(int(cell.value)).zfill(len(zeros))


def _is_exact_integer(value: Any) -> bool:
    """Some programs store 7 as 7.0. A number that has lost digits stays a number, to be refused if it is an id."""
    return type(value) in (int, float) and abs(value) < FIRST_INEXACT and value == int(value)


def _check_size(path: Path, name: str) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        expanded = sum(member.file_size for member in archive.infolist())
        check_expansion(name, path.stat().st_size, expanded)
        if expanded > LARGEST_WORKBOOK:
            raise SatwidgetError(f"{name} expands to over {LARGEST_WORKBOOK // 10**9} GB, the limit. Save it as CSV.")
        for member in archive.infolist():
            rows, columns = 0, 26
            # Reading to the end also fails for a member that is larger than it says.
            with archive.open(member) as file:
                while block := file.read(2**24):
                    if "worksheets/" in member.filename:
                        rows = max([rows, *map(int, _ROW.findall(block))])
                        columns = max([columns, *map(_column_number, set(_FAR_COLUMN.findall(block)))])
            if rows * columns > MOST_CELLS:
                raise SatwidgetError(
                    f"A sheet of {name} spans over {MOST_CELLS:,} cells, the limit. Press Ctrl+End in it to find "
                    "stray cells, and delete their rows and columns."
                )


def _column_number(letters: bytes) -> int:
    return int(sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters))))
