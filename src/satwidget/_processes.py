"""Naming this process so that another can tell whether it still runs."""

import os
import socket
from functools import cache
from hashlib import sha256


@cache
def this_machine() -> str:
    """Eight hexadecimal digits, shared by the processes that can see each other."""
    # Containers may share a host name, yet cannot see each other's processes.
    space = os.readlink("/proc/self/ns/pid") if os.path.exists("/proc/self/ns/pid") else ""
    return sha256(f"{socket.gethostname()} {space}".encode()).hexdigest()[:8]


def has_ended(machine: str, process: int) -> bool:
    """Whether the process is known to be gone. Of one on another machine, nothing is known."""
    if machine != this_machine():
        return False
    if os.name == "nt":
        import psutil

        return not psutil.pid_exists(process)
    # Not psutil, which goes by /proc. A shared server may hide other users' processes there.
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False
