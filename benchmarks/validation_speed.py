"""The seconds that each step of a validation takes on synthetic notes, beside those of a search on the same file."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import satwidget as sw
from benchmarks.validation import ALGORITHMS, scores_for

LABELLED = 400


def steps_of(create, path, labels):
    """Yields the name of each step once it is done."""
    create(path).close()
    yield "create"
    with sw.Review(path) as study:
        study.next(), study.status()
        yield "reopen"
        for _ in range(LABELLED):
            note = study.next()
            study.label(note.id, "Yes" if labels[int(note.id)] else "No")
            study.status()
        yield f"{LABELLED} labels, each with the status"
        study.report(path.with_suffix(".html"), trail=path.with_suffix(".jsonl"))
        yield "report"
    sw.verify(path.with_suffix(".jsonl"))
    yield "verify"


def timed(steps):
    seconds, start = {}, time.perf_counter()
    for name in steps:
        seconds[name], start = time.perf_counter() - start, time.perf_counter()
    return seconds


def measure(folder, count):
    random = np.random.default_rng(0)
    labels, file = random.random(count) < 0.05, folder / "notes.parquet"
    scores = {name: scores_for(labels, *accuracy, random) for name, accuracy in ALGORITHMS.items()}
    texts = sw.demo.cohort(encounters=500)["text"].sample(count, replace=True, random_state=0).to_numpy()
    pd.DataFrame({"id": range(count), "text": texts, "flag": scores["good"] >= 0, **scores}).to_parquet(file)
    cases = {
        "a search by score": lambda path: sw.Review(path, file, score="good"),
        "a flag": lambda path: sw.validate(path, file, predicted="flag"),
        "a flag, to a width": lambda path: sw.validate(path, file, predicted="flag", width=0.1),
        "four scores": lambda path: sw.validate(path, file, predicted=list(scores), cutoff=0),
    }
    return {
        (count, name): timed(steps_of(create, folder / f"{count}-{at}.review", labels))
        for at, (name, create) in enumerate(cases.items())
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=[4000, 400_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # The first round loads the libraries.
        rounds = [measure(Path(folder), count) for count in [999, *options.notes]]
    print(pd.concat(pd.DataFrame(one).T for one in rounds[1:]).round(2).to_string())


if __name__ == "__main__":
    main()
