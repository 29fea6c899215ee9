"""What to tell a user when the system refuses to write."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from satwidget.errors import SatwidgetError

_NO_FOLDER = "the folder for it does not exist. Create that, or choose another"
_FORBIDDEN = "the system denies access. Check that you may write to the folder"
_ADVICE = {
    errno.ENOSPC: "the disk is full. Make room",
    errno.EDQUOT: "your quota on the disk is used up. Make room",
    errno.EFBIG: "the system allows no file that large. Choose a disk with room for it",
    # Windows also denies access to a file that is open, as in Excel.
    errno.EACCES: f"{_FORBIDDEN}, and that no other program has the file open",
    errno.EPERM: _FORBIDDEN,
    errno.EROFS: "the drive is read-only. Choose a folder that you may write to",
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EEXIST: "a file has that name. Move the file, or choose another name",
    errno.EISDIR: "a folder has that name. Move the folder, or choose another name",
    errno.ENAMETOOLONG: "the name is too long. Choose a shorter one",
    errno.EINVAL: 'the drive does not take that name. Leave out signs such as : * ? " < > |',
    errno.EMFILE: "this program has too many files open. Restart the kernel",
}


def advice_for(error: OSError) -> str:
    """The cause and what to do, to follow "could not be written, as". The error's own words may name a note's file."""
    if error.errno in _ADVICE:
        return _ADVICE[error.errno]
    cause = os.strerror(error.errno) if error.errno else "no reason given"
    return f"the system refused ({cause}). Check that the drive can be reached"


def is_forbidden(error: OSError) -> bool:
    """Whether this user may not write there."""
    return isinstance(error, PermissionError) or error.errno == errno.EROFS


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turns an OSError in the block into advice about writing what messages call `name`."""
    try:
        yield
    except OSError as error:
        raise SatwidgetError(f"{name} could not be written, as {advice_for(error)}.") from None
