"""The time from a key's request to its reply in the kernel, alone and with seven colleagues, on each backend.

Every reviewer is a process with a live workbench, which works out the status and the plots after each change.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import satwidget as sw
from tests import postgres
from tests.samples import falling_labels, ranked_notes, read_on

RECORDS, LABELLED, PRESSES = 100_000, 2000, 40
#: The mean seconds between two labels of a colleague, and of the reviewer who is timed.
HUMAN, TIMED = 10, 1.5


def presses(place, name, pace):
    """Labels for ever, and yields the milliseconds that each label took."""
    widget, moments = sw.Review(place, reviewer=name).workbench(), random.Random(name)
    widget.send = lambda message: None
    note = widget.answer_hello("view").queue.next
    yield 0
    while True:
        time.sleep(0.5 + moments.expovariate(1 / (pace - 0.5)))
        start = time.perf_counter()
        note = widget.answer_decide(note.id, "No", "", {}, note.revision).next
        yield 1000 * (time.perf_counter() - start)


def reviewer(place, name, pace):
    command = [sys.executable, "-m", "benchmarks.team", place, name, str(pace)]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    child.stdout.readline()
    return child


def measure(place, colleagues):
    children = [reviewer(place, f"colleague {number}", HUMAN) for number in range(colleagues)]
    children.append(reviewer(place, "timed", TIMED))
    try:
        return np.percentile([json.loads(children[-1].stdout.readline()) for _ in range(PRESSES)], [50, 95])
    finally:
        for child in children:
            child.kill()
            child.communicate()


def main():
    with tempfile.TemporaryDirectory() as folder, postgres.server() as address:
        path = str(Path(folder, "team.review"))
        with sw.Review(path, ranked_notes(RECORDS)) as review:
            read_on(review, falling_labels(RECORDS, scale=500), LABELLED)
            review.copy_to(address)
        print("| backend | alone: median, 95th percentile | among eight | ratio of medians |\n|---|---|---|---|")
        for backend, place in [("SQLite", path), ("PostgreSQL", address)]:
            alone, crowded = measure(place, 0), measure(place, 7)
            figures = " | ".join(f"{median:.1f} ms, {high:.0f} ms" for median, high in (alone, crowded))
            print(f"| {backend} | {figures} | {crowded[0] / alone[0]:.2f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        for milliseconds in presses(*sys.argv[1:3], float(sys.argv[3])):
            print(milliseconds, flush=True)
    else:
        main()
