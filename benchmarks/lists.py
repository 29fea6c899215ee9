"""Ranked lists of labels: the real ones, and synthetic families."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from tests.samples import scored_ranking


def parser(description):
    result = argparse.ArgumentParser(description=description)
    result.add_argument("lists", type=Path, help="a Parquet file with the columns list, rank, score and label")
    return result


def real(path, column="label"):
    """A column of each list, by the list's name: source/topic."""
    rows = pd.read_parquet(path).sort_values("rank")
    kind = bool if column == "label" else float
    return {name: group[column].to_numpy(dtype=kind) for name, group in rows.groupby("list")}


def flat_tail(random):
    return random.random(20_000) < 0.25 * np.exp(-np.arange(20_000) / 400) + 60 / 20_000


def random_order(random):
    return random.permutation(5000) < 100


def few_positives(random):
    return scored_ranking(2000, random.integers(1, 6), random.uniform(0, 3), random)[1]


def late_bursts(random):
    rate = 0.5 * np.exp(-np.arange(5000) / 160)
    for start in random.integers(1500, 4900, size=2):
        rate[start : start + 100] += 0.2
    return random.random(5000) < rate


def upside_down(random):
    return scored_ranking(5000, 100, random.uniform(0.5, 3), random)[1][::-1]


def positives_last(random):
    """Just too many to miss at 80% are at the very bottom."""
    top = int(random.integers(20, 120))
    labels = np.zeros(15 * top, dtype=bool)
    labels[:top] = labels[-(top // 4 + 1) :] = True
    return labels


def few_last(random):
    """The same for 95%."""
    labels = positives_last(random)
    labels[-len(labels) // 2 : -(len(labels) // 15 // 19 + 1)] = False
    return labels


def island(random):
    labels = random.random(5000) < 0.7 * np.exp(-np.arange(5000) / 120)
    start = random.integers(1500, 4900)
    labels[start : start + labels.sum() // 3] = True
    return labels


def copied_notes(random):
    """Each note is copied forward, so that its copies have its score and its label."""
    copies = random.choice([3, 5])
    ranks = np.arange(4500 // copies)
    return np.repeat(random.random(len(ranks)) < 0.6 * np.exp(-ranks / 40) + 10 / len(ranks), copies)


def like_the_paper(random, total=400_000):
    """The yield of Landschaft et al. (2025), who read 7,636 notes, as a curve that is drawn out to the cohort's end."""
    return random.random(total) < 0.434 / (1 + np.arange(total) / 250) ** 1.728


FAMILIES = {
    "flat tail": flat_tail,
    "random order": random_order,
    "1 to 5 positives": few_positives,
    "late bursts": late_bursts,
    "upside down": upside_down,
    "a fifth last": positives_last,
    "a twentieth last": few_last,
    "an island": island,
    "copied notes": copied_notes,
}


def pooled_corpora(folder, random):
    """Texts and labels of two corpora. The learner starts in one, and may stay blind to the other's positives."""
    files = random.choice(
        [file for file in sorted(folder.glob("*.parquet")) if not file.stem.startswith("notes")], 2, False
    )
    return pd.concat([_sample(file, 500, random) for file in files], ignore_index=True)


def partly_empty(folder, random):
    """Texts and labels of a corpus in which 30% of the texts are missing, positive or not."""
    corpus = _sample(random.choice(sorted(folder.glob("*.parquet"))), 1000, random)
    return corpus.assign(text=corpus.text.mask(random.random(len(corpus)) < 0.3, ""))


def _sample(file, count, random):
    corpus = pd.read_parquet(file, columns=["text", "label"])
    return corpus.sample(min(count, len(corpus)), random_state=random, ignore_index=True)


LEARNT_FAMILIES = {"learner, two corpora pooled": pooled_corpora, "learner, 30% empty": partly_empty}


def reaches(labels, read, target):
    """`read` is a number of records from the top, or their positions."""
    return (labels[read] if np.ndim(read) else labels[:read]).sum() >= target * labels.sum() - 1e-9
