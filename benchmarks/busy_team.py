"""A whole review through `Review`, by a team that does all that could upset a stop."""

import tempfile
from contextlib import ExitStack, redirect_stderr
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

import satwidget as sw

#: The share of the records that is added on the way, and that a model's imported labels cover.
ADDED, IMPORTED = 0.15, 0.2
DEFERRED, UNDONE = 0.005, 0.02


def review_by_team(labels, target, seed, texts=None):
    """Returns how many records were read, and whether the target was reached. With `texts`, a learner ranks them.

    Two reviewers take turns, and one keeps each positive open for longer. They defer, and they slip and undo. A model
    that misses half of the positives has labelled some records. Further notes arrive once the audit has begun.
    """
    random, total = np.random.default_rng([seed, 1]), len(labels)
    notes = pd.DataFrame({"id": np.arange(total).astype(str)})
    notes = notes.assign(score=-np.arange(total)) if texts is None else notes.assign(text=list(texts))
    late, words = random.random(total) < ADDED, np.where(labels, "Yes", "No")
    guesses = notes.assign(label=labels & (random.random(total) < 0.5))[~late & (random.random(total) < IMPORTED)]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack, redirect_stderr(StringIO()):
        path = Path(folder, "list.review")
        quick = stack.enter_context(sw.Review(path, notes[~late], reviewer="quick", target=target))
        slow = stack.enter_context(sw.Review(path, reviewer="slow"))
        quick.import_labels(guesses[["id", "label"]])
        turns, is_whole = 0, False
        while not (status := quick.status()).stop or not is_whole:
            if not is_whole and (status.stop or status.recall_bound > 0.6 * target):
                is_whole = bool(quick.add_notes(notes[late]))
            held = slow.next()
            with quick.transaction():
                for _ in range(1 + turns // 300 + (5 if held and labels[int(held.id)] else 0)):
                    _decide(quick, quick.next(), words, random)
                    turns += 1
            _decide(slow, held, words, random)
        verified = sw.verify(quick.export_trail(Path(folder, "trail.jsonl"))[0])
        assert (verified.confirmed, verified.recall_bound) == (True, status.recall_bound)
    return status.reviewed, status.found >= target * labels.sum() - 1e-9


def _decide(review, note, words, random):
    if note is None:
        return
    if random.random() < DEFERRED:
        review.defer(note.id)
        return
    if random.random() < UNDONE:
        review.label(note.id, "No" if words[int(note.id)] == "Yes" else "Yes")
        review.next()
        review.undo()
    review.label(note.id, str(words[int(note.id)]))
