"""The learner on a large cohort, beside TfidfVectorizer. Its synthetic notes are shuffled pieces of real texts."""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import satwidget as sw
from benchmarks.importing import measure

NOTE_CHARACTERS = 3000
PIECE = 150
#: As in `importing`. Ours reads the notes from the review, and writes its features to disk.
CASES = {
    "TfidfVectorizer, words and pairs": (
        "import pandas\nfrom sklearn.feature_extraction.text import TfidfVectorizer\n"
        "texts = pandas.read_parquet('notes.parquet').text",
        "TfidfVectorizer(ngram_range=(1, 2), min_df=4, sublinear_tf=True, dtype='float32').fit_transform(texts)",
    ),
    "the learner's terms and topics": (
        "import satwidget.review.queue.training\nfrom satwidget import Review",
        "Review('notes.review', learn=True, examples=['0']).next()",
    ),
}


def write_notes(path, corpora, count):
    chance, whole = (
        random.Random(0),
        " ".join(" ".join(pd.read_parquet(file).text) for file in sorted(corpora.glob("*.parquet"))),
    )
    starts = range(len(whole) - PIECE)
    pieces = (chance.choices(starts, k=NOTE_CHARACTERS // PIECE) for _ in range(count))
    texts = ["".join(whole[start : start + PIECE] for start in note) for note in pieces]
    pd.DataFrame({"id": range(count), "text": texts}).to_parquet(path)


def press(review, presses):
    """Milliseconds from a label to the next note, as the pane asks for it."""
    chance, note, times = random.Random(0), review.next(), []
    for _ in range(presses):
        time.sleep(chance.uniform(0.1, 0.3))
        start = time.perf_counter()
        with review.transaction():
            review.label(note.id, "Yes" if "seizure" in note.text else "No")
            note = review.next(wait=False)
        times.append(1e3 * (time.perf_counter() - start))
    return np.quantile(times, [0.5, 0.95])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files with a text column")
    parser.add_argument("--notes", type=int, default=400_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        source, path = Path(name, "notes.parquet"), Path(name, "notes.review")
        write_notes(source, options.corpora, options.notes)
        sw.Review(path, source, learn=False).close()
        for case, code in CASES.items():
            seconds, peak = measure(name, code)
            print(f"{case:34}{seconds:6.1f} s {peak / 1e6:5.2f} GB", flush=True)
        for labelled in (1000, 10_000):
            with sw.Review(path, learn=False) as review, review.transaction():
                for _ in range(labelled - review.status().reviewed):
                    note = review.next()
                    review.label(note.id, "Yes" if "seizure" in note.text else "No")
            for learn in (False, True):
                with sw.Review(path, learn=learn) as review:
                    median, slow = press(review, 100)
                    events = review.history().query("event == 'retrained'")
                print(f"{labelled:,} labelled, learn={learn}: key press {median:.1f} ms, 95th percentile {slow:.1f} ms")
            print(
                f"  retraining and rescoring: {np.median([detail['seconds'] for detail in events.detail[-10:]]):.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
