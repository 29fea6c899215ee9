"""The estimates of whole validations on synthetic cohorts, beside those of the survey library svy."""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import svy

import satwidget as sw
from benchmarks.validation import ALGORITHMS, PREVALENCES, cohort


def by_svy(study):
    """Each measure is a ratio of two totals, with a linearised interval."""
    rows = study.sample.to_frame()
    flagged, case = rows["flagged"].to_numpy(float), rows["positive"].to_numpy(float)
    hit, rejection = flagged * case, (1 - flagged) * (1 - case)
    ratios = {
        "prevalence": (case, np.ones(len(rows))),
        "ppv": (hit, flagged),
        "npv": (rejection, 1 - flagged),
        "sensitivity": (hit, case),
        "specificity": (rejection, 1 - case),
        "f1": (2 * hit, flagged + case),
    }
    sizes = study.sample.strata()["size"][rows["stratum"]].to_numpy()
    # The weights are worked out here, so that svy takes over nothing but the counts.
    weights = sizes / rows.groupby("stratum")["id"].transform("size").to_numpy(float)
    columns = {"stratum": rows["stratum"].tolist(), "size": sizes, "weight": weights}
    design, estimates = svy.Design(stratum="stratum", wgt="weight", pop_size="size"), {}
    for measure, (above, below) in ratios.items():
        sample = svy.Sample(pl.DataFrame(columns | {"above": above, "below": below}), design)
        (found,) = sample.estimation.ratio("above", "below").estimates
        estimates[measure] = found.est, found.lci, found.uci
    return pd.DataFrame.from_dict(estimates, orient="index", columns=["estimate", "low", "high"])


def compared(path, prevalence, algorithm, size, seed):
    labels, scores = cohort(prevalence, algorithm, np.random.default_rng(seed))
    notes = pd.DataFrame({"id": range(len(labels)), "text": "A synthetic note.", "risk": scores})
    with sw.validate(path, notes, predicted="risk", cutoff=0, size=size, seed=seed) as study:
        with study.transaction():
            while note := study.next():
                study.label(note.id, "Yes" if labels[int(note.id)] else "No")
        return pd.concat({"ours": study.accuracy(), "svy": by_svy(study)}, axis="columns")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1500)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tables = {
            case: compared(Path(folder, f"{seed}.review"), *case, options.size, seed)
            for seed, case in enumerate(product(PREVALENCES, ALGORITHMS))
        }
    table = pd.concat(tables, names=["prevalence", "algorithm", "measure"])
    print(table.round(4).to_string())
    print("\nThe largest differences, by prevalence")
    print((table["ours"] - table["svy"]).abs().groupby("prevalence").max().to_string())


if __name__ == "__main__":
    main()
