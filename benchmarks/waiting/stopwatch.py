"""Running a piece of code in a new process, as a user's first call in a kernel or a command is."""

import json
import subprocess
import sys
import time
from itertools import pairwise
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    cpu: float
    #: The longest time in which nothing was shown.
    silence: float


class Terminal:
    """Stands in for standard error, and notes when something is written."""

    encoding = "utf-8"

    def __init__(self):
        self.times = []

    def write(self, text):
        if text.strip():
            self.times.append(time.perf_counter())

    def flush(self):
        pass

    def isatty(self):
        return True


def timed(folder, before, code):
    command = [sys.executable, __file__, before, code]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{code}\n{done.stderr}")
    return Timing(*json.loads(done.stdout.splitlines()[-1]))


def run(before, code):
    names = {}
    exec(before, names)
    sys.stderr = terminal = Terminal()
    start, cpu = time.perf_counter(), time.process_time()
    try:
        exec(code, names)
    finally:
        sys.stderr = sys.__stderr__
    end = time.perf_counter()
    silence = max(later - earlier for earlier, later in pairwise([start, *terminal.times, end]))
    print(json.dumps([end - start, time.process_time() - cpu, silence]))


if __name__ == "__main__":
    run(*sys.argv[1:])
