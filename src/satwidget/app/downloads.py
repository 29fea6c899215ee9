"""The labels, the report and its trail, as files for a browser to save. None stays in the study's folder."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Literal

import pandas as pd

from satwidget._files import draft_folder, explaining
from satwidget._wording import counted
from satwidget.api import Review
from satwidget.app.folder import SUFFIX
from satwidget.errors import SatwidgetError
from satwidget.outputs.tables import WRITERS
from satwidget.outputs.writing import write_all
from satwidget.review.log.settings import Settings

Layout = Literal["excel", "csv", "redcap"]

_ENDINGS = {"excel": ".xlsx", "csv": ".csv", "redcap": " REDCap.csv"}
#: Colleagues may label while a file is written. It is then written again, so that its count is true.
_ATTEMPTS = 3


@dataclass(frozen=True, repr=False)
class File:
    name: str
    #: In Base64.
    content: str


@dataclass(frozen=True, repr=False)
class Download:
    files: list[File]
    #: When it was made, and what it counts.
    summary: str


def rows_of(settings: Settings) -> list[tuple[str, str]]:
    """Each value of `by` that this review has, with what its rows are called."""
    rows = [("note", "notes")]
    if "group" in settings.columns and not settings.records.are_patients:
        rows.append(("group", "groups" if settings.unit == "notes" else settings.unit))
    if settings.has_patients:
        rows.append(("patient", "patients"))
    return rows


def labels(review: Review, folder: Path, by: str, layout: Layout, offset: int) -> Download:
    rows = dict(rows_of(review.settings))[by]

    def write(path: Callable[[str, str], Path]) -> list[Path]:
        file = path(f"labels of {rows}", _ENDINGS[layout])
        return review.export(file, by=by, format="redcap" if layout == "redcap" else None, blind=True)

    def count() -> str:
        notes = review.to_frame(blind=True)
        frame = notes if by == "note" else review.to_frame(by=by, blind=True)
        words = f"{frame['label'].count():,} of {len(frame):,} {rows} labelled."
        if hidden := _hidden(notes):
            return f"{words} {hidden}."
        return f"{words} No label is hidden."

    return _download(review, folder, offset, write, count)


def both_labels(review: Review, folder: Path, offset: int) -> Download:
    if review.double_labels(blind=True).empty:
        raise SatwidgetError("No record has the answers of two reviewers to compare yet.")

    def write(path: Callable[[str, str], Path]) -> list[Path]:
        table = partial(WRITERS[".xlsx"], review.double_labels(blind=True))
        return write_all({path("labels of both reviewers", ".xlsx"): table}, [])

    def count() -> str:
        return f"two rows for each of {counted(len(review.double_labels(blind=True)) // 2, review.settings.unit)}."

    return _download(review, folder, offset, write, count)


def report(review: Review, folder: Path, offset: int) -> Download:
    """The trail has every label, and says which record its reader holds."""
    hidden = _hidden(review.to_frame(blind=True)) if review.status().unchecked else ""

    def write(path: Callable[[str, str], Path]) -> list[Path]:
        return review.report(path("report", ".html"), trail=None if hidden else path("trail", ".jsonl"))

    def count() -> str:
        status = review.status()
        without_trail = f" The trail is left out, as {hidden}." if hidden else ""
        return f"{status.reviewed:,} read, {status.found:,} positive.{without_trail}"

    return _download(review, folder, offset, write, count)


def _hidden(notes: pd.DataFrame) -> str:
    """What to say of the labels that this table hides, if there are any."""
    if not (count := notes["rank"][notes["source"].eq("hidden").fillna(False)].nunique()):
        return ""
    some = "1 label is" if count == 1 else f"{count:,} labels are"
    return f"{some} hidden from you until you have given your own second label"


def _download(
    review: Review,
    folder: Path,
    offset: int,
    write: Callable[[Callable[[str, str], Path]], list[Path]],
    count: Callable[[], str],
) -> Download:
    """`offset` is how many minutes the browser's clock is ahead of UTC."""
    now, title = datetime.now(UTC) + timedelta(minutes=offset), review.name.removesuffix(SUFFIX).replace("*", "")
    with explaining(f"The folder {folder.name}"), draft_folder(folder) as drafts:
        said = count()
        for _ in range(_ATTEMPTS):
            written = write(lambda what, ending: drafts / f"{title} {what} {now:%Y-%m-%d %H.%M.%S}{ending}")
            before, said = said, count()
            if said == before:
                break
        files = [File(file.name, b64encode(file.read_bytes()).decode()) for file in written]
    return Download(files, f"Made at {now:%H:%M:%S}, with {said}")
