"""Ranking patients from a few enrolled ones, beside the paper's method and a tuned logistic regression."""

import argparse
import os
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

import satwidget as sw

PEER = list(product([1e-4, 1e-3, 1e-2, 1], [0.1, 0.25, 1]))


def regressions(events, ids):
    """Enrolled against everyone, on code flags and standardised log results, for each strength and lab weight."""
    is_lab = events.kind == "lab"
    coded = events[~is_lab].drop_duplicates(["patient", "code"])
    at = ids.get_indexer(coded.patient), pd.factorize(coded.code)[0]
    flags = sparse.csr_array((np.ones(len(coded)), np.int32(at)), (len(ids), coded.code.nunique()))
    labs = np.log(events[is_lab].pivot_table(index="patient", columns="code", values="value").reindex(ids) + 0.01)
    labs = ((labs - labs.mean()) / labs.std()).fillna(0).to_numpy()

    def scorer(strength, weight):
        features = sparse.hstack([flags, sparse.csr_array(labs * weight)], format="csr")
        model = LogisticRegression(C=strength, class_weight="balanced", max_iter=300)
        return lambda enrolled: pd.Series(model.fit(features, ids.isin(enrolled)).decision_function(features), ids)

    return {f"regression {setting}": scorer(*setting) for setting in PEER}


def worked_out(events, enrolled):
    """The paper's method in plain pandas, for events without notes and with one unit for each test."""
    cosines = {}
    for kind, rows in events.groupby("kind"):
        grouped = rows.groupby(["patient", "code"]).value
        table = (grouped.mean() if kind == "lab" else grouped.size()).unstack().reindex(events.patient.unique())
        own = table.loc[table.index.intersection(enrolled)]
        shares = own.notna().mean()[own.notna().any()].sort_values(ascending=False)
        kept = shares.index[shares >= min(0.8, shares.iloc[:10].min()) - 1e-9]
        target, vectors = own[kept].fillna(0).mean(), table[kept].fillna(0)
        cosines[kind] = (vectors @ target / np.linalg.norm(vectors, axis=1) / np.linalg.norm(target)).fillna(0)
    cosines = pd.DataFrame(cosines)
    weights = cosines.reindex(enrolled).mean()
    return cosines @ weights / weights.sum()


def differences(folder, events, enrolled):
    """The largest between two ways to get the same scores."""
    from pyspark.sql import SparkSession

    target, ranker = (model().fit(events, enrolled) for model in (sw.matching.TargetPatient, sw.matching.PatientRanker))
    yield (
        "TargetPatient and plain pandas",
        (target.score(events) - worked_out(events, enrolled)).abs().max(skipna=False),
    )
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", "false")
        .getOrCreate() as spark
    ):
        for model in target, ranker:
            scores = dict(model.score(spark.read.parquet(str(folder / "events.parquet"))).collect())
            difference = pd.Series(scores).rename(int) - model.score(events)
            yield f"{type(model).__name__} on Spark and here", difference.abs().max(skipna=False)


def figures(score, enrolled, eligible):
    scores = score(enrolled).drop(enrolled, errors="ignore")
    truth = scores.index.isin(eligible)
    return average_precision_score(truth, scores), roc_auc_score(truth, scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with events.parquet and trials.parquet")
    folder = parser.parse_args().data
    events, trials = (pd.read_parquet(folder / f"{name}.parquet") for name in ("events", "trials"))
    patients, random = sw.matching.read_patients(events), np.random.default_rng(1)
    methods = {
        model.__name__: lambda enrolled, model=model: model().fit(patients, enrolled).score(patients)
        for model in (sw.matching.PatientRanker, sw.matching.TargetPatient)
    } | regressions(events, patients.ids)
    rows = []
    for _, trial in trials.groupby("trial"):
        given = trial.patient[trial.role == "enrolled"].to_numpy()
        for draw, enrolled in [("given", given), ("redrawn", random.choice(trial.patient, len(given), replace=False))]:
            rows += [(name, draw, *figures(score, enrolled, trial.patient)) for name, score in methods.items()]
    table = pd.DataFrame(rows, columns=["method", "enrolled", "MAP", "AUC"]).pivot_table(
        index="method", columns="enrolled"
    )
    best = table["MAP", "given"].filter(like="regression").idxmax()
    print(table.loc[["PatientRanker", "TargetPatient", best]].round(3).to_string())
    for name, difference in differences(folder, events, given):
        print(f"Largest difference between {name}: {difference:.1e}")


if __name__ == "__main__":
    main()
