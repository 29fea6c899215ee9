"""Writing several files together, without replacing what the review came from."""

import errno
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from satwidget._files import PathName, as_path, draft_folder, explaining, make_folder, new_draft, sync
from satwidget.errors import SatwidgetError

Writers = dict[Path, Callable[[Path], object]]

#: In a brat folder, these files have a note's id as their name.
_NAMED_BY_ID = (".txt", ".ann")


def destination_of(path: PathName, what: str, suffixes: list[str]) -> Path:
    destination = as_path(path, what)
    if destination.suffix.lower() not in suffixes:
        raise SatwidgetError(f"{destination.name} has the wrong suffix. End it in {' or '.join(suffixes)}.")
    return destination


def folder_of(path: PathName, what: str) -> Path:
    """It is made if need be: for its owner alone on Unix, and with its parent's permissions on Windows."""
    folder = as_path(path, what)
    with explaining(f"The folder {folder.name}"):
        make_folder(folder, exist_ok=True)
    return folder


def content_writer(content: bytes) -> Callable[[Path], object]:
    return lambda file: file.write_bytes(content)


def write_all(writers: Mapping[Path, Callable[[Path], object]], kept: list[Path]) -> list[Path]:
    """None of the files appears unless all could be written."""
    for file in writers:
        with explaining(_name_of(file)):
            _check_free(file, kept)
    with ExitStack() as stack:
        # One draft folder serves all the files of a destination, of which a brat folder has up to 100,000.
        folders: dict[Path, Path] = {}
        drafts: dict[Path, Path] = {}
        for number, (file, write) in enumerate(writers.items()):
            with explaining(_name_of(file)):
                if file.parent not in folders:
                    folders[file.parent] = stack.enter_context(draft_folder(file.parent))
                drafts[file] = new_draft(folders[file.parent], number)
                write(drafts[file])
                sync(drafts[file])
        for file, draft in drafts.items():
            with explaining(_name_of(file)):
                draft.replace(file)
    return list(writers)


def _check_free(file: Path, kept: list[Path]) -> None:
    """A new file in a folder of notes would be read with them next time, so that is refused too."""
    for place in (file, *file.resolve().parents):
        if place.exists() and any(other.exists() and place.samefile(other) for other in kept):
            what = "holds this review, or what was imported into it" if place == file else "is in the notes' folder"
            raise SatwidgetError(f"{_name_of(file)} {what}. Export under another name, or to another folder.")
    # Otherwise this would show only after the files before it had been moved into place.
    if file.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))


def _name_of(file: Path) -> str:
    """What a message may call the file."""
    return f"A file of the folder {file.parent.name}" if file.suffix in _NAMED_BY_ID else file.name
