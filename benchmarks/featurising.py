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
#: TfidfVectorizer would take ten minutes and 10 GB on the whole cohort.
BESIDE_PEER = 40_000
#: As in `importing`. Ours reads the notes from the review, and writes its features to disk.
CASES = {
    "TfidfVectorizer, words and pairs": (
        "import pandas\nfrom sklearn.feature_extraction.text import TfidfVectorizer\n"
        "texts = pandas.read_parquet('notes.parquet').text",
        "TfidfVectorizer(ngram_range=(1, 2), min_df=4, sublinear_tf=True, dtype='float32').fit_transform(texts)",
    ),
    "the learner's features": (
        "import satwidget.review.queue.training\nfrom satwidget import Review",
        "Review('notes.review', learn=True, examples=['0']).next()",
    ),
}


def pieced_texts(corpora, count):
    chance, whole = (
        random.Random(0),
        " ".join(" ".join(pd.read_parquet(file).text) for file in sorted(corpora.glob("*.parquet"))),
    )
    starts = range(len(whole) - PIECE)
    pieces = (chance.choices(starts, k=NOTE_CHARACTERS // PIECE) for _ in range(count))
    return ["".join(whole[start : start + PIECE] for start in note) for note in pieces]


def write_notes(path, corpora, count):
    pd.DataFrame({"id": range(count), "text": pieced_texts(corpora, count)}).to_parquet(path)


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


def seconds_of(act):
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def first_note(path, embeddings):
    sw.Review(path, learn=True, embeddings=embeddings).close()
    start = time.perf_counter()
    with sw.Review(path, learn=True, embeddings=embeddings) as review:
        review.next()
        return time.perf_counter() - start


def size_of(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def built(folder, corpora, count, cases):
    source, path = Path(folder, "notes.parquet"), Path(folder, "notes.review")
    write_notes(source, corpora, count)
    sw.Review(path, source, learn=False).close()
    for case in cases:
        seconds, peak = measure(folder, CASES[case])
        print(f"{count:,} notes, {case:34}{seconds:6.1f} s {peak / 1e6:5.2f} GB", flush=True)
    print(f"  the cache is {size_of(Path(f'{path}.features')) / size_of(path):.2f} times the review's size")
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files with a text column")
    parser.add_argument("--notes", type=int, default=400_000)
    parser.add_argument("--embeddings", help="a model to run in the background")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        built(folder, options.corpora, BESIDE_PEER, CASES)
    with tempfile.TemporaryDirectory() as folder:
        path = built(folder, options.corpora, options.notes, list(CASES)[1:])
        models = [False, *filter(None, [options.embeddings])]
        waits = np.median([[first_note(path, model) for model in models] for _ in range(3)], axis=0)
        for model, seconds in zip(models, waits, strict=True):
            print(f"opening to the first note, embeddings={model}: {seconds:.2f} s", flush=True)
        for labelled in (1000, 10_000):
            with sw.Review(path, learn=False, embeddings=False) as review, review.transaction():
                for _ in range(labelled - review.status().reviewed):
                    note = review.next()
                    review.label(note.id, "Yes" if "seizure" in note.text else "No")
            for arguments in [{"learn": False}, *({"learn": True, "embeddings": model} for model in models)]:
                with sw.Review(path, **arguments) as review:
                    median, slow = press(review, 100)
                    fits = review.history().query("event == 'retrained'").detail[-3:].tolist()
                print(f"{labelled:,} labelled, {arguments}: key press {median:.1f} ms, 95th percentile {slow:.1f} ms")
                if arguments["learn"]:
                    seconds = np.median([fit["seconds"] for fit in fits])
                    print(f"  retraining: {seconds:.2f} s, with {fits[-1].get('embedded', 0):,} embedded", flush=True)
        with sw.Review(path, embeddings=False) as review:
            review.next()
            added = pd.DataFrame({"id": [f"new {at}" for at in range(10)], "text": review.next().text})
            seconds = seconds_of(lambda: (review.add_notes(added), review.next()))
            print(f"adding ten notes, to the next note: {seconds:.1f} s")


if __name__ == "__main__":
    main()
