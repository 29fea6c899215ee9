"""What a file of notes has that a review lacks."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC
from fnmatch import fnmatch
from hashlib import sha256
from os import stat_result
from pathlib import Path, PureWindowsPath
from typing import Any

from satwidget.app.preview import sheets_of
from satwidget.app.reading import FileOptions
from satwidget.app.wording import Question, receipt_lines
from satwidget.errors import SatwidgetError
from satwidget.review.intake.adding import Addition
from satwidget.review.log.log import Log
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.store import store_at
from satwidget.tables.folders import files_in
from satwidget.tables.sources import parts_of
from satwidget.tables.table import numbered_columns

_MOST_COLUMNS = 2000


@dataclass(frozen=True)
class Update:
    file: str
    #: Changes whenever the file does, so that a page need not have the same one compared twice.
    stamp: str
    #: Whether the file has been written to since the review was created.
    is_newer: bool
    new: int = 0
    #: How many of the notes that the review started with are not in the file.
    missing: int = 0
    receipt: list[str] = field(default_factory=list)
    #: Why the notes cannot be added.
    question: Question | None = None
    sheets: list[str] = field(default_factory=list)


def came_from(settings: Settings, notes: Path) -> bool:
    """Whether a review was made of these notes, and they are still there. Their folder may have moved since."""
    names = [PureWindowsPath(source).name for source in settings.sources]
    is_source = any(name == notes.resolve().name or fnmatch(name, notes.name) for name in names)
    return is_source and bool(_statuses(notes))


def stamp_of(notes: Path) -> str:
    marks = [(status.st_size, status.st_mtime_ns) for status in _statuses(notes)]
    return sha256(repr(marks).encode()).hexdigest()[:16]


def compare(path: Path, notes: Path, options: FileOptions) -> Update:
    """This changes nothing, and has its own connection, so it can run beside the reviewing."""
    with closing(Log(store_at(path, "The review"))) as log:
        with log.transaction() as transaction:
            settings, created = transaction.settings, next(iter(transaction.tables.events_from(0))).time
            withdrawn = len(transaction.state.withdrawn) + settings.withdrawn_left_out
        # Copying a file in may keep its time of modification, but not that of its last change.
        written = max((max(status.st_mtime, status.st_ctime) for status in _statuses(notes)), default=0)
        update = Update(notes.name, stamp_of(notes), written > created.replace(tzinfo=UTC).timestamp())
        try:
            update = replace(update, sheets=sheets_of(notes))
            receipt = Addition(notes, reading_arguments(settings, options), settings, PagedNotes(log)).receipt()
        except SatwidgetError as error:
            return replace(update, question=_question_of(error))
    known, first = receipt.left_out.get("in the review already", 0), (settings.receipt or {}).get("kept", 0)
    return replace(update, new=receipt.kept, missing=max(0, first - known - withdrawn), receipt=receipt_lines(receipt))


def reading_arguments(settings: Settings, options: FileOptions) -> dict[str, Any]:
    """A review keeps the names of its columns, and those show whether its file had a header."""
    names = {name for given in settings.columns.values() if given for name in _listed(given)}
    has_header = not names or not names <= set(numbered_columns(_MOST_COLUMNS))
    return {"header": has_header} | options.arguments()


def _listed(given: str | Iterable[str]) -> Iterable[str]:
    return [given] if isinstance(given, str) else given


def _question_of(error: SatwidgetError) -> Question:
    """The columns were settled at the start, so only the file's options are still open."""
    question = Question.of(error)
    return question if hasattr(FileOptions, question.about) else Question("", error.problem, "")


def _statuses(notes: Path) -> list[stat_result]:
    """Empty if the notes are not there."""
    with suppress(SatwidgetError, OSError):
        parts = [part for part in parts_of(notes) if isinstance(part, Path)]
        return [file.stat() for part in parts for file in (files_in(part) if part.is_dir() else [part])]
    return []
