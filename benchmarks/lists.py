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


FAMILIES = {
    "flat tail": flat_tail,
    "random order": random_order,
    "1 to 5 positives": few_positives,
    "late bursts (break the assumption)": late_bursts,
    "upside down (breaks the assumption)": upside_down,
}


def reaches(labels, stop, target):
    return labels[:stop].sum() / labels.sum() >= target
