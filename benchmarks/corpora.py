"""The labelled corpora, and how a reading order is scored on one."""

import json
import math
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from satwidget.ranking import simulation
from satwidget.ranking.assembly import text_learner
from satwidget.ranking.features import Features

RECALL = 0.95


@dataclass
class Texts:
    """Several corpora may be these same texts with other labels, and then share what is slow to make."""

    texts: list[str]
    #: By the name of the corpus. `runs` has what asreview.json gives for each seed.
    labels: dict[str, np.ndarray]
    runs: dict[str, dict]
    model: str | None

    @cached_property
    def features(self):
        return Features.of(lambda: self.texts, len(self.texts))

    @cached_property
    def embeddings(self):
        return simulation.embeddings_of(self.texts, self.model)

    def play(self, name, priors, *, seed=0, embeddings=False, answers=None, criteria=""):
        """The order of `satwidget.ranking.simulate`."""
        embedded, labels = self.embeddings if embeddings else None, self.labels[name]
        learner = text_learner(
            self.features, None, scores=None, by_keywords=None, criteria=criteria, embeddings=embedded, estimator=None
        )
        places = np.random.default_rng(seed).permutation(len(labels))
        return simulation.play(learner, labels, np.array(priors, dtype=np.intp), wanted(labels), places, answers)


def wanted(labels):
    return math.ceil(RECALL * labels.sum() - 1e-9)


def waste(effort, labels):
    """`effort` is the mean number of records read when a positive is found. A perfect order has a waste of 1."""
    return effort - (wanted(labels) - 1) / 2


def figures(order, labels):
    read = np.flatnonzero(labels[order])[: wanted(labels)] + 1
    return {"first": read[0], "read": read[-1], "waste": waste(read.mean(), labels)}


def mean_ratios(ratios):
    """The geometric means of a table with the columns "read" and "waste", and the corpus first in its index."""
    logs = np.log(ratios[["read", "waste"]].astype(float))
    of_notes = logs[logs.index.get_level_values(0).str.startswith("notes")]
    return np.exp(pd.concat([logs.mean(), of_notes.mean().add_suffix(" on notes")])).round(3).to_dict()


def on_each(act, folder, model, *arguments):
    """The rows that `act` gives for each set of texts, in one table. Each process has one thread."""
    sets = {}
    for name, runs in json.loads((folder / "asreview.json").read_text()).items():
        corpus = pd.read_parquet(folder / f"{name}.parquet")
        texts = sets.setdefault(tuple(corpus.text), Texts(corpus.text.tolist(), {}, {}, model))
        texts.labels[name], texts.runs[name] = corpus.label.to_numpy(bool), runs
    largest_first = sorted(sets.values(), key=lambda one: -len(one.texts) * len(one.labels))
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        results = [pool.submit(act, texts, *arguments) for texts in largest_first]
        return pd.DataFrame([row for result in results for row in result.result()])
