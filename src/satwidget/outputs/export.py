"""Handing labels back: which files a request means, and writing them safely."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from satwidget.errors import SatwidgetError
from satwidget.files import PathName, as_path, draft_of
from satwidget.outputs import labelstudio, omop, redcap
from satwidget.outputs.tables import WRITERS, write_csv
from satwidget.review import Review

#: Each format with the suffixes that it comes in.
_SUFFIXES = {None: list(WRITERS), "labelstudio": [".json"], "redcap": [".csv"], "omop": [".csv", ".parquet"]}


def export(review: Review, path: PathName, *, text: bool, by: str, format: str | None, cohort_id: int) -> list[Path]:
    destination = as_path(path, "The export")
    suffix = destination.suffix.lower()
    format = "labelstudio" if format is None and suffix == ".json" else format
    if format not in list(_SUFFIXES):
        raise SatwidgetError('format must be "redcap", "labelstudio" or "omop". Leave it out for a plain table.')
    if suffix not in _SUFFIXES[format]:
        raise SatwidgetError(f"{destination.name} has the wrong suffix. End it in {' or '.join(_SUFFIXES[format])}.")
    if (format == "omop" and (text or by != "note")) or (format == "labelstudio" and by == "patient"):
        raise SatwidgetError("That format has no place for this by= or text=. Leave it out.")

    frame, labels = review.to_frame(text=text, by=by), dict(review.settings.labels)
    writers: dict[Path, Callable[[Path], object]]
    if format == "labelstudio":
        writers = {
            destination: partial(labelstudio.write_tasks, frame),
            destination.with_name(f"{destination.stem}_config.xml"): partial(labelstudio.write_config, labels, text),
        }
    elif format == "redcap":
        records, dictionary = redcap.tables(frame, by, list(labels))
        writers = {
            destination: partial(write_csv, records),
            destination.with_name(f"{destination.stem}_dictionary.csv"): partial(write_csv, dictionary),
        }
    elif format == "omop":
        writers = {destination: partial(omop.write_cohort, omop.cohort(frame, cohort_id), suffix)}
    else:
        writers = {destination: partial(WRITERS[suffix], frame)}

    for file in writers:
        _check_free(file, [review.path, *map(Path, review.settings.sources)])
    with ExitStack() as drafts:
        for file, write in writers.items():
            write(drafts.enter_context(draft_of(file, replace=True)))
    return list(writers)


def _check_free(file: Path, kept: list[Path]) -> None:
    """A new file in a folder of notes would be read with them next time, so that is refused too."""
    for place in (file, *file.resolve().parents):
        if place.exists() and any(other.exists() and place.samefile(other) for other in kept):
            what = "holds this review, or what was imported into it" if place == file else "is in the notes' folder"
            raise SatwidgetError(f"{file.name} {what}. Export under another name, or to another folder.")
