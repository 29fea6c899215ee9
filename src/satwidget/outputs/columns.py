"""Putting rows of text together a whole column at a time, which is many times as fast as a cell at a time."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

#: An Arrow array of `TEXT`.
Texts = Any
TEXT = pa.large_string()
_ROWS_AT_ONCE = 2000


def text_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if isinstance(frame[name].dtype, pd.StringDtype)]


def as_texts(column: "pd.Series[Any] | pd.Index[Any]") -> Texts:
    """Each cell as pandas writes it."""
    return pa.array(column.astype("string"), TEXT)


def slices_of(count: int) -> Iterator[slice]:
    """So few rows that their memory is used again, and not fetched anew."""
    return (slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE))


def joined(*parts: Texts | str, between: str = "", missing: str | None = None) -> Texts:
    """The parts of each row in turn. A row that lacks one is missing too, unless `missing` says what stands in."""
    arrays = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, between)]
    options = {} if missing is None else {"null_handling": "replace", "null_replacement": missing}
    return pc.binary_join_element_wise(*arrays, **options)


def as_bytes(texts: Texts) -> Any:
    """All of them in a row, in UTF-8."""
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return pc.binary_join(pa.LargeListArray.from_arrays([0, len(texts)], texts), pa.scalar("", TEXT))[0].as_buffer()
