"""Writing out of sight, and moving the result into place once it is whole."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from satwidget._files import leftovers
from satwidget._files.paths import make_folder, set_mode
from satwidget._files.refusals import explaining
from satwidget.errors import SatwidgetError


@contextmanager
def draft_of(path: Path, *, replace: bool) -> Iterator[Path]:
    """An owner-only file to fill, which becomes `path` if the block ends without an error.

    It lies in a `draft_folder`, so any temporary file that is put beside it is removed with it.
    """
    with explaining(path.name), draft_folder(path.parent) as folder:
        draft = new_draft(folder)
        yield draft
        sync(draft)
        if not replace and path.exists():
            raise SatwidgetError(f"{path.name} was created by another program meanwhile. Run this again.")
        draft.replace(path)


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A new folder in `parent`, which is removed after the block, or as a leftover if this process is killed."""
    leftovers.remove_leftovers(parent)
    folder = parent / leftovers.new_folder_name()
    make_folder(folder)
    with leftovers.recording(folder):
        try:
            _let_colleagues_remove(folder)
            with leftovers.marking_in_use(folder):
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def new_draft(folder: Path, number: int = 0) -> Path:
    """An empty owner-only file in a draft folder. It goes by a number, as its final name may be a note's id."""
    draft = folder / f"{number}.partial"
    draft.touch(0o600, exist_ok=False)
    return draft


def sync(file: Path) -> None:
    """Waits until the file is on the disk."""
    with file.open("r+b") as written:
        os.fsync(written)


def _let_colleagues_remove(folder: Path) -> None:
    """A group that may delete any file in the parent may also clear a leftover. The drafts in it stay owner-only."""
    parent = folder.parent.stat()
    group_may_delete = parent.st_mode & stat.S_IWGRP and not parent.st_mode & stat.S_ISVTX
    if group_may_delete and folder.stat().st_gid == parent.st_gid:
        set_mode(folder, 0o770)
