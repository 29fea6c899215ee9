"""Paths that the user gives, and the permissions of what is made there."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from satwidget.errors import SatwidgetError

PathName = str | os.PathLike[str]

# On Windows, Python takes exactly 0o700 as an order to shut out all whom the parent folder admits, and ignores any
# other mode. tempfile's folders are made that way too. The extra bit avoids it, and gives nobody a right on Unix.
_PRIVATE_FOLDER = 0o700 | stat.S_ISGID


def as_path(path: object, what: str) -> Path:
    """The absolute path. `what` is how a message calls the argument."""
    if not isinstance(path, str | os.PathLike):
        raise SatwidgetError(f"{what} must be a path, not a {type(path).__name__}.")
    return Path(path).expanduser().absolute()


def make_folder(folder: Path, *, parents: bool = False, exist_ok: bool = False) -> None:
    """Makes a folder that is owner-only on Unix, and has its parent's permissions on Windows."""
    folder.mkdir(_PRIVATE_FOLDER, parents=parents, exist_ok=exist_ok)


def set_mode(path: Path, mode: int) -> None:
    """Sets the permissions where the drive has any. A folder goes on handing its group to new files, if it did."""
    with suppress(OSError):
        path.chmod(mode | path.stat().st_mode & stat.S_ISGID)
