"""Making a file that is private from its first byte, and is either whole or absent."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from satwidget.errors import SatwidgetError

PathName = str | os.PathLike[str]

DRAFT_SUFFIX = ".partial"


def as_path(path: object, what: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise SatwidgetError(f"{what} must be a path, not a {type(path).__name__}.")
    return Path(path).expanduser().absolute()


@contextmanager
def draft_of(path: Path, *, replace: bool) -> Iterator[Path]:
    """An owner-only file to fill, which becomes `path` if the block ends without an error."""
    if not os.path.isdir(path.parent):
        raise SatwidgetError(f"The folder for {path.name} does not exist. Create it, or choose another.")
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=DRAFT_SUFFIX)
        os.close(handle)
        draft = Path(name)
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written)
            if not replace and path.exists():
                raise SatwidgetError(f"{path.name} was created by another program meanwhile. Run this again.")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SatwidgetError(
            f"{path.name} could not be written: {error.strerror or 'the system refused'}. Check that the disk "
            "has room, that you may write to the folder, and that no other program has the file open."
        ) from None
