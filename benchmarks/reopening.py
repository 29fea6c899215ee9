"""The time to reopen a long review of synthetic notes, with and without undos in its log."""

import tempfile
import time
from pathlib import Path

import numpy as np

import satwidget as sw
from tests.samples import ranked_notes

LABELS = 50_000


def long_review(path, undos):
    """As in a pane, the next note is on screen when a label is taken back."""
    with sw.Review(path, ranked_notes(LABELS + 1000)) as review, review.transaction():
        for done in range(LABELS):
            note = review.next()
            review.label(note.id, "No")
            if undos and done % (LABELS // undos) == 0:
                review.next()
                review.undo()
                review.label(note.id, "Yes")


def reopen(path):
    start = time.perf_counter()
    with sw.Review(path) as review:
        review.next()
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        for undos in (0, 1000):
            long_review(path := Path(folder, f"{undos}.review"), undos)
            print(f"{LABELS:,} labels and {undos:,} undos: {np.median([reopen(path) for _ in range(5)]):.2f} s")


if __name__ == "__main__":
    main()
