"""Removing the drafts of processes that were killed, since they may hold notes.

Every draft lies in a folder like `satwidget-MACHINE-PROCESS-RANDOM.partial`, in which its process keeps a file locked.
While that folder exists, a record in the user's cache folder says where, so that it is found from anywhere.
"""

import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from satwidget._files.paths import make_folder
from satwidget._processes import has_ended, this_machine

_HOUR = 3600
_DAY = 24 * _HOUR
_LOCK = "lock"

_DRAFT_FOLDER = re.compile(r"satwidget-(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,10})-[0-9a-f]{8}\.partial")
# Up to 0.3.0, a draft was named after its destination, with eight random characters and no sign of its process.
_OLD_DRAFT = re.compile(
    r".+\.(?i:review|csv|xlsx|parquet|json|jsonl|ndjson|xml|html|svg|png|txt|ann|conf|npz)"
    r"\.(?P<random>[a-z0-9_]{8})\.partial"
)
_OLD_WORKBOOK_FOLDER = re.compile(r".+\.(?i:xlsx)\.[a-z0-9_]{8}\.partial[a-z0-9_]{8}")


def new_folder_name() -> str:
    """A name for a draft folder of this process."""
    return f"satwidget-{this_machine()}-{os.getpid()}-{token_hex(4)}.partial"


@contextmanager
def marking_in_use(folder: Path) -> Iterator[None]:
    """Holds the draft folder's lock, which the system gives up however the process ends."""
    (folder / _LOCK).touch(0o600, exist_ok=False)
    with (folder / _LOCK).open("r+b", buffering=0) as file:
        # On a drive without locks the file stays empty, which tells others not to go by it.
        with suppress(OSError):
            _lock(file)
            file.write(b"locked")
        yield


@contextmanager
def recording(folder: Path) -> Iterator[None]:
    """Keeps a record of where a draft folder is, for as long as it is there."""
    record = None
    # A user without a home folder can still export.
    with suppress(OSError, RuntimeError):
        record = _records() / folder.name
        make_folder(record.parent, parents=True, exist_ok=True)
        record.touch(0o600)
        record.write_bytes(os.fsencode(folder.parent.absolute()))
    try:
        yield
    finally:
        if record is not None and not os.path.lexists(folder):
            with suppress(OSError):
                record.unlink()


def remove_leftovers(parent: Path) -> None:
    """Removes the abandoned drafts in this folder, as far as this user may."""
    try:
        names = [name for name in os.listdir(parent) if ".partial" in name]
    except OSError:
        return
    for name in names:
        _remove_if_abandoned(parent / name)


def remove_recorded_leftovers() -> None:
    """Removes this user's abandoned drafts, in whichever folders they are."""
    try:
        records = [record for record in _records().iterdir() if _DRAFT_FOLDER.fullmatch(record.name)]
    except (OSError, RuntimeError):
        return
    for record in records:
        with suppress(OSError, ValueError):
            parent = Path(os.fsdecode(record.read_bytes()))
            if parent.is_absolute() and parent.is_dir():
                _remove_if_abandoned(parent / record.name)
                if not os.path.lexists(parent / record.name):
                    record.unlink()
            # Until then, its drive may be plugged in again.
            elif seconds_unchanged(record) > 90 * _DAY:
                record.unlink()


def seconds_unchanged(path: Path) -> float:
    """The time since a file, or anything in a folder, was last written."""
    inside = path.rglob("*") if path.is_dir() else []
    return time.time() - max(part.lstat().st_mtime for part in [path, *inside])


def _remove_if_abandoned(path: Path) -> None:
    with suppress(OSError, OverflowError):
        mode = path.lstat().st_mode
        if stat.S_ISDIR(mode) and _is_abandoned_folder(path):
            _remove_folder(path)
        elif stat.S_ISREG(mode) and _is_old_draft(path.name, mode) and seconds_unchanged(path) > _DAY:
            path.unlink()


def _is_abandoned_folder(folder: Path) -> bool:
    if _OLD_WORKBOOK_FOLDER.fullmatch(folder.name):
        return seconds_unchanged(folder) > _DAY
    owner = _DRAFT_FOLDER.fullmatch(folder.name)
    if owner is None:
        return False
    if has_ended(owner["machine"], int(owner["process"])):
        return True
    # The number may have gone to another process since, and a restarted container counts as another machine.
    if not _was_unlocked(folder):
        return False
    # Some network drives keep each machine's locks to itself.
    return owner["machine"] == this_machine() or seconds_unchanged(folder) > _HOUR


def _is_old_draft(name: str, mode: int) -> bool:
    """A person's own file would have a date or a word in place of the random part, and is seldom owner-only."""
    match = _OLD_DRAFT.fullmatch(name)
    if match is None or match["random"].isdigit():
        return False
    if os.name == "nt":
        return not match["random"].isalpha()
    return stat.S_IMODE(mode) == 0o600


def _was_unlocked(folder: Path) -> bool:
    """Whether the folder's lock was taken once, and is free now."""
    try:
        if not (folder / _LOCK).stat().st_size:
            return False
        with (folder / _LOCK).open("r+b", buffering=0) as file:
            _lock(file)
    except OSError:
        return False
    return True


def _remove_folder(folder: Path) -> None:
    """The lock goes last, so that a removal that is cut short can be taken up again."""
    for part in list(folder.iterdir()):
        if part.is_dir() and not part.is_symlink():
            shutil.rmtree(part)
        elif part.name != _LOCK:
            part.unlink()
    shutil.rmtree(folder)


def _lock(file: BinaryIO) -> None:
    """Locks a file until it is closed. Raises OSError if it is locked already, even by this process."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _records() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("satwidget") / "drafts"
