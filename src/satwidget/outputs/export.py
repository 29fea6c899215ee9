"""Labels as a CSV or Parquet file."""

from pathlib import Path

import pandas as pd

from satwidget.errors import SatwidgetError
from satwidget.files import PathName, as_path, draft_of
from satwidget.review import Review


def export(review: Review, path: PathName, *, text: bool) -> None:
    destination = as_path(path, "The export")
    writers = {".csv": _write_csv, ".parquet": _write_parquet}
    if destination.suffix.lower() not in writers:
        raise SatwidgetError(f"{destination.name} has no known format. End the name in .csv or .parquet.")
    for kept in (review.path, *map(Path, review.settings.sources)):
        if destination.exists() and kept.exists() and destination.samefile(kept):
            raise SatwidgetError(f"{destination.name} holds this review's notes. Export under another name.")
    frame = review.to_frame(text=text)
    with draft_of(destination, replace=True) as draft:
        writers[destination.suffix.lower()](frame, draft)


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    frame.to_parquet(path, index=False)


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    # A spreadsheet would run text that starts like a formula. An apostrophe in front keeps it text.
    as_text = {
        name: column.str.replace(r"^(\s*[=+@-]|[\t\r])", r"'\1", regex=True)
        for name, column in frame.items()
        if isinstance(name, str) and isinstance(column.dtype, pd.StringDtype)
    }
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    frame.assign(**as_text).to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n")
