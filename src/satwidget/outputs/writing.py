"""Writing several files together, without replacing what the review came from."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from satwidget._files import PathName, as_path, draft_of
from satwidget.errors import SatwidgetError

Writers = dict[Path, Callable[[Path], object]]


def destination_of(path: PathName, what: str, suffixes: list[str]) -> Path:
    destination = as_path(path, what)
    if destination.suffix.lower() not in suffixes:
        raise SatwidgetError(f"{destination.name} has the wrong suffix. End it in {' or '.join(suffixes)}.")
    return destination


def folder_of(path: PathName, what: str) -> Path:
    """It is made if need be, for its owner alone."""
    folder = as_path(path, what)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SatwidgetError(f"The folder {folder.name} cannot be made: {error.strerror}.") from None
    return folder


def content_writer(content: bytes) -> Callable[[Path], object]:
    return lambda file: file.write_bytes(content)


def write_all(writers: Mapping[Path, Callable[[Path], object]], kept: list[Path]) -> list[Path]:
    """None of the files appears unless all could be written."""
    for file in writers:
        _check_free(file, kept)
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
