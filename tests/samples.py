"""Synthetic inputs that several tests share."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd

#: In every id and text, so that a leak is easy to find.
SECRET = "SECRET"


def ranked_notes(count):
    """Notes whose queue order is their row order."""
    return pd.DataFrame(
        {
            "id": [f"{SECRET}-{at}" for at in range(count)],
            "text": [f"{SECRET} text {at}" for at in range(count)],
            "score": -np.arange(count, dtype=float),
        }
    )


def encounters():
    """Five records by `enc`: (a, c, f), (b), (d), (e, g) and (h)."""
    return pd.DataFrame(
        {
            "id": list("abcdefgh"),
            "text": [f"{SECRET} {name}" for name in "abcdefgh"],
            "score": [4e7, 900, 80, 7, 0.5, -1, -3e7, None],
            "enc": ["01", "", "01", None, "1", "01", "1", "02"],
            "type": ["ED", "ED", "Consult", "Letter", "Letter", "ed", "Consult", "ED"],
            "written": [f"2020-03-0{day} 23:30" for day in range(1, 9)],
        }
    )


def falling_labels(total, *, seed=0, height=0.6, scale=60):
    return (np.random.default_rng(seed).random(total) < height * np.exp(-np.arange(total) / scale)).astype(int)


def blind_spot():
    """40 positives on top of 600 records, and at the bottom just enough more to break a target of 80%."""
    return (np.arange(600) < 40) | (np.arange(600) >= 589)


def scored_labels(count=600, *, seed=0):
    """Labels with scores on the scale of the paper's."""
    random = np.random.default_rng(seed)
    label = (random.random(count) < 0.12).astype(int)
    return pd.DataFrame({"score": (random.normal(size=count) + 2 * label) * 1e7, "label": label})


def scored_ranking(total, positives, separation, seed=0, shift=0.0):
    """Normal scores from high to low, and their labels."""
    labels = np.arange(total) < positives
    scores = np.random.default_rng(seed).normal(size=total) + separation * labels + shift
    order = np.argsort(-scores)
    return scores[order], labels[order]


def read_on(review, labels, until):
    """Labels whatever is offered by its place in `labels`, for `until` records. Returns those places."""
    places = []
    with review.transaction():
        for _ in range(until):
            note = review.next()
            places.append(note.rank - 1)
            review.label(note.id, "Yes" if labels[note.rank - 1] else "No")
    return places


def label_in_turn(review, labels):
    with review.transaction():
        for positive in labels:
            review.label(review.next().id, "Yes" if positive else "No")


def topical_notes(count, positives, seed=0):
    """Notes without scores. A positive often has words of one of two topics, which a negative has now and then."""
    random = np.random.default_rng(seed)
    label = random.permutation(count) < positives
    common = ["".join(letters) for letters in np.random.default_rng(0).choice(list("bcdfgaeiou"), (100, 5))]
    topics = [["seizure", "lorazepam", "postictal", "convulsing"], ["twitching", "midazolam", "electrodes", "seizure"]]
    texts = []
    for positive in label:
        topic = [word for word in topics[int(random.random() < 0.3)] if random.random() < (0.7 if positive else 0.04)]
        texts.append(" ".join(random.permutation([*random.choice(common, 25), *topic])))
    return pd.DataFrame({"id": [f"{SECRET}-{at}" for at in range(count)], "text": texts, "label": label})


def read_by_truth(review, notes, count):
    """Labels `count` notes as they are offered. Returns their ids."""
    truth, ids = dict(zip(notes.id, notes.label, strict=True)), []
    with review.transaction():
        for _ in range(count):
            ids.append(review.next().id)
            review.label(ids[-1], "Yes" if truth[ids[-1]] else "No")
    return ids


def read_to_the_stop(review, notes):
    """Returns the status, at which it looks after every ten labels."""
    truth = dict(zip(notes.id, notes.label, strict=True))
    while not (status := review.status()).stop:
        with review.transaction():
            for note in filter(None, (review.next() for _ in range(10))):
                review.label(note.id, "Yes" if truth[note.id] else "No")
    return status


def run_sql(path, script):
    """Changes a review's file behind its back."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
