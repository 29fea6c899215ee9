"""Who holds a record, and when their hold has lapsed."""

import os
import socket
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256
from numbers import Real

from satwidget.errors import SatwidgetError
from satwidget.store import LoggedEvent

LEASE_MINUTES = 15


def check_lease(minutes: object) -> timedelta:
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 <= float(minutes) <= 10**6:
        raise SatwidgetError("lease_minutes must be a number of minutes, 0 or more.")
    return timedelta(minutes=float(minutes))


def holder() -> dict[str, object]:
    """This program, as the log records it."""
    return {"holder": [_machine(), os.getpid()]}


def is_held(lease: LoggedEvent, now: datetime, term: timedelta) -> bool:
    """A kernel that has ended on this machine is not waited for."""
    machine, process = (lease.detail or {})["holder"]
    return now - lease.time < term and (machine != _machine() or _is_running(process))


@cache
def _machine() -> str:
    # Containers may share a host name, yet cannot see each other's processes.
    space = os.readlink("/proc/self/ns/pid") if os.path.exists("/proc/self/ns/pid") else ""
    return sha256(f"{socket.gethostname()} {space}".encode()).hexdigest()[:8]


def _is_running(process: int) -> bool:
    if os.name == "nt":
        import psutil

        return bool(psutil.pid_exists(process))
    # Not psutil, which goes by /proc. A shared server may hide other users' processes there.
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
