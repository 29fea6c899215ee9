"""Opening a CSV file, a workbook, a Parquet file or a DataFrame as a header and rows of cells."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from satwidget.columns import plain
from satwidget.errors import SatwidgetError
from satwidget.files import PathName, as_path

Source = pd.DataFrame | PathName | Sequence[PathName | pd.DataFrame]
Row = tuple[int, Sequence[object]]

LONGEST_CELL = 10_000_000
DELIMITED = {".csv", ".tsv", ".txt"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}

_ROWS_ABOVE_HEADER = 50
_SQL_SERVER_FOOTER = re.compile(r"\(\d+ rows? affected\)|Completion time: .*")


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    #: Takes column positions, and yields each row's number with those cells.
    rows: Callable[[list[int]], Iterator[Row]]


def is_table_path(path: Path) -> bool:
    return path.suffix.lower() in DELIMITED | WORKBOOKS | PARQUET


def source_paths(source: Source) -> list[Path]:
    return [part for part in _parts(source) if isinstance(part, Path)]


def open_tables(source: Source, expected: set[str], encoding: str, sheet: str | None) -> Iterator[Table]:
    """Each table of `source`. Its header is the row with the most of the `expected` plain column names."""
    for part in _parts(source):
        if isinstance(part, pd.DataFrame):
            yield _frame(part)
        elif not os.path.isfile(part):  # Path.is_file raises on a name that is too long.
            # The name stays out of the message: text passed in place of a path would be shown.
            name = part.name if is_table_path(part) else "at that path"
            raise SatwidgetError(f"There is no file {name}. Check the path; it starts from {Path.cwd()}.")
        elif part.suffix.lower() in DELIMITED:
            yield _delimited(part, expected, encoding)
        elif part.suffix.lower() in WORKBOOKS:
            yield _workbook(part, expected, sheet)
        elif part.suffix.lower() in PARQUET:
            yield _parquet(part)
        else:
            raise SatwidgetError(f"{part.name} is not a table. Save it as .csv, .xlsx or .parquet.")


def _parts(source: Source) -> list[Path | pd.DataFrame]:
    parts = list(source) if isinstance(source, list | tuple | Iterator) else [source]
    if not parts:
        raise SatwidgetError("The list of files is empty. Check the folder and the pattern that made it.")
    what = "A table that is not a pandas DataFrame"
    return [part if isinstance(part, pd.DataFrame) else as_path(part, what) for part in parts]


def _frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)

    def rows(positions: list[int]) -> Iterator[Row]:
        for start in range(0, len(frame), 10_000):
            part = frame.iloc[start : start + 10_000, positions].astype(object)
            yield from enumerate(part.where(part.notna(), None).itertuples(index=False, name=None), start)

    return Table("the DataFrame (counting from 0)", [str(name) for name in frame.columns], rows)


def _parquet(path: Path) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with _refusing(path, pa.ArrowException, "a Parquet file"):
        header: list[str] = pq.read_schema(path).names

    def rows(positions: list[int]) -> Iterator[Row]:
        names = [header[position] for position in positions]
        start = 0
        with _refusing(path, pa.ArrowException, "a Parquet file"), pq.ParquetFile(path) as file:
            for batch in file.iter_batches(10_000, columns=list(dict.fromkeys(names))):
                yield from enumerate(zip(*(batch[name].to_pylist() for name in names), strict=True), start)
                start += len(batch)

    return Table(f"{path.name} (counting from 0)", header, rows)


def _workbook(path: Path, expected: set[str], sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    with _refusing(path, CalamineError, "a workbook without a password"), CalamineWorkbook.from_path(path) as book:
        names = [name for name in book.sheet_names if sheet is None or plain(name) == plain(sheet)]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
    if not sheets:
        raise SatwidgetError(f"{path.name} has no sheet {sheet!r}. Check its name.")
    fits = {name: _best_header(cells, expected) for name, cells in sheets.items()}
    best = max(fit[0] for fit in fits.values())
    chosen = [name for name, fit in fits.items() if fit[0] == best]
    if best and len(chosen) > 1:
        numbers = " and ".join(str(names.index(name) + 1) for name in chosen)
        raise SatwidgetError(f"Sheets {numbers} of {path.name} each hold a table. Name one with sheet=.")
    cells, at = sheets[chosen[0]], fits[chosen[0]][1]
    return _grid(path.name, cells[at] if cells else [], lambda: islice(enumerate(cells, 1), at + 1, None))


def _delimited(path: Path, expected: set[str], encoding: str) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    with _text_file(path, encoding) as file:
        top = file.read(2**16)
    tops = {
        separator: list(islice(csv.reader(io.StringIO(top, newline=""), delimiter=separator), _ROWS_ABOVE_HEADER))
        for separator in ",;\t|"
    }
    separator = max(tops, key=lambda separator: _best_header(tops[separator], expected)[0])
    at = _best_header(tops[separator], expected)[1]

    def body() -> Iterator[Row]:
        number = at + 1
        with _text_file(path, encoding) as file:
            # Lines above the header are free text, so only those below it are held to the rules of quoting.
            list(islice(csv.reader(file, delimiter=separator), number))
            try:
                for cells in csv.reader(file, delimiter=separator, strict=True):
                    number += 1
                    yield number, cells
            except csv.Error as error:
                raise SatwidgetError(f"Row {number + 1} of {path.name} {_csv_fault(error)}") from None

    return _grid(path.name, tops[separator][at] if top else [], body)


def _csv_fault(error: csv.Error) -> str:
    if "end of data" in str(error):
        return "ends inside a quoted field, so the file was probably cut off. Export or copy it again."
    if "field limit" in str(error):
        return f"has a cell of over {LONGEST_CELL:,} characters, the limit. Look for an unclosed quote."
    return 'has a stray quote. Export it again with quotes inside a field doubled ("").'


def _best_header(rows: Sequence[Sequence[object]], expected: set[str]) -> tuple[int, int]:
    """The most expected names in one of the top rows, and the position of the first such row."""
    counts = [len(expected & {plain(cell) for cell in row}) for row in rows[:_ROWS_ABOVE_HEADER]] or [0]
    return max(counts), counts.index(max(counts))


def _grid(name: str, header: Sequence[object], body: Callable[[], Iterator[Row]]) -> Table:
    """A table from rows that may be empty or ragged."""
    names = [str(cell).strip() for cell in header]
    while names and not names[-1]:
        names.pop()
    if not names:
        raise SatwidgetError(f"{name} has no header. Its first row should name the columns.")

    def rows(positions: list[int]) -> Iterator[Row]:
        for number, cells in body():
            if len(cells) < len(names) or any(cells[len(names) :]):
                if _SQL_SERVER_FOOTER.fullmatch(joined := "".join(map(str, cells)).strip()) or not joined:
                    continue
                raise SatwidgetError(
                    f"Row {number} of {name} has {len(cells)} cells, but the header has {len(names)}. The file "
                    "may be cut off, or hold separators or line breaks in unquoted text. Export it with quotes."
                )
            if cells != header:
                yield number, [cells[position] for position in positions]

    return Table(name, names, rows)


@contextmanager
def _text_file(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    try:
        with _refusing(path, OSError, "a text file"), path.open(encoding=encoding, newline="") as file:
            yield file
    except (UnicodeError, LookupError):
        raise SatwidgetError(
            f'{path.name} cannot be read with the encoding {encoding!r}. Save it as "CSV UTF-8", or pass '
            'encoding="cp1252" (Excel\'s plain CSV) or encoding="utf-16" (its Unicode text).'
        ) from None


@contextmanager
def _refusing(path: Path, fault: type[Exception], kind: str) -> Iterator[None]:
    """Replace a library's error, which may quote the file, with one that does not."""
    try:
        yield
    except PermissionError:
        raise SatwidgetError(f"{path.name} may not be read. Close it in other programs, or ask for access.") from None
    except (fault, OSError):
        raise SatwidgetError(f"{path.name} cannot be read. Check that it is whole, and {kind}.") from None
