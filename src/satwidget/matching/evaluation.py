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
from satwidget.matching.reading import last_day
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
    """Measure how well each model finds a trial's participants among other patients.

    A model is fitted to half of the participants, and ranks the other half hidden among random patients. Then the
    halves swap, and the two results are averaged.

    Parameters
    ----------
    events : Patients, a source for `read_patients`, or a Spark DataFrame
        The events of the participants and of the hospital's other patients.
    trials : dict of str to list
        For each trial's name, the ids of its participants. At least four must have events.
    models : dict, optional
        The models to try, by name. By default `PatientRanker`, `TargetPatient`, and the latter on each kind of event
        alone. The rows "random" and "best possible" are always added.
    others : int, default 30000
        The most other patients to hide the participants among.
    seed : int, default 0
        The seed of the halves and of the other patients.

    Returns
    -------
    pandas.DataFrame
        A row for each method and trial. The columns are `AUC`, the precision among the top 5 and 10 (`P@5`, `P@10`),
        the mean average precision (`MAP`) and the mean reciprocal rank of the first participant (`MRR`).
        `.groupby("method").mean()` gives the paper's table.

    References
    ----------
    Miotto and Weng, "Case-based reasoning using electronic health records efficiently identifies eligible patients
    for clinical trials" (JAMIA 2015).

    Examples
    --------
    >>> import satwidget as sw
    >>> events, eligible = sw.demo.hospital(400)
    >>> patients = sw.matching.read_patients(events[events["kind"] != "note"])
    >>> models = {"ranker": sw.matching.PatientRanker()}
    >>> sw.matching.evaluate(patients, {"diabetes": eligible}, models=models)[["AUC", "MAP"]].round(1)
                            AUC  MAP
    method        trial
    ranker        diabetes  1.0  0.8
    random        diabetes  0.6  0.1
    best possible diabetes  1.0  1.0
    """
    if not isinstance(trials, Mapping) or not trials:
        raise SatwidgetError("trials must map the name of each trial to its participants' ids.")
    ids = {name: checked_enrolled(own) for name, own in trials.items()}
    if models and len({last_day(model.until) for model in models.values()}) > 1:
        raise SatwidgetError("The models are compared on the same events, so give them all the same until=.")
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
