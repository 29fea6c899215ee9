"""Tables that come as typed columns: DataFrames and Parquet files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from satwidget.tables.receipt import Counts
from satwidget.tables.sources import check_expansion, refusing
from satwidget.tables.table import Batch, Cells, Table

_BATCH_ROWS = 4000
_TYPED_ROWS = 2**19


def open_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)

    def batches(rows: int, cells: Callable[[Any], Cells], positions: list[int], _: Counts) -> Iterator[Batch]:
        for start in range(0, len(frame), rows):
            part = frame.iloc[start : start + rows]
            numbers = np.arange(start, start + len(part))
            yield Batch(numbers, [cells(part.iloc[:, at]) for at in positions], (start + len(part)) / len(frame))

    plain, typed = partial(batches, _BATCH_ROWS, _cells), partial(batches, _TYPED_ROWS, _typed_cells)
    return Table("the DataFrame (counting from 0)", [str(name) for name in frame.columns], plain, typed_batches=typed)


def _typed_cells(column: "pd.Series[Any]") -> Cells:
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):
        # It mixes types.
        return _cells(column)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return cells.cast(pa.string()) if pa.types.is_null(cells.type) else cells


def _cells(column: "pd.Series[Any]") -> Cells:
    if isinstance(column.array, pd.arrays.ArrowStringArray):
        cells = pa.array(column)
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return column.astype(object).where(column.notna(), None).tolist()


def open_parquet(path: Path, name: str) -> Table:
    with refusing(name, "a Parquet file", pa.ArrowException), pq.ParquetFile(path) as file:
        header: list[str] = file.schema_arrow.names
        total, groups = file.metadata.num_rows, map(file.metadata.row_group, range(file.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        check_expansion(name, path.stat().st_size, size)

    def batches(rows: int, coded: bool, positions: list[int], _: Counts) -> Iterator[Batch]:
        names, start = [header[position] for position in positions], 0
        options = {"buffer_size": 2**22, "read_dictionary": names if coded else None}
        with refusing(name, "a Parquet file", pa.ArrowException), pq.ParquetFile(path, **options) as file:
            for batch in file.iter_batches(rows, columns=list(dict.fromkeys(names))):
                end = start + len(batch)
                yield Batch(np.arange(start, end), [batch[column] for column in names], end / total)
                start = end

    # Rows with notes in them are far longer.
    rows = int(np.clip(2**26 * total // max(size, 1), _BATCH_ROWS, _TYPED_ROWS))
    plain, typed = partial(batches, _BATCH_ROWS, False), partial(batches, rows, True)
    return Table(f"{name} (counting from 0)", header, plain, typed_batches=typed)
