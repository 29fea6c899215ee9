"""The evaluation of Miotto and Weng: half of a trial's participants are hidden among random patients."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.matching.layouts import KINDS
from satwidget.matching.matcher import Matcher, checked_enrolled, rows_with_data
from satwidget.matching.ranker import PatientRanker
from satwidget.matching.target import TargetPatient

MEASURES = ["AUC", "P@5", "P@10", "MAP", "MRR"]


def evaluate(
    events: Any,
    trials: Mapping[str, Iterable[Any]],
    *,
    models: Mapping[str, Matcher] | None = None,
    others: int = 30_000,
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each method and trial, with the mean of two folds. `.groupby("method").mean()` is the paper's table.

    `trials` maps each name to its participants' ids. The methods are the `models`, by default both of ours and the
    paper's on each kind alone, and then a random order and the best possible. `others` patients are the haystack.
    """
    if not isinstance(trials, Mapping) or not trials:
        raise SatwidgetError("trials must map the name of each trial to its participants' ids.")
    ids = {name: checked_enrolled(own) for name, own in trials.items()}
    first = next(iter(models.values())) if models else PatientRanker()
    patients, random = (
        first.patients_of(events, [id for own in ids.values() for id in own]),
        np.random.default_rng(seed),
    )
    if not models:
        kinds = [kind for kind in KINDS if any(concept.kind == kind for concept in patients.concepts)]
        models = {"PatientRanker": first, "TargetPatient": TargetPatient()}
        models |= {f"{kind} alone": TargetPatient(kinds=[kind]) for kind in kinds}

    def folds(own: list[str]) -> Iterator[tuple[str, list[float]]]:
        rows = random.permutation(rows_with_data(patients, own))
        background = random.permutation(np.setdiff1d(np.arange(len(patients)), rows))[:others]
        if len(rows) < 4 or not len(background):
            raise SatwidgetError("Each trial needs four participants with events, and other patients beside them.")
        for train, hidden in [(rows[::2], rows[1::2]), (rows[1::2], rows[::2])]:
            # In a random order, which settles ties.
            ranked = random.permutation(np.append(hidden, background))
            fold, truth = patients.select(np.append(train, ranked)), np.isin(ranked, hidden)
            for method, model in models.items():
                scores = deepcopy(model).fit_rows(fold, np.arange(len(train))).scores_of(fold)[len(train) :]
                yield method, measures(truth[np.argsort(-scores, kind="stable")])
            yield "random", measures(truth)
            yield "best possible", measures(np.sort(truth)[::-1])

    results = []
    with progress("Evaluating") as advance:
        for done, (trial, own) in enumerate(ids.items(), 1):
            results += [(method, trial, *figures) for method, figures in folds(own)]
            advance(done / len(ids))
    return pd.DataFrame(results, columns=["method", "trial", *MEASURES]).groupby(["method", "trial"], sort=False).mean()


def measures(truth: NDArray[np.bool_]) -> list[float]:
    """The values of `MEASURES` for one ranking. `truth` says which of its patients are the hidden participants."""
    ranks = np.flatnonzero(truth) + 1
    found = np.arange(1, len(ranks) + 1)
    area = 1 - (ranks - found).mean() / (len(truth) - len(ranks))
    return [area, (ranks <= 5).sum() / 5, (ranks <= 10).sum() / 10, (found / ranks).mean(), 1 / ranks[0]]
