"""From what the user typed to the file or the database that it names."""

import os
import re

from satwidget._files import as_path
from satwidget.errors import SatwidgetError
from satwidget.store.file import FileStore
from satwidget.store.store import Store


def store_at(address: object, what: str) -> Store:
    """`what` is how a message calls the argument. None repeats it, as it may hold a password."""
    typed = str(os.fspath(address)).strip() if isinstance(address, str | os.PathLike) else ""
    if not re.match(r"(\w+:)?[\w+]{2,}:[/\\]|.*\bpassword *=", typed):
        return FileStore(as_path(address, what))
    if not re.match(r"(?i)postgres(ql)?(\+\w+)?://", typed):
        raise SatwidgetError(f'{what} must be a file, or text like "postgresql://user@host/database".')
    try:
        from satwidget.store.server import ServerStore
    except ImportError:
        raise SatwidgetError('PostgreSQL needs its driver. Install satwidget again as ".[postgres]".') from None
    return ServerStore(typed)
