"""Tables that come as typed columns: DataFrames and Parquet files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from satwidget.notes.receipt import Counts
from satwidget.notes.sources import check_expansion, refusing
from satwidget.notes.tables import Batch, Cells, Table

_BATCH_ROWS = 4000


def open_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)

    def batches(positions: list[int], _: Counts) -> Iterator[Batch]:
        for start in range(0, len(frame), _BATCH_ROWS):
            part = frame.iloc[start : start + _BATCH_ROWS]
            numbers = np.arange(start, start + len(part))
            yield Batch(numbers, [_cells(part.iloc[:, at]) for at in positions], (start + len(part)) / len(frame))

    return Table("the DataFrame (counting from 0)", [str(name) for name in frame.columns], batches)


def _cells(column: "pd.Series[Any]") -> Cells:
    if isinstance(column.array, pd.arrays.ArrowStringArray):
        cells = pa.array(column)
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return column.astype(object).where(column.notna(), None).tolist()


def open_parquet(path: Path, name: str) -> Table:
    with refusing(name, "a Parquet file", pa.ArrowException), pq.ParquetFile(path) as file:
        header: list[str] = file.schema_arrow.names
        total, groups = file.metadata.num_rows, map(file.metadata.row_group, range(file.num_row_groups))
        check_expansion(name, path.stat().st_size, sum(group.total_byte_size for group in groups))

    def batches(positions: list[int], _: Counts) -> Iterator[Batch]:
        names, start = [header[position] for position in positions], 0
        with refusing(name, "a Parquet file", pa.ArrowException), pq.ParquetFile(path, buffer_size=2**22) as file:
            for batch in file.iter_batches(_BATCH_ROWS, columns=list(dict.fromkeys(names))):
                end = start + len(batch)
                yield Batch(np.arange(start, end), [batch[column] for column in names], end / total)
                start = end

    return Table(f"{name} (counting from 0)", header, batches)
